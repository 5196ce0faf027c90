//! Makes blocks of plain text from the events of the Markdown parser, from `html`, and from the
//! whole `elements` of other formats.
//!
//! Text is collected line by line until its paragraph, item or cell ends. Only then is it cut into
//! blocks, since a line that starts with an ID is a requirement of its own even within a paragraph.
//!
//! A `Block` is a heading, paragraph, list item, table or piece of code, without markup, and its
//! `depth` is how many lists it lies in. A parameter `line` or `end_line` is the number of a line
//! in the file, counted from 1. A sentence *announces* the code below it if it points to it, as "as
//! follows:" does.

mod elements;
mod html;

use std::collections::HashMap;

use pulldown_cmark::{CodeBlockKind, Event, Tag, TagEnd};

use crate::documents::block::{Block, Kind};
use crate::documents::extraction::{LineRange, MAX_COPIED_BYTES};
use crate::documents::{columns::Column, cues, given_when_then, table::Row};
use crate::support::error::{Error, Result};
use crate::support::text::{is_one_of, regex};

/// How deep the lists, quotations and sections of any format may be nested.
pub const MAX_DEPTH: usize = 100;

/// A piece of struck-out text, with its lines.
pub type StruckText = (LineRange, String);

/// An opening HTML tag, which stays in the text until a closing one shows it to be a tag.
pub struct OpenTag {
    pub name: String,
    pub is_struck: bool,
    /// The position of its line among the open lines, and its bytes in that line.
    pub line: usize,
    pub bytes: std::ops::Range<usize>,
}

#[derive(Default)]
pub struct BlockBuilder {
    pub blocks: Vec<Block>,
    pub struck: Vec<StruckText>,
    /// The lines of the open block or table cell, each with its number.
    pub lines: Vec<(usize, String)>,
    /// The next text starts a new line.
    pub starts_line: bool,
    /// What the next text starts, where that is not a paragraph.
    pub kind: Option<Kind>,
    /// The next number of each open list, or `None` for one with bullets.
    pub lists: Vec<Option<u64>>,
    /// How many block quotes are open.
    pub quotes: usize,
    /// How many open elements hide their text, as code blocks do.
    pub hidden: usize,
    pub open_tags: Vec<OpenTag>,
    /// The rows so far of the open table.
    pub table: Option<Vec<Row>>,
    /// How many rows and columns the open cell of an HTML table spans.
    pub html_cell: Option<(usize, usize)>,
    /// How many more rows the cell from above spans in each column.
    tall_cells: HashMap<Column, usize>,
    /// The bytes that all spanning cells fill.
    pub spanned_bytes: usize,
    /// The open code block has steps for its lines.
    in_gherkin: bool,
    in_strikethrough: bool,
    /// The position of the first block of the open footnote.
    footnote: Option<usize>,
}

impl BlockBuilder {
    /// Takes in the parser's next event, which covers the lines from `line` to `end_line`.
    pub fn event(&mut self, event: Event, line: usize, end_line: usize) {
        match event {
            Event::Start(tag) => self.start(&tag, line, end_line),
            Event::End(tag) => self.end(tag),
            Event::Text(text) if self.in_gherkin => {
                let is_step = |(text, _): &(&str, _)| !text.trim_start().starts_with(['#', '@']);
                for (text, line) in text.lines().zip(line..).filter(is_step) {
                    self.push(text, line);
                    self.end_block();
                }
            }
            Event::Text(text) => match self.blocks.last_mut() {
                Some(Block { kind: Kind::Listing(code), end_line: last, .. }) if line <= *last => {
                    *code += &text
                }
                _ => self.push(&text, line),
            },
            Event::Code(code) => self.push(&format!("`{code}`"), line),
            Event::FootnoteReference(id) => self.push(&format!("[^{}]", id.to_lowercase()), line),
            Event::SoftBreak | Event::HardBreak if self.in_strikethrough => self.push(" ", line),
            Event::SoftBreak | Event::HardBreak => self.starts_line = true,
            _ => {}
        }
    }

