//! The keys of reqwalk.toml that belong to no one technique.
//!
//! A `Spanned` value knows its place in the file, so that an error can name the line. A *probe*
//! repeats a test that passed, to see whether its *checks*, the Then steps, could have failed. An
//! *exploration* is a test of random steps.

use std::collections::BTreeMap;
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::de::IntoDeserializer;
use serde::{Deserialize, Deserializer};
use toml::Spanned;

use crate::english;
use crate::requirement::{Index, Keyword, Step};
use crate::support::error::{Error, Result};
use crate::support::text::{Lines, one_line};
use crate::support::{limits, stored};

pub const FILE: &str = "reqwalk.toml";
pub const REMEDY: &str = "mend this line; one such as `requirement.\"ID\".logic = …` must stand above \
                          every [table] line";
/// The seed of random walks and exploration, where nothing sets one.
pub const DEFAULT_SEED: i64 = 1;
/// How often shrinking a failure may run the system, where nothing sets that.
pub const DEFAULT_SHRINK_RUNS: usize = 2_000;
const VERSION: u32 = 1;
const MAX_EXPLORED: usize = 1_000_000;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Config {
    #[serde(rename = "version")]
    _version: u32,
    pub requirements: Option<Vec<Spanned<PathBuf>>>,
    pub features: Option<PathBuf>,
    #[serde(deserialize_with = "some_in_any_case")]
    undefined: Option<Reaction>,
    #[serde(deserialize_with = "some_in_any_case")]
    inconclusive: Option<Reaction>,
    timeout: Option<NonZeroU64>,
    probes: Option<bool>,
    pub columns: Columns,
    pub gate: Gate,
    pub sequences: Sequences,
    /// The field or the comparison that each phrase stands for.
    pub bind: BTreeMap<String, Spanned<String>>,
    requirement: BTreeMap<Spanned<String>, RequirementConfig>,
    #[serde(skip)]
    source: String,
}

/// The headers of a table's columns, which are tried before the usual names.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Columns {
    pub id: Option<Spanned<Texts>>,
    pub text: Option<Spanned<Texts>>,
    pub title: Option<Spanned<Texts>>,
    pub section: Option<Spanned<Texts>>,
}

/// What a run does about a test that shows nothing.
#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Reaction {
    Fail,
    Ignore,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Gate {
    verified: Option<Spanned<f64>>,
    should: Option<Spanned<f64>>,
    may: Option<Spanned<f64>>,
}

/// How many sequences each test of them draws, from which seed, and how finely it tells time.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sequences {
    pub runs: Option<Spanned<usize>>,
    pub seed: Option<i64>,
    tick: Option<Spanned<String>>,
}

/// The keys below `requirement."ID"`.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct RequirementConfig {
    waived: Option<Spanned<String>>,
    setup: Option<Spanned<Texts>>,
    probes: Option<bool>,
}

/// A setting that is one text or a list of them.
#[derive(Deserialize)]
#[serde(untagged, expecting = "a text in quotes, or a list of them")]
pub enum Texts {
    One(String),
    Several(Vec<String>),
}

impl Texts {
    /// Returns the texts as a list, however they were written.
    pub fn all(&self) -> &[String] {
        match self {
            Self::One(text) => std::slice::from_ref(text),
            Self::Several(texts) => texts,
        }
    }
}

/// Deserializes an enum's variant from its name in any letter case.
pub fn any_case<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    word: D,
) -> std::result::Result<T, D::Error> {
    T::deserialize(String::deserialize(word)?.to_lowercase().into_deserializer())
}

/// Does what `any_case` does, for a setting that may be absent.
pub fn some_in_any_case<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    word: D,
) -> std::result::Result<Option<T>, D::Error> {
    any_case(word).map(Some)
}

/// Returns the seed in `REQWALK_SEED`, if that is set. It replaces those of the settings for one
/// run.
pub fn seed_of_environment() -> Result<Option<i64>> {
    let written = std::env::var("REQWALK_SEED").ok().filter(|seed| !seed.is_empty());
    let malformed =
        |_| Error::new("REQWALK_SEED is not a whole number", "set it to one, or unset it");
    written.map(|seed| seed.trim().parse().map_err(malformed)).transpose()
}

impl Gate {
    /// Returns the share of requirements that must be verified for a run to pass, if one is set.
    pub fn verified(&self) -> Option<f64> {
        self.verified.as_ref().map(|share| *share.get_ref())
    }

    /// Returns the shares that are set for the requirements that say SHOULD, and that say MAY.
    pub fn should_and_may(&self) -> [Option<f64>; 2] {
        [&self.should, &self.may].map(|share| share.as_ref().map(|share| *share.get_ref()))
    }
}

impl Config {
    /// Reads the reqwalk.toml in this folder, or returns the defaults if there is none.
    pub fn load(root: &Path) -> Result<Self> {
        let path = root.join(FILE);
        if path.exists() {
            Self::parse(&limits::SOURCE.read(&path, FILE)?)
        } else {
            Ok(Self::default())
        }
    }

    /// Parses the text of a reqwalk.toml, and refuses a gate outside 0 to 1 and a waiver without a
    /// reason.
    pub(crate) fn parse(source: &str) -> Result<Self> {
        let mut config: Self = stored::parse_toml(source, FILE, VERSION, REMEDY)?;
        config.source = source.to_owned();
        let Gate { verified, should, may } = &config.gate;
        let mut shares = verified.iter().chain(should).chain(may);
        if let Some(share) = shares.find(|share| !(0.0..=1.0).contains(share.get_ref())) {
            let error = Error::new("the gate is not a share from 0 to 1", "write 90 % as 0.9");
            return Err(config.locate(error, share));
        }
        let mut reasons =
            config.requirement.values().filter_map(|settings| settings.waived.as_ref());
        if let Some(reason) = reasons.find(|reason| reason.get_ref().trim().is_empty()) {
            let error = Error::new("a waiver has no reason", "say why it is not to be tested");
            return Err(config.locate(error, reason));
        }
        Ok(config)
    }

