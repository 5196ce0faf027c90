//! reqwalk.lock: how each sentence was read, and what a person has accepted.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
use toml::Spanned;

use crate::error::Result;
use crate::files::{self, GENERATED};
use crate::stored;
use crate::text::Lines;

pub const FILE: &str = "reqwalk.lock";
pub const REMEDY: &str = "restore reqwalk.lock from version control; after a merge conflict, keep \
                          either side and run `cargo reqwalk generate`";
const VERSION: u32 = 1;

#[derive(Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Lock {
    version: u32,
    /// From an ID to the wording that its hand-written scenarios were written for.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub reworded: BTreeMap<String, String>,
    /// The whole text of each requirement that has Given-When-Then and a hand-written scenario.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub texts: BTreeMap<String, String>,
    #[serde(default, rename = "sentence", skip_serializing_if = "Vec::is_empty")]
    pub sentences: Vec<Sentence>,
    #[serde(skip)]
    source: String,
}

#[derive(Clone, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Sentence {
    pub requirement: String,
    pub text: String,
    pub reading: Spanned<String>,
    /// Why a person should check the reading.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub doubt: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub accepted: bool,
    /// The reading is from reqwalk.toml, not from the model.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub corrected: bool,
}

impl Lock {
    /// An empty lock where the folder has none.
    pub fn load(folder: &Path) -> Result<Self> {
        let Some(source) = files::read_if_present(&folder.join(FILE))? else {
            return Ok(Self::default());
        };
        let lock = stored::parse_toml(&source, FILE, VERSION, REMEDY)?;
        Ok(Self { source, ..lock })
    }

    pub fn new(sentences: Vec<Sentence>) -> Self {
        Self { version: VERSION, sentences, ..Self::default() }
    }

    pub fn line_of(&self, sentence: &Sentence) -> usize {
        Lines::of(&self.source).at(sentence.reading.span().start)
    }

    /// Each requirement's text, as far as a change in it counts as rewording.
    pub fn wordings(&self) -> BTreeMap<&str, String> {
        let mut wordings = BTreeMap::<&str, Vec<&str>>::new();
        for sentence in &self.sentences {
            wordings.entry(&sentence.requirement).or_default().push(&sentence.text);
        }
        wordings.into_iter().map(|(id, texts)| (id, texts.join(" "))).collect()
    }

    /// Returns whether anything was waiting for it.
    #[cfg(feature = "cli")]
    pub fn accept(&mut self, id: &str) -> bool {
        let mut was_waiting = self.reworded.remove(id).is_some();
        for sentence in self.sentences.iter_mut().filter(|sentence| sentence.requirement == id) {
            was_waiting |= !sentence.accepted && sentence.doubt.is_some();
            sentence.accepted = true;
        }
        was_waiting
    }

    pub fn render(&self) -> String {
        let body = toml::to_string(self).expect("strings and tables of them are valid TOML");
        format!(
            "{GENERATED}. Commit it; to change a reading, run `cargo reqwalk explain ID`.\n{body}"
        )
    }
}
