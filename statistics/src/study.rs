//! One regression of a question: its formula, its runs, and the variables that are held fixed.

use crate::Settings;
use crate::design::Design;
use crate::notation::Formula;
use crate::obstacle::Obstacle;
use crate::question::Question;
use crate::selection::{Response, refuse_few};
use crate::series::{centred, distinct, mean};
use crate::table::{Kind, Table};

/// Rows beyond the number of columns, without which a robust error means little.
const SPARE_ROWS: usize = 8;
/// A further cause pays for its column only with so many rows for each.
const ROWS_FOR_A_CAUSE: usize = 10;

pub struct Study<'a> {
    pub question: &'a Question,
    pub table: &'a Table,
    pub settings: &'a Settings,
    pub response: Response,
    pub formula: Formula,
    /// The response less `centre`, which is its mean where that keeps digits.
    pub outcome: Vec<f64>,
    pub centre: f64,
    /// Those that are held fixed against bias.
    pub confounders: Vec<String>,
    /// Those that are held fixed for precision.
    pub other_causes: Vec<String>,
}

impl<'a> Study<'a> {
    /// `varied` is the treatment, or its instrument.
    pub fn new(
        question: &'a Question,
        varied: &String,
        table: &'a Table,
        settings: &'a Settings,
        response: Response,
        other_causes: &[String],
    ) -> Result<(Self, Design), Obstacle> {
        let mut columns = question.adjustment_set.len() + 2;
        let is_affordable = |name: &&String| {
            let Ok(column) = table.column(name) else { return false };
            let width = if let Kind::Levels(levels) = &column.kind { levels.len() } else { 1 };
            let is_usable = (columns + width) * ROWS_FOR_A_CAUSE <= response.rows.len();
            columns += if is_usable { width } else { 0 };
            is_usable
        };
        let other_causes: Vec<_> = other_causes.iter().filter(is_affordable).cloned().collect();
        let additive = || {
            Formula::additive(
                &question.outcome,
                [varied].into_iter().chain(&question.adjustment_set).chain(&other_causes),
            )
        };
        let formula = question.formula.clone().unwrap_or_else(additive);
        let regressors = formula.regressors().into_iter().map(str::to_owned);
        let confounders =
            regressors.filter(|own| own != varied && !other_causes.contains(own)).collect();

        let design = Design::new(&formula, varied, table, &response.rows)?;
        let spare = if settings.is_classical { 1 } else { SPARE_ROWS };
        refuse_few(response.rows.len(), design.regressors.len() + spare, table.rows())?;
        let (centre, outcome) = match design.has_intercept && !response.is_logistic {
            true => (mean(&response.values), centred(&response.values)),
            false => (0.0, response.values.clone()),
        };
        Ok((
            Self {
                question,
                table,
                settings,
                response,
                formula,
                outcome,
                centre,
                confounders,
                other_causes,
            },
            design,
        ))
    }

    /// In the study's rows. A level is given by its position.
    pub fn values(&self, name: &str) -> Vec<f64> {
        self.table.column(name).expect("the design has found it").at(&self.response.rows)
    }

    /// The variables as named columns of numbers: one with levels has a column for each but the first.
    pub fn columns<'n>(
        &self,
        names: impl IntoIterator<Item = &'n String>,
    ) -> Vec<(String, Vec<f64>)> {
        let mut columns = Vec::new();
        for name in names {
            let (column, values) =
                (self.table.column(name).expect("the design has found it"), self.values(name));
            if !matches!(column.kind, Kind::Levels(_)) {
                columns.push((name.clone(), values));
                continue;
            }
            columns.extend(distinct(&values).into_iter().skip(1).map(|level| {
                (
                    format!("{name}[T.{}]", column.name_of(level)),
                    values.iter().map(|&own| f64::from(own == level)).collect(),
                )
            }));
        }
        columns
    }

    /// The treatment's values, if they are numbers.
    pub fn doses(&self) -> Option<Vec<f64>> {
        let treatment = &self.question.treatment;
        (self.table.column(treatment).ok()?.kind == Kind::Number).then(|| self.values(treatment))
    }
}
