//! What only Cargo knows about a project.

use std::path::PathBuf;
use std::process::Command;

use serde::Deserialize;

use crate::project::Project;

#[derive(Deserialize)]
pub struct Metadata {
    pub workspace_root: PathBuf,
    target_directory: PathBuf,
    packages: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    targets: Vec<Target>,
}

#[derive(Deserialize)]
struct Target {
    name: String,
    kind: Vec<String>,
    src_path: PathBuf,
}

pub fn command(project: &Project, subcommand: &str) -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    command.arg(subcommand).arg("--manifest-path").arg(project.root.join("Cargo.toml"));
    command
}

impl Metadata {
    /// A folder that Cargo does not take for a package stands on its own.
    pub fn of(project: &Project) -> Self {
        let output =
            command(project, "metadata").args(["--no-deps", "--format-version", "1"]).output();
        let metadata = output.ok().and_then(|output| serde_json::from_slice(&output.stdout).ok());
        metadata.unwrap_or_else(|| Self {
            workspace_root: project.root.clone(),
            target_directory: project.root.join("target"),
            packages: Vec::new(),
        })
    }

    /// The name of the test target that runs the harness.
    pub fn harness_test(&self, project: &Project) -> Option<&str> {
        let package = self.packages.iter().find(|package| package.name == project.name)?;
        let uses_harness = |target: &&Target| {
            let runs_it =
                |source: String| source.contains("reqwalk_harness") && source.contains("fn main");
            target.kind == ["test"] && std::fs::read_to_string(&target.src_path).is_ok_and(runs_it)
        };
        let candidates = package.targets.iter().filter(uses_harness);
        candidates
            .min_by_key(|target| target.name != "requirements")
            .map(|target| target.name.as_str())
    }
}

/// The project's folder for results and reports.
pub fn output(project: &Project) -> PathBuf {
    project.output(&Metadata::of(project).target_directory)
}
