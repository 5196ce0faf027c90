//! `check`.

use std::path::PathBuf;

use super::say;
use crate::error::Result;
use crate::pickles;
use crate::project::Project;
use crate::state_graphs::generators::Settings;
use crate::state_graphs::{self, Options};
use crate::text::counted;
use crate::{causal, documents};

/// Returns whether a finding is fatal.
pub fn run(project: &Project, files: &[PathBuf], json: bool) -> Result<bool> {
    let mut documents = documents::load(project, files)?;
    let config = &project.config;
    let models = pickles::read(&mut documents, config)?;
    let found = state_graphs::read(&mut documents, config, &Options::of(config, files.is_empty()))?;
    let suites = causal::read(&mut documents, config, files.is_empty())?;
    documents.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    found.merges.iter().for_each(|merge| eprintln!("note: {merge}"));
    let mut findings = state_graphs::check::findings(&found, &Settings::of(config))?;
    findings.extend(models.iter().flat_map(pickles::check::findings));
    findings.extend(suites.iter().flat_map(causal::findings));
    for finding in &findings {
        match json {
            true => say(serde_json::json!(finding))?,
            false => say(format_args!("{}: {}", finding.kind, finding.message))?,
        }
    }
    if !json {
        let graphs = (!found.graphs.is_empty() || models.is_empty() && suites.is_empty())
            .then(|| counted(found.graphs.len(), "state graph"));
        let specifications = (!models.is_empty()).then(|| counted(models.len(), "PICKLES file"));
        let dags = (!suites.is_empty()).then(|| counted(suites.len(), "causal DAG"));
        let checked: Vec<_> = graphs.into_iter().chain(specifications).chain(dags).collect();
        say(format_args!("{} in {}", counted(findings.len(), "finding"), checked.join(" and ")))?;
    }
    Ok(findings.iter().any(|finding| finding.is_fatal))
}
