//! Turns what a system shall do into what it does: "shall log the error" becomes "logs the error".
//!
//! A step, which is a line of a generated test, is worded in that way. A predicate is all of a
//! clause but its subject, and `is_plural` is the number of that subject.

use super::{Clause, nouns, verbs};
use crate::english::lexicon::{
    CUES, DETERMINERS, DO, HAVE, MODALS, NEGATIVE_ADVERBS, PREPOSITIONS, VERBS_BEFORE_NOT, list,
};
use crate::support::text::{is_one_of, one_line};

/// The modals that a step leaves out. "Can" and "may" stay, since they are what is checked.
const DROPPED_MODALS: &str = list!(MODALS, "would");

/// The signs that may open a predicate, and the words that a step has for them.
const SYMBOLS: [(&[&str], &str); 7] = [
    (&["=", "=="], "is"),
    (&[":="], "is set to"),
    (&["!=", "<>", "≠"], "is other than"),
    (&[">"], "is greater than"),
    (&["<"], "is less than"),
    (&[">=", "≥"], "is at least"),
    (&["<=", "≤"], "is at most"),
];

/// Returns the clause in the present tense and the affirmative, and whether a negation was taken
/// out: "the system", "shall not retry" gives "the system", "retries" and `true`. A clause that is
/// in that form already stays as it is.
pub fn statement(subject: &str, predicate: &str) -> (Clause, bool) {
    let mut subject = one_line(subject);
    let mut words = spelt_out(predicate);
    let mut negated = take_negation(&mut words);
    if negated {
        subject = nouns::under_negation(&subject);
    }
    // After "there", the verb agrees with the thing that follows it.
    let is_plural = nouns::is_plural(&subject)
        || subject == "there" && words.last().is_some_and(|last| nouns::is_plural(last));
    drop_modal(&mut words, is_plural, negated);
    // A further "shall" belongs to an inner clause, which keeps its negation.
    while let Some(modal) =
        (1..words.len().saturating_sub(1)).find(|&word| is_one_of(&words[word], "shall"))
    {
        let mut rest = words.split_off(modal);
        let before = &words[modal - 1];
        // After "and" or "or" the subject is the same; otherwise it is the word before the "shall".
        let is_plural =
            if is_one_of(before, "and or") { is_plural } else { nouns::is_plural(before) };
        let is_negated = take_negation(&mut rest);
        drop_modal(&mut rest, is_plural, is_negated);
        if is_negated {
            rest = super::negation::negated_predicate(&rest, is_plural).unwrap_or(rest);
        }
        words.extend(rest);
    }
    let predicate = one_line(&words.join(" "));
    // The "no" of a subject is a negation too, and cancels one in the predicate.
    if let Some(bare) = subject.strip_prefix("no ") {
        (subject, negated) = (nouns::after_no(bare, &predicate), !negated);
    }
    (Clause { subject, predicate }, negated)
}

/// Returns the words of a predicate, with a sign or a contraction at its start written out. A
/// comparison that only looks negated, such as "no more than", becomes "at most" or "at least".
fn spelt_out(predicate: &str) -> Vec<String> {
    let predicate = one_line(predicate);
    let (written, rest) = predicate.split_at(predicate.find(' ').unwrap_or(predicate.len()));
    let first = written.replace('’', "'");
    let operator = first.chars().take_while(|c| "=:!<>≠≥≤".contains(*c)).collect::<String>();
    let spelt = match SYMBOLS.iter().find(|(symbols, _)| symbols.contains(&operator.as_str())) {
        // This is a placeholder, such as "<name>".
        Some(_) if operator == "<" && first.contains('>') => first,
        Some((_, spelt)) => format!("{spelt} {}", &first[operator.len()..]),
        None => match first.to_lowercase().as_str() {
            "cannot" | "can't" => "can not".to_owned(),
            "won't" | "shan't" => "shall not".to_owned(),
            lower => lower.strip_suffix("n't").map_or(written.into(), |verb| format!("{verb} not")),
        },
    };
    let text = (spelt + rest)
        .replace(" no more than ", " at most ")
        .replace(" no greater than ", " at most ")
        .replace(" no less than ", " at least ")
        .replace(" no fewer than ", " at least ");
    let mut words: Vec<_> = one_line(&text).split(' ').map(str::to_owned).collect();
    // RFC 2119 and EARS write keywords in capitals. "CAN" is a bus.
    for word in words.iter_mut().take(2) {
        if is_one_of(word, list!(DROPPED_MODALS, VERBS_BEFORE_NOT, "not be")) && word != "CAN" {
            word.make_ascii_lowercase();
        }
    }
    words
}

