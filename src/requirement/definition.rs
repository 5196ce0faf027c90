//! A requirement as its document gives it.
//!
//! A *technique* is one way of making tests, and *claims* the sentences that it will test. A
//! *remark* is a sentence that only explains, and so needs no test.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Level, Step};
use crate::english::sentences::{is_remark, statements};

#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
pub struct Requirement {
    /// It is unique in the project, and fit to be a Gherkin tag.
    pub id: String,
    /// The text has no markup. Each paragraph is a line; so is each item of a list, after its marker.
    pub text: String,
    pub level: Level,
    /// The status, such as "Rejected", by which its tool marks it as not to be met.
    pub withdrawn_as: Option<String>,
    /// The name that qualifies the document's own IDs, such as `photo-albums`.
    pub document: String,
    /// Empty if it has none.
    pub title: String,
    /// The headings above it, the outermost first.
    pub section: Vec<String>,
    pub span: Span,
    /// The kinds of artifact that its `Needs:` asks for in OpenFastTrace, in lower case, such as
    /// `impl` and `utest`. It is `None` where there is no `Needs:`.
    pub needs: Option<Vec<String>>,
    /// The number after the `+` of its ID in tracey, or 1 if it has none there. It is `None` in every
    /// other format. OpenFastTrace's revision is a part of the ID.
    pub revision: Option<u32>,
    /// The part of its text that is in Given-When-Then.
    #[serde(skip)]
    pub scenarios: Vec<Scenario>,
    /// The part of its text that is in sentences.
    #[serde(skip)]
    pub prose: String,
    /// The techniques that have taken sentences out of `prose`.
    #[serde(skip)]
    pub claimed_by: Vec<&'static str>,
}

impl Requirement {
    /// Offers each sentence of the prose to `claims`, and takes out those that it accepts.
    ///
    /// No later technique sees a claimed sentence. The remarks that directly follow claimed
    /// sentences at the start go with them, since a remark is known as one only after another sentence.
    pub fn claim_sentences(
        &mut self,
        technique: &'static str,
        mut claims: impl FnMut(&Self, &str) -> bool,
    ) {
        let (mut unclaimed, mut has_claim) = (Vec::new(), false);
        for statement in statements(&self.prose) {
            let text = statement.text();
            if claims(self, &text) {
                has_claim = true;
            } else if !(has_claim && unclaimed.is_empty() && is_remark(&text)) {
                unclaimed.push(statement.sentence);
                unclaimed.extend(statement.items.iter().map(|item| format!("- {item}")));
            }
        }
        if has_claim {
            self.prose = unclaimed.join("\n");
            self.claimed_by.push(technique);
        }
    }
}

/// Given-When-Then as it is written.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scenario {
    pub background: Vec<Step>,
    pub steps: Vec<Step>,
    /// The name of the state or event to which it only adds something.
    pub about: Option<String>,
    /// It is from a feature file, whose steps are cucumber's as they stand.
    pub is_gherkin: bool,
    /// The sentences that it may stand for. It has none where it is a demand of its own.
    pub subjects: Vec<Subject>,
}

/// What a person says that a scenario is for.
#[derive(Clone, Debug, PartialEq)]
pub enum Subject {
    AnySentence,
    /// One of the sentences of this prose, which stands above the scenario.
    OneOf(String),
    /// The sentence with this number, counted from 1.
    Sentence(usize),
}

impl Subject {
    /// Splits a tag such as "K-3:2" into an ID and what it says of the sentence.
    pub fn of_tag(tag: &str) -> (&str, Self) {
        let named = |(id, number): (_, &str)| Some((id, Self::Sentence(number.parse().ok()?)));
        tag.rsplit_once(':').and_then(named).unwrap_or((tag, Self::AnySentence))
    }

    /// Drops `AnySentence` where a narrower subject is there. Beside a tag such as `@K-3:2`, the
    /// bare `@K-3` is mostly inherited from the feature, and names no further sentence.
    pub fn narrowest(mut subjects: Vec<Self>) -> Vec<Self> {
        subjects.retain(|subject| *subject != Self::AnySentence);
        if subjects.is_empty() { vec![Self::AnySentence] } else { subjects }
    }
}

/// Lines of a file, counted from 1, with both ends included.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
pub struct Span {
    pub file: String,
    pub line: usize,
    pub end_line: usize,
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}
