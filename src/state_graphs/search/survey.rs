//! Settles for each goal that a walk reaches it, that none can, or that the budget ran out.

use std::collections::BTreeSet;

use fnv::{FnvHashMap, FnvHashSet};

use super::directed::{Order, approach};
use super::{Goal, ROOT, Space};
use crate::state_graphs::graph::{Element, Graph, Walk};
use crate::text::one_line;

/// The share of the budget that one search may spend is one in this many.
const SHARES: usize = 10;

pub struct Survey {
    /// A state, a move from it that covers the goal, and the edges of the walk that they make.
    witnesses: FnvHashMap<Goal, (usize, Element, usize)>,
    /// Neither found nor ruled out.
    open: BTreeSet<Goal>,
    /// For each vertex, whether edges lead to it.
    is_connected: Vec<bool>,
    budget: usize,
}

impl Survey {
    /// `budget` counts the moves to try, beyond those that the graph needs without its variables.
    pub fn new(space: &mut Space, budget: usize) -> Self {
        let graph = space.graph;
        let mut bare =
            Space::loose(graph, space.has_pairs, vec![false; graph.program.variables.len()]);
        let open = all_goals(&mut bare, usize::MAX).unwrap_or_default().into_iter().collect();
        let starts: Vec<_> = graph.starts.iter().map(|&start| graph.end_of(start)).collect();
        let mut survey = Self {
            witnesses: FnvHashMap::default(),
            open,
            is_connected: graph.topology.reached_from(&starts),
            budget,
        };

        let share = bare.effort + budget / SHARES;
        let next = survey.spread(space, ROOT, share);
        survey.rule_out(space, share, budget);
        survey.seek(space, share, bare.effort + budget);
        survey.spread(space, next, bare.effort + budget / 2);
        survey
    }

    /// Records what the moves from a state cover.
    fn expand(&mut self, space: &mut Space, state: usize) {
        for &(chosen, _) in space.successors(state).iter() {
            for goal in space.goals(state, chosen) {
                if self.open.remove(&goal) {
                    let edges = space.edges_to(state) + usize::from(chosen.edge().is_some());
                    self.witnesses.insert(goal, (state, chosen, edges));
                }
            }
        }
    }

    /// Takes the states in the order of their finding, from `next` on. Returns where it stopped.
    fn spread(&mut self, space: &mut Space, mut next: usize, effort: usize) -> usize {
        let limit = space.effort + effort;
        while next < space.known_states() && !self.open.is_empty() && space.effort <= limit {
            self.expand(space, next);
            next += 1;
        }
        if next == space.known_states() && !space.is_cut {
            self.open.clear();
        }
        next
    }

    /// What even a looser space lacks, no walk has. Few variables keep such a space small.
    fn rule_out(&mut self, space: &Space, share: usize, mut budget: usize) {
        let program = &space.graph.program;
        let guards = self
            .frontier(space.graph)
            .into_iter()
            .filter_map(|(_, edge)| program.guards[edge].as_ref());
        let mut choices = indexmap::IndexSet::new();
        for read in guards.map(|guard| guard.variables()) {
            choices.extend(read.iter().map(|&variable| program.feeding([variable])));
            choices.insert(program.feeding(read));
        }
        choices.insert(program.guarding());
        for followed in choices {
            if self.open.is_empty() || budget == 0 {
                return;
            }
            let mut loose = Space::loose(space.graph, space.has_pairs, followed);
            if let Some(possible) = all_goals(&mut loose, share) {
                self.open.retain(|goal| possible.contains(goal));
            }
            budget = budget.saturating_sub(loose.effort);
        }
    }

    /// The open goals that only a guard keeps from what has been found, each with its edge.
    fn frontier(&self, graph: &Graph) -> Vec<(Goal, usize)> {
        let is_found = |element| self.witnesses.contains_key(&Goal::Visit(element));
        let is_beside_found =
            |vertex| is_found(Element::Vertex(vertex)) || graph.topology.twin(vertex).is_some();
        let edge_of = |&goal: &Goal| match goal {
            Goal::Visit(Element::Edge(edge))
                if graph.edges[edge].source.is_some_and(is_beside_found) =>
            {
                Some((goal, edge))
            }
            Goal::Pair(first, second) if is_found(Element::Edge(first)) => Some((goal, second)),
            _ => None,
        };
        self.open.iter().filter_map(edge_of).collect()
    }