    /// Opens an element that covers these lines.
    pub fn start(&mut self, tag: &Tag, line: usize, end_line: usize) {
        use Tag::{BlockQuote, CodeBlock, FootnoteDefinition, List, Paragraph};
        if matches!(tag, CodeBlock(_) | Paragraph | FootnoteDefinition(_) | BlockQuote(_) | List(_))
        {
            self.end_block();
        }
        match tag {
            CodeBlock(CodeBlockKind::Fenced(name))
                if is_one_of(name, "gherkin feature cucumber") =>
            {
                self.in_gherkin = true;
            }
            CodeBlock(_) => {
                let is_announced = self.blocks.last().is_some_and(announces_code);
                let kind = if is_announced { Kind::Listing(String::new()) } else { Kind::Code };
                self.blocks.push(Block::new(kind, self.lists.len(), line..=end_line, ""));
                self.hidden += 1;
            }
            Tag::Image { .. } => self.hidden += 1,
            Tag::Strikethrough => {
                self.struck.push((line..=end_line, String::new()));
                (self.hidden, self.in_strikethrough) = (self.hidden + 1, true);
            }
            FootnoteDefinition(id) => {
                self.footnote = Some(self.blocks.len());
                let mark = format!("[^{}]:", id.to_lowercase());
                self.blocks.push(Block::new(Kind::Paragraph, 0, line..=line, &mark));
            }
            Tag::Heading { level, .. } => {
                // An HTML table may never have been closed.
                self.end_table();
                self.kind = Some(Kind::Heading(*level as usize));
            }
            BlockQuote(_) => self.quotes += 1,
            List(first) => self.lists.push(*first),
            Tag::Item => {
                // This takes the number of a numbered list's item, and counts the list on by one.
                let number = self.lists.last_mut().and_then(|next| next.replace((*next)? + 1));
                self.kind = Some(Kind::Item(number));
            }
            Tag::Table(_) => {
                self.end_table();
                self.table = Some(Vec::new());
            }
            Tag::TableHead | Tag::TableRow => {
                self.table.get_or_insert_default().push(Row::new(Vec::new(), line, end_line));
            }
            _ => {}
        }
    }

