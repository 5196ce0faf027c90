//! A causal test: a treatment, an outcome, what is claimed of the effect, and how it is estimated.

use crate::graph::{Dag, Effect};
use crate::notation::{Expression, Formula};
use crate::table::Literal;

#[derive(Clone, Debug)]
pub struct Question {
    pub treatment: String,
    pub outcome: String,
    pub claim: Claim,
    /// The claim is for each part of the ranges, not only for their average.
    pub holds_everywhere: bool,
    pub measure: Measure,
    pub method: Method,
    pub adjustment_set: Vec<String>,
    /// Held fixed too where the runs have them, for precision alone.
    pub other_causes: Vec<String>,
    /// In place of the sum of the treatment and the variables that are held fixed.
    pub formula: Option<Formula>,
    /// Chooses the runs.
    pub query: Option<Expression>,
    /// The chance with which the interval that is shown may miss.
    pub alpha: f64,
    pub flaw: Option<Flaw>,
}

/// What is wrong with a question, whatever the runs are.
#[derive(Clone, Debug)]
pub enum Flaw {
    /// Nothing can be estimated.
    Unanswerable(String),
    /// By the DAG, what is estimated is not the effect.
    Biased(String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Claim {
    Some,
    /// `spare` is the share of the terms that may have an effect all the same.
    None {
        tolerance: f64,
        spare: f64,
    },
    Positive,
    Negative,
    /// The interval must also lie within `bounds`.
    Value {
        value: f64,
        tolerance: f64,
        bounds: [f64; 2],
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Measure {
    /// A coefficient for a number, and an odds ratio for an outcome with levels.
    ByOutcome,
    Coefficient,
    OddsRatio,
    AverageEffect(Comparison),
    /// The same, but classically with an interval made of those of the two predictions.
    PredictedEffect(Comparison),
    RiskRatio(Comparison),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Comparison {
    pub control: Literal,
    pub treated: Literal,
    /// Any other variable is averaged over the runs.
    pub held: Vec<(String, Literal)>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Method {
    ByOutcome,
    Linear,
    Logistic,
    Instrument(String),
}

impl Claim {
    pub const NONE: Self = Self::None { tolerance: 0.0, spare: 0.0 };

    pub fn value(value: f64, tolerance: f64) -> Self {
        Self::Value { value, tolerance, bounds: [f64::NEG_INFINITY, f64::INFINITY] }
    }

    /// Whether any shape of effect counts for or against it.
    pub fn is_of_existence(&self) -> bool {
        matches!(self, Self::Some | Self::None { .. })
    }
}

impl Measure {
    pub fn comparison(&self) -> Option<&Comparison> {
        match self {
            Self::AverageEffect(own) | Self::PredictedEffect(own) | Self::RiskRatio(own) => {
                Some(own)
            }
            Self::ByOutcome | Self::Coefficient | Self::OddsRatio => None,
        }
    }
}

impl Question {
    /// Whether the effect is a factor, so that 1 means none.
    pub fn is_ratio(&self) -> bool {
        matches!(
            (&self.measure, &self.method),
            (Measure::OddsRatio | Measure::RiskRatio(_), _)
                | (Measure::ByOutcome, Method::Logistic)
        )
    }

    /// With nothing held fixed.
    pub fn new(treatment: &str, outcome: &str, claim: Claim) -> Self {
        Self {
            treatment: treatment.to_owned(),
            outcome: outcome.to_owned(),
            // "By 0.1" is a difference, of probabilities too.
            method: if matches!(claim, Claim::Value { .. }) {
                Method::Linear
            } else {
                Method::ByOutcome
            },
            claim,
            holds_everywhere: false,
            measure: Measure::ByOutcome,
            adjustment_set: Vec::new(),
            other_causes: Vec::new(),
            formula: None,
            query: None,
            alpha: 0.05,
            flaw: None,
        }
    }

    /// With what the DAG says must be held fixed, or with the reason why nothing will do.
    pub fn identified(
        dag: &Dag,
        cause: usize,
        outcome: usize,
        effect: Effect,
        claim: Claim,
    ) -> Self {
        let mut question = Self::new(dag.name(cause), dag.name(outcome), claim);
        let names = |set: Vec<usize>| {
            let mut names: Vec<_> = set.into_iter().map(|own| dag.name(own).to_owned()).collect();
            names.sort();
            names
        };
        let is_recorded = !dag.is_hidden(cause) && !dag.is_hidden(outcome);
        match dag.adjustment_set(cause, outcome, effect).filter(|_| is_recorded) {
            Some(set) => {
                let mut others = dag.other_causes(cause, outcome, effect);
                others.retain(|own| !set.contains(own));
                (question.adjustment_set, question.other_causes) = (names(set), names(others));
            }
            None => {
                question.flaw =
                    Some(Flaw::Unanswerable(why_unidentified(dag, cause, outcome, effect)))
            }
        }
        question
    }

    /// Those without which it cannot be answered.
    pub fn variables(&self) -> Vec<&str> {
        if matches!(self.flaw, Some(Flaw::Unanswerable(_))) {
            return Vec::new();
        }
        let mut all: Vec<_> = [&self.treatment, &self.outcome]
            .into_iter()
            .chain(&self.adjustment_set)
            .map(String::as_str)
            .collect();
        if let Method::Instrument(instrument) = &self.method {
            all.push(instrument);
        }
        all.extend(self.formula.iter().flat_map(|own| [own.outcomes(), own.regressors()].concat()));
        all.extend(self.query.iter().flat_map(Expression::variables));
        all
    }
}

fn why_unidentified(dag: &Dag, cause: usize, outcome: usize, effect: Effect) -> String {
    let (from, to) = (dag.name(cause), dag.name(outcome));
    let is_instrument =
        |&own: &usize| !dag.is_hidden(own) && dag.is_instrument(own, cause, outcome, effect, &[]);
    let why = if let Some(hidden) = [cause, outcome].into_iter().find(|&own| dag.is_hidden(own)) {
        format!("{} is hidden", dag.name(hidden))
    } else if dag.has_edge(outcome, cause) {
        format!("{to} is drawn as a cause of {from}")
    } else {
        let is_behind = |&own: &usize| {
            dag.is_hidden(own) && (dag.leads_to(own, outcome) || dag.leads_to(own, cause))
        };
        let hidden: Vec<_> = dag.all().filter(is_behind).map(|own| dag.name(own)).collect();
        let way_out = dag
            .all()
            .find(is_instrument)
            .map(|own| format!("; {} can serve as an instrument", dag.name(own)));
        format!(
            "no recorded variables block the paths through the hidden {}{}",
            hidden.join(", "),
            way_out.unwrap_or_default()
        )
    };
    format!("the effect of {from} on {to} cannot be identified: {why}")
}
