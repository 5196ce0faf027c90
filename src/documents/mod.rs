//! From documents to requirements.

mod block;
pub mod csv;
mod feature;
mod given_when_then;
mod ids;
mod json;
mod markdown;
mod outline;
mod plain;
pub mod table;
mod wording;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::files::{self, GENERATED};
use crate::project::Project;
use crate::requirement::{Requirement, Scenario, Span};
use crate::text::{is_one_of, one_line};

#[cfg(any(feature = "pickles", feature = "statistics"))]
pub use ids::Namer;
pub use ids::{Index, as_tag};
#[cfg(feature = "pickles")]
pub use ids::{from_title, is_id, local};

const FORMATS: &str = "Markdown (.md), plain text (.txt), CSV (.csv, .tsv), Gherkin (.feature), \
    state graphs (.json, .graphml), PICKLES (.pickles) and causal DAGs (.dot, .gv)";

#[derive(Default)]
pub struct Documents {
    pub requirements: Vec<Requirement>,
    pub drawings: Vec<Drawing>,
    pub pickles: Vec<Source>,
    pub dags: Vec<Source>,
    /// In the Causal Testing Framework's JSON.
    pub causal_tests: Vec<Source>,
    /// What was not read, and why.
    pub warnings: Vec<String>,
}

/// A file that holds a state graph, whose technique finds the requirements in it.
pub struct Drawing {
    pub file: String,
    pub document: String,
    pub source: String,
    pub is_json: bool,
}

/// A file in a technique's own language.
#[cfg_attr(not(any(feature = "pickles", feature = "statistics")), expect(dead_code))]
pub struct Source {
    pub file: String,
    pub document: String,
    pub text: String,
}

/// What a reader of one format finds.
#[derive(Default)]
struct Findings {
    requirements: Vec<Found>,
    /// Lines that were passed over although they might be requirements.
    passed_over: Vec<(usize, String)>,
}

#[derive(Default)]
struct Found {
    /// As it is written.
    id: Option<String>,
    text: String,
    line: usize,
    end_line: usize,
    /// Where the format has them apart from the text.
    scenarios: Vec<Scenario>,
}

/// Reads these files and the documents in these folders or, if none are given, the project's.
pub fn load(project: &Project, given: &[PathBuf]) -> Result<Documents> {
    match given.is_empty() {
        true => load_from(project, &project.sources(), true),
        false => load_from(project, given, false),
    }
}

/// Reads the project's documents, if it has any, and these too.
pub fn load_besides(project: &Project, given: &[PathBuf]) -> Result<Documents> {
    let own = project.sources().into_iter().filter(|source| source.exists());
    load_from(project, &own.chain(given.iter().cloned()).collect::<Vec<_>>(), true)
}

fn load_from(project: &Project, sources: &[PathBuf], reads_features: bool) -> Result<Documents> {
    let mut documents = Documents::default();
    // Recorded runs may lie among the documents, and are none.
    let runs = project.config.causal.data.values().flat_map(|files| files.all());
    let mut seen: HashSet<_> =
        runs.filter_map(|file| project.root.join(file).canonicalize().ok()).collect();
    for source in sources {
        if !source.exists() {
            let remedy = "run `cargo reqwalk init`, or say where the requirements are in \
                          reqwalk.toml: requirements = [\"docs/spec.md\"]";
            return Err(Error::new("no such file or folder", remedy).at(project.shown(source)));
        }
        for path in files::below(source)? {
            if seen.insert(path.canonicalize().unwrap_or_else(|_| path.clone())) {
                documents.add(project, &path, source)?;
            }
        }
    }
    let features = project.features();
    if reads_features && features.is_dir() {
        for path in
            files::below(&features)?.iter().filter(|path| files::extension(path) == "feature")
        {
            if seen.insert(path.canonicalize().unwrap_or_else(|_| path.clone())) {
                documents.add(project, path, &features)?;
            }
        }
    }
    documents.requirements = feature::joined_by_id(documents.requirements)?;
    refuse_duplicates(&documents.requirements)?;
    Ok(documents)
}

pub fn refuse_duplicates(requirements: &[Requirement]) -> Result<()> {
    let mut first_places = HashMap::new();
    for Requirement { id, span, .. } in requirements {
        if let Some(first) = first_places.insert(id, span) {
            let remedy = "give one of them another ID";
            return Err(Error::new(format!("duplicate ID {id}"), remedy).at(first).at(span));
        }
    }
    Ok(())
}