    /// Heads for each guard on the frontier in turn, and for all of them again after a success.
    fn seek(&mut self, space: &mut Space, share: usize, budget: usize) {
        let (graph, limit) = (space.graph, space.effort + budget);
        let mut tried = FnvHashSet::default();
        while space.effort < limit
            && let Some((goal, edge)) =
                self.frontier(graph).into_iter().find(|&(goal, _)| tried.insert(goal))
        {
            let seeds: BTreeSet<_> = self.witnesses.values().map(|&(state, ..)| state).collect();
            let seeds: Vec<_> = seeds.into_iter().collect();
            let found_before = self.witnesses.len();
            space.effort += found_before + self.open.len();
            let guard = graph.program.guards[edge].as_ref();
            for (guard, order) in
                guard.into_iter().flat_map(|guard| [(guard, Order::Near), (guard, Order::Novel)])
            {
                let effort = share.max(limit.saturating_sub(space.effort) / 2);
                approach(space, guard, &seeds, (order, effort), |space, state| {
                    self.expand(space, state);
                    !self.open.contains(&goal)
                });
            }
            self.look_behind(space, goal, share);
            if self.witnesses.len() > found_before {
                tried.clear();
            }
        }
    }

    /// Finds what lies near behind a goal that has just been found.
    fn look_behind(&mut self, space: &mut Space, goal: Goal, share: usize) {
        let first = match goal {
            Goal::Pair(first, _) if self.open.contains(&goal) => Goal::Visit(Element::Edge(first)),
            _ => goal,
        };
        let Some(&(state, chosen, _)) = self.witnesses.get(&first) else { return };
        let mut states = indexmap::IndexSet::<usize>::from_iter(space.after(state, chosen));
        let (mut next, mut limit) = (0, space.effort + share / SHARES);
        while next < states.len() && !self.open.is_empty() && space.effort <= limit {
            let open_before = self.open.len();
            self.expand(space, states[next]);
            if self.open.len() < open_before {
                limit = space.effort + share / SHARES;
            }
            states.extend(space.successors(states[next]).iter().map(|&(_, after)| after));
            next += 1;
        }
    }

    pub fn is_found(&self, goal: Goal) -> bool {
        self.witnesses.contains_key(&goal)
    }

    /// The edges of its witness.
    pub fn length(&self, goal: Goal) -> Option<usize> {
        self.witnesses.get(&goal).map(|&(.., edges)| edges)
    }

    pub fn is_within(&self, goal: Goal, longest: Option<usize>) -> bool {
        self.length(goal).is_some_and(|length| longest.is_none_or(|longest| length <= longest))
    }

    pub fn is_ruled_out(&self, goal: Goal) -> bool {
        !self.is_found(goal) && !self.open.contains(&goal)
    }

    /// A walk whose last move covers it.
    pub fn witness(&self, space: &Space, goal: Goal) -> Option<Walk> {
        let &(state, chosen, _) = self.witnesses.get(&goal)?;
        Some([space.path_to(state), vec![chosen]].concat())
    }

    /// For a goal that was not found.
    pub fn obstacle(&self, graph: &Graph, goal: Goal) -> String {
        if self.open.contains(&goal) {
            return format!(
                "search budget spent: {} moves did not find a way; walks.budget raises that",
                self.budget
            );
        }
        let (vertex, guard) = match goal {
            Goal::Visit(element) if graph.label(element).is_blocked => {
                return "blocked in the model".to_owned();
            }
            Goal::Visit(Element::Vertex(vertex)) => (Some(vertex), None),
            Goal::Visit(Element::Edge(edge)) | Goal::Pair(_, edge) => {
                (graph.edges[edge].source, graph.edges[edge].guard.as_ref())
            }
        };
        let Some(vertex) = vertex else {
            return "proved unreachable: it has no source and is not the start".to_owned();
        };
        let name = graph.vertices[vertex].label.shown();
        let is_stood_on = |own| self.is_found(Goal::Visit(Element::Vertex(own)));
        let why = match (goal, guard) {
            _ if !self.is_connected[vertex] => format!("no edge leads from the start to {name}"),
            (Goal::Pair(..), _) => {
                "the guards never let the second edge follow the first".to_owned()
            }
            (_, Some(guard))
                if is_stood_on(vertex) || graph.topology.twin(vertex).is_some_and(is_stood_on) =>
            {
                format!("its guard `{}` never holds at {name}", one_line(guard))
            }
            _ if graph.topology.twin(vertex).is_some_and(is_stood_on) => {
                format!("only a jump leads to {name}, and no edge from there is open")
            }
            _ => format!("guards close every way to {name}"),
        };
        format!("proved unreachable: {why}")
    }
}

/// `None` if the space is too large to go through.
fn all_goals(space: &mut Space, effort: usize) -> Option<FnvHashSet<Goal>> {
    let mut goals = FnvHashSet::default();
    let mut state = ROOT;
    while state < space.known_states() {
        for &(chosen, _) in space.successors(state).iter() {
            goals.extend(space.goals(state, chosen));
        }
        if space.effort > effort || space.is_cut {
            return None;
        }
        state += 1;
    }
    Some(goals)
}
