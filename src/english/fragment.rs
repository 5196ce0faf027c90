//! Makes a clause of a cause or an effect that lacks a subject or a verb, such as the "receipt of
//! a command" in "upon receipt of a command, …".
//!
//! In "if the lid is shut, the pump shall run", the shut lid is the cause and the running pump is
//! the effect. Each becomes the text of a test step, and so needs a subject and a predicate. A *cue*
//! is the word before a cause, such as "if" or "upon".

use super::{nouns, present, verbs};
use crate::english::lexicon::{
    AUXILIARIES, BE, CONDITIONALS, CONJUNCTIONS, DETERMINERS, PREPOSITIONS, RELATIVE_PRONOUNS,
    VERBS_BEFORE_NOT, list,
};
use crate::support::text::{is_one_of, mentions, regex};

/// What the words before a fragment make of it.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// As after "upon".
    Moment,
    /// As after "while".
    Period,
    /// As after "if".
    Circumstance,
    /// As after "for each".
    Each,
    /// As after "depending on".
    Basis,
    /// With no cue word, as in "orders that exceed the limit".
    Relative,
    /// It is what shall happen, as "retry after 5 s" is.
    Effect,
}

/// A subject and a predicate.
type Parts = (String, String);

/// The adjectives that are a cause on their own after any cue, as in "during idle".
const STATES: &str =
    "available present idle active inactive empty full valid invalid ready offline online";

/// The nouns that name an event, each with the verb that tells of it.
const NOUNS_OF_VERBS: [(&str, &str); 13] = [
    ("receipt reception", "be received"),
    ("detection", "be detected"),
    ("completion", "complete"),
    ("expiry expiration", "expire"),
    ("arrival", "arrive"),
    ("loss", "be lost"),
    ("failure", "fail"),
    ("success", "succeed"),
    ("activation", "be activated"),
    ("submission", "be submitted"),
    ("creation", "be created"),
    ("deletion", "be deleted"),
    ("removal", "be removed"),
];

/// Returns a subject and a predicate for a fragment. Its `role` and its `cue`, which may be empty,
/// decide which verb is supplied: "a scan" becomes "a scan is in progress" after "during", and "a
/// scan occurs" after "upon". `referent` is the nearest subject in the sentence, which a fragment
/// such as "charging" is said of.
pub fn complete(fragment: &str, role: Role, cue: &str, referent: Option<&str>) -> Parts {
    let words: Vec<_> = fragment.split(' ').collect();
    let first = words.iter().find(|word| !verbs::is_adverb(word)).unwrap_or(&words[0]);
    let (first, implied) = (&first.to_lowercase(), referent.unwrap_or("the system"));
    let is_finite = is_one_of(first, list!(VERBS_BEFORE_NOT, AUXILIARIES));
    if role == Role::Effect {
        return match !is_finite && (verbs::is_base(first) || first == "be") {
            true => agreeing(implied, fragment),
            false if verbs::is_third_person(first) => (implied.into(), lowered(fragment)),
            false => (implied.into(), fragment.into()),
        };
    } else if role == Role::Basis {
        return agreeing(fragment, "call for it");
    }
    let whole = in_symbols(fragment).or_else(|| first_time(fragment)).or_else(|| at_be(&words));
    if let Some(parts) =
        whole.or_else(|| of_event_noun(&words)).or_else(|| of_gerund(&words, role, implied))
    {
        return parts;
    } else if is_finite
        || is_one_of(cue, CONDITIONALS) && words.len() > 1 && verbs::is_third_person(first)
    {
        return (referent.unwrap_or("it").to_owned(), fragment.to_owned());
    }
    // A conjunction wants a clause, so a word without an article after it has lost its "it is".
    let is_elliptical = is_one_of(cue, list!(CONDITIONALS, "once where until"))
        && (words.len() == 1
            || first == "otherwise"
            || verbs::is_participle(first)
            || words.get(1).is_some_and(|next| is_one_of(next, PREPOSITIONS)))
        && !is_one_of(first, DETERMINERS);
    // "In standby", "idle" and "locked by the user" tell how the implied subject is.
    let is_attribute = is_one_of(first, list!(PREPOSITIONS, STATES))
        || verbs::is_participle(first)
            && words.get(1).is_none_or(|next| is_one_of(next, PREPOSITIONS));
    if regex!("^`?--?[A-Za-z]").is_match(fragment) {
        agreeing(fragment, "be given")
    } else if is_elliptical || is_attribute {
        // "Unless otherwise stated" is said of nothing in the sentence.
        agreeing(
            if mentions(fragment, "otherwise noted stated") { "it" } else { implied },
            &format!("be {}", lowered(fragment)),
        )
    } else {
        of_thing(&words, role, cue)
    }
}

