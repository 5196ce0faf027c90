//! Finds the comparison with a number in a clause.

use super::keys::{self, Words};
use crate::english;
use crate::expression::Operator::{self, AtLeast, AtMost, Equal, Greater, Less, Unequal};
use crate::expression::{Number, short_decimal};
use crate::text::{is_one_of, regex};

const MORE: &str = "more greater higher larger bigger longer older heavier faster warmer hotter \
    wider taller thicker deeper later stronger brighter louder farther further";
const LESS: &str = "less fewer lower smaller shorter younger lighter slower colder cooler \
    narrower thinner shallower earlier weaker dimmer quieter cheaper closer nearer";
const MULTIPLES: &str = "hundred thousand million billion dozen half quarter";
/// Before a comparison, each of these says that the quantity is there now.
const BEING: &str = "is are was were rises rise rose risen falls fall fell fallen drops drop dropped \
    climbs climb climbed sinks goes go went gone gets get becomes become stays stay remains remain";

/// The words of a clause around its comparison, as in "the humidity is", "above 60", " %".
#[derive(Debug, PartialEq)]
pub struct Threshold {
    pub before: String,
    pub after: String,
    /// All of them hold.
    pub bounds: Vec<(Operator, Number)>,
    /// That of the last digit that is written.
    pub unit: Number,
}

/// A number with the signs that touch it, as in "$5" and "14%".
struct Written<'a> {
    prefix: &'a str,
    value: Number,
    decimals: usize,
    suffix: &'a str,
}

type Bound<'a> = (Operator, Written<'a>);

fn written(word: &str) -> Option<Written<'_>> {
    if let Some(small) = english::number(word) {
        return Some(Written { prefix: "", value: (small as i64).into(), decimals: 0, suffix: "" });
    }
    let unsigned = word.trim_start_matches(['-', '−', '+']);
    let bare = unsigned.trim_start_matches(['$', '€', '£']);
    let end = bare.find(|own: char| !own.is_ascii_digit() && !".,".contains(own));
    let digits = bare[..end.unwrap_or(bare.len())].trim_end_matches(['.', ',']);
    let (suffix, (whole, fraction)) =
        (&bare[digits.len()..], digits.split_once('.').unwrap_or((digits, "")));
    let is_grouped = whole.split(',').skip(1).all(|own| own.len() == 3);
    // "007" is a code.
    let is_amount = !(whole.len() > 1 && whole.starts_with('0'));
    let is_unit = suffix.chars().all(|own| own.is_alphabetic() || "%°/²³,".contains(own));
    let size = short_decimal(&format!("{}.{fraction}", whole.replace(',', "")))
        .filter(|_| is_grouped && is_amount && is_unit)?;
    Some(Written {
        prefix: &unsigned[..unsigned.len() - bare.len()],
        value: if word.starts_with(['-', '−']) { -size } else { size },
        decimals: fraction.len(),
        suffix,
    })
}

/// How many of the first words name a comparison, and which.
fn comparison(words: &[&str]) -> Option<(usize, Operator)> {
    let (length, operator) = match *words {
        ["strictly", ..] => return comparison(&words[1..]).map(|(length, own)| (length + 1, own)),
        ["no" | "not", ..] => {
            return comparison(&words[1..]).map(|(length, own)| (length + 1, own.opposite()));
        }
        ["equal", "to", "or", ..] | ["at", "or", ..] => {
            let skipped = if words[0] == "at" { 2 } else { 3 };
            let (length, own) = comparison(&words[skipped..])?;
            return Some((skipped + length, inclusive(own)));
        }
        ["equals", "or", "exceeds", ..] | ["reaches" | "meets", "or", "exceeds", ..] => {
            (3, AtLeast)
        }
        [word, "than", ..] if is_one_of(word, MORE) => (2, Greater),
        [word, "than", ..] if is_one_of(word, LESS) => (2, Less),
        ["in", "excess", "of", ..] => (3, Greater),
        ["above" | "over" | "exceeds" | "exceed" | "exceeded" | ">", ..] => (1, Greater),
        ["below" | "under" | "<", ..] => (1, Less),
        // It mostly counts down to this.
        ["reaches" | "reach" | "reached", "0" | "0%" | "zero", ..] => (1, AtMost),
        ["reaches" | "reach" | "reached", ..] => (1, AtLeast),
        ["at", "least", ..] => (2, AtLeast),
        ["at", "most", ..] | ["up", "to", ..] => (2, AtMost),
        [">=" | "≥", ..] => (1, AtLeast),
        ["<=" | "≤", ..] => (1, AtMost),
        ["other", "than", ..] => (2, Unequal),
        ["equal", "to", ..] => (2, Equal),
        ["exactly" | "equals", ..] => (1, Equal),
        _ => return None,
    };
    Some(match words[length..] {
        ["or", "equal", "to", ..] => (length + 3, inclusive(operator)),
        _ => (length, operator),
    })
}

