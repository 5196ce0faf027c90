//! The user's world and steps, as the system that a test drives.

use std::fmt::Debug;

use cucumber::World;
use cucumber::codegen::WorldInventory;
use reqwalk::internal::{Failure, Observations, Simulation, Step, System, Test};

use crate::runner::Runner;
use crate::watchdog::Watch;
use crate::{Hook, Scenario, observations, panics, probes, variables};

pub struct Driver<'a, W> {
    runner: &'a Runner<W>,
    watch: &'a Watch,
    scenario: Scenario,
    world: Option<W>,
    /// The steps that have passed in this world, and the most that have in any.
    passed: Vec<Step>,
    longest: Vec<Step>,
    is_traced: bool,
}

fn failure(message: String) -> Failure {
    Failure { message, is_pending: false }
}

fn failure_in(what: &str) -> impl Fn(Failure) -> Failure {
    move |cause| Failure { message: format!("{what} failed: {}", cause.message), ..cause }
}

impl<'a, W: World + WorldInventory + Debug> Driver<'a, W> {
    pub fn new(runner: &'a Runner<W>, test: &Test, watch: &'a Watch) -> Self {
        let tags = test.requirements.iter().chain(&test.tags).cloned().collect();
        Self {
            runner,
            watch,
            scenario: Scenario {
                name: test.title.clone(),
                tags,
                has_failed: false,
                is_probe: false,
            },
            world: None,
            passed: Vec::new(),
            longest: Vec::new(),
            is_traced: probes::has_checks(test),
        }
    }

    pub fn for_probe(runner: &'a Runner<W>, test: &Test, watch: &'a Watch) -> Self {
        let mut driver = Self { is_traced: false, ..Self::new(runner, test, watch) };
        driver.scenario.is_probe = true;
        driver
    }

    /// All that the world shows of itself.
    pub fn snapshot(&self) -> Result<String, Failure> {
        self.watched("showing the world", async { format!("{:?}", self.world) })
    }

    /// The longest run of steps that passed in one world, if the test has checks to probe.
    pub fn into_trace(self) -> Vec<Step> {
        self.longest
    }

    fn watched<T>(&self, what: &str, work: impl Future<Output = T>) -> Result<T, Failure> {
        self.watch
            .during(what.to_owned(), &[], || panics::catch(|| self.runner.runtime.block_on(work)))
    }

    /// Runs the after hooks and drops the world.
    pub fn end_world(&mut self) -> Result<(), Failure> {
        let passed = std::mem::take(&mut self.passed);
        if passed.len() > self.longest.len() {
            self.longest = passed;
        }
        let Some(mut world) = self.world.take() else { return Ok(()) };
        let hooks = self
            .run_hooks(&self.runner.harness.after, &mut world)
            .map_err(failure_in("an after hook"));
        // Its parts may need the runtime to close down.
        let dropped = self.watched("dropping the world", async { drop(world) });
        hooks.and(dropped.map_err(failure_in("dropping the world")))
    }

    fn run_hooks(&mut self, hooks: &[Hook<W>], world: &mut W) -> Result<(), Failure> {
        let run =
            |hook: &Hook<W>| self.watched("a hook", async { hook(&self.scenario, world).await });
        // Every hook runs, since a later one may clean up.
        let result = hooks.iter().map(run).fold(Ok(()), Result::and);
        self.scenario.has_failed |= result.is_err();
        result
    }
}

impl<W: World + WorldInventory + Debug> System for Driver<'_, W> {
    fn new_world(&mut self) -> Result<(), Failure> {
        self.end_world().or_else(|failure| self.scenario.is_probe.then_some(()).ok_or(failure))?;
        self.scenario.has_failed = false;
        let made = self.watched("making the world", async { W::new().await });
        let made = made.and_then(|world| world.map_err(|cause| failure(cause.to_string())));
        let mut world = made.map_err(failure_in("making the world"))?;
        let hooks = self.run_hooks(&self.runner.harness.before, &mut world);
        self.world = Some(world);
        observations::take();
        hooks.map_err(failure_in("a before hook"))
    }

    fn simulation(&self, name: &str) -> Option<&dyn Simulation> {
        self.runner.harness.simulations.get(name).map(|own| own as _)
    }

    fn run(&mut self, step: &Step) -> Result<Observations, Failure> {
        if self.runner.definitions.leaves_out(step) {
            return Ok(Observations::new());
        }
        let what = format!("\"{step}\"");
        if self.scenario.is_probe && self.runner.hanging().contains(&what) {
            return Err(failure(String::new()));
        }
        if self.runner.shows_steps && !self.scenario.is_probe {
            eprintln!("  {step}");
        }
        let (Some(world), Some((function, context))) =
            (&mut self.world, self.runner.definitions.find(step))
        else {
            return Err(Failure {
                message: "the step has no single definition, or no world".to_owned(),
                is_pending: true,
            });
        };
        let result = variables::with(&step.variables, || {
            let run = || panics::catch(|| self.runner.runtime.block_on(function(world, context)));
            self.watch.during(what, &step.requirements, run)
        });
        self.scenario.has_failed |= result.is_err();
        let observed = observations::take();
        result.map_err(|cause| {
            let values: String =
                observed.iter().map(|(name, value)| format!("{name} = {value}\n")).collect();
            Failure { message: values + &cause.message, ..cause }
        })?;
        self.passed.extend(self.is_traced.then(|| step.clone()));
        Ok(observed)
    }
}
