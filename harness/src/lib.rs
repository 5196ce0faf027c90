//! Runs a project's requirements against its cucumber steps, one test for each scenario.
//!
//! With "If the door is open, the lamp shall be lit." in `requirements/lamp.md`, this is all of
//! `tests/requirements.rs`:
//!
//! ```no_run
//! #[derive(Debug, Default, cucumber::World)]
//! struct World {
//!     sensors: Sensors,
//!     lamp_is_lit: bool,
//! }
//!
//! #[derive(Debug, Default, serde::Deserialize, serde::Serialize)]
//! struct Sensors {
//!     door_open: bool,
//! }
//!
//! fn main() -> std::process::ExitCode {
//!     reqwalk_harness::Harness::<World>::new()
//!         .inputs(|world| &mut world.sensors)
//!         .react(|world| world.lamp_is_lit = world.sensors.door_open)
//!         .state(|world| serde_json::json!({ "lamp_lit": world.lamp_is_lit }))
//!         .run()
//! }
//! ```
//!
//! A Given sets the field of the inputs that its words name, and a Then is judged on one of the state.
//! Any other step, such as an action, is an ordinary cucumber step. [`run`] serves a test that has only those.
//!
//! The test needs `harness = false` in its `[[test]]` table of `Cargo.toml`. `cargo reqwalk init`
//! sets that up, and `cargo reqwalk steps` prints the fields and the functions that are missing.
//!
//! `cargo test` then reads the requirements, brings `reqwalk.lock` and `features/generated/` up to
//! date, and runs each scenario in a new `World`. At the end it prints the status of each
//! requirement, and writes the reports to `target/reqwalk/PACKAGE/`. Under nextest, run
//! `cargo reqwalk report` afterwards for those.
//!
//! | To | Use |
//! |---|---|
//! | Have steps set and check fields by name | [`Harness::inputs`], [`Harness::state`] |
//! | Let the system act after each When | [`Harness::react`] |
//! | Let time pass without sleeping | [`Harness::clock`], [`Harness::paused_clock`] |
//! | Serve a phrase and its negation with one step | [`Holds`] |
//! | Read a variable of a state graph or of a PICKLES file | [`variable`] |
//! | Hand a value back from a step | [`observe`] |
//! | Run code before and after each scenario | [`Harness::before`], [`Harness::after`] |
//! | Give each world a single-threaded tokio runtime | [`Harness::current_thread`] |
//! | Run steps on the main thread | [`Harness::main_thread`] |
//! | Give statistical claims and causal tests their runs | [`Simulation`] |
//!
//! # Statuses
//!
//! Nothing unknown counts as verified. A requirement has the first of these statuses that applies:
//!
//! | Status | Meaning | Fails the run |
//! |---|---|---|
//! | waived | `reqwalk.toml` waives it, with a reason. No scenario is generated for it | No |
//! | failed | A scenario failed, had an ambiguous step, hung, or was running when its process ended | Yes |
//! | undefined | A step has no definition, or reached `todo!()` | Unless `undefined = "ignore"`, or the scenario has the tag `@allow.skipped` |
//! | inconclusive | A test had too little data, or a number was too long to be judged | Unless `inconclusive = "ignore"` |
//! | untested | It has no scenario, or none of its scenarios ran or got as far as it | Only through the gate |
//! | partial | What ran passed, but a scenario did not run, a case is not covered, a reading awaits review, some text has no test, or a probe found a check that shows nothing | Only through the gate |
//! | verified | Every scenario passed, every case is covered, and each check could have failed | No |
//!
//! The settings go into `reqwalk.toml`. The *gate* is one of them: with `gate.verified = 0.9`, an
//! unfiltered run fails unless 90 % of the requirements that are not waived are verified.
//!
//! A *probe* repeats a generated scenario that passed, in a world of its own, and runs checks there
//! that ought to fail. So steps and hooks run more often than there are scenarios.
//! [`Scenario::is_probe`] tells a hook which world it has, and `probes = false` turns probes off.
//!
//! # Cargo features
//!
//! All are on by default, but `cargo reqwalk init` switches on only those that the documents need, since
//! the build is then much quicker. Input that needs a missing feature is an error that says what to do.
//!
//! | Feature | Adds |
//! |---|---|
//! | `reader` | The model that reads new sentences. Without it, the installed `cargo reqwalk` reads those that `reqwalk.lock` lacks |
//! | `pickles` | Specifications in the PICKLES language (`.pickles`) |
//! | `statistics` | Statistical claims and causal tests, on a [`Simulation`], recorded runs or a repeated scenario |
//! | `asciidoc` | Requirements in AsciiDoc (`.adoc`) |
//! | `docx` | Requirements in Word documents (`.docx`) |
//! | `xlsx` | Requirements in Excel workbooks (`.xlsx`) |
//! | `reqifz` | Requirements in zipped ReqIF (`.reqifz`). Plain ReqIF needs no feature |

