//! The transformer with which reqwalk reads conditional sentences.
//!
//! This crate is a part of `reqwalk`, which pins its exact version. It has no API of its own
//! that stays stable.

mod events;
mod logic;
mod network;

use std::ops::Range;

use events::Anchor;
use network::Network;
use tokenizers::Tokenizer;

/// The most tokens of a sentence that the encoder has positions for.
pub const MOST_TOKENS: usize = 192;
/// The most causes, and the most effects, that the model was trained to find in a sentence.
pub const MOST_EVENTS: usize = 6;

#[doc(hidden)]
pub type Error = Box<dyn std::error::Error + Send + Sync>;

#[doc(hidden)]
pub struct Model {
    tokenizer: Tokenizer,
    network: Network,
}

#[doc(hidden)]
#[derive(Debug)]
pub struct Prediction {
    /// CiRA's probability that the sentence is causal, which is wider than conditional.
    pub causal: f32,
    /// How likely the model holds all its choices in `finding` to be.
    pub confidence: f32,
    pub finding: Finding,
}

#[doc(hidden)]
#[derive(Debug)]
pub enum Finding {
    Conditional(Conditional),
    NotConditional,
    TooLong,
    TooManyEvents,
}

#[doc(hidden)]
#[derive(Debug)]
pub struct Conditional {
    pub causes: Vec<Event>,
    pub effects: Vec<Event>,
    pub formula: Formula,
    pub arrow: Arrow,
}

/// A cause or an effect. The ranges are bytes of the sentence.
#[doc(hidden)]
#[derive(Debug, Default)]
pub struct Event {
    pub variable: Vec<Range<usize>>,
    pub predicate: Vec<Range<usize>>,
    pub negation: Vec<Range<usize>>,
    /// By a word of its own, or by one such as "unless".
    pub negated: bool,
    /// An effect in the "otherwise" branch.
    pub otherwise: bool,
}

/// How the causes join. Each is named by its index, and carries its own sign.
#[doc(hidden)]
#[derive(Debug, PartialEq)]
pub enum Formula {
    Cause(usize),
    And(Vec<Formula>),
    Or(Vec<Formula>),
}

#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Arrow {
    If,
    OnlyIf,
    IfAndOnlyIf,
}

impl Model {
    pub fn load() -> Result<Self, Error> {
        Ok(Self {
            tokenizer: Tokenizer::from_bytes(include_bytes!("../weights/tokenizer.json"))?,
            network: Network::load(include_bytes!("../weights/reader.gguf"))?,
        })
    }

    pub fn read(&self, sentence: &str) -> Result<Prediction, Error> {
        let encoding = self.tokenizer.encode(sentence, true)?;
        let mut first_tokens = Vec::new();
        let mut words: Vec<Range<usize>> = Vec::new();
        let ids = encoding.get_word_ids();
        for (token, &(start, end)) in encoding.get_offsets().iter().enumerate().take(MOST_TOKENS) {
            match (ids[token], words.last_mut()) {
                (None, _) => {}
                (id, Some(word)) if id == ids[token - 1] => word.end = end,
                _ => {
                    first_tokens.push(token as u32);
                    words.push(start..end);
                }
            }
        }
        if words.is_empty() {
            return Ok(Prediction {
                causal: 0.0,
                confidence: 1.0,
                finding: Finding::NotConditional,
            });
        }

        let tokens = &encoding.get_ids()[..encoding.len().min(MOST_TOKENS)];
        let view = self.network.sentence(tokens, &first_tokens)?;
        let predict =
            |confidence, finding| Ok(Prediction { causal: view.causal, confidence, finding });
        if encoding.len() > MOST_TOKENS {
            return predict(0.0, Finding::TooLong);
        }
        if view.arrow[0] > 0.5 {
            return predict(view.arrow[0], Finding::NotConditional);
        }

        let (anchors, anchors_confidence) = events::anchors(&view.anchors);
        let cause_count = anchors.iter().filter(|anchor| !anchor.is_effect).count();
        if cause_count.max(anchors.len() - cause_count) > MOST_EVENTS {
            return predict(0.0, Finding::TooManyEvents);
        }
        let views = self.network.events(&view, &anchors)?;
        let (arrow, mut confidence) = most_likely(&view.arrow[1..]);
        confidence *= anchors_confidence;
        let mut causes = Vec::new();
        for (&Anchor { word, .. }, view) in anchors.iter().zip(&views) {
            let (event, event_confidence) = events::event(sentence, &words, word, view);
            causes.push(event);
            confidence *= event_confidence;
        }
        let mut effects = causes.split_off(cause_count);
        confidence *= logic::mark_otherwise(&mut effects, &views[cause_count..]);
        let (formula, formula_confidence) = logic::formula(&views[..cause_count]);
        let arrow = [Arrow::If, Arrow::OnlyIf, Arrow::IfAndOnlyIf][arrow];
        let conditional = Conditional { causes, effects, formula, arrow };
        predict(confidence * formula_confidence, Finding::Conditional(conditional))
    }
}

/// The index of the highest probability, and that probability.
fn most_likely(probabilities: &[f32]) -> (usize, f32) {
    let indexed = probabilities.iter().copied().enumerate();
    indexed.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default()
}
