//! The network of training/network.py, for one sentence at a time.
//!
//! The first pass says what kind of sentence it is, and which words are likely to anchor an event, that is, a cause or
//! an effect. The second pass reads the sentence again from each anchor, for that event's words and logic.
//!
//! An anchor is the word at which an event starts. `Words` is the sentence split into words and
//! into the encoder's tokens, and `Weights` are the named tensors of the model's file.

use candle_core::{Device, IndexOp, Result, Tensor};
use candle_nn::ops::{sigmoid, softmax, softmax_last_dim};

use crate::anchors::{Anchor, Kind};
use crate::linear::{Linear, gelu, shaped_as, values};
use crate::lstm::BiLstm;
use crate::small_encoder::SmallEncoder;
use crate::standard_encoder::Architecture;
use crate::weights::Weights;
use crate::words::Words;

/// The width of each direction of the LSTM over the sentence.
const CONTEXT_WIDTH: usize = 128;
/// The width of each direction of the LSTM that reads an event.
const EVENT_WIDTH: usize = 96;
/// A word's distance from an anchor is counted in other anchors, up to so many on either side.
const MAX_DISTANCE: i32 = 2;
const DISTANCES: i32 = 2 * MAX_DISTANCE + 1;
/// How many levels of "and" and "or" the causes may have.
pub const DEPTHS: usize = 3;

pub enum Encoder {
    Small(SmallEncoder),
    Standard(Architecture),
}

impl Encoder {
    /// Returns a vector for each token.
    pub fn forward(&self, tokens: &[u32]) -> Result<Tensor> {
        match self {
            Self::Small(encoder) => encoder.forward(tokens),
            Self::Standard(encoder) => encoder.forward(tokens),
        }
    }
}

/// The layers, named as in the file of weights.
pub struct Network {
    pub encoder: Encoder,
    context: BiLstm,
    causal: Linear,
    arrow: Linear,
    anchors: Linear,
    word_view: Linear,
    anchor_view: Linear,
    place: Tensor,
    event: BiLstm,
    roles: Linear,
    logic_hidden: Linear,
    logic: Linear,
}

/// Probabilities from the first pass.
pub struct SentenceScores {
    pub causal: f32,
    pub not_conditional: f32,
    /// For "if", "only if" and "if and only if".
    pub arrows: Vec<f32>,
    pub not_english: f32,
    /// For each word, that it is the anchor of a cause, and that it is that of an effect.
    pub anchors: Vec<Vec<f32>>,
    /// The vector of each word, for the second pass.
    words: Tensor,
}

/// Probabilities from the second pass, for one event.
#[derive(Default)]
pub struct EventScores {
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
    /// Loads the layers after an `encoder` whose vectors have this `width`, and fails if a tensor is
    /// missing or has another shape.
    pub fn load(weights: &Weights, encoder: Encoder, width: usize) -> Result<Self> {
        // A word's vector is the encoder's, and both directions of the LSTM over the sentence.
        let word_width = width + 2 * CONTEXT_WIDTH;
        let summary_width = 4 * EVENT_WIDTH + 2 * word_width;
        let linear =
            |name, inputs, outputs| Linear::load(weights, &format!("{name}.*"), inputs, outputs);
        // `place` gives two distances, times two kinds of origin, times being the origin or not.
        let places = (DISTANCES * DISTANCES * 4) as usize;
        Ok(Self {
            encoder,
            context: BiLstm::load(weights, "context", width, CONTEXT_WIDTH)?,
            causal: linear("causal", 2 * word_width, 2)?,
            arrow: linear("arrow", 2 * word_width, 5)?,
            anchors: linear("anchors", word_width, 2)?,
            word_view: linear("word_view", word_width, 2 * EVENT_WIDTH)?,
            anchor_view: linear("anchor_view", word_width, 2 * EVENT_WIDTH)?,
            place: weights.table("place.weight", places, 2 * EVENT_WIDTH)?,
            event: BiLstm::load(weights, "event", 2 * EVENT_WIDTH, EVENT_WIDTH)?,
            roles: linear("roles", 4 * EVENT_WIDTH, 4)?,
            logic_hidden: linear("logic_hidden", summary_width, 2 * EVENT_WIDTH)?,
            logic: linear("logic", 2 * EVENT_WIDTH, 6 + DEPTHS)?,
        })
    }

