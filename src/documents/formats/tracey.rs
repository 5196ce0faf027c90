//! Reads tracey's Markdown, in which each item starts with a mark such as `r[door.lock+2]`.
//!
//! tracey is a tool for tracing requirements. A mark stands at the start of a line or of a block
//! quote's line. The item is the text from there to the next blank line, heading or mark, and so the
//! whole of a block quote.
//!
//! A `Block` is a heading, paragraph, list item, table or piece of code, without markup, and its
//! `depth` is how many lists it lies in. An `Extraction` has the requirements found in a file (as
//! `Draft`s), and warnings of what was not read. A parameter `lines` has the file's lines as they
//! are written, since blocks show neither indentation nor blank lines.

use std::collections::HashSet;

use super::items::leave_out;
use crate::documents::block::{Block, Kind};
use crate::documents::tracey_mark::Mark;
use crate::documents::{Draft, Extraction, Headings, body, columns, cues, given_when_then};
use crate::english::sentences::note;
use crate::requirement::Level;
use crate::support::text::regex;

const NO_ITEM: &str = "this mark defines no requirement; if it should, put it at the start of a \
    line below a blank one, outside code, lists and comments";
const BAD_REVISION: &str = "this revision is no number from 1 up, so 1 is taken; write it as `+2`";

/// Returns the prefixes of a document's marks, such as "r". It is in this format if there are any.
/// Text such as `buffer[0]` looks like a mark too, so a prefix needs one mark that is surely meant.
pub fn prefixes<'a>(blocks: &[Block], lines: &[&'a str]) -> HashSet<&'a str> {
    let marks = blocks.iter().filter_map(|block| mark_of(block, lines));
    marks.filter(Mark::is_sure).map(|mark| mark.prefix).collect()
}

/// Makes a requirement of each item whose mark has one of the `prefixes`, and warns of each demand
/// and mark outside the items.
pub fn extract(blocks: Vec<Block>, lines: &[&str], prefixes: &HashSet<&str>) -> Extraction {
    let (mut extraction, mut headings) = (Extraction::default(), Headings::default());
    let item_mark = |block: &Block| mark_of(block, lines).filter(|m| prefixes.contains(m.prefix));
    let mut blocks = blocks.into_iter().peekable();
    while let Some(block) = blocks.next() {
        if let Some(mark) = item_mark(&block) {
            let text = Mark::leading(&block.text).map_or("", |mark| mark.rest);
            let mut parts = vec![Block::new(Kind::Paragraph, 0, block.lines(), text)];
            let quotes = unquoted(lines[block.line - 1]).0;
            while let Some(next) = blocks.next_if(|next| {
                item_mark(next).is_none() && goes_on(&parts[parts.len() - 1], next, quotes, lines)
            }) {
                parts.push(next);
            }
            let draft = item(&mark, parts, &mut extraction);
            extraction.requirements.push(Draft { section: headings.path(), ..draft });
        } else if let Kind::Heading(level) = block.kind {
            headings.enter(level, &block.text, Default::default());
        } else {
            leave_out(&block, &mut extraction);
        }
    }
    warn_of_stray_marks(lines, prefixes, &mut extraction);
    extraction
}

/// Splits a line into the number of block quotes that it lies in, and its text within them.
fn unquoted(line: &str) -> (usize, &str) {
    let signs = regex!("^(?: {0,3}>)+[ \t]*").find(line).map_or("", |signs| signs.as_str());
    (signs.matches('>').count(), &line[signs.len()..])
}

/// Returns the mark that a block starts with, as it is written. One that is indented, or stands after
/// a bullet or in other markup, is none.
fn mark_of<'a>(block: &Block, lines: &[&'a str]) -> Option<Mark<'a>> {
    Mark::leading(&block.text)?;
    Mark::leading(unquoted(lines.get(block.line.checked_sub(1)?)?).1)
}

/// Says whether the block `next` belongs to the item whose last block so far is `last`, and whose
/// mark lies in this many block `quotes`.
///
/// An item takes more than tracey would where its meaning depends on that: the list, table or code
/// that it announces, an "Otherwise", and a note.
fn goes_on(last: &Block, next: &Block, quotes: usize, lines: &[&str]) -> bool {
    let is_quoted = |line: &&str| unquoted(line).0 >= quotes.max(1);
    if next.kind == Kind::Unclosed {
        return false;
    }
    let mut between = lines.get(last.end_line..next.line - 1).unwrap_or_default().iter();
    let is_joined = between.all(|line| is_quoted(line) || quotes == 0 && !line.trim().is_empty());
    if next.is_heading() {
        return is_joined && quotes > 0 && lines.get(next.line - 1).is_some_and(is_quoted);
    }
    let is_announced = match next.kind {
        Kind::Item(_) | Kind::Table(_) | Kind::Listing(_) => cues::announces(&last.text),
        _ => false,
    };
    // A list may have blank lines between its items.
    let is_same_list = quotes == 0 && last.depth > 0 && next.depth > 0;
    is_joined
        || is_announced
        || is_same_list
        || cues::is_continuation(&next.text)
        || note(&next.text).is_some()
}

/// Makes the draft of an item from its mark and its blocks, of which the first has the text after
/// the mark. Its rationales and examples are exempted from warnings in `extraction`.
fn item(mark: &Mark, mut parts: Vec<Block>, extraction: &mut Extraction) -> Draft {
    let line = parts[0].line;
    parts.retain(|part| part.kind != Kind::Paragraph || !part.text.is_empty());
    // `joined` makes one block of the steps of each scenario.
    let parts = given_when_then::joined(parts);
    body::rationales(&parts).for_each(|block| extraction.exempt(block.lines()));
    let revision = mark.revision().unwrap_or_else(|| {
        extraction.warn(line..=line, BAD_REVISION);
        1
    });
    let mut draft = Draft::new(Some(mark.id.to_owned()), "", line..=line).with_body(&parts);
    draft.level = mark.attribute("level").and_then(Level::named);
    columns::apply_field(&mut draft, "status", mark.attribute("status").unwrap_or_default());
    Draft { revision: Some(revision), prefix: Some(mark.prefix.to_owned()), ..draft }
}

/// Warns of each line that has only a mark with one of the `prefixes`, and yet starts no item. One
/// with the ID of an item refers to that.
fn warn_of_stray_marks(lines: &[&str], prefixes: &HashSet<&str>, extraction: &mut Extraction) {
    let ids: HashSet<_> = extraction.requirements.iter().filter_map(|d| d.id.clone()).collect();
    for (text, line) in lines.iter().zip(1..) {
        let mark = Mark::leading(text.trim_start_matches([' ', '\t', '>', '-', '*', '#']));
        let mark = mark.filter(|mark| mark.rest.is_empty() && prefixes.contains(mark.prefix));
        if mark.is_some_and(|mark| !ids.contains(mark.id)) {
            extraction.warn(line..=line, NO_ITEM);
        }
    }
}
