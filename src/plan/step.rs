//! A step of a scenario.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Observations;

#[derive(Clone, Copy, Debug, Deserialize, Eq, Hash, Ord, PartialEq, PartialOrd, Serialize)]
pub enum Keyword {
    Given,
    When,
    Then,
}

#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub struct Step {
    pub keyword: Keyword,
    pub text: String,
    pub table: Vec<Vec<String>>,
    pub docstring: Option<String>,
    /// Where the text is one of two wordings that one definition should serve.
    pub phrase: Option<Phrase>,
    /// Where the text has a value in it, and one definition should serve all values.
    pub parameter: Option<Arc<Parameter>>,
    /// What to add to the message if this step fails.
    pub on_failure: Option<String>,
    /// Those to which its failure is laid, where that is not all of its test's.
    pub requirements: Vec<String>,
    /// The model's variables at this point, for the step's definition to read. A procedure sets them
    /// as it runs, so no step of the plan has any.
    #[serde(skip)]
    pub variables: Observations,
    /// The variables that its definition is to read or, for a Then, to hand back.
    pub ports: Vec<Port>,
}

#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub struct Port {
    pub name: String,
    /// `None` where it takes a type of the user's own.
    pub rust_type: Option<String>,
}

#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub struct Phrase {
    pub affirmative: String,
    pub negative: String,
}

/// The words around a value.
#[derive(Debug, Deserialize, Eq, Hash, PartialEq, Serialize)]
pub struct Parameter {
    pub before: String,
    pub after: String,
    /// None for a number.
    pub values: Vec<String>,
}

impl Parameter {
    pub fn with(&self, value: &str) -> String {
        format!("{}{value}{}", self.before, self.after)
    }
}

impl Step {
    pub fn new(keyword: Keyword, text: &str) -> Self {
        Self {
            keyword,
            text: text.to_owned(),
            table: Vec::new(),
            docstring: None,
            phrase: None,
            parameter: None,
            on_failure: None,
            requirements: Vec::new(),
            variables: Observations::new(),
            ports: Vec::new(),
        }
    }

    /// Whether it is the same in Gherkin.
    pub fn is_like(&self, other: &Self) -> bool {
        (self.keyword, &self.text, &self.table, &self.docstring)
            == (other.keyword, &other.text, &other.table, &other.docstring)
    }
}

impl Phrase {
    pub fn wording(&self, holds: bool) -> &str {
        if holds { &self.affirmative } else { &self.negative }
    }
}

/// Whether the words that a step definition captured are those of a phrase's negation.
pub fn is_negative(words: &str) -> bool {
    let is_negation = |word: &str| {
        crate::text::is_one_of(word, "no not none never cannot") || word.ends_with("n't")
    };
    words.split([' ', ',', ':']).any(is_negation)
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} {}", self.keyword, self.text)
    }
}
