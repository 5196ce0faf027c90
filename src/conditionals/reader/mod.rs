//! Reads statements with the model.

mod clauses;
mod cues;
mod doubts;
mod lists;

use std::ops::Range;

use reqwalk_models::{Conditional, Event, Finding, Formula, Model};
use serde_json::{Value, json};

use super::english::Clause;
use super::reading::{Arrow, Reading};
use super::statements::Statement;
use crate::error::{Error, Result};
use crate::text::one_line;

pub struct Reader(Model);

pub struct Read {
    pub reading: Reading,
    /// Why a person should check it.
    pub doubt: Option<String>,
    pub causal: f32,
    marked: Option<Conditional>,
}

fn broken(cause: reqwalk_models::Error) -> Error {
    Error::new(
        format!("the reader model failed: {cause}"),
        "run `cargo clean -p reqwalk-models` and try again",
    )
}

impl Reader {
    pub fn load() -> Result<Self> {
        Model::load().map(Self).map_err(broken)
    }

    pub fn read(&self, statement: &Statement) -> Result<Read> {
        let mut read = self.read_sentence(&lists::sentence_to_read(statement))?;
        if let Reading::Rule(rule) = &mut read.reading {
            read.doubt = lists::apply(statement, rule).or(read.doubt);
        }
        Ok(read)
    }

    pub fn read_sentence(&self, sentence: &str) -> Result<Read> {
        let prediction = self.0.read(sentence).map_err(broken)?;
        let doubt = doubts::about(sentence, &prediction);
        let marked = match prediction.finding {
            Finding::Conditional(marked) => Some(marked),
            _ => None,
        };
        let rule = marked.as_ref().and_then(|marked| clauses::rule(sentence, marked));
        let has_verbs = rule.as_ref().is_some_and(|rule| rule.clauses().all(Clause::has_verb));
        let doubt =
            doubt.or_else(|| (marked.is_some() && !has_verbs).then(|| doubts::NO_VERB.to_owned()));
        let reading = rule.map_or(Reading::NotConditional, Reading::Rule);
        Ok(Read { reading, doubt, causal: prediction.causal, marked })
    }
}

impl Read {
    /// The record of `read --json`: causes are numbered, effects lettered, offsets in characters.
    pub fn record(&self, sentence: &str) -> Value {
        let mut events = serde_json::Map::new();
        let mut rule = None;
        if let Some(marked) = &self.marked {
            let spans = |spans: &[Range<usize>]| -> Vec<_> {
                spans
                    .iter()
                    .map(|span| [span.start, span.end].map(|byte| sentence[..byte].chars().count()))
                    .collect()
            };
            let marks = |event: &Event| json!({"variable": spans(&event.variable), "predicate": spans(&event.predicate), "negation": spans(&event.negation)});
            events.extend(
                (1..)
                    .zip(&marked.causes)
                    .map(|(number, cause)| (format!("{number}"), marks(cause))),
            );
            events.extend(
                ('a'..)
                    .zip(&marked.effects)
                    .map(|(letter, effect)| (letter.to_string(), marks(effect))),
            );
            rule = Some(rule_of_labels(marked));
        }
        let causal = (f64::from(self.causal) * 1000.0).round() / 1000.0;
        json!({
            "text": sentence, "rule": rule, "events": events, "review": self.doubt.is_some(),
            "causal": causal, "reading": self.reading.to_string(), "doubt": self.doubt,
        })
    }
}

/// Such as `1 & (!2 | 3) -> a else !b`.
fn rule_of_labels(marked: &Conditional) -> String {
    fn formula(part: &Formula, causes: &[Event], is_whole: bool) -> String {
        let (parts, joint) = match part {
            Formula::Cause(index) => return format!("{}{}", sign(&causes[*index]), index + 1),
            Formula::And(parts) => (parts, " & "),
            Formula::Or(parts) => (parts, " | "),
        };
        let joined =
            parts.iter().map(|part| formula(part, causes, false)).collect::<Vec<_>>().join(joint);
        if is_whole { joined } else { format!("({joined})") }
    }
    fn sign(event: &Event) -> &str {
        if event.negated { "!" } else { "" }
    }
    let effects = |otherwise: bool| -> String {
        let own = ('a'..).zip(&marked.effects).filter(|(_, effect)| effect.otherwise == otherwise);
        own.map(|(letter, effect)| format!(" {}{letter}", sign(effect))).collect()
    };
    let arrow = match clauses::arrow(marked) {
        Arrow::If => "->",
        Arrow::OnlyIf => "<-",
        Arrow::IfAndOnlyIf => "<->",
    };
    let otherwise = Some(effects(true))
        .filter(|effects| !effects.is_empty())
        .map(|effects| format!(" else{effects}"));
    let condition = formula(&marked.formula, &marked.causes, true);
    one_line(&format!("{condition} {arrow}{}{}", effects(false), otherwise.unwrap_or_default()))
}

/// As in "all do not", against "not all do".
fn negates_verb(event: &Event) -> bool {
    event
        .negation
        .first()
        .zip(event.variable.first())
        .is_some_and(|(not, subject)| not.start > subject.start)
}

fn spans(event: &Event) -> impl Iterator<Item = &Range<usize>> {
    event.variable.iter().chain(&event.predicate).chain(&event.negation)
}

/// The sentence with the words of every cause and effect blanked out.
fn unmarked(sentence: &str, marked: &Conditional) -> String {
    let mut rest = sentence.to_owned();
    for span in marked.causes.iter().chain(&marked.effects).flat_map(spans) {
        rest.replace_range(span.clone(), &"\n".repeat(span.len()));
    }
    rest
}
