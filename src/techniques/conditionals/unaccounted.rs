//! Finds words that change a sentence's logic and that its cases would not follow, and clauses that are
//! not English. Each finding is
//! a doubt: a reason why a person should check the reading.
//!
//! It looks only at the sentence and its reading, so it holds for a reading from any model or lock.
//!
//! A *reading* is how a sentence was understood, here as a `Rule` of causes and effects, each of
//! which is a clause. A *case* is a test that makes each cause true or false. A *trigger* is a
//! cause that happens at a moment, and a *sequel* continues the rule before it, as "Otherwise, …"
//! does.

use super::joining::lost_words;
use super::played::marking;
use super::reading::{Arrow, Rule};
use crate::english::lexicon::{
    CONCESSION_PHRASES, CONDITION_PHRASES, CONTRACTED_NOT, EXCEPTION_PHRASES, EXCEPTION_WORDS,
    NEGATIONS, RESTRICTION_PHRASES, list,
};
use crate::english::sentences::Statement;
use crate::english::timing::paraphrased;
use crate::english::{self, Clause};
use crate::logic::expression::Expr;
use crate::support::text::{is_one_of, opens_with, regex, shortened, words};

/// How many characters of a clause a doubt quotes.
const MAX_QUOTED: usize = 50;

/// Returns the first doubt about the rule that was read from a statement.
pub fn doubt(statement: &Statement, rule: &Rule) -> Option<String> {
    if lost_words::adds_to_earlier(rule) {
        return Some("its \"also\" may add to the condition of the sentence before".to_owned());
    }
    let sentence = english::unquoted(&statement.sentence).to_lowercase();
    // An "instead of" only names what is replaced, and is no exception.
    let has_instead =
        sentence.matches(" instead").count() > sentence.matches(" instead of ").count();
    if has_instead && rule.sequel.is_none() && rule.otherwise.is_empty() {
        return Some(
            "its \"instead\" makes an exception to another rule, which no case tries".into(),
        );
    }
    let denied = rule.condition.parts().iter().filter(|part| matches!(part, Expr::Not(_)));
    if matches!(rule.condition, Expr::And(_))
        && denied.count() > 1
        && regex!(r"(?:not|n't) (?:[a-z]+ )?both ").is_match(&sentence)
    {
        return Some("\"not both\" is read as \"neither\"".to_owned());
    }
    let (whole, bare) = (rule, rule.is_played.then(|| marking::without_timing(rule)));
    let rule = bare.as_ref().unwrap_or(rule);
    let mut effects = rule.then.iter().chain(&rule.otherwise).map(|effect| &effect.clause);
    let has_condition = |effect: &&Clause| {
        english::has_limit(&effect.subject) || english::selects_objects(&effect.predicate)
    };
    if let Some(effect) = effects.find(has_condition) {
        let effect = shortened(&effect.affirmative(), MAX_QUOTED);
        return Some(format!("no case tries the limit in \"{effect}\""));
    }
    let causes = rule.condition.variables();
    let in_cause = causes.iter().find_map(|cause| in_cause(&cause.clause, &statement.sentence));
    in_cause.or_else(|| rule.clauses().find_map(exception)).or_else(|| {
        // The items of a list and the rule before give words and logic that the sentence lacks.
        let sentence = paraphrased(&statement.sentence).filter(|_| rule.is_played);
        let sentence = sentence.unwrap_or_else(|| statement.sentence.clone());
        let is_whole = statement.items.is_empty() && rule.sequel.is_none();
        is_whole.then(|| dropped(&sentence, whole)).flatten()
    })
}

/// Returns the doubt about a clause that is not English.
pub fn flaw(clause: &Clause) -> Option<String> {
    english::flaw(clause)
        .map(|why| format!("\"{}\" {why}", shortened(&clause.affirmative(), MAX_QUOTED)))
}

/// Returns the doubt about a rule that may rest on a trigger of `before`, the rule of the sentence
/// before, since it speaks of a thing which that trigger introduces.
pub fn lost_trigger(before: &Rule, rule: &Rule) -> Option<String> {
    let trigger = shortened(&lost_words::trigger_referred_to(before, rule)?, MAX_QUOTED);
    let doubt = format!("it may apply only when {trigger}, which its cases leave out");
    (!lost_words::adds_to_trigger(before, rule)).then_some(doubt)
}

