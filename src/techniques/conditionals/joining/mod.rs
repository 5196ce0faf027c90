//! Completes each rule with what stands around it: the sentence before, and its list.
//!
//! The lock has one reading for each sentence. A sequel, which is a sentence such as "Otherwise,
//! the pump shall stop", means nothing until it is joined with the rule that it continues.
//!
//! A *reading* is how a sentence was understood, and the lock is reqwalk.lock. A `Place` is the
//! position of a requirement and of a sentence in it. A cause is a *trigger* if it happens at a
//! moment, and otherwise a *state*.

mod bare_nouns;
pub mod lost_words;
mod pronouns;

use super::place::Place;
use super::reading::{Arrow, Cause, Effect, Reading, Rule, Sequel};
use super::sentences::Sentence;
use crate::english::sentences::are_alternatives;
use crate::english::{self, Clause};
use crate::logic::expression::Expr;
use crate::requirement::{Level, Requirement, RequirementId};
use crate::support::text::{is_one_of, opens_with, regex};

/// A rule that stands on its own.
#[derive(Clone)]
pub struct Joined {
    pub place: Place,
    /// Its sentence, and those that it continues or that continue it.
    pub depends_on: Vec<Place>,
    pub arrow: Arrow,
    pub condition: Expr<Cause>,
    pub then: Vec<Effect>,
    pub otherwise: Vec<Effect>,
    /// The list of each clause that ends in a colon.
    pub tables: Vec<(Clause, Vec<String>)>,
    pub denials: Vec<lost_words::Denial>,
    /// Its sentence says "shall have no …".
    pub names_absence: bool,
    /// Its sentence only recommends, which says nothing against doing the same elsewhere.
    pub is_advice: bool,
    /// Its times and counts are played out.
    pub is_played: bool,
    /// Its reading awaits review.
    pub is_doubted: bool,
}

/// The rule that an "Otherwise" or an "In that case" would continue.
struct Open {
    /// The conditions that the sentences before it had settled.
    context: Vec<Expr<Cause>>,
    condition: Expr<Cause>,
    /// The last thing said was about where the condition does not hold.
    is_in_else: bool,
    /// The last joined rule has `condition` as its whole condition, so a further effect can join it.
    is_last: bool,
}

/// Returns the rules of all sentences, and the places of the sequels that follow no rule.
/// `sentences` has those of each requirement.
pub fn join(
    requirements: &[Requirement],
    sentences: &[Vec<Sentence>],
) -> (Vec<Joined>, Vec<Place>) {
    let (mut rules, mut orphans, mut open) = (Vec::<Joined>::new(), Vec::new(), None::<Open>);
    for (requirement, sentences) in sentences.iter().enumerate() {
        // A sequel may continue the requirement before, but not one of another document.
        let [earlier, current] = [requirement.saturating_sub(1), requirement];
        if sentences.is_empty() || requirements[earlier].document != requirements[current].document
        {
            open = None;
        }
        for (number, sentence) in sentences.iter().enumerate() {
            let place = Place { requirement: RequirementId(requirement), sentence: number };
            match &sentence.reading {
                Reading::Remark => {}
                Reading::NotConditional => open = None,
                Reading::Rule(_) if sentence.flaw().is_some() => open = None,
                Reading::Rule(rule) if rule.sequel.is_some() && open.is_none() => {
                    orphans.push(place)
                }
                Reading::Rule(rule) => {
                    // A pronoun may refer to the last rule from a sequel, or from a later sentence
                    // of its requirement.
                    let before = rules.last().filter(|last| {
                        rule.sequel.is_some()
                            || last.place.requirement == place.requirement && open.is_some()
                    });
                    let next = Joined::new(rule, before, place, sentence);
                    open = Some(match sequel(rule, sentences[..number].last()).zip(open) {
                        Some((sequel, open)) => open.continued(sequel, next, &mut rules),
                        None => Open::after(next, Vec::new(), &mut rules),
                    });
                }
            }
        }
    }
    let text = |place: Place| &*sentences[place.requirement][place.sentence].statement.sentence;
    bare_nouns::tell_apart(
        rules.iter_mut().map(|rule| (&mut rule.condition, text(rule.place))).collect(),
    );
    (rules, orphans)
}

