//! The transformer with which reqwalk reads conditional sentences.
//!
//! A sentence is split into `words`, which an encoder and the rest of the `network` turn into probabilities.
//! That is the shipped `small_encoder`, or the `standard_encoder` of a folder that a team names.
//! `decoding` then picks the `anchors`, `events` and `logic` of the likeliest well-formed `prediction`.
//!
//! This crate is a part of `reqwalk`, which pins its exact version. It has no API of its own
//! that stays stable.

mod anchors;
mod decoding;
mod events;
mod linear;
mod logic;
mod lstm;
mod network;
mod prediction;
mod small_encoder;
mod standard_encoder;
mod weights;
mod words;

use std::path::Path;

pub use decoding::MAX_EVENTS;
use network::{Encoder, Network};
#[doc(hidden)]
pub use prediction::{Arrow, Conditional, Event, Finding, Formula, Prediction};
use small_encoder::SmallEncoder;
use standard_encoder::{Architecture, Config};
use weights::Weights;
pub use words::MAX_TOKENS;
use words::Splitter;

const TOKENIZER: &[u8] = include_bytes!("../weights/tokenizer.json");
static WEIGHTS: &[u8] = include_bytes!("../weights/reader.safetensors");

#[doc(hidden)]
pub type Error = Box<dyn std::error::Error + Send + Sync>;

#[doc(hidden)]
pub struct Model {
    splitter: Splitter,
    network: Network,
}

impl Model {
    /// Loads the model that is compiled into this crate.
    pub fn shipped() -> Result<Self, Error> {
        Self::load(TOKENIZER, WEIGHTS)
    }

    /// Loads a model from a folder, which is like the shipped one or else in the standard layout.
    pub fn in_folder(folder: &Path) -> Result<Self, Error> {
        let read = |name| std::fs::read(folder.join(name)).map_err(|why| format!("{name}: {why}"));
        if folder.join("reader.safetensors").exists() || !folder.join("config.json").exists() {
            return Self::load(&read("tokenizer.json")?, &read("reader.safetensors")?);
        }
        let splitter =
            Splitter::load(&read("tokenizer.json")?).map_err(in_file("tokenizer.json"))?;
        let config = Config::parse(&read("config.json")?).map_err(in_file("config.json"))?;
        let network = Weights::load_standard(&read("model.safetensors")?).and_then(|weights| {
            let encoder = Encoder::Standard(Architecture::load(&config, &weights)?);
            Network::load(&weights, encoder, config.width)
        });
        Ok(Self { splitter, network: network.map_err(in_file("model.safetensors"))? })
    }

    /// Loads a model from the contents of its two files, tokenizer.json and reader.safetensors. An
    /// error names the file at fault.
    fn load(tokenizer: &[u8], weights: &[u8]) -> Result<Self, Error> {
        let (splitter, weights) =
            rayon::join(|| Splitter::load(tokenizer), || Weights::load(weights));
        let splitter = splitter.map_err(in_file("tokenizer.json"))?;
        let network = weights.and_then(|weights| {
            let encoder = Encoder::Small(SmallEncoder::load(&weights, splitter.vocabulary())?);
            Network::load(&weights, encoder, small_encoder::WIDTH)
        });
        Ok(Self { splitter, network: network.map_err(in_file("reader.safetensors"))? })
    }

    /// Reads one sentence, and returns whether it is a conditional, with its causes and effects if
    /// so. As in training, it must have straight quotes and no final full stop.
    pub fn read(&self, sentence: &str) -> Result<Prediction, Error> {
        let words = self.splitter.split(sentence)?;
        if words.spans.is_empty() {
            let finding = Finding::NotConditional;
            return Ok(Prediction { causal: 0.0, confidence: 1.0, finding });
        }
        let scores = self.network.first_pass(&words)?;
        let (finding, confidence) = decoding::finding(&self.network, sentence, &words, &scores)?;
        let causal = if matches!(finding, Finding::NotEnglish) { 0.0 } else { scores.causal };
        Ok(Prediction { causal, confidence, finding })
    }
}

/// Returns what puts the name of a file before an error.
fn in_file<E: std::fmt::Display>(name: &str) -> impl Fn(E) -> String {
    move |why| format!("{name}: {why}")
}

#[cfg(test)]
mod tests;
