//! A stochastic system as one function, with the ranges of its inputs.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use reqwalk::internal::{self, Failure, Observations};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::{panics, watchdog};

/// What causal tests sample until they have enough runs.
///
/// ```no_run
/// use reqwalk_harness::{Harness, Simulation};
/// # #[derive(Debug, Default, cucumber::World)]
/// # struct World;
/// # fn grow(_: f64, _: &str, _: u64) -> f64 { 0.0 }
///
/// #[derive(serde::Deserialize)]
/// struct Inputs {
///     water: f64,
///     soil: String,
/// }
///
/// #[derive(serde::Serialize)]
/// struct Outputs {
///     height: f64,
/// }
///
/// fn main() -> std::process::ExitCode {
///     let plant = Simulation::new(|inputs: Inputs, seed| Outputs {
///         height: grow(inputs.water, &inputs.soil, seed),
///     });
///     let plant = plant.range("water", 0.5..=2.0).choice("soil", ["clay", "sand"]);
///     Harness::<World>::new().simulate("plant", plant).run()
/// }
/// ```
pub struct Simulation(pub(crate) Sampled);

type Function = Box<dyn Fn(Value, u64) -> Result<Value, String> + Send + Sync>;

pub(crate) struct Sampled {
    function: Function,
    /// Each takes 64 random bits to a value.
    inputs: BTreeMap<String, Box<dyn Fn(u64) -> Value + Send + Sync>>,
}

/// Evenly, from 0 to one less than the count.
fn below(count: u128, bits: u64) -> u128 {
    (count * u128::from(bits)) >> 64
}

impl Simulation {
    /// The function takes the inputs and a seed for all of its randomness, and returns the outputs.
    /// Each is a struct or a map, whose fields are the DAG's variables.
    pub fn new<I: DeserializeOwned, O: Serialize>(
        function: impl Fn(I, u64) -> O + Send + Sync + 'static,
    ) -> Self {
        let function = move |inputs, seed| {
            let inputs = serde_json::from_value(inputs)
                .map_err(|cause| format!("the ranges do not fit the function's inputs: {cause}"))?;
            serde_json::to_value(function(inputs, seed))
                .map_err(|cause| format!("the outputs cannot be recorded: {cause}"))
        };
        Self(Sampled { function: Box::new(function), inputs: BTreeMap::new() })
    }

    /// Draws an input evenly from a range of numbers.
    ///
    /// # Panics
    /// If the range is empty or endless.
    #[track_caller]
    pub fn range(self, input: &str, range: RangeInclusive<f64>) -> Self {
        let (least, length) = (*range.start(), range.end() - range.start());
        assert!(length >= 0.0 && length.is_finite(), "the range of {input} is empty or endless");
        self.with(input, move |bits| {
            (least + length * (bits as f64 / u64::MAX as f64)).min(*range.end()).into()
        })
    }

    /// Draws an input evenly from a range of whole numbers.
    ///
    /// # Panics
    /// If the range is empty.
    #[track_caller]
    pub fn integers(self, input: &str, range: RangeInclusive<i64>) -> Self {
        assert!(!range.is_empty(), "the range of {input} is empty");
        let count = u128::from(range.end().abs_diff(*range.start())) + 1;
        self.with(input, move |bits| {
            range.start().wrapping_add_unsigned(below(count, bits) as u64).into()
        })
    }

    /// Draws an input evenly from these values, such as texts, `true` and `false`, or an enum's.
    ///
    /// # Panics
    /// If there is none, or one cannot be written as JSON.
    #[track_caller]
    pub fn choice<T: Serialize>(self, input: &str, values: impl IntoIterator<Item = T>) -> Self {
        let values: Result<Vec<_>, _> = values.into_iter().map(serde_json::to_value).collect();
        let values = values.expect("each choice can be written as JSON");
        assert!(!values.is_empty(), "there is no choice for {input}");
        self.with(input, move |bits| values[below(values.len() as u128, bits) as usize].clone())
    }

    fn with(mut self, input: &str, draw: impl Fn(u64) -> Value + Send + Sync + 'static) -> Self {
        self.0.inputs.insert(input.to_owned(), Box::new(draw));
        self
    }
}

impl internal::Simulation for Sampled {
    fn inputs(&self, random: &mut dyn FnMut() -> u64) -> Observations {
        self.inputs.iter().map(|(name, draw)| (name.clone(), draw(random()))).collect()
    }

    fn outputs(&self, inputs: &Observations, seed: u64) -> Result<Observations, Failure> {
        let unusable = |message| Failure { message, is_pending: true };
        let run = || panics::catch(|| (self.function)(inputs.clone().into_iter().collect(), seed));
        let what = format!(
            "the simulation, with {} and the seed {seed},",
            Value::from_iter(inputs.clone())
        );
        match watchdog::SAMPLING.during(what, &[], run)?.map_err(unusable)? {
            Value::Object(outputs) => Ok(outputs.into_iter().collect()),
            other => Err(unusable(format!(
                "the function returns {other}, and not a struct or a map of its outputs"
            ))),
        }
    }
}
