//! How a requirement, a scenario or an arrow has fared.

use super::Status;

#[derive(Clone, Copy, PartialEq)]
pub enum Mark {
    Status(Status),
    Passed,
    /// It was stopped by another requirement, after it had shown something for this one.
    PassedItsPart,
    StoppedElsewhere,
    NotRun,
    Suspect,
    Covered,
    NotCovered,
    NoTest,
}

impl Mark {
    pub const FAILED: Self = Self::Status(Status::Failed);

    pub fn name(self) -> &'static str {
        match self {
            Self::Status(status) => status.name(),
            Self::Passed => "passed",
            Self::PassedItsPart => "passed its part",
            Self::StoppedElsewhere => "stopped at another requirement",
            Self::NotRun => "not run",
            Self::Suspect => "suspect",
            Self::Covered => "covered",
            Self::NotCovered => "not covered",
            Self::NoTest => "no test",
        }
    }

    /// Its class on the page, and a sign, so that nothing rests on colour.
    pub fn look(self) -> (&'static str, char) {
        match self {
            Self::Status(Status::Verified) | Self::Passed | Self::PassedItsPart | Self::Covered => {
                ("good", '✓')
            }
            Self::Status(Status::Failed) => ("bad", '✕'),
            Self::Status(Status::Undefined) => ("warn", '?'),
            Self::Status(Status::Inconclusive) => ("warn", '≈'),
            Self::Status(Status::Partial) | Self::Suspect => ("warn", '◐'),
            Self::NotCovered => ("bad", '○'),
            Self::Status(Status::Waived) | Self::NoTest => ("plain", '–'),
            Self::Status(Status::Untested) | Self::StoppedElsewhere | Self::NotRun => {
                ("plain", '○')
            }
        }
    }
}
