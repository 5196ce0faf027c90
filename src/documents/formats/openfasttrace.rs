//! Reads OpenFastTrace's Markdown, in which each item starts with an ID such as `req~name~1`.
//!
//! An item has a description, which is the requirement, and labelled parts such as "Rationale:" and
//! "Needs:", which are not. A heading right above its ID is its title.
//!
//! OpenFastTrace is a tool for tracing requirements. A `Block` is a heading, paragraph, list item,
//! table or piece of code, without markup, and its `depth` is how many lists it lies in. An
//! `Extraction` has the requirements found in a file (as `Draft`s), warnings of what was not read,
//! and the lines that are *exempt* from such a warning. A *demand* is a text with "shall", "must"
//! or the like.

use std::borrow::Cow;

use indexmap::IndexSet;

use super::items::leave_out;
use crate::documents::block::{Block, Kind, take_while};
use crate::documents::{Draft, Extraction, Headings, body, columns, cues, given_when_then};
use crate::english::sentences::{as_note, excepts};
use crate::support::text::{is_one_of, regex, words};

/// Returns the ID of the item that a block starts, and the rest of its text.
fn item_start(block: &Block) -> Option<(&str, &str)> {
    let parts = regex!(r"^`?([a-zA-Z]+~[^ ~`]+~[0-9]+)`?(?: (.*))?$").captures(&block.text)?;
    let rest = parts.get(2).map_or("", |rest| rest.as_str());
    // A sentence may open with a reference to an item.
    let is_reference = block.line == block.end_line && rest.starts_with(char::is_lowercase);
    (block.kind == Kind::Paragraph && !is_reference).then_some((parts.get(1)?.as_str(), rest))
}

/// Returns the ID that a block starts with if that lacks its revision, as `req~name` does. It is no
/// item to OpenFastTrace either, but was meant as one.
fn id_without_revision(block: &Block) -> Option<&str> {
    let parts = regex!("^`([a-zA-Z]+~[^ ~`]+)~?`(?:$| [A-Z])").captures(&block.text)?;
    parts.get(1).filter(|_| block.kind == Kind::Paragraph).map(|id| id.as_str())
}

/// Blanks the lines from each `oft:off` to the next `oft:on` or the end. If it is the end, and an item is
/// left out by that, it also returns the line of that `oft:off`.
pub fn without_excluded(source: &str) -> (Cow<'_, str>, Option<usize>) {
    if !source.contains("oft:off") {
        return (source.into(), None);
    }
    let (mut kept, mut off, mut hides_item) = (String::new(), None, false);
    for (text, line) in source.lines().zip(1..) {
        // In a code span, the text only speaks of the switch.
        let switches =
            regex!("(?:^|[^A-Za-z0-9_`])oft:(on|off)(?:[^A-Za-z0-9_`]|$)").captures_iter(text);
        // The last switch on a line decides. A hidden line with a tilde may have an item's ID.
        match switches.last() {
            Some(switch) if &switch[1] == "off" => off = off.or(Some(line)),
            Some(_) if off.is_some() => (off, hides_item) = (None, false),
            _ if off.is_some() => hides_item |= cues::is_demand(text) || text.contains('~'),
            _ => kept += text,
        }
        kept.push('\n');
    }
    (kept.into(), off.filter(|_| hides_item))
}

/// Says whether a document is in this format.
pub fn is_in(blocks: &[Block]) -> bool {
    blocks.iter().any(|block| item_start(block).is_some())
}

