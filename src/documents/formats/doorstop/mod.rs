//! Reads Doorstop's documents. Each is a folder with one file for each item.
//!
//! An item's level, such as 1.2, is its place in the document. An item that is not normative is no
//! requirement, and is a heading if its level ends in 0.
//!
//! Doorstop is a tool for managing requirements. An `Extraction` has the requirements found in a
//! file (as `Draft`s), warnings of what was not read, and the lines that are *exempt* from such a
//! warning. A *demand* is a text with "shall", "must" or the like.

pub mod item;

use super::markdown;
use crate::documents::headings::MAX_HEADING_LENGTH;
use crate::documents::{Draft, Extraction, IdPlace, columns, cues};
use crate::support::text::{is_one_of, shortened};
use item::Item;

/// The open headings, each with the level that the items below it start with.
type Headings = Vec<(Vec<u64>, String)>;

/// Returns the file and the extraction of each item of one document, in the order of their levels.
pub fn extract(mut items: Vec<Item>) -> Vec<(String, Extraction)> {
    items.sort_by_cached_key(Item::level);
    let mut headings = Headings::new();
    let extract = |item: Item| {
        let extraction = extract_item(&item, &mut headings);
        (item.file, extraction.account_for_source(&item.source, IdPlace::Field))
    };
    items.into_iter().map(extract).collect()
}

/// Makes a requirement of an item that is active and normative, or else perhaps a heading.
/// `headings` are those above the item before, and are brought up to date.
fn extract_item(item: &Item, headings: &mut Headings) -> Extraction {
    let (mut extraction, level, header) =
        (Extraction::default(), item.level(), item.field("header"));
    let line = item.fields["text"].1;
    let end_line = item.source.lines().count().max(line);
    let text = markdown::field_text(item.field("text"), line..=end_line, &mut extraction);
    headings.retain(|(outer, _)| level.starts_with(outer));
    let is_off = |key: &&str| is_one_of(item.field(key), "false no off");
    if let Some(key) = ["active", "normative"].into_iter().find(is_off) {
        extraction.exempt(1..=end_line);
        // An inactive item always gets a warning. One that is not normative is mostly a heading or
        // a remark, and gets one only for a demand.
        if key == "active" || cues::is_demand(&text) {
            extraction.warn(line..=line, format!("{} is not {key}, and is not read", item.id));
        }
        let title = header.lines().chain(item.field("text").lines()).next();
        if let ("normative", [outer @ .., 0], Some(title)) = (key, &level[..], title) {
            let title = shortened(title.trim_start_matches(['#', ' ']), MAX_HEADING_LENGTH);
            headings.push((outer.to_vec(), title));
        }
        return extraction;
    }
    let text = if text.trim().is_empty() { header } else { &text };
    let mut draft = Draft::new(Some(item.id.clone()), text, line..=end_line);
    for (key, (value, _)) in item.fields.iter().filter(|(key, _)| *key != "text") {
        let name = columns::plain(key);
        columns::apply_field(&mut draft, &name, value);
        if key == "header" || columns::demands_nothing(&name, value) {
            extraction.exempt_text(1..=end_line, value);
        }
    }
    // A note may stand above the text, and so outside the requirement's lines.
    extraction.exempt_text(1..=end_line, &draft.text);
    let section = headings.iter().map(|(_, title)| title.clone()).collect();
    extraction.requirements.push(Draft { title: header.to_owned(), section, ..draft });
    extraction
}
