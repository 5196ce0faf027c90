//! Runs a project's requirements against its cucumber steps, one test for each scenario.
//!
//! `cargo reqwalk init` writes a test like this one, and gives it `harness = false`:
//!
//! ```no_run
//! use cucumber::{given, then, when};
//! use reqwalk_harness::Holds;
//!
//! #[derive(Debug, Default, cucumber::World)]
//! struct World {
//!     door_is_open: bool,
//!     lamp_is_lit: bool,
//! }
//!
//! // For "If the door is open, the lamp shall be lit."
//! #[given(regex = "^the door (is|is not) open$")]
//! fn door(world: &mut World, holds: Holds) {
//!     world.door_is_open = *holds;
//! }
//!
//! #[when("the system reacts")]
//! async fn react(world: &mut World) {
//!     world.lamp_is_lit = world.door_is_open;
//! }
//!
//! #[then(regex = "^the lamp (is|is not) lit$")]
//! fn lamp(world: &mut World, holds: Holds) {
//!     assert_eq!(world.lamp_is_lit, *holds);
//! }
//!
//! fn main() -> std::process::ExitCode {
//!     reqwalk_harness::run::<World>()
//! }
//! ```

mod definitions;
mod driver;
mod holds;
mod observations;
mod panics;
mod probe_queue;
mod probes;
mod runner;
mod selection;
mod simulation;
mod suite;
mod variables;
mod watchdog;

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::pin::Pin;
use std::process::ExitCode;

use cucumber::World;
use cucumber::codegen::WorldInventory;

pub use holds::Holds;
pub use observations::observe;
pub use simulation::Simulation;
pub use variables::variable;

/// Refreshes the lock and the features, runs the scenarios, and reports on each requirement.
#[must_use = "`main` must return it, or a failure would pass"]
pub fn run<W: World + WorldInventory + Debug>() -> ExitCode {
    Harness::<W>::new().run()
}

/// What a hook returns: `Box::pin(async move { … })`.
pub type HookFuture<'a> = Pin<Box<dyn Future<Output = ()> + 'a>>;

type Hook<W> = Box<dyn for<'a> Fn(&'a Scenario, &'a mut W) -> HookFuture<'a> + Send + Sync>;

/// [`run`], with hooks and [simulations](Simulation).
///
/// ```no_run
/// # #[derive(Debug, Default, cucumber::World)]
/// # struct World { is_slow: bool }
/// fn main() -> std::process::ExitCode {
///     reqwalk_harness::Harness::<World>::new()
///         .before(|scenario, world| Box::pin(async move { world.is_slow = scenario.has_tag("slow") }))
///         .run()
/// }
/// ```
pub struct Harness<W> {
    before: Vec<Hook<W>>,
    after: Vec<Hook<W>>,
    simulations: BTreeMap<String, simulation::Sampled>,
}

impl<W: World + WorldInventory + Debug> Harness<W> {
    /// A harness with no hooks.
    pub fn new() -> Self {
        Self { before: Vec::new(), after: Vec::new(), simulations: BTreeMap::new() }
    }

    /// Adds a hook that runs on each new world, before its first step.
    pub fn before(
        mut self,
        hook: impl for<'a> Fn(&'a Scenario, &'a mut W) -> HookFuture<'a> + Send + Sync + 'static,
    ) -> Self {
        self.before.push(Box::new(hook));
        self
    }

    /// Adds a hook that runs on each world before it is dropped, also after a failure.
    pub fn after(
        mut self,
        hook: impl for<'a> Fn(&'a Scenario, &'a mut W) -> HookFuture<'a> + Send + Sync + 'static,
    ) -> Self {
        self.after.push(Box::new(hook));
        self
    }

    /// Gives the runs for the causal tests of a DAG: `"plant"` for `requirements/plant.dot`.
    pub fn simulate(mut self, dag: &str, simulation: Simulation) -> Self {
        self.simulations.insert(dag.to_owned(), simulation.0);
        self
    }

    /// Does what [`run`] does. `main` must return the result.
    #[must_use = "`main` must return it, or a failure would pass"]
    pub fn run(self) -> ExitCode {
        // On a thread of its own, so that it may also be called within a tokio runtime.
        let ended = std::thread::scope(|scope| scope.spawn(|| suite::run(self)).join());
        ended.unwrap_or_else(|panic| std::panic::resume_unwind(panic)).unwrap_or_else(|error| {
            eprintln!("error: {error}");
            ExitCode::from(2)
        })
    }
}

impl<W: World + WorldInventory + Debug> Default for Harness<W> {
    fn default() -> Self {
        Self::new()
    }
}

/// What a hook knows of the scenario that it runs for.
#[derive(Debug)]
pub struct Scenario {
    name: String,
    tags: Vec<String>,
    has_failed: bool,
    is_probe: bool,
}

impl Scenario {
    /// As the feature file gives it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it carries or inherits the tag, such as a requirement's ID. Leave out the `@`.
    pub fn has_tag(&self, tag: &str) -> bool {
        self.tags.iter().any(|own| own == tag)
    }

    /// Whether this world only serves to find out that the scenario's checks can fail. Steps fail
    /// in it on purpose, and nothing that happens in it fails the run.
    pub fn is_probe(&self) -> bool {
        self.is_probe
    }

    /// Whether a step or a hook has failed in this world. For a probe it is false.
    pub fn has_failed(&self) -> bool {
        self.has_failed && !self.is_probe
    }
}