/// Makes a requirement of each item in a document's blocks, and warns of each demand outside the
/// items.
pub fn extract(blocks: Vec<Block>) -> Extraction {
    let (mut extraction, mut headings) = (Extraction::default(), Headings::default());
    // `joined` makes one block of the steps of each scenario.
    let mut blocks = given_when_then::joined(blocks).into_iter().peekable();
    // The line of the block before, if that is a heading.
    let mut title_line = None;
    while let Some(block) = blocks.next() {
        if let Kind::Heading(level) = block.kind {
            headings.enter(level, &block.text, Default::default());
        } else if let Some((id, rest)) = item_start(&block) {
            let is_part = |next: &Block| {
                let has_id = item_start(next).is_some() || id_without_revision(next).is_some();
                !next.is_heading() && next.kind != Kind::Unclosed && !has_id
            };
            let mut parts = vec![Block::new(Kind::Paragraph, 0, block.lines(), rest)];
            parts.extend(std::iter::from_fn(|| blocks.next_if(is_part)));
            let needs = needs(&parts);
            let mut draft = Draft::new(Some(id.to_owned()), "", block.lines());
            parts
                .iter()
                .filter(|part| !part.is_item())
                .for_each(|part| columns::take_status(&mut draft, &part.text));
            let mut draft = draft.with_body(&description(parts, &mut extraction));
            draft.needs = needs;
            draft.section = headings.path();
            if let Some(line) = title_line {
                draft.title = draft.section.pop().unwrap_or_default();
                extraction.exempt_text(line..=line, &draft.title);
            }
            extraction.requirements.push(draft);
        } else if let Some(id) = id_without_revision(&block) {
            let why = format!("{id} has no revision, so it starts no item; write `{id}~1`");
            extraction.warn(block.lines(), why);
        } else {
            leave_out(&block, &mut extraction);
        }
        title_line = block.is_heading().then_some(block.line);
    }
    extraction
}

/// Returns the kinds of artifact that an item's blocks name after "Needs:", on its line or in the
/// list below it, each once and in lower case. Returns `None` if no block has that label.
fn needs(blocks: &[Block]) -> Option<Vec<String>> {
    let mut needs = None;
    for (block, next) in blocks.iter().zip(1..).filter(|(block, _)| !block.is_item()) {
        let Some((label, on_its_line)) = block.text.split_once(':') else { continue };
        if !is_one_of(label, "needs") {
            continue;
        }
        let kinds = needs.get_or_insert_with(IndexSet::new);
        let list = take_while(&blocks[next..], Block::is_item).iter().map(|item| &*item.text);
        for text in [on_its_line].into_iter().chain(list) {
            // A remark in brackets, as in "utest (later)", names no kind.
            let text = regex!(r"\([^)]*\)").replace_all(text, " ");
            kinds.extend(words(&text).filter(|word| word != "and"));
        }
    }
    needs.map(Vec::from_iter)
}

/// Returns those blocks of an item that are its description, and the exceptions in its comments. A
/// label such as "Rationale:" holds for the blocks below it, up to the next label. The other blocks
/// are exempted or warned of in `extraction`.
fn description(blocks: Vec<Block>, extraction: &mut Extraction) -> Vec<Block> {
    const TEXTS: &str = "rationale rational comment comments assumptions deprecated";
    const LISTS: &str = "covers depends needs tags";
    let is_apart = |label: &str| is_one_of(label, TEXTS) || is_one_of(label, LISTS);
    // A status, and a line such as "arch --> dsn: req~a~1" that forwards a need, are no part of the
    // text.
    let status_or_forwarding = regex!("^Status: *[A-Za-z]+ *|^`?[a-z]+ *--> *[a-z, ]+:.*");
    let (mut kept, mut label) = (Vec::new(), String::new());
    for mut block in blocks {
        block.text = status_or_forwarding.replace(&block.text, "").into_owned();
        match block.text.split_once(':') {
            _ if block.is_item() => {}
            Some((name, _)) if is_apart(name) || name == "Description" => label = name.to_owned(),
            // The description may go on after these lists.
            _ if is_one_of(&label, "needs tags") => label.clear(),
            _ => {}
        }
        if is_one_of(&label, LISTS) && cues::is_demand(&block.text) {
            let why =
                format!("this stands below \"{label}:\"; if it is a part of the item, move it up");
            extraction.warn(block.lines(), why);
        } else if is_one_of(&label, "comment comments") && excepts(&block.text) {
            kept.push(Block { text: as_note(&block.text), ..block });
        } else if is_apart(&label) {
            extraction.exempt(block.lines());
        } else if !block.text.is_empty() || matches!(block.kind, Kind::Table(_)) {
            kept.push(block);
        }
    }
    body::rationales(&kept).for_each(|block| extraction.exempt(block.lines()));
    kept
}
