//! An effect by an instrumental variable: its effect on the outcome over its effect on the treatment.

use crate::bends::bends;
use crate::design::Design;
use crate::estimate::{Estimate, Term};
use crate::model::Model;
use crate::obstacle::{Obstacle, Outlook};
use crate::refit::Refit;
use crate::regression::Fit;
use crate::series::{centred, rounded, spread};
use crate::study::Study;
use crate::targets::{Contrast, Reading};

/// The F statistic below which the interval of a ratio is not to be trusted.
const WEAKEST: f64 = 20.0;

/// The design has the instrument in the treatment's place.
pub fn estimate(study: &Study, design: Design) -> Result<Estimate, Obstacle> {
    let treatment = &study.question.treatment;
    let (last, columns) = (design.regressors.len() - 1, study.columns([treatment]));
    let ([(_, doses)], true) = (&columns[..], design.first_of_treatment == last) else {
        return Err("a treatment and its instrument must each be a number or have two levels"
            .to_owned()
            .into());
    };
    let doses = centred(doses);
    // An instrument is as good as random only within the confounders, whatever form they act in.
    let design = if study.settings.is_classical {
        design
    } else {
        design.widened(bends(study, true, Vec::new()))
    };
    let Model { design, fit: of_outcome } = Model::plain(study, design)?;
    let last = design.regressors.len() - 1;
    let columns = design.columns();
    let of_treatment = Fit::linear(&columns, &doses);
    let weights: Vec<_> = (0..=last).map(|at| f64::from(at == last)).collect();
    let (influence, strength) =
        (of_treatment.basis.influence(&weights), of_treatment.coefficients[last]);
    let statistic = (strength / of_treatment.robust(strength, &influence).error).powi(2);
    if statistic < WEAKEST {
        let cause = format!(
            "{} is a weak instrument for {treatment}: F is {}, and {WEAKEST} is needed",
            design.regressors[last].name,
            rounded(statistic)
        );
        let more = study.table.rows() as f64 * (2.0 * WEAKEST / statistic - 1.0);
        return Err(Obstacle::new(
            cause,
            if statistic > 1.0 { Outlook::Runs(more as usize) } else { Outlook::Unknown },
        ));
    }

    let value = of_outcome.coefficients[last] / strength;
    let unexplained: Vec<_> =
        study.outcome.iter().zip(&doses).map(|(own, dose)| own - value * dose).collect();
    let fit = Fit::linear(&columns, &unexplained);
    let influence: Vec<_> = influence.iter().map(|own| own / strength).collect();
    let figure = if study.settings.is_classical { Fit::classical } else { Fit::robust };
    let unit = spread(&study.outcome) / spread(&doses);
    let refit = |fit: &Fit, response: &[f64]| {
        let contrast = Contrast { value: fit.coefficients[last], weights: weights.clone() };
        Refit::whole(study, &design, fit, response, &[contrast])
    };
    Ok(Estimate {
        terms: vec![Term::new(
            "0".to_owned(),
            figure(&fit, value, &influence),
            unit,
            &influence,
            study,
            &fit,
        )],
        refits: vec![refit(&of_outcome, &study.outcome), refit(&of_treatment, &doses)],
        ..Estimate::empty(Reading::Ratio)
    })
}