/// Returns how a rule continues the sentence before it, or `None` if it does not. An "also" can
/// stand for "in that case".
fn sequel(rule: &Rule, before: Option<&Sentence>) -> Option<Sequel> {
    let Some(Sentence { reading: Reading::Rule(before), .. }) = before else { return rule.sequel };
    let adds = lost_words::adds_to_earlier(rule) || lost_words::adds_to_trigger(before, rule);
    rule.sequel.or(adds.then_some(Sequel::InThatCase))
}

impl Open {
    /// Adds to `rules` a rule that applies only where all conditions of `context` hold, and returns
    /// it as the open one.
    fn after(mut rule: Joined, context: Vec<Expr<Cause>>, rules: &mut Vec<Joined>) -> Self {
        let open = Self {
            condition: rule.condition.clone(),
            is_in_else: !rule.otherwise.is_empty(),
            is_last: context.is_empty(),
            context,
        };
        if open.context.is_empty() {
            rules.push(rule);
            return open;
        }
        // Its "else" holds only within the context too.
        let otherwise = std::mem::take(&mut rule.otherwise);
        rules.push(Joined { condition: open.within(open.condition.clone()), ..rule.clone() });
        if !otherwise.is_empty() {
            let condition = open.within(contrary(&open.condition));
            rules.push(Joined { condition, then: otherwise, ..rule });
        }
        open
    }

    /// Returns the condition joined by "and" with all those of the context.
    fn within(&self, condition: Expr<Cause>) -> Expr<Cause> {
        Expr::all(self.context.iter().cloned().chain([condition]))
    }

    /// Adds the sequel `next` to `rules`, and returns what is open after it. A sequel with no
    /// condition only adds its effects to the last rule, if it can; any other becomes a rule.
    fn continued(mut self, sequel: Sequel, mut next: Joined, rules: &mut Vec<Joined>) -> Self {
        let before = rules.last_mut().expect("an open rule has been added");
        let is_else = sequel == Sequel::Otherwise || self.is_in_else;
        let is_bare = next.condition == Expr::constant(true);
        // The `then` of an "only if" rule is merely permitted, so a demanded effect cannot join it.
        let has_branch = is_else || before.arrow != Arrow::OnlyIf;
        if is_bare
            && self.is_last
            && before.place.requirement == next.place.requirement
            && has_branch
        {
            if is_else { &mut before.otherwise } else { &mut before.then }.extend(next.then);
            before.is_played |= next.is_played;
            before.tables.extend(next.tables);
            before.denials.extend(next.denials);
            before.depends_on.push(next.place);
            return Self { is_in_else: is_else, ..self };
        }
        next.is_played |= before.is_played;
        next.tables.extend(before.tables.iter().cloned());
        next.denials.extend(before.denials.iter().cloned());
        next.depends_on.extend(&before.depends_on);
        let settled = if is_else { contrary(&self.condition) } else { self.condition.clone() };
        if !is_bare {
            self.context.push(settled);
            return Self::after(next, self.context, rules);
        }
        rules.push(Joined { condition: self.within(settled), ..next });
        Self { is_in_else: is_else, is_last: false, ..self }
    }
}

/// Returns the condition under which an "otherwise" applies. It denies the states, not the
/// triggers: after "when the form is sent and is valid", the form is still sent.
pub fn contrary(condition: &Expr<Cause>) -> Expr<Cause> {
    let has_trigger = |part: &&Expr<Cause>| part.variables().iter().any(|cause| cause.is_trigger);
    let (triggers, states): (Vec<_>, Vec<_>) = condition.parts().iter().partition(has_trigger);
    if !matches!(condition, Expr::And(_)) || triggers.is_empty() || states.is_empty() {
        return condition.clone().negated();
    }
    let denied = Expr::all(states.into_iter().cloned()).negated();
    Expr::all(triggers.into_iter().cloned().chain([denied]))
}

