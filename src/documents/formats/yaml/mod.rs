//! Reads a YAML file as one of Doorstop's items, or else as a list of requirements.
//!
//! No tool sets the form of such a list. So each map with a text is a *record*, at any depth, and its
//! keys are told by their names, as the columns of a table are. An `Extraction` has the requirements
//! found in a file (as `Draft`s), and warnings of what was not read.

pub mod tree;

use super::doorstop::item::{Item, SKIPPED, is_skipped};
use super::items::{Field, is_requirement_type};
use super::{Content, File, markdown};
use crate::documents::columns::{self, Role};
use crate::documents::extraction::MAX_COPIED_BYTES;
use crate::documents::{Draft, Extraction, IdPlace, cues, given_when_then, ids};
use crate::support::text::{one_line, shortened};
use crate::support::{error::Result, limits::Limit};
use tree::{Node, Value};

/// Reads a file within the `limit` to its size. An item of Doorstop is left for later, when the
/// others of its folder are known.
pub fn read(file: &File, limit: &Limit) -> Result<Content> {
    if is_skipped(file.path) {
        return Ok(Content::Unread(SKIPPED.into()));
    }
    let source = file.text(limit)?;
    let roots = tree::parse(&source, file.name)?;
    if let Some(item) =
        roots.first().and_then(|root| Item::of_yaml(root, &source, file.path, file.name))
    {
        return Ok(Content::DoorstopItem(item));
    }
    let extraction = extract(&roots, file).account_for_source(&source, IdPlace::Field);
    Ok(match extraction.requirements.is_empty() && extraction.warnings.is_empty() {
        true => Content::Unread("it is no Doorstop item, and lists no `id` with a `text`".into()),
        false => Content::Requirements(extraction),
    })
}

/// Returns the requirements below the roots of a file.
pub fn extract(roots: &[std::rc::Rc<Node>], file: &File) -> Extraction {
    let mut finder = Finder { file, sections: Vec::new(), extraction: Extraction::default() };
    roots.iter().for_each(|root| finder.visit(root, ""));
    finder.extraction
}

struct Finder<'a> {
    file: &'a File<'a>,
    /// The titles of the maps that are open.
    sections: Vec<String>,
    extraction: Extraction,
}

