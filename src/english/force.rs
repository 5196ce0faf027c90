//! Tells what kind of demand an effect is, which decides what may be assumed where its rule does
//! not apply.
//!
//! "If the tank is full, the pump shall stop" suggests that the pump runs on otherwise. "If the
//! tank is full, the user may drain it" does not suggest that the user may not drain it otherwise.
//!
//! A rule is a sentence that demands something under a condition, and its effect is the clause that
//! it demands. A trigger is a condition that happens, as against one that holds. A limit is a
//! comparison with a number, such as "above 5 V".

use crate::english::lexicon::{
    CONTRACTED_NOT, NEGATIONS, NEGATORS, PERMISSION_MODALS, PREPOSITIONS, WORDS_OF_ABSENCE, list,
};
use crate::english::{self, Clause};
use crate::support::text::{is_one_of, words};

/// The verbs and adverbs that allow something.
const PERMITTING: &str = list!(PERMISSION_MODALS, "optionally allow permit let support tolerate");
/// The adjectives that say that something is allowed or can be done.
const PERMITTED: &str =
    "able allowed permitted capable possible entitled optional acceptable available supported";
/// The words that say that something goes on as before.
const KEEPING: &str =
    "keep continue remain stay retain maintain preserve persist still ignore survive";
/// The words that say that something always holds.
const GUARANTEEING: &str = "ensure guarantee prevent avoid refrain protect comply conform always";
/// To do one of these does no harm where nobody asked for it, or only describes a thing.
const EXAMINING: &str =
    "check verify validate determine evaluate consider consist mean denote represent";
/// What is said of a thing that nothing has harmed.
const UNHARMED: &str = "unchanged unaffected unmodified untouched unaltered intact same identical \
    consistent safe secure responsive operational usable stable accurate correct confidential";
/// To do one of these is to leave things as they are.
const REFUSING: &str = "deny refuse reject decline block";
/// With a deadline, these promise only speed.
const ANSWERING: &str = "respond reply answer return complete finish load process render";

/// The kind of demand that an effect is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Force {
    /// The rule brings it about, so it is assumed not to happen where no rule does.
    Change,
    /// The rule brings it about in time. To be late, or to be in time anyway, says nothing.
    TimedChange,
    /// A prohibition, a permission, a capability, a guarantee or a "keeps doing". It may well hold
    /// everywhere, so its opposite is never assumed.
    Promise,
}

impl Force {
    /// Returns the force of an effect that a rule demands, or forbids if not `occurs`.
    /// `is_emptying` says that a trigger leads to it and that its sentence says "have no".
    pub fn of(effect: &Clause, occurs: bool, is_emptying: bool) -> Self {
        let predicate = english::unquoted(&effect.predicate);
        let words: Vec<_> = words(&predicate).collect();
        let adverbs = words.iter().take_while(|word| english::is_adverb(word)).count();
        let is_be = words.get(adverbs).is_some_and(|word| is_one_of(word, "is are"));
        // The main word is the first after any adverbs and an "is" or "are".
        let main = (adverbs + usize::from(is_be)).min(words.len().saturating_sub(1));
        let opens_with =
            |list| words.iter().take(main + 1).any(|word| is_one_of(&english::lemma(word), list));
        let has = |list| words.iter().any(|word| is_one_of(word, list));
        if !occurs {
            // "When it is flushed, the queue shall have no items" names a state that is to come about.
            return if is_emptying && opens_with("have") { Self::Change } else { Self::Promise };
        }
        let is_capability = is_be && words.get(main).is_some_and(|word| is_one_of(word, PERMITTED))
            || opens_with("enable free") && has("to")
            || has("ability capability");
        let is_promise = opens_with(list!(PERMITTING, KEEPING, GUARANTEEING))
            || opens_with(EXAMINING) && !is_be
            || is_capability
            || has(UNHARMED) && (is_be || opens_with("leave"))
            || has(WORDS_OF_ABSENCE)
            || predicate.starts_with("goes on")
            || predicate.starts_with("carries on");
        let has_limit = english::has_limit(&predicate);
        // A limit other than a deadline for a change guarantees a value, and brings nothing about.
        match has_limit && english::has_only_a_deadline(&predicate) {
            _ if is_promise => Self::Promise,
            true if !opens_with(ANSWERING) => Self::TimedChange,
            _ if has_limit && !selects_objects(&predicate) => Self::Promise,
            _ => Self::Change,
        }
    }
}

/// Whether an effect says that something can be done. "Only members can vote" takes it for granted
/// that members can, whereas "may" leaves that to the system.
pub fn is_ability(effect: &Clause) -> bool {
    let mut words = words(&effect.predicate).skip_while(|word| is_one_of(word, "is are"));
    words
        .next()
        .is_some_and(|word| is_one_of(&word, "can able allowed permitted possible available"))
}

/// Whether the text of a Then step may only say that things have stayed as they were, as "the door
/// stays shut" and "no mail is sent" do. Such a check may rightly pass before its event too.
pub fn may_mean_no_change(check: &str) -> bool {
    const STAYING: &str = list!(PERMITTING, PERMITTED, KEEPING, GUARANTEEING, UNHARMED, REFUSING);
    words(&english::unquoted(check)).any(|word| {
        is_one_of(&word, list!(NEGATIONS, CONTRACTED_NOT, STAYING))
            || is_one_of(&english::lemma(&word), STAYING)
    })
}

/// Whether a predicate's limit chooses what is acted on, as in "deletes logs older than 30 days".
/// Such a limit is one more condition, and guarantees nothing.
pub fn selects_objects(predicate: &str) -> bool {
    let words: Vec<_> = predicate.split(' ').collect();
    // The verb and at least one word of its object come before the limit.
    let limit = (2..words.len()).find(|&start| {
        is_one_of(words[start], "over above below under exceeding")
            || words.get(start + 1) == Some(&"than")
    });
    // After these verbs, the limit is what is demanded, as in "keeps the level below 5".
    let is_bounded = is_one_of(&english::lemma(words[0]), list!(KEEPING, GUARANTEEING))
        || is_one_of(words[0], "is are has have takes take holds hold limits limit");
    limit.is_some_and(|start| {
        let follows_noun = !is_one_of(words[start - 1], list!(PREPOSITIONS, NEGATORS, "or and"));
        follows_noun && !is_bounded && english::has_limit(&words[start..].join(" "))
    })
}
