//! A study's regression as it is written, and a more flexible one to hold it against.

use statrs::distribution::{ContinuousCDF, FisherSnedecor};

use crate::bends::{bends, curved_causes};
use crate::design::Design;
use crate::obstacle::{Obstacle, Outlook};
use crate::regression::Fit;
use crate::series::dot;
use crate::study::Study;
use crate::targets::Targets;

/// The chance with which a right form is given up. That costs only a little precision.
const NEEDLESS_BENDING: f64 = 0.001;

pub struct Model {
    pub design: Design,
    pub fit: Fit,
}

/// The first is the one that is shown. Any second must agree with it.
pub struct Models {
    pub all: Vec<Model>,
    /// The form as it is written was found wrong.
    pub is_flexible: bool,
}

impl Model {
    pub fn plain(study: &Study, design: Design) -> Result<Self, Obstacle> {
        let separated = || {
            let cause = format!(
                "separation: the other variables predict {} perfectly in some runs, so its odds ratio has no estimate; record it as 0 and 1 to test its mean instead",
                study.question.outcome
            );
            Obstacle::new(cause, Outlook::Unknown)
        };
        let fit = match study.response.is_logistic {
            true => Fit::logistic(&design.columns(), &study.outcome).ok_or_else(separated)?,
            false => Fit::linear(&design.columns(), &study.outcome),
        };
        Self { design, fit }.checked(study)
    }

    fn checked(self, study: &Study) -> Result<Self, Obstacle> {
        let mut of_treatment = self.design.first_of_treatment..self.design.regressors.len();
        let Some(lost) = of_treatment.find(|at| !self.fit.basis.whitening.kept.contains(at)) else {
            return Ok(self);
        };
        let held = [&study.confounders[..], &study.other_causes].concat();
        let others = if held.is_empty() { "the other terms".to_owned() } else { held.join(", ") };
        let name = &self.design.regressors[lost].name;
        Err(format!("collinear: {name} follows from {others} in these runs, so its own effect cannot be told apart").into())
    }

    /// The sum of what the other columns leave of the treatment and of the outcome, in equal parts.
    pub fn common(&self, study: &Study) -> Result<Vec<f64>, Obstacle> {
        let contrast = Targets::new(study, self)?.linearised(0);
        let influence = self.fit.basis.influence(&contrast.weights);
        let slope = contrast.value / dot(&influence, &influence);
        let outcome: Vec<_> = influence
            .iter()
            .zip(&self.fit.residuals)
            .map(|(own, left)| slope * own + left)
            .collect();
        let unit = (dot(&outcome, &outcome) / dot(&influence, &influence)).sqrt().copysign(slope);
        Ok(influence.iter().zip(outcome).map(|(own, outcome)| own * unit + outcome).collect())
    }

    /// What the regression leaves unexplained of the treatment, in the first term.
    fn treatment_left(&self, study: &Study) -> Result<f64, Obstacle> {
        let influence = self.fit.basis.influence(&Targets::new(study, self)?.linearised(0).weights);
        Ok(dot(&influence, &influence).recip())
    }
}

impl Models {
    pub fn new(study: &Study, design: Design) -> Result<Self, Obstacle> {
        let plain = Model::plain(study, design)?;
        let bends = if study.settings.is_classical {
            Vec::new()
        } else {
            bends(study, plain.design.has_intercept, curved_causes(study, &plain.fit))
        };
        if bends.is_empty() {
            return Ok(Self { all: vec![plain], is_flexible: false });
        }
        let design = plain.design.widened(bends);
        let mut flexible =
            Model { fit: plain.fit.again(&design.columns(), &study.outcome), design }
                .checked(study)?;

        let (added, freedom) =
            (plain.fit.freedom() - flexible.fit.freedom(), flexible.fit.freedom());
        let is_gain = |before: f64, after: f64| {
            let ratio = (before / after - 1.0) * freedom / added;
            FisherSnedecor::new(added, freedom).is_ok_and(|chance| {
                ratio > 1e6 || ratio > 1.0 && chance.sf(ratio) < NEEDLESS_BENDING
            })
        };
        let outcome_left = |model: &Model| dot(&model.fit.residuals, &model.fit.residuals);
        let is_confounded = !study.confounders.is_empty();
        // A misfit biases the estimate as far as the treatment shares it, so either side may show it.
        let is_flexible = is_gain(outcome_left(&plain), outcome_left(&flexible))
            || is_confounded
                && is_gain(plain.treatment_left(study)?, flexible.treatment_left(study)?);
        if is_flexible
            && study.response.is_logistic
            && let Some(settled) = Fit::logistic(&flexible.design.columns(), &study.outcome)
        {
            flexible = Model { fit: settled, ..flexible }.checked(study)?;
        }
        let all = match (is_flexible, is_confounded) {
            (true, _) => vec![flexible],
            (false, true) => vec![plain, flexible],
            (false, false) => vec![plain],
        };
        Ok(Self { all, is_flexible })
    }
}