    /// Scores the sentence as a whole. A word starts as the mean of its first token and its last, and the sentence is
    /// summed up by the mean and the maximum of its words.
    pub fn first_pass(&self, words: &Words) -> Result<SentenceScores> {
        let encoded = self.encoder.forward(&words.tokens)?;
        let rows = |rows: &[u32]| encoded.index_select(&Tensor::new(rows, &Device::Cpu)?, 0);
        let words = ((rows(&words.first_tokens)? + rows(&words.last_tokens)?)? / 2.0)?;
        let context = self.context.forward(&words.unsqueeze(1)?)?.squeeze(1)?;
        let words = Tensor::cat(&[words, context], 1)?;
        // The maximum is halved because training halves it.
        let whole = Tensor::cat(&[words.mean(0)?, (words.max(0)? / 2.0)?], 0)?;
        let kinds = probabilities(&self.arrow.forward(&whole)?)?;
        Ok(SentenceScores {
            causal: probabilities(&self.causal.forward(&whole)?)?[1],
            not_conditional: kinds[0],
            arrows: kinds[1..4].to_vec(),
            not_english: kinds[4],
            anchors: sigmoid(&self.anchors.forward(&words)?)?.to_vec2()?,
            words,
        })
    }

    /// Scores the event at each anchor, given the first pass's result for the `sentence`. Each
    /// reads all the words, marked with their places relative to its anchor.
    pub fn second_pass(
        &self,
        sentence: &SentenceScores,
        anchors: &[Anchor],
    ) -> Result<Vec<EventScores>> {
        let words = &sentence.words;
        let length = words.dim(0)?;
        // This gives the vector of the word that lies so many words before each anchor.
        let rows = |before: usize| {
            let indices = anchors.iter().map(|anchor| anchor.word.saturating_sub(before) as u32);
            words.index_select(&Tensor::from_iter(indices, &Device::Cpu)?, 0)
        };
        let (at_anchor, before_anchor) = (rows(0)?, rows(1)?);
        let places_of = |word| anchors.iter().map(move |&anchor| place(word, anchor, anchors));
        let places = Tensor::from_iter((0..length).flat_map(places_of), &Device::Cpu)?;
        let input = (self.place.index_select(&places, 0)?.reshape((length, anchors.len(), ()))?)
            .broadcast_add(&self.word_view.forward(words)?.unsqueeze(1)?)?
            .broadcast_add(&self.anchor_view.forward(&at_anchor)?)?;
        let input = shaped_as(&input, gelu(values(&input)?))?;
        let states = self.event.forward(&input)?;
        let roles = self.roles.forward(&Tensor::cat(&[&input, &states], 2)?)?;
        let roles = softmax_last_dim(&roles)?.transpose(0, 1)?.to_vec3()?;

        let at_start =
            anchors.iter().enumerate().map(|(event, anchor)| states.i((anchor.word, event)));
        let at_start = Tensor::stack(&at_start.collect::<Result<Vec<_>>>()?, 0)?;
        let summary = Tensor::cat(&[at_start, states.mean(0)?, at_anchor, before_anchor], 1)?;
        let hidden = gelu(self.logic_hidden.apply(&values(&summary)?)?);
        let logic = shaped_as(&summary, self.logic.apply(&hidden)?)?;
        // The logic layer gives three pairs of scores for no and yes, and then one for each depth.
        let scores = |(event, roles)| {
            Ok(EventScores {
                roles,
                flipped: probabilities(&logic.i((event, 0..2))?)?[1],
                otherwise: probabilities(&logic.i((event, 2..4))?)?[1],
                joined_by_or: probabilities(&logic.i((event, 4..6))?)?[1],
                depth: probabilities(&logic.i((event, 6..))?)?,
            })
        };
        roles.into_iter().enumerate().map(scores).collect()
    }
}

/// Turns a layer's raw scores for some alternatives into probabilities that sum to 1.
fn probabilities(logits: &Tensor) -> Result<Vec<f32>> {
    softmax(logits, 0)?.to_vec1()
}

/// Returns the row of the place embedding for the word at this position, as seen from `origin`, one
/// of the sentence's `anchors`. That tells the second pass where the word lies relative to the
/// event that it reads. The digits of the number are: how many anchors of the origin's kind lie
/// between the two, how many of the other kind, the origin's kind, and whether the word is the
/// origin.
fn place(word: usize, origin: Anchor, anchors: &[Anchor]) -> u32 {
    let between = |is_same_kind: bool| {
        let counted = anchors.iter().filter(|anchor| (anchor.kind == origin.kind) == is_same_kind);
        let passed = counted.map(|a| i32::from(a.word <= word) - i32::from(a.word <= origin.word));
        passed.sum::<i32>().clamp(-MAX_DISTANCE, MAX_DISTANCE) + MAX_DISTANCE
    };
    let distance = (between(true) * DISTANCES + between(false)) as u32;
    (distance * 2 + u32::from(origin.kind == Kind::Effect)) * 2 + u32::from(word == origin.word)
}
