//! The effect in parts of the ranges, since its average is not all.

use crate::model::Model;
use crate::regression::{Figure, Fit};
use crate::series::{centred, distinct, dot, mean, product, ranks, rounded, sorted};
use crate::shapes::Shape;
use crate::study::Study;

const STRETCHES: f64 = 8.0;
/// Into how many stretches the range is cut to show a sign all along it, the finest first.
const LADDERS: [f64; 4] = [STRETCHES, 6.0, 4.0, 3.0];
/// In standard errors, how clear a step of the average slope must become within the budget.
/// So one of a third of that slope, as at the end of a concave curve, still shows.
const CLEAR_STEP: f64 = 10.0;
/// Up to so many values of a treatment are also compared one by one.
const FEW_VALUES: usize = 32;
/// The step from one value to the next is in doubt if it is below this share of those beside it.
const DIP: f64 = 0.5;
/// An error below this share of the textbook's is rounding, as in a flat stretch without noise.
const ROUNDING: f64 = 1e-8;

/// Gives a coefficient its error, from its influence.
type Weighing = fn(&Fit, f64, &[f64]) -> Figure;

pub struct Slope {
    /// Such as "where dose is between 1 and 2".
    pub place: String,
    pub figure: Figure,
    /// It is for a stretch of the treatment itself, and follows that of the stretch before.
    pub is_along: bool,
}

pub fn slopes(study: &Study, model: &Model, shapes: &[Shape]) -> Vec<Slope> {
    let [(_, doses)] = &study.columns([&study.question.treatment])[..] else { return Vec::new() };
    let mut slopes = Vec::new();
    if shapes.iter().any(|own| own.partner.is_none()) {
        slopes.extend(along(study, model, doses, STRETCHES, Fit::robust));
    }
    for (name, values) in shapes.iter().filter_map(|own| own.partner.as_ref()) {
        slopes.extend(across(study, model, doses, name, values));
    }
    slopes
}

/// The steps along the treatment's range that must each show a claimed sign. They are as short as
/// the budget can resolve for an effect of this `average`.
pub fn ladder(study: &Study, model: &Model, average: Figure) -> Vec<Slope> {
    let [(_, doses)] = &study.columns([&study.question.treatment])[..] else { return Vec::new() };
    if distinct(doses).len() < 3 {
        return Vec::new();
    }
    // The noise at the high end of a steep curve must not hide the small steps at its low end.
    let local: Weighing = |fit, value, influence| {
        let figure = fit.local(value, influence);
        Figure {
            error: figure.error.max(ROUNDING * fit.classical(value, influence).error),
            ..figure
        }
    };
    let growth = (study.settings.budget as f64 / doses.len() as f64).max(1.0);
    // An early look that underrates the effect must not get away with longer steps.
    let size = average.value.abs() + average.error;
    let mut steps = Vec::new();
    for count in LADDERS {
        steps = along(study, model, doses, count, local);
        let errors = sorted(&Vec::from_iter(steps.iter().map(|step| step.figure.error)));
        if errors
            .get(errors.len() / 2)
            .is_some_and(|usual| size * growth.sqrt() >= CLEAR_STEP * usual)
        {
            break;
        }
    }
    if (steps.len() + 2..=FEW_VALUES).contains(&distinct(doses).len()) {
        let singles = along(study, model, doses, doses.len() as f64, local);
        steps.extend(dips(singles, average.value.signum(), growth));
    }
    steps
}

/// The steps that seem far smaller than their neighbours, where `growth` times the runs could tell.
/// A concave curve has none, since its steps shrink little by little.
fn dips(steps: Vec<Slope>, sign: f64, growth: f64) -> impl Iterator<Item = Slope> {
    let sizes = Vec::from_iter(steps.iter().map(|step| sign * step.figure.value));
    let dip = move |(at, step): (usize, Slope)| {
        let beside = [at.wrapping_sub(1), at + 1].into_iter().filter_map(|other| sizes.get(other));
        let usual = beside.copied().reduce(f64::min)?;
        let can_tell = usual * growth.sqrt() >= CLEAR_STEP * step.figure.error;
        (can_tell && sizes[at] < DIP * usual).then_some(Slope { is_along: false, ..step })
    };
    steps.into_iter().enumerate().filter_map(dip)
}

/// Each row's stretch, of up to so many with equally many rows.
fn stretches(values: &[f64], count: f64) -> Vec<f64> {
    ranks(values).iter().map(|own| (own * count).floor()).collect()
}

fn indicator(stretches: &[f64], holds: impl Fn(f64) -> bool) -> Vec<f64> {
    stretches.iter().map(|&own| f64::from(holds(own))).collect()
}

/// From the mean of one stretch to that of the next. Unlike a spline, steps invent no dips.
fn along(study: &Study, model: &Model, doses: &[f64], count: f64, weigh: Weighing) -> Vec<Slope> {
    let stretches = stretches(doses, count);
    let numbers = distinct(&stretches);
    let middle = |number: f64| {
        let is_inside = indicator(&stretches, |own| own == number);
        rounded(dot(&is_inside, doses) / is_inside.iter().sum::<f64>())
    };
    let step = |pair: &[f64]| {
        let place = format!(
            "where {} is between {} and {}",
            study.question.treatment,
            middle(pair[0]),
            middle(pair[1])
        );
        (place, indicator(&stretches, |own| own >= pair[1]), doses.to_vec())
    };
    let slopes = fitted(study, model, Vec::new(), numbers.windows(2).map(step).collect(), weigh);
    slopes.into_iter().map(|slope| Slope { is_along: true, ..slope }).collect()
}

fn across(study: &Study, model: &Model, doses: &[f64], name: &str, values: &[f64]) -> Vec<Slope> {
    let stretches = stretches(values, STRETCHES / 2.0);
    let parts: Vec<_> = distinct(&stretches)
        .into_iter()
        .map(|number| indicator(&stretches, |own| own == number))
        .collect();
    let slope = |part: &Vec<f64>| {
        let within = product(&centred(doses), part);
        (
            format!("where {name} is about {}", rounded(mean(&product(values, part)) / mean(part))),
            within.clone(),
            within,
        )
    };
    let slopes = parts.iter().map(slope).collect();
    fitted(study, model, parts, slopes, Fit::robust)
}

/// Each column takes the treatment's place, and its coefficient is set against that for its dose.
fn fitted(
    study: &Study,
    model: &Model,
    mut held: Vec<Vec<f64>>,
    parts: Vec<(String, Vec<f64>, Vec<f64>)>,
    weigh: Weighing,
) -> Vec<Slope> {
    held.push(vec![1.0; study.outcome.len()]);
    let mut columns = model.design.columns();
    columns.truncate(model.design.first_of_treatment);
    columns.extend(held.iter().map(Vec::as_slice));
    let first = columns.len();
    columns.extend(parts.iter().map(|(_, column, _)| &column[..]));
    let (fit, width) = (model.fit.again(&columns, &study.outcome), columns.len());
    let slope = |(at, (place, _, dose)): (usize, (String, Vec<f64>, Vec<f64>))| {
        let influence =
            fit.basis.influence(&(0..width).map(|own| f64::from(own == at)).collect::<Vec<_>>());
        let (figure, run) =
            (weigh(&fit, fit.coefficients[at], &influence), dot(&influence, &fit.weighted(dose)));
        (run > 0.0 && figure.freedom >= 1.0).then(|| Slope {
            place,
            is_along: false,
            figure: Figure { value: figure.value / run, error: figure.error / run, ..figure },
        })
    };
    (first..).zip(parts).filter_map(slope).collect()
}
