//! What a measure of effect takes from a fitted regression.

use std::f64::consts::PI;

use crate::least_squares::matrix;
use crate::logistic::{log_odds, probability};
use crate::model::Model;
use crate::notation::Scope;
use crate::obstacle::{Obstacle, Outlook};
use crate::question::{Comparison, Measure};
use crate::series::{dot, mean, spread};
use crate::study::Study;
use crate::table::{Kind, Literal};

/// A step from one level to another counts as two standard deviations, as it is for equal groups.
pub const LEVEL_STEP: f64 = 2.0;

/// A value that follows the coefficients by these weights.
#[derive(Clone)]
pub struct Contrast {
    pub value: f64,
    pub weights: Vec<f64>,
}

/// How the terms of an effect come from the contrasts: one from each, or one from the first two.
#[derive(Clone, Copy, PartialEq)]
pub enum Reading {
    Each,
    Difference,
    Ratio,
    LogRatio,
}

pub struct Targets {
    pub contrasts: Vec<Contrast>,
    pub reading: Reading,
    /// For each term, its name, and its size if a standard deviation of the treatment moved the outcome by one.
    pub terms: Vec<(String, f64)>,
}

impl Reading {
    pub fn term(self, term: usize, value: impl Fn(usize) -> f64) -> f64 {
        match self {
            Self::Each => value(term),
            Self::Difference => value(0) - value(1),
            Self::Ratio => value(0) / value(1),
            Self::LogRatio => (value(0) / value(1)).ln(),
        }
    }
}

impl Targets {
    pub fn new(study: &Study, model: &Model) -> Result<Self, Obstacle> {
        match study.question.measure.comparison() {
            Some(comparison) => Self::compared(study, model, comparison),
            None => Self::coefficients(study, model),
        }
    }

    /// The term as a contrast, by its gradient.
    pub fn linearised(&self, term: usize) -> Contrast {
        let value = self.reading.term(term, |at| self.contrasts[at].value);
        let [first, second] = match (self.reading, &self.contrasts[..]) {
            (Reading::Difference, _) => [1.0, -1.0],
            (Reading::Ratio, [_, second]) => [1.0 / second.value, -value / second.value],
            (Reading::LogRatio, [first, second]) => [1.0 / first.value, -1.0 / second.value],
            _ => return self.contrasts[term].clone(),
        };
        let pairs = self.contrasts[0].weights.iter().zip(&self.contrasts[1].weights);
        Contrast { value, weights: pairs.map(|(a, b)| first * a + second * b).collect() }
    }

    fn coefficients(study: &Study, model: &Model) -> Result<Self, Obstacle> {
        let (treatment, regressors) = (&study.question.treatment, &model.design.regressors);
        let is_plain = |at: &usize| {
            regressors[*at].is_only_of(treatment)
                && regressors[*at].name.split('[').next() == Some(treatment)
        };
        let all = || model.design.first_of_treatment..regressors.len();
        let mut chosen: Vec<_> = all().filter(is_plain).collect();
        if study.question.claim.is_of_existence() && !study.settings.is_classical {
            chosen = all().collect();
        } else if chosen.is_empty() {
            chosen = all().filter(|&at| regressors[at].is_only_of(treatment)).collect();
        }
        if chosen.is_empty() {
            return Err(format!(
                "{treatment} has no coefficient of its own in the formula; ask for an ate"
            )
            .into());
        }
        // That of the logistic distribution is the spread behind an outcome of yes or no.
        let outcome = if study.response.is_logistic {
            PI / 3_f64.sqrt()
        } else {
            spread(&study.response.values)
        };
        let contrast = |&at: &usize| Contrast {
            value: model.fit.coefficients[at],
            weights: (0..regressors.len()).map(|other| f64::from(other == at)).collect(),
        };
        let term = |&at: &usize| {
            let own = &regressors[at];
            (
                own.name.clone(),
                outcome * if own.is_indicator() { LEVEL_STEP } else { spread(&own.values).recip() },
            )
        };
        Ok(Self {
            contrasts: chosen.iter().map(contrast).collect(),
            reading: Reading::Each,
            terms: chosen.iter().map(term).collect(),
        })
    }

    fn compared(study: &Study, model: &Model, comparison: &Comparison) -> Result<Self, Obstacle> {
        let treatment = &study.question.treatment;
        let mut held = Vec::new();
        for (name, literal) in comparison.held.iter().filter(|(name, _)| {
            name != treatment && study.formula.regressors().contains(&name.as_str())
        }) {
            held.push((name.clone(), setting(study, model, name, literal)?));
        }
        let (treated, control) = (
            setting(study, model, treatment, &comparison.treated)?,
            setting(study, model, treatment, &comparison.control)?,
        );
        if treated == control {
            return Err("the control and the treatment value are the same".to_owned().into());
        }
        let predicted =
            |value| prediction(study, model, &[&held[..], &[(treatment.clone(), value)]].concat());
        let contrasts = vec![predicted(treated)?, predicted(control)?];

        let column = study.table.column(treatment)?;
        let step = if column.kind == Kind::Number {
            (treated - control).abs() / spread(&column.at(&study.response.rows))
        } else {
            LEVEL_STEP
        };
        let mut unit = step * spread(&study.response.values);
        let mut reading = Reading::Difference;
        if matches!(study.question.measure, Measure::RiskRatio(_)) {
            if contrasts[0].value * contrasts[1].value <= 0.0 {
                return Err(Obstacle::new(
                    "the two predictions differ in sign, so their ratio means nothing".to_owned(),
                    Outlook::Unknown,
                ));
            }
            unit /= contrasts[1].value.abs();
            reading = if study.settings.is_classical { Reading::Ratio } else { Reading::LogRatio };
        }
        Ok(Self { contrasts, reading, terms: vec![("0".to_owned(), unit)] })
    }
}

fn setting(study: &Study, model: &Model, name: &str, literal: &Literal) -> Result<f64, Obstacle> {
    let column = study.table.column(name)?;
    let recorded = column.at(&study.response.rows);
    let mut regressors = model.design.regressors.iter();
    let is_continuous = regressors
        .any(|own| !own.is_indicator() && own.variables().contains(&name))
        && !crate::series::is_constant(&recorded);
    let value = column.value_of(literal).filter(|value| is_continuous || recorded.contains(value));
    value.ok_or_else(|| Obstacle::new(format!("{name} is {literal} in no run"), Outlook::Unknown))
}

/// The mean outcome that the model gives for the runs, had these variables been held.
fn prediction(study: &Study, model: &Model, held: &[(String, f64)]) -> Result<Contrast, Obstacle> {
    let columns = model.design.holding(Scope { table: study.table, held }, &study.response.rows)?;
    let coefficients = &model.fit.coefficients;
    let contrast = if study.response.is_logistic {
        let chances = log_odds(&matrix(&columns), coefficients).mapv(probability).to_vec();
        let slopes: Vec<_> =
            chances.iter().map(|own| own * (1.0 - own) / chances.len() as f64).collect();
        Contrast {
            value: mean(&chances),
            weights: columns.iter().map(|own| dot(own, &slopes)).collect(),
        }
    } else {
        let weights: Vec<_> = columns.iter().map(|own| mean(own)).collect();
        Contrast { value: study.centre + dot(&weights, coefficients), weights }
    };
    let undefined = || {
        Obstacle::from("the formula has no value at the control or the treatment value".to_owned())
    };
    contrast.value.is_finite().then_some(contrast).ok_or_else(undefined)
}
