//! Whole elements, for the readers whose parsers give no events of Markdown.
//!
//! The `BlockBuilder` makes blocks of plain text. A parameter `line` is the number of a line in the
//! file, counted from 1.

use pulldown_cmark::{CodeBlockKind, Event, Tag, TagEnd};

use super::BlockBuilder;
use crate::documents::block::{Block, Kind};
use crate::documents::{extraction::LineRange, table::Row};

impl BlockBuilder {
    /// Adds a paragraph of plain text that starts on this line. It is the text of an item that has
    /// just been opened.
    pub fn paragraph(&mut self, text: &str, line: usize) {
        for (text, line) in text.lines().zip(line..) {
            self.starts_line = true;
            self.push(text, line);
        }
        self.end_block();
    }

    /// Adds a heading of this `level`, of which 1 is the outermost.
    pub fn heading(&mut self, level: usize, text: &str, line: usize) {
        self.blocks.push(Block::new(Kind::Heading(level), 0, line..=line, text));
    }

    /// Adds a block of code in this `language`, which may be empty.
    pub fn code(&mut self, language: &str, code: &str, lines: LineRange) {
        let (line, end_line) = lines.into_inner();
        self.start(&Tag::CodeBlock(CodeBlockKind::Fenced(language.into())), line, end_line);
        self.event(Event::Text(code.into()), line, end_line);
        self.end(TagEnd::CodeBlock);
    }

    /// Adds a table.
    pub fn rows(&mut self, rows: Vec<Row>) {
        self.table = Some(rows);
        self.end_table();
    }

    /// Adds a cell that spans so many rows and columns to the last row of the open table.
    #[cfg(feature = "asciidoc")]
    pub fn cell(&mut self, text: &str, rows: usize, columns: usize) {
        self.html_cell = Some((rows.clamp(1, 1000), columns.clamp(1, 1000)));
        self.lines.push((0, text.to_owned()));
        self.end_html_cell(0);
    }

    /// Adds a text with a `label` such as "Note" as one paragraph, which stands on these `lines`.
    pub fn labelled(&mut self, label: &str, text: &str, lines: LineRange) {
        let kind = self.kind.take().unwrap_or(Kind::Paragraph);
        self.blocks.push(Block::new(kind, self.lists.len(), lines, &format!("{label}: {text}")));
    }

    /// Opens an item of a list, one level deeper, with its number if the list is numbered.
    pub fn open_item(&mut self, number: Option<u64>) {
        self.lists.push(None);
        self.kind = Some(Kind::Item(number));
    }

    pub fn close_item(&mut self) {
        self.lists.pop();
        self.kind = None;
    }

    /// Returns all that was added as the text of one cell, with a line for each paragraph and item.
    pub fn into_cell(self) -> String {
        let line = |block: &Block| match &block.kind {
            Kind::Item(_) => format!("- {}", block.text),
            Kind::Listing(code) => format!("`{}`", code.trim()),
            Kind::Table(rows) => {
                Vec::from_iter(rows.iter().map(|row| row.cells.join(" "))).join("\n")
            }
            _ => block.text.clone(),
        };
        Vec::from_iter(self.blocks.iter().map(line)).join("\n").trim().to_owned()
    }
}
