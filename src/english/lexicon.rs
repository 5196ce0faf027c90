//! The closed word classes of English, each defined once: modals, articles, the words that open a
//! condition, negations, exception words and opposites.
//!
//! A class is a string of words with spaces between them, which is what `is_one_of`, `mentions` and
//! `opens_with` take. `list!` joins classes, and `regex_with!` puts them into a pattern. A class
//! of phrases or of pairs has `|` between its members, since those have spaces of their own.
//!
//! Words that only one rule needs, such as the names of colours, stand beside that rule.

use crate::support::text::is_one_of;

/// Joins classes and further words into one list, at compile time: `list!(ARTICLES, "no")`.
macro_rules! list {
    ($($part:expr),+ $(,)?) => {{
        const BYTES: [u8; 0 $(+ $part.len() + 1)+] = $crate::english::lexicon::joined(&[$($part),+]);
        const LIST: &str = match str::from_utf8(&BYTES) {
            Ok(list) => list.trim_ascii_end(),
            Err(_) => unreachable!(),
        };
        LIST
    }};
}

/// Like `regex!`, but each `{}` of the pattern matches any word of the next list:
/// `regex_with!("^{} ", ARTICLES)`. As in `format!`, other braces are doubled.
macro_rules! regex_with {
    ($pattern:literal, $($list:expr),+ $(,)?) => {
        $crate::support::text::regex!(&format!(
            $pattern,
            $(format_args!("(?:{})", $list.replace(' ', "|"))),+
        ))
    };
}

pub(crate) use {list, regex_with};

/// Returns the bytes of the parts, with a space after each, which must be `LENGTH` in all. Only
/// `list!` needs it, to join strings at compile time.
pub(crate) const fn joined<const LENGTH: usize>(mut parts: &[&str]) -> [u8; LENGTH] {
    let (mut bytes, mut start) = ([b' '; LENGTH], 0);
    while let [part, rest @ ..] = parts {
        bytes.split_at_mut(start).1.split_at_mut(part.len()).0.copy_from_slice(part.as_bytes());
        (start, parts) = (start + part.len() + 1, rest);
    }
    bytes
}

// Modals and auxiliaries. Each of the first three classes holds the one before it.

/// The modals that only a demand has.
pub const BINDING_MODALS: &str = "shall must";
/// The modals that demand or recommend. Commentary has "should" too.
pub const OBLIGATION_MODALS: &str = list!(BINDING_MODALS, "should");
/// The modals with which a requirement may be written. "Will" may also just foretell.
pub const MODALS: &str = list!(OBLIGATION_MODALS, "will");
/// The modals as RFC 2119 writes them. In capitals, each of them binds.
pub const CAPITAL_MODALS: &str = "MUST SHOULD MAY";
/// The modals that allow something, and demand nothing.
pub const PERMISSION_MODALS: &str = "can could may might";

/// The finite forms of "be" in the third person. "Am" is left out, since it also tells the time.
pub const BE: &str = "is are was were";
/// The forms of "be" that can be the verb of a clause.
pub const FINITE_BE: &str = list!(BE, "am");
/// The forms of "be" other than "being".
pub const FORMS_OF_BE: &str = list!(FINITE_BE, "be been");
/// The finite forms of "have".
pub const HAVE: &str = "has have had";
/// The finite forms of "do".
pub const DO: &str = "do does did";
/// The verbs that take a "not" after them, and need no "do" for it.
pub const VERBS_BEFORE_NOT: &str = list!(FINITE_BE, PERMISSION_MODALS);
/// The auxiliaries by which a clause is told from a noun phrase. "May" is also a month.
pub const AUXILIARIES: &str = list!(BE, MODALS, "has have do does can cannot");

// Determiners, pronouns, prepositions and conjunctions.

/// The articles that introduce a thing.
pub const INDEFINITE_ARTICLES: &str = "a an";
/// All articles.
pub const ARTICLES: &str = list!(INDEFINITE_ARTICLES, "the");
/// The possessive determiners.
pub const POSSESSIVES: &str = "its their his her my our your";
/// The quantifiers that speak of all things of a kind, however many there are.
pub const UNIVERSALS: &str = "all each every";
/// The words that open a noun phrase, or are a whole subject.
pub const DETERMINERS: &str = list!(
    ARTICLES,
    POSSESSIVES,
    UNIVERSALS,
    "this that these those any some both no one another either it they there"
);
/// The words that open a relative clause.
pub const RELATIVE_PRONOUNS: &str = "that which who whose";
/// The prepositions that are never a state of their own, as "on" and "in" may be.
pub const PLAIN_PREPOSITIONS: &str = "at by for from to with";
/// The prepositions that end the head of a noun phrase.
pub const PREPOSITIONS: &str = list!(
    PLAIN_PREPOSITIONS,
    "of in on without into onto over under above below between within during per via after before \
     about across through than as against among toward towards"
);
/// The coordinating conjunctions.
pub const CONJUNCTIONS: &str = "and but or";

// Cues: the words that open a condition. Each of the first four classes holds the one before it.

/// The plainest cues. "Unless" is none, since "unless otherwise stated" opens no rule.
pub const IF_WORDS: &str = "if when whenever";
/// The cues that open a condition wherever they stand.
pub const SURE_CUES: &str = list!(IF_WORDS, "unless");
/// The conjunctions of conditions. Within a sentence, "while" may also mean "whereas".
pub const CONDITIONALS: &str = list!(SURE_CUES, "while");
/// The words that may open a condition. "Where" may also name a place, and "once" a count.
pub const CUES: &str = list!(CONDITIONALS, "where upon once");
/// The conjunctions of conditions that have several words.
pub const CONDITION_PHRASES: &str = "provided that|as long as";
/// The words that open what holds where a condition does not.
pub const ELSE_WORDS: &str = "otherwise else";

