//! What the tests of each scenario are to show.

use std::collections::HashMap;

use super::boundaries;
use crate::expression::Number;
use crate::pickles::model::Model;
use crate::pickles::search::Aim;
use crate::pickles::specification::Condition;

pub struct Goal {
    pub aim: Aim,
    /// No other goal of its scenario has the same.
    pub description: String,
    pub purpose: Purpose,
    pub duty: Duty,
}

#[derive(Clone, PartialEq)]
pub enum Purpose {
    /// The scenario's chain, entered by one of its first switches.
    Switches,
    Boundary(Edge),
    Case,
    Pair,
}

#[derive(Clone, PartialEq)]
pub struct Edge {
    pub equation: Condition,
    /// How far a value is from the limit, on the side of the edge.
    pub distance: Condition,
    /// That between two values.
    pub step: Number,
    /// That the comparison is the one on which the whole turns.
    pub decides: Option<Condition>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Duty {
    /// Unless it is shown to be out of reach, the scenario is not verified without it.
    Owed,
    /// The same, once a short way to it is found.
    IfNear,
    /// The same, once any is.
    IfFound,
    /// It is tried if it is near, but is no obligation.
    Spare,
}

pub fn all(model: &Model) -> Vec<Goal> {
    let mut goals = Vec::new();
    for &scenario in &model.active {
        let transition = &model.transitions[scenario];
        let switches = |is_first, description: &str| Goal {
            aim: Aim { is_first, ..Aim::of(transition, None) },
            description: description.to_owned(),
            purpose: Purpose::Switches,
            duty: Duty::Owed,
        };
        if model.has_start && transition.may_start {
            goals.push(switches(Some(true), "its switches, from the start"));
            goals.push(switches(Some(false), "its switches, after another scenario"));
        } else {
            goals.push(switches(None, "its switches"));
        }
        let mut counts = HashMap::new();
        for mut goal in boundaries::of(model, scenario) {
            let count =
                counts.entry(goal.description.clone()).and_modify(|own| *own += 1).or_insert(1);
            goal.description.extend((*count > 1).then(|| format!(" ({count})")));
            goals.push(goal);
        }
    }
    goals
}

pub fn pairs(model: &Model) -> impl Iterator<Item = Goal> {
    model.active.iter().flat_map(move |&second| {
        model.active.iter().map(move |&first| Goal {
            aim: Aim { after: Some(first), ..Aim::of(&model.transitions[second], None) },
            description: format!("right after {}", model.specification.scenarios[first].label()),
            purpose: Purpose::Pair,
            duty: Duty::Owed,
        })
    })
}
