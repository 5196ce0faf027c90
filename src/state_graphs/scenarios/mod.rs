//! From Given-When-Then to a state graph.

mod additions;
mod chain;
mod doubts;
mod formula;
mod meaning;
mod phrases;
mod states;
mod transitions;
mod variables;

use std::collections::HashMap;

#[cfg(feature = "cli")]
pub use meaning::meaning;

use chain::Chain;
use phrases::Draft;
use states::States;
use transitions::{Definition, Parts};

use super::graph::{Element, Graph};
use super::{Options, StateGraphs};
use crate::config::Config;
use crate::error::{Error, Result};
use crate::plan::Step;
use crate::requirement::Requirement;

/// Adds one graph for all the scenarios, so that those of different documents chain too.
pub fn add(
    found: &mut StateGraphs,
    requirements: &[Requirement],
    config: &Config,
    options: &Options,
) -> Result<()> {
    let tested = requirements.iter().filter(|own| config.waiver(&own.id).is_none());
    let drafts: Vec<_> = tested
        .flat_map(|own| own.scenarios.iter().map(move |scenario| Draft::new(own, scenario)))
        .collect();
    let parts = transitions::sort(&drafts);
    let mut uses = Vec::new();
    for (requirement, transition) in &parts.transitions {
        let named =
            transition.then.iter().filter(|(_, names_state)| *names_state).map(|(step, _)| step);
        uses.extend(transition.given.iter().chain(named).map(|step| (*requirement, step)));
    }
    let states = States::new(&uses, config, options.is_whole)?;
    let mut chain = chain::chain(&parts.transitions, &states);
    parts
        .additions
        .iter()
        .try_for_each(|addition| additions::attach(&mut chain, &states, addition))?;
    let (targets, steps) = chain.joints();
    (found.merges, found.doubts) = (states.merges(), doubts::doubts(&states, &targets, &steps));
    found.gaps.clone_from(&parts.gaps);
    let setups = define(&mut chain, &parts, &mut found.gaps)?;

    let Some((first, _)) = parts.transitions.first() else { return Ok(()) };
    let mut model = chain.model;
    (model.name, model.place, model.start) =
        (first.document.clone(), first.span.to_string(), Some(Element::Vertex(0)));
    let mut graph = Graph::new(vec![model])?;
    found.choose_start(&mut graph, options, |own| matches!(own, Element::Vertex(_)));
    graph.start_everywhere();
    set_up_starts(&mut graph, setups);
    found.graphs.push(graph);
    Ok(())
}

/// Gives the variables their start values. Returns the steps that a walk needs at its start,
/// each with an edge that needs it.
fn define(
    chain: &mut Chain,
    parts: &Parts,
    gaps: &mut Vec<(String, String)>,
) -> Result<Vec<(usize, Step)>> {
    let backgrounds = parts.transitions.iter().zip(&chain.edges);
    let mut setups: Vec<_> = backgrounds
        .flat_map(|((_, own), &edge)| own.background.iter().map(move |step| (edge, step.clone())))
        .collect();
    let model = &mut chain.model;
    let mut users = HashMap::<_, Vec<usize>>::new();
    for (index, edge) in model.edges.iter().enumerate() {
        let codes = edge
            .guard
            .iter()
            .chain(&edge.label.actions)
            .chain(&model.vertices[edge.target].label.actions);
        codes
            .flat_map(|code| variables::names(code))
            .for_each(|name| users.entry(name.to_owned()).or_default().push(index));
    }
    for ((requirement, _), &edge) in parts.transitions.iter().zip(&chain.edges) {
        users.entry(format!("@{}", requirement.id)).or_default().push(edge);
    }

    // A requirement that is only a definition goes before a Given in a scenario.
    let mut definitions: Vec<_> = parts.definitions.iter().collect();
    definitions.sort_by_key(|own| !own.stands_alone);
    let mut firsts = HashMap::<&str, &Definition>::new();
    for definition @ Definition { requirement, variables, code, step, stands_alone } in definitions
    {
        let first = *firsts.entry(&variables[0]).or_insert(definition);
        let is_first = std::ptr::eq(first, definition);
        if first.code.replace(' ', "") != code.replace(' ', "") {
            if *stands_alone {
                let error = Error::new(
                    format!("{} has two start values", variables[0]),
                    "delete one, or rename one of the variables",
                );
                return Err(error.at(&first.requirement.span).at(&requirement.span));
            }
            continue;
        }
        model.actions.extend(is_first.then(|| code.clone()));
        let own = format!("@{}", requirement.id);
        let edges: Vec<_> = variables
            .iter()
            .chain([&own])
            .filter_map(|name| users.get(name))
            .flatten()
            .copied()
            .collect();
        for &edge in edges.iter().filter(|_| is_first || *stands_alone) {
            let step = step
                .iter()
                .map(|step| Step { requirements: vec![requirement.id.clone()], ..step.clone() });
            setups.extend(step.map(|step| (edge, step)));
            if *stands_alone {
                chain::add_steps(&mut model.edges[edge].label, Vec::new(), false, &requirement.id);
            }
        }
        if edges.is_empty() {
            gaps.push((requirement.id.clone(), format!("no transition uses {}", variables[0])));
        }
    }
    Ok(setups)
}

/// Backgrounds and start values come before a start's own Given steps.
fn set_up_starts(graph: &mut Graph, setups: Vec<(usize, Step)>) {
    let parts = graph.topology.parts();
    let mut by_part = HashMap::<_, Vec<Step>>::new();
    for (edge, step) in setups {
        let steps = by_part.entry(parts[graph.edges[edge].target]).or_default();
        if !steps.iter().any(|own| own.is_like(&step)) {
            steps.push(step);
        }
    }
    for vertex in graph.starts.iter().map(|&start| graph.end_of(start)).collect::<Vec<_>>() {
        let setup = &mut graph.vertices[vertex].setup;
        let common = by_part.get(&parts[vertex]).into_iter().flatten();
        let before: Vec<_> =
            common.filter(|step| !setup.iter().any(|own| own.is_like(step))).cloned().collect();
        setup.splice(0..0, before);
    }
}

#[cfg(test)]
mod tests;
