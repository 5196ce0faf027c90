//! What the plan says of one requirement: what must be shown for it, and what cannot be.
//!
//! A requirement is verified when a passing test has discharged each of its *obligations*, and it
//! has no *gap*.

use serde::{Deserialize, Serialize};

use super::{Gap, Marking, Obligation, Test};
use crate::requirement::{Requirement, Span, Step, Subject};

/// Beyond this, a requirement's further reasons would only bury the first.
pub const MAX_REASONS: usize = 5;

/// A requirement's part of the plan.
#[derive(Deserialize, Serialize)]
pub struct Entry {
    pub requirement: Requirement,
    /// The name of the technique that tests it.
    pub technique: Option<String>,
    /// What the technique made of it, where no sentence of the lock says that.
    pub readings: Vec<String>,
    pub obligations: Vec<Obligation>,
    pub gaps: Vec<Gap>,
    /// Things worth knowing, which are no bar to being verified.
    pub notes: Vec<String>,
    /// The reason for which reqwalk.toml, or its status in its document, exempts it from testing.
    pub waiver: Option<String>,
    /// The reason for which its document or its marks say that it owes no test. Unlike a waiver,
    /// this lets any test that it has all the same run and count.
    pub exemption: Option<String>,
    /// `None` if no ordinary test is marked for it.
    pub marking: Option<Marking>,
    /// Things worth knowing about its marks, also those that count for nothing.
    pub notes_on_marks: Vec<String>,
    /// What a person wrote for it was written for other words.
    pub is_reworded: bool,
    /// `None` while it has no test.
    pub basis: Option<Basis>,
    /// A model in another file carries its ID, and so may stand for a sentence of its prose.
    #[serde(skip)]
    pub is_modelled: bool,
    /// The positions of the sentences without a condition that the tests of other rules show, since
    /// those would go otherwise without them.
    #[serde(skip)]
    pub shown_indirectly: Vec<usize>,
    #[serde(skip)]
    pub written_scenarios: Vec<WrittenScenario>,
}

/// A scenario that a person wrote for a requirement. The engine finds the sentence that it stands for.
pub struct WrittenScenario {
    pub title: String,
    pub place: Span,
    pub subjects: Vec<Subject>,
    /// Without those of the background.
    pub steps: Vec<Step>,
}

/// Whose word it is that a requirement's tests show what its text says.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Basis {
    Generated,
    Written,
    Both,
}

impl Basis {
    /// Returns the word by which the reports show it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Generated => "generated",
            Self::Written => "written",
            Self::Both => "both",
        }
    }
}

impl Entry {
    /// Makes an entry for which nothing is planned yet. `waiver` is the reason, if any, for which
    /// reqwalk.toml exempts the requirement from testing.
    pub fn new(requirement: Requirement, waiver: Option<String>) -> Self {
        Self {
            requirement,
            technique: None,
            readings: Vec::new(),
            obligations: Vec::new(),
            gaps: Vec::new(),
            notes: Vec::new(),
            waiver,
            exemption: None,
            marking: None,
            notes_on_marks: Vec::new(),
            is_reworded: false,
            basis: None,
            is_modelled: false,
            shown_indirectly: Vec::new(),
            written_scenarios: Vec::new(),
        }
    }

    /// Makes it an obligation of the requirement that this test passes, unless it is one already.
    pub fn rely_on(&mut self, test: &mut Test) {
        let id = &self.requirement.id;
        if !test.requirements.contains(id) {
            let description = format!("the test {}", test.name);
            let obligation = Obligation { requirement: id.clone(), description };
            test.requirements.push(id.clone());
            test.discharges.push(obligation.clone());
            self.obligations.push(obligation);
        }
    }

    /// Adds a gap, unless the entry has the same one already.
    pub fn add_gap(&mut self, gap: Gap) {
        if !self.gaps.contains(&gap) {
            self.gaps.push(gap);
        }
    }

    /// Says whether one more [`Gap::Unreached`] is worth showing. Other gaps do not count, since
    /// they may yet be closed.
    pub fn has_room_for_unreached(&self) -> bool {
        self.gaps.iter().filter(|gap| matches!(gap, Gap::Unreached(_))).count() < MAX_REASONS
    }

    /// Adds a note, unless the entry has the same one already.
    pub fn add_note(&mut self, note: String) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// Removes the gap of every sentence that has no test.
    pub fn close_untested(&mut self) {
        self.gaps.retain(|gap| gap.untested_sentence().is_none());
    }

    /// Says whether nobody need define the steps of its generated tests, because it has marked tests
    /// or owes no test at all.
    pub fn owes_no_steps(&self) -> bool {
        self.marking.is_some() || self.exemption.is_some()
    }

    /// Says whether a test is one of its generated cases, and none of its marked tests claims that.
    pub fn has_unclaimed(&self, test: &Test) -> bool {
        let is_claimed =
            self.marking.as_ref().is_some_and(|marking| marking.claimed_cases.contains(&test.name));
        test.is_case() && test.requirements[0] == self.requirement.id && !is_claimed
    }

    /// Returns what a person has yet to check.
    pub fn to_review(&self) -> impl Iterator<Item = &str> {
        let of_marks = self.marking.iter().flat_map(|marking| &marking.gaps);
        self.gaps.iter().chain(of_marks).filter_map(|gap| match gap {
            Gap::ToReview(why) => Some(why.as_str()),
            Gap::Untested(..) | Gap::Unreached(_) => None,
        })
    }
}