fn inclusive(operator: Operator) -> Operator {
    match operator {
        Greater => AtLeast,
        Less => AtMost,
        other => other,
    }
}

/// For the "or more" after a number.
fn onwards(words: &[&str]) -> Option<Operator> {
    match *words {
        ["or" | "and", word, ..] if is_one_of(word, "above over up") => Some(AtLeast),
        ["or" | "and", word, ..] if is_one_of(word, "below under") => Some(AtMost),
        ["or", word, ..] if is_one_of(word, MORE) => Some(AtLeast),
        ["or", word, ..] if is_one_of(word, LESS) => Some(AtMost),
        _ => None,
    }
}

/// The bounds that these words start with, and the words that are left.
fn bounds<'a>(words: &[&'a str], follows_be: bool) -> Option<(Vec<Bound<'a>>, Vec<&'a str>)> {
    let (start, joint) = match words {
        ["between", rest @ ..] => (rest, "and"),
        ["from", rest @ ..]
        | ["in" | "within", "the", "range", "of" | "from", rest @ ..]
        | ["in" | "within", "the", "range", rest @ ..]
            if follows_be =>
        {
            (rest, "to")
        }
        _ => (&[][..], ""),
    };
    if let [low, rest @ ..] = start {
        let and = rest.iter().take(3).position(|&own| own == joint)?;
        let (mut low, mut high) = (written(low)?, written(rest.get(and + 1)?)?);
        if !is_same_unit((&low, &rest[..and]), (&high, &rest[and + 2..])) {
            return None;
        }
        if low.value > high.value {
            (low.value, high.value) = (high.value, low.value);
        }
        let rest = rest[and + 2..].iter().copied().filter(|own| !own.contains("inclusive"));
        let [from, to] = if words.iter().any(|own| own.contains("exclusive")) {
            [Greater, Less]
        } else {
            [AtLeast, AtMost]
        };
        return Some((
            vec![(from, low), (to, high)],
            rest.filter(|own| !own.contains("exclusive")).collect(),
        ));
    }
    if let Some((length, operator)) = comparison(words) {
        let mut all = vec![(operator, written(words.get(length)?)?)];
        let rest = &words[length + 1..];
        // As in "above 5 V and below 9 V".
        let and = rest.iter().take(3).position(|own| is_one_of(own, "and but"));
        return Some(match and.and_then(|at| bounds(&rest[at + 1..], false)) {
            Some((more, after)) => {
                let first = (&all[0].1, &rest[..and.unwrap_or(0)]);
                let rest = is_same_unit(first, (&more[0].1, &after)).then_some(after)?;
                all.extend(more);
                (all, rest)
            }
            None => (all, rest.to_vec()),
        });
    }
    let (number, rest) = (written(words.first()?)?, &words[1..]);
    match (0..rest.len().min(3)).find_map(|at| Some((at, onwards(&rest[at..])?))) {
        Some((at, operator)) => {
            Some((vec![(operator, number)], [&rest[..at], &rest[at + 2..]].concat()))
        }
        // "Is one of" and "is 5 of 7" are no values.
        None => (follows_be && rest.len() <= 1 && words[0] != "one")
            .then(|| (vec![(Equal, number)], rest.to_vec())),
    }
}

/// Of two numbers, each with the words after it. The first may leave its unit out.
fn is_same_unit(first: (&Written, &[&str]), second: (&Written, &[&str])) -> bool {
    let [first, second] =
        [first, second].map(|(own, after)| unit(&format!("{} {}", own.suffix, after.join(" "))));
    second.starts_with(&first)
}

/// The words after a number, in one spelling.
pub fn unit(after: &str) -> Words {
    const SPELLINGS: [&str; 14] = [
        "c celsius",
        "f fahrenheit",
        "s sec second",
        "ms msec millisecond",
        "min minute",
        "h hr hrs hour",
        "m metre meter",
        "km kilometre kilometer",
        "mm millimetre millimeter",
        "kg kilogram",
        "v volt",
        "w watt",
        "eur euro €",
        "mb megabyte",
    ];
    let spelt =
        after.replace('%', " percent").replace('°', " degree ").replace("per cent", "percent");
    let word = |own: String| {
        let own = if own.len() > 3 { own.trim_end_matches('s') } else { &own };
        SPELLINGS.into_iter().find(|all| is_one_of(own, all)).unwrap_or(own).to_owned()
    };
    keys::words(&spelt).into_iter().map(word).collect()
}

