//! Reads a Word document, which is a zip archive of XML *parts*. It has no lines, so each paragraph
//! counts as one.
//!
//! `runs` gives the text of a paragraph as it would be printed, and `numbering` tells whether it is a
//! heading or an item, and which number Word puts before it. The `BlockBuilder` makes blocks of plain
//! text from those. An `Extraction` has the requirements found in a file, and warnings of what was
//! not read.

mod nodes;
mod numbering;
mod runs;

use roxmltree::Node;

use super::builder::BlockBuilder;
use super::{File, archive, text::is_title};
use crate::documents::columns::Column;
use crate::documents::table::Row;
use crate::documents::{Extraction, IdPlace, cues, ids};
use crate::support::error::Result;
use crate::support::xml;
use crate::support::{files, text::regex};
use nodes::{attribute, find, nearest, property};
use numbering::{Numbering, Shape};

const PARTS: [&str; 5] = ["document", "styles", "numbering", "footnotes", "endnotes"];

struct Walker<'a> {
    numbering: Numbering<'a>,
    /// The text of each paragraph so far, whose number is its line.
    paragraphs: Vec<String>,
}

/// Returns the requirements in the bytes of a .docx file.
pub fn extract(bytes: &[u8], file: &File) -> Result<Extraction> {
    let is_part = |name: &str| name.starts_with("word/") && name.ends_with(".xml");
    let members = archive::members(bytes, file.name, is_part)?;
    let mut texts = Vec::new();
    for part in PARTS {
        // Word Online calls the main part document2.xml.
        let is_named =
            |name: &str| name[5..name.len() - 4].trim_end_matches(char::is_numeric) == part;
        let member = members.iter().find(|(name, _)| is_named(name));
        texts.push(member.map(|(_, content)| files::decode(content, file.name)).transpose()?);
    }
    let parse = |text| xml::parse(text, file.name, "save it again with Word");
    let parts = texts.iter().map(|text| text.as_deref().map(parse).transpose());
    let parts: Vec<_> = parts.collect::<Result<_>>()?;
    let root = |part: usize| parts[part].as_ref().map(|document| document.root_element());
    let body = root(0).ok_or_else(|| archive::damaged(file.name, "it has no word/document.xml"))?;

    let mut walker = Walker { numbering: Numbering::new(root(1), root(2)), paragraphs: Vec::new() };
    let mut builder = BlockBuilder::default();
    walker.content(body, &mut builder);
    builder.refuse_too_large(file.name, walker.paragraphs.len())?;
    for note in [root(3), root(4)].into_iter().flatten().flat_map(|notes| notes.children()) {
        let mut inner = BlockBuilder::default();
        let line = walker.paragraphs.len() + 1;
        walker.content(note, &mut inner);
        let text = inner.into_cell();
        if let Some(mark) = runs::note_mark(note).filter(|_| !text.is_empty()) {
            builder.labelled(&mark, &text, line..=walker.paragraphs.len());
        }
    }
    let extraction = Extraction::default().among(builder.blocks, file)?;
    let written = (1..).zip(walker.paragraphs.iter().map(String::as_str));
    Ok(extraction.account_for(written, IdPlace::LineStart))
}

/// Returns the level of a paragraph that has no heading's style and is one all the same: a title that
/// has the number of a subsection, or is bold.
fn heading_by_look(text: &str, is_bold: bool) -> Option<usize> {
    /// An unnumbered one is taken to lie below all others.
    const DEEPEST: usize = 11;
    let number = regex!(r"^[0-9]+(?:\.[0-9]+)*\.? ").find(text).map(|number| number.as_str());
    let depth = number.map(|number| number.trim_end_matches(['.', ' ']).split('.').count());
    let is_label = cues::is_annotation(text) || text.ends_with(':') && number.is_none();
    let is_heading =
        is_title(text.trim_end_matches(':')) && !is_label && (is_bold || depth > Some(1));
    is_heading.then(|| depth.map_or(DEEPEST, |depth| depth + 1))
}

