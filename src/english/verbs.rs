//! The forms of verbs: the base ("log"), the third person ("logs"), the past, the participle and
//! the gerund ("logging"). The list of known verbs only settles doubts; others follow the regular
//! rules.
//!
//! The known verbs are those of `verbs.txt`, where those that are never nouns follow a blank line. A list such as `ARTICLES` is a string of words with
//! spaces between them.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use crate::english::lexicon::{
    ARTICLES, BE, CONJUNCTIONS, POSSESSIVES, RELATIVE_PRONOUNS, UNIVERSALS, list,
};
use crate::support::text::is_one_of;

static KNOWN: LazyLock<HashSet<&str>> =
    LazyLock::new(|| include_str!("verbs.txt").split_whitespace().collect());

static NEVER_NOUNS: LazyLock<HashSet<&str>> = LazyLock::new(|| {
    let lines = include_str!("verbs.txt").lines().skip_while(|line| !line.is_empty());
    lines.flat_map(str::split_whitespace).collect()
});

/// The base, the past tense and the participle of each irregular verb.
static IRREGULAR: LazyLock<Vec<Vec<&str>>> = LazyLock::new(|| {
    include_str!("irregular_verbs.txt").lines().map(|line| line.split(' ').collect()).collect()
});

/// Whether it is the base of a known verb, perhaps after a prefix such as "re-".
pub fn is_base(word: &str) -> bool {
    KNOWN.contains(word.rsplit('-').next().unwrap_or(word))
}

/// Whether it is the base of a verb that cannot be a noun too, as "reject" cannot and "log" can.
pub fn is_never_a_noun(word: &str) -> bool {
    NEVER_NOUNS.contains(word)
}

/// Whether it is an adverb such as "still" or "quickly", which is passed over in the search for a
/// verb.
pub fn is_adverb(word: &str) -> bool {
    is_one_of(
        word,
        "also still already then only always first next just now again both either instead",
    ) || word.len() > 4
        && word.ends_with("ly")
        && !is_base(word)
        && word != "multiply"
        && !word.ends_with("-only")
}

/// Whether it is a past participle, such as "closed" or "sent". Any word in "-ed" counts, unless it
/// is a verb's base, as "feed" is.
pub fn is_participle(word: &str) -> bool {
    word == "been"
        || word.ends_with("ed") && !is_base(word)
        || IRREGULAR.iter().any(|forms| forms[2] == word)
}

/// Whether it is the third person of a known verb. Most plural nouns are not taken for one.
pub fn is_third_person(word: &str) -> bool {
    base_of_third_person(word).is_some_and(|base| is_base(&base))
}

/// Returns "logs" for "log", and "retries" for "retry".
pub fn third_person(base: &str) -> String {
    let after_consonant = |stem: &&str| !stem.ends_with(['a', 'e', 'i', 'o', 'u']);
    if base == "have" {
        "has".to_owned()
    } else if let Some(stem) = base.strip_suffix('y').filter(after_consonant) {
        format!("{stem}ies")
    } else if base.ends_with(['s', 'x', 'z', 'o']) || base.ends_with("sh") || base.ends_with("ch") {
        format!("{base}es")
    } else {
        format!("{base}s")
    }
}

/// Returns "log" for "logs". Any word that ends in one "s" is taken for a verb, known or not.
pub fn base_of_third_person(word: &str) -> Option<String> {
    if word == "has" {
        return Some("have".to_owned());
    }
    // A word that is a base itself, as "focus" is, is no third person.
    let stem = word.strip_suffix('s').filter(|stem| !stem.ends_with('s') && !is_base(word))?;
    let shorter = stem.strip_suffix('e').unwrap_or(stem);
    let with_y = stem.strip_suffix("ie").map(|stem| format!("{stem}y"));
    let takes_es = ["ss", "sh", "ch", "x", "zz", "o"].iter().any(|end| shorter.ends_with(end));
    let known = [stem, shorter].into_iter().find(|base| is_base(base)).map(str::to_owned);
    // A known base goes first; for an unknown verb, the spelling decides.
    known.or(with_y).or_else(|| Some(if takes_es { shorter } else { stem }.to_owned()))
}

/// Returns "send" for "sent", if the verb is known.
pub fn base_of_past(word: &str) -> Option<String> {
    if is_base(word) {
        return None;
    }
    let irregular = IRREGULAR.iter().find(|forms| forms[1] == word);
    irregular.map(|forms| forms[0].to_owned()).or_else(|| known_base(word.strip_suffix("ed")?))
}

/// Whether it is the "-ing" form of a known verb other than "be".
pub fn is_gerund(word: &str) -> bool {
    word != "being" && participle_of_gerund(word).is_some()
}

/// Returns "gives a key" for "giving a key", if the verb is known.
pub fn as_done(phrase: &str) -> Option<String> {
    let (gerund, rest) = phrase.split_once(' ').unwrap_or((phrase, ""));
    is_gerund(gerund).then(|| format!("{} {rest}", third_person(&lemma(gerund))))
}

