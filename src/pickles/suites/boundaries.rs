//! The boundaries of a scenario's conditions, its alternatives, and the ends of its inputs' ranges.

use std::ops::Bound::Unbounded;

use super::{Duty, Edge, Goal, Purpose};
use crate::expression::{Number, Operator, Term, Value};
use crate::pickles::model::{Lattice, Model, Path, Position, Transition};
use crate::pickles::search::Aim;
use crate::pickles::specification::{Condition, Pivot, Symbol};
use crate::pickles::variables::{Shape, Type};
use crate::solver::{Budget, Domain, Problem};

/// Of a longer list, only the first and the last are tried.
const MOST_LISTED: usize = 16;

struct Finder<'m> {
    model: &'m Model,
    transition: &'m std::sync::Arc<Transition>,
    goals: Vec<Goal>,
}

pub fn of(model: &Model, at: usize) -> Vec<Goal> {
    let scenario = &model.specification.scenarios[at];
    let mut finder = Finder { model, transition: &model.transitions[at], goals: Vec::new() };
    let clauses = scenario.actions.iter().flat_map(|own| &own.clauses);
    let conjuncts: Vec<_> = clauses.flat_map(|own| own.condition.conjuncts()).collect();
    for pivot in &scenario.pivots {
        finder.pivot(pivot, &conjuncts);
    }
    let subjects = scenario.actions.iter().flat_map(|own| &own.subjects);
    for subject in
        subjects.filter(|own| own.parameters.start < scenario.inputs && !own.parameters.is_empty())
    {
        let shape = &model.specification.variables[subject.variable].shape;
        finder.ends(shape, subject.parameters.start, &[]);
    }
    finder.goals
}

