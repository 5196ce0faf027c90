//! Makes one list of requirements from the drafts of all files.
//!
//! Only all files together tell whether a line with an ID is a requirement or refers to one elsewhere.
//!
//! A `Draft` is a requirement as one file has it, and an `Extraction` has a file's drafts and
//! warnings. A parameter `file` is a path as messages show it, and `document` is the name that
//! qualifies a local ID, as in "pump/1.2". A *technique* is one of reqwalk's ways to generate
//! tests.

use std::collections::{HashMap, HashSet};

use super::extraction::{MAX_COPIED_BYTES, MAX_REQUIREMENT_LENGTH};
use super::{Draft, Extraction, ModelFormat, Namer, Source, given_when_then, ids};
use crate::requirement::{Index, Level, Requirement, Span};
use crate::support::error::{Error, Result};
use crate::support::text::one_line;

const MAX_REQUIREMENTS_PER_FILE: usize = 100_000;

/// All that a project's documents hold.
#[derive(Default)]
pub struct Documents {
    pub requirements: Vec<Requirement>,
    /// The files in the techniques' languages, until each technique takes its own.
    pub model_files: Vec<(&'static ModelFormat, Source)>,
    /// What was not read, and why.
    pub warnings: Vec<String>,
}

/// A file that has been read, and waits for the others.
pub struct ReadFile {
    /// The path as messages show it.
    pub file: String,
    pub document: String,
    pub extraction: Extraction,
    /// The warning that it gets if it has no requirement.
    pub if_empty: Option<String>,
}

impl Documents {
    /// Takes out the files of one format, in the order in which they were found, for its technique
    /// to read.
    pub fn take_files(&mut self, format: &'static ModelFormat) -> Vec<Source> {
        let taken = self.model_files.extract_if(.., |(other, _)| std::ptr::eq(*other, format));
        taken.map(|(_, source)| source).collect()
    }

    /// Adds the requirements and warnings of all files. A draft that may be a reference, such as a
    /// line of a history, is dropped if a sure requirement or an earlier such draft has its ID.
    pub(super) fn join(&mut self, mut files: Vec<ReadFile>) -> Result<()> {
        qualify_by_prefix(&mut files);
        let qualified = |document: &str, id: &str| Namer::new(document).id(Some(id), "");
        let mut drafts = files.iter().flat_map(|file| &file.extraction.requirements);
        let has_references = drafts.any(|draft| draft.may_be_reference);
        // `written` gets every ID as it is written, and `taken` the qualified IDs of the sure
        // requirements, which are needed only if there are references.
        let (mut written, mut taken) = (HashSet::new(), HashSet::new());
        for ReadFile { document, extraction, .. } in &files {
            for Draft { id, may_be_reference, .. } in &extraction.requirements {
                written.extend(id.clone());
                let sure = id.iter().filter(|_| has_references && !may_be_reference);
                taken.extend(sure.map(|id| qualified(document, id)));
            }
        }
        for ReadFile { file, document, mut extraction, if_empty } in files {
            extraction.requirements.retain(|Draft { id, may_be_reference, .. }| {
                !may_be_reference || id.iter().all(|id| taken.insert(qualified(&document, id)))
            });
            refuse_too_large(&extraction, &file)?;
            extraction.warn_of_unknown_ids(&written);
            let Extraction { requirements, mut warnings, .. } = extraction;
            warnings.sort_by_key(|&(line, _)| line);
            self.warnings
                .extend(warnings.iter().map(|(line, why)| format!("{file}:{line}: {why}")));
            self.warnings.extend(if_empty.filter(|_| requirements.is_empty()));
            let mut namer = Namer::new(&document);
            for draft in requirements {
                self.add(draft, &file, &document, &mut namer)?;
            }
        }
        Ok(())
    }

