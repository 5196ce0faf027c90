//! The plan of a whole project: an entry for each requirement, and all tests.
//!
//! An *obligation* is one thing that must be shown for a requirement, and a test *discharges* it by
//! passing. A requirement is *waived* if reqwalk.toml excuses it from testing. A `RequirementId` is
//! the position of an entry, not a written ID. A test's *fingerprint* is a hash that tells a result
//! of today's test from one of an older version.

use std::collections::{BTreeMap, HashMap, HashSet};

use toml::Spanned;

use super::{Entry, Obligation, PictureFn, Test};
use crate::project::config::Config;
use crate::requirement::{Requirement, RequirementId, Step};
use crate::support::text::digest;

#[derive(Default)]
pub struct Plan {
    pub entries: Vec<Entry>,
    pub tests: Vec<Test>,
    /// Files that show tests in a technique's own language, by their path among the features.
    pub views: BTreeMap<String, View>,
    pub picture_fns: Vec<PictureFn>,
    /// Input that was not read or not used.
    pub warnings: Vec<String>,
    /// Decisions that a person may want to overrule.
    pub notes: Vec<String>,
    /// The names under which tests may ask for a [`super::Simulation`].
    pub simulations: Vec<String>,
}

/// Writes the content of a file.
pub type View = Box<dyn Fn() -> String + Send + Sync>;

impl Plan {
    /// Makes a plan with an entry for each requirement, and no test yet.
    pub fn of(requirements: &[Requirement], config: &Config) -> Self {
        let entry = |requirement: &Requirement| {
            let withdrawal =
                || Some(format!("its status is {}", requirement.withdrawn_as.as_ref()?));
            Entry::new(requirement.clone(), config.waiver(&requirement.id).or_else(withdrawal))
        };
        Self { entries: requirements.iter().map(entry).collect(), ..Self::default() }
    }

    /// Adds a test of one requirement, with an obligation that it discharges by passing.
    /// A requirement that is waived gets none.
    pub fn add_scenario(&mut self, position: RequirementId, title: &str, steps: Vec<Step>) {
        let entry = &mut self.entries[position];
        if entry.waiver.is_some() {
            return;
        }
        let id = &entry.requirement.id;
        let obligation = Obligation { requirement: id.clone(), description: title.to_owned() };
        let discharges = vec![obligation.clone()];
        self.tests.push(Test { discharges, ..Test::scenario(id, title, steps) });
        entry.obligations.push(obligation);
    }

    /// Has each test with steps depend on the phrases that reqwalk.toml binds, so that a result from
    /// before a change of those does not count.
    pub fn rest_on(&mut self, bindings: &BTreeMap<String, Spanned<String>>) {
        let lines = bindings.iter().map(|(phrase, target)| format!("{phrase} = {target}\n"));
        let basis = digest(&lines.collect::<String>());
        for test in self
            .tests
            .iter_mut()
            .filter(|test| !bindings.is_empty() && !test.steps_to_define().is_empty())
        {
            test.basis += &basis;
        }
    }

    /// Gives each test its fingerprint and a unique name, and says which are optional. All tests
    /// must be there.
    pub fn settle(&mut self) {
        let requirements = self.entries.iter().map(|entry| &entry.requirement);
        let texts: HashMap<_, _> =
            requirements.map(|requirement| (&requirement.id, digest(&requirement.text))).collect();
        let owing_no_steps = self.entries.iter().filter(|entry| entry.owes_no_steps());
        let owing_no_steps: HashSet<_> =
            owing_no_steps.map(|entry| &entry.requirement.id).collect();
        for test in &mut self.tests {
            test.fingerprint = fingerprint(test, &texts);
            test.is_optional = test.is_generated()
                && test.requirements.iter().all(|id| owing_no_steps.contains(id));
        }
        self.number_namesakes();
    }

    /// Numbers the tests that share a name. A test that is added later changes no earlier one's.
    pub fn number_namesakes(&mut self) {
        let mut taken = HashSet::new();
        let mut numbers = HashMap::new();
        for test in &mut self.tests {
            let (name, title) = (test.name.clone(), test.title.clone());
            // The first test keeps a shared name, and the later ones are numbered from 2.
            while !taken.insert(test.name.clone()) {
                let number =
                    numbers.entry(name.clone()).and_modify(|number| *number += 1).or_insert(2);
                (test.name, test.title) =
                    (format!("{name}_{number}"), format!("{title} ({number})"));
            }
        }
    }

    /// Returns the tests of each requirement, by its ID.
    pub fn tests_by_id(&self) -> HashMap<&str, Vec<&Test>> {
        let mut by_id: HashMap<_, Vec<_>> = HashMap::new();
        for test in &self.tests {
            test.requirements
                .iter()
                .for_each(|id| by_id.entry(id.as_str()).or_default().push(test));
        }
        by_id
    }
}

/// Returns a hash of all that a test's result depends on: its steps, its requirements, and its
/// `basis`, which is whatever else its technique names. `texts` has a hash of each requirement's
/// text, by ID.
fn fingerprint(test: &Test, texts: &HashMap<&String, String>) -> String {
    let mut all = test.basis.clone();
    for id in &test.requirements {
        all.extend(["\n", id, " ", &texts[id]]);
    }
    for step in &test.steps {
        all += &match (&step.table[..], &step.docstring) {
            ([], None) => format!("\n{step}"),
            argument => format!("\n{step}\n{}", serde_json::json!(argument)),
        };
    }
    digest(&all)
}
