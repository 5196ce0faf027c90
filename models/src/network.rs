//! The network of training/network.py, for one sentence at a time.

use candle_core::{Device, IndexOp, Result, Tensor};
use candle_nn::ops::{sigmoid, softmax, softmax_last_dim};

use crate::anchors::Anchor;
use crate::encoder::{Encoder, WIDTH};
use crate::linear::{Linear, gelu};
use crate::lstm::BothWays;
use crate::weights::Weights;
use crate::words::Words;

const CONTEXT: usize = 128;
const WORD: usize = WIDTH + 2 * CONTEXT;
const EVENT: usize = 96;
const REACH: i32 = 2;
const DISTANCES: i32 = 2 * REACH + 1;
pub const DEPTHS: usize = 3;

pub struct Network {
    encoder: Encoder,
    context: BothWays,
    causal: Linear,
    arrow: Linear,
    anchors: Linear,
    word_view: Linear,
    anchor_view: Linear,
    place: Tensor,
    event: BothWays,
    roles: Linear,
    logic_hidden: Linear,
    logic: Linear,
}

/// Probabilities from the first pass.
pub struct SentenceView {
    pub causal: f32,
    pub not_conditional: f32,
    /// "If", "only if", "if and only if".
    pub arrows: Vec<f32>,
    pub not_english: f32,
    /// For each word, that a cause and that an effect starts there.
    pub anchors: Vec<Vec<f32>>,
    words: Tensor,
}

/// Probabilities from the second pass, for one event.
#[derive(Default)]
pub struct EventView {
    /// For each word: outside the event, variable, predicate, negation.
    pub roles: Vec<Vec<f32>>,
    /// That its sign differs from what its own negation words say, as under "unless".
    pub flipped: f32,
    pub otherwise: f32,
    /// That the word which joins it to the cause before is "or", and how deeply that is nested.
    pub joined_by_or: f32,
    pub depth: Vec<f32>,
}

impl Network {
    pub fn load(weights: &Weights, vocabulary: usize) -> Result<Self> {
        let linear = |name, inputs, outputs| Linear::load(weights, name, inputs, outputs);
        let places = (DISTANCES * DISTANCES * 4) as usize;
        Ok(Self {
            encoder: Encoder::load(weights, vocabulary)?,
            context: BothWays::load(weights, "context", WIDTH, CONTEXT)?,
            causal: linear("causal", 2 * WORD, 2)?,
            arrow: linear("arrow", 2 * WORD, 5)?,
            anchors: linear("anchors", WORD, 2)?,
            word_view: linear("word_view", WORD, 2 * EVENT)?,
            anchor_view: linear("anchor_view", WORD, 2 * EVENT)?,
            place: weights.table("place.weight", places, 2 * EVENT)?,
            event: BothWays::load(weights, "event", 2 * EVENT, EVENT)?,
            roles: linear("roles", 4 * EVENT, 4)?,
            logic_hidden: linear("logic_hidden", 4 * EVENT + 2 * WORD, 2 * EVENT)?,
            logic: linear("logic", 2 * EVENT, 6 + DEPTHS)?,
        })
    }

    /// A word stands in the network as the mean of its first token and its last.
    pub fn sentence(&self, words: &Words) -> Result<SentenceView> {
        let encoded = self.encoder.forward(&words.tokens)?;
        let rows = |rows: &[u32]| encoded.index_select(&Tensor::new(rows, &Device::Cpu)?, 0);
        let words = ((rows(&words.firsts)? + rows(&words.lasts)?)? / 2.0)?;
        let context = self.context.forward(&words.unsqueeze(1)?)?.squeeze(1)?;
        let words = Tensor::cat(&[words, context], 1)?;
        let whole = Tensor::cat(&[words.mean(0)?, (words.max(0)? / 2.0)?], 0)?;
        let kinds = probabilities(&self.arrow.forward(&whole)?)?;
        Ok(SentenceView {
            causal: probabilities(&self.causal.forward(&whole)?)?[1],
            not_conditional: kinds[0],
            arrows: kinds[1..4].to_vec(),
            not_english: kinds[4],
            anchors: sigmoid(&self.anchors.forward(&words)?)?.to_vec2()?,
            words,
        })
    }

    pub fn events(&self, sentence: &SentenceView, anchors: &[Anchor]) -> Result<Vec<EventView>> {
        let words = &sentence.words;
        let length = words.dim(0)?;
        let rows = |before: usize| {
            let indices = anchors.iter().map(|anchor| anchor.word.saturating_sub(before) as u32);
            words.index_select(&Tensor::from_iter(indices, &Device::Cpu)?, 0)
        };
        let (at_anchor, before_anchor) = (rows(0)?, rows(1)?);
        let places =
            (0..length).flat_map(|word| anchors.iter().map(move |own| place(*own, anchors, word)));
        let seen = (self.place.index_select(&Tensor::from_iter(places, &Device::Cpu)?, 0)?)
            .reshape((length, anchors.len(), ()))?
            .broadcast_add(&self.word_view.forward(words)?.unsqueeze(1)?)?
            .broadcast_add(&self.anchor_view.forward(&at_anchor)?)?;
        let seen = gelu(&seen)?;
        let read = self.event.forward(&seen)?;
        let roles = self.roles.forward(&Tensor::cat(&[&seen, &read], 2)?)?;
        let roles = softmax_last_dim(&roles)?.transpose(0, 1)?.to_vec3()?;

        let own = anchors.iter().enumerate().map(|(event, anchor)| read.i((anchor.word, event)));
        let own = Tensor::stack(&own.collect::<Result<Vec<_>>>()?, 0)?;
        let summary = Tensor::cat(&[own, read.mean(0)?, at_anchor, before_anchor], 1)?;
        let logic = self.logic.forward(&self.logic_hidden.forward_to_gelu(&summary)?)?;
        let view = |(event, roles)| {
            Ok(EventView {
                roles,
                flipped: probabilities(&logic.i((event, 0..2))?)?[1],
                otherwise: probabilities(&logic.i((event, 2..4))?)?[1],
                joined_by_or: probabilities(&logic.i((event, 4..6))?)?[1],
                depth: probabilities(&logic.i((event, 6..))?)?,
            })
        };
        roles.into_iter().enumerate().map(view).collect()
    }
}

fn probabilities(logits: &Tensor) -> Result<Vec<f32>> {
    softmax(logits, 0)?.to_vec1()
}

/// Numbers a word's place by how many anchors of each kind lie between it and `own`.
fn place(own: Anchor, anchors: &[Anchor], word: usize) -> u32 {
    let between = |is_effect: bool| {
        let of_kind = anchors.iter().filter(|anchor| anchor.is_effect == is_effect);
        let passed = of_kind.map(|a| i32::from(a.word <= word) - i32::from(a.word <= own.word));
        passed.sum::<i32>().clamp(-REACH, REACH) + REACH
    };
    let distance = between(own.is_effect) * DISTANCES + between(!own.is_effect);
    (distance as u32 * 2 + u32::from(own.is_effect)) * 2 + u32::from(word == own.word)
}
