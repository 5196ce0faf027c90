//! Where no test can be on a boundary, one that is as near to it as can be found.

use std::sync::Arc;

use super::planner::{NEAR, Planner};
use super::{Duty, Edge, Fate, Goal, Purpose};
use crate::expression::{Number, Operator, Term, Value};
use crate::pickles::model::{Position, Transition};
use crate::pickles::search::{Aim, Limits};

const LIMITS: Limits = Limits { depth: 1000, work: 100_000, ..NEAR };
const MOST_SEARCHES: usize = 10;

struct Approach<'a> {
    transition: &'a Arc<Transition>,
    edge: &'a Edge,
}

impl Approach<'_> {
    fn aim(&self, operator: Operator, limit: Number) -> Aim {
        let compared = |operator, limit| {
            Term::binary(operator, self.edge.distance.clone(), Value::Number(limit).into())
        };
        let conditions = [compared(Operator::Greater, 0.into()), compared(operator, limit)];
        Aim::of(
            self.transition,
            Some(Term::all(conditions.into_iter().chain(self.edge.decides.clone()))),
        )
    }

    /// To be at most so many steps from the limit.
    fn within(&self, steps: i64) -> Option<Aim> {
        let limit =
            Operator::Multiply.apply(&Value::integer(steps), &Value::Number(self.edge.step));
        Some(self.aim(Operator::AtMost, limit.ok()?.as_number()?))
    }

    fn steps(&self, distance: Number) -> Option<i64> {
        let steps =
            Operator::Divide.apply(&Value::Number(distance), &Value::Number(self.edge.step));
        Some(steps.ok()?.as_float()?.ceil() as i64)
    }
}

impl Planner<'_> {
    /// Adds the goals. They are still open.
    pub fn add_nearest(&mut self) {
        for at in 0..self.goals.len() {
            let (goal, is_missed) =
                (&self.goals[at], matches!(self.fates[at], Fate::Impossible | Fate::Unreachable));
            let is_wanted = is_missed
                && goal.duty == Duty::Owed
                && self.is_taken(goal.aim.scenario())
                && self.searcher.spent < self.searcher.budget;
            let (Purpose::Boundary(edge), true) = (goal.purpose.clone(), is_wanted) else {
                continue;
            };
            let description = format!("{}, or as near to that as was found", goal.description);
            let approach = Approach { transition: &Arc::clone(&goal.aim.transition), edge: &edge };
            if let Some(distance) = self.least_distance(&approach) {
                let equation = edge.distance.clone().equals(Value::Number(distance));
                let purpose = Purpose::Boundary(Edge { equation, ..edge.clone() });
                self.add(Goal {
                    aim: approach.aim(Operator::Equal, distance),
                    description,
                    purpose,
                    duty: Duty::IfFound,
                });
            }
        }
    }

    /// Halves first for what the scenario itself allows, which is cheap, and then for what is reached.
    fn least_distance(&mut self, approach: &Approach) -> Option<Number> {
        let mut best = self.distance_found(approach, &approach.aim(Operator::AtLeast, 0.into()))?;
        let (mut missed, mut allowed) = (0, approach.steps(best)?);
        while missed + 1 < allowed {
            let half = missed.midpoint(allowed);
            *if self.searcher.needs_of(&approach.within(half)?).is_some() {
                &mut allowed
            } else {
                &mut missed
            } = half;
        }
        let mut next = allowed;
        for _ in 0..MOST_SEARCHES {
            if next <= missed || next >= approach.steps(best)? {
                break;
            }
            match self.distance_found(approach, &approach.within(next)?) {
                Some(found) => best = found,
                None => missed = next,
            }
            next = missed.midpoint(approach.steps(best)?);
        }
        Some(best)
    }

    fn distance_found(&mut self, approach: &Approach, aim: &Aim) -> Option<Number> {
        let (needs, mut position) = (self.searcher.needs_of(aim)?, Position::start(self.model));
        let moves = self.searcher.seek(&position, aim, &needs, LIMITS)?;
        let (last, way) = moves.split_last()?;
        way.iter().for_each(|own| position.advance(self.model, own));
        position.settle(last);
        approach.edge.distance.value(&|&own| position.value(&last.values, own)).ok()?.as_number()
    }
}
