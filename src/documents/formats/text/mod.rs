//! Reads plain text. It has no markup, so headings are told by their look and lists by their indentation.
//! `pages` takes out headers and footers first, and `rfc` reads the IETF's documents.
//!
//! A `Block` is a heading, paragraph, list item, table or piece of code, without markup, and its
//! `depth` is how many lists it lies in. An `Extraction` has the requirements found in a file (as
//! `Draft`s), warnings of what was not read, and the lines that are *exempt* from such a warning.

mod pages;
mod rfc;

use super::File;
use crate::documents::block::{Block, Kind};
use crate::documents::{Extraction, cues, footnotes::Footnotes, ids, outline};
use crate::english::lexicon::BINDING_MODALS;
use crate::support::error::Result;
use crate::support::text::{one_line, opens_with, regex};

/// Returns the requirements in `source`, the text of `file`, each with the footnotes that limit it.
pub fn extract(source: &str, file: &File) -> Result<Extraction> {
    let lines = pages::running_text(source);
    if rfc::is_in(source) {
        return Ok(rfc::extract(&lines));
    }
    let mut blocks = blocks(&lines);
    let footnotes = Footnotes::take(&mut blocks, source);
    let mut extraction = outline::extract(blocks, file.name, file.columns)?;
    footnotes.attach(&mut extraction);
    Ok(extraction)
}

/// Cuts the text into headings, items and paragraphs. All headings get one level, below a title's.
fn blocks(lines: &[pages::Line]) -> Vec<Block> {
    // `indents` has the indentation of each open list.
    let (mut blocks, mut indents, mut follows_gap) = (Vec::<Block>::new(), Vec::new(), true);
    // The letter of the open appendix, whose sections have numbers such as "A.1" that look like IDs.
    let (mut lines, mut appendix) = (lines.iter().copied().peekable(), String::new());
    while let Some((written, line)) = lines.next() {
        let (text, next) = (one_line(written), lines.peek().map_or("", |(next, _)| next.trim()));
        let is_underlined = is_underline(next) && is_title(&text);
        let is_marked = text.starts_with("# ") || text.starts_with("##") || is_underlined;
        // The line continues the block above only if no blank line, rule or heading came right
        // before it.
        let continues = !std::mem::take(&mut follows_gap);
        let is_in_appendix = !appendix.is_empty() && text.starts_with(&appendix) && is_title(&text);
        if text.is_empty() || is_underline(&text) {
            follows_gap = true;
        } else if is_marked || !continues && (is_heading(&text, next) || is_in_appendix) {
            let letter = regex!(r"^(?:Appendix|Annex) ([A-Z])(?:[.: ]|$)").captures(&text);
            appendix = letter.map_or(appendix, |found| format!("{}.", &found[1]));
            let text = if is_in_appendix { format!("Appendix {text}") } else { text };
            let title = text.trim_start_matches(['#', ' ']);
            blocks.push(Block::new(Kind::Heading(2), 0, line..=line, title));
            follows_gap = true;
        } else if let Some(item) = Block::item(&text, 0, line) {
            let indent = pages::indent(written);
            indents.retain(|&outer| outer < indent);
            indents.push(indent);
            blocks.push(Block { depth: indents.len(), ..item });
        } else if !continues
            || !blocks.last_mut().is_some_and(|open| open.continue_with(&text, line))
        {
            indents.clear();
            blocks.push(Block::new(Kind::Paragraph, 0, line..=line, &text));
        }
    }
    blocks
}

/// Says whether a line is only a rule such as "-----", which makes a heading of a title above it.
fn is_underline(line: &str) -> bool {
    line.len() >= 3 && line.chars().all(|c| "=-~_*".contains(c))
}

/// Says whether a line is short, and is neither a sentence nor a step.
pub fn is_title(line: &str) -> bool {
    line.split(' ').count() <= 8
        && !line.ends_with(['.', ',', ';', ':'])
        && !cues::may_be_requirement(line)
        && !opens_with(line, "then and but")
        && !line.contains("Given ")
}

/// Says whether a line is a title that the next does not continue. With an ID, it must have a
/// requirement's text below it.
fn is_heading(line: &str, next: &str) -> bool {
    // A plain number such as "3.1" is that of a section, and does not count as an ID here.
    let has_id = ids::leading(line).is_some_and(|(id, _)| id.contains(char::is_alphabetic));
    let has_text = cues::may_be_requirement(next) && ids::leading(next).is_none();
    let is_bullet = Block::item(line, 0, 0).is_some_and(|item| item.kind == Kind::Item(None));
    let is_continued = next.starts_with(char::is_lowercase) || opens_with(next, BINDING_MODALS);
    is_title(line) && !is_continued && !is_bullet && (!has_id || has_text)
}
