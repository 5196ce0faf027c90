//! A phrase that may set, change or test a variable, in words or in symbols.

use std::sync::LazyLock;

use super::rewording;
use crate::english;
use crate::expression::{Term, Value, script};
use crate::text::{is_one_of, mentions, quoted};

use Kind::{Change, Is, Set, Test};

const LONGEST_NAME: usize = 4;

/// The words between subject and operand, without a leading "is". The longest that fits counts.
const OPERATORS: [(Kind, &str, &str); 13] = [
    (Set, "=", "=|set to|sets to|reset to|resets to|assigned|initially|starts at|starts as"),
    (
        Change,
        "+=",
        "+=|adds|increases by|increased by|increments by|incremented by|grows by|goes up by|rises by",
    ),
    (
        Change,
        "-=",
        "-=|subtracts|decreases by|decreased by|decrements by|decremented by|reduced by|drops by|goes down by",
    ),
    (Change, "*=", "*=|multiplies by|multiplied by"),
    (Change, "/=", "/=|divides by|divided by"),
    (Test, ">", ">|higher than|greater than|more than|larger than|bigger than|above|over|exceeds"),
    (Test, "<", "<|lower than|less than|smaller than|fewer than|below|under"),
    (
        Test,
        ">=",
        ">=|≥|at least|no less than|higher than or equal to|greater than or equal to|higher or equal to|greater or equal to",
    ),
    (
        Test,
        "<=",
        "<=|≤|at most|no more than|lower than or equal to|less than or equal to|lower or equal to|less or equal to",
    ),
    (Test, "==", "==|===|equals|equal to|equal|exactly"),
    (Test, "!=", "!=|!==|≠|differs from|different from"),
    (Is, "==", "becomes"),
    (Is, "==", ""),
];
static WORDINGS: LazyLock<Vec<(Kind, &str, Vec<&str>)>> = LazyLock::new(|| {
    let each = |&(kind, symbol, wordings): &(Kind, &'static str, &'static str)| {
        wordings.split('|').map(move |own| (kind, symbol, own.split_whitespace().collect()))
    };
    OPERATORS.iter().flat_map(each).collect()
});
/// Changes that need no operand.
const WHOLE_CHANGES: [(&str, &str); 4] = [
    ("incremented increments", "+= 1"),
    ("decremented decrements", "-= 1"),
    ("doubled doubles", "*= 2"),
    ("toggled toggles", "= !"),
];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Kind {
    Set,
    Change,
    #[default]
    Test,
    /// "The count is 0", which tests in a Given and sets in a Then.
    Is,
}

#[derive(Clone, Debug, Default)]
pub struct Formula {
    pub kind: Kind,
    /// The variables that it assigns or, if none, that it reads.
    pub subjects: Vec<String>,
    /// In the notation of scripts. `Is` has `==`.
    pub code: String,
    /// An operand in plain words, as a name. It ends the code, and may be a variable or a string.
    pub word: Option<String>,
    pub is_in_words: bool,
    /// Its subject is a thing such as "the balance", and not a name such as `count`.
    pub is_about_thing: bool,
    /// Of its number, without inflection.
    pub unit: Option<String>,
}

pub fn formula(phrase: &str) -> Option<Formula> {
    let phrase = phrase.replace('`', "").replace(['“', '”'], "\"");
    in_symbols(&phrase).or_else(|| {
        let parts = rewording::plain(&phrase);
        let mut all = parts.iter().map(|part| in_words(part));
        let mut own = all.next()??;
        for more in all {
            let is_test = |part: &Formula| part.kind == Test && part.word.is_none();
            own.code +=
                &format!(" && {}", more.filter(|more| is_test(more) && is_test(&own))?.code);
        }
        let is_name =
            parts[0].split(' ').next() == Some(&own.subjects[0]) || mentions(&phrase, "variable");
        Some(Formula { is_about_thing: own.is_in_words && !is_name, ..own })
    })
}

fn in_symbols(phrase: &str) -> Option<Formula> {
    if phrase.contains(' ') && !phrase.contains(['=', '<', '>', '!', '&', '|', '+', '-']) {
        return None;
    }
    let code = phrase.trim_end_matches([';', ' ']).to_owned();
    let (kind, subjects): (_, Vec<_>) = match script::assignments(phrase) {
        Ok(all) => {
            let is_plain = all.iter().all(|own| !own.is_update());
            (if is_plain { Set } else { Change }, all.into_iter().map(|own| own.variable).collect())
        }
        Err(_) => {
            let term = script::term(phrase).ok()?;
            let kind = match &term {
                Term::Binary(operator, _) if !operator.compares() => return None,
                Term::Var(_) => Is,
                _ => Test,
            };
            (kind, term.variables().into_iter().cloned().collect())
        }
    };
    (!subjects.is_empty()).then_some(Formula { kind, subjects, code, ..Formula::default() })
}