#![deny(missing_docs)]

mod console;
mod definitions;
mod driver;
mod fields;
mod glue;
mod holds;
mod hooks;
mod main_thread;
mod observations;
mod options;
mod panics;
mod probe_queue;
mod probes;
mod retries;
mod runner;
mod runtimes;
mod selection;
mod simulation;
mod suite;
mod user_code;
mod variables;
mod watchdog;

use std::fmt::Debug;
use std::process::ExitCode;
use std::time::Duration;

use cucumber::World;
use cucumber::codegen::WorldInventory;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub use holds::Holds;
pub use hooks::{HookFuture, Scenario};
pub use observations::observe;
pub use simulation::Simulation;
pub use variables::variable;

/// Refreshes the lock and the features, runs the scenarios, and reports on each requirement.
///
/// The exit code is 0 for a pass, 101 if a scenario or the gate fails, and 2 for bad input.
#[must_use = "`main` must return it, or a failure would pass"]
pub fn run<W: World + WorldInventory + Debug>() -> ExitCode {
    Harness::<W>::new().run()
}

/// Does what [`run`] does, with fields that steps are bound to, hooks and [simulations](Simulation).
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
    setup: suite::Setup<W>,
    uses_main_thread: bool,
}

impl<W: World + WorldInventory + Debug> Harness<W> {
    /// Makes a harness with no fields, no hooks and no simulations.
    pub fn new() -> Self {
        let hooks = hooks::Hooks { before: Vec::new(), after: Vec::new() };
        let setup = suite::Setup {
            fields: fields::Fields::new(),
            hooks,
            simulations: Default::default(),
            runtime: runtimes::Kind::Shared,
        };
        Self { setup, uses_main_thread: false }
    }

    /// Hands over a struct of the world whose fields a Given or a When may set, as in
    /// `.inputs(|world| &mut world.sensors)`. Call it again for each further struct.
    ///
    /// "The door is open" then sets `door_open`, and "the delay is 2 s" sets `delay_ms` to 2000. A step
    /// that has a definition is left to that, and one that names no field or two stays undefined.
    pub fn inputs<T: Serialize + DeserializeOwned + Debug>(
        mut self,
        place: impl Fn(&mut W) -> &mut T + Clone + Send + Sync + 'static,
    ) -> Self {
        self.setup.fields.add_inputs(place);
        self
    }

    /// Hands over a struct whose fields a Then may check, as in `.state(|world| world.outputs())`.
    /// Call it again for each further struct.
    ///
    /// The closure returns a value and no reference, so clone a struct that the world holds. It must
    /// work on a new world too, from which the harness learns the fields.
    pub fn state<T: Serialize>(mut self, read: impl Fn(&W) -> T + Send + Sync + 'static) -> Self {
        self.setup.fields.add_state(read);
        self
    }

    /// Says how the system acts on its inputs, such as by one tick of a controller. This runs once
    /// after each When in which something happens, and it is what "the system reacts" does.
    pub fn react(self, act: impl Fn(&mut W) + Send + Sync + 'static) -> Self {
        self.react_async(move |world| {
            act(world);
            Box::pin(async {})
        })
    }

