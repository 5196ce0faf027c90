//! Brings the many ways to speak of a number into the order subject, operator, operand.

use crate::text::{mentions, regex};

/// The first rules are only about how a number is written.
const NUMBER_RULES: usize = 2;

/// Several phrases where it says several things, as of a range.
pub fn plain(phrase: &str) -> Vec<String> {
    let mut phrase = phrase.replace("n't ", " not ").replace("n’t ", " not ");
    if !phrase.contains(|c: char| c.is_ascii_digit())
        && !mentions(&phrase, "true false increments decrements")
    {
        return vec![phrase];
    }
    let rules = [
        (regex!(r"([0-9]),([0-9]{3})(?:,([0-9]{3}))?(?-u:\b)"), "$1$2$3"),
        (regex!(r" [$€£]([0-9])"), " $1"),
        (regex!(r"^([0-9.]+) (?:is|are) added to (.+)$"), "$2 adds $1"),
        (regex!(r"^([0-9.]+) (?:is|are) subtracted from (.+)$"), "$2 subtracts $1"),
        (regex!(r"^(?:.+ )?(add|subtract)s? ([0-9.]+) (?:to|from) (.+)$"), "$3 ${1}s $2"),
        (regex!(r"^(?:.+ )?(?:re)?sets? (.+) to ([^ ]+)$"), "$1 is set to $2"),
        (regex!(r"^(?:.+ )?((?:in|de)cre(?:ase|ment))s (.+) by ([0-9.]+)$"), "$2 ${1}s by $3"),
        (regex!(r"^.+ ((?:in|de)crements) ((?:the )?[A-Za-z_]+)$"), "$2 $1"),
        (regex!(r" (?:increases|decreases|rises|drops|changes) to ([0-9.]+)$"), " is set to $1"),
        (regex!(r" is ([0-9.]+) or (?:more|higher|greater|above)$"), " is at least $1"),
        (regex!(r" is ([0-9.]+) or (?:less|fewer|lower|below)$"), " is at most $1"),
        (regex!(r" is between (-?[0-9.]+) and "), " is at least $1 and at most "),
    ];
    // In "the set point is set to 5", the first "set" is no verb.
    let rules = if phrase.contains(" set to ") { &rules[..NUMBER_RULES] } else { &rules[..] };
    for (pattern, replacement) in rules {
        phrase = pattern.replace(&phrase, *replacement).into_owned();
    }
    match regex!(r"^(.+?) is (.+ -?[0-9.]+),? (?:and|but) (?:is )?(.+ -?[0-9.]+)$")
        .captures(&phrase)
    {
        Some(range) => vec![
            format!("{} is {}", &range[1], &range[2]),
            format!("{} is {}", &range[1], &range[3]),
        ],
        None => vec![phrase],
    }
}
