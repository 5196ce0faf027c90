//! Finds the comparison with a number in a clause, such as "the humidity is above 60 %". Prose and
//! Given-When-Then both read theirs here.
//!
//! A comparison that is misread gives a wrong test, whereas one that is not read is listed for
//! review. So wherever further words could change its meaning, none is found.
//!
//! A `Number` and a `Wide` are exact fractions. An `Expr` joins single limits, each an operator
//! with a number, by and, or and not. A doubt is a message that asks a person to check a reading.

mod bounds;

use super::quantity::{is_numeral, may_group_thousands, quantity};
use super::units::Unit;
use super::{is_participle, is_plural, unquoted};
use crate::english::lexicon::{BE, list};
use crate::logic::expression::{Expr, Number, Operator, Wide, float};
use crate::support::text::{is_one_of, regex};
use bounds::Bound;
pub use bounds::{onwards, operator as leading_operator};

/// Before a comparison, each of these says that the quantity is there now.
const BEING: &str = "is are rises rise rose risen falls fall fell fallen drops drop dropped \
    climbs climb climbed sinks goes go went gone gets get becomes become stays stay remains remain";
const DEVIATING: &str = "deviates deviate differs differ varies vary drifts drift changes change";
/// Each blurs the number after it.
const HEDGES: &str = "about around approximately approx approx. roughly nearly almost circa near \
    close well far just slightly significantly considerably much substantially";

/// The words of a clause around its comparison, as in "the humidity is", "above 60", " %".
#[derive(Clone, Debug, PartialEq)]
pub struct Comparison {
    /// With a value and `after` it makes a clause. It ends in a space or a currency's sign.
    pub before: String,
    /// The unit as it is written, and then `rest`.
    pub after: String,
    /// What follows the unit, such as " for 5 s". A unit that is not known is a part of it.
    pub rest: String,
    pub unit: Unit,
    /// What must hold of the value, in `unit`.
    pub condition: Expr<(Operator, Number)>,
    /// What the last digit that is written is worth, in `unit`.
    pub grain: Number,
    /// It says "reaches", so it may also hold on either side of its number.
    pub lacks_direction: bool,
    /// What its comparative measures, as "wide" for "narrower than", where that tells.
    pub aspect: Option<&'static str>,
    /// Why a person should check it, although it was read.
    pub doubt: Option<String>,
}

impl Comparison {
    /// Whether it holds where its quantity has this value, in its unit.
    pub fn holds_at(&self, value: Number) -> bool {
        self.condition.evaluate(&|&(operator, limit)| Some(operator.accepts(value.cmp(&limit))))
            == Some(true)
    }

    /// Returns the unit as it is written, before or after the number.
    pub fn symbol(&self) -> String {
        let currency = self.before.rsplit(' ').next().unwrap_or_default();
        format!("{currency}{}", &self.after[..self.after.len() - self.rest.len()]).trim().to_owned()
    }

    /// Whether anything says what its number measures or counts.
    pub fn has_unit(&self) -> bool {
        !self.after.is_empty() || !self.unit.dimension.is_empty()
    }
}

/// A number with its unit, such as "2 s".
#[derive(Clone, Debug, PartialEq)]
pub struct Measurement {
    pub value: f64,
    pub unit: Unit,
    /// The unit as it is written, without a space before it.
    pub symbol: String,
}

impl Measurement {
    /// Returns the number and the unit that these words start with, and the words that are left.
    pub fn at_start<'a>(words: &[&'a str]) -> Option<(Self, Vec<&'a str>)> {
        let (Bound { number, unit, unit_as_written, .. }, rest) =
            Bound::at_start(Operator::Equal, words)?;
        let value = float(number.value);
        Some((Self { value, unit, symbol: unit_as_written.trim().to_owned() }, rest))
    }
}