/// Returns a clause for a fragment that is only a noun phrase.
fn of_thing(words: &[&str], role: Role, cue: &str) -> Parts {
    let thing = words.join(" ");
    let be = if nouns::is_plural(&thing) { "are" } else { "is" };
    let there_is = || ("there".to_owned(), format!("{be} {}", nouns::with_article(&thing)));
    let particles = usize::from(is_one_of(words[words.len() - 1], "on off"));
    let state = words.len().saturating_sub(1 + particles);
    match (role, cue) {
        (Role::Each, _) => there_is(),
        (Role::Period, _) => agreeing(&thing, "be in progress"),
        // "With autosave enabled" tells a state.
        (_, "with" | "without")
            if state > 0 && (particles > 0 || verbs::is_participle(words[state])) =>
        {
            let state = state + usize::from(!verbs::is_participle(words[state]));
            agreeing(&words[..state].join(" "), &format!("be {}", words[state..].join(" ")))
        }
        (_, "with" | "without" | "given" | "no" | "if") => there_is(),
        (_, "in" | "under") => ("the system".to_owned(), format!("is {cue} {thing}")),
        (_, "for" | "to") => ("the case".to_owned(), format!("concerns {thing}")),
        _ => agreeing(&thing, "occur"),
    }
}

/// Returns a text without the capital that it has only as the start of a sentence or an item.
fn lowered(text: &str) -> String {
    let first = text.split(' ').next().unwrap_or_default();
    let is_word = first.chars().skip(1).all(char::is_lowercase)
        && verbs::is_base(&verbs::lemma(&first.to_lowercase()));
    if is_word { first.to_lowercase() + &text[first.len()..] } else { text.to_owned() }
}

/// Splits a comparison in backticks, such as `n == 0`, which looks like one name.
fn in_symbols(fragment: &str) -> Option<Parts> {
    let (_, [left, sign, right]) =
        regex!("^`([^`=!<>]+?) ?(==?|!=|[<>]=?) ?([^`=<>]+)`$").captures(fragment)?.extract();
    let right = if right.parse::<f64>().is_ok() { right.to_owned() } else { format!("`{right}`") };
    Some((format!("`{left}`"), format!("{sign} {right}")))
}

/// Turns "first time the till starts" into "the till", "starts for the first time".
fn first_time(fragment: &str) -> Option<Parts> {
    let (_, [which, clause]) = regex!("(?i)^(?:the )?(?:very )?(first|next) time (?:that )?(.+)$")
        .captures(fragment)?
        .extract();
    let words = Vec::from_iter(clause.split(' '));
    let noun = usize::from(is_one_of(words[0], DETERMINERS) && !is_one_of(words[0], "it they"));
    let verb = (noun + 1..words.len()).find(|&word| is_one_of(words[word], AUXILIARIES));
    let verb =
        verb.or_else(|| (noun + 1..words.len()).find(|&word| verbs::is_third_person(words[word])))?;
    let when = if is_one_of(which, "first") { "for the first time" } else { "again" };
    Some((words[..verb].join(" "), format!("{} {when}", words[verb..].join(" "))))
}

/// Splits a fragment that is a whole clause already, as "the mode is Auto" is.
fn at_be(words: &[&str]) -> Option<Parts> {
    let verb =
        words.iter().position(|word| is_one_of(word, list!(BE, "= == != <> < > <= >= ≤ ≥ ≠")))?;
    let is_in_code = words[..verb].concat().matches('`').count() % 2 == 1;
    let is_main =
        verb > 0 && !is_in_code && !words.iter().any(|word| is_one_of(word, RELATIVE_PRONOUNS));
    is_main.then(|| (words[..verb].join(" "), words[verb..].join(" ")))
}

