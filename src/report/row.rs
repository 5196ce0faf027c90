//! Works out the status of one requirement, and the reasons for it, from its scenarios.
//!
//! A requirement is verified only if all its tests have run and passed, each of its *obligations*
//! (the things that tests must show) is discharged, and it has no gap and no doubtful check.
//!
//! An `Entry` is the requirement with what was planned for it, and a `Scenario` is one of its tests
//! with the outcome. A `Gap` is a part of it that no test reaches or that awaits review. A *probe*
//! runs a check where it ought to fail, and the check is doubtful if it does not. An *assumption*
//! is something that a test checks although the requirement does not state it. The *basis* of a
//! requirement says who made its tests: reqwalk (generated), a person (written), or both. Its
//! *marking* is what the marks on ordinary tests say of it, and an *exemption* that it owes no test.

use std::collections::HashSet;

use indexmap::IndexSet;
use serde::Serialize;

use super::debts::Debts;
use super::mark::Mark;
use super::probes;
use super::scenario::Scenario;
use super::status::Status;
use super::suggestions::{self, Suggestion};
use crate::plan::{Basis, BoundStep, Entry, Evidence, Gap, MAX_REASONS, Obligation, Plan, Verdict};
use crate::project::config::Config;
use crate::requirement::Level;
use crate::support::text::counted;

#[derive(Serialize)]
pub struct Row {
    pub id: String,
    pub text: String,
    pub title: String,
    pub section: Vec<String>,
    pub file: String,
    pub line: usize,
    pub technique: String,
    pub level: Level,
    pub status: Status,
    pub basis: Option<Basis>,
    /// It has failed, though not in anything that it states.
    pub only_assumed: bool,
    /// The lines of reqwalk.toml that then drop the assumptions. They are among its reasons too.
    #[serde(skip)]
    pub drop_assumptions: Vec<String>,
    /// Why it is not verified.
    pub reasons: Vec<String>,
    pub notes: Vec<String>,
    #[serde(skip)]
    pub awaits_review: bool,
    /// How many obligations it has, and how many of those a test has discharged.
    pub obligations: usize,
    pub covered: usize,
    /// The descriptions of the others.
    pub uncovered: Vec<String>,
    pub scenarios: Vec<Scenario>,
    /// The generated cases that are not owed, and that no test claims.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub suggestions: Vec<Suggestion>,
    /// What the harness did for each of its steps that has no definition.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub bindings: Vec<BoundStep>,
}

