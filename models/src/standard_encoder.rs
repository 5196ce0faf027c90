//! Runs the encoder of a model folder in the standard layout, with candle-transformers.
//!
//! An encoder gives each token of a sentence a vector that reflects its context. The folder's
//! config.json names its architecture and its sizes. `Weights` are the tensors of model.safetensors.

use candle_core::{Device, Result, Tensor, bail};
use candle_transformers::models::{bert, distilbert, xlm_roberta};
use serde_json::{Map, Value, json};

use crate::weights::Weights;

/// The most layers that a configuration may ask for, since each is looked for before it is missed.
const MAX_LAYERS: u64 = 100;

pub enum Architecture {
    Bert(bert::BertModel),
    DistilBert(distilbert::DistilBertModel),
    Roberta(xlm_roberta::XLMRobertaModel),
}

/// What config.json says.
pub struct Config {
    json: Value,
    /// The length of a token's vector.
    pub width: usize,
}

impl Config {
    /// Parses the file. Newer versions of the library that writes it leave some defaults out.
    pub fn parse(file: &[u8]) -> Result<Self> {
        let mut keys: Map<_, _> = serde_json::from_slice(file).map_err(candle_core::Error::msg)?;
        keys.entry("position_embedding_type").or_insert(json!("absolute"));
        let size = |names: [&str; 2]| names.iter().find_map(|&name| keys.get(name)?.as_u64());
        let sizes = [
            ["hidden_size", "dim"],
            ["num_attention_heads", "n_heads"],
            ["num_hidden_layers", "n_layers"],
        ];
        let [Some(width), Some(1..), Some(..=MAX_LAYERS)] = sizes.map(size) else {
            bail!("it lacks a fitting hidden_size, num_attention_heads or num_hidden_layers");
        };
        Ok(Self { width: width as usize, json: keys.into() })
    }

    fn parsed<T: serde::de::DeserializeOwned>(&self) -> Result<T> {
        T::deserialize(&self.json)
            .map_err(|why| candle_core::Error::msg(format!("config.json: {why}")))
    }
}

impl Architecture {
    pub fn load(config: &Config, weights: &Weights) -> Result<Self> {
        let tensors = weights.for_candle();
        Ok(match config.json["model_type"].as_str().unwrap_or_default() {
            "bert" => Self::Bert(bert::BertModel::load(tensors, &config.parsed()?)?),
            "distilbert" => {
                Self::DistilBert(distilbert::DistilBertModel::load(tensors, &config.parsed()?)?)
            }
            "roberta" | "xlm-roberta" => {
                Self::Roberta(xlm_roberta::XLMRobertaModel::new(&config.parsed()?, tensors)?)
            }
            other => bail!(
                "its model_type is {other:?}, and not bert, distilbert, roberta or xlm-roberta"
            ),
        })
    }

    /// Returns a row for each token.
    pub fn forward(&self, tokens: &[u32]) -> Result<Tensor> {
        let tokens = Tensor::new(tokens, &Device::Cpu)?.unsqueeze(0)?;
        let (zeros, ones) = (tokens.zeros_like()?, tokens.ones_like()?);
        let states = match self {
            Self::Bert(model) => model.forward(&tokens, &zeros, None),
            // This mask marks the tokens to leave out, and RoBERTa's those to attend to.
            Self::DistilBert(model) => model.forward(&tokens, &zeros),
            Self::Roberta(model) => model.forward(&tokens, &ones, &zeros, None, None, None),
        };
        states?.squeeze(0)
    }
}
