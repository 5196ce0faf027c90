//! Words the totals of a report, for the formats that people read.
//!
//! The *basis* of a requirement says who made its tests: reqwalk (generated), a person (written),
//! or both. An *assumption* is something that a test checks although no requirement states it.
//! *Adequacy* is the share of the statistical (causal) tests whose sample was large enough. A
//! *probe* runs a check where it ought to fail. The *gate* is the share of requirements that must
//! be verified.

use std::collections::BTreeMap;

use super::provenance::{DIRTY, Provenance};
use super::scenario::ONLY_ASSUMED;
use super::status::Status;
use super::{gate::Gate, overview::Report};
use crate::plan::Basis;
use crate::requirement::Level;
use crate::support::text::counted;

impl Report {
    /// Returns each status that some requirement has, with how many have it.
    pub(super) fn counts(&self) -> BTreeMap<Status, usize> {
        let mut counts = BTreeMap::new();
        self.requirements.iter().for_each(|row| *counts.entry(row.status).or_default() += 1);
        counts
    }

    /// Returns a line such as "5 requirements: 4 verified, 1 failed".
    pub(super) fn headline(&self) -> String {
        let total = counted(self.requirements.len(), "requirement");
        let part = |(status, count): (Status, usize)| format!("{count} {}", status.name());
        let parts = Vec::from_iter(self.counts().into_iter().map(part)).join(", ");
        if parts.is_empty() { total } else { format!("{total}: {parts}") }
    }

    /// Returns what a reader must know of the run, each fact with its name.
    pub(super) fn facts(&self) -> impl Iterator<Item = (&'static str, String)> {
        let state = if self.complete { "complete" } else { "incomplete" };
        let commit = self.provenance.as_ref().and_then(|provenance| provenance.commit.as_deref());
        let commit = commit.unwrap_or("unknown").replace(DIRTY, ", with uncommitted changes");
        let facts = [
            ("Run", Some(format!("{state}, with {}", self.results_out_of(self.scenarios)))),
            ("Commit", Some(commit)),
            ("Seed", self.seeds()),
            ("Basis of the verified", self.bases_of_the_verified()),
            ("Suggestions", self.suggestions_in_words()),
            ("Assumptions", self.failed_assumptions()),
            ("Adequacy", self.adequacy_in_words()),
            ("Probes", self.probes_off().map(str::to_owned)),
            ("Levels", self.levels_in_words()),
            ("Gate", self.gates_in_words()),
        ];
        facts.into_iter().filter_map(|(name, fact)| Some((name, fact?)))
    }

    /// Says how many scenarios of a `total` have a result, as in "results for 3 of 8 scenarios".
    pub(super) fn results_out_of(&self, total: usize) -> String {
        format!("results for {} of {}", self.scenarios_run, counted(total, "scenario"))
    }

    /// Names the random seed that repeats the run, and also that of the causal tests if there are
    /// any and it is another.
    fn seeds(&self) -> Option<String> {
        let Provenance { seed, sample_seed, .. } = self.provenance.as_ref()?;
        Some(match self.adequacy {
            Some(_) if sample_seed != seed => format!("{seed}, and {sample_seed} for causal tests"),
            _ => seed.to_string(),
        })
    }

    /// Counts the verified requirements by where their tests come from: "4 generated, 1 written".
    fn bases_of_the_verified(&self) -> Option<String> {
        let part = |basis: Basis| {
            let count =
                self.rows_with(Status::Verified).filter(|row| row.basis == Some(basis)).count();
            (count > 0).then(|| format!("{count} {}", basis.name()))
        };
        let parts = [Basis::Generated, Basis::Written, Basis::Both].into_iter().filter_map(part);
        Some(Vec::from_iter(parts).join(", ")).filter(|line| !line.is_empty())
    }

    /// Says for how many requirements only an assumption failed, if there are any.
    pub(super) fn failed_assumptions(&self) -> Option<String> {
        let count = self.requirements.iter().filter(|row| row.only_assumed).count();
        (count > 0).then(|| format!("{ONLY_ASSUMED} for {}", counted(count, "requirement")))
    }

    /// Says how many generated cases are suggested, if any are.
    pub(super) fn suggestions_in_words(&self) -> Option<String> {
        let counts =
            self.requirements.iter().map(|row| row.suggestions.len()).filter(|&count| count > 0);
        let (cases, requirements) = (counts.clone().sum(), counts.count());
        (cases > 0).then(|| {
            format!(
                "{} that the tests of {} may lack",
                counted(cases, "case"),
                counted(requirements, "requirement")
            )
        })
    }

    /// Words the adequacy, or returns `None` if no statistical test has a result.
    pub(super) fn adequacy_in_words(&self) -> Option<String> {
        Some(format!("{} % of the statistical tests had enough runs", percent(self.adequacy?)))
    }

    /// Returns a warning if the project has turned the probes off.
    pub(super) fn probes_off(&self) -> Option<&'static str> {
        (!self.probes).then_some("off, so a check that cannot fail goes unnoticed")
    }
}

impl Report {
    /// Says how many are verified at each level, unless all requirements are at the level MUST.
    pub(super) fn levels_in_words(&self) -> Option<String> {
        let at_level = |level: Level| {
            let rows = self
                .requirements
                .iter()
                .filter(|row| row.level == level && row.status != Status::Waived);
            let (all, verified) =
                (rows.clone().count(), rows.filter(|row| row.status == Status::Verified).count());
            (all > 0).then(|| format!("{} {verified} of {all} verified", level.name()))
        };
        self.has_levels()
            .then(|| Vec::from_iter(Level::ALL.into_iter().filter_map(at_level)).join(", "))
    }

    fn has_levels(&self) -> bool {
        self.requirements.iter().any(|row| row.level != Level::Must)
    }

    /// Says of each gate whether it is met, with the share that is verified and the share that is wanted.
    pub(super) fn gates_in_words(&self) -> Option<String> {
        let in_words = |gate: &Gate| {
            let verdict = match gate {
                Gate { passed: true, .. } => "passed",
                Gate { is_undecided: true, .. } => {
                    "left to `cargo reqwalk test`, which counts the marked tests"
                }
                _ => "not met",
            };
            let level = if self.has_levels() {
                format!("for {} ", gate.level.name())
            } else {
                String::new()
            };
            let [verified, minimum] = [gate.verified, gate.minimum].map(percent);
            format!("{level}{verdict}: {verified} % verified, at least {minimum} % wanted")
        };
        self.gates().map(in_words).reduce(|words, more| format!("{words}; {more}"))
    }
}

/// Returns a share in percent, rounded down to one decimal so that 100 means all. The 1e-9 keeps an
/// error of floating point from taking an exact share down by a tenth.
fn percent(share: f64) -> f64 {
    (share * 1000.0 + 1e-9).floor() / 10.0
}