/// Whether the words around a comparison show that it is none, or that its number goes on.
fn is_misleading(before: &[&str], first: &str, after: &[&str]) -> bool {
    let is_number =
        |own: &&str| own.trim_start_matches('(').starts_with(|own: char| own.is_ascii_digit());
    let last = before.last().copied().unwrap_or_default();
    let is_direction = match first {
        "up" => !is_one_of(last, "is are has have for of"),
        "over" | "under" => english::is_participle(last) && !is_one_of(last, BEING),
        _ => false,
    };
    // As in "is 10 % above 50" and "5 is less than x".
    let mut predicate = before.iter().skip_while(|own| !is_one_of(own, "is are"));
    let is_relative = predicate.any(is_number) || before.contains(&"than");
    let goes_on = after.first().is_some_and(|own| is_one_of(own, MULTIPLES))
        || after.iter().take(2).any(is_number)
            && !is_one_of(after[0], "in of within per for at on after")
        || after.iter().take(2).any(|own| is_one_of(own, "above below"));
    is_direction
        || is_relative
        || goes_on
        || before.iter().any(|own| is_one_of(own, "version revision release"))
}

/// Whether it seems to have a limit in it.
pub fn has_limit(clause: &str) -> bool {
    const COMPARING: &str =
        "than within outside range above below over under exceeds exceed least most between from";
    clause.split(' ').skip_while(|own| !is_one_of(own, COMPARING)).take(5).any(|own| {
        own.trim_start_matches(['±', '-', '$']).starts_with(|own: char| own.is_ascii_digit())
    })
}

/// `speed>=30` as three words.
fn spaced(text: &str) -> String {
    let is_sign = |own: char| "<>=≥≤".contains(own);
    let mut spaced = String::new();
    for (before, own) in
        " ".chars().chain(text.chars()).zip(text.chars()).filter(|&(_, own)| own != '`')
    {
        spaced.extend((is_sign(before) != is_sign(own)).then_some(' '));
        spaced.push(own);
    }
    spaced
}

pub fn threshold(clause: &str) -> Option<Threshold> {
    if !clause
        .split(' ')
        .any(|own| own.contains(|own: char| own.is_ascii_digit()) || english::number(own).is_some())
    {
        return None;
    }
    // The comparison may be a part of a code span.
    let clause = &*regex!(r"`([^`]* -?[0-9.]+)`").replace(clause, "$1");
    let text =
        if clause.contains(['<', '>', '≥', '≤']) { spaced(clause) } else { clause.to_owned() };
    let words: Vec<_> = text.split_whitespace().collect();
    let (at, (bounds, rest)) = (0..words.len()).find_map(|at| {
        let follows_be = at > 0 && is_one_of(words[at - 1], "is are");
        Some((at, bounds(&words[at..], follows_be)?))
    })?;
    let is_quoted = words[..at].concat().matches(['"', '“', '”']).count() % 2 == 1;
    // "One or more files" is about whether there is any.
    if is_quoted
        || is_misleading(&words[..at], words[at], &rest)
        || rest.first() == Some(&"or")
        || at == 0 && words[..3.min(words.len())].contains(&"one")
    {
        return None;
    }
    let last = &bounds.last()?.1;
    let is_verb = words[at].starts_with("exceed")
        || words[at].ends_with(['>', '<', '=', '≥', '≤'])
        || is_one_of(words[at], "equals reaches reach reached meets");
    let mut before = with_plain_verb(&words[..at], is_verb);
    before.push(last.prefix);
    let decimals = bounds.iter().map(|(_, own)| own.decimals).max()?;
    Some(Threshold {
        before: before.join(" "),
        after: [&[last.suffix][..], &rest].concat().join(" "),
        unit: Number::new(1, 10_i64.pow(decimals as u32)),
        bounds: bounds.iter().map(|(operator, own)| (*operator, own.value)).collect(),
    })
}

/// "The level has risen" as "the level is". `lacks_verb` where the comparison was the verb.
fn with_plain_verb<'a>(mut words: &[&'a str], mut lacks_verb: bool) -> Vec<&'a str> {
    if let [start @ .., verb, "to"] = words
        && is_one_of(verb, BEING)
    {
        (words, lacks_verb) = (start, true);
    }
    while let [start @ .., last] = words
        && !start.is_empty()
        && (is_one_of(last, BEING) && !lacks_verb
            || lacks_verb && is_one_of(last, "is are has have been"))
    {
        if start == ["there"] {
            return words.to_vec();
        }
        (words, lacks_verb) = (start, true);
    }
    let be = if english::is_plural(&words.join(" ")) { "are" } else { "is" };
    words.iter().copied().chain(lacks_verb.then_some(be)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_comparison_may_break_off_at_any_word() {
        let words = "5 and or to at no between from above than up is".split(' ');
        let longer = |starts: Vec<String>| -> Vec<_> {
            starts
                .iter()
                .flat_map(|start| words.clone().map(move |own| format!("{start} {own}")))
                .collect()
        };
        let endings = (0..4).fold(vec![String::new()], |all, _| longer(all));
        let found = endings.iter().filter_map(|own| threshold(&format!("x is{own}")));
        assert!(found.flat_map(|own| own.bounds).all(|(_, value)| value == 5.into()));
        assert_eq!(threshold("x is above 5 and").unwrap().bounds, [(Greater, 5.into())]);
    }
}
