//! Reads Markdown, whether it is a document, one of OpenFastTrace's or tracey's, or a Doorstop item.
//!
//! `pipes` mends the rows of tables for pulldown-cmark, `parser` runs that and hands its events to the
//! `builder`, which makes blocks of plain text.
//!
//! OpenFastTrace, tracey, Doorstop and spec-kit are tools with conventions for requirements. An
//! `Extraction` has the requirements found in a file (as `Draft`s), warnings of what was not read,
//! and the lines that are *exempt* from such a warning. To *account* for a file is to warn of each
//! "shall" or ID in it that is neither in a requirement nor exempted.

mod parser;
mod pipes;
mod uids;

use std::path::Path;

use super::{Content, File, doorstop::item as doorstop, openfasttrace, tracey};
use crate::documents::extraction::{Draft, Extraction, LineRange};
use crate::documents::{
    IdPlace, block::Block, body, footnotes::Footnotes, given_when_then, outline,
};
use crate::support::{error::Result, files, limits::Limit, text::is_one_of};

/// Reads a Markdown file, within the `limit` to its size. It gives the requirements, or a Doorstop
/// item to be read with its folder, or the reason why the file is left out.
pub fn read(file: &File, limit: &Limit) -> Result<Content> {
    if !file.is_named && is_working_paper(file.path) {
        return Ok(Content::Unread("it is one of the working papers beside a spec.md".into()));
    } else if doorstop::is_skipped(file.path) {
        return Ok(Content::Unread(doorstop::SKIPPED.into()));
    }
    let text = file.text(limit)?;
    if doorstop::folder(file.path).is_some()
        && let Some(item) = doorstop::Item::of_markdown(&text, file.path, file.name)?
    {
        return Ok(Content::DoorstopItem(item));
    }
    extract(&text, file).map(Content::Requirements)
}

/// Says whether a file is one of the plans, tasks and checklists that spec-kit keeps beside a
/// spec.md. They have IDs too.
fn is_working_paper(path: &Path) -> bool {
    let is_beside_spec = |path: &Path, names| {
        path.file_stem().is_some_and(|stem| is_one_of(&stem.to_string_lossy(), names))
            && files::is_file(&path.with_file_name("spec.md"))
    };
    files::extension(path) == "md"
        && (is_beside_spec(path, "tasks plan research quickstart")
            || path.parent().is_some_and(|folder| is_beside_spec(folder, "checklists")))
}

/// Returns the requirements of a whole document, and accounts for its lines.
pub fn extract(text: &str, file: &File) -> Result<Extraction> {
    // This blanks the lines between `oft:off` and `oft:on`. `unclosed_off` is the line of a switch
    // that hides requirements up to the end.
    let (text, unclosed_off) = openfasttrace::without_excluded(text);
    let (mut blocks, struck) = parser::blocks(&text, file.name)?;
    let footnotes = Footnotes::take(&mut blocks, &text);
    let lines: Vec<_> = text.lines().collect();
    let prefixes = tracey::prefixes(&blocks, &lines);
    let mut extraction = if openfasttrace::is_in(&blocks) {
        openfasttrace::extract(blocks)
    } else if !prefixes.is_empty() {
        tracey::extract(blocks, &lines, &prefixes)
    } else {
        outline::extract(uids::attached(blocks), file.name, file.columns)?
    };
    footnotes.attach(&mut extraction);
    struck.into_iter().for_each(|(lines, text)| extraction.exempt_text(lines, &text));
    if let Some(line) = unclosed_off {
        extraction.warn(line..=line, "no oft:on follows, so the rest of the file is not read");
    }
    Ok(extraction.account_for_source(&text, IdPlace::LineStart))
}

/// Returns the plain text of a field that holds Markdown, with a line for each paragraph and item.
/// Its rationales and struck-out text are left out, and exempted on the field's `lines`.
pub fn field_text(source: &str, lines: LineRange, extraction: &mut Extraction) -> String {
    let Ok((blocks, struck)) = parser::blocks(source, "") else { return source.to_owned() };
    struck.iter().for_each(|(_, text)| extraction.exempt_text(lines.clone(), text));
    text_of(blocks, source, lines, extraction)
}

/// Does what [`field_text`] does, for the `blocks` of a field in any markup.
pub fn text_of(
    mut blocks: Vec<Block>,
    source: &str,
    lines: LineRange,
    extraction: &mut Extraction,
) -> String {
    let footnotes = Footnotes::take(&mut blocks, source);
    // This makes one block of the steps of each scenario.
    let blocks = given_when_then::joined(blocks);
    body::rationales(&blocks).for_each(|block| extraction.exempt_text(lines.clone(), &block.text));
    // Footnotes attach only to the drafts of an extraction, so the field gets one of its own.
    let requirements = vec![Draft::default().with_body(&blocks)];
    let mut field = Extraction { requirements, ..Extraction::default() };
    footnotes.attach(&mut field);
    field.requirements.remove(0).text
}
