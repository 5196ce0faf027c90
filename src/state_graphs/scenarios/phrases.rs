//! Splits the steps of a scenario into phrases, each of which says one thing.

use super::formula::{Formula, formula};
use crate::english;
use crate::plan::{Keyword, Step};
use crate::requirement::{Requirement, Scenario};
use crate::text::{is_one_of, mentions, opens_with, outside_quotes, regex, words};

pub struct Phrase {
    pub step: Step,
    pub formula: Option<Formula>,
}

pub struct Draft<'a> {
    pub requirement: &'a Requirement,
    pub background: Vec<Phrase>,
    pub phrases: Vec<Phrase>,
    pub about: Option<&'a str>,
}

impl<'a> Draft<'a> {
    pub fn new(requirement: &'a Requirement, scenario: &'a Scenario) -> Self {
        let phrases = |steps: &[Step]| {
            steps.iter().flat_map(|step| split(step, scenario.is_gherkin)).collect()
        };
        Self {
            requirement,
            background: phrases(&scenario.background),
            phrases: phrases(&scenario.steps),
            about: scenario.about.as_deref(),
        }
    }

    pub fn has(&self, keyword: Keyword) -> bool {
        self.phrases.iter().any(|phrase| phrase.step.keyword == keyword)
    }

    /// As against a declaration, or an addition to the element that it names.
    pub fn is_transition(&self) -> bool {
        let is_plain = |keyword| {
            self.phrases.iter().any(|own| {
                own.step.keyword == keyword
                    && own.formula.as_ref().is_none_or(|own| own.word.is_some())
            })
        };
        match self.about {
            Some(_) => {
                self.has(Keyword::Then) && (is_plain(Keyword::Given) || is_plain(Keyword::When))
            }
            None => self.has(Keyword::When) || self.has(Keyword::Then),
        }
    }
}

/// At each "and" or "but" that has a clause on both sides. A step of a feature file stays whole.
fn split(step: &Step, is_gherkin: bool) -> Vec<Phrase> {
    let text = &step.text;
    let is_outside = outside_quotes(text);
    let joints = regex!(",? (?:and|but) ")
        .find_iter(text)
        .filter(|joint| !is_gherkin && is_outside[joint.start()]);
    let joints: Vec<_> = joints.collect();
    let (mut parts, mut start) = (Vec::new(), 0);
    for (at, joint) in joints.iter().enumerate() {
        let next = &text[joint.end()..joints.get(at + 1).map_or(text.len(), |after| after.start())];
        let (before, whole) = (&text[start..joint.start()], &text[start..joint.end() + next.len()]);
        if is_clause(before, true) && is_clause(next, false) && !adds_limit(before, whole) {
            parts.push(before);
            start = joint.end();
        }
    }
    parts.push(&text[start..]);
    let has_argument = !step.table.is_empty() || step.docstring.is_some();
    let phrase = |part: &str| Phrase {
        step: Step { text: part.to_owned(), ..step.clone() },
        formula: formula(part).filter(|_| !has_argument),
    };
    parts.into_iter().map(phrase).collect()
}

/// As in "is above 2 but no more than 7", or "doubles but it never exceeds 20".
fn adds_limit(before: &str, whole: &str) -> bool {
    formula(before).is_some_and(|first| {
        formula(whole).is_some_and(|whole| {
            whole.subjects == first.subjects && whole.amounts.len() > first.amounts.len()
        })
    })
}

/// Whether it has a subject and a verb of its own. After "and", a doubt means no.
fn is_clause(text: &str, is_first: bool) -> bool {
    const HELPERS: &str = "is are was were has have does do can cannot should shall must will";
    if formula(text)
        .is_some_and(|own| own.word.is_none() && own.code.contains(['=', '<', '>', '+', '-', '!']))
    {
        return true;
    }
    let words: Vec<_> = words(text).collect();
    let has_determiner = opens_with(text, "the a an no its their his her my all each every");
    let is_subject = has_determiner || opens_with(text, "i it they we he she there nothing");
    let is_verb = |word: &String| {
        is_one_of(word, HELPERS) || (is_subject || is_first) && english::is_third_person(word)
    };
    let verb = words.iter().skip(1 + usize::from(has_determiner)).position(is_verb);
    let before = words[..verb.map_or(0, |verb| verb + 1 + usize::from(has_determiner))].join(" ");
    let opens_with_verb = words.first().is_some_and(|first| {
        is_one_of(first, HELPERS)
            || english::is_third_person(first)
                && words.get(1).is_some_and(|next| !is_one_of(next, HELPERS))
    });
    opens_with(text, "i we they") && words.len() > 1
        || opens_with(text, "it he she nothing")
            && words.get(1).is_some_and(|verb| verb.ends_with('s'))
        || has_determiner
            && words.get(2).is_some_and(|verb| verb.ends_with('s'))
            && words.get(3).is_some_and(|next| is_one_of(next, "the a an"))
        || verb.is_some()
            && (is_first || !opens_with_verb && !mentions(&before, "that which who when if"))
}