impl Joined {
    /// Completes the rule of one sentence: it replaces its pronouns, restores the logic that its
    /// reading lost, and gives it its list. `before` is the rule that the sentence follows, to
    /// which a pronoun may refer.
    fn new(rule: &Rule, before: Option<&Self>, place: Place, sentence: &Sentence) -> Self {
        let (text, items) = (sentence.statement.text(), &sentence.statement.items);
        let before = before.map(|before| (&before.condition, &before.then[..]));
        let (rule, denials) = lost_words::restored(pronouns::resolved(rule, before), &text);
        let split =
            |effect: &Effect| for_each_item(effect, items).unwrap_or_else(|| vec![effect.clone()]);
        let listing = rule.clauses().filter(|clause| clause.predicate.ends_with(':'));
        Self {
            place,
            depends_on: vec![place],
            arrow: rule.arrow,
            condition: with_past_apart(&rule.condition),
            then: rule.then.iter().flat_map(split).collect(),
            otherwise: rule.otherwise.iter().flat_map(split).collect(),
            tables: listing.map(|clause| (clause.clone(), items.to_vec())).collect(),
            denials,
            is_played: rule.is_played,
            is_doubted: sentence.doubt.is_some() && !sentence.accepted,
            is_advice: Level::of(&text) == Level::Should,
            names_absence: text.to_lowercase().contains(" have no "),
        }
    }
}

/// Marks a "was" that stands beside an "is" of the same subject, since the tense then tells two
/// things apart: "the level was low and the level is high" gets "the level was previously low".
fn with_past_apart(condition: &Expr<Cause>) -> Expr<Cause> {
    let causes = condition.variables();
    condition.substitute(&mut |cause| {
        let mut cause = cause.clone();
        let Clause { subject, predicate } = &mut cause.clause;
        let is_present =
            |other: &Clause| other.subject == *subject && opens_with(&other.predicate, "is are");
        if let Some((verb @ ("was" | "were"), rest)) = predicate.split_once(' ')
            && causes.iter().any(|other| is_present(&other.clause))
        {
            *predicate = format!("{verb} previously {rest}");
        }
        Expr::Var(cause)
    })
}

/// Splits an effect that announces a list into one for each item: "resets the following counters:"
/// becomes "resets sacks" and "resets jams". It is `None` where the list is one thing, as after "a
/// report with the following", or offers a choice.
fn for_each_item(effect: &Effect, items: &[String]) -> Option<Vec<Effect>> {
    const BEFORE_PARTS: &str = "of in with as by using containing including contains includes";
    let Clause { subject, predicate } = &effect.clause;
    let announcement =
        regex!(r"^(.+?),? (?:(?:all|each|both) of )?(?:the following|these)\b(.*):$");
    let (_, [verb, kind]) = announcement.captures(predicate)?.extract();
    let is_one_thing = verb.rsplit(' ').next().is_some_and(|last| is_one_of(last, BEFORE_PARTS));
    let is_nested = items.iter().any(|item| item.ends_with(':'));
    if items.is_empty() || is_one_thing || is_nested || are_alternatives(items) {
        return None;
    }
    // Of " counters to zero", each item keeps the " to zero".
    let rest = regex!(r" (?:for|to|from|in|on|at|of) .*").find(kind).map_or("", |end| end.as_str());
    let is_doing = regex!(r"^(?:do|does|performs?|takes?|carries out|executes?)$").is_match(verb);
    let of_item = |item: &String| {
        let first = item.split(' ').next().unwrap_or_default().to_lowercase();
        let predicate = format!("{verb} {}{rest}", english::uncapitalised(item, true));
        // After "does the following", an item that starts with a verb is a predicate by itself.
        let clause = match english::statement(subject, &format!("shall {item}")) {
            (duty, false) if is_doing && english::is_base(&first) => duty,
            _ => Clause { subject: subject.clone(), predicate },
        };
        Effect { clause, occurs: effect.occurs }
    };
    Some(items.iter().map(of_item).collect())
}
