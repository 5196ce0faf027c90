//! Looks for what the treatment does beyond its terms: curves, interactions and a change of spread.

use std::f64::consts::PI;

use crate::least_squares::matrix;
use crate::model::Model;
use crate::neighbours::Neighbourhoods;
use crate::regression::Figure;
use crate::series::{centred, dot, product, ranks};
use crate::study::Study;

const MOST_INTERACTIONS: usize = 12;
/// The chance with which a study finds a shape that is not there.
const MIRAGE: f64 = 0.005;
const CURVES: [(f64, &str); 3] = [(2.0, "one bend"), (3.0, "two bends"), (4.0, "three bends")];

/// A column that explains what the model has left.
pub struct Shape {
    pub name: String,
    pub figures: Vec<Figure>,
    pub influence: Vec<f64>,
    /// Of how many it was one.
    pub tries: usize,
    /// For an interaction, the name and the values of the other variable.
    pub partner: Option<(String, Vec<f64>)>,
}

/// The clearest first.
pub fn shapes(study: &Study, model: &Model, neighbourhoods: &Neighbourhoods) -> Vec<Shape> {
    let (treatment, fit) = (&study.question.treatment, &model.fit);
    let mut tried = Vec::new();
    if let Some(doses) = study.doses() {
        let ranks = ranks(&doses);
        for (turns, words) in CURVES {
            let wave = ranks.iter().map(|own| (turns * PI * own).cos()).collect();
            tried.push((format!("{treatment} ({words})"), fit.weighted(wave), None));
        }
    }
    let partners = study.columns(study.confounders.iter().chain(&study.other_causes));
    let levels = own_parts(study, model);
    let pairs =
        partners.iter().flat_map(|partner| levels.iter().map(move |level| (level, partner)));
    for ((level, own), partner) in pairs.take(MOST_INTERACTIONS) {
        tried.push((
            format!("{level}:{}", partner.0),
            product(own, &centred(&partner.1)),
            Some(partner),
        ));
    }
    if tried.is_empty() {
        return Vec::new();
    }

    let columns: Vec<_> = tried.iter_mut().map(|(_, own, _)| std::mem::take(own)).collect();
    let left = fit.basis.residuals(matrix(&columns));
    let mut shapes = Vec::new();
    for (((name, _, partner), column), left) in tried.iter().zip(&columns).zip(left.outer_iter()) {
        let square = left.dot(&left);
        let influence = (&left / square).to_vec();
        let value = dot(&influence, &fit.residuals);
        // Most are ruled out by the cheaper error, which is never the larger.
        if square <= 1e-6 * dot(column, column)
            || value.abs() < 2.0 * fit.classical(value, &influence).error
        {
            continue;
        }
        let mut figures = vec![fit.robust(value, &influence)];
        let is_clear = |own: &Figure| {
            own.interval(MIRAGE / tried.len() as f64).iter().all(|end| end * value > 0.0)
        };
        if is_clear(&figures[0]) {
            figures.extend(neighbourhoods.rivals(figures[0], &influence, &fit.residuals));
        }
        if figures.iter().all(is_clear) {
            shapes.push(Shape {
                name: name.clone(),
                figures,
                influence,
                tries: tried.len(),
                partner: partner.cloned(),
            });
        }
    }
    let clarity = |own: &Shape| (own.figures[0].value / own.figures[0].error).abs();
    shapes.sort_by(|a, b| clarity(b).total_cmp(&clarity(a)));
    shapes
}

/// The treatment's columns, weighted. A single one is taken less what the others explain of it,
/// since an interaction of that part would be theirs.
fn own_parts(study: &Study, model: &Model) -> Vec<(String, Vec<f64>)> {
    let (width, mut levels) =
        (model.design.regressors.len(), study.columns([&study.question.treatment]));
    if let [(_, only)] = &mut levels[..]
        && model.design.first_of_treatment + 1 == width
    {
        let last: Vec<_> = (1..=width).map(|own| f64::from(own == width)).collect();
        let influence = model.fit.basis.influence(&last);
        let square = dot(&influence, &influence);
        *only = influence.iter().map(|own| own / square).collect();
    } else {
        levels.iter_mut().for_each(|(_, own)| *own = model.fit.weighted(centred(own)));
    }
    levels
}

/// Whether the residuals grow with the treatment, or towards both of its ends.
pub fn changes_spread(influence: &[f64], residuals: &[f64]) -> bool {
    let sizes = |values: &[f64]| centred(&values.iter().map(|own| own.abs()).collect::<Vec<_>>());
    [influence, &sizes(influence)].into_iter().any(|own| {
        let scores = product(own, &sizes(residuals));
        scores.iter().sum::<f64>().abs() > 3.0 * dot(&scores, &scores).sqrt()
    })
}
