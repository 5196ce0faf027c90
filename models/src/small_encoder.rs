//! The shipped BERT encoder, which gives each token of one sentence a vector that reflects its context.
//!
//! A token starts as the sum of the embeddings of its word piece and of its position. Each layer then lets it attend to
//! all tokens, and passes it through a feed-forward network. Nearly all the time goes into the linear layers, which are
//! quantised to bytes as linear.rs describes. Attention and normalisation stay in floats. The sizes are those of
//! all-MiniLM-L6-v2, from which the weights were fine-tuned.
//!
//! A token is the tokenizer's number for a piece of a word, and `states` have a row for each token.
//! `Weights` are the named tensors of the model's file.

use candle_core::{Device, Module, Result, Tensor, bail};
use candle_nn::LayerNorm;
use candle_nn::ops::softmax_last_dim;
use rayon::prelude::*;
use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions};
use rten_tensor::NdTensorView;
use rten_tensor::prelude::*;

use crate::linear::{Linear, QuantisedRows, gelu, shaped_as, values};
use crate::weights::{QuantisedMatrix, Weights};
use crate::words::MAX_TOKENS;

/// The length of a token's vector.
pub const WIDTH: usize = 384;
const LAYERS: usize = 6;
const HEADS: usize = 12;
const FEED_FORWARD_WIDTH: usize = 4 * WIDTH;

// The orders in which `matmul_by_head` may take the axes of its right operand.
const AS_IT_IS: [usize; 3] = [0, 1, 2];
const TRANSPOSED: [usize; 3] = [0, 2, 1];

pub struct SmallEncoder {
    /// The embedding of each word piece. They stay bytes, since a sentence needs few of them.
    words: QuantisedMatrix,
    positions: Tensor,
    norm: LayerNorm,
    layers: Vec<Layer>,
}

struct Layer {
    query: Linear,
    key: Linear,
    value: Linear,
    attention_output: Linear,
    attention_norm: LayerNorm,
    intermediate: Linear,
    output: Linear,
    output_norm: LayerNorm,
}

impl SmallEncoder {
    /// Loads the embeddings and all layers. `vocabulary` is how many different tokens the tokenizer
    /// has.
    pub fn load(weights: &Weights, vocabulary: usize) -> Result<Self> {
        let name = |table| format!("encoder.embeddings.{table}_embeddings.weight");
        // Every token is of the first type, so that embedding is added to the positions once.
        let kind = weights.table(&name("token_type"), 2, WIDTH)?.get(0)?;
        let layer = |number| Layer::load(weights, &format!("encoder.encoder.layer.{number}"));
        Ok(Self {
            words: weights.quantised(&name("word"), vocabulary, WIDTH)?,
            positions: weights.table(&name("position"), MAX_TOKENS, WIDTH)?.broadcast_add(&kind)?,
            norm: norm(weights, "encoder.embeddings")?,
            layers: (0..LAYERS).into_par_iter().map(layer).collect::<Result<_>>()?,
        })
    }

    /// Returns a row of [`WIDTH`] values for each token.
    pub fn forward(&self, tokens: &[u32]) -> Result<Tensor> {
        let rows = tokens.iter().map(|&token| token as usize);
        if rows.clone().any(|row| row >= self.words.steps.len()) {
            bail!("the tokenizer gives a token that has no embedding");
        }
        let words = self.words.rows(rows)?;
        let states = self.norm.forward(&(words + self.positions.narrow(0, 0, tokens.len())?)?)?;
        self.layers.iter().try_fold(states, |states, layer| layer.forward(&states))
    }
}

impl Layer {
    /// Loads the layer whose tensors have names that start with `name`.
    fn load(weights: &Weights, name: &str) -> Result<Self> {
        let linear = |part, inputs, outputs| {
            Linear::load(weights, &format!("{name}.{part}.*"), inputs, outputs)
        };
        Ok(Self {
            query: linear("attention.self.query", WIDTH, WIDTH)?,
            key: linear("attention.self.key", WIDTH, WIDTH)?,
            value: linear("attention.self.value", WIDTH, WIDTH)?,
            attention_output: linear("attention.output.dense", WIDTH, WIDTH)?,
            attention_norm: norm(weights, &format!("{name}.attention.output"))?,
            intermediate: linear("intermediate.dense", WIDTH, FEED_FORWARD_WIDTH)?,
            output: linear("output.dense", FEED_FORWARD_WIDTH, WIDTH)?,
            output_norm: norm(weights, &format!("{name}.output"))?,
        })
    }

    /// Applies self-attention and then the feed-forward network. Each is added to its input, and the sum normalised.
    fn forward(&self, states: &Tensor) -> Result<Tensor> {
        let input = QuantisedRows::new(&values(states)?, WIDTH);
        let by_head = |linear: &Linear| {
            let shape = ((), HEADS, WIDTH / HEADS);
            Tensor::from_vec(linear.multiply(&input)?, shape, &Device::Cpu)?.transpose(0, 1)
        };
        let scale = ((WIDTH / HEADS) as f32).sqrt().recip();
        let (queries, keys) = (by_head(&self.query)?, by_head(&self.key)?);
        let attention = softmax_last_dim(&matmul_by_head(&queries, &keys, TRANSPOSED, scale)?)?;
        let mixed = matmul_by_head(&attention, &by_head(&self.value)?, AS_IT_IS, 1.0)?;
        let change = self.attention_output.forward(&mixed.transpose(0, 1)?.flatten_from(1)?)?;
        let states = self.attention_norm.forward(&(change + states)?)?;
        let change = self.output.apply(&gelu(self.intermediate.apply(&values(&states)?)?))?;
        self.output_norm.forward(&(shaped_as(&states, change)? + states)?)
    }
}

/// Multiplies the two matrices of each attention head, and scales the products by `alpha`. `axes` permutes `right`.
///
/// Candle's `matmul` would ask the system for its number of cores at each call, which is slow.
fn matmul_by_head(left: &Tensor, right: &Tensor, axes: [usize; 3], alpha: f32) -> Result<Tensor> {
    let (left_values, right_values) = (values(left)?, values(right)?);
    let left = NdTensorView::from_data(<[_; 3]>::from(left.dims3()?), &left_values[..]);
    let right = NdTensorView::from_data(<[_; 3]>::from(right.dims3()?), &right_values[..]);
    let right = right.permuted(axes);
    let (rows, columns) = (left.size(1), right.size(2));
    let mut output = vec![0.0; HEADS * rows * columns];
    let multiplier = GemmExecutor::<f32>::new();
    for (head, output) in output.chunks_mut(rows * columns).enumerate() {
        let left = GemmInputA::Unpacked(left.slice(head));
        let right = GemmInputB::Unpacked(right.slice(head));
        let options = GemmOptions { alpha, ..GemmOptions::default() };
        multiplier.gemm(output, left, right, options).map_err(candle_core::Error::msg)?;
    }
    Tensor::from_vec(output, (HEADS, rows, columns), &Device::Cpu)
}

/// Loads the layer normalisation of the part of the encoder whose tensors' names start with
/// `owner`, with BERT's epsilon.
fn norm(weights: &Weights, owner: &str) -> Result<LayerNorm> {
    let vector = |part| weights.vector(&format!("{owner}.LayerNorm.{part}"), WIDTH);
    Ok(LayerNorm::new(vector("weight")?, vector("bias")?, 1e-12))
}
