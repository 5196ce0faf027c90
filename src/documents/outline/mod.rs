//! Finds the requirements among the blocks of a document in prose, and gives them their sections.
//!
//! | File | Job |
//! |---|---|
//! | `sections` | A heading opens a section, and may be a requirement with that section as its text |
//! | `paragraphs` | A paragraph or an item is a requirement, a lead-in or commentary |
//! | `note_blocks` | It may also be a note on other requirements |
//! | `announced` | A requirement takes in the table, code or list that it announces |
//! | `lead_ins` | A line such as "While the door is open:" holds for each requirement below it |
//! | `finder` | The state that they share |
//!
//! A `Block` is a heading, paragraph, list item, table or piece of code, without markup, and its
//! `depth` is how many lists it lies in. An `Extraction` has the requirements found in a file (as
//! `Draft`s), warnings of what was not read, and the lines that are *exempt* from such a warning. A
//! draft is *sure* unless it stands in a history or the like, where it may only refer to a
//! requirement.

mod announced;
mod finder;
mod lead_ins;
mod note_blocks;
mod paragraphs;
mod sections;

use std::collections::HashSet;

use super::block::{Block, Kind, UNCLOSED};
use super::{ColumnNames, Draft, Extraction, body, cues, given_when_then, ids, notes, table};
use crate::support::error::Result;
use crate::support::text::mentions;
use finder::Finder;
pub use lead_ins::LeadIn;

/// Returns the requirements among a document's blocks, with their notes. `file` is its name in
/// errors, and `names` tells what the columns of its tables hold.
pub fn extract(mut blocks: Vec<Block>, file: &str, names: &ColumnNames) -> Result<Extraction> {
    for block in &mut blocks {
        if let Kind::Table(rows) = &mut block.kind {
            table::turn_upright(rows);
        }
    }
    // This makes one block of the steps of each scenario.
    let blocks = &given_when_then::joined(blocks);
    let has_ids = blocks.iter().any(|block| block.id().is_some() || table::has_ids(block.rows()));
    let mut finder = Finder::new(file, names, has_ids);
    for block in blocks.iter().filter(|block| block.kind == Kind::Unclosed) {
        finder.extraction.warn(block.lines(), UNCLOSED);
    }
    body::rationales(blocks).for_each(|block| finder.extraction.exempt(block.lines()));
    let (is_among_requirements, mut next) = (among_requirements(blocks), 0);
    // Each method returns how many further blocks it has used up.
    while let [block, after @ ..] = &blocks[next..] {
        next += 1 + match block.kind {
            Kind::Heading(level) => finder.heading(block, level, after)?,
            _ => finder.content(block, after, is_among_requirements[next])?,
        };
    }
    let Finder { notes, mut extraction, .. } = finder;
    notes::attach(notes, &mut extraction);
    drop_mere_names(&mut extraction.requirements);
    Ok(extraction)
}

/// Says for each block whether it is an item of a list in which some item has an ID, a "shall" or
/// the like, or a condition. Such an item may be a requirement without any of those.
fn among_requirements(blocks: &[Block]) -> Vec<bool> {
    // Lists are numbered from 1 as they open, and 0 stands for none. `open` has one for each depth.
    let (mut has_requirement, mut open, mut list_of_block) = (vec![false], Vec::new(), Vec::new());
    for block @ Block { text, depth, .. } in blocks {
        open.truncate(*depth);
        if block.is_item() && open.len() < *depth {
            open.resize(*depth, has_requirement.len());
            has_requirement.push(false);
        }
        let list = open.last().copied().filter(|_| block.is_item()).unwrap_or(0);
        has_requirement[list] |= list > 0
            && !cues::is_question(text)
            && (block.id().is_some() || cues::is_binding(text) || cues::is_conditional(text));
        list_of_block.push(list);
    }
    list_of_block.into_iter().map(|list| has_requirement[list]).collect()
}

/// Drops what only looks like a requirement in a glossary or a history, as "CO2: a gas that …" or a
/// version does. It stays if its ID starts with letters and its text has "should" or opens with a
/// condition, or if a sure requirement's ID has the same family.
fn drop_mere_names(drafts: &mut Vec<Draft>) {
    let sure = drafts.iter().filter(|draft| !draft.may_be_reference);
    // The family of an ID is the letters that it starts with, and is empty for a number.
    let families: HashSet<_> =
        sure.filter_map(|draft| Some(ids::family(draft.id.as_ref()?).to_owned())).collect();
    drafts.retain(|Draft { id, text, may_be_reference, .. }| {
        let family = ids::family(id.as_deref().unwrap_or_default());
        let is_rule = || cues::opens_with_condition(text) || mentions(text, "should");
        !may_be_reference || families.contains(family) || !family.is_empty() && is_rule()
    });
}
