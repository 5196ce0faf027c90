//! From the plan and the results of a run to a status for each requirement.

mod junit;
mod status;
mod table;

use std::collections::{HashMap, HashSet};
use std::path::Path;

use serde::Serialize;

pub use status::{Row, Status};

use crate::config::Config;
use crate::error::Result;
use crate::files;
use crate::plan::{Plan, Role, Verdict, fingerprint};
use crate::results::Results;
use status::Scenario;

const VERSION: u32 = 1;
const JSON_FILE: &str = "report.json";
const JUNIT_FILE: &str = "junit.xml";

#[derive(Serialize)]
pub struct Report {
    version: u32,
    /// Every scenario has a result.
    pub complete: bool,
    pub scenarios: usize,
    pub scenarios_run: usize,
    /// Results that were left out, since their requirement or scenario has changed.
    pub stale_results: usize,
    pub gate: Option<Gate>,
    /// Of the tests that rest on a sample, the share for which it was adequate.
    pub adequacy: Option<f64>,
    pub requirements: Vec<Row>,
    /// Hand-written scenarios that carry no requirement's ID.
    pub other_scenarios: Vec<Scenario>,
    pub warnings: Vec<String>,
    #[serde(skip)]
    ignores_undefined: bool,
    #[serde(skip)]
    ignores_inconclusive: bool,
}

#[derive(Serialize)]
pub struct Gate {
    pub minimum: f64,
    /// The share of the requirements that are verified, of those that are not waived.
    pub verified: f64,
    pub passed: bool,
}

impl Report {
    pub fn new(plan: &Plan, results: &Results, config: &Config) -> Self {
        let entries = plan.entries_by_id();
        let outcomes: Vec<_> = plan
            .tests
            .iter()
            .map(|test| (test, results.outcome(&test.name, &fingerprint(test, &entries))))
            .collect();
        let failed: HashSet<_> = outcomes
            .iter()
            .filter_map(|&(test, outcome)| {
                Some((test, outcome.filter(|own| own.verdict == Verdict::Failed)?))
            })
            .flat_map(|(test, outcome)| outcome.concerns(test))
            .collect();
        let mut all = Vec::new();
        let mut by_id = HashMap::<&str, Vec<Scenario>>::new();
        for (test, outcome) in outcomes {
            // A failure that this very run saved was not among its tests.
            if test.role == Role::Replay
                && outcome.is_none()
                && test.requirements.iter().all(|id| failed.contains(id))
            {
                continue;
            }
            let scenario = Scenario::new(test, outcome, results);
            for (id, share) in scenario.shares(test, outcome) {
                by_id.entry(id).or_default().push(share);
            }
            all.push((test, scenario));
        }
        let row = |entry: &crate::plan::Entry| {
            Row::new(entry, by_id.remove(entry.requirement.id.as_str()).unwrap_or_default())
        };
        let requirements: Vec<_> = plan.entries.iter().map(row).collect();

        let count = |status| requirements.iter().filter(|row| row.status == status).count();
        let verified = count(Status::Verified) as f64
            / (requirements.len() - count(Status::Waived)).max(1) as f64;
        let scenarios_run = all.iter().filter(|(_, scenario)| scenario.verdict.is_some()).count();
        let evidence = || all.iter().filter_map(|(_, scenario)| scenario.evidence.as_ref());
        let adequate = evidence().filter(|own| own.adequate).count();
        Self {
            version: VERSION,
            adequacy: evidence().next().map(|_| adequate as f64 / evidence().count() as f64),
            complete: scenarios_run == all.len(),
            scenarios: all.len(),
            scenarios_run,
            stale_results: all.iter().filter(|(_, scenario)| scenario.is_stale).count(),
            gate: config.gate.verified().map(|minimum| Gate {
                minimum,
                verified,
                passed: verified >= minimum,
            }),
            other_scenarios: all
                .into_iter()
                .filter(|(test, _)| test.requirements.is_empty())
                .map(|(_, own)| own)
                .collect(),
            requirements,
            warnings: plan.warnings.clone(),
            ignores_undefined: config.ignores_undefined(),
            ignores_inconclusive: config.ignores_inconclusive(),
        }
    }

    pub fn fails_gate(&self) -> bool {
        self.gate.as_ref().is_some_and(|gate| !gate.passed)
    }

    /// Whether a build should stop.
    pub fn has_findings(&self) -> bool {
        let mut scenarios =
            self.requirements.iter().flat_map(|row| &row.scenarios).chain(&self.other_scenarios);
        self.fails_gate()
            || self.stale_results > 0
            || scenarios.any(|scenario| self.is_finding(scenario.verdict))
    }

    fn is_finding(&self, verdict: Option<Verdict>) -> bool {
        verdict == Some(Verdict::Failed)
            || verdict == Some(Verdict::Undefined) && !self.ignores_undefined
            || verdict == Some(Verdict::Inconclusive) && !self.ignores_inconclusive
    }

    pub fn json(&self) -> String {
        serde_json::to_string_pretty(self).expect("reports have only strings as keys") + "\n"
    }

    pub fn table(&self) -> String {
        table::render(self)
    }

    /// Returns a line that says where the files are.
    pub fn write_files(&self, output: &Path) -> Result<String> {
        files::write(&output.join(JSON_FILE), &self.json())?;
        files::write(&output.join(JUNIT_FILE), &junit::render(self))?;
        Ok(format!("Reports: {JSON_FILE} and {JUNIT_FILE} in {}", output.display()))
    }
}

/// So that the report of an earlier run is never taken for that of a new one.
pub fn remove_files(output: &Path) {
    for file in [JSON_FILE, JUNIT_FILE] {
        let _ = std::fs::remove_file(output.join(file));
    }
}

#[cfg(test)]
mod tests;
