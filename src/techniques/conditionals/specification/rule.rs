//! The cause-effect graph of one rule, in the terms of the vocabulary.
//!
//! A cause is a *trigger* if it happens at a moment, and otherwise a *state*. "If the lid is open, the
//! bell shall ring, else it shall not" makes two *claims*, one for each *branch* of its condition.
//!
//! The *vocabulary* has the variables and effects that all rules share, and an `Atom` compares one
//! of those variables with a value. A `Joined` is a rule that is still in its sentence's words, and
//! `Meanings` says what each of its clauses stands for in the vocabulary.

use std::collections::HashSet;

use crate::english::{Clause, Force, is_ability};
use crate::logic::expression::Expr;
use crate::requirement::{RequirementId, Step};
use crate::support::index::index_type;
use crate::techniques::conditionals::cases::CauseId;
use crate::techniques::conditionals::joining::{Joined, contrary};
use crate::techniques::conditionals::place::Place;
use crate::techniques::conditionals::reading::{Arrow, Cause, Effect};
use crate::techniques::conditionals::settings::{Logic, Settings};
use crate::techniques::conditionals::vocabulary::{
    Atom, EffectId, Meanings, SignedEffect, VariableId, Vocabulary,
};

index_type! {
    /// The position of a rule in the specification.
    RuleId
}

/// A condition on variables that a situation is to meet.
pub type Goal = Expr<Atom>;

/// A cause, as a comparison of a variable.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub struct Input {
    pub atom: Atom,
    pub is_trigger: bool,
}

/// A rule whose clauses are resolved to the variables and effects that all rules share.
pub struct ResolvedRule {
    pub position: RuleId,
    /// The ID of its requirement.
    pub id: String,
    pub place: Place,
    /// The sentences that it is made of, starting with the one at `place`.
    pub depends_on: Vec<Place>,
    pub logic: Logic,
    /// The model doubts its reading, so no other rule's case relies on it for a set-up.
    pub is_doubted: bool,
    /// The steps that reqwalk.toml puts before each of its cases.
    pub setup: Vec<Step>,
    /// Each distinct cause once.
    pub causes: Vec<Input>,
    /// The variables of the causes that are triggers.
    pub triggers: Vec<VariableId>,
    pub condition: Expr<CauseId>,
    pub claims: Vec<Claim>,
    /// Its clauses in its own words, each with whether it is an effect.
    pub clauses: Vec<(Clause, bool)>,
}

/// What a rule states: under a condition, an effect occurs or does not.
#[derive(Clone)]
pub struct Claim {
    pub rule: RuleId,
    /// The value of the rule's condition under which it applies.
    pub branch: bool,
    /// Where it surely applies.
    pub when: Expr<Input>,
    /// Where it may apply. The "otherwise" of "when the form is sent and is valid" surely applies to
    /// an invalid form that is sent, and perhaps also where no form is sent.
    pub perhaps: Expr<Input>,
    pub effect: EffectId,
    pub occurs: bool,
    /// It follows from a `masks` constraint, and prevails over any rule.
    pub is_mask: bool,
    /// It follows from the rule's giving the same thing another value.
    pub is_derived: bool,
    pub force: Force,
    /// Where no rule applies, the opposite is assumed in every situation.
    pub has_converse: bool,
}

