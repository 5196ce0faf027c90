//! Works out which cargo features of the harness a project's documents need.

use reqwalk::engine::pipeline;
use reqwalk::project::Project;
use reqwalk::support::files;
use reqwalk::techniques::{Options, Technique, causal, pickles, statistical};

/// Each feature with the extensions of the files that need it.
const BY_EXTENSION: [(&str, &[&str]); 6] = [
    ("asciidoc", &["adoc", "asciidoc"]),
    ("docx", &["docx", "docm"]),
    ("pickles", &["pickles"]),
    ("reqifz", &["reqifz"]),
    ("statistics", &["dot", "gv"]),
    ("xlsx", &["xlsx", "xlsm"]),
];

/// Returns the features in alphabetical order. A document that cannot be read counts by its extension
/// alone, and the first test run says what is wrong with it.
pub fn needed(project: &Project) -> Vec<&'static str> {
    let sources = project.sources();
    let paths = sources.iter().flat_map(|source| files::below(source).unwrap_or_default());
    let extensions = Vec::from_iter(paths.map(|path| files::extension(&path)));
    let entries = pipeline::prepare(project, &Options::default())
        .map(|prepared| prepared.plan.entries)
        .unwrap_or_default();
    let is_used = |name: &str| entries.iter().any(|entry| entry.technique.as_deref() == Some(name));
    let is_needed = |&(feature, endings): &(&str, &[&str])| {
        extensions.iter().any(|extension| endings.contains(&extension.as_str()))
            || feature == "pickles" && is_used(pickles::TECHNIQUE.name())
            || feature == "statistics"
                && (is_used(causal::TECHNIQUE.name()) || is_used(statistical::TECHNIQUE.name()))
    };
    BY_EXTENSION.into_iter().filter(is_needed).map(|(feature, _)| feature).collect()
}