/// Returns "sent" for "sending", if the verb is known.
pub fn participle_of_gerund(word: &str) -> Option<String> {
    let stem = word.strip_suffix("ing").filter(|_| !is_base(word))?;
    let base = known_base(stem)?;
    Some(match IRREGULAR.iter().find(|forms| forms[0] == base) {
        Some(forms) => forms[2].to_owned(),
        None if third_person(&base).ends_with("ies") => format!("{}ied", &base[..base.len() - 1]),
        None => format!("{stem}ed"),
    })
}

/// Returns the form that a noun or a verb in lower case shares with its inflections: "lock" for
/// "locks", "locked" and "locking". Of an unknown verb it may be no word, as "quarantin" is none.
pub fn lemma(word: &str) -> String {
    static BASES: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
        let pairs = |forms: &'static Vec<_>| forms.iter().map(|&form| (form, forms[0]));
        // In reverse order, the first verb that has a form is the one that stays in the map.
        IRREGULAR.iter().rev().flat_map(pairs).collect()
    });
    let stem = word.strip_suffix("ed").or(word.strip_suffix("ing")).filter(|stem| stem.len() > 1);
    // Short words are left whole, since the ending of "string" or "gas" is no inflection.
    match (BASES.get(word), stem) {
        _ if is_base(word) => None,
        (Some(&base), _) => Some(base.to_owned()),
        (_, Some(stem)) => known_base(stem).or_else(|| (stem.len() > 3).then(|| stem.to_owned())),
        _ if word.len() > 3 || word == "has" => base_of_third_person(word),
        _ => None,
    }
    .unwrap_or_else(|| word.to_owned())
}

/// Returns the known verb from which "-ed" or "-ing" left this stem: "close" for "clos".
fn known_base(stem: &str) -> Option<String> {
    let last = stem.chars().next_back()?;
    let cut = &stem[..stem.len() - last.len_utf8()];
    let undoubled = cut.ends_with(last).then(|| cut.to_owned());
    let with_y = (last == 'i').then(|| format!("{cut}y"));
    let candidates = [Some(format!("{stem}e")), Some(stem.to_owned()), undoubled, with_y];
    candidates.into_iter().flatten().find(|base| is_base(base))
}

/// Returns the positions of the main verb, which is `first`, and of each later one that "and" or
/// "or" joins to it, so that all can be inflected alike. `has_form` tells whether a word is a verb
/// in the form of the main one. A later one that could be a noun too must stand next to a verb
/// or have an object: "log or show it" has two verbs, and "log the name and type" has one.
pub fn joined_with(words: &[String], first: usize, has_form: impl Fn(&str) -> bool) -> Vec<usize> {
    const OBJECTS: &str = list!(ARTICLES, POSSESSIVES, UNIVERSALS, "it them any this that");
    let mut verbs = vec![first];
    for position in first + 1..words.len() {
        let (before, word) = (&words[position - 1], words[position].trim_end_matches(','));
        // An adverb may stand between, as in "but still completes it".
        let joint =
            if position > first + 1 && is_adverb(before) { &words[position - 2] } else { before };
        let is_joined = before == "then" || is_one_of(joint, CONJUNCTIONS) || joint.ends_with(',');
        // Verbs after "that" or "so" belong to another clause, and so do those after an infinitive.
        let is_infinitive =
            before == "to" && !is_one_of(word, OBJECTS) || !is_joined && is_never_a_noun(word);
        if is_infinitive || is_one_of(before, list!(RELATIVE_PRONOUNS, "so")) {
            break;
        }
        let distance = position - verbs[verbs.len() - 1];
        let is_next_to_verb = distance == 1 || distance == 2 && is_one_of(before, "and or");
        let has_object = words.get(position + 1).is_some_and(|next| is_one_of(next, OBJECTS));
        if is_joined
            && (is_next_to_verb || has_object || is_never_a_noun(&lemma(word)))
            && has_form(word)
        {
            verbs.push(position);
        }
    }
    verbs
}

/// Replaces a word by what `form` makes of it, and keeps a comma or a colon after it.
pub fn inflect(word: &mut String, form: impl Fn(&str) -> String) {
    let bare = word.trim_end_matches([',', ':']);
    *word = form(bare) + &word[bare.len()..];
}

/// Whether the predicate says that there is a thing, as "occurs" and "is found" do. Its negation is
/// then "no error occurs", and not "an error does not occur".
pub fn is_existential(predicate: &str) -> bool {
    const VERBS: &str = "occurs occur arrives arrive exists exist happens happen";
    const STATES: &str = "received detected found present open set pending available active raised \
        sent shown displayed generated issued logged given provided specified supplied selected \
        pressed reported requested created recorded";
    let mut words = predicate.split(' ');
    let first = words.next().unwrap_or_default();
    let state = words.find(|word| *word != "been").unwrap_or_default();
    is_one_of(first, VERBS) || is_one_of(first, list!(BE, "has have")) && is_one_of(state, STATES)
}