impl ResolvedRule {
    /// Restates `rule` in the terms of the vocabulary, and works out its claims. `position` is its
    /// own among the rules, and `id` is the written ID of its requirement.
    pub fn new(
        rule: &Joined,
        position: RuleId,
        id: &str,
        settings: &Settings,
        vocabulary: &Vocabulary,
        meanings: &Meanings,
    ) -> Self {
        let logic = settings.logic(id);
        let inputs = |condition: &Expr<Cause>| {
            condition.substitute(&mut |cause| {
                let input = |&atom: &Atom| Expr::Var(Input { atom, is_trigger: cause.is_trigger });
                meanings.cause(cause, rule).substitute(&mut { input })
            })
        };
        let holds = inputs(&rule.condition);
        // `contrary` denies only the states of an "and", so its triggers still happen in an
        // "otherwise".
        let (fails, otherwise) = (holds.clone().negated(), inputs(&contrary(&rule.condition)));
        let (causes, condition) = number_causes(&holds);
        let triggers = causes.iter().filter(|cause| cause.is_trigger);
        let triggers: Vec<_> = triggers.map(|cause| cause.atom.variable).collect();
        // After a trigger, "shall have no items" is a change to bring about, and no mere
        // prohibition.
        let names_absence = rule.names_absence && !triggers.is_empty();
        // These are the assumptions that reqwalk.toml drops, each as "EFFECT" or "EFFECT where
        // CASE".
        let dropped = || settings.dropped_assumptions(id).map(|assumption| assumption.get_ref());
        let claim = |written: &Effect, branch, when: &Expr<Input>, is_converse| {
            let SignedEffect { effect, is_inverted } = meanings.effect(&written.clause, rule);
            let occurs: bool = written.occurs ^ is_inverted ^ is_converse;
            let opposite = vocabulary.effects[effect].text(!occurs);
            // The opposite of a promise is never assumed, which is what dropping it asks for.
            let force = match dropped().any(|assumption| assumption == opposite) {
                true => Force::Promise,
                false if rule.is_advice => Force::Promise,
                false
                    if rule.arrow == Arrow::OnlyIf
                        && written.occurs
                        && is_ability(&written.clause) =>
                {
                    Force::Change
                }
                false => Force::of(&written.clause, written.occurs, names_absence),
            };
            let has_converse = logic == Logic::Equivalence
                && force == Force::Change
                && !dropped().any(|assumption| assumption.starts_with(opposite));
            let perhaps = if branch { &holds } else { &fails }.clone();
            Claim {
                rule: position,
                branch,
                when: when.clone(),
                perhaps,
                effect,
                occurs,
                is_mask: false,
                is_derived: false,
                force,
                has_converse,
            }
        };
        let mut claims = Vec::new();
        // An "only if" states the converse: where the condition fails, the effect is the opposite.
        for effect in &rule.then {
            claims
                .extend((rule.arrow != Arrow::OnlyIf).then(|| claim(effect, true, &holds, false)));
            claims.extend((rule.arrow != Arrow::If).then(|| claim(effect, false, &fails, true)));
        }
        claims.extend(rule.otherwise.iter().map(|effect| claim(effect, false, &otherwise, false)));
        let mut seen = HashSet::new();
        claims.retain(|claim| seen.insert((claim.branch, claim.effect, claim.occurs)));
        let as_causes =
            rule.condition.variables().into_iter().map(|cause| (cause.clause.clone(), false));
        let effects = rule.then.iter().chain(&rule.otherwise);
        Self {
            position,
            id: id.to_owned(),
            place: rule.place,
            depends_on: rule.depends_on.clone(),
            logic,
            is_doubted: rule.is_doubted,
            setup: settings.common.setup(id),
            causes,
            triggers,
            condition,
            claims,
            clauses: as_causes.chain(effects.map(|effect| (effect.clause.clone(), true))).collect(),
        }
    }

    /// Returns the position of its requirement in the list of all requirements.
    pub fn requirement(&self) -> RequirementId {
        self.place.requirement
    }

    /// Replaces the positions in a condition by the causes of this rule that they stand for.
    pub fn inputs(&self, condition: &Expr<CauseId>) -> Expr<Input> {
        condition.substitute(&mut |&cause| Expr::Var(self.causes[cause]))
    }
}

/// Returns the distinct causes of a condition, and the condition in terms of their positions.
fn number_causes(condition: &Expr<Input>) -> (Vec<Input>, Expr<CauseId>) {
    let mut causes: Vec<Input> = Vec::new();
    let numbered = condition.substitute(&mut |input| {
        let known = causes.iter().position(|cause| cause.atom == input.atom);
        causes.extend(known.is_none().then_some(input));
        Expr::Var(CauseId(known.unwrap_or(causes.len() - 1)))
    });
    (causes, numbered)
}

impl Expr<Input> {
    /// Whether the condition is false, whatever else holds, once the chosen inputs are false. It
    /// then cannot hold without one of them.
    pub fn fails_without(&self, is_chosen: impl Fn(&Input) -> bool) -> bool {
        self.evaluate(&|input| is_chosen(input).then_some(false)) == Some(false)
    }

    /// Returns the same condition, without the difference between triggers and states.
    pub fn to_goal(&self) -> Goal {
        self.substitute(&mut |input| Expr::Var(input.atom))
    }
}

impl Claim {
    /// Whether it may apply although no trigger happens.
    pub fn is_standing(&self) -> bool {
        !self.perhaps.fails_without(|input| input.is_trigger)
    }

    /// Whether some cause of its condition is a trigger, even one that it can do without.
    pub fn has_trigger(&self) -> bool {
        self.perhaps.variables().iter().any(|input| input.is_trigger)
    }

    /// Returns the variables of its condition that are not triggers.
    pub fn states(&self) -> impl Iterator<Item = VariableId> {
        let inputs = self.perhaps.variables().into_iter();
        inputs.filter(|input| !input.is_trigger).map(|input| input.atom.variable)
    }
}
