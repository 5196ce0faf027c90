//! Puts a model's suite into the plan: what each requirement owes, what it lacks, and the tests.

use std::collections::HashMap;
use std::sync::Arc;

use indexmap::IndexSet;

use super::model::{MOST_COMPANIONS, Model};
use super::running::{Shared, Travel};
use super::search::LONGEST_WAY;
use super::suites::{self, Duty, Fate, Purpose, Suite};
use super::{check, writing};
use crate::config::Pickles;
use crate::plan::{Entry, Gap, Keyword, Obligation, Plan, Role, Test};
use crate::text::counted;

const TECHNIQUE: &str = "pickles";
/// Beyond this, a requirement's further reasons would only bury the first.
const MOST_GAPS: usize = 5;

/// Returns the IDs of the requirements for whose prose a scenario stands.
pub fn extend(plan: &mut Plan, models: Vec<Model>, settings: &Pickles) -> Vec<String> {
    let mut modelled = Vec::new();
    for model in models {
        let suite = suites::plan(&model, settings);
        let mut entries: HashMap<_, _> =
            plan.entries.iter_mut().map(|own| (own.requirement.id.clone(), own)).collect();
        for id in model.specification.scenarios.iter().flat_map(|own| &own.ids) {
            let Some(entry) = entries.get_mut(id) else { continue };
            entry.technique = Some(TECHNIQUE);
            if !entry.requirement.prose.is_empty() {
                entry.close_untested();
                modelled.push(id.clone());
            }
        }
        let obligations = obligations(&model, &suite);
        for obligation in obligations.iter().flatten() {
            entries
                .get_mut(&obligation.requirement)
                .into_iter()
                .for_each(|own| own.obligations.push(obligation.clone()));
        }
        note_shortfalls(&mut entries, &model, &suite);
        if !suite.is_settled {
            plan.notes.push(format!(
                "the smoke suite of {} is small, but was not shown to be the smallest",
                model.specification.document
            ));
        }

        let document = model.specification.document.clone();
        let shared = Arc::new(Shared::new(model, suite, obligations, settings.shrink));
        let tests = tests(&shared);
        if !tests.is_empty() {
            plan.views.insert(
                format!("{document}.tests.pickles"),
                Box::new({
                    let (shared, titles) = (
                        Arc::clone(&shared),
                        tests.iter().map(|own| own.title.clone()).collect::<Vec<_>>(),
                    );
                    move || {
                        writing::pickles(&shared.model, shared.suite.journeys.iter().zip(&titles))
                    }
                }),
            );
        }
        plan.tests.extend(tests);
    }
    modelled
}

/// For each goal. Only one that a test is planned to hit has any.
fn obligations(model: &Model, suite: &Suite) -> Vec<Vec<Obligation>> {
    let owed = |(goal, fate): (&suites::Goal, &Fate)| {
        let scenario = &model.specification.scenarios[goal.aim.scenario()];
        // A tag may be on scenarios of several files.
        let owner = if scenario.is_tagged {
            format!("{}, {}: ", model.specification.document, scenario.label())
        } else {
            String::new()
        };
        let obligation = |id: &String| Obligation {
            requirement: id.clone(),
            description: format!("{owner}{}", goal.description),
        };
        scenario.ids.iter().filter(|_| *fate == Fate::Planned).map(obligation).collect()
    };
    suite.goals.iter().zip(&suite.fates).map(owed).collect()
}

