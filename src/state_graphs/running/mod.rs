//! Walks as tests of the plan.

mod procedure;
mod saved;
mod script;
mod shrink;

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use indexmap::IndexSet;

pub use saved::FOLDER as FAILURES;
#[cfg(feature = "cli")]
pub use script::steps;

use procedure::{Route, Walking};

use super::StateGraphs;
use super::generators::{Choice, Criterion, Settings, Spec, Strategy, generate};
use super::graph::{Element, Graph, Walk};
use super::search::Goal;
use crate::config::Config;
use crate::error::{Error, Result};
use crate::plan::{Entry, Gap, Keyword, Plan, Role, Test};

const TECHNIQUE: &str = "state-graph";
/// Beyond this, a requirement's further reasons would only bury the first.
const MOST_GAPS: usize = 5;

/// `failures` are the folders of saved failures, each with the name that messages give it. New
/// ones go into the last. Returns the IDs of the written requirements that a drawn model tests.
pub fn extend(
    plan: &mut Plan,
    found: StateGraphs,
    config: &Config,
    failures: &[(PathBuf, String)],
) -> Result<Vec<String>> {
    let positions = plan
        .entries
        .iter()
        .enumerate()
        .map(|(at, entry)| (entry.requirement.id.clone(), at))
        .collect();
    let mut planner = Planner {
        plan,
        positions,
        config,
        failures: failures.last().cloned(),
        drawn_for: Vec::new(),
    };
    for entry in planner.plan.entries.iter_mut().filter(|own| !own.requirement.scenarios.is_empty())
    {
        entry.technique = Some(TECHNIQUE);
    }
    for merge in &found.merges {
        merge.requirements.iter().for_each(|id| planner.entry(id).add_note(merge.message.clone()));
    }
    planner.plan.warnings.extend(found.doubts.iter().map(ToString::to_string));

    let graphs: Vec<_> = found.graphs.into_iter().map(Arc::new).collect();
    graphs.iter().try_for_each(|graph| planner.cover(graph))?;
    for (id, why) in found.gaps {
        planner.entry(&id).add_gap(Gap::Untested(why));
    }
    let mut replays = Vec::new();
    for failure in saved::load(failures)? {
        match graphs.iter().find_map(|graph| Some((graph, failure.walk_in(graph)?))) {
            Some((graph, walk)) => replays.extend(planner.replay(graph, walk, &failure.name)?),
            None => planner.plan.warnings.push(format!(
                "{} is not replayed, since its walk is no longer in the model; delete it",
                failure.file
            )),
        }
    }
    planner.plan.tests.splice(0..0, replays);
    Ok(planner.drawn_for)
}

struct Planner<'a> {
    plan: &'a mut Plan,
    positions: HashMap<String, usize>,
    config: &'a Config,
    failures: Option<(PathBuf, String)>,
    drawn_for: Vec<String>,
}