    /// Closes an element. The blocks of a footnote become one.
    pub fn end(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::CodeBlock if self.in_gherkin => self.in_gherkin = false,
            TagEnd::CodeBlock | TagEnd::Image => self.hidden -= 1,
            TagEnd::Strikethrough => {
                (self.hidden, self.in_strikethrough) = (self.hidden - 1, false)
            }
            TagEnd::Paragraph | TagEnd::HtmlBlock => self.end_block(),
            TagEnd::FootnoteDefinition => {
                self.end_block();
                // The footnote's first block is its mark, to which the others are appended.
                let start = self.footnote.take().map_or(self.blocks.len(), |first| first + 1);
                for part in self.blocks.split_off(start) {
                    self.blocks[start - 1].text.extend([" ", &part.text]);
                    self.blocks[start - 1].end_line = part.end_line;
                }
            }
            TagEnd::Heading(_) | TagEnd::Item => {
                self.end_block();
                self.kind = None;
            }
            TagEnd::BlockQuote(_) => self.quotes -= 1,
            TagEnd::List(_) => drop(self.lists.pop()),
            TagEnd::TableCell => {
                self.open_tags.clear();
                let lines: Vec<_> = self.lines.drain(..).map(|(_, text)| text).collect();
                if let Some([.., row]) = self.table.as_deref_mut() {
                    row.cells.push(lines.join("\n"));
                }
            }
            TagEnd::Table => self.end_table(),
            _ => {}
        }
    }

    /// Adds text to the open block or cell, unless it is hidden.
    pub fn push(&mut self, text: &str, line: usize) {
        if let Some((_, struck)) = self.struck.last_mut().filter(|_| self.in_strikethrough) {
            *struck += text;
        }
        match self.lines.last_mut() {
            _ if self.hidden > 0 => return,
            Some((_, open)) if !self.starts_line => *open += text,
            _ => self.lines.push((line, text.to_owned())),
        }
        self.starts_line = text.ends_with('\n');
    }

    /// Makes blocks of the open lines. They run together, except that one with an ID or a list's
    /// marker starts a new block. Within a table, it only ends the line.
    pub fn end_block(&mut self) {
        self.starts_line = true;
        if self.table.is_some() {
            return;
        }
        self.open_tags.clear();
        // A line may only continue a block from `first` on, which this call has made.
        let (depth, first) = (self.lists.len(), self.blocks.len());
        for (line, text) in self.lines.drain(..).filter(|(_, text)| !text.trim().is_empty()) {
            let text = text.trim();
            let continues = |open: &mut Block| open.continue_with(text, line);
            if let Some(kind) = self.kind.take() {
                self.blocks.push(Block::new(kind, depth, line..=line, text));
            } else if let Some(item) = Block::item(text, depth + 1, line) {
                self.blocks.push(item);
            } else if !self.blocks[first..].last_mut().is_some_and(continues) {
                let kind = if self.quotes > 0 { Kind::Quote } else { Kind::Paragraph };
                self.blocks.push(Block::new(kind, depth, line..=line, text));
            }
        }
    }

    /// Makes a block of the open table, if there is one, and ends the open block.
    pub fn end_table(&mut self) {
        self.end_html_cell(0);
        self.tall_cells.clear();
        if let Some(rows) = self.table.take() {
            let first = rows.first().map_or(0, |row| row.line);
            let last = rows.last().map_or(0, |row| row.end_line);
            self.blocks.push(Block::new(Kind::Table(rows), self.lists.len(), first..=last, ""));
        }
        self.end_block();
    }

    /// Ends the open cell of an HTML table at this `line`, which is 0 where it is not known. One
    /// that spans columns is followed by empty ones, and one that spans rows is remembered for
    /// those.
    pub fn end_html_cell(&mut self, line: usize) {
        let Some((rows, columns)) = self.html_cell.take() else { return };
        self.fill_tall_cells();
        self.end(TagEnd::TableCell);
        let Some([.., row]) = self.table.as_deref_mut() else { return };
        let column = Column(row.cells.len() - 1);
        let copies = (rows - 1) * row.cells[column].len();
        self.spanned_bytes += rows * columns * size_of::<String>() + copies;
        // Beyond the limit nothing is filled in, since the parser then refuses the file.
        if self.spanned_bytes <= MAX_COPIED_BYTES {
            self.tall_cells.extend((rows > 1).then_some((column, rows - 1)));
            row.cells.resize(column.0 + columns, String::new());
            row.end_line = row.end_line.max(line);
        }
    }

    /// Says whether the cells that span rows and columns are still within their limit.
    pub fn has_room(&self) -> bool {
        self.spanned_bytes <= MAX_COPIED_BYTES
    }

    /// Fails, at this line of the `file`, if they are not.
    pub fn refuse_too_large(&self, file: &str, line: usize) -> Result<()> {
        let error =
            || Error::new("the merged cells of its tables fill more than 64 MiB", "split the file");
        if self.has_room() { Ok(()) } else { Err(error().at_line(file, line)) }
    }

    /// Copies into the open row the cells that come next in it and that span down from the row
    /// above, since HTML writes such a cell only once.
    pub fn fill_tall_cells(&mut self) {
        let Some([.., above, row]) = self.table.as_deref_mut() else { return };
        while let Some((column, rows)) = self.tall_cells.remove_entry(&Column(row.cells.len())) {
            row.merged.push(column);
            row.cells.push(above.cells.get(column.0).cloned().unwrap_or_default());
            self.tall_cells.extend((rows > 1).then_some((column, rows - 1)));
        }
    }
}

/// Says whether the code below a block is a part of what it demands. The code below a step is that
/// step's, and an example demands nothing.
fn announces_code(Block { text, .. }: &Block) -> bool {
    let step_or_example = || {
        regex!(
            r"(?i-u)^(?:given|then|and|but) |^when (?u-i:[^,])*$|\b(?:examples?|e\.g|for instance)\b(?u-i:[^.])*\.?:?$"
        )
    };
    cues::announces(text) && !given_when_then::is_in(text) && !step_or_example().is_match(text)
}
