//! The runs that a question can use, and its outcome in them as numbers.

use crate::design::has_levels;
use crate::notation::{Formula, Node, Scope};
use crate::obstacle::{Obstacle, Outlook};
use crate::question::{Method, Question};
use crate::series::{distinct, is_constant};
use crate::table::{Column, Kind, Table};

const MOST_LEVELS: usize = 20;

pub struct Selection {
    pub rows: Vec<usize>,
    /// How many lack a value, or have one for which a term has none.
    pub dropped: usize,
}

/// An outcome as one regression sees it.
pub struct Response {
    pub rows: Vec<usize>,
    pub values: Vec<f64>,
    pub is_logistic: bool,
    /// Of an outcome with several levels, each is set against the first.
    pub level: Option<String>,
}

impl Selection {
    pub fn new(question: &Question, table: &Table) -> Result<Self, String> {
        let scope = Scope { table, held: &[] };
        let mut is_chosen = match &question.query {
            Some(query) => scope.truths(&query.0)?,
            None => vec![Some(true); table.rows()],
        };
        let of_query = question.query.iter().flat_map(|own| own.variables()).count();
        let names = question.variables();
        let mut needed: Vec<_> =
            names[..names.len() - of_query].iter().map(|&own| Node::Name(own.to_owned())).collect();
        if let Some(Formula { outcome, terms }) = &question.formula {
            needed.extend(terms.iter().flatten().chain([outcome]).cloned());
        }
        for node in &needed {
            for (is_chosen, value) in is_chosen.iter_mut().zip(scope.value(node)?.values) {
                is_chosen.take_if(|is_chosen| *is_chosen && value.is_nan());
            }
        }
        Ok(Self {
            rows: (0..table.rows()).filter(|&row| is_chosen[row] == Some(true)).collect(),
            dropped: is_chosen.iter().filter(|own| own.is_none()).count(),
        })
    }

    pub fn refuse_constant(&self, name: &str, column: &Column) -> Result<(), Obstacle> {
        let values = column.at(&self.rows);
        if !is_constant(&values) {
            return Ok(());
        }
        let cause = format!(
            "{name} is constant: it is {} in all {} runs",
            column.name_of(values[0]),
            values.len()
        );
        Err(Obstacle::new(cause, Outlook::Unknown))
    }

    pub fn responses(&self, question: &Question, table: &Table) -> Result<Vec<Response>, Obstacle> {
        let plain = Node::Name(question.outcome.clone());
        let node = question.formula.as_ref().map_or(&plain, |own| &own.outcome);
        let column = Scope { table, held: &[] }.value(node)?;
        self.refuse_constant(&node.to_string(), &column)?;
        let is_logistic = question.method == Method::Logistic
            || question.method == Method::ByOutcome && has_levels(node, &column);
        if !is_logistic && !matches!(column.kind, Kind::Levels(_)) {
            return Ok(vec![Response {
                rows: self.rows.clone(),
                values: column.at(&self.rows),
                is_logistic,
                level: None,
            }]);
        }
        let levels = distinct(&column.at(&self.rows));
        let most =
            if is_logistic && question.measure.comparison().is_none() { MOST_LEVELS } else { 2 };
        if levels.len() > most {
            return Err(format!(
                "{node} has {} values, and this test takes an outcome with at most {most}",
                levels.len()
            )
            .into());
        }
        let against_first = |&level: &f64| {
            let is_either = |row: &usize| [levels[0], level].contains(&column.values[*row]);
            let rows: Vec<_> = self.rows.iter().copied().filter(is_either).collect();
            let values = column.at(&rows).into_iter().map(|own| f64::from(own == level)).collect();
            Response {
                rows,
                values,
                is_logistic,
                level: (levels.len() > 2).then(|| column.name_of(level)),
            }
        };
        Ok(levels[1..].iter().map(against_first).collect())
    }
}

/// `rows` are usable, of `all` that were recorded.
pub fn refuse_few(rows: usize, needed: usize, all: usize) -> Result<(), Obstacle> {
    let outlook = match rows {
        _ if rows >= needed => return Ok(()),
        0 if all > 0 => Outlook::Unknown,
        _ => Outlook::Runs(((needed - rows) * all.max(1)).div_ceil(rows.max(1))),
    };
    Err(Obstacle::new(
        format!("too few runs: {rows} can be used, and an estimate takes {needed}"),
        outlook,
    ))
}
