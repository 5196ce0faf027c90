//! The report on one run: a row for each requirement, and the totals. It is also report.json.
//!
//! The `Plan` has an *entry* for each requirement, and all tests. `Results` has the outcomes that a
//! run recorded, and a `Scenario` is a test with its outcome. A *finding* is what stops a build. A
//! *waived* requirement is excused from testing. *Undefined* means that a step has no code yet, and
//! *inconclusive* that a sample was too small to tell.

use std::collections::{HashMap, HashSet};

use serde::Serialize;

use super::changes::Changes;
use super::files::VERSION;
use super::gate::Gate;
use super::mark::Mark;
use super::provenance::Provenance;
use super::results::Results;
use super::row::Row;
use super::scenario::Scenario;
use super::status::Status;
use crate::plan::{Entry, Outcome, Plan, Role, Test, Verdict};
use crate::project::Project;

#[derive(Serialize)]
pub struct Report {
    version: u32,
    #[serde(skip)]
    pub(super) project: String,
    #[serde(flatten)]
    pub(super) provenance: Option<Provenance>,
    /// Every scenario has a result.
    pub complete: bool,
    pub scenarios: usize,
    pub scenarios_run: usize,
    /// How many results were left out, since their requirement or scenario has changed.
    pub stale_results: usize,
    pub gate: Option<Gate>,
    /// The gates for SHOULD and MAY.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lower_gates: Vec<Gate>,
    /// Whether checks are probed, where a requirement does not say otherwise.
    pub probes: bool,
    /// Of the tests that rest on a sample, the share for which it was adequate.
    pub adequacy: Option<f64>,
    /// They are in the order of the plan's entries.
    pub requirements: Vec<Row>,
    /// Hand-written scenarios that carry no requirement's ID, and such ordinary tests if they failed.
    pub other_scenarios: Vec<Scenario>,
    pub warnings: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub changes: Option<Changes>,
    #[serde(skip)]
    ignores_undefined: bool,
    #[serde(skip)]
    ignores_inconclusive: bool,
}

impl Report {
    /// Works out each requirement's status and the totals from the `results` of the plan's tests.
    /// `project` gives the name and the settings. The caller fills in any `changes`.
    pub fn new(plan: &Plan, results: &Results, project: &Project) -> Self {
        let config = &project.config;
        let (mut scenarios, mut by_id) = scenarios(plan, results);
        let row = |entry: &Entry| {
            let scenarios = by_id.remove(entry.requirement.id.as_str()).unwrap_or_default();
            Row::new(entry, scenarios, plan, !results.lacks_harness, config)
        };
        let requirements: Vec<_> = plan.entries.iter().map(row).collect();
        // A test that is a mere suggestion for each of its requirements is no part of the run.
        let has_no_requirement = |scenario: &Scenario| scenario.test(plan).requirements.is_empty();
        let mut counts = vec![false; plan.tests.len()];
        requirements
            .iter()
            .flat_map(|row| &row.scenarios)
            .for_each(|scenario| counts[scenario.position] = true);
        // An excerpt of the plan may have tests without their requirements.
        if !requirements.is_empty() {
            scenarios.retain(|scenario| counts[scenario.position] || has_no_requirement(scenario));
        }
        let scenarios_run = scenarios.iter().filter(|scenario| scenario.verdict.is_some()).count();
        // Only a test that rests on a sample has evidence.
        let sampled: Vec<_> = scenarios.iter().flat_map(|scenario| &scenario.evidence).collect();
        let adequate = sampled.iter().filter(|evidence| evidence.adequate).count();
        let mixed = "the results are of different seeds, or some of uncommitted changes";
        // A provenance is a process's commit and seeds, so a uniform run has just one.
        let mixed = (results.provenances.len() > 1).then(|| mixed.to_owned());
        let retried = scenarios.iter().filter(|scenario| scenario.mark() == Mark::PassedOnRetry);
        let retried: Vec<_> = retried.map(|scenario| scenario.name.as_str()).collect();
        let retried = (!retried.is_empty())
            .then(|| format!("passed only on a retry: {}", retried.join(", ")));
        let (gate, lower_gates) = Gate::all(&config.gate, &requirements, &plan.entries);
        Self {
            version: VERSION,
            project: project.name.clone(),
            provenance: results.provenances.first().cloned(),
            changes: None,
            probes: config.probes_by_default(),
            adequacy: (!sampled.is_empty()).then(|| adequate as f64 / sampled.len() as f64),
            complete: scenarios_run == scenarios.len(),
            scenarios: scenarios.len(),
            scenarios_run,
            stale_results: scenarios.iter().filter(|scenario| scenario.is_stale).count(),
            gate,
            lower_gates,
            other_scenarios: scenarios.into_iter().filter(has_no_requirement).collect(),
            requirements,
            warnings: plan.warnings.iter().cloned().chain(mixed).chain(retried).collect(),
            ignores_undefined: config.ignores_undefined(),
            ignores_inconclusive: config.ignores_inconclusive(),
        }
    }

