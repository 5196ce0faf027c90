//! The gates: the shares of the requirements that a project wants verified, and whether they are.
//!
//! A `Row` is one requirement with its status, and an `Entry` is what was planned for it. Its *level*
//! is MUST unless it says only SHOULD or MAY. A *waived* requirement counts for no gate.

use serde::Serialize;

use super::{row::Row, status::Status};
use crate::plan::Entry;
use crate::project::config;
use crate::requirement::Level;

#[derive(Serialize)]
pub struct Gate {
    /// It counts the requirements of this level.
    pub level: Level,
    pub minimum: f64,
    /// The share of them that is verified.
    pub verified: f64,
    pub passed: bool,
    /// It has not passed, but marked tests that this run knows nothing of could make it pass.
    #[serde(skip)]
    pub is_undecided: bool,
}

impl Gate {
    /// Returns the gate of `gate.verified`, and those that are set for the lower levels. The first is
    /// for the strongest level that the project has, so that it never passes on no requirement at all.
    /// `entries` are those from which the `rows` were made.
    pub(super) fn all(
        wanted: &config::Gate,
        rows: &[Row],
        entries: &[Entry],
    ) -> (Option<Self>, Vec<Self>) {
        let counted = Vec::from_iter(
            rows.iter().zip(entries).filter(|(row, _)| row.status != Status::Waived),
        );
        let levels = || counted.iter().map(|(row, _)| row.level);
        let main = wanted
            .verified()
            .map(|minimum| Self::new(levels().min().unwrap_or_default(), minimum, &counted));
        let lower = [Level::Should, Level::May].into_iter().zip(wanted.should_and_may());
        let lower = lower.filter(|(level, _)| levels().any(|other| other == *level));
        (
            main,
            lower
                .filter_map(|(level, minimum)| Some(Self::new(level, minimum?, &counted)))
                .collect(),
        )
    }

    /// Works out whether the verified share at a level reaches `minimum`, which is from 0 to 1.
    fn new(level: Level, minimum: f64, rows: &[(&Row, &Entry)]) -> Self {
        let rows = || rows.iter().filter(|(row, _)| row.level == level);
        let share = |count: usize| count as f64 / rows().count().max(1) as f64;
        let awaits_marked_tests = |(row, entry): &&(&Row, &Entry)| {
            matches!(row.status, Status::Partial | Status::Untested)
                && entry.marking.as_ref().is_some_and(|marking| marking.is_unseen)
        };
        let count = rows().filter(|(row, _)| row.status == Status::Verified).count();
        let (verified, at_best) =
            (share(count), share(count + rows().filter(awaits_marked_tests).count()));
        let passed = verified >= minimum;
        Self { level, minimum, verified, passed, is_undecided: !passed && at_best >= minimum }
    }
}
