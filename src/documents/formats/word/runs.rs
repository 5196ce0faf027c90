//! Gives the text of a paragraph of Word as it would be printed, with all tracked changes accepted.
//!
//! A paragraph is a series of *runs*, each of which has one formatting.

use roxmltree::Node;

use super::nodes::{attribute, find, nearest, property};
use crate::documents::superscripts;

/// Returns the text without what is hidden or struck out. A break within it is a line break.
pub fn text(paragraph: Node) -> String {
    nearest(paragraph, &["r"]).into_iter().map(run_text).collect()
}

/// Returns the mark by which Markdown would refer to a footnote or an endnote, given either the note
/// or a reference to it.
pub fn note_mark(node: Node) -> Option<String> {
    Some(format!("[^{}{}]", node.tag_name().name().get(..1)?, attribute(node, "id")?))
}

/// Says whether all of a paragraph's text is set in bold by hand.
pub fn is_bold(paragraph: Node) -> bool {
    let is_blank = |run| run_text(run).trim().is_empty();
    nearest(paragraph, &["r"]).into_iter().all(|run| is_on(run, "b") || is_blank(run))
}

fn is_on(run: Node, switch: &'static str) -> bool {
    let switch = find(run, &["rPr", switch]);
    switch.is_some_and(|switch| !matches!(attribute(switch, "val"), Some("0" | "false" | "off")))
}

fn run_text(run: Node) -> String {
    if ["strike", "dstrike", "vanish"].into_iter().any(|switch| is_on(run, switch)) {
        return String::new();
    }
    let mut text = String::new();
    for child in run.children() {
        match child.tag_name().name() {
            "t" => text += &child.text().unwrap_or_default().replace(['\u{a0}', '\n'], " "),
            "tab" => text.push(' '),
            "br" | "cr" => text.push('\n'),
            "noBreakHyphen" => text.push('-'),
            "sym" => text.push(symbol(attribute(child, "char").unwrap_or_default())),
            "footnoteReference" | "endnoteReference" => {
                return text + &note_mark(child).unwrap_or_default();
            }
            _ => {}
        }
    }
    match property(run, &["rPr", "vertAlign"]) {
        Some("superscript") => superscripts::raised(&text),
        Some("subscript") => superscripts::lowered(&text),
        _ => text,
    }
}

/// Returns the sign that the font Symbol has for a code. An unknown one is shown as such, since to
/// leave it out could change a comparison.
fn symbol(code: &str) -> char {
    let signs =
        [("A3", '≤'), ("B3", '≥'), ("B9", '≠'), ("B1", '±'), ("B0", '°'), ("6D", 'µ'), ("B4", '×')];
    let found = signs.into_iter().find(|(end, _)| code.to_uppercase().ends_with(end));
    found.map_or(char::REPLACEMENT_CHARACTER, |(_, sign)| sign)
}
