//! `check`.

use std::path::PathBuf;

use super::{cargo, say};
use crate::conditionals::{self, ModelUse, Specification};
use crate::documents::Index;
use crate::error::Result;
use crate::lock::Lock;
use crate::pickles;
use crate::project::Project;
use crate::state_graphs::generators::Settings;
use crate::state_graphs::{self, Options};
use crate::text::counted;
use crate::{causal, documents, pipeline};

/// Returns whether a finding is fatal.
pub fn run(project: &Project, files: &[PathBuf], json: bool) -> Result<bool> {
    let mut documents = documents::load(project, files)?;
    let config = &project.config;
    let models = pickles::read(&mut documents, config)?;
    let found = state_graphs::read(&mut documents, config, &Options::of(config, files.is_empty()))?;
    let suites = causal::read(&mut documents, config, files.is_empty())?;
    documents.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    found.merges.iter().for_each(|merge| eprintln!("note: {merge}"));
    let requirements = &documents.requirements;
    if files.is_empty() {
        pipeline::refuse_unknown_ids(config, requirements, &Index::new(requirements))?;
    }
    let locks = [&Lock::load(&project.root)?, &Lock::load(&cargo::output(project))?];
    let sentences = conditionals::read_all(requirements, project, &locks, ModelUse::ForUnlocked)?;
    let whole = Specification::new(requirements, &sentences, config, files.is_empty())?;
    let mut findings =
        conditionals::findings(&whole, requirements, &sentences, |id| config.waiver(id).is_some());
    findings.extend(state_graphs::check::findings(&found, &Settings::of(config))?);
    findings.extend(models.iter().flat_map(pickles::check::findings));
    findings.extend(suites.iter().flat_map(causal::findings));
    for finding in &findings {
        match json {
            true => say(serde_json::json!(finding))?,
            false => say(format_args!("{}: {}", finding.kind, finding.message))?,
        }
    }
    if !json {
        let counts = [
            (whole.rules.len(), "conditional"),
            (found.graphs.len(), "state graph"),
            (models.len(), "PICKLES file"),
            (suites.len(), "causal DAG"),
        ];
        let mut checked: Vec<_> = counts
            .iter()
            .filter(|own| own.0 > 0)
            .map(|&(count, what)| counted(count, what))
            .collect();
        if checked.is_empty() {
            checked.push(counted(requirements.len(), "requirement"));
        }
        say(format_args!("{} in {}", counted(findings.len(), "finding"), checked.join(" and ")))?;
    }
    Ok(findings.iter().any(|finding| finding.is_fatal))
}