impl Row {
    /// Works out the row of the report for a requirement, from the `scenarios` that count for it.
    /// `config` says whether its checks are to be probed. Without a harness, no generated test counts.
    pub fn new(
        entry: &Entry,
        mut scenarios: Vec<Scenario>,
        plan: &Plan,
        has_harness: bool,
        config: &Config,
    ) -> Self {
        let (requirement, is_waived) = (&entry.requirement, entry.waiver.is_some());
        let planned = scenarios.len();
        let suggestions = suggestions::take(&mut scenarios, entry, plan, has_harness);
        let Debts { obligations, gaps } = Debts::of(entry, &scenarios, plan, has_harness);
        for scenario in &mut scenarios {
            scenario.suspect = entry.is_reworded && scenario.is_hand_written;
        }
        let (worst, uncovered) = (worst(&scenarios), uncovered(&obligations, &scenarios));
        // A scenario has a `drop_assumption` where only an assumption failed. `worst` prefers any
        // other failure, so then all are of that kind.
        let only_assumed = !is_waived && worst.is_some_and(|worst| worst.drop_assumption.is_some());
        let drop_assumptions = if only_assumed { drop_assumptions(&scenarios) } else { Vec::new() };
        let not_run = why_not_all_ran(&scenarios);
        let doubts = probes::doubts(&scenarios, config.probes(&requirement.id));
        let is_complete =
            not_run.is_empty() && uncovered.is_empty() && gaps.is_empty() && doubts.is_empty();
        let status = match worst.and_then(Scenario::verdict_for_requirement) {
            _ if is_waived => Status::Waived,
            None => Status::Untested,
            Some(Verdict::Passed) if !is_complete => Status::Partial,
            Some(verdict) => verdict.into(),
        };
        let is_decided = matches!(status, Status::Verified | Status::Failed);
        let waiver = entry.waiver.as_ref().or(entry.exemption.as_ref().filter(|_| !is_decided));
        let (status, is_waived) =
            (if waiver.is_some() { Status::Waived } else { status }, waiver.is_some());

        let mut reasons = Vec::from_iter(waiver.cloned());
        if let Some(failed) = worst.filter(|worst| worst.verdict != Some(Verdict::Passed)) {
            // `labelled` puts "only an assumption failed" in front where that is so. `headline` is
            // the first line of the message.
            let labelled =
                |line: &str| if is_waived { line.to_owned() } else { failed.labelled(line) };
            reasons.extend(failed.headline().map(labelled));
        }
        reasons.extend(drop_assumptions.iter().cloned().chain(not_run));
        // An open obligation is named only if no waiver, failure or missing result explains it
        // already.
        if let Some(first) = uncovered.first().filter(|_| reasons.is_empty()) {
            reasons = why_uncovered(first, &gaps, &scenarios);
        }
        reasons.extend(gaps.iter().filter(|_| !is_waived).map(gap_as_reason).chain(doubts));
        if reasons.is_empty() && scenarios.is_empty() {
            reasons.push(
                if has_harness { "no scenario tests it" } else { "no test is marked with its ID" }
                    .to_owned(),
            );
        }
        // With the suggestions gone, what is left may be only a person's tests, or nothing.
        let has_only_suggestions =
            scenarios.len() < planned && scenarios.iter().all(|scenario| scenario.is_hand_written);
        let basis = match has_only_suggestions {
            true => (!scenarios.is_empty()).then_some(Basis::Written),
            false => entry.basis,
        };
        let bindings =
            scenarios.iter_mut().flat_map(|scenario| std::mem::take(&mut scenario.bindings));
        let bindings = Vec::from_iter(IndexSet::<_>::from_iter(bindings));
        Self {
            id: requirement.id.clone(),
            text: requirement.text.clone(),
            title: requirement.title.clone(),
            section: requirement.section.clone(),
            file: requirement.span.file.clone(),
            line: requirement.span.line,
            technique: entry.technique.as_deref().unwrap_or("none").to_owned(),
            level: requirement.level,
            status,
            basis,
            only_assumed,
            drop_assumptions,
            reasons,
            notes: notes(entry, &scenarios, has_only_suggestions, config),
            awaits_review: !is_waived && gaps.iter().any(|gap| matches!(gap, Gap::ToReview(_))),
            obligations: obligations.len(),
            covered: obligations.len() - uncovered.len(),
            uncovered,
            scenarios,
            suggestions: if is_waived { Vec::new() } else { suggestions },
            bindings,
        }
    }

    /// Returns the name of its basis, which is empty where it has no test.
    pub fn basis_name(&self) -> &'static str {
        self.basis.map_or("", Basis::name)
    }
}

/// Returns the first scenario with the worst verdict. Among those, a failure of what the
/// requirement states goes before one of an assumption, and one with a message before one without.
/// Verdicts are ordered from best to worst, and `max_by_key` takes the last of equals, hence the
/// `rev`.
fn worst(scenarios: &[Scenario]) -> Option<&Scenario> {
    scenarios.iter().rev().filter(|scenario| scenario.verdict.is_some()).max_by_key(|scenario| {
        let is_stated = scenario.drop_assumption.is_none();
        (scenario.verdict_for_requirement(), is_stated, !scenario.message.is_empty())
    })
}

/// Returns the descriptions of the obligations that no scenario has discharged.
fn uncovered(obligations: &[&Obligation], scenarios: &[Scenario]) -> Vec<String> {
    let discharged = scenarios.iter().flat_map(|scenario| &scenario.discharged);
    let discharged: HashSet<_> = discharged.collect();
    let open = obligations.iter().filter(|obligation| !discharged.contains(*obligation));
    open.map(|obligation| obligation.description.clone()).collect()
}

