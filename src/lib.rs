//! Turns a team's requirements into Gherkin scenarios and a verdict for each requirement.
//!
//! Most projects use the `reqwalk-harness` dev-dependency and the `cargo reqwalk` command, and
//! need nothing from this crate. It has one function, for those that generate from a build script.

mod cache;
#[cfg(feature = "statistics")]
mod causal;
#[cfg(feature = "cli")]
mod cli;
mod conditionals;
mod config;
mod documents;
// Most of the grammar serves the reader.
#[cfg_attr(not(feature = "reader"), allow(dead_code, unused_imports))]
mod english;
mod error;
#[cfg_attr(not(feature = "pickles"), expect(dead_code))]
mod expression;
mod features;
mod files;
#[cfg(feature = "cli")]
mod finding;
#[cfg(any(fuzzing, all(test, feature = "pickles", feature = "statistics")))]
pub mod fuzzing;
mod generation;
mod json;
mod limits;
mod lock;
#[cfg(feature = "pickles")]
mod pickles;
mod pipeline;
mod plan;
#[cfg(any(feature = "reader", feature = "statistics"))]
mod progress;
mod project;
mod provenance;
mod report;
mod requirement;
mod results;
mod rewording;
#[cfg_attr(not(feature = "pickles"), expect(dead_code))]
mod solver;
mod state_graphs;
mod statements;
mod stored;
mod text;
#[cfg(test)]
mod wording_tests;
mod xml;

use std::path::PathBuf;

pub use error::Error;

/// Brings `reqwalk.lock` and the generated features up to date, from a build script.
///
/// Returns the folder of the generated features. With `CI` set, that is below `target/`, and the
/// source tree is left alone.
///
/// ```no_run
/// fn main() -> Result<(), reqwalk::Error> {
///     let features = reqwalk::build()?;
///     println!("cargo::rustc-env=FEATURES={}", features.display());
///     Ok(())
/// }
/// ```
pub fn build() -> Result<PathBuf, Error> {
    let project = project::Project::of_cargo()?;
    let output = project.output_of_this_binary();
    for warning in generation::refresh(&project, &output)?.warnings {
        warning.lines().for_each(|line| println!("cargo::warning={line}"));
    }
    let own_files = [config::FILE, lock::FILE].map(|file| project.root.join(file));
    let models = project.features();
    // Cargo would take a missing file for a changed one, and rebuild every time.
    for input in
        project.sources().iter().chain(&own_files).chain([&models]).filter(|input| input.exists())
    {
        println!("cargo::rerun-if-changed={}", input.display());
    }
    println!("cargo::rerun-if-env-changed=CI");
    Ok(generation::destination_for_cargo(&project, &output).features)
}

/// For `reqwalk-harness` and `cargo-reqwalk`, which pin this crate's exact version. Not an API.
#[doc(hidden)]
pub mod internal {
    pub use crate::cache::Cache;
    #[cfg(feature = "cli")]
    pub use crate::cli::main;
    pub use crate::config::seed_of_environment;
    pub use crate::features::skeleton::Skeletons;
    pub use crate::files::locked;
    pub use crate::plan::{
        Contrast, Failure, FurtherValue, Keyword, Observations, Outcome, Probed, Probing, Role,
        Simulation, Step, System, Test, Verdict, is_negative,
    };
    pub use crate::project::Project;
    pub use crate::report::Report;
    pub use crate::results::Recorder;
    pub use crate::text::{squashed, suggestion};

    /// When this variable is set, the harness prints the missing steps and runs nothing.
    pub const STEPS_VARIABLE: &str = "REQWALK_PRINT_STEPS";
}