impl Finder<'_> {
    fn add(
        &mut self,
        conditions: Vec<Condition>,
        description: String,
        purpose: Purpose,
        duty: Duty,
    ) {
        let aim = Aim::of(self.transition, Some(Term::all(conditions)));
        if self.goals.iter().all(|own| own.aim.extra != aim.extra) {
            self.goals.push(Goal { aim, description, purpose, duty });
        }
    }

    /// A test cannot put an output where the system is free to choose it.
    fn is_steerable(&self, symbol: Symbol) -> bool {
        let Symbol::Parameter(at) = symbol else { return true };
        match &self.transition.parameters[at].sources {
            Some(sources) => sources.iter().all(|&own| self.is_steerable(own)),
            None => at < self.transition.inputs,
        }
    }

    /// A limit on an output is tested where it takes a choice from the system that it has elsewhere.
    fn restriction(&mut self, pivot: &Pivot, conjuncts: &[Condition]) {
        let is_limit = matches!(&pivot.condition, Term::Binary(own, _) if *own != Operator::Equal);
        if !is_limit
            || !conjuncts.contains(&pivot.condition)
            || !pivot.condition.variables().into_iter().any(|&own| self.has_say(own))
        {
            return;
        }
        let broken =
            |own: &Condition| own.replacing(&pivot.condition, &pivot.condition.clone().negated());
        let loose = Transition {
            conditions: self.transition.conditions.iter().map(broken).collect(),
            ..(**self.transition).clone()
        };
        let mut path = Path::new(self.model, &Position::anywhere(self.model));
        if let Some(tempting) = path.take(&loose, None).demands(loose.inputs, &mut Budget::ample())
        {
            self.add(
                vec![tempting],
                format!("{} narrows what the system may choose", pivot.words),
                Purpose::Case,
                Duty::IfFound,
            );
        }
    }

    /// Whether the state or an input has a part in its value.
    fn has_say(&self, symbol: Symbol) -> bool {
        let Symbol::Parameter(at) = symbol else { return true };
        at < self.transition.inputs
            || self.transition.parameters[at].sources.iter().flatten().any(|&own| self.has_say(own))
    }

    fn pivot(&mut self, pivot: &Pivot, conjuncts: &[Condition]) {
        let Pivot { condition, words, .. } = pivot;
        if !condition.variables().into_iter().all(|&own| self.is_steerable(own)) {
            return self.restriction(pivot, conjuncts);
        }
        for holds in [true, false].into_iter().filter(|&holds| holds || pivot.is_counted) {
            // It decides where the whole would fail if it alone were the other way.
            let flipped =
                conjuncts.iter().map(|own| own.replacing(condition, &Value::Bool(!holds).into()));
            let changed: Vec<_> =
                flipped.zip(conjuncts).filter(|(new, old)| new != *old).map(|own| own.0).collect();
            let is_whole = holds && conjuncts.contains(condition);
            let decides = (!is_whole && !changed.is_empty()).then(|| Term::all(changed).negated());

            if pivot.is_optional && !is_whole {
                let side = if holds { condition.clone() } else { condition.clone().negated() };
                let result = if holds { "holds" } else { "fails" };
                let description = format!(
                    "{words} {result}{}",
                    if decides.is_some() { ", and that decides" } else { "" }
                );
                self.add(
                    [side].into_iter().chain(decides.clone()).collect(),
                    description,
                    Purpose::Case,
                    Duty::Owed,
                );
            }
            for (edge, place) in self.edges(condition, holds) {
                let conditions =
                    [edge.equation.clone()].into_iter().chain(decides.clone()).collect();
                let edge = Edge { decides: decides.clone(), ..edge };
                self.add(
                    conditions,
                    format!("{words}, {place}"),
                    Purpose::Boundary(edge),
                    Duty::Owed,
                );
            }
        }
    }

    /// The values nearest to where a comparison of numbers turns, on one side.
    fn edges(&self, condition: &Condition, holds: bool) -> Vec<(Edge, &'static str)> {
        let Term::Binary(operator, sides) = condition else { return Vec::new() };
        let difference = Term::binary(Operator::Subtract, sides[0].clone(), sides[1].clone());
        let Some(lattice) = self.lattice(&difference).filter(|own| own.stride != 0.into()) else {
            return Vec::new();
        };
        let at = |direction: i64, is_strict: bool| {
            let gap = lattice.gap_from_zero(direction, is_strict)?;
            let place = match gap.numer().signum() {
                0 => "on the limit",
                1 => "just above the limit",
                _ => "just below the limit",
            };
            let limit = Term::binary(Operator::Add, sides[1].clone(), Value::Number(gap).into());
            let equation =
                sides[0].clone().equals(limit.value(&|_| None).map_or(limit, Term::Const));
            let distance = Term::binary(
                Operator::Multiply,
                Value::integer(direction).into(),
                difference.clone(),
            );
            Some((Edge { equation, distance, step: lattice.stride, decides: None }, place))
        };
        let edges = match if holds { *operator } else { operator.opposite() } {
            Operator::Less => vec![at(-1, true)],
            Operator::AtMost => vec![at(-1, false)],
            Operator::Greater => vec![at(1, true)],
            Operator::AtLeast => vec![at(1, false)],
            Operator::Unequal => vec![at(-1, true), at(1, true)],
            _ => Vec::new(),
        };
        edges.into_iter().flatten().collect()
    }

    /// The values that a term takes. `None` if it is no number.
    fn lattice(&self, term: &Condition) -> Option<Lattice> {
        let grid = |stride| Some(Lattice { offset: 0.into(), stride });
        let slots = &self.model.specification.slots;
        match term {
            Term::Const(value) => Some(Lattice { offset: value.as_number()?, stride: 0.into() }),
            Term::Var(Symbol::State(slot)) => {
                slots[*slot].kind.is_number().then(|| self.model.lattice(*slot))
            }
            Term::Var(Symbol::Parameter(at)) => match &self.transition.parameters[*at] {
                own if !slots[own.slot].kind.is_number() => None,
                own => own
                    .definition
                    .as_ref()
                    .map_or(grid(slots[own.slot].unit()), |own| self.lattice(own)),
            },
            Term::Choice(_) => grid(1.into()),
            Term::Binary(operator, sides) => {
                self.lattice(&sides[0])?.combined(*operator, self.lattice(&sides[1])?)
            }
            Term::Logic(_) => None,
        }
    }

    /// Of the input whose first parameter is `at`. `present` says that its arrays have an element.
    fn ends(&mut self, shape: &Shape, at: usize, present: &[Condition]) {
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