    /// Makes a requirement of a draft: tidies its text, and gives it its final ID and its scenarios.
    fn add(&mut self, draft: Draft, file: &str, document: &str, namer: &mut Namer) -> Result<()> {
        let Draft { id, text, title, section, line, end_line, scenarios, prose, .. } = draft;
        let span = Span { file: file.to_owned(), line, end_line };
        if text.len() > MAX_REQUIREMENT_LENGTH {
            let name = id.as_deref().unwrap_or("a requirement");
            let message = format!("{name} is longer than {MAX_REQUIREMENT_LENGTH} bytes");
            return Err(Error::new(message, "split it into several requirements").at(span));
        }
        let lines = text.lines().map(one_line).filter(|line| !line.is_empty());
        let text = Vec::from_iter(lines).join("\n");
        let id = namer.id(id.as_deref(), &text);
        if text.is_empty() {
            self.warnings.push(format!("{span}: {id} has no text"));
        }
        // Unless its format had fields for them, the scenarios are sought in the text. `prose` is
        // what remains. One that is withdrawn leaves nothing for a technique to test.
        let (scenarios, prose) = if draft.withdrawn_as.is_some() {
            Default::default()
        } else if scenarios.is_empty() {
            given_when_then::separate(&text)
        } else {
            (scenarios, prose)
        };
        self.requirements.push(Requirement {
            id,
            level: draft.level.unwrap_or_else(|| Level::of(&text)),
            withdrawn_as: draft.withdrawn_as,
            text,
            document: document.to_owned(),
            title: one_line(&title),
            section,
            span,
            needs: draft.needs,
            revision: draft.revision,
            scenarios,
            prose,
            claimed_by: Vec::new(),
        });
        Ok(())
    }
}

/// Puts its prefix before each ID that tracey's marks have with several prefixes, so that `r[a.b]`
/// and `m[a.b]` become "r/a.b" and "m/a.b". To tracey, those are in different specifications.
fn qualify_by_prefix(files: &mut [ReadFile]) {
    let mut prefixes = HashMap::<_, HashSet<_>>::new();
    for draft in files.iter().flat_map(|file| &file.extraction.requirements) {
        if let (Some(id), Some(prefix)) = (&draft.id, &draft.prefix) {
            prefixes.entry(id.clone()).or_default().insert(prefix.clone());
        }
    }
    for draft in files.iter_mut().flat_map(|file| &mut file.extraction.requirements) {
        if let (Some(id), Some(prefix)) = (&mut draft.id, &draft.prefix)
            && prefixes[id].len() > 1
        {
            *id = format!("{prefix}/{id}");
        }
    }
}

/// Fails if a file has so many requirements, or has copied so much text into them, that it could
/// fill the memory.
fn refuse_too_large(extraction: &Extraction, file: &str) -> Result<()> {
    let message = if extraction.requirements.len() > MAX_REQUIREMENTS_PER_FILE {
        "the file has more than 100,000 requirements"
    } else if extraction.copied_bytes > MAX_COPIED_BYTES {
        "its notes and lead-ins add more than 64 MiB to its requirements"
    } else {
        return Ok(());
    };
    Err(Error::new(message, "split it into smaller files").at(file))
}

/// Gives each scenario of a feature file to the requirement that its tag names, which may be in another
/// document. Scenarios whose ID no other document has are together one requirement.
pub fn merge_tagged_scenarios(requirements: Vec<Requirement>) -> Result<Vec<Requirement>> {
    // `is_gherkin` marks a scenario that comes from a feature file.
    let is_tagged =
        |Requirement { scenarios, .. }: &_| scenarios.first().is_some_and(|first| first.is_gherkin);
    let (tagged, mut merged): (Vec<_>, Vec<_>) = requirements.into_iter().partition(is_tagged);
    // The index also finds an ID in another letter case or without its document's name, and fails
    // if several fit.
    let (index, mut targets) = (Index::new(&merged), Vec::new());
    for Requirement { id, document, span, .. } in &tagged {
        // A local ID, such as FR-001, has got the feature file's name, but means another document's.
        let local = id.strip_prefix(&format!("{document}/")).filter(|id| ids::is_id(id));
        targets.push(index.find(local.unwrap_or(id)).map_err(|error| error.at(span))?);
    }
    let mut positions: HashMap<_, _> =
        merged.iter().map(|known| known.id.clone()).zip(0..).collect();
    for (scenario, target) in tagged.into_iter().zip(targets) {
        let id = target.map_or(&scenario.id, |target| &merged[target].id).clone();
        // A position past the end stands for a new requirement, which is this scenario.
        let position = *positions.entry(id).or_insert(merged.len());
        let Some(requirement) = merged.get_mut(position) else {
            merged.push(scenario);
            continue;
        };
        // A requirement from another document keeps its own text.
        if target.is_none() {
            requirement.text.extend(["\n", &scenario.text]);
        }
        requirement.scenarios.extend(scenario.scenarios);
    }
    Ok(merged)
}

/// Fails if two requirements have the same ID.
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
