//! Causal inference and test adequacy for reqwalk, which pins this crate's exact version. Not an API.
//!
//! It is a crate of its own so that a project's debug build can optimise the arithmetic alone.

mod answer;
mod bends;
mod design;
mod determined;
mod estimate;
mod graph;
mod instrument;
mod judgement;
mod least_squares;
mod levels;
mod logistic;
mod model;
mod neighbours;
mod notation;
mod obstacle;
mod oracle;
mod question;
mod refit;
mod regression;
mod resampling;
mod selection;
mod series;
mod shapes;
mod slopes;
mod study;
mod suite;
mod table;
mod targets;

pub use answer::{Answer, TermAnswer};
pub use graph::{Dag, Effect, Variable};
pub use notation::{Expression, Formula};
pub use obstacle::Outlook;
pub use oracle::Verdict;
pub use question::{Claim, Comparison, Flaw, Measure, Method, Question};
pub use suite::{adequacy, answer, answer_when_adequate, looks};
pub use table::{Column, Literal, Table};

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// CTF's intervals and oracles, with no correction.
    pub is_classical: bool,
    /// The runs were drawn from a simulation, so a value that one lacks is a fault of the system.
    pub is_live: bool,
    pub resamples: usize,
    pub seed: u64,
    /// The chance that any test fails a correct system.
    pub false_alarms: f64,
    /// The least meaningful effect, in standard deviations.
    pub margin: f64,
    /// How many tests share `false_alarms`, and how often each may be judged.
    pub tests: usize,
    pub looks: usize,
    /// How many runs the sample may grow to, or 0 if it is given.
    pub budget: usize,
}

impl Settings {
    pub const fn new(tests: usize) -> Self {
        Self {
            is_classical: false,
            is_live: false,
            resamples: 1000,
            seed: 0,
            false_alarms: 0.05,
            margin: 0.2,
            tests,
            looks: 1,
            budget: 0,
        }
    }
}
