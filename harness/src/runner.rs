//! Runs one test of the plan and says how it went.

use std::collections::{BTreeSet, HashSet};
use std::fmt::Debug;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, OnceLock};

use cucumber::World;
use cucumber::codegen::WorldInventory;
use reqwalk::Error;
use reqwalk::internal::{Cache, Outcome, Role, Skeletons, Step, Test, Verdict, locked};

use crate::Harness;
use crate::definitions::{Definitions, Missing};
use crate::driver::Driver;
use crate::watchdog::Watch;

pub struct Runner<W> {
    pub harness: Harness<W>,
    pub cache: Cache,
    pub definitions: Definitions<W>,
    pub runtime: tokio::runtime::Runtime,
    pub shows_steps: bool,
    /// A file whose lock keeps `@serial` scenarios apart from all others, in any process.
    turnstile: Option<PathBuf>,
    skeletons: OnceLock<Result<Skeletons, Error>>,
    printed_skeletons: Mutex<HashSet<String>>,
    hanging: Mutex<HashSet<String>>,
}

impl<W: World + WorldInventory + Debug> Runner<W> {
    pub fn new(
        harness: Harness<W>,
        cache: Cache,
        output: &std::path::Path,
        shows_steps: bool,
    ) -> Self {
        Self {
            harness,
            definitions: Definitions::collect(),
            runtime: tokio::runtime::Runtime::new().expect("the system can start threads"),
            shows_steps,
            turnstile: cache.has_serial().then(|| output.join("serial.lock")),
            cache,
            skeletons: OnceLock::new(),
            printed_skeletons: Mutex::default(),
            hanging: Mutex::default(),
        }
    }

    /// The steps that did not return in a probe. Later probes take them to fail.
    pub fn hanging(&self) -> MutexGuard<'_, HashSet<String>> {
        self.hanging.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
    }

    /// The outcome of a test that cannot run, since a step has no definition or several.
    fn unrunnable(&self, test: &Test) -> Option<Outcome> {
        let (mut undefined, mut blamed) = (Vec::new(), BTreeSet::new());
        // A walk takes the same steps many times.
        let (mut named, mut is_for_all) = (HashSet::new(), false);
        for step in test.steps_to_define().iter().filter(|step| !self.definitions.leaves_out(step))
        {
            match self.definitions.missing(step) {
                None => {}
                Some(Missing::Undefined) => {
                    let is_new = named.insert((step.keyword, &step.text));
                    undefined.extend(is_new.then(|| format!("no step matches \"{step}\"")));
                    blamed.extend(&step.requirements);
                    is_for_all |= step.requirements.is_empty();
                }
                Some(Missing::Ambiguous(matches)) => {
                    let message = format!(
                        "\"{step}\" is ambiguous\n  {}\nNarrow or delete all but one of these.",
                        matches.join("\n  ")
                    );
                    let blamed = step.requirements.clone();
                    return Some(Outcome { blamed, ..Outcome::new(Verdict::Failed, message) });
                }
            }
        }
        let blamed = blamed.into_iter().filter(|_| !is_for_all).cloned().collect();
        (!undefined.is_empty())
            .then(|| Outcome { blamed, ..Outcome::new(Verdict::Undefined, undefined.join("\n")) })
    }

    pub fn undefined(&self, test: &Test) -> Option<Outcome> {
        self.unrunnable(test).filter(|outcome| outcome.verdict == Verdict::Undefined)
    }

    /// Waits until the test may run beside those that are running. It may while the file is open.
    pub fn turn(&self, test: &Test) -> Result<Option<std::fs::File>, Error> {
        self.turnstile.as_ref().map(|path| locked(path, test.is_serial())).transpose()
    }

    /// Also gives the steps that passed, if the test has checks to probe.
    pub fn run(&self, test: &Test, watch: &Watch) -> (Outcome, Vec<Step>) {
        match self.unrunnable(test) {
            None => self.drive(test, watch),
            // A walk still shows something for the requirements before its first missing step.
            Some(undefined)
                if (test.role == Role::Walk || !undefined.blamed.is_empty())
                    && undefined.verdict == Verdict::Undefined =>
            {
                match self.drive(test, watch) {
                    failed @ (Outcome { verdict: Verdict::Failed, .. }, _) => failed,
                    (Outcome { discharged, .. }, trace) => {
                        (Outcome { discharged, ..undefined }, trace)
                    }
                }
            }
            Some(outcome) => (outcome, Vec::new()),
        }
    }

    fn drive(&self, test: &Test, watch: &Watch) -> (Outcome, Vec<Step>) {
        let mut driver = Driver::new(self, test, watch);
        let mut outcome = test.procedure.run(test, &mut driver);
        match driver.end_world() {
            Err(failure) if outcome.verdict == Verdict::Passed => outcome = failure.into(),
            Err(failure) => outcome.message += &format!("\n{}", failure.message),
            Ok(()) => {}
        }
        (outcome, driver.into_trace())
    }

    /// For the whole plan, so that no two messages print clashing functions.
    pub fn skeletons(&self) -> Result<&Skeletons, Error> {
        let all = || Ok(self.definitions.skeletons(&self.cache.tests()?));
        self.skeletons.get_or_init(all).as_ref().map_err(Error::clone)
    }

    /// The requirement, the case, what went wrong, and the skeletons that it needs.
    pub fn account(
        &self,
        position: usize,
        test: &Test,
        outcome: &Outcome,
    ) -> Result<String, Error> {
        let mut text = String::new();
        for entry in self.cache.entries_of(position, outcome.concerns(test))? {
            let requirement = &entry.requirement;
            text += &format!(
                "{} at {}\n  {}\n",
                requirement.id,
                requirement.span,
                requirement.text.replace('\n', "\n  ")
            );
            // The fault may lie in the reading, and not in the system.
            text.extend(entry.to_review().map(|why| format!("  To review: {why}\n")));
        }
        let place =
            test.written_at.as_ref().map(|place| format!(" at {place}")).unwrap_or_default();
        text += &format!("Scenario{place}: {}\n{}\n", test.title, outcome.message);
        if outcome.verdict == Verdict::Undefined {
            let skeletons = self.skeletons()?;
            let mut printed =
                self.printed_skeletons.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
            // Each once, so that all that a run prints can be pasted together.
            for skeleton in skeletons
                .serving(test.steps_to_define())
                .filter(|skeleton| printed.insert((*skeleton).to_owned()))
            {
                text += &format!("\n{skeleton}");
            }
        }
        Ok(text)
    }
}