fn in_words(phrase: &str) -> Option<Formula> {
    let words: Vec<_> = phrase.split(' ').collect();
    let mut cuts = 1..words.len().min(LONGEST_NAME + 3);
    cuts.find_map(|cut| with_subject(&words[..cut], &words[cut..]))
}

fn with_subject(subject: &[&str], predicate: &[&str]) -> Option<Formula> {
    let helpers = predicate
        .iter()
        .take_while(|word| {
            is_one_of(word, "is are be gets should shall must will does now still not")
        })
        .count();
    let (helpers, rest) = predicate.split_at(helpers);
    let is_negated = helpers.iter().any(|word| word.eq_ignore_ascii_case("not"));
    if let [verb] = rest
        && let Some((_, change)) = WHOLE_CHANGES.iter().find(|(verbs, _)| is_one_of(verb, verbs))
    {
        let subject = name(subject)?;
        let code =
            format!("{subject} {change}{}", if change.ends_with('!') { &subject } else { "" });
        return (!is_negated).then_some(Formula {
            kind: Change,
            subjects: vec![subject],
            code,
            is_in_words: true,
            ..Formula::default()
        });
    }
    let opens = |wording: &[&str]| {
        rest.len() > wording.len()
            && wording.iter().zip(rest).all(|(own, word)| own.eq_ignore_ascii_case(word))
            && !(wording.is_empty() && helpers.is_empty())
    };
    let &(kind, symbol, ref wording) =
        WORDINGS.iter().filter(|own| opens(&own.2)).max_by_key(|own| own.2.len())?;
    let is_in_words = wording.first().is_none_or(|first| first.starts_with(char::is_alphabetic));
    let (subject, operand) = (name(subject)?, &rest[wording.len()..]);
    // "Is still 0" claims that nothing has changed it.
    let kind = if kind == Is && helpers.contains(&"still") { Test } else { kind };
    if !is_negated {
        return joined(kind, subject, symbol, operand, is_in_words);
    }
    let opposite = [(">", "<="), ("<", ">="), (">=", "<"), ("<=", ">"), ("==", "!="), ("!=", "==")]
        .iter()
        .find(|(own, _)| *own == symbol)?;
    joined(kind, subject, opposite.1, operand, is_in_words)
}

fn joined(
    kind: Kind,
    subject: String,
    symbol: &str,
    operand: &[&str],
    is_in_words: bool,
) -> Option<Formula> {
    let (first, whole) = (operand[0].to_lowercase(), operand.join(" "));
    let in_digits = english::number(&first).map_or(first, |number| number.to_string());
    let unit = operand
        .get(1)
        .map(|own| english::lemma(&own.to_lowercase()))
        .or(in_digits.ends_with('%').then(|| "percent".to_owned()));
    let in_digits = in_digits.trim_end_matches('%');
    // "Is above 20 degrees" has a unit, but "adds 1 item to the cart" has an object.
    let is_alone = operand.len() == 1 || operand.len() == 2 && name(&operand[1..]).is_some();
    let text = ['"', '\''].iter().find_map(|&quote| {
        whole.strip_prefix(quote)?.strip_suffix(quote).filter(|own| !own.contains(quote))
    });
    let (value, word) = match text {
        Some(text) => (quoted(text), None),
        None if is_alone && Value::decimal(in_digits.trim_start_matches('-')).is_some() => {
            (in_digits.to_owned(), None)
        }
        None if is_one_of(&whole, "true false") => (whole.to_lowercase(), None),
        None => (String::new(), Some(name(operand)?)),
    };
    Some(Formula {
        kind,
        code: format!("{subject} {symbol} {value}"),
        subjects: vec![subject],
        unit: unit.filter(|_| word.is_none() && text.is_none()),
        word,
        is_in_words,
        is_about_thing: false,
    })
}

/// `item_count` for "the item count".
fn name(words: &[&str]) -> Option<String> {
    let start = words
        .iter()
        .take(words.len() - usize::from(!words.is_empty()))
        .take_while(|word| is_one_of(word, "the a an variable"))
        .count();
    let name = match &words[start..] {
        [word] => (*word).to_owned(),
        words
            if words.len() <= LONGEST_NAME
                && !words.iter().any(|word| is_one_of(word, "is are and or not")) =>
        {
            words.join("_").to_lowercase()
        }
        _ => return None,
    };
    let name = name.replace("'s", "").replace('-', "_");
    (script::term(&name).ok()? == Term::Var(name.clone())).then_some(name)
}