    /// Says whether the project has a gate, and too few requirements are verified for it.
    pub fn fails_gate(&self) -> bool {
        self.gates().any(|gate| !gate.passed && !gate.is_undecided)
    }

    pub(super) fn gates(&self) -> impl Iterator<Item = &Gate> {
        self.gate.iter().chain(&self.lower_gates)
    }

    /// Says whether a build should stop: for a scenario's verdict, for the gate, or for results
    /// that are out of date.
    pub fn has_findings(&self) -> bool {
        let of_rows = self.requirements.iter().flat_map(|row| &row.scenarios);
        of_rows.chain(&self.other_scenarios).any(|scenario| self.stops_build(scenario))
            || self.fails_gate()
            || self.stale_results > 0
    }

    /// Says whether the status is a failure, or is undefined or inconclusive and not ignored.
    pub(super) fn is_finding(&self, status: Status) -> bool {
        status == Status::Failed
            || status == Status::Undefined && !self.ignores_undefined
            || status == Status::Inconclusive && !self.ignores_inconclusive
    }

    /// Says whether the scenario ran and its verdict is a finding, which no tag allows.
    pub(super) fn stops_build(&self, scenario: &Scenario) -> bool {
        !scenario.is_skipped
            && scenario.verdict.is_some_and(|verdict| self.is_finding(verdict.into()))
    }

    /// Returns the rows of the requirements that have this status.
    pub(super) fn rows_with(&self, status: Status) -> impl Iterator<Item = &Row> {
        self.requirements.iter().filter(move |row| row.status == status)
    }

    /// Returns the scenarios that stop the build although no status shows it, because they have no
    /// requirement or a waived one.
    pub(super) fn stray_findings(&self) -> impl Iterator<Item = &Scenario> {
        let waived = self.rows_with(Status::Waived).flat_map(|row| &row.scenarios);
        let strays = waived.chain(&self.other_scenarios);
        strays.filter(|scenario| scenario.concerns_requirement && self.stops_build(scenario))
    }
}

/// Returns a scenario for each test of the run, and by a requirement's ID those that count for it.
fn scenarios<'a>(
    plan: &'a Plan,
    results: &'a Results,
) -> (Vec<Scenario>, HashMap<&'a str, Vec<Scenario>>) {
    let outcome_of = |test: &'a Test| (test, results.outcome(&test.name, &test.fingerprint));
    let outcomes: Vec<_> = plan.tests.iter().map(outcome_of).collect();
    // These are the IDs of the requirements that a failure of this run is laid to.
    let mut failed = HashSet::new();
    for &(test, outcome) in &outcomes {
        if let Some(outcome @ Outcome { verdict: Verdict::Failed, .. }) = outcome {
            failed.extend(outcome.concerns(test));
        }
    }
    let (mut scenarios, mut by_id) = (Vec::new(), HashMap::<_, Vec<_>>::new());
    for (position, (test, outcome)) in outcomes.into_iter().enumerate() {
        // The replay of a failure that this very run saved was not among its tests.
        let is_unrun_replay = test.role == Role::Replay && outcome.is_none();
        if is_unrun_replay && test.requirements.iter().all(|id| failed.contains(id)) {
            continue;
        }
        let scenario = Scenario::new(position, test, outcome, results);
        for (id, copy) in scenario.for_each_requirement(test, outcome) {
            by_id.entry(id).or_default().push(copy);
        }
        scenarios.push(scenario);
    }
    (scenarios, by_id)
}