/// Returns the first few different lines of reqwalk.toml that drop the failed assumptions.
fn drop_assumptions(scenarios: &[Scenario]) -> Vec<String> {
    let lines = scenarios.iter().filter_map(|scenario| scenario.drop_assumption.as_ref());
    IndexSet::<_>::from_iter(lines).into_iter().take(MAX_REASONS).cloned().collect()
}

/// Returns the reasons if some scenarios have no result. A marked test has one of its own.
fn why_not_all_ran(scenarios: &[Scenario]) -> Vec<String> {
    // A stale scenario has a result only for an earlier version of its test.
    if scenarios.iter().any(|scenario| scenario.is_stale) {
        return vec!["it or its scenarios changed after the run".to_owned()];
    }
    let unrun = scenarios.iter().filter(|scenario| scenario.verdict.is_none());
    let mut reasons = Vec::from_iter(
        unrun.clone().filter_map(Scenario::headline).take(MAX_REASONS).map(str::to_owned),
    );
    let count = unrun.count();
    if count > reasons.len() {
        reasons.push(format!("{count} of {} did not run", counted(scenarios.len(), "scenario")));
    }
    reasons
}

/// Says why the `obligation` with this description is open although all tests ran and none failed
/// for this requirement. It says nothing where a gap will tell that the obligation is beyond the
/// tests.
fn why_uncovered(obligation: &str, gaps: &[Gap], scenarios: &[Scenario]) -> Vec<String> {
    let not_covered = format!("not covered: {obligation}");
    // Such a scenario ended with a verdict that is laid to another requirement.
    let has_stopped =
        |scenario: &&Scenario| !scenario.concerns_requirement && scenario.mark() != Mark::Passed;
    // A test that passed has a message only to say why it left something uncovered.
    match (worst(scenarios).and_then(Scenario::headline), scenarios.iter().find(has_stopped)) {
        (Some(why), _) => vec![not_covered, why.to_owned()],
        (_, Some(Scenario { name, .. })) => {
            vec![format!("not reached: {name} stopped at another requirement")]
        }
        _ if gaps.iter().any(|gap| matches!(gap, Gap::Unreached(_))) => Vec::new(),
        _ => vec![not_covered],
    }
}

/// Words a gap as one of the reasons why the requirement is not verified.
fn gap_as_reason(gap: &Gap) -> String {
    match gap {
        Gap::Untested(_, why) | Gap::Unreached(why) => why.clone(),
        Gap::ToReview(why) => format!("to review: {why}"),
    }
}

/// Returns what is worth knowing about a requirement, but no bar to its being verified. If it
/// `has_only_suggestions` for generated tests, the notes on those are left out.
fn notes(
    entry: &Entry,
    scenarios: &[Scenario],
    has_only_suggestions: bool,
    config: &Config,
) -> Vec<String> {
    let evidence: Vec<_> = scenarios.iter().flat_map(|scenario| &scenario.evidence).collect();
    let level = Some(entry.requirement.level).filter(|&level| level != Level::Must);
    let mut notes = Vec::from_iter(level.map(|level| format!("its level is {}", level.name())));
    notes.extend(Evidence::summary(&evidence));
    let of_scenarios = entry.notes.iter().filter(|_| !has_only_suggestions);
    notes.extend(
        of_scenarios.chain(&entry.notes_on_marks).cloned().chain(probes::obstacle(scenarios)),
    );
    notes.extend(scenarios.iter().filter_map(Scenario::late_pass));
    notes.extend(scenarios.iter().flat_map(|scenario| scenario.notes.clone()));
    // Where probes are off for the whole project, the report says so once instead.
    if config.probes_by_default() && !config.probes(&entry.requirement.id) {
        notes.push("its checks are not probed, so one may be unable to fail".to_owned());
    }
    notes
}
