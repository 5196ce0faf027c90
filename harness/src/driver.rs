//! The user's world and steps, as the system that a test drives.

use std::fmt::Debug;

use cucumber::World;
use cucumber::codegen::WorldInventory;
use reqwalk::internal::{Failure, Observations, Simulation, Step, System, Test};

use crate::runner::Runner;
use crate::{Hook, Scenario, observations, panics, variables};

pub struct Driver<'a, W> {
    runner: &'a Runner<W>,
    scenario: Scenario,
    world: Option<W>,
}

fn failure(message: String) -> Failure {
    Failure { message, is_pending: false }
}

fn failure_in(what: &str) -> impl Fn(Failure) -> Failure {
    move |cause| Failure { message: format!("{what} failed: {}", cause.message), ..cause }
}

impl<'a, W: World + WorldInventory + Debug> Driver<'a, W> {
    pub fn new(runner: &'a Runner<W>, test: &Test) -> Self {
        let tags = test.requirements.iter().chain(&test.tags).cloned().collect();
        Self {
            runner,
            scenario: Scenario { name: test.title.clone(), tags, has_failed: false },
            world: None,
        }
    }

    /// Runs the after hooks and drops the world.
    pub fn end_world(&mut self) -> Result<(), Failure> {
        let Some(mut world) = self.world.take() else { return Ok(()) };
        let hooks = self
            .run_hooks(&self.runner.harness.after, &mut world)
            .map_err(failure_in("an after hook"));
        // Its parts may need the runtime to close down.
        let dropped = panics::catch(|| self.runner.runtime.block_on(async { drop(world) }));
        hooks.and(dropped.map_err(failure_in("dropping the world")))
    }

    fn run_hooks(&mut self, hooks: &[Hook<W>], world: &mut W) -> Result<(), Failure> {
        let run = |hook: &Hook<W>| {
            panics::catch(|| {
                self.runner.runtime.block_on(async { hook(&self.scenario, world).await })
            })
        };
        // Every hook runs, since a later one may clean up.
        let result = hooks.iter().map(run).fold(Ok(()), Result::and);
        self.scenario.has_failed |= result.is_err();
        result
    }
}

impl<W: World + WorldInventory + Debug> System for Driver<'_, W> {
    fn new_world(&mut self) -> Result<(), Failure> {
        self.end_world()?;
        self.scenario.has_failed = false;
        let made = panics::catch(|| self.runner.runtime.block_on(async { W::new().await }));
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
        if self.runner.shows_steps {
            eprintln!("  {step}");
        }
        let (Some(world), Ok((function, context))) =
            (&mut self.world, self.runner.definitions.find(step))
        else {
            return Err(Failure {
                message: "the step has no single definition, or no world".to_owned(),
                is_pending: true,
            });
        };
        let result = variables::with(&step.variables, || {
            panics::catch(|| self.runner.runtime.block_on(function(world, context)))
        });
        self.scenario.has_failed |= result.is_err();
        let observed = observations::take();
        result.map_err(|cause| {
            let values: String =
                observed.iter().map(|(name, value)| format!("{name} = {value}\n")).collect();
            Failure { message: values + &cause.message, ..cause }
        })?;
        Ok(observed)
    }
}
