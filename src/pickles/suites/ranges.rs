//! The ends of the ranges of a scenario's inputs.

use super::boundaries::Finder;
use super::{Duty, Purpose};
use crate::expression::{Number, Operator, Term, Value};
use crate::pickles::specification::{Condition, Symbol};
use crate::pickles::variables::{Shape, Type};
use crate::solver::{Budget, Domain, Problem};
use std::ops::Bound::Unbounded;

/// Of a longer list, only the first and the last are tried.
const MOST_LISTED: usize = 16;

impl Finder<'_> {
    /// Of the input whose first parameter is `at`. `present` says that its arrays have an element.
    pub(super) fn ends(&mut self, shape: &Shape, at: usize, present: &[Condition]) {
        let input = Term::Var(Symbol::Parameter(at));
        if let Shape::Structure(_) = shape {
            return shape
                .attributes()
                .for_each(|(_, own, offset)| self.ends(own, at + offset, present));
        } else if let Shape::Array(_, element) = shape {
            let has_one = Term::binary(Operator::Greater, input.clone(), Value::integer(0).into());
            self.ends(element, at + 1, &[present, &[has_one]].concat());
        }
        let parameter = &self.transition.parameters[at];
        let slot = &self.model.specification.slots[parameter.slot];
        let values = match &slot.domain {
            _ if parameter.definition.is_some() => Vec::new(),
            Domain::Values(values) if values.len() <= MOST_LISTED => values.to_vec(),
            Domain::Values(values) => vec![values[0].clone(), values[values.len() - 1].clone()],
            Domain::Integers((low, high)) | Domain::Decimals((low, high), _) => {
                let alone = Problem { domains: vec![slot.domain.clone()], conditions: Vec::new() };
                let ends = [(low, -i64::MAX), (high, i64::MAX)]
                    .into_iter()
                    .filter(|own| *own.0 != Unbounded);
                let nearest = |(_, far)| {
                    alone
                        .solve(&[(0, Value::Number(Number::from(far)))], &mut Budget::ample())
                        .solution()
                };
                ends.filter_map(nearest).flatten().collect()
            }
        };
        for value in values {
            let written = if slot.kind == Type::String {
                format!("'{value}'")
            } else {
                slot.kind.written(&value)
            };
            let conditions = [&[input.clone().equals(value)], present].concat();
            self.add(
                conditions,
                format!("{} given as {written}", slot.name),
                Purpose::Case,
                Duty::IfNear,
            );
        }
    }
}