    /// Returns the text of reqwalk.toml, from which the techniques read their own keys. It is empty
    /// if there is no file.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// Says whether a test with a step that is not written yet is ignored, and so does not fail the
    /// run.
    pub fn ignores_undefined(&self) -> bool {
        self.undefined == Some(Reaction::Ignore)
    }

    /// Says whether a test that could not decide, as for too little data, is ignored, and so does
    /// not fail the run.
    pub fn ignores_inconclusive(&self) -> bool {
        self.inconclusive == Some(Reaction::Ignore)
    }

    /// Adds to an error the line of reqwalk.toml in which a value stands.
    pub fn locate<T>(&self, error: Error, value: &Spanned<T>) -> Error {
        error.at_line(FILE, Lines::of(&self.source).at(value.span().start))
    }

    /// Refuses a written value of this key that is outside the range, at its line.
    pub fn refuse_outside<T: PartialOrd + std::fmt::Display>(
        &self,
        key: &str,
        value: &Option<Spanned<T>>,
        range: std::ops::RangeInclusive<T>,
    ) -> Result<()> {
        let Some(value) = value.as_ref().filter(|value| !range.contains(value.get_ref())) else {
            return Ok(());
        };
        let remedy = format!("give a number from {} to {}", range.start(), range.end());
        Err(self.locate(Error::new(format!("{key} is out of range"), remedy), value))
    }

    /// Returns the IDs that have a table of settings.
    pub fn ids(&self) -> impl Iterator<Item = Spanned<String>> {
        self.requirement.keys().cloned()
    }

    /// Fails unless each of these IDs from reqwalk.toml is the whole ID of a requirement in
    /// `index`: in the same letter case, and with its document's name if it has that.
    pub fn refuse_unknown_ids(
        &self,
        index: &Index,
        ids: impl Iterator<Item = Spanned<String>>,
    ) -> Result<()> {
        for id in ids {
            let whole = index.whole_id(id.get_ref()).map_err(|error| self.locate(error, &id))?;
            if whole != id.get_ref() {
                let message = format!("{id} is not the requirement's whole ID");
                return Err(self.locate(Error::new(message, format!("write \"{whole}\"")), &id));
            }
        }
        Ok(())
    }

    /// Returns a setting for the length of an exploration, unless it is past the limit.
    pub fn explored_steps(&self, steps: &Option<Spanned<usize>>) -> Result<Option<usize>> {
        if let Some(steps) = steps.as_ref().filter(|steps| *steps.get_ref() > MAX_EXPLORED) {
            let message = format!("exploration is limited to {MAX_EXPLORED} steps");
            return Err(self.locate(Error::new(message, "explore less, with several seeds"), steps));
        }
        Ok(steps.as_ref().map(|steps| *steps.get_ref()))
    }

    /// Returns how far from a deadline its two sides are tried, if that is set.
    pub fn tick(&self) -> Result<Option<Duration>> {
        let Some(written) = &self.sequences.tick else { return Ok(None) };
        let tick = english::duration(written.get_ref()).filter(|tick| !tick.is_zero());
        let malformed =
            Error::new("the tick is no length of time", "write it as \"10 ms\" or \"1 s\"");
        tick.map(Some).ok_or_else(|| self.locate(malformed, written))
    }

    /// How long one step may take.
    pub fn timeout(&self) -> Duration {
        Duration::from_secs(self.timeout.map_or(60, NonZeroU64::get))
    }

    /// Whether the checks of a requirement's generated tests are probed.
    pub fn probes(&self, id: &str) -> bool {
        self.requirement
            .get(id)
            .and_then(|settings| settings.probes)
            .unwrap_or(self.probes_by_default())
    }

    /// Says whether probes run for a requirement that has no `probes` key of its own.
    pub fn probes_by_default(&self) -> bool {
        self.probes != Some(false)
    }

    /// Returns the reason for which a requirement is not to be tested.
    pub fn waiver(&self, id: &str) -> Option<String> {
        Some(one_line(self.requirement.get(id)?.waived.as_ref()?.get_ref()))
    }

    /// Returns the steps that bring about the opposite of a requirement's effects before its trigger.
    /// A line without a keyword has that of the line before it, or else Given.
    pub fn setup(&self, id: &str) -> Vec<Step> {
        let lines = self.requirement.get(id).and_then(|settings| settings.setup.as_ref());
        let lines = lines.into_iter().flat_map(|lines| lines.get_ref().all());
        let mut keyword = Keyword::Given;
        let step = |line: &String| {
            let line = one_line(line);
            let (first, rest) = line.split_once(' ').unwrap_or_default();
            let text;
            (keyword, text) = match first.to_lowercase().as_str() {
                "given" => (Keyword::Given, rest),
                "when" => (Keyword::When, rest),
                "then" => (Keyword::Then, rest),
                "and" | "but" => (keyword, rest),
                _ => (keyword, &*line),
            };
            Step { requirements: vec![id.to_owned()], ..Step::new(keyword, text) }
        };
        lines.map(step).collect()
    }
}

/// Returns the value that reqwalk.toml gives, or else the default.
pub fn written_or<T: Copy>(written: &Option<Spanned<T>>, default: T) -> T {
    written.as_ref().map_or(default, |written| *written.get_ref())
}
