//! Splits the text of a step between its clauses: "it is open and a bell rings" says two things,
//! whereas "it shows the name and the time" says one.
//!
//! Each clause then becomes a step of its own. `formula` reads a phrase as setting, changing or
//! testing a variable; the subjects of a formula are its variables, and its amounts are its
//! numbers.

use super::formula::formula;
use crate::english;
use crate::english::lexicon::{
    ARTICLES, AUXILIARIES, CONJUNCTIONS, CUES, EXCEPTION_WORDS, POSSESSIVES, RELATIVE_PRONOUNS,
    SURE_CUES, UNIVERSALS, list, regex_with,
};
use crate::support::text::{is_one_of, mentions, opens_with, outside_quotes, regex, words};

/// A part that opens with one of these depends on the clause beside it.
const DEPENDENT: &str = list!(
    CUES,
    RELATIVE_PRONOUNS,
    EXCEPTION_WORDS,
    "until after before as because since so though although then or nor otherwise provided with \
     without within for on in at by to up down"
);

/// A text with the commas or conjunctions that join its items.
pub struct Joints<'a> {
    text: &'a str,
    joints: Vec<regex::Match<'a>>,
}

impl<'a> Joints<'a> {
    /// The joints are the matches of `pattern` outside quotations.
    pub fn new(text: &'a str, pattern: &regex::Regex) -> Self {
        let is_outside = outside_quotes(text);
        let joints = pattern.find_iter(text).filter(|joint| is_outside[joint.start()]).collect();
        Self { text, joints }
    }

    /// Returns the text from item `first` to item `last`. Item `n` stands before joint `n`.
    fn span(&self, first: usize, last: usize) -> &'a str {
        let start = first.checked_sub(1).map_or(0, |before| self.joints[before].end());
        &self.text[start..self.joints.get(last).map_or(self.text.len(), regex::Match::start)]
    }

    /// Returns the pieces of the text between its joints.
    pub fn items(&self) -> impl Iterator<Item = &'a str> {
        (0..=self.joints.len()).map(|item| self.span(item, item))
    }

    /// Splits at each joint that has a clause on both sides and that `may_split` accepts. That is
    /// given the number of the first item since the last split, and the number of the joint.
    fn between_clauses(&self, may_split: impl Fn(usize, usize) -> bool) -> Vec<&'a str> {
        let (mut parts, mut first) = (Vec::new(), 0);
        for joint in 0..self.joints.len() {
            let (before, next) = (self.span(first, joint), self.span(joint + 1, joint + 1));
            if has_verb(before, true) && is_clause(next) && may_split(first, joint) {
                parts.push(before);
                first = joint + 1;
            }
        }
        parts.push(self.span(first, self.joints.len()));
        parts
    }
}

/// Returns the clauses of a text, which is split at commas first and then at "and" and "but".
pub fn clauses(text: &str) -> impl Iterator<Item = &str> {
    at_commas(text).into_iter().flat_map(|part| {
        let joints = Joints::new(part, regex!(",? (?:and|but) "));
        joints.between_clauses(|first, joint| {
            !adds_limit(joints.span(first, joint), joints.span(first, joint + 1))
        })
    })
}

/// Splits at each comma or semicolon of a list of clauses.
fn at_commas(text: &str) -> Vec<&str> {
    if !text.contains([',', ';']) || formula(text).is_some() {
        return vec![text];
    }
    let list = Joints::new(text, regex_with!("[,;]? {} |[,;] ", CONJUNCTIONS));
    let item = |item| list.span(item, item);
    // A joint of two bytes is a bare comma or semicolon, without a conjunction.
    let is_comma = |joint: &regex::Match| joint.len() == ", ".len();
    list.between_clauses(|_, joint| {
        let (last, next) = (item(joint), item(joint + 1));
        // This is the conjunction that ends the list. A list that ends in "or" has alternatives,
        // and stays whole.
        let closing = list.joints[joint..].iter().find(|joint| !is_comma(joint));
        // "The search results" may be a clause or a thing, so the next item tells which the list has.
        let lists_things = next.ends_with('s')
            && !mentions(next, AUXILIARIES)
            && joint + 1 < list.joints.len()
            && !is_clause(item(joint + 2));
        is_comma(&list.joints[joint])
            && ![last, next].iter().any(|item| opens_with(item, DEPENDENT))
            && closing.is_none_or(|joint| !joint.as_str().ends_with(" or "))
            && !lists_things
            && !adds_limit(last, &format!("{last}, {next}"))
    })
}

/// Whether the rest of `whole` only limits the formula `before`, as in "is above 2 but no more than
/// 7", or "doubles but it never exceeds 20".
fn adds_limit(before: &str, whole: &str) -> bool {
    let Some(before) = formula(before) else { return false };
    formula(whole).is_some_and(|whole| {
        whole.subjects == before.subjects && whole.amounts.len() > before.amounts.len()
    })
}

/// Whether a text that follows "and", "or" or a comma surely has a subject and a verb of its own.
pub fn is_clause(text: &str) -> bool {
    has_verb(text, false)
}

/// Whether the text has a subject and a verb. One that `is_first` in its step is bound to be a
/// clause sooner or later, so any word that may be a verb counts there.
fn has_verb(text: &str, is_first: bool) -> bool {
    let has_sign = |code: &str| code.contains(['=', '<', '>', '+', '-', '!']);
    // A formula with a sign is a clause, unless its operand is in plain words, which is what `word`
    // holds.
    if formula(text).is_some_and(|formula| formula.word.is_none() && has_sign(&formula.code)) {
        return true;
    }
    let words: Vec<_> = words(text).collect();
    let is = |position: usize, list| words.get(position).is_some_and(|word| is_one_of(word, list));
    let ends_in_s = |position: usize| words.get(position).is_some_and(|word| word.ends_with('s'));
    let has_determiner = is(0, list!(ARTICLES, POSSESSIVES, UNIVERSALS, "no"));
    let has_subject = is_first || has_determiner || is(0, "i it they we he she there nothing");
    let verb = (1 + usize::from(has_determiner)..words.len()).find(|&verb| {
        is(verb, AUXILIARIES) || has_subject && english::is_third_person(&words[verb])
    });
    // The first verb may be shared with the clause before, or be that of a relative clause.
    let is_main = |verb| {
        let opens_with_verb =
            is(0, AUXILIARIES) || english::is_third_person(&words[0]) && !is(1, AUXILIARIES);
        !opens_with_verb
            && !(0..verb).any(|word| is(word, list!(RELATIVE_PRONOUNS, SURE_CUES, "as than")))
    };
    // An unknown verb is told by its place, as in "it frobs" and "the app frobs the file".
    is(0, "i we they") && words.len() > 1
        || is(0, "it he she nothing") && ends_in_s(1)
        || has_determiner && ends_in_s(2) && is(3, ARTICLES)
        || verb.is_some_and(|verb| is_first || is_main(verb))
}
