//! Checks that a clause is English, before a step is made of it.
//!
//! A clause is put together from pieces of a sentence, and a wrong piece gives the likes of "the
//! agent withs a fallback". Each check here looks for a sign that no good clause has, so a clause
//! that passes may still be a wrong reading. What stands in quotes or backticks is a name, whatever
//! its words.

use super::{Clause, nouns, verbs};
use crate::english::lexicon::{
    ARTICLES, AUXILIARIES, BE, BINDING_MODALS, CONJUNCTIONS, CUES, DETERMINERS, PLAIN_PREPOSITIONS,
    POSSESSIVES, PREPOSITIONS, RELATIVE_PRONOUNS, list,
};
use crate::support::text::{is_one_of, regex};

/// The words that are never a verb or a noun.
const FUNCTION_WORDS: &str =
    list!(PREPOSITIONS, CONJUNCTIONS, CUES, DETERMINERS, RELATIVE_PRONOUNS, "not nor neither");
/// The words after which a further clause, with a verb of its own, may start.
const OPENS_CLAUSE: &str =
    list!(RELATIVE_PRONOUNS, CUES, "whether what how as than because after before until");

/// Returns what is wrong with a clause, as the end of a sentence about it.
pub fn flaw(clause: &Clause) -> Option<&'static str> {
    let names = regex!(r#"`[^`]*`|"[^"]*"|“[^”]*”|(?-u:\B)'[^']*'(?-u:\B)"#);
    let [subject, predicate] =
        [&clause.subject, &clause.predicate].map(|part| names.replace_all(part, "Name"));
    let [subject, predicate] =
        [&subject, &predicate].map(|part| Vec::from_iter(part.split_whitespace()));
    let words = [&subject[..], &predicate].concat();
    if !clause.has_verb() || !starts_with_verb(&subject, &predicate) {
        Some("has no verb to make a step of")
    } else if !is_noun_phrase(&subject, predicate == ["occurs"] || predicate == ["occur"]) {
        Some("has no proper subject")
    } else if !agrees(&subject, predicate[0]) {
        Some("has a verb that does not agree with its subject")
    } else if breaks_off(&predicate) {
        Some("breaks off")
    } else {
        (words.windows(2).any(|pair| clash(pair[0], pair[1]))
            || is_unbalanced(&names.replace_all(&clause.affirmative(), "Name")))
        .then_some("has words that do not fit together")
    }
}

/// Says whether a word in small letters is in a list. With a capital it may be a name, as in "plan A".
fn is(word: &str, list: &str) -> bool {
    word.starts_with(char::is_lowercase) && is_one_of(word, list)
}

fn starts_with_verb(subject: &[&str], predicate: &[&str]) -> bool {
    let mut rest = predicate
        .iter()
        .map(|word| word.trim_end_matches([',', ':']))
        .skip_while(|word| verbs::is_adverb(word));
    let Some(verb) = rest.next() else { return false };
    let base = verbs::base_of_third_person(verb);
    let is_function_word = is_one_of(verb, FUNCTION_WORDS)
        || base.is_some_and(|base| is_one_of(&base, FUNCTION_WORDS));
    // In "the job started by the user receives it", the first verb only describes the subject.
    let later =
        Vec::from_iter(rest.take_while(|word| !is_one_of(word, list!(OPENS_CLAUSE, CONJUNCTIONS))));
    let has_main_verb = later.windows(2).any(|pair| {
        is_one_of(pair[0], AUXILIARIES) || verbs::is_third_person(pair[0]) && is(pair[1], ARTICLES)
    });
    let is_attribute = verb.ends_with("ed")
        && verbs::is_participle(verb)
        && (has_main_verb || later.first() == Some(&"by"));
    let is_modal = is_one_of(verb, BINDING_MODALS);
    let is_gerund = verbs::is_gerund(verb) && !subject.is_empty();
    !is_function_word
        && !is_attribute
        && !is_gerund
        && !is_modal
        && !verb.starts_with(char::is_uppercase)
}

/// Says whether the words can be a subject. `is_bare` says that they were all of their cause, and
/// got an "occurs" for lack of a verb, so that one among them shows a misreading.
fn is_noun_phrase(words: &[&str], is_bare: bool) -> bool {
    let (Some(&first), Some(&last)) = (words.first(), words.last()) else { return true };
    let own = Vec::from_iter(
        words
            .iter()
            .copied()
            .take_while(|word| !is_one_of(word, OPENS_CLAUSE) && !word.starts_with('(')),
    );
    // These open a number, as in "at least 3 doors".
    let is_counted =
        words.get(1).is_some_and(|next| is_one_of(next, "least most") || super::is_numeral(next));
    let opens_badly = words.len() > 1
        && !is_counted
        && is(first, list!(PREPOSITIONS, CONJUNCTIONS, CUES, BE))
        && first != "of"
        || verbs::is_participle(first)
            && words.get(1).is_some_and(|next| is(next, list!(PREPOSITIONS, ARTICLES)))
            && !verbs::is_base(first)
        || is_one_of(first, "which who");
    let ends_badly =
        is(last, list!(ARTICLES, POSSESSIVES, CONJUNCTIONS, AUXILIARIES, CUES, "of which not"))
            && last != "a"
            && last != "can"
            || is(last, PLAIN_PREPOSITIONS) && own.len() == words.len();
    // After a determiner or a pronoun, a relative clause may have lost its "that".
    let has_inner_subject = own.iter().skip(1).any(|word| is(word, DETERMINERS));
    let has_verb = (is_bare || !has_inner_subject)
        && own.iter().skip(1).any(|word| is(word, list!(BE, BINDING_MODALS, "does has")))
        || is_bare
            && (verbs::is_never_a_noun(first)
                || words.len() == 1 && is(first, list!(FUNCTION_WORDS, "none")));
    !opens_badly && !ends_badly && !has_verb
}

