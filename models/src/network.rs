//! The network of training/network.py, for one sentence at a time.

use std::collections::HashMap;
use std::io::Cursor;

use candle_core::quantized::gguf_file;
use candle_core::{D, DType, Device, IndexOp, Module, Result, Tensor};
use candle_nn::ops::{sigmoid, softmax};
use candle_nn::{Embedding, LSTM, Linear, RNN, VarBuilder, embedding, linear, lstm};
use candle_transformers::models::bert::{BertModel, Config, HiddenAct};

use crate::MOST_TOKENS;
use crate::events::Anchor;

const WIDTH: usize = 384;
const CONTEXT: usize = 128;
const WORD: usize = WIDTH + 2 * CONTEXT;
const EVENT: usize = 96;
const REACH: i32 = 2;
const DISTANCES: i32 = 2 * REACH + 1;
pub const DEPTHS: usize = 3;

pub struct Network {
    encoder: BertModel,
    context: BothWays,
    causal: Linear,
    arrow: Linear,
    anchors: Linear,
    word_view: Linear,
    anchor_view: Linear,
    place: Embedding,
    event: BothWays,
    roles: Linear,
    logic_hidden: Linear,
    logic: Linear,
}

/// Probabilities from the first pass.
pub struct SentenceView {
    pub causal: f32,
    /// Not conditional, "if", "only if", "if and only if".
    pub arrow: Vec<f32>,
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
    pub fn load(gguf: &[u8]) -> Result<Self> {
        let mut file = Cursor::new(gguf);
        let content = gguf_file::Content::read(&mut file)?;
        let mut tensors = HashMap::new();
        for name in content.tensor_infos.keys() {
            let quantised = content.tensor(&mut file, name, &Device::Cpu)?;
            tensors.insert(name.clone(), quantised.dequantize(&Device::Cpu)?);
        }
        let weights = VarBuilder::from_tensors(tensors, DType::F32, &Device::Cpu);
        let config = Config {
            hidden_size: WIDTH,
            num_hidden_layers: 6,
            num_attention_heads: 12,
            intermediate_size: 4 * WIDTH,
            hidden_act: HiddenAct::Gelu,
            max_position_embeddings: MOST_TOKENS,
            ..Config::default()
        };
        let places = (DISTANCES * DISTANCES * 4) as usize;
        Ok(Self {
            encoder: BertModel::load(weights.pp("encoder"), &config)?,
            context: BothWays::load(WIDTH, CONTEXT, &weights.pp("context"))?,
            causal: linear(WIDTH, 2, weights.pp("causal"))?,
            arrow: linear(WORD, 4, weights.pp("arrow"))?,
            anchors: linear(WORD, 2, weights.pp("anchors"))?,
            word_view: linear(WORD, 2 * EVENT, weights.pp("word_view"))?,
            anchor_view: linear(WORD, 2 * EVENT, weights.pp("anchor_view"))?,
            place: embedding(places, 2 * EVENT, weights.pp("place"))?,
            event: BothWays::load(2 * EVENT, EVENT, &weights.pp("event"))?,
            roles: linear(4 * EVENT, 4, weights.pp("roles"))?,
            logic_hidden: linear(4 * EVENT + 2 * WORD, 2 * EVENT, weights.pp("logic_hidden"))?,
            logic: linear(2 * EVENT, 6 + DEPTHS, weights.pp("logic"))?,
        })
    }

    /// A word stands in the network as its first token.
    pub fn sentence(&self, tokens: &[u32], first_tokens: &[u32]) -> Result<SentenceView> {
        let tokens = Tensor::new(tokens, &Device::Cpu)?.unsqueeze(0)?;
        let encoded = self.encoder.forward(&tokens, &tokens.zeros_like()?, None)?;
        let words = encoded.index_select(&Tensor::new(first_tokens, &Device::Cpu)?, 1)?;
        let causal = probabilities(&self.causal.forward(&words.mean(1)?)?.squeeze(0)?)?[1];
        let words = Tensor::cat(&[&words, &self.context.forward(&words)?], 2)?;
        let arrow = probabilities(&self.arrow.forward(&words.mean(1)?)?.squeeze(0)?)?;
        let words = words.squeeze(0)?;
        let anchors = sigmoid(&self.anchors.forward(&words)?)?.to_vec2()?;
        Ok(SentenceView { causal, arrow, anchors, words })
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
            anchors.iter().flat_map(|own| (0..length).map(|word| place(*own, anchors, word)));
        let places = Tensor::from_iter(places, &Device::Cpu)?.reshape((anchors.len(), length))?;
        let seen = (self.place.forward(&places)?)
            .broadcast_add(&self.word_view.forward(words)?)?
            .broadcast_add(&self.anchor_view.forward(&at_anchor)?.unsqueeze(1)?)?
            .gelu_erf()?;
        let read = self.event.forward(&seen)?;
        let roles = self.roles.forward(&Tensor::cat(&[&seen, &read], 2)?)?;
        let roles = softmax(&roles, D::Minus1)?.to_vec3()?;

        let own = anchors.iter().enumerate().map(|(event, anchor)| read.i((event, anchor.word)));
        let own = Tensor::stack(&own.collect::<Result<Vec<_>>>()?, 0)?;
        let summary = Tensor::cat(&[own, read.mean(1)?, at_anchor, before_anchor], 1)?;
        let logic = self.logic.forward(&self.logic_hidden.forward(&summary)?.gelu_erf()?)?;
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

struct BothWays {
    ahead: LSTM,
    back: LSTM,
}

impl BothWays {
    fn load(inputs: usize, hidden: usize, weights: &VarBuilder) -> Result<Self> {
        let load = |name| lstm(inputs, hidden, Default::default(), weights.pp(name));
        Ok(Self { ahead: load("ahead")?, back: load("back")? })
    }

    fn forward(&self, states: &Tensor) -> Result<Tensor> {
        let ahead = self.ahead.seq(states)?;
        let mut back = self.back.seq(&states.flip(&[1])?)?;
        back.reverse();
        Tensor::cat(&[self.ahead.states_to_tensor(&ahead)?, self.back.states_to_tensor(&back)?], 2)
    }
}