impl<'a> Walker<'a> {
    /// Hands the paragraphs and tables in a node to the builder.
    fn content(&mut self, node: Node<'a, 'a>, builder: &mut BlockBuilder) {
        for child in nearest(node, &["p", "tbl"]) {
            match child.tag_name().name() {
                "p" => self.paragraph(child, builder),
                _ => self.table(child, builder),
            }
        }
    }

    fn paragraph(&mut self, node: Node<'a, 'a>, builder: &mut BlockBuilder) {
        let (text, (shape, label)) = (runs::text(node), self.numbering.next(node));
        let is_shown = !text.trim().is_empty() && shape != Shape::Contents;
        // A number such as "REQ-7" or "3.2.1" is the requirement's ID, although nobody typed it.
        let id = label.trim_matches(['[', ']', '(', ')', '.', ':', ' ']);
        let is_id =
            ids::is_id(id) && (!ids::family(id).is_empty() || cues::may_be_requirement(&text));
        let by_look = || heading_by_look(format!("{label} {text}").trim(), runs::is_bold(node));
        let shape = match shape {
            Shape::Heading(_) | Shape::Contents => shape,
            _ => by_look().map_or(shape, Shape::Heading),
        };
        let text = match shape {
            Shape::Heading(_) => format!("{label} {text}"),
            _ if is_id && ids::leading(&text).is_none() => format!("{id}: {text}"),
            _ => text,
        };
        self.paragraphs.push(if is_shown { text.clone() } else { String::new() });
        let (line, start) = (self.paragraphs.len(), builder.blocks.len());
        match shape {
            _ if !is_shown => {}
            Shape::Heading(level) => builder.heading(level, &text, line),
            Shape::Item { depth, number } => {
                (0..depth).for_each(|_| builder.open_item(number));
                builder.paragraph(&text, line);
                (0..depth).for_each(|_| builder.close_item());
            }
            Shape::Plain | Shape::Contents => builder.paragraph(&text, line),
        }
        // The breaks within a paragraph start no further lines.
        builder.blocks[start..]
            .iter_mut()
            .for_each(|block| (block.line, block.end_line) = (line, line));
        nearest(node, &["txbxContent"]).into_iter().for_each(|frame| self.content(frame, builder));
    }

    /// Adds a table. A cell that is merged with the one above has that one's text.
    fn table(&mut self, node: Node<'a, 'a>, builder: &mut BlockBuilder) {
        const MAX_COLUMNS: usize = 63;
        let mut rows = Vec::<Row>::new();
        for row in
            nearest(node, &["tr"]).into_iter().filter(|&row| find(row, &["trPr", "del"]).is_none())
        {
            let line = self.paragraphs.len() + 1;
            let mut made = Row::new(Vec::new(), line, line);
            for cell in nearest(row, &["tc"]) {
                let (mut inner, column) = (BlockBuilder::default(), Column(made.cells.len()));
                self.content(cell, &mut inner);
                let merge = find(cell, &["tcPr", "vMerge"]);
                let is_merged =
                    merge.is_some_and(|merge| attribute(merge, "val") != Some("restart"));
                let above = rows.last().filter(|_| is_merged && builder.has_room());
                builder.spanned_bytes +=
                    inner.spanned_bytes + above.map_or(0, |above| above.cell(column).len());
                made.merged.extend(above.map(|_| column));
                made.cells.push(
                    above.map_or_else(|| inner.into_cell(), |above| above.cell(column).to_owned()),
                );
                let span = property(cell, &["tcPr", "gridSpan"]).and_then(|span| span.parse().ok());
                made.cells
                    .resize(column.0 + span.unwrap_or(1).clamp(1, MAX_COLUMNS), String::new());
            }
            rows.push(Row { end_line: self.paragraphs.len().max(line), ..made });
        }
        builder.rows(rows);
    }
}
