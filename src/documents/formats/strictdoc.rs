//! Reads StrictDoc's .sdoc files.
//!
//! Such a file is a list of nodes. A node is a tag such as `[REQUIREMENT]` and the `NAME: value` fields
//! below it. A grammar may add tags, so any node with a statement counts as a requirement.
//!
//! StrictDoc is a tool for managing requirements. An `Extraction` has the requirements found in a
//! file (as `Draft`s), warnings of what was not read, and the lines that are *exempt* from such a
//! warning.

use super::{File, builder::MAX_DEPTH, markdown, rst};
use crate::documents::{Draft, Extraction, columns, cues};
use crate::support::error::Result;
use crate::support::text::{is_one_of, regex};

const OTHER_TAGS: &str = "DOCUMENT GRAMMAR TEXT FREETEXT DOCUMENT_FROM_FILE";

struct Node<'a> {
    tag: &'a str,
    line: usize,
    end_line: usize,
    fields: Vec<(&'a str, String)>,
}

impl Node<'_> {
    /// Returns the value of the first field that has one of these `names`, which are separated by
    /// spaces.
    fn field(&self, names: &str) -> Option<&str> {
        self.fields.iter().find(|(name, _)| is_one_of(name, names)).map(|(_, value)| value.trim())
    }

    /// Says whether a "shall" or an ID in this field of the node need be in no requirement. That
    /// holds for the UID, and outside a text node for a title, a comment and the like.
    fn is_exempt(&self, name: &str, value: &str) -> bool {
        let is_beside =
            || is_one_of(name, "TITLE") || columns::demands_nothing(&columns::plain(name), value);
        is_one_of(name, "UID") || !is_one_of(self.tag, "TEXT FREETEXT") && is_beside()
    }
}

/// Returns the requirements in `source`, the text of `file`, each with its sections. It warns of a
/// node that is left out although it might be one.
pub fn extract(source: &str, file: &File) -> Result<Extraction> {
    let (mut extraction, mut sections) = (Extraction::default(), Vec::new());
    let is_markdown = regex!("(?m)^ +MARKUP: *Markdown").is_match(source);
    for node in nodes(source, file)? {
        let text = node.field("STATEMENT").or(node.field("DESCRIPTION CONTENT"));
        let title = node.field("TITLE").unwrap_or_default().to_owned();
        let lines = node.line..=node.end_line;
        for (_, value) in node.fields.iter().filter(|(name, value)| node.is_exempt(name, value)) {
            extraction.exempt_text(lines.clone(), value);
        }
        match node.tag {
            "SECTION" if sections.len() == MAX_DEPTH => {
                let message = format!("sections are nested more than {MAX_DEPTH} deep");
                return Err(file.error(node.line, &message, "close each with [[/SECTION]]"));
            }
            "SECTION" => sections.push(title),
            "/SECTION" => drop(sections.pop()),
            "TEXT" if text.is_some_and(cues::is_demand) => {
                let why = "this is a [TEXT]; if it is a requirement, make it a [REQUIREMENT]";
                extraction.warn(lines, why);
            }
            tag if is_one_of(tag, OTHER_TAGS) || tag.starts_with('/') => {}
            tag if tag.starts_with("TEST") => extraction.warn(lines, columns::NOT_A_REQUIREMENT),
            tag if text.is_none() && !tag.contains("REQUIREMENT") => {
                extraction.warn(lines, format!("this [{tag}] has no STATEMENT, and is not read"))
            }
            _ => {
                let text = without_links(text.unwrap_or_default());
                let text = if is_markdown {
                    markdown::field_text(&text, lines.clone(), &mut extraction)
                } else {
                    let blocks = rst::blocks(&text, node.line, file)?;
                    markdown::text_of(blocks, "", lines.clone(), &mut extraction)
                };
                let mut draft = Draft::new(node.field("UID").map(str::to_owned), text, lines);
                for (name, value) in &node.fields {
                    columns::apply_field(&mut draft, &columns::plain(name), value);
                }
                extraction.requirements.push(Draft { title, section: sections.clone(), ..draft });
            }
        }
    }
    Ok(extraction)
}

/// Parses the file into its nodes.
fn nodes<'a>(source: &'a str, file: &File) -> Result<Vec<Node<'a>>> {
    let (mut nodes, mut lines) = (Vec::<Node>::new(), source.lines().map(str::trim_end).zip(1..));
    while let Some((text, line)) = lines.next() {
        if let Some(tag) = regex!(r"^\[\[?(/?[A-Z][A-Z0-9_]*)\]\]?$").captures(text.trim_start()) {
            let (_, [tag]) = tag.extract();
            nodes.push(Node { tag, line, end_line: line, fields: Vec::new() });
            continue;
        }
        let field = regex!("^([A-Z][A-Za-z0-9_-]*): *(.*)$").captures(text);
        match (nodes.last_mut(), field.map(|field| field.extract().1)) {
            _ if text.is_empty() => {}
            (None, _) => {
                let remedy = "start the file with [DOCUMENT]";
                return Err(file.error(line, "this is not StrictDoc's format", remedy));
            }
            (Some(node), _) if node.tag == "FREETEXT" => {}
            (Some(node), Some([name, value])) => {
                let value = match value {
                    ">>>" => long_value(name, &mut lines),
                    _ => Some((value.to_owned(), line)),
                };
                let remedy = "close it with <<< at the start of a line";
                let unclosed = || file.error(line, &format!("this {name} does not end"), remedy);
                let (value, end_line) = value.ok_or_else(unclosed)?;
                node.fields.push((name, value));
                node.end_line = end_line;
            }
            // Relations, options and grammars are lists and indented lines.
            _ if text.starts_with([' ', '\t', '-']) => {}
            _ => {
                let remedy =
                    "write NAME: value, and put a value of several lines between >>> and <<<";
                return Err(file.error(line, "this line is in no field", remedy));
            }
        }
    }
    Ok(nodes)
}

/// Reads the value of the field `name` from the numbered `lines` up to its closing `<<<`, and
/// returns it with the line of that. Returns `None` if the file ends first, or if a statement runs
/// into the next requirement.
fn long_value<'a>(
    name: &str,
    lines: impl Iterator<Item = (&'a str, usize)>,
) -> Option<(String, usize)> {
    let mut value = String::new();
    for (text, line) in lines {
        if text == "<<<" {
            return Some((value, line));
        } else if name == "STATEMENT" && text == "[REQUIREMENT]" && value.ends_with("\n\n") {
            break;
        }
        value.extend([text, "\n"]);
    }
    None
}

/// Drops each anchor, and leaves of each link the ID that it leads to.
fn without_links(text: &str) -> String {
    regex!(r"\[ANCHOR: [^\]\n]*\]|\[LINK: ([^\]\n]*)\]").replace_all(text, "$1").into_owned()
}
