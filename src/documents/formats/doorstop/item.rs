//! Recognises and parses one of Doorstop's items: a YAML file, or Markdown with YAML front matter.
//!
//! Doorstop is a tool that keeps each requirement or heading in a file of its own, called an
//! *item*. A *document* is a folder of them, marked by a .doorstop.yml.

use std::collections::BTreeMap;
use std::path::Path;

use crate::documents::formats::yaml::tree::{self, Node, Value};
use crate::support::error::Result;
use crate::support::{files, text::regex};

/// The value and the line of each top-level key that has a single value.
type Fields = BTreeMap<String, (String, usize)>;

/// Why a file is not read for which [`is_skipped`] holds.
pub const SKIPPED: &str = "a .doorstop.skip or .doorstop.skip-all file leaves its folder out";

pub struct Item {
    /// The path as messages show it.
    pub file: String,
    /// The name of the file, without its extension.
    pub id: String,
    /// It always has "text".
    pub fields: Fields,
    pub source: String,
}

/// Returns the folder of the document to which a file belongs. Items may lie in subfolders of that.
pub fn folder(path: &Path) -> Option<&Path> {
    path.ancestors().skip(1).find(|above| files::is_file(&above.join(".doorstop.yml")))
}

/// Says whether a marker leaves out the file's document, or all documents below some folder.
pub fn is_skipped(path: &Path) -> bool {
    folder(path).is_some_and(|folder| {
        files::is_file(&folder.join(".doorstop.skip"))
            || folder.ancestors().any(|above| files::is_file(&above.join(".doorstop.skip-all")))
    })
}

impl Item {
    /// Returns the item whose YAML has this `root`, if it is one. `source` is the text at `path`,
    /// and `file` is its name in messages.
    pub fn of_yaml(root: &Node, source: &str, path: &Path, file: &str) -> Option<Self> {
        Self::new(fields(root), source, path, file)
    }

    /// Does the same for Markdown, which has the keys in its front matter, a first heading as
    /// "header", and the rest as "text".
    pub fn of_markdown(source: &str, path: &Path, file: &str) -> Result<Option<Self>> {
        let form =
            regex!(r"(?s)^(---\n.*?\n)---(?:\n|$)(?:\s*# (?<header>[^\n]*)\n?)?(?<text>.*)$");
        let Some(parts) = form.captures(source) else { return Ok(None) };
        let mut fields =
            tree::parse(&parts[1], file)?.first().map(|root| fields(root)).unwrap_or_default();
        for (key, part) in
            ["header", "text"].iter().filter_map(|&key| Some((key, parts.name(key)?)))
        {
            let line = 1 + source[..part.start()].matches('\n').count();
            fields.insert(key.to_owned(), (part.as_str().to_owned(), line));
        }
        Ok(Self::new(fields, source, path, file))
    }

    /// An item needs a text, and either another of Doorstop's keys or a place in a document's folder.
    fn new(fields: Fields, source: &str, path: &Path, file: &str) -> Option<Self> {
        let is_markdown = files::extension(path) == "md";
        let has_keys = ["active", "normative", "level"].iter().any(|&key| fields.contains_key(key));
        // A Markdown file without those keys counts only in the document's own folder, and not in a
        // subfolder.
        let fits = |folder| !is_markdown || Some(folder) == path.parent();
        let is_item = fields.contains_key("text") && (has_keys || folder(path).is_some_and(fits));
        let id = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        is_item.then(|| Self { file: file.to_owned(), id, fields, source: source.to_owned() })
    }

    /// Returns the trimmed value of a top-level key, which is empty if the item lacks it.
    pub fn field(&self, key: &str) -> &str {
        self.fields.get(key).map_or("", |(value, _)| value.trim())
    }

    /// Returns the numbers of its place in the document, such as 1, 10 for "1.10".
    pub fn level(&self) -> Vec<u64> {
        self.field("level").split('.').filter_map(|number| number.parse().ok()).collect()
    }
}

/// Returns the fields of a map. An alias is left out, so that no text is copied many times.
fn fields(root: &Node) -> Fields {
    let field = |(key, value): (&Node, &Node)| match (&key.value, &value.value) {
        (Value::Text(name), Value::Text(text)) => {
            Some((name.to_lowercase(), (text.clone(), key.line)))
        }
        _ => None,
    };
    root.entries().filter_map(field).collect()
}
