//! Recorded runs: a row for each run, a column for each variable.

use std::collections::BTreeSet;
use std::sync::Arc;

use indexmap::IndexMap;

/// A missing value is NaN.
#[derive(Clone, Debug)]
pub struct Column {
    /// For a variable with levels, the position of each row's level.
    pub(crate) values: Vec<f64>,
    pub(crate) kind: Kind,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Kind {
    Number,
    Truth,
    /// In order.
    Levels(Arc<[String]>),
}

#[derive(Default)]
pub struct Table {
    columns: IndexMap<String, Column>,
}

/// A value at which a variable is held.
#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    Number(f64),
    Text(String),
}

impl Column {
    /// Whatever is not finite counts as missing.
    pub fn numbers(values: impl IntoIterator<Item = f64>) -> Self {
        let values = values.into_iter().map(|own| if own.is_finite() { own } else { f64::NAN });
        Self { values: values.collect(), kind: Kind::Number }
    }

    pub fn truths(values: impl IntoIterator<Item = Option<bool>>) -> Self {
        let values = values.into_iter().map(|own| own.map_or(f64::NAN, f64::from));
        Self { values: values.collect(), kind: Kind::Truth }
    }

    pub fn levels(values: &[Option<&str>]) -> Self {
        let names = Vec::from_iter(values.iter().flatten().copied().collect::<BTreeSet<_>>());
        let position = |own: &Option<&str>| names.binary_search(&(*own)?).ok();
        Self {
            values: values
                .iter()
                .map(|own| position(own).map_or(f64::NAN, |at| at as f64))
                .collect(),
            kind: Kind::Levels(names.iter().map(|&name| name.to_owned()).collect()),
        }
    }

    /// As Python prints the value, since terms are named so.
    pub(crate) fn name_of(&self, value: f64) -> String {
        match &self.kind {
            Kind::Number => value.to_string(),
            Kind::Truth => if value == 0.0 { "False" } else { "True" }.to_owned(),
            Kind::Levels(names) => names[value as usize].clone(),
        }
    }

    /// `None` for a value of another kind, or a level that no row has.
    pub(crate) fn value_of(&self, literal: &Literal) -> Option<f64> {
        match (&self.kind, literal) {
            (Kind::Levels(names), _) => {
                let wanted = literal.to_string();
                names.iter().position(|name| *name == wanted).map(|at| at as f64)
            }
            (_, Literal::Number(number)) => Some(*number),
            (_, Literal::Text(_)) => None,
        }
    }

    pub(crate) fn at(&self, rows: &[usize]) -> Vec<f64> {
        rows.iter().map(|&row| self.values[row]).collect()
    }
}

impl Table {
    /// The columns must be equally long.
    pub fn new(columns: impl IntoIterator<Item = (String, Column)>) -> Self {
        Self { columns: columns.into_iter().collect() }
    }

    pub fn rows(&self) -> usize {
        self.columns.first().map_or(0, |(_, column)| column.values.len())
    }

    /// With one of so many rows, in no pattern that a design of runs would have too.
    pub fn thinned(&self, every: u32) -> Self {
        let is_kept = |row: &usize| (*row as u32).wrapping_mul(0x9E37_79B9) <= u32::MAX / every;
        let rows: Vec<_> = (0..self.rows()).filter(is_kept).collect();
        Self::new(self.columns.iter().map(|(name, own)| {
            (name.clone(), Column { values: own.at(&rows), kind: own.kind.clone() })
        }))
    }

    pub(crate) fn column(&self, name: &str) -> Result<&Column, String> {
        self.columns.get(name).ok_or_else(|| format!("the runs have no variable {name}"))
    }
}

impl std::fmt::Display for Literal {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}