/// Returns a doubt about logic that is left inside a cause. A case only makes a cause true or
/// false, so it would not try each side of an "or" or a limit in it.
fn in_cause(clause: &Clause, sentence: &str) -> Option<String> {
    let (text, subject) = (clause.affirmative(), clause.subject.to_lowercase());
    // A comparison with a number is tried at its limit, so only its own doubt counts.
    if let Some(found) = english::comparison(&text) {
        return found.doubt;
    }
    let plain = english::unquoted(&text).to_lowercase().replace("one or more", "any");
    let has_limit = english::has_limit(&text) && !english::has_only_a_deadline(&text);
    let is_share = |word: String| is_one_of(&word, "most many few several half majority");
    let has_share = words(&subject).take(3).any(is_share) && !subject.starts_with("the most ");
    let what = if has_limit || english::has_moment(&text) {
        "a limit that is not understood, so no case lies on it"
    } else if has_share || opens_with(&subject, "exactly only") {
        "a quantifier that no case counts"
    } else if plain.contains(" or ") || plain.contains(" and/or ") {
        "an \"or\" whose alternatives are not tried one by one"
    } else if lost_words::exempts(clause, &lost_words::normalised(sentence)) {
        "lost the words that say what is required"
    } else {
        return None;
    };
    Some(format!("\"{}\" has {what}", shortened(&text, MAX_QUOTED)))
}

/// Returns a doubt about an "unless" or the like within a clause. The "but not" of a range is none.
fn exception(clause: &Clause) -> Option<String> {
    let text = clause.affirmative();
    let plain = format!("{} ", english::unquoted(&text).to_lowercase().replace([',', '('], " "));
    let lists = [EXCEPTION_PHRASES, RESTRICTION_PHRASES, CONDITION_PHRASES, CONCESSION_PHRASES];
    let mut words = EXCEPTION_WORDS.split(' ').chain(lists.iter().flat_map(|list| list.split('|')));
    let word = words.find(|word| plain.contains(word) && plain.contains(&format!(" {word} ")))?;
    // `rest` is what follows the comparison, so a word that is not in it was read as a part of the
    // range.
    let is_in_range = english::comparison(&text).is_some_and(|found| !found.rest.contains(word));
    (!is_in_range)
        .then(|| format!("no case tries the \"{word}\" in \"{}\"", shortened(&text, MAX_QUOTED)))
}

/// Returns a doubt about a negation, an "only", an "or" or a number of the sentence that is neither
/// in a clause nor in the shape of the rule.
fn dropped(sentence: &str, rule: &Rule) -> Option<String> {
    const DENYING: &str = list!(NEGATIONS, CONTRACTED_NOT, EXCEPTION_WORDS);
    /// Whether `part`, or any part within it, is wanted.
    fn has<V>(part: &Expr<V>, is_wanted: fn(&Expr<V>) -> bool) -> bool {
        is_wanted(part) || part.parts().iter().any(|part| has(part, is_wanted))
    }
    // Reasons, references and the words of a comparison carry no logic of the rule.
    let asides = regex!(
        r"\([^)]*\)|(?-u:\b)(?:so that|so as|in order|because|since|to (?:avoid|prevent|ensure)|e\.g\.|see) [^,;]*|^[^ ]+:|(?:no|not) [a-z]+ than|or equal|(?:at|to|meets|reaches|equals) or |whether or not|and only"
    );
    let sentence = english::unquoted(sentence).to_lowercase();
    let written: Vec<_> = words(&asides.replace_all(&sentence, " ")).collect();
    let read =
        rule.clauses().flat_map(|clause| words(&clause.subject).chain(words(&clause.predicate)));
    let read: Vec<_> = read.collect();
    let is_lost = |word: &str| {
        written.iter().any(|other| other == word) && !read.iter().any(|other| other == word)
    };

    let mut effects = rule.then.iter().chain(&rule.otherwise);
    let is_denied = has(&rule.condition, |part| matches!(part, Expr::Not(_)))
        || effects.any(|effect| !effect.occurs);
    let has_choice = has(&rule.condition, |part| matches!(part, Expr::Or(_)));
    let is_plain = rule.arrow == Arrow::If && rule.otherwise.is_empty();

    let negations: Vec<_> = written.iter().filter(|word| is_one_of(word, DENYING)).collect();
    // A negation counts only if it is the only one, since two may cancel. A negation or another
    // arrow may also have absorbed an "or".
    let lost = match negations[..] {
        [word] if !is_denied && is_lost(word) && is_plain => word,
        _ if is_lost("only") && rule.arrow == Arrow::If => "only",
        _ if is_lost("or") && !has_choice && !is_denied && is_plain => "or",
        _ => written.iter().find(|word| word.starts_with(char::is_numeric) && is_lost(word))?,
    };
    // `CONTRACTED_NOT` is the "t" that is left of "n't".
    let lost = if lost == CONTRACTED_NOT { "not" } else { lost };
    Some(format!("the \"{lost}\" of the sentence is not in its reading"))
}
