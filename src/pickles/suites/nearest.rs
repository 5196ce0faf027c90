//! Where no test can be on a boundary, one that is as near to it as can be found.

use std::sync::Arc;

use super::planner::{NEAR, Planner};
use super::{Duty, Edge, Fate, Goal, Purpose};
use crate::expression::{Number, Operator, Term, Value};
use crate::pickles::model::Position;
use crate::pickles::search::{Aim, Limits};
use crate::pickles::specification::Condition;

const LIMITS: Limits = Limits { depth: 1000, work: 200_000, ..NEAR };
const MOST_HALVINGS: usize = 12;

impl Planner<'_> {
    /// Adds the goals. They are still open.
    pub fn add_nearest(&mut self) {
        for at in 0..self.goals.len() {
            let (goal, is_missed) =
                (&self.goals[at], matches!(self.fates[at], Fate::Impossible | Fate::Unreachable));
            let (Purpose::Boundary(edge), transition) =
                (goal.purpose.clone(), Arc::clone(&goal.aim.transition))
            else {
                continue;
            };
            // So near to where its conditions cannot be met, a system would have no choice left.
            let chooses =
                (0..transition.parameters.len()).any(|own| transition.is_free_output(own));
            if !is_missed
                || chooses
                || !self.is_taken(transition.scenario)
                || self.searcher.spent > self.budget
            {
                continue;
            }
            let description = format!("{}, or as near to that as was found", goal.description);
            let aim = |limit: Condition| {
                Aim::of(
                    &transition,
                    Some(Term::all([limit].into_iter().chain(edge.decides.clone()))),
                )
            };
            if let Some(distance) = self.least_distance(&edge, &aim) {
                let equation = edge.distance.clone().equals(Value::Number(distance));
                let purpose =
                    Purpose::Boundary(Edge { equation: equation.clone(), ..edge.clone() });
                self.add(Goal { aim: aim(equation), description, purpose, duty: Duty::IfFound });
            }
        }
    }

    fn least_distance(&mut self, edge: &Edge, aim: &dyn Fn(Condition) -> Aim) -> Option<Number> {
        let compared = |operator, limit| {
            Term::binary(operator, edge.distance.clone(), Value::Number(limit).into())
        };
        let beyond = || compared(Operator::Greater, 0.into());
        let mut best = self.distance_found(edge, &aim(beyond()))?;
        let mut missed = Number::from(0);
        for round in 0..MOST_HALVINGS {
            // Every other round asks only for something nearer, which ends the search where there is none.
            let half = Term::binary(
                Operator::Add,
                Value::Number(missed).into(),
                Value::Number(best).into(),
            );
            let half = Term::<()>::binary(Operator::Divide, half, Value::integer(2).into())
                .value(&|_| None)
                .ok()?
                .as_number()?;
            let is_halving = round % 2 == 0;
            let limit = if is_halving {
                compared(Operator::AtMost, half)
            } else {
                compared(Operator::Less, best)
            };
            match self.distance_found(edge, &aim(Term::all([beyond(), limit]))) {
                // Between two decimals there is always another.
                Some(found) if found.denom() <= best.denom().max(edge.step.denom()) => best = found,
                _ if is_halving => missed = half,
                _ => break,
            }
        }
        Some(best)
    }

    fn distance_found(&mut self, edge: &Edge, aim: &Aim) -> Option<Number> {
        let (needs, mut position) = (self.searcher.needs_of(aim)?, Position::start(self.model));
        let moves = self.searcher.seek(&position, aim, &needs, LIMITS)?;
        let (last, way) = moves.split_last()?;
        way.iter().for_each(|own| position.advance(self.model, own));
        position.settle(last);
        edge.distance.value(&|&own| position.value(&last.values, own)).ok()?.as_number()
    }
}
