//! Enough English grammar to turn the pieces of a requirement into steps.
//!
//! [`sentences`] splits a requirement's text, a [`Clause`] is one subject with its predicate,
//! `comparison` is the one parser of English comparisons with numbers, and [`lexicon`] has the
//! word classes. All of it works by rules and short lists; no model is needed.

pub mod changes;
mod clause;
mod comparison;
pub mod effects;
mod force;
mod fragment;
mod grammar;
pub mod invariants;
pub mod lexicon;
pub mod names;
mod negation;
mod nouns;
mod present;
mod quantity;
pub mod sentences;
pub mod timing;
pub mod topics;
mod units;
mod verbs;
mod waits;

pub use clause::{Clause, negative};
pub use comparison::{
    Comparison, Measurement, comparison, has_limit, has_moment, has_only_a_deadline,
    leading_operator, onwards, spaced, split_duration,
};
pub use force::{Force, is_ability, may_mean_no_change, selects_objects};
pub use fragment::{Role, complete, unreduced};
pub use grammar::flaw;
pub use negation::negated_verb;
pub use nouns::{after_no, is_plural, uncapitalised, under_negation, with_article};
pub use present::{agreeing, statement};
pub use quantity::{is_numeral, number, quantity};
pub use units::Unit;
pub use verbs::{
    as_done, is_adverb, is_base, is_existential, is_gerund, is_never_a_noun, is_participle,
    is_third_person, lemma,
};
pub use waits::{duration, duration_in_words, in_time, waited, waiting};

use crate::support::text::outside_quotes;

/// Returns the text without what stands in quotes or backticks, which is a name and carries no
/// logic.
pub fn unquoted(text: &str) -> String {
    if !text.contains(['"', '“', '`', '\'']) {
        return text.to_owned();
    }
    let is_outside = outside_quotes(text);
    text.char_indices().filter(|&(byte, _)| is_outside[byte]).map(|(_, sign)| sign).collect()
}

/// Returns the text in lower case, except for what stands in quotes or backticks. Texts are
/// compared in this form, since letter case may matter in a quoted value.
pub fn lowercase_outside_quotes(text: &str) -> String {
    let is_outside = outside_quotes(text);
    let cased = |(byte, sign): (usize, char)| {
        if is_outside[byte] { sign.to_ascii_lowercase() } else { sign }
    };
    text.char_indices().map(cased).collect()
}

#[cfg(test)]
mod tests;
