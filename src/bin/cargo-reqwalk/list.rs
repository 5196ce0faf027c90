//! `list` prints each requirement with its numbers of scenarios and of marked tests.

use std::path::PathBuf;

use super::cargo;
use crate::terminal::{say, warn};
use reqwalk::engine::pipeline;
use reqwalk::project::Project;
use reqwalk::support::error::Result;
use reqwalk::support::text::{counted, shortened};
use reqwalk::techniques::Options;

/// Prints a line for each requirement, as a JSON object if `json` is set. Any `files` are read in
/// place of the project's documents; without them, what earlier runs left in the output folder is
/// used too.
pub fn run(project: &Project, files: Vec<PathBuf>, json: bool) -> Result<()> {
    let options = match files.is_empty() {
        true => Options::reading(cargo::output(project)),
        false => Options { files, ..Options::default() },
    };
    let plan = pipeline::prepare(project, &options)?.plan;
    warn(&plan.warnings, &plan.notes);
    let tests = plan.tests_by_id();
    // The IDs are padded to the longest, but to 80 at most, so that one long ID does not widen all
    // lines.
    let width = plan
        .entries
        .iter()
        .map(|entry| entry.requirement.id.chars().count())
        .max()
        .unwrap_or(0)
        .min(80);
    let has_marks = plan.entries.iter().any(|entry| entry.marking.is_some());
    for entry in &plan.entries {
        let requirement = &entry.requirement;
        let of_requirement = tests.get(requirement.id.as_str()).into_iter().flatten();
        let scenarios = of_requirement.filter(|test| !test.is_ordinary()).count();
        let marked = entry.marking.as_ref().map_or(0, |marking| marking.tests);
        let waiver = entry.waiver.as_ref().or(entry.exemption.as_ref());
        let review = entry.to_review().next().is_some();
        if json {
            say(serde_json::json!({
                "id": requirement.id, "text": requirement.text, "file": requirement.span.file,
                "line": requirement.span.line, "end_line": requirement.span.end_line,
                "technique": entry.technique.as_deref().unwrap_or("none"), "scenarios": scenarios,
                "title": requirement.title, "section": requirement.section,
                "review": review, "waived": waiver, "marked": marked, "level": requirement.level,
            }))?;
        } else {
            let mark = if waiver.is_some() {
                "waived"
            } else if review {
                "review"
            } else {
                ""
            };
            let (count, text) = (counted(scenarios, "scenario"), shortened(&requirement.text, 80));
            // A project without marks has no column for them.
            let marked = if has_marks {
                format!("{:>10}  ", format!("{marked} marked"))
            } else {
                String::new()
            };
            say(format_args!("{:width$}  {count:12}  {marked}{mark:6}  {text}", requirement.id))?;
        }
    }
    Ok(())
}