/// Turns "loss of the link" into "the link is lost", and a bare "success" into "the operation succeeds".
fn of_event_noun(words: &[&str]) -> Option<Parts> {
    let start = usize::from(is_one_of(words[0], "the a successful"));
    let (_, verb) = NOUNS_OF_VERBS
        .iter()
        .find(|(nouns, _)| words.get(start).is_some_and(|noun| is_one_of(noun, nouns)))?;
    let how = if words[0] == "successful" { " successfully" } else { "" };
    match words[start + 1..] {
        ["of", ref object @ ..] if !object.is_empty() => {
            Some(agreeing(&object.join(" "), &format!("{verb}{how}")))
        }
        [] if is_one_of(verb, "succeed fail complete") && words[0] != "a" => {
            Some(agreeing("the operation", &format!("{verb}{how}")))
        }
        _ => None,
    }
}

/// Turns "pressing Esc" into "Esc is pressed". Where that would take the object apart, as with
/// "charging" or "creating or updating a file", the `implied` subject is doing it.
fn of_gerund(words: &[&str], role: Role, implied: &str) -> Option<Parts> {
    let gerund = words[0].to_lowercase();
    // An unknown verb is told from a noun by its object.
    let has_object =
        words.get(1).is_some_and(|next| is_one_of(next, DETERMINERS) || next.starts_with('`'));
    let regular = || Some(format!("{}ed", gerund.strip_suffix("ing").filter(|_| has_object)?));
    let participle = verbs::participle_of_gerund(&gerund).or_else(regular)?;
    let start =
        1 + usize::from(words.get(1).is_some_and(|next| is_one_of(next, "up down off out back")));
    // The "of" of "a list of files" is within the object, and so is all of a relative clause.
    let ends_object = |word: &&&str| is_one_of(word, PREPOSITIONS) && **word != "of";
    let end = start + words[start..].iter().take_while(|word| !ends_object(word)).count();
    let is_tangled = |word: &&str| {
        is_one_of(word, list!(RELATIVE_PRONOUNS, CONDITIONALS, "whether"))
            || word.ends_with(',')
            || verbs::is_adverb(word)
    };
    let has_second_verb =
        words.windows(2).any(|pair| is_one_of(pair[0], CONJUNCTIONS) && verbs::is_gerund(pair[1]));
    if end == start
        || words[start] == "of"
        || has_second_verb
        || words[start..end].iter().any(is_tangled)
    {
        return Some(agreeing(implied, &format!("be {gerund} {}", words[1..].join(" "))));
    }
    let being = if role == Role::Period { "being " } else { "" };
    let rest = [&words[1..start], &words[end..]].concat().join(" ");
    Some(agreeing(&words[start..end].join(" "), &format!("be {being}{participle} {rest}")))
}

/// Returns the subject, and the predicate with its verb's base made to agree with it: "the link",
/// "be lost" gives "the link", "is lost".
fn agreeing(subject: &str, predicate: &str) -> (String, String) {
    let mut words: Vec<_> = predicate.split(' ').map(str::to_owned).collect();
    present::conjugate(&mut words, nouns::is_plural(subject));
    (subject.to_owned(), words.join(" "))
}

/// Gives a reduced relative clause its verb, and returns its subject and its predicate: the
/// "order", "placed by phone" of "for each order placed by phone" becomes "an order", "is placed by
/// phone". Only the `role` `Each` adds the article.
pub fn unreduced(subject: &str, predicate: &str, role: Role) -> (String, String) {
    let subject =
        if role == Role::Each { nouns::with_article(subject) } else { subject.to_owned() };
    let mut words = predicate.split(' ');
    let (first, next) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
    let (be, have) = if nouns::is_plural(&subject) { ("are", "have") } else { ("is", "has") };
    // A form such as "set", which is also a base, may be the present tense after a plural subject.
    let is_passive = verbs::is_participle(first)
        && (is_one_of(next, PREPOSITIONS) || next.is_empty())
        && (!verbs::is_base(first) || be == "is");
    let lacks_be = is_passive
        || is_one_of(first, PREPOSITIONS)
        || next == "than"
        || verbs::participle_of_gerund(first).is_some();
    let predicate = match predicate.strip_prefix("with ") {
        Some(thing) => format!("{have} {thing}"),
        None if lacks_be => format!("{be} {predicate}"),
        None => predicate.to_owned(),
    };
    (subject, predicate)
}