/// Returns the clause's comparison. It is `None` if the clause has none, or one that is not
/// understood; [`has_limit`] tells which.
pub fn comparison(clause: &str) -> Option<Comparison> {
    if !clause.split([' ', '<', '>', '=', '≥', '≤', '≠']).any(is_numeral) {
        return None;
    }
    let text = spaced(clause);
    let words: Vec<_> = text.split_whitespace().collect();
    let (start, found) = (0..words.len()).find_map(|start| {
        let follows_be = start > 0 && is_one_of(words[start - 1], BE);
        Some((start, bounds::at_start(&words[start..], follows_be)?))
    })?;
    let (opening, first) = (&words[..start], words[start]);
    if is_no_quantity(opening, &words[start..]) || is_misleading(opening, first, &found.rest) {
        return None;
    }

    // All its numbers are put into one of their units.
    let written = found.condition.variables();
    let values: Vec<_> = written.iter().map(|bound| (&bound.unit, bound.number.value)).collect();
    let shown = written[Unit::common(&values)?];
    let convert = |bound: &Bound| {
        let step = bound.unit.convert_step(bound.number.grain, &shown.unit)?;
        Some((bound.unit.convert(bound.number.value, &shown.unit)?, step))
    };
    let converted: Vec<_> = written.iter().map(|bound| convert(bound)).collect::<Option<_>>()?;
    let mut values = converted.iter().map(|&(value, _)| value);
    let mut next = |bound: &Bound| Expr::Var((bound.operator, values.next().unwrap_or_default()));
    let mut condition = found.condition.substitute(&mut next);
    let mut doubt = None;
    // A range whose first end is the higher one could never hold as it stands.
    if found.is_range && converted[0].0 > converted[1].0 {
        doubt = turn_round(&mut condition, &words);
    }
    if let Some(word) = words[start..].iter().find(|word| may_group_thousands(word)) {
        doubt = Some(format!("\"{word}\" is read with a decimal point, and may mean thousands"));
    }
    let deviates =
        opening.last() == Some(&"by") && opening.iter().any(|word| is_one_of(word, DEVIATING));
    if deviates || found.rest.iter().any(|word| is_one_of(word, "either both")) {
        doubt = Some("it holds in two directions, and no case says which it tries".to_owned());
    }
    // Only a temperature commonly comes up to zero from below.
    let counts_down = converted[0].0 == 0.into() && !shown.unit.is_temperature();
    // So for anything else, "reaches 0" means "is at most 0".
    if found.lacks_direction && counts_down {
        condition = Expr::Var((Operator::AtMost, 0.into()));
    }

    // A sign such as ">" or a word such as "exceeds" leaves the clause without a verb.
    let is_verb = !first.starts_with(char::is_alphanumeric) && !is_numeral(first)
        || is_one_of(first, bounds::VERBS)
        || first == "not" && is_one_of(words[start + 1], bounds::VERBS);
    let mut before = with_plain_verb(opening, is_verb);
    // Even an empty prefix is pushed, so that `before` then ends in a space.
    before.push(shown.number.prefix);
    let rest: String = found.rest.iter().flat_map(|word| [" ", word]).collect();
    Some(Comparison {
        before: before.join(" "),
        after: format!("{}{rest}", shown.unit_as_written),
        rest,
        unit: shown.unit.clone(),
        condition,
        grain: converted.iter().map(|&(_, grain)| grain).min()?,
        lacks_direction: found.lacks_direction && !counts_down,
        aspect: words[start..].iter().find_map(|word| bounds::aspect(word)),
        doubt,
    })
}

/// Whether the number in `rest` measures nothing. `opening` has the clause's words before the
/// comparison, and `rest` has all the others. "One or more files" is about whether there is any,
/// version 2.10 comes after 2.9, and a quotation is only a text.
fn is_no_quantity(opening: &[&str], rest: &[&str]) -> bool {
    opening.concat().matches(['"', '“', '”']).count() % 2 == 1
        || opening.is_empty() && rest[..3.min(rest.len())].contains(&"one")
        || opening.iter().any(|word| is_one_of(word, "version revision release"))
            && rest.iter().any(|word| is_numeral(word) && word.contains('.'))
}

/// Mends a range whose first end is the higher one, and returns a doubt if there is one. The
/// clause's `words` tell whether it wraps round: "between 22 and 6" goes through midnight beside
/// "hour", while "between -5 and -10" only counts downwards.
fn turn_round(range: &mut Expr<(Operator, Number)>, words: &[&str]) -> Option<String> {
    const CYCLES: &str = "hour hours o'clock h time clock day weekday week month date angle \
        heading bearing course azimuth direction longitude phase hue";
    let inner = match range {
        Expr::Not(inner) => &mut **inner,
        inner => inner,
    };
    let [&(from, first), &(to, second)] = inner.variables()[..] else { return None };
    let is_cyclic = words.iter().any(|word| is_one_of(word, CYCLES));
    if is_cyclic {
        *inner = Expr::Or(vec![Expr::Var((from, first)), Expr::Var((to, second))]);
    } else {
        let mirrored = |operator| match operator {
            Operator::AtLeast => Operator::AtMost,
            Operator::AtMost => Operator::AtLeast,
            Operator::Greater => Operator::Less,
            _ => Operator::Greater,
        };
        let ends = [(mirrored(to), second), (mirrored(from), first)];
        *inner = Expr::And(ends.map(Expr::Var).into());
    }
    // With a negative end, the order is natural and needs no doubt.
    (!is_cyclic && second >= 0.into())
        .then(|| "a range starts with its higher end, and is read as not wrapping round".to_owned())
}

