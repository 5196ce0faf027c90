//! What all generators share while they run.

use super::Settings;
use super::dice::Dice;
use super::progress::Progress;
use super::targets::Targets;
use crate::state_graphs::graph::Element;
use crate::state_graphs::search::{Goal, ROOT, Space, Survey};

/// No run has more, whatever its generators.
pub const MOST_MOVES: usize = 2_000_000;

pub struct Walker<'a> {
    pub space: Space<'a>,
    pub survey: Survey,
    pub settings: &'a Settings,
    pub targets: Targets,
    pub progress: Progress,
    pub dice: Dice,
}

impl Walker<'_> {
    pub fn goes_on(&self) -> bool {
        !self.progress.is_over(&self.targets) && self.progress.edges < MOST_MOVES
    }

    pub fn wants(&self, goal: Goal) -> bool {
        self.progress.wants(goal, &self.targets)
            && self.survey.is_within(goal, self.settings.longest)
    }

    pub fn wanted(&self) -> impl Iterator<Item = Goal> {
        self.targets.goals.keys().copied().filter(|&goal| self.wants(goal))
    }

    /// How many more edges the present walk may take.
    pub fn room(&self) -> usize {
        self.settings.longest.map_or(usize::MAX, |longest| longest - self.progress.edges_in_walk)
    }

    /// Until the stop condition is met, which may be on the way.
    pub fn follow(&mut self, route: &[Element]) {
        for &chosen in route {
            if self.goes_on() {
                self.progress.take(chosen, &mut self.space, &self.targets);
            }
        }
    }

    /// The shortest way on from here that covers something which is wanted.
    pub fn nearest(&mut self) -> Option<Vec<Element>> {
        let turn = self.dice.roll();
        self.nearest_of(turn, None)
    }

    /// With `only`, no other goal will do.
    pub fn nearest_of(&mut self, turn: usize, only: Option<Goal>) -> Option<Vec<Element>> {
        let graph = self.space.graph;
        let states = graph.vertices.len() + graph.edges.len() + self.settings.budget / 50;
        let starts_on_vertex =
            self.progress.state == ROOT && matches!(graph.starts[..], [Element::Vertex(_), ..]);
        let bounds = (self.room().saturating_add(starts_on_vertex.into()), states);
        let is_wanted = |goal| {
            only.map_or_else(|| self.progress.wants(goal, &self.targets), |only| only == goal)
        };
        self.space.nearest(self.progress.state, bounds, turn, |space, state, chosen| {
            space.goals(state, chosen).any(is_wanted)
        })
    }
}
