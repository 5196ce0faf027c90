//! Enough English grammar to turn the pieces of a requirement into steps.

mod fragment;
mod negation;
mod nouns;
mod present;
mod verbs;

pub use fragment::{Setting, complete, unreduced};
pub use negation::negative;
pub use nouns::{after_no, is_plural, uncapitalised, under_negation, with_article};
pub use present::statement;

pub use verbs::{is_adverb, is_base, is_gerund, is_participle, is_third_person, lemma};

use crate::text::is_one_of;

const PREPOSITIONS: &str = "of in on at to for from with without by into onto over under above below \
    between within during per via after before about across through than as";

/// Verbs that take "not" after them.
const AUXILIARIES: &str = "is are am was were can could may might";

/// For a small number that is written as a word.
pub fn number(word: &str) -> Option<usize> {
    let numbers = "zero one two three four five six seven eight nine ten eleven twelve";
    numbers.split(' ').position(|own| own == word)
}

/// A statement in the affirmative and the present tense.
#[derive(Clone, Debug, Eq, Hash, PartialEq)]
pub struct Clause {
    pub subject: String,
    pub predicate: String,
}

impl Clause {
    pub fn affirmative(&self) -> String {
        format!("{} {}", self.subject, self.predicate).trim().to_owned()
    }

    pub fn has_verb(&self) -> bool {
        let words: Vec<_> = self.predicate.split(' ').map(str::to_owned).collect();
        !is_one_of(&words[0], nouns::DETERMINERS)
            && !is_one_of(&words[0], "and or shall")
            && negation::negated_predicate(&words, nouns::is_plural(&self.subject)).is_some()
    }

    /// Mends "the cook presses", "Start", where the verb was taken for a part of the subject.
    pub fn with_verb_in_predicate(self) -> Self {
        let Some((subject, last)) = self.subject.rsplit_once(' ') else { return self };
        if !verbs::is_third_person(last) || self.has_verb() {
            return self;
        }
        Self { subject: subject.to_owned(), predicate: format!("{last} {}", self.predicate) }
    }

    /// Whether it tells of something that happens, as against something that is so.
    pub fn is_event(&self) -> bool {
        const EVENTS: &str = "received detected pressed clicked tapped requested sent submitted \
            issued triggered initiated raised reached entered inserted selected called invoked";
        const LASTING: &str = "has have contains exists remains stays equals exceeds matches holds";
        let words: Vec<_> =
            self.predicate.split(' ').filter(|word| !verbs::is_adverb(word)).collect();
        match words[..] {
            [first, second, ..] if is_one_of(first, AUXILIARIES) => is_one_of(second, EVENTS),
            [first, second, ..] if is_one_of(first, "has have") => verbs::is_participle(second),
            [first, ..] => !is_one_of(first, LASTING),
            [] => false,
        }
    }
}

#[cfg(test)]
mod tests;
