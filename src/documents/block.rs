//! The headings, paragraphs, list items and tables of which Markdown and plain text are made.
//!
//! A document is a flat list of such blocks, without markup. Only `depth` shows how lists nest.
//!
//! A *demand* is a text with "shall", "must" or the like. An *annotation* is labelled text beside a
//! requirement, such as "Rationale: …". OpenSpec and OpenFastTrace are tools with their own
//! conventions for requirements in Markdown.

use super::extraction::LineRange;
use super::footnotes::marks;
use super::table::Row;
use super::{cues, ids, tracey_mark::Mark};
use crate::english::lexicon::{CONJUNCTIONS, ELSE_WORDS, IF_WORDS, list};
use crate::english::sentences::list_item;
use crate::support::text::{one_line, opens_with, regex};

/// The warning for a block of [`Kind::Unclosed`].
pub const UNCLOSED: &str =
    "this code block or comment is never closed, so the rest of the file is not read";

pub struct Block {
    pub kind: Kind,
    /// How many lists it lies in.
    pub depth: usize,
    /// It is empty for a table and for code.
    pub text: String,
    pub line: usize,
    pub end_line: usize,
    /// The ID of a heading, where its format gives that apart from its text.
    pub given_id: Option<String>,
}

#[derive(PartialEq)]
pub enum Kind {
    /// A heading with its level, of which 1 is the outermost.
    Heading(usize),
    Paragraph,
    Quote,
    /// An item of a list, with its number if the list is numbered.
    Item(Option<u64>),
    Table(Vec<Row>),
    /// Code that nothing announces. Its text is dropped.
    Code,
    /// Code that the sentence before it announces, with its text.
    Listing(String),
    /// Code or a comment that hides the rest of the file.
    Unclosed,
}

/// Returns the blocks at the start that pass the test.
pub fn take_while(blocks: &[Block], test: impl Fn(&Block) -> bool) -> &[Block] {
    &blocks[..blocks.iter().position(|block| !test(block)).unwrap_or(blocks.len())]
}

impl Block {
    /// Makes a block that lies in `depth` lists and covers these `lines` of its file. Its text is
    /// put on one line.
    pub fn new(kind: Kind, depth: usize, lines: LineRange, text: &str) -> Self {
        let (line, end_line) = lines.into_inner();
        Self { kind, depth, text: one_line(text), line, end_line, given_id: None }
    }

    /// Makes an item of a line that starts with a list's marker, such as "-" or "2)".
    pub fn item(text: &str, depth: usize, line: usize) -> Option<Self> {
        let (marker, rest) = list_item(text)?;
        let number = marker.trim_matches(['(', ')', '.']).parse().ok();
        Some(Self::new(Kind::Item(number), depth, line..=line, rest))
    }

    /// Returns the numbers of its first and last line in the file, counted from 1.
    pub fn lines(&self) -> LineRange {
        self.line..=self.end_line
    }

    pub fn is_heading(&self) -> bool {
        matches!(self.kind, Kind::Heading(_))
    }

    pub fn is_paragraph_or_quote(&self) -> bool {
        matches!(self.kind, Kind::Paragraph | Kind::Quote)
    }

    pub fn is_item(&self) -> bool {
        matches!(self.kind, Kind::Item(_))
    }

    /// Says whether it is an item of a numbered list.
    pub fn is_numbered(&self) -> bool {
        matches!(self.kind, Kind::Item(Some(_)))
    }

    /// Returns the rows of a table, and none for any other block.
    pub fn rows(&self) -> &[Row] {
        if let Kind::Table(rows) = &self.kind { rows } else { &[] }
    }

    /// Returns the ID that the block starts with, and the rest of its text. The number of a heading
    /// is no ID unless the heading is a demand. OpenSpec's "Requirement: NAME" gets one from its name.
    pub fn id(&self) -> Option<(String, &str)> {
        let has_number = self.text.starts_with(|c: char| c.is_ascii_digit());
        if let Some(id) = &self.given_id {
            return Some((id.clone(), &self.text));
        } else if self.is_heading() && has_number && !cues::is_demand(&self.text) {
            return None;
        }
        let name = || self.text.strip_prefix("Requirement: ").filter(|_| self.is_heading());
        ids::leading(&self.text).or_else(|| name().map(|name| (ids::from_title(name), name)))
    }