impl Documents {
    fn add(&mut self, project: &Project, path: &Path, source: &Path) -> Result<()> {
        let file = project.shown(path);
        // Text pasted from a word processor has no-break spaces, which Markdown takes for letters.
        let text = || files::read(path).map(|text| text.replace('\u{a0}', " "));
        let document = document_name(project, path, source);
        let findings = match files::extension(path).as_str() {
            "md" | "markdown" => outline::requirements(markdown::blocks(&text()?), &file)?,
            "txt" | "text" => outline::requirements(plain::blocks(&text()?), &file)?,
            "feature" => {
                // Among the hand-written features, only a tag makes a scenario part of a model.
                let needs_tag = path.starts_with(project.features()) && path != source;
                let source = files::read(path)?;
                if needs_tag && (source.starts_with(GENERATED) || !feature::may_be_marked(&source))
                {
                    return Ok(());
                }
                feature::requirements(&source, &file, needs_tag)?
            }
            format @ ("json" | "graphml") => {
                let (text, is_json) = (files::read(path)?, format == "json");
                match if is_json { json::content(&text, &file)? } else { json::Content::Models } {
                    json::Content::Requirements(findings) => findings,
                    json::Content::CausalTests => {
                        refuse_without(cfg!(feature = "statistics"), "statistics", &file)?;
                        self.causal_tests.push(Source { file, document, text });
                        return Ok(());
                    }
                    json::Content::Other if path != source => {
                        self.warnings.push(format!(
                            "{file} was not read: it has neither \"requirements\" nor \"models\""
                        ));
                        return Ok(());
                    }
                    json::Content::Models | json::Content::Other => {
                        self.drawings.push(Drawing { file, document, source: text, is_json });
                        return Ok(());
                    }
                }
            }
            "pickles" => {
                refuse_without(cfg!(feature = "pickles"), "pickles", &file)?;
                let source = Source { file, document, text: text()? };
                self.pickles.extend(Some(source).filter(|own| !own.text.starts_with(GENERATED)));
                return Ok(());
            }
            "dot" | "gv" => {
                refuse_without(cfg!(feature = "statistics"), "statistics", &file)?;
                self.dags.push(Source { file, document, text: text()? });
                return Ok(());
            }
            "csv" | "tsv" => csv::requirements(&text()?, &file)?,
            "png" | "jpg" | "jpeg" | "gif" | "svg" if path != source => return Ok(()),
            _ if path != source => {
                self.warnings.push(format!("{file} was not read: reqwalk reads {FORMATS}"));
                return Ok(());
            }
            _ => {
                let remedy = format!("save it in a format that it does read: {FORMATS}");
                return Err(Error::new("reqwalk does not read this format", remedy).at(file));
            }
        };
        for (line, why) in findings.passed_over {
            self.warnings.push(format!("{file}:{line}: {why}"));
        }
        if findings.requirements.is_empty() {
            self.warnings.push(format!(
                "{file} holds no requirement: start each with an ID, as in \"REQ-1: …\", or word \
                 it with \"shall\""
            ));
        }
        let mut namer = ids::Namer::new(&document);
        for Found { id, text, line, end_line, scenarios } in findings.requirements {
            let lines: Vec<_> =
                text.lines().map(one_line).filter(|line| !line.is_empty()).collect();
            let text = lines.join("\n");
            let id = namer.id(id.as_deref(), &text);
            if text.is_empty() {
                self.warnings.push(format!("{file}:{line}: {id} has no text"));
            }
            let span = Span { file: file.clone(), line, end_line };
            let (scenarios, prose) = match scenarios.is_empty() {
                true => given_when_then::separate(&text),
                false => (scenarios, String::new()),
            };
            self.requirements.push(Requirement {
                id,
                text,
                document: document.clone(),
                span,
                scenarios,
                prose,
            });
        }
        Ok(())
    }
}

fn refuse_without(is_built: bool, feature: &str, file: &str) -> Result<()> {
    let message = format!("this file needs the feature `{feature}`, which this build leaves out");
    let remedy = format!("add features = [\"{feature}\"] to reqwalk-harness in Cargo.toml");
    is_built.then_some(()).ok_or_else(|| Error::new(message, remedy).at(file))
}

/// The path below the requirements folder, so that no other document can change it.
fn document_name(project: &Project, path: &Path, source: &Path) -> String {
    let sources = project.sources();
    let mut folders = sources.iter().map(PathBuf::as_path).chain([source]);
    let inside =
        folders.find_map(|folder| path.strip_prefix(folder).ok().filter(|_| folder != path));
    let mut name = inside.or(path.file_name().map(Path::new)).unwrap_or(path).with_extension("");
    let stem = name.file_name().unwrap_or_default().to_string_lossy();
    if is_one_of(&stem, "requirements spec readme index") {
        if name.components().count() > 1 {
            name.pop();
        } else if inside.is_none()
            && let Some(folder) = path.parent().filter(|folder| *folder != project.root)
        {
            name = folder.file_name().map_or(name, PathBuf::from);
        }
    }
    let parts: Vec<_> = name.iter().map(|part| ids::as_tag(&part.to_string_lossy())).collect();
    parts.join("/")
}

#[cfg(test)]
pub mod tests;