impl Planner<'_> {
    fn entry(&mut self, id: &str) -> &mut Entry {
        &mut self.plan.entries[self.positions[id]]
    }

    fn cover(&mut self, graph: &Arc<Graph>) -> Result<()> {
        let is_waived =
            |id: &Option<String>| id.as_ref().is_some_and(|id| self.config.waiver(id).is_some());
        if graph.models.iter().all(|model| is_waived(&model.requirement)) {
            return Ok(());
        }
        self.add_obligations(graph);
        let settings = Settings::of(self.config);
        let covering = generate(graph, &self.spec(graph)?, &settings)?;
        let mut walks = covering.walks;
        if graph.models.iter().any(|model| !model.predefined_path.is_empty()) {
            let path =
                generate(graph, &Spec::of(Strategy::Predefined, Criterion::PathEnd), &settings)?
                    .walks;
            walks.extend(path.into_iter().filter(|walk| !walks.contains(walk)).collect::<Vec<_>>());
        }
        for (goal, why) in covering.uncovered {
            let Goal::Visit(element) = goal else { continue };
            for id in script::owners(graph, element) {
                let entry = self.entry(id);
                if entry.gaps.len() < MOST_GAPS {
                    entry.add_gap(Gap::Unreached(format!("{why} ({})", graph.describe(element))));
                }
            }
        }

        let first = self.plan.tests.len();
        let mut counts = HashMap::new();
        for walk in walks {
            let mut test = self.test(graph, &walk, Role::Walk)?;
            let Some(id) = test.requirements.first().cloned() else { continue };
            let group = graph.models[graph.label(walk[0]).model].requirement.clone();
            let named = match (group, test.steps.iter().find(|step| step.keyword == Keyword::When))
            {
                (None, event) if test.requirements.len() == 1 => {
                    test.role = Role::Scenario;
                    Test::named(
                        &id,
                        event.or(test.steps.last()).map_or("walk", |step| &step.text),
                        Vec::new(),
                    )
                }
                (group, _) => {
                    let group =
                        group.unwrap_or_else(|| self.entry(&id).requirement.document.clone());
                    let count =
                        counts.entry(group.clone()).and_modify(|count| *count += 1).or_insert(1);
                    Test::named(&group, &format!("walk {count}"), Vec::new())
                }
            };
            self.plan.tests.push(Test { name: named.name, title: named.title, ..test });
        }
        let exploration = self.exploration(graph, &self.plan.tests[first..], settings);
        self.plan.tests.extend(exploration);
        Ok(())
    }

    fn add_obligations(&mut self, graph: &Graph) {
        let is_drawn = graph.models[0].requirement.is_some();
        for element in graph.elements() {
            let is_checked = [element, Element::Vertex(graph.end_of(element))].iter().any(|&own| {
                graph.label(own).steps.iter().any(|step| is_drawn || step.keyword == Keyword::Then)
            });
            for obligation in script::obligations(graph, element) {
                let is_tagged = graph.label(element).requirements.contains(&obligation.requirement);
                let entry = &mut self.plan.entries[self.positions[&obligation.requirement]];
                entry.technique.get_or_insert(TECHNIQUE);
                if is_drawn && !entry.requirement.prose.is_empty() {
                    entry.close_untested();
                    self.drawn_for.push(obligation.requirement.clone());
                }
                if is_tagged && !is_checked && (is_drawn || matches!(element, Element::Edge(_))) {
                    entry.add_gap(Gap::Unreached(format!(
                        "no step checks {}",
                        graph.describe(element)
                    )));
                }
                entry.obligations.push(obligation);
            }
        }
    }

    fn spec(&self, graph: &Graph) -> Result<Spec> {
        let Some(written) = &self.config.walks.generator else {
            return Choice::optimal().for_graph(graph);
        };
        let located = |error| self.config.locate(error, written);
        let spec = Choice::parse(written.get_ref())
            .and_then(|choice| choice.for_graph(graph))
            .map_err(located)?;
        if spec.criteria().any(|own| matches!(own, Criterion::Seconds(_) | Criterion::Never)) {
            let message = "the walks in the features cannot depend on a time, or be endless";
            return Err(located(Error::new(
                message,
                "use length(n), or walks.explore = n for random exploration",
            )));
        }
        Ok(spec)
    }

    fn walking(&self, graph: &Arc<Graph>, route: Route) -> Arc<Walking> {
        Arc::new(Walking {
            graph: Arc::clone(graph),
            route,
            most_runs: self.config.walks.shrink,
            failures: self.failures.clone(),
        })
    }

    /// Without a name yet.
    fn test(&self, graph: &Arc<Graph>, walk: &Walk, role: Role) -> Result<Test> {
        let strides = script::strides(graph, walk, false)?;
        let elements: IndexSet<_> =
            strides.iter().flat_map(|stride| stride.elements.iter().copied()).collect();
        let whole = graph.models[graph.label(walk[0]).model].requirement.iter();
        let requirements: IndexSet<_> = whole
            .chain(elements.iter().flat_map(|&own| script::owners(graph, own)))
            .cloned()
            .collect();
        let route = if role == Role::Replay {
            Route::Saved(walk.clone())
        } else {
            Route::Planned(walk.clone())
        };
        Ok(Test {
            requirements: requirements.into_iter().collect(),
            procedure: self.walking(graph, route),
            role,
            ..Test::named("", "", strides.into_iter().flat_map(|stride| stride.steps).collect())
        })
    }

    /// It has the steps and the requirements of the walks that cover the graph.
    fn exploration(
        &self,
        graph: &Arc<Graph>,
        covering: &[Test],
        settings: Settings,
    ) -> Option<Test> {
        let edges =
            Some(self.config.walks.explore()).filter(|&edges| edges > 0 && !covering.is_empty())?;
        let mut seen = HashSet::new();
        let steps = covering.iter().flat_map(|test| &test.steps);
        let steps = steps
            .filter(|&step| seen.insert((step.keyword, &step.text, &step.requirements)))
            .cloned()
            .collect();
        let requirements: IndexSet<_> =
            covering.iter().flat_map(|test| &test.requirements).cloned().collect();
        let model = &graph.models[graph.label(graph.starts[0]).model];
        Some(Test {
            requirements: requirements.into_iter().collect(),
            procedure: self.walking(graph, Route::Drawn { edges, settings }),
            role: Role::Exploration,
            ..Test::named(model.requirement.as_ref().unwrap_or(&model.name), "exploration", steps)
        })
    }

    /// It counts for the requirements of its last move.
    fn replay(&self, graph: &Arc<Graph>, walk: Walk, name: &str) -> Result<Option<Test>> {
        let last =
            script::strides(graph, &walk, false)?.pop().into_iter().flat_map(|stride| stride.steps);
        let requirements: IndexSet<_> = last.flat_map(|step| step.requirements).collect();
        let Some(id) = requirements.first().filter(|id| self.config.waiver(id).is_none()) else {
            return Ok(None);
        };
        let named = Test::named(id, &format!("saved failure {name}"), Vec::new());
        let test = self.test(graph, &walk, Role::Replay)?;
        Ok(Some(Test {
            name: named.name,
            title: named.title,
            requirements: requirements.into_iter().collect(),
            ..test
        }))
    }
}

#[cfg(test)]
mod tests;
