//! `report`.

use std::path::PathBuf;
use std::time::SystemTime;

use super::{cargo, say};
use crate::error::{Error, Result};
use crate::files;
use crate::pipeline::{self, Options};
use crate::project::Project;
use crate::report::{Earlier, Report};
use crate::results::{Results, named_run};
use crate::text::counted;

/// Returns whether there are findings.
pub fn run(
    project: &Project,
    mut folders: Vec<PathBuf>,
    compare: Option<PathBuf>,
    json: bool,
) -> Result<bool> {
    let earlier = compare.as_deref().map(Earlier::load).transpose()?;
    let output = cargo::output(project);
    let are_given = !folders.is_empty();
    if !are_given {
        folders.extend(output.exists().then(|| output.clone()));
    }
    let Some(results) = Results::load(&project.name, &folders, named_run())? else {
        let run = named_run()
            .map(|name| format!(" from the run {name:?} that REQWALK_RUN names"))
            .unwrap_or_default();
        let error = Error::new(
            format!("{} has no results{run}", project.name),
            "run `cargo test` or `cargo nextest run` first",
        );
        return Err(folders.iter().fold(error, |error, folder| error.at(folder.display())));
    };
    // After a failed build, the latest run is one of older code.
    let is_latest_here = !are_given && named_run().is_none();
    if let Some(file) = results
        .started
        .filter(|_| is_latest_here)
        .and_then(|time| code_changed_since(project, time))
    {
        crate::report::remove_files(&output);
        eprintln!(
            "stale: {} changed after the latest run; run the tests again",
            project.shown(&file)
        );
        return Ok(true);
    }
    let options = Options::reading(output.clone());
    let plan = pipeline::prepare(project, &options)?.plan;
    let mut report = Report::new(&plan, &results, project);
    report.changes = earlier.map(|own| own.changes(&report.requirements));
    if are_given && results.other_runs > 0 && !report.complete {
        report.warnings.push(format!(
            "the results of {} were left out; to merge machines, set REQWALK_RUN to one name on all of them",
            counted(results.other_runs, "other run")
        ));
    }
    let whereabouts = report.write_files(&plan, &output)?;
    say(if json { report.json().trim_end().to_owned() } else { report.table() + &whereabouts })?;
    Ok(report.has_findings())
}

fn code_changed_since(project: &Project, time: SystemTime) -> Option<PathBuf> {
    let files = ["src", "tests"]
        .into_iter()
        .flat_map(|folder| files::below(&project.root.join(folder)).unwrap_or_default());
    let is_newer = |file: &PathBuf| {
        file.metadata().and_then(|file| file.modified()).is_ok_and(|changed| changed > time)
    };
    files.filter(|file| files::extension(file) == "rs").find(is_newer)
}