/// Whether the words `before` and `after` a comparison show that it is none, or that more belongs
/// to it. `first` is the comparison's own first word.
fn is_misleading(before: &[&str], first: &str, after: &[&str]) -> bool {
    const MEASURING: &str = "has have for of weighs weighing costs lasts takes";
    let has_digit = |word: &&str| is_numeral(word) && word.contains(char::is_numeric);
    let last = before.last().copied().unwrap_or_default();
    // As in "counts up to 5" and "is spread over 3 days".
    let is_direction = first == "up" && !is_one_of(last, list!(BE, MEASURING))
        || matches!(first, "over" | "under") && is_participle(last) && !is_one_of(last, BEING);
    // As in "is 10 % above 50" and "5 is less than x".
    let mut predicate = before.iter().skip_while(|word| !is_one_of(word, BE));
    let is_relative = predicate.any(has_digit) || before.contains(&"than");
    // As in "above 1 hour 30 minutes" and "exceeds 5 by 2".
    let next = after.first().copied().unwrap_or_default();
    let goes_on = after.iter().take(2).any(|word| is_numeral(word) && *word != "one")
        && !is_one_of(next, "in of within per for at on after")
        || after.iter().take(2).any(|word| is_one_of(word, "above below than"))
            && !is_one_of(next, "for")
        || is_one_of(next, "or ± × x * plus minus")
        || is_one_of(next, "and but by") && after.len() > 1
        || after.iter().any(|word| word.contains("clusive") || word.contains("clud"));
    is_direction || is_relative || goes_on || is_one_of(last, HEDGES)
}

/// Whether the clause seems to have a limit in it, understood or not, or a number that is only
/// approximate. By this, callers notice a limit that no test would try.
pub fn has_limit(clause: &str) -> bool {
    const COMPARING: &str = "than within outside range above below over under beyond exceeds \
        exceed exceeded least most between reaches reach reached minimum maximum up < > <= >= ≤ ≥";
    let text = spaced(&unquoted(clause));
    let words: Vec<_> = text.split_whitespace().collect();
    let is_limit = |(position, word): (usize, &&str)| {
        let (before, after) = (&words[..position], &words[position + 1..]);
        // A comparing word counts up to four words before the number.
        let near = || before.iter().rev().take(4);
        // "At least one" and "one of" only say that there is some.
        let is_any =
            *word == "one" && (before.ends_with(&["at", "least"]) || after.contains(&"of"));
        is_numeral(word) && !is_any && near().any(|word| is_one_of(word, COMPARING))
            || is_numeral(word) && before.last().is_some_and(|word| is_one_of(word, HEDGES))
            || is_numeral(word) && near().any(|word| *word == "from") && after.contains(&"to")
            || is_one_unit(&words[position..])
                && before.last().is_some_and(|word| is_one_of(word, COMPARING))
            || is_span(word) && near().any(|word| is_one_of(word, "is are aged age ages of"))
            || word.starts_with(['~', '≈', '±'])
    };
    words.iter().enumerate().any(is_limit)
}

/// Whether something in the clause is before or after a time, a date or a count, as in "after 11
/// am". That is a boundary too, but is not read as a comparison.
pub fn has_moment(clause: &str) -> bool {
    let text = unquoted(clause);
    let words: Vec<_> = text.split(' ').collect();
    let is_moment = |rest: &[&str]| {
        rest.iter().take(2).any(|word| is_numeral(word) || is_one_of(word, "noon midday midnight"))
            || is_one_unit(rest)
    };
    (1..words.len()).any(|next| {
        is_one_of(words[next - 1], "before after past since") && is_moment(&words[next..])
    })
}

/// Whether it is a range with a dash, as in "aged 12-17". A date has two dashes, and a part number
/// need not rise.
fn is_span(word: &str) -> bool {
    let Some((low, high)) = word.split_once('-') else { return false };
    matches!((low.parse::<u32>(), high.parse()), (Ok(low), Ok(high)) if low < high)
}