    /// Does what [`Harness::react`] does, for `|world| Box::pin(async move { … })`.
    pub fn react_async(
        mut self,
        act: impl for<'a> Fn(&'a mut W) -> HookFuture<'a> + Send + Sync + 'static,
    ) -> Self {
        self.setup.fields.reaction = Some(Box::new(act));
        self
    }

    /// Says how time passes, as in `.clock(|world, time| world.now += time)`. A step such as "5 s pass"
    /// calls this once with the whole duration, and so never sleeps.
    pub fn clock(self, advance: impl Fn(&mut W, Duration) + Send + Sync + 'static) -> Self {
        self.clock_async(move |world, duration| {
            advance(world, duration);
            Box::pin(async {})
        })
    }

    /// Does what [`Harness::clock`] does, for `|world, time| Box::pin(async move { … })`.
    pub fn clock_async(
        mut self,
        advance: impl for<'a> Fn(&'a mut W, Duration) -> HookFuture<'a> + Send + Sync + 'static,
    ) -> Self {
        self.setup.fields.clock = Some(Box::new(advance));
        self
    }

    /// Gives each world a tokio runtime whose clock is paused, as `#[tokio::test(start_paused = true)]`
    /// does. A step such as "5 s pass" advances it, and lets each timer on the way fire in its turn.
    pub fn paused_clock(mut self) -> Self {
        self.setup.runtime = runtimes::Kind::Paused;
        self.clock_async(|_, duration| Box::pin(runtimes::advance(duration)))
    }

    /// Adds a hook that runs on each new world, before its first step.
    pub fn before(
        mut self,
        hook: impl for<'a> Fn(&'a Scenario, &'a mut W) -> HookFuture<'a> + Send + Sync + 'static,
    ) -> Self {
        self.setup.hooks.before.push(Box::new(hook));
        self
    }

    /// Adds a hook that runs on each world before it is dropped, also after a failure.
    pub fn after(
        mut self,
        hook: impl for<'a> Fn(&'a Scenario, &'a mut W) -> HookFuture<'a> + Send + Sync + 'static,
    ) -> Self {
        self.setup.hooks.after.push(Box::new(hook));
        self
    }

    /// Gives the runs for the statistical claims of a document, and for the causal tests of a DAG:
    /// `"plant"` for `requirements/plant.md` and `requirements/plant.dot`.
    pub fn simulate(mut self, document: &str, simulation: Simulation) -> Self {
        self.setup.simulations.insert(document.to_owned(), simulation.0);
        self
    }

    /// Gives each world a single-threaded tokio runtime of its own, as `#[tokio::test]` does for a
    /// test. A spawned task then runs only while a step waits, and ends with its world.
    ///
    /// Without this, all worlds share a multi-threaded runtime, and only a scenario that calls
    /// `tokio::time::pause` is started over in this way.
    pub fn current_thread(mut self) -> Self {
        self.setup.runtime = self.setup.runtime.max(runtimes::Kind::CurrentThread);
        self
    }

    /// Runs the worlds, their hooks and their steps on the thread that calls [`Harness::run`], one
    /// scenario at a time, as some libraries for windows and graphics need. That must not be within
    /// an `async` function. After a step that hangs, no further scenario can run.
    pub fn main_thread(mut self) -> Self {
        self.uses_main_thread = true;
        self
    }

    /// Does what [`run`] does. `main` must return the result.
    #[must_use = "`main` must return it, or a failure would pass"]
    pub fn run(self) -> ExitCode {
        let suite = |main_thread| suite::run(self.setup, main_thread);
        ExitCode::from(match self.uses_main_thread {
            true => main_thread::serve(|thread| suite(Some(thread))),
            // The suite gets a thread of its own, so that this may be called within a tokio runtime.
            false => std::thread::scope(|scope| panics::join(scope.spawn(|| suite(None)))),
        })
    }
}

impl<W: World + WorldInventory + Debug> Default for Harness<W> {
    fn default() -> Self {
        Self::new()
    }
}
