//! Puts for "it" and "they" the thing that they stand for, where only one thing can be meant.
//!
//! "If the door is open, the hub shall close it" gets the effect "the hub closes the door". Where
//! two things could be meant, the pronoun stays.

use crate::english::lexicon::{ARTICLES, INDEFINITE_ARTICLES, PARTICLES, list, regex_with};
use crate::english::{self, Clause};
use crate::logic::expression::Expr;
use crate::support::text::{is_one_of, mentions, opens_with, regex, words};
use crate::techniques::conditionals::reading::{Cause, Effect, Rule};

/// The nouns for which "it" does not stand.
const PEOPLE: &str =
    "user operator customer guest driver pilot administrator admin visitor cook person member";
/// In "it is" with one of these words, "it" stands for nothing.
const IMPERSONAL: &str = "dark light night day daytime nighttime raining rains snowing snows freezing \
    sunny windy cold hot late early time possible impossible necessary required true past after \
    before midnight noon summer winter";

/// Returns the rule with its pronouns replaced. `before` has the condition and the effects of the
/// rule that its sentence follows.
pub fn resolved(rule: &Rule, before: Option<(&Expr<Cause>, &[Effect])>) -> Rule {
    let mut rule = rule.clone();
    let clauses =
        |effects: &[Effect]| Vec::from_iter(effects.iter().map(|effect| effect.clause.clone()));
    let (effects, effects_before) = (clauses(&rule.then), clauses(before.unzip().1.unwrap_or(&[])));
    let causes_before = before.iter().flat_map(|(condition, _)| condition.variables());
    let causes_before: Vec<_> = causes_before.map(|cause| cause.clause.clone()).collect();
    let mut causes = Vec::new();
    rule.condition = rule.condition.substitute(&mut |cause| {
        let is_outcome = is_outcome(&cause.clause.predicate, &effects_before);
        let earlier = if is_outcome { &effects_before } else { &causes_before };
        // A cause looks for its thing in the earlier causes, else in the rule before, else in the
        // effects.
        let nearest = [&causes, earlier, &effects].into_iter().find(|clauses| !clauses.is_empty());
        let clause = with_referents(&cause.clause, nearest.map_or(&[], Vec::as_slice), &[]);
        causes.push(clause.clone());
        Expr::Var(Cause { clause, ..*cause })
    });
    // An effect's subject is sought in the effects before it, or else in the causes.
    let mut earlier = if rule.sequel.is_some() { effects_before.clone() } else { Vec::new() };
    let objects =
        if causes.is_empty() { &[causes_before, effects_before].concat() } else { &causes };
    for effect in rule.then.iter_mut().chain(&mut rule.otherwise) {
        let subjects = if earlier.is_empty() { &causes } else { &earlier };
        // In "shall make a link and send it", the object of the effect before is nearer than any cause.
        let has_nearer =
            earlier.last().is_some_and(|before| mentions(&before.predicate, INDEFINITE_ARTICLES));
        effect.clause =
            with_referents(&effect.clause, subjects, if has_nearer { &[] } else { objects });
        earlier.push(effect.clause.clone());
    }
    rule
}

/// Whether a cause tells how one of these effects turned out, as "if it fails to open" does after
/// "the gate shall open". Its "it" is then the thing that was to do it.
fn is_outcome(predicate: &str, effects: &[Clause]) -> bool {
    let is_repeated = |effect: &Clause| {
        let verb = english::lemma(effect.predicate.split(' ').next().unwrap_or_default());
        effect.predicate == predicate
            || verb != "be" && words(predicate).skip(1).any(|word| english::lemma(&word) == verb)
    };
    opens_with(predicate, "fails fail succeeds succeed") || effects.iter().any(is_repeated)
}

/// Returns the clause with a pronoun as its subject replaced by a thing of `for_subject`, and one as
/// its object by a thing of `for_object`.
fn with_referents(clause: &Clause, for_subject: &[Clause], for_object: &[Clause]) -> Clause {
    let mut clause = clause.clone();
    let mut words = clause.predicate.split(' ');
    let is_passive = words.next().is_some_and(|verb| is_one_of(verb, "is are"));
    let is_impersonal = opens_with(&clause.predicate, "rains snows")
        || is_passive
            && words.next().is_some_and(|word| is_one_of(word, list!(IMPERSONAL, ARTICLES)));
    if is_one_of(&clause.subject, "it they") && !is_impersonal {
        let is_plural = clause.subject.eq_ignore_ascii_case("they");
        // What acts was a subject before; what is acted on may have been an object too.
        let things = things(for_subject, is_passive, is_plural);
        clause.subject = only_fitting(things, is_plural, "").unwrap_or(clause.subject);
    }
    if let Some(found) = regex!(r"^(\S+ )(it|them)((?: .*)?)$").captures(&clause.predicate)
        && let (_, [verb, pronoun, rest]) = found.extract()
        && !mentions(rest, "possible impossible")
        && let things = things(for_object, true, false)
        && let Some(thing) = only_fitting(things, pronoun == "them", &clause.subject)
    {
        clause.predicate = format!("{verb}{thing}{rest}");
    }
    clause
}

/// Returns the things that a pronoun could stand for, each with "the": the subjects of the clauses,
/// people only if `with_people`, and their objects too if `with_objects`. It is `None` if one of
/// them has an object whose end is not clear, since a pronoun could stand for that too.
fn things(clauses: &[Clause], with_objects: bool, with_people: bool) -> Option<Vec<String>> {
    let mut things = Vec::new();
    for Clause { subject, predicate } in clauses {
        let is_person = subject.rsplit(' ').next().is_some_and(|noun| is_one_of(noun, PEOPLE));
        if !is_one_of(subject, "it they there") && (with_people || !is_person) {
            things.push(definite(subject));
        }
        if with_objects && mentions(predicate, ARTICLES) {
            // An object is clear if it is just an article and one or two words, with no particle
            // such as "off".
            let found = regex_with!(r"^\S+ ({} \S+(?: \S+)?)$", ARTICLES).captures(predicate);
            things.push(definite(&found.filter(|found| !mentions(&found[1], PARTICLES))?[1]));
        }
    }
    Some(things)
}

/// Returns the thing with "the" in place of an opening "a", "an" or "any", as a later mention has
/// it.
fn definite(thing: &str) -> String {
    regex_with!("^(?:{}|any) ", INDEFINITE_ARTICLES).replace(thing, "the ").into_owned()
}

/// Returns the thing that agrees in number with a pronoun that `is_plural` or not, if just one
/// other than `except` does.
fn only_fitting(things: Option<Vec<String>>, is_plural: bool, except: &str) -> Option<String> {
    let mut fitting = things?.into_iter().filter(|thing| {
        english::is_plural(thing) == is_plural && !thing.eq_ignore_ascii_case(&definite(except))
    });
    let first = fitting.next()?;
    fitting.all(|thing| thing.eq_ignore_ascii_case(&first)).then_some(first)
}