/// Whether the words start with one of a unit, as in "longer than a week". One more would be far
/// from the boundary, so that is not read as a number.
fn is_one_unit(words: &[&str]) -> bool {
    matches!(words, ["a" | "an", unit @ ..] if Unit::at_start(unit).is_some())
}

/// Splits "is open for 5 s" into "is open" and the time, in seconds or else in whatever it counts.
/// It is `None` unless the words give a least duration, which "for at most 5 s" does not.
pub fn split_duration(words: &str) -> Option<(&str, Wide)> {
    let (start, period) = words.rsplit_once(" for ")?;
    let period: Vec<_> = period.split(' ').collect();
    // Up to three words may stand before the number, as in "for no less than 5 s".
    let first = period.iter().take(4).position(|word| is_numeral(word))?;
    let bound = Bound::at_start(Operator::AtLeast, &period[first..])?.0;
    let is_counted = period.iter().any(|word| is_one_of(word, "consecutive cycles samples ticks"));
    let is_least = first == 0
        || comparison(&format!("x is {}", period.join(" "))).is_some_and(|found| {
            matches!(found.condition, Expr::Var((Operator::AtLeast | Operator::Greater, _)))
        });
    let length = bound.unit.in_base(bound.number.value)?;
    (is_least && (bound.unit.is_time() || is_counted)).then_some((start, length))
}

/// Whether its only limit is a time in which something happens, as in "replies within 5 s".
pub fn has_only_a_deadline(clause: &str) -> bool {
    let words: Vec<_> = clause.split(' ').collect();
    let Some(within) = words.iter().position(|&word| word == "within") else { return false };
    let Some(number) = quantity(&words[within + 1..]) else { return false };
    let is_time = Bound::at_start(Operator::AtMost, &words[within + 1..])
        .is_some_and(|(bound, _)| bound.unit.is_time());
    let others = [&words[..within], &words[within + 1 + number.length..]].concat();
    is_time && !has_limit(&others.join(" "))
}

/// Returns the clause with spaces around signs of comparison, so that `speed>=30` is three words,
/// and with "65+" and "0–10" in words.
pub fn spaced(clause: &str) -> String {
    // The comparison may be a part of a code span.
    let mut text = regex!(r"`([^`]* -?[0-9.]+)`").replace(clause, "$1").into_owned();
    if text.contains(['<', '>', '≥', '≤', '≠', '=']) {
        // The brackets of a placeholder such as `<major>` compare nothing.
        let signs = regex!(r"<[A-Za-z_][A-Za-z_-]*>|([<>!=]?=|[<>≥≤≠])");
        let spaced = |found: &regex::Captures| {
            found.get(1).map_or(found[0].to_owned(), |sign| format!(" {} ", sign.as_str()))
        };
        text = signs.replace_all(&text.replace('`', ""), spaced).into_owned();
    }
    if text.contains('+') {
        text = regex!(r"([0-9])\+( |$)").replace_all(&text, "$1 or more$2").into();
    }
    if text.contains(['–', '±']) || text.contains("..") || text.contains("+/-") {
        text = regex!(r"([0-9]) ?(?:–|\.\.) ?(-?[0-9])").replace_all(&text, "$1 to $2").into();
        text = regex!(r"([0-9]) ?(?:±|\+/-) ?").replace_all(&text, "$1 ± ").into();
    }
    text
}

/// Returns the words before a comparison with "is" or "are" for their verb, so that "the level has
/// risen" becomes "the level is", and a step can put a value after them. `lacks_verb` says that the
/// comparison was the verb, as "exceeds" is.
fn with_plain_verb<'a>(mut words: &[&'a str], mut lacks_verb: bool) -> Vec<&'a str> {
    // "Rises to" and the like give way to a plain "is".
    if let [start @ .., verb, "to"] = words
        && is_one_of(verb, BEING)
    {
        (words, lacks_verb) = (start, true);
    }
    // Each verb and auxiliary at the end is dropped, as in "has risen"; "there is" stays.
    while let [start @ .., last] = words
        && !start.is_empty()
        && (is_one_of(last, BEING) && !lacks_verb
            || lacks_verb && is_one_of(last, "is are has have been does do"))
    {
        if start == ["there"] {
            return words.to_vec();
        }
        (words, lacks_verb) = (start, true);
    }
    let be = if is_plural(&words.join(" ")) { "are" } else { "is" };
    let has_verb = words.last().is_some_and(|last| is_one_of(last, "was were"));
    words.iter().copied().chain((lacks_verb && !has_verb).then_some(be)).collect()
}

#[cfg(test)]
mod tests;
