//! From documents to requirements.

#[cfg(any(feature = "reqifz", feature = "xlsx"))]
mod archive;
mod block;
mod columns;
pub mod csv;
mod doorstop;
mod feature;
mod formats;
mod given_when_then;
mod ids;
mod json;
mod markdown;
mod openfasttrace;
mod outline;
mod plain;
mod reqif;
mod strictdoc;
#[cfg(feature = "xlsx")]
mod strikes;
pub mod table;
mod wording;
#[cfg(feature = "xlsx")]
mod xlsx;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use indexmap::IndexMap;

use crate::error::{Error, Result};
use crate::files;
use crate::project::Project;
use crate::requirement::{Requirement, Scenario, Span};
use crate::text::{is_one_of, one_line};

pub use formats::markers;
#[cfg(any(feature = "pickles", feature = "statistics"))]
pub use ids::Namer;
pub use ids::{Index, as_tag, is_id};
#[cfg(feature = "pickles")]
pub use ids::{from_title, local};

use columns::Names;
use formats::{Content, File};

const LONGEST_REQUIREMENT: usize = 50_000;
const MOST_REQUIREMENTS: usize = 100_000;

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

impl Findings {
    /// Adds those of one more sheet or module. Its name qualifies the numbers that an earlier one has too.
    #[cfg(any(feature = "reqifz", feature = "xlsx"))]
    fn add_part(&mut self, name: &str, mut part: Self) {
        let known: HashSet<_> = self.requirements.iter().filter_map(|own| own.id.clone()).collect();
        let is_number =
            |own: &&mut String| own.chars().all(|own| own.is_ascii_digit() || own == '.');
        let mut numbers: Vec<_> = part
            .requirements
            .iter_mut()
            .filter_map(|own| own.id.as_mut())
            .filter(is_number)
            .collect();
        if numbers.iter().any(|own| known.contains(*own)) {
            numbers.iter_mut().for_each(|own| **own = ids::local(&format!("{name}/{own}")));
        }
        self.requirements.append(&mut part.requirements);
        self.passed_over.append(&mut part.passed_over);
    }
}

#[derive(Default)]
struct Found {
    /// As it is written.
    id: Option<String>,
    text: String,
    title: String,
    section: Vec<String>,
    line: usize,
    end_line: usize,
    /// Where the format has them apart from the text.
    scenarios: Vec<Scenario>,
    /// What it demands beside such scenarios.
    prose: String,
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

fn load_from(project: &Project, sources: &[PathBuf], is_whole: bool) -> Result<Documents> {
    let mut files = Vec::new();
    // Recorded runs may lie among the documents, and are none.
    let mut seen: HashSet<_> =
        project.recorded_runs().filter_map(|file| file.canonicalize().ok()).collect();
    for source in sources {
        if !source.exists() {
            let remedy = "run `cargo reqwalk init`, or say where the requirements are in \
                          reqwalk.toml: requirements = [\"docs/spec.md\"]";
            return Err(Error::new("no such file or folder", remedy).at(project.shown(source)));
        }
        for path in files::below(source)? {
            if seen.insert(path.canonicalize().unwrap_or_else(|_| path.clone())) {
                files.push((path, source));
            }
        }
    }
    let features = project.features();
    if is_whole && features.is_dir() {
        for path in
            files::below(&features)?.iter().filter(|path| files::extension(path) == "feature")
        {
            if seen.insert(path.canonicalize().unwrap_or_else(|_| path.clone())) {
                files.push((path.clone(), &features));
            }
        }
    }
    let (mut documents, names) = (Documents::default(), Names::new(&project.config.columns));
    let mut folders = IndexMap::<_, Vec<_>>::new();
    for (path, source) in &files {
        let (is_named, document) = (path == *source, document_name(project, path, source));
        let file = File {
            path,
            name: project.shown(path),
            document,
            is_named,
            needs_tag: path.starts_with(&features) && !is_named,
        };
        match formats::read(&file, &names)? {
            Content::Requirements(findings) if findings.requirements.is_empty() => {
                documents.add(findings, &file.name, &file.document)?;
                documents.warnings.push(format!(
                    "{} holds no requirement: start each with an ID, as in \"REQ-1: …\", or word it with \"shall\"",
                    file.name
                ));
            }
            Content::Requirements(findings) => {
                documents.add(findings, &file.name, &file.document)?
            }
            Content::Item(item) => folders
                .entry(document_name(project, &path.with_file_name("index"), source))
                .or_default()
                .push(item),
            Content::Drawing(own) => documents.drawings.push(own),
            Content::Pickles(own) => documents.pickles.push(own),
            Content::Dag(own) => documents.dags.push(own),
            Content::CausalTests(own) => documents.causal_tests.push(own),
            Content::Unread(why) => {
                documents.warnings.push(format!("{} was not read: {why}", file.name))
            }
            Content::Nothing => {}
        }
    }
    for (document, items) in folders {
        let all = doorstop::requirements(items);
        if all.iter().all(|(_, own)| own.requirements.is_empty()) {
            documents
                .warnings
                .extend(all.iter().map(|(file, _)| format!("{file} holds no requirement")));
        }
        all.into_iter().try_for_each(|(file, own)| documents.add(own, &file, &document))?;
    }
    if is_whole {
        names.refuse_unused(&project.config)?;
    }
    documents.requirements = feature::joined_by_id(documents.requirements)?;
    refuse_duplicates(&documents.requirements)?;
    Ok(documents)
}

#[cfg(any(test, fuzzing))]
pub fn of_text(format: &str, text: &str) -> Result<Documents> {
    let (mut documents, columns) = (Documents::default(), Default::default());
    documents.add(
        formats::of_text(format, text, "file", &Names::new(&columns))?,
        "file",
        "file",
    )?;
    refuse_duplicates(&documents.requirements).map(|()| documents)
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
    fn add(&mut self, findings: Findings, file: &str, document: &str) -> Result<()> {
        for (line, why) in findings.passed_over {
            self.warnings.push(format!("{file}:{line}: {why}"));
        }
        if findings.requirements.len() > MOST_REQUIREMENTS {
            return Err(Error::new(
                "the file has more than 100,000 requirements",
                "split it into smaller files",
            )
            .at(file));
        }
        let mut namer = ids::Namer::new(document);
        for Found { id, text, title, section, line, end_line, scenarios, prose } in
            findings.requirements
        {
            let span = Span { file: file.to_owned(), line, end_line };
            if text.len() > LONGEST_REQUIREMENT {
                let message = format!(
                    "{} is longer than {LONGEST_REQUIREMENT} bytes",
                    id.as_deref().unwrap_or("a requirement")
                );
                return Err(Error::new(message, "split it into several requirements").at(span));
            }
            let lines: Vec<_> =
                text.lines().map(one_line).filter(|line| !line.is_empty()).collect();
            let text = lines.join("\n");
            let id = namer.id(id.as_deref(), &text);
            if text.is_empty() {
                self.warnings.push(format!("{span}: {id} has no text"));
            }
            let (scenarios, prose) = match scenarios.is_empty() {
                true => given_when_then::separate(&text),
                false => (scenarios, prose),
            };
            let (document, title) = (document.to_owned(), one_line(&title));
            self.requirements.push(Requirement {
                id,
                text,
                document,
                title,
                section,
                span,
                scenarios,
                prose,
            });
        }
        Ok(())
    }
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