impl Finder<'_> {
    /// Finds the requirements in a node, which stands at or in a list at this `key`. An alias is not
    /// followed, since what it names has been read where it stands.
    fn visit(&mut self, node: &Node, key: &str) {
        match &node.value {
            Value::List(elements) => elements.iter().for_each(|element| self.visit(element, key)),
            Value::Map(_) => self.map(node, key),
            Value::Text(text) => {
                let (id, text) = match ids::leading(text) {
                    _ if ids::is_id(key) => (Some(key.to_owned()), text.as_str()),
                    Some((id, text)) => (Some(id), text),
                    None => (None, text.as_str()),
                };
                // A list of bare IDs only refers to requirements.
                let is_listed = key.is_empty() || is_requirement_type(key) || id.is_some();
                if is_listed
                    && text.contains(' ')
                    && (id.is_some() || cues::may_be_requirement(text))
                {
                    let draft = self.draft(id, text, node);
                    self.extraction.add_item(draft, if ids::is_id(key) { "req" } else { key }, &[]);
                }
            }
            Value::Alias(_) => {}
        }
    }

    fn draft(&mut self, id: Option<String>, text: &str, node: &Node) -> Draft {
        let lines = node.line..=node.end_line;
        let text = markdown::field_text(text, lines.clone(), &mut self.extraction);
        Draft { section: self.sections.clone(), ..Draft::new(id, text, lines) }
    }

    /// Reads a map, which may be a record, and then the maps and lists within it.
    fn map(&mut self, node: &Node, key: &str) {
        let fields = self.fields(node);
        let (names, values): (Vec<_>, Vec<_>) =
            fields.iter().map(|(name, value)| (columns::plain(name), value.clone())).unzip();
        let value =
            |role| self.file.columns.best(role, &names).map(|column| one_line(&values[column]));
        let id = value(Role::Id).or(ids::is_id(key).then(|| key.to_owned()));
        let title = value(Role::Title).unwrap_or_default();
        let parts = columns::text_values(&names, &values, self.file.columns);
        let has_text = id.is_some() || self.file.columns.best(Role::Text, &names).is_some();
        let draft = match (&steps(&fields)[..], parts.filter(|_| has_text)) {
            (steps @ [_, _, ..], parts) => {
                let draft =
                    given_when_then::from_fields(steps.to_vec(), "", node.line..=node.end_line);
                let prose = parts.unwrap_or_default().join("\n");
                let text = format!("{prose}\n{}", draft.text);
                Some(Draft { id, text, prose, section: self.sections.clone(), ..draft })
            }
            (_, Some(parts)) => Some(self.draft(id, &parts.join("\n\n"), node)),
            _ => None,
        };
        let count = self.extraction.requirements.len();
        if let Some(draft) = draft {
            let is_other =
                |(name, value): (&String, &String)| columns::row_kind(name, value).is_some();
            let is_named = ids::is_id(key) || key.is_empty() && draft.id.is_some();
            let kind = match names.iter().zip(&values).any(is_other) {
                true => "information",
                false if is_named || !draft.scenarios.is_empty() => "req",
                false => key,
            };
            let title = if draft.text.contains(&title) { String::new() } else { title.clone() };
            self.extraction.add_item(Draft { title, ..draft }, kind, &fields);
        }
        let (is_record, outer) = (self.extraction.requirements.len() > count, self.sections.len());
        self.sections.extend((!title.is_empty()).then(|| shortened(&title, 200)));
        for (key, value) in
            node.entries().filter(|(_, value)| !is_record || as_field(value).is_none())
        {
            self.visit(value, key.text().unwrap_or_default());
        }
        self.sections.truncate(outer);
    }

    /// Returns those entries of a map that have a text or a list of texts, and then those that it
    /// merges in with `<<`. A list of requirements is no field.
    fn fields(&mut self, node: &Node) -> Vec<Field> {
        let merged = node.entries().filter(|(key, _)| key.text() == Some("<<"));
        let mut fields = Vec::new();
        for (key, value) in node.entries().chain(merged.flat_map(|(_, base)| base.entries())) {
            // Beyond the limit the file is refused, so no more is copied.
            if self.extraction.copied_bytes > MAX_COPIED_BYTES {
                break;
            }
            let name = key.text().unwrap_or_default();
            let text =
                as_field(value).filter(|_| value.text().is_some() || !is_requirement_type(name));
            self.extraction.copied_bytes +=
                1 + text.as_ref().map_or(0, String::len) + value.elements().len();
            fields.extend(text.map(|text| (name.to_owned(), text)));
        }
        fields
    }
}

/// Returns the text of a value, with a line for each element if it is a list of texts.
fn as_field(value: &Node) -> Option<String> {
    let mut length = 0;
    let items = value.elements().iter().map_while(|item| {
        length += item.text().map_or(0, str::len);
        (length <= MAX_COPIED_BYTES).then(|| Some(format!("- {}\n", one_line(item.text()?))))
    });
    value
        .text()
        .map(str::to_owned)
        .or_else(|| items.collect::<Option<String>>().filter(|list| !list.is_empty()))
}

/// Returns the fields that are called Given, When, Then or And, with their keywords.
fn steps(fields: &[Field]) -> Vec<(crate::requirement::Keyword, String)> {
    let mut steps = Vec::new();
    for (name, value) in fields {
        let keyword = given_when_then::keyword(name, steps.last().map(|&(last, _)| last));
        let lines = Vec::from_iter(value.lines().map(cues::without_marker)).join("\n");
        steps.extend(keyword.map(|keyword| (keyword, lines)));
    }
    steps
}