// Once a cause has been found, the last cue before it tells its kind. These classes therefore have
// the telling word of longer cues too, such as "soon" for "as soon as".

/// The cues before something that happens at a moment.
pub const MOMENT_CUES: &str = "when whenever upon on once after soon time at following for";
/// The cues before something that lasts.
pub const PERIOD_CUES: &str = "while whilst during long";
/// The cues before something that is so. "Should" is that of "should the pump fail".
pub const CIRCUMSTANCE_CUES: &str = "if where unless case event provided given should in with";

/// The phrases that surely open a reason, which is no condition.
pub const REASON_PHRASES: &str = "because|so that|in order to";

// Negations.

/// The adverbs that negate a verb.
pub const NEGATIVE_ADVERBS: &str = "not never";
/// The words that negate a clause and say nothing else, so that it is whole without them.
pub const NEGATORS: &str = list!(NEGATIVE_ADVERBS, "no");
/// The words by which the negative wording of a step differs from the affirmative one.
pub const STEP_NEGATIONS: &str = list!(NEGATORS, "none cannot");
/// The words that deny what follows them.
pub const DENIALS: &str = list!(NEGATORS, "cannot neither nor without");
/// All negative words. "None" and "nothing" may also be values, as in "the mode is None".
pub const NEGATIONS: &str = list!(DENIALS, "none nothing");
/// The negative words that say that a thing is absent. A "not" may only pick things out, as in
/// "deletes the files that are not in use".
pub const WORDS_OF_ABSENCE: &str = "no none nothing never without";
/// What is left of "n't" when a text is split into words.
pub const CONTRACTED_NOT: &str = "t";

// Exceptions.

/// The words that always make an exception.
pub const EXCEPTION_WORDS: &str = "except excepting unless";
/// The phrases that make an exception, or else describe a thing, as in "the price excluding tax".
pub const EXCEPTION_PHRASES: &str = "excluding|apart from|aside from|save for";
/// The phrases that restrict what has just been said.
pub const RESTRICTION_PHRASES: &str = "but not|but never|but only|until";
/// The phrases that rule exceptions out.
pub const CONCESSION_PHRASES: &str = "regardless|irrespective|no matter";

/// The words that are left out of an ID that is made from a requirement's text. They are built from no
/// class, since a word more would rename requirements.
pub const NOT_IN_IDS: &str =
    "the a an if given when while where shall must should is are be of to then";

// Opposites, in pairs.

/// The states of which a thing has just one at a time.
pub const OPPOSITE_STATES: &str = "open closed|on off|enabled disabled|valid invalid|true false|\
    locked unlocked|active inactive|connected disconnected|online offline|empty full|\
    present absent|available unavailable|correct incorrect|high low";
/// The verbs that undo each other.
pub const OPPOSITE_ACTS: &str = "open close|lock unlock|start stop|enable disable|\
    activate deactivate|show hide|connect disconnect|engage disengage|arm disarm|mute unmute";
/// The verbs that rule each other out in one event, although neither need undo the other.
const OPPOSITE_OUTCOMES: &str = "accept reject|approve reject|pass fail|succeed fail|allow deny|\
    grant deny|add remove|run stop";
/// The particles that turn a verb round, as in "log in" and "log out".
pub const PARTICLES: &str = "on off in out up down";
const OPPOSITE_PARTICLES: &str = "on off|in out|up down";

/// Whether a word is one of [`CAPITAL_MODALS`], in capitals.
pub fn is_capital_modal(word: &str) -> bool {
    word.starts_with(char::is_uppercase) && CAPITAL_MODALS.split(' ').any(|modal| modal == word)
}

/// Whether two lemmas, which are words without inflection, are a listed pair of opposites, or one
/// is the other with a negative prefix.
pub fn are_opposites(one: &str, other: &str) -> bool {
    let negates = |word: &str, plain: &str| {
        let prefixes = ["un", "dis", "in", "de", "non", "im"];
        let root = prefixes.iter().find_map(|prefix| word.strip_prefix(prefix));
        // A lemma may have lost its final "e", so that letter is not compared.
        root.is_some_and(|root| root.trim_end_matches('e') == plain.trim_end_matches('e'))
    };
    let lists = [OPPOSITE_STATES, OPPOSITE_ACTS, OPPOSITE_OUTCOMES, OPPOSITE_PARTICLES];
    let mut pairs = lists.into_iter().flat_map(|list| list.split('|'));
    negates(one, other)
        || negates(other, one)
        || pairs.any(|pair| is_one_of(one, pair) && is_one_of(other, pair))
}

/// Whether a thing that is not as one of two lemmas says is always as the other says. A tank that is
/// not empty need not be full.
pub fn are_complements(one: &str, other: &str) -> bool {
    let lists = [OPPOSITE_STATES, OPPOSITE_ACTS, "open shut|in out"];
    let mut pairs = lists.into_iter().flat_map(|list| list.split('|'));
    let is_listed =
        pairs.any(|pair| one != other && is_one_of(one, pair) && is_one_of(other, pair));
    let is_prefixed = |word: &str, plain: &str| {
        word.starts_with("un") && are_opposites(word, plain) && word.len() > plain.len()
    };
    is_listed && !is_one_of(one, "empty full high low")
        || is_prefixed(one, other)
        || is_prefixed(other, one)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_class_serves_in_a_list_and_in_a_pattern() {
        assert_eq!(list!(MODALS, "may"), "shall must should will may");
        assert_eq!(regex_with!("^{} .{{2}}", ARTICLES).as_str(), "^(?:a|an|the) .{2}");
    }
}