fn note_shortfalls(entries: &mut HashMap<String, &mut Entry>, model: &Model, suite: &Suite) {
    let scenarios = &model.specification.scenarios;
    let mut say = |at: usize, is_gap: bool, text: String| {
        for id in &scenarios[at].ids {
            let text = if scenarios[at].is_tagged {
                format!("{}: {text}", scenarios[at].label())
            } else {
                text.clone()
            };
            match entries.get_mut(id) {
                Some(entry) if is_gap && entry.gaps.len() < MOST_GAPS => {
                    entry.add_gap(Gap::Unreached(text))
                }
                Some(entry) if !is_gap && entry.notes.len() < MOST_GAPS => entry.add_note(text),
                _ => {}
            }
        }
    };
    for conflict in check::conflicts(model, false) {
        for [one, other] in [conflict.scenarios, [conflict.scenarios[1], conflict.scenarios[0]]] {
            say(
                one,
                true,
                format!(
                    "it contradicts {} for some input; run `cargo reqwalk check`",
                    scenarios[other].label()
                ),
            );
        }
    }
    let mut goals = vec![Vec::new(); scenarios.len()];
    for (goal, &fate) in suite.goals.iter().zip(&suite.fates).filter(|own| own.0.duty == Duty::Owed)
    {
        goals[goal.aim.scenario()].push((goal, fate));
    }
    for &at in &model.active {
        let switches =
            || goals[at].iter().filter(|own| own.0.purpose == Purpose::Switches).map(|own| own.1);
        if switches().all(|own| own == Fate::Impossible) {
            say(
                at,
                true,
                "no state and input meet its conditions; run `cargo reqwalk check`".to_owned(),
            );
        } else if switches().all(|own| own == Fate::Unreachable) {
            say(at, true, "no sequence of scenarios leads to it".to_owned());
        } else if scenarios[at].actions_of(Keyword::Then).next().is_none() {
            say(at, true, "it has no Then, so nothing is checked".to_owned());
        }
        if model.crowded.contains(&at) {
            say(
                at,
                true,
                format!(
                    "more than {MOST_COMPANIONS} other scenarios apply to its inputs, so it is judged without them"
                ),
            );
        }
        let left_out = goals[at].iter().filter(|own| own.1 == Fate::LeftOut).count();
        if left_out > 0 {
            say(at, true, format!("the smoke suite leaves out {}", counted(left_out, "case")));
        }
        let is_taken = switches().any(|own| own == Fate::Planned);
        for (goal, fate) in
            goals[at].iter().filter(|own| is_taken || own.0.purpose == Purpose::Switches)
        {
            let what = &goal.description;
            match fate {
                Fate::Open => say(
                    at,
                    true,
                    format!("no test found, though one may exist (raise pickles.budget): {what}"),
                ),
                Fate::TooFar => say(
                    at,
                    true,
                    format!(
                        "a test would take more than {LONGEST_WAY} scenarios, or the suite too many: {what}"
                    ),
                ),
                Fate::ByChance => say(
                    at,
                    false,
                    format!(
                        "not tested, since it takes one exact decimal of the system's choice: {what}"
                    ),
                ),
                Fate::Unreachable if is_taken && goal.aim.is_first == Some(true) => {
                    say(
                        at,
                        false,
                        "it is marked as initial, but the initial values do not allow it"
                            .to_owned(),
                    );
                }
                _ => {}
            }
        }
    }
}

fn tests(shared: &Arc<Shared>) -> Vec<Test> {
    let (specification, goals) = (&shared.model.specification, &shared.suite.goals);
    let (mut tests, mut walks, mut last_owner) = (Vec::new(), 0, None);
    for (at, journey) in shared.suite.journeys.iter().enumerate() {
        let (group, title) = match journey.owner.map(|own| &specification.scenarios[own]) {
            Some(scenario) => {
                let title = if scenario.title.is_empty() {
                    scenario.label()
                } else {
                    scenario.title.clone()
                };
                let first = journey.legs[0]
                    .goal
                    .filter(|_| last_owner == journey.owner)
                    .map(|own| &goals[own]);
                (
                    scenario.id(),
                    match first {
                        None => title,
                        Some(goal)
                            if goal.purpose == Purpose::Switches
                                && goal.aim.is_first != Some(false) =>
                        {
                            format!("{title}, with other inputs")
                        }
                        Some(goal) => format!("{title}: {}", goal.description),
                    },
                )
            }
            None => {
                walks += 1;
                (specification.document.as_str(), format!("sequence {walks}"))
            }
        };
        last_owner = journey.owner;
        let steps = writing::steps(&shared.model, journey);
        let owner = journey.owner.iter().flat_map(|&own| &specification.scenarios[own].ids);
        let moves = journey.moves().flat_map(|own| &specification.scenarios[own.scenario].ids);
        let requirements: IndexSet<_> = owner
            .chain(moves)
            .chain(steps.iter().flat_map(|own| &own.requirements))
            .cloned()
            .collect();
        let tags: IndexSet<_> = journey
            .moves()
            .flat_map(|own| &specification.scenarios[own.scenario].tags)
            .cloned()
            .collect();
        tests.push(Test {
            tags: tags.into_iter().collect(),
            requirements: requirements.into_iter().collect(),
            procedure: Arc::new(Travel { shared: Arc::clone(shared), journey: at }),
            role: if journey.owner.is_some() { Role::Scenario } else { Role::Walk },
            ..Test::named(group, &title, steps)
        });
    }
    tests
}