/// Removes a "not" or "never" that opens the predicate or follows its auxiliary, and returns whether
/// there was one. That of "not only" denies nothing.
fn take_negation(words: &mut Vec<String>) -> bool {
    let is_negation = |&position: &usize| {
        is_one_of(&words[position], NEGATIVE_ADVERBS)
            && (position == 0
                || is_one_of(&words[0], list!(DROPPED_MODALS, VERBS_BEFORE_NOT, DO, HAVE)))
            && words[position + 1] != "only"
    };
    // Only the first two words count, and never the last, so `position + 1` exists.
    let found = (0..words.len().saturating_sub(1).min(2)).find(is_negation);
    found.map(|position| words.remove(position)).is_some()
}

/// Removes a "shall", a "has to" or a helping "does" from the start, and makes the verb after it
/// agree with its subject. `was_negated` says that a "not" was taken out, which shows that a "does"
/// only helps.
fn drop_modal(words: &mut Vec<String>, is_plural: bool, was_negated: bool) {
    let start = words.iter().position(|word| !verbs::is_adverb(word)).unwrap_or(0);
    let opening: Vec<_> = words[start..].iter().take(3).map(String::as_str).collect();
    // `length` is the number of words to drop. "Is", "are", "do" and "does" show the number
    // themselves.
    let (length, is_plural) = match opening[..] {
        [modal, _, ..] if is_one_of(modal.trim_end_matches(','), DROPPED_MODALS) => (1, is_plural),
        ["is" | "are", "required", "to"] => (3, opening[0] == "are"),
        ["has" | "have" | "needs" | "need", "to", _] => (2, is_plural),
        ["do", verb, ..] if was_negated || verbs::is_base(verb) => (1, true),
        ["does", verb, ..] if was_negated || verbs::is_base(verb) => (1, false),
        ["did", _, ..] => (1, is_plural),
        _ => return,
    };
    if words.len() > start + length {
        words.drain(start..start + length);
        put_verb_first(&mut words[start..]);
        conjugate(words, is_plural);
    }
}

/// Moves a phrase from between a modal and its verb to the end, so that "shall, for each file, log
/// the size" is conjugated as "log the size, for each file".
fn put_verb_first(words: &mut [String]) {
    let is_verb = |word: &str| word == "be" || verbs::is_base(word);
    let follows_comma = |&word: &usize| words[word - 1].ends_with(',') && is_verb(&words[word]);
    let sure = || {
        (2..words.len())
            .find(|&word| verbs::is_never_a_noun(&words[word]) && words[word - 1] != "to")
    };
    if is_one_of(&words[0], list!(PREPOSITIONS, CUES))
        && let Some(verb) = (1..words.len()).find(follows_comma).or_else(sure)
    {
        let last = words.len() - 1;
        // A closing colon announces a list, and stays at the end.
        let colon = if words[last].ends_with(':') { words[last].pop() } else { None };
        words[verb - 1] = words[verb - 1].trim_end_matches(',').to_owned();
        words[verb - 1].extend(colon);
        words[last].push(',');
        words.rotate_left(verb);
    }
}

/// Returns a predicate in the present tense for a subject of this number, as "are open" for "is
/// open".
pub fn agreeing(predicate: &str, is_plural: bool) -> String {
    let mut words: Vec<_> = predicate.split(' ').map(str::to_owned).collect();
    let base = match words[0].as_str() {
        "is" | "are" => Some("be".to_owned()),
        verb if is_one_of(verb, VERBS_BEFORE_NOT) || verb.ends_with("ed") => {
            return predicate.to_owned();
        }
        verb => verbs::base_of_third_person(verb),
    };
    // The first word gives way to its base, unless it is one already.
    words.splice(..usize::from(base.is_some()), base);
    conjugate(&mut words, is_plural);
    words.join(" ")
}

/// Makes the words of a predicate that starts with a verb's base agree with its subject: "log and
/// show it" becomes "logs and shows it". A "then" before the verb is left as an empty word.
pub fn conjugate(words: &mut [String], is_plural: bool) {
    let Some(first) = words.iter().position(|word| !verbs::is_adverb(word)) else { return };
    if !words[first].starts_with(char::is_alphabetic)
        || is_one_of(&words[first], list!(DETERMINERS, PREPOSITIONS, CUES))
    {
        return;
    }
    words[first] = words[first].to_lowercase();
    for verb in verbs::joined_with(words, first, |word| word == "be" || verbs::is_base(word)) {
        verbs::inflect(&mut words[verb], |base| match (base, is_plural) {
            ("be", true) => "are".to_owned(),
            ("be", false) => "is".to_owned(),
            (_, true) => base.to_owned(),
            (_, false) => verbs::third_person(base),
        });
    }
    words[..first].iter_mut().filter(|word| *word == "then").for_each(String::clear);
}