    /// Appends `text`, which is the next line of the file and has the number `line`, unless that
    /// starts something of its own: an ID, an annotation, a field, a footnote or another
    /// requirement. Returns whether it did.
    pub fn continue_with(&mut self, text: &str, line: usize) -> bool {
        let is_apart = ids::leading(text).is_some_and(|(id, _)| !self.ends_in(&id, text))
            || Mark::interrupts(text)
            || cues::is_annotation(text)
            || self.ends_field_before(text)
            || marks::definition(text).is_some() && self.text.ends_with(['.', '*'])
            || self.ends_requirement_before(text);
        if !is_apart {
            self.text.extend([" ", text]);
            self.end_line = line;
        }
        !is_apart
    }

    /// Says whether the name with which the `next` line starts is a part of this block's
    /// sentence, as "V2_CLEAR" is after "It MUST act as for".
    fn ends_in(&self, name: &str, next: &str) -> bool {
        let own = self.text.split(' ').next().unwrap_or_default();
        // In a list of "R-1. It shall hum", the next line is the next requirement.
        let is_last_word = next.strip_prefix(name).is_some_and(|rest| rest.starts_with('.'))
            && ids::family(own) != ids::family(name);
        let is_reference = regex!(r"^\([^ ]+\)(?:[.,;]| [a-z])").is_match(next);
        (is_last_word || is_reference)
            && self.text.ends_with(char::is_lowercase)
            && self.text.split(' ').nth(7).is_some()
    }

    /// Says whether the next line starts an ID or a field of OpenFastTrace, or this block is a whole
    /// field such as "Needs: impl". That format goes by lines, and needs no blank one between them.
    fn ends_field_before(&self, next: &str) -> bool {
        const MAX_FIELD_LENGTH: usize = 200;
        let start = regex!("^(?:`?[a-zA-Z]+~[^ ~`]+~[0-9]+`?$|(?:Depends|Description|Comment):)");
        let field = regex!("^(?:Needs|Tags|Status): *[A-Za-z0-9_]+(?: *, *[A-Za-z0-9_]+)*$");
        let is_field = || self.text.len() < MAX_FIELD_LENGTH && field.is_match(&self.text);
        start.is_match(next) || is_field() && !next.starts_with(char::is_lowercase)
    }

    /// Says whether this paragraph is a whole requirement and the next line starts another. Some
    /// documents have a requirement on each line, with no IDs and no blank lines.
    fn ends_requirement_before(&self, next: &str) -> bool {
        // Only the end is looked at, so that a long paragraph is not read again for each line.
        const END_LENGTH: usize = 400;
        // A line that opens with one of these words goes on about the sentence before it.
        let opens_requirement = self.kind == Kind::Paragraph
            && next.starts_with(char::is_uppercase)
            && !opens_with(
                next,
                list!(ELSE_WORDS, CONJUNCTIONS, "then it this that these they in"),
            )
            && cues::may_be_requirement(next);
        let start = self.text.ceil_char_boundary(self.text.len().saturating_sub(END_LENGTH));
        let end = &self.text[start..];
        let is_rule = || cues::opens_with_condition(end) && end.contains(", ");
        // Without a full stop, it takes a surer sign on both sides of the break.
        let is_whole = || match end.ends_with('.') {
            true => cues::may_be_requirement(end),
            false => {
                opens_with(next, list!(IF_WORDS, "while the"))
                    && (cues::is_demand(end) || is_rule())
            }
        };
        opens_requirement && self.id().is_none() && is_whole()
    }

    /// Returns those of the blocks `after` this one that belong to it: what is nested in an item, or
    /// the list below a paragraph that has an ID or ends in a colon or in "shall".
    pub fn inner<'a>(&self, after: &'a [Block]) -> &'a [Block] {
        // Below, an item must lie deeper than this block, while any other block need only lie in
        // the same list.
        let has_inner = self.is_item()
            || self.text.ends_with(':')
            || self.text.to_lowercase().ends_with(" shall")
            || self.id().is_some();
        take_while(after, |next| match next.kind {
            Kind::Heading(_) => false,
            Kind::Item(_) => has_inner && next.depth > self.depth,
            _ => has_inner && next.depth >= self.depth.max(1),
        })
    }
}
