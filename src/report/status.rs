//! The status of one requirement. Nothing unknown counts as verified.

use std::collections::HashSet;

use serde::Serialize;

use crate::plan::{Entry, Gap, Obligation, Test, Verdict};
use crate::results::Results;
use crate::text::counted;

#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Verified,
    Failed,
    Undefined,
    Inconclusive,
    Partial,
    Untested,
    Waived,
}

impl Status {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

#[derive(Serialize)]
pub struct Row {
    pub id: String,
    pub text: String,
    pub file: String,
    pub line: usize,
    pub technique: &'static str,
    pub status: Status,
    /// Why it is not verified.
    pub reasons: Vec<String>,
    pub notes: Vec<String>,
    pub obligations: usize,
    pub covered: usize,
    pub uncovered: Vec<String>,
    pub scenarios: Vec<Scenario>,
}

#[derive(Clone, Serialize)]
pub struct Scenario {
    pub name: String,
    /// `None` if it did not run.
    pub verdict: Option<Verdict>,
    pub message: String,
    #[serde(skip)]
    pub is_stale: bool,
    #[serde(skip)]
    discharged: Vec<Obligation>,
}

impl Scenario {
    pub fn new(test: &Test, results: &Results, fingerprint: &str) -> Self {
        let outcome = results.outcome(&test.name, fingerprint).cloned();
        let is_stale = outcome.is_none() && results.has_any_version_of(&test.name);
        let verdict = outcome.as_ref().map(|outcome| outcome.verdict);
        let (message, discharged) =
            outcome.map(|outcome| (outcome.message, outcome.discharged)).unwrap_or_default();
        Self { name: test.name.clone(), verdict, message, is_stale, discharged }
    }
}

impl Row {
    pub fn new(entry: &Entry, scenarios: Vec<Scenario>) -> Self {
        let requirement = &entry.requirement;
        let discharged: HashSet<_> =
            scenarios.iter().flat_map(|scenario| &scenario.discharged).collect();
        let uncovered =
            entry.obligations.iter().filter(|obligation| !discharged.contains(obligation));
        let uncovered: Vec<_> =
            uncovered.map(|obligation| obligation.description.clone()).collect();
        let worst = scenarios.iter().rev().max_by_key(|scenario| scenario.verdict);
        let not_run = scenarios.iter().filter(|scenario| scenario.verdict.is_none()).count();

        let mut reasons: Vec<_> = entry.waiver.iter().cloned().collect();
        reasons.extend(worst.and_then(|worst| worst.message.lines().next()).map(str::to_owned));
        if scenarios.iter().any(|scenario| scenario.is_stale) {
            reasons.push("it or its scenarios changed after the run".to_owned());
        } else if not_run > 0 {
            reasons
                .push(format!("{not_run} of {} did not run", counted(scenarios.len(), "scenario")));
        } else if reasons.is_empty() {
            reasons.extend(uncovered.first().map(|first| format!("not covered: {first}")));
        }
        reasons.extend(entry.gaps.iter().filter(|_| entry.waiver.is_none()).map(|gap| match gap {
            Gap::Untested(why) => why.clone(),
            Gap::ToReview(why) => format!("to review: {why}"),
        }));
        if reasons.is_empty() && scenarios.is_empty() {
            reasons.push("no scenario tests it".to_owned());
        }

        let status = match worst.and_then(|worst| worst.verdict) {
            _ if entry.waiver.is_some() => Status::Waived,
            None => Status::Untested,
            Some(Verdict::Failed) => Status::Failed,
            Some(Verdict::Undefined) => Status::Undefined,
            Some(Verdict::Inconclusive) => Status::Inconclusive,
            Some(Verdict::Passed)
                if not_run == 0 && uncovered.is_empty() && entry.gaps.is_empty() =>
            {
                Status::Verified
            }
            Some(Verdict::Passed) => Status::Partial,
        };
        Self {
            id: requirement.id.clone(),
            text: requirement.text.clone(),
            file: requirement.span.file.clone(),
            line: requirement.span.line,
            technique: entry.technique.unwrap_or("none"),
            status,
            reasons,
            notes: entry.notes.clone(),
            obligations: entry.obligations.len(),
            covered: entry.obligations.len() - uncovered.len(),
            uncovered,
            scenarios,
        }
    }
}