/// Says whether a verb agrees with a subject whose number is plain to see.
fn agrees(subject: &[&str], verb: &str) -> bool {
    let is_plain = |word: &&str| word.chars().all(|sign| sign.is_lowercase() || sign == ',');
    let (phrase, first) = (subject.join(" "), subject.first().copied().unwrap_or_default());
    // In "the file it reads", the last word is no plural.
    let has_clause =
        subject.windows(2).any(|pair| is(pair[1], DETERMINERS) && !is(pair[0], PREPOSITIONS));
    if has_clause || !subject.iter().all(is_plain) {
        return true;
    }
    match verb {
        // Some plurals take "is", as "the mains" does. A slip is made where the noun is far away.
        "is" | "was" | "has" => {
            !(first == "the"
                && subject.get(2) == Some(&"of")
                && nouns::is_plural(&subject[..2].join(" ")))
        }
        _ if subject.iter().any(|word| is_one_of(word, "and or")) || verb == "need" => true,
        "are" | "have" => {
            !(is_one_of(first, "a an each every this")
                && !subject.contains(&"of")
                && !subject.contains(&"few"))
        }
        // A base such as "set" may be a past tense too.
        _ if verbs::is_base(verb) && !verbs::is_participle(verb) => {
            nouns::is_plural(&phrase)
                || subject.iter().any(|word| is_one_of(word, "data media any all some none"))
        }
        _ => true,
    }
}

/// Says whether a predicate ends in a word which more must follow. A list follows a colon.
fn breaks_off(predicate: &[&str]) -> bool {
    let last = predicate.last().map_or("", |last| last.trim_end_matches(','));
    is(last, list!(BINDING_MODALS, POSSESSIVES, CONJUNCTIONS, CUES, "an the which than whether be"))
        && !is_one_of(last, "her his once")
        || predicate.len() == 1 && is(last, "is are has have")
}

/// Says whether the second word can never follow the first.
fn clash(first: &str, second: &str) -> bool {
    is(first, "the an its their")
        && is(second, list!(ARTICLES, POSSESSIVES, CONJUNCTIONS, AUXILIARIES, "it they of to with"))
        && !is_one_of(second, "a can")
        || is(first, "is are") && is(second, "is are be has have does cannot")
        || first == "a" && is(second, ARTICLES)
        || is(first, CONJUNCTIONS) && is(second, list!(CONJUNCTIONS, "of"))
        || first == "with"
            && verbs::is_gerund(second)
            && verbs::is_never_a_noun(&verbs::lemma(second))
            && second != "existing"
        || first == second && is(first, FUNCTION_WORDS) && !is_one_of(first, "that in on")
        || second == ","
}

/// Says whether a bracket is never closed or never opened. One of an interval such as "[0, 5)" counts
/// for either kind, and that of a list's "a)" needs no other.
fn is_unbalanced(text: &str) -> bool {
    let unopened = text.matches([')', ']']).count().checked_sub(text.matches(['(', '[']).count());
    let markers = || regex!(r" [a-z0-9]\)").find_iter(text).count();
    unopened.is_none_or(|unopened| unopened > markers()) || text.contains('`')
}

#[cfg(test)]
mod tests {
    use super::*;

    fn flaw_of(clause: &str) -> Option<&'static str> {
        let (subject, predicate) = clause.split_once(" | ").unwrap();
        flaw(&Clause { subject: subject.to_owned(), predicate: predicate.to_owned() })
    }

    #[test]
    fn broken_english_is_found() {
        for clause in [
            "the agent | withs a fallback",
            "the tool | fors each name",
            "the tool | shall",
            "the system | the LSP:",
            "respond | occurs",
            "approved by the clerk | occurs",
            "format version it does not recognize | occurs",
            "merged into the `main` branch | lives",
            "the paths of the the trace log | are given",
            "the paths of the log | is given",
            "a flag | are given",
            "instrumentation | skip that work",
            "the it | returns 0",
            "the clerk | with giving a key file",
            "the Worker | started during the set-up receives a stop command",
            "the user | is set up by SQL or",
            "a receiver | finds an event cannot , for instance",
            "the pump | stops (see",
        ] {
            assert!(flaw_of(clause).is_some(), "{clause}");
        }
    }

    #[test]
    fn good_english_passes() {
        for clause in [
            "the app | frobnifies it",
            "at least 3 doors | are open",
            "the file it reads | is empty",
            "a user who is logged in | selects plan A",
            "the number of items | is in [0, 5)",
            "the upload | failed",
            "there | are queued parts which are meant to be painted",
            "the till | shows \"the the\" and `a (b`",
            "the user | logs in",
            "the mains | is lost",
            "`speed | is at least 30`",
            "a reset | occurs",
            "the pump | resets the following:",
            "I | set the variable",
        ] {
            assert_eq!(flaw_of(clause), None, "{clause}");
        }
    }
}
