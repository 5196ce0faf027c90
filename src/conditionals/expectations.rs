//! What a case may expect: what its sentence states, and what is assumed where it is silent.

use std::collections::HashMap;

use super::cases::holds;
use super::graph::{Demand, Graph, Key};
use crate::plan::Keyword;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Expectation<'a> {
    Stated(bool),
    Assumed(bool),
    /// The rule with this ID fires in the case too, and demands the opposite of the assumption.
    Overruled(&'a str),
    /// The sentence only forbids the effect, and the rule with this ID is what produces it.
    ProducedBy(&'a str),
}

/// What all the rules of a project demand of each effect.
#[derive(Default)]
pub struct Rules<'a>(HashMap<Key<'a>, Vec<(&'a str, &'a Graph, Demand)>>);

impl<'a> Rules<'a> {
    pub fn add(&mut self, id: &'a str, graph: &'a Graph) {
        for &demand in &graph.demands {
            self.0.entry(graph.effects[demand.effect].key()).or_default().push((id, graph, demand));
        }
    }

    pub fn expectation(&self, graph: &'a Graph, case: &[bool], effect: usize) -> Expectation<'a> {
        let condition_holds = holds(&graph.condition, case);
        let own = || graph.demands.iter().filter(|demand| demand.effect == effect);
        if let Some(demand) = own().find(|demand| demand.condition_holds == condition_holds) {
            return Expectation::Stated(demand.occurs);
        }
        let all = self.0.get(&graph.effects[effect].key()).map_or(&[][..], Vec::as_slice);
        let assumed = !own().any(|demand| demand.occurs);
        let mut opposite = all.iter().filter(|(.., demand)| demand.occurs != assumed);
        if let Some((id, ..)) = opposite
            .find(|(_, other, demand)| value_in(other, graph, case) == Some(demand.condition_holds))
        {
            return Expectation::Overruled(id);
        }
        match all.iter().find(|(.., demand)| assumed && demand.occurs) {
            Some((id, ..)) => Expectation::ProducedBy(id),
            None => Expectation::Assumed(assumed),
        }
    }
}

/// The value of another rule's condition, as far as a case of `graph` settles it.
fn value_in(other: &Graph, graph: &Graph, case: &[bool]) -> Option<bool> {
    other.condition.evaluate(&|&cause| {
        let cause = &other.causes[cause];
        let set = graph.causes.iter().position(|own| own.key() == cause.key()).map(|own| case[own]);
        // Triggers of different requirements happen one at a time.
        set.or((cause.keyword == Keyword::When).then_some(false))
    })
}
