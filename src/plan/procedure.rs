//! How a test drives the system, and what comes of it.

use serde::{Deserialize, Serialize};

use super::{Evidence, Obligation, Step, Test};
use crate::error::Error;

/// The values that a step handed back, by name.
pub type Observations = std::collections::BTreeMap<String, serde_json::Value>;

/// The system under test, as the runner gives it to a technique.
pub trait System {
    /// Discards the world so far, if there is one, and makes a new one.
    fn new_world(&mut self) -> Result<(), Failure>;

    fn run(&mut self, step: &Step) -> Result<Observations, Failure>;

    fn simulation(&self, _name: &str) -> Option<&dyn Simulation> {
        None
    }
}

/// A system that is run whole, many times and side by side.
pub trait Simulation: Sync {
    /// Inputs from its ranges, given a source of random bits.
    fn inputs(&self, random: &mut dyn FnMut() -> u64) -> Observations;

    fn outputs(&self, inputs: &Observations, seed: u64) -> Result<Observations, Failure>;
}

#[derive(Debug)]
pub struct Failure {
    /// With the file and line of the assertion.
    pub message: String,
    /// The step is there but not written yet, so nothing was shown about the system.
    pub is_pending: bool,
}

impl Failure {
    pub fn verdict(&self) -> Verdict {
        if self.is_pending { Verdict::Undefined } else { Verdict::Failed }
    }

    pub fn headline(&self, step: &Step) -> String {
        format!("\"{step}\" {}", if self.is_pending { "is not written yet" } else { "failed" })
    }
}

/// Bad input shows nothing about the system.
impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self { message: error.to_string(), is_pending: true }
    }
}

/// What a test does. It may make several worlds, and choose steps by what it has observed.
///
/// Given the same answers from the system it must do the same, since the cache repeats its calls.
pub trait Procedure: Send + Sync {
    fn run(&self, test: &Test, system: &mut dyn System) -> Outcome;

    /// If not, the test's steps only describe it.
    fn runs_steps(&self) -> bool {
        true
    }

    /// Whether what a passing step hands back can change its next step or its verdict.
    fn reads_observations(&self) -> bool {
        true
    }

    /// Whether it is [`Script`], so that the test's steps say all that it does.
    fn is_script(&self) -> bool {
        false
    }
}

/// From best to worst.
#[derive(Clone, Copy, Debug, Deserialize, Eq, Ord, PartialEq, PartialOrd, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Passed,
    Inconclusive,
    Undefined,
    Failed,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Outcome {
    pub verdict: Verdict,
    /// Its first line can stand alone.
    pub message: String,
    pub discharged: Vec<Obligation>,
    /// The requirements to which the verdict is laid, where that is not all of the test's.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub blamed: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Evidence>,
    /// The position of the step at which a script stopped.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stopped_at: Option<usize>,
}

impl Outcome {
    pub fn new(verdict: Verdict, message: String) -> Self {
        Self {
            verdict,
            message,
            discharged: Vec::new(),
            blamed: Vec::new(),
            evidence: None,
            stopped_at: None,
        }
    }

    /// The requirements for which the verdict counts.
    pub fn concerns<'a>(&'a self, test: &'a Test) -> &'a [String] {
        if self.blamed.is_empty() { &test.requirements } else { &self.blamed }
    }
}

impl From<Failure> for Outcome {
    fn from(failure: Failure) -> Self {
        Self::new(failure.verdict(), failure.message)
    }
}

/// Runs the test's steps once, in order, in one world.
pub struct Script;

impl Procedure for Script {
    fn is_script(&self) -> bool {
        true
    }

    fn run(&self, test: &Test, system: &mut dyn System) -> Outcome {
        if test.steps.is_empty() {
            return Outcome::new(Verdict::Undefined, "the scenario has no steps".to_owned());
        }
        if let Err(failure) = system.new_world() {
            return failure.into();
        }
        let mut observed = Vec::new();
        for step in &test.steps {
            match system.run(step) {
                Ok(observations) => observed.push(observations),
                Err(failure) => {
                    let message = account(test, &observed, &failure);
                    let (done, left) = test.steps.split_at(observed.len());
                    let has =
                        |steps: &[Step], id| steps.iter().any(|own| own.requirements.contains(id));
                    let met = test
                        .discharges
                        .iter()
                        .filter(|own| has(done, &own.requirement) && !has(left, &own.requirement));
                    let (blamed, discharged) = (step.requirements.clone(), met.cloned().collect());
                    let outcome = Outcome::new(failure.verdict(), message);
                    return Outcome { blamed, discharged, stopped_at: Some(done.len()), ..outcome };
                }
            }
        }
        Outcome {
            discharged: test.discharges.clone(),
            ..Outcome::new(Verdict::Passed, String::new())
        }
    }
}

/// The case step by step, given what each step before the failing one observed.
fn account(test: &Test, observed: &[Observations], failure: &Failure) -> String {
    let failing = &test.steps[observed.len()];
    let mut lines = vec![failure.headline(failing)];
    for (step, observations) in test.steps.iter().zip(observed) {
        lines.push(format!("  ok    {step}"));
        lines
            .extend(observations.iter().map(|(name, value)| format!("          {name} = {value}")));
    }
    lines.push(format!("  FAIL  {failing}"));
    lines.extend(failure.message.lines().map(|line| format!("          {line}")));
    lines.extend(test.steps[observed.len() + 1..].iter().map(|step| format!("  -     {step}")));
    lines.extend(failing.on_failure.clone().filter(|_| !failure.is_pending));
    lines.join("\n")
}
