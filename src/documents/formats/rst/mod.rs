//! Reads reStructuredText, with the directives of sphinx-needs such as `.. req:: Title`.
//!
//! The language nests by indentation: the lines that are indented below an item or a directive are
//! its content. `inline` takes the markup out of a paragraph, `tables` cuts tables into cells, and
//! `directives` handles all that starts with two dots. No Rust library parses directives that it
//! does not know, or tells the line of what it has parsed.
//!
//! The `BlockBuilder` makes blocks of plain text. An `Extraction` has the requirements found in a
//! file (as `Draft`s), and warnings of what was not read.

mod directives;
mod inline;
mod tables;

use super::File;
use super::builder::{BlockBuilder, MAX_DEPTH};
use crate::documents::Extraction;
use crate::documents::block::Block;
use crate::support::error::Result;
use crate::support::text::regex;
use inline::Inline;

/// One line, with its indentation apart from its text.
#[derive(Clone, Copy)]
struct Line<'a> {
    number: usize,
    indent: usize,
    text: &'a str,
}

struct Parser<'a> {
    file: &'a File<'a>,
    inline: Inline,
    builder: BlockBuilder,
    /// The needs so far.
    extraction: Extraction,
    /// The ways in which titles are marked, in the order of their first use, which gives their levels.
    title_styles: Vec<(char, bool)>,
    /// How many items, directives and cells are open.
    depth: usize,
}

/// Returns the needs in `source`, the text of `file`, or else the requirements in its prose.
pub fn extract(source: &str, file: &File) -> Result<Extraction> {
    let parser = Parser::of(source, 1, file)?;
    parser.extraction.among(parser.builder.blocks, file)
}

/// Returns the blocks of a text that stands in another file, from this `line` on.
pub fn blocks(source: &str, line: usize, file: &File) -> Result<Vec<Block>> {
    Ok(Parser::of(source, line, file)?.builder.blocks)
}

impl<'a> Line<'a> {
    fn new(written: &'a str, number: usize) -> Self {
        const TAB: usize = 8;
        let blanks = written.chars().take_while(|sign| sign.is_whitespace());
        let indent =
            blanks.fold(0, |at, sign| if sign == '\t' { at / TAB * TAB + TAB } else { at + 1 });
        Self { number, indent, text: written.trim() }
    }

    /// Returns the sign of a line such as "=====", which marks a title or a transition.
    fn adornment(&self) -> Option<char> {
        let sign = self.text.chars().next().filter(char::is_ascii_punctuation)?;
        (self.text.len() > 2 && self.text.chars().all(|other| other == sign)).then_some(sign)
    }
}

/// Returns the lines at the start that are indented further than `indent`, with the blank ones
/// between them.
fn indented<'a, 'b>(lines: &'b [Line<'a>], indent: usize) -> &'b [Line<'a>] {
    let inner =
        lines.iter().take_while(|line| line.text.is_empty() || line.indent > indent).count();
    &lines
        [..lines[..inner].iter().rposition(|line| !line.text.is_empty()).map_or(0, |last| last + 1)]
}

/// Returns the lines up to the first blank one.
fn until_blank<'a, 'b>(lines: &'b [Line<'a>]) -> &'b [Line<'a>] {
    &lines[..lines.iter().take_while(|line| !line.text.is_empty()).count()]
}

fn joined(lines: &[Line]) -> String {
    Vec::from_iter(lines.iter().map(|line| line.text)).join("\n")
}

/// Returns the content of the item of a list that the lines start with, if they do, and its number.
fn list_item<'a>(lines: &[Line<'a>]) -> Option<(Vec<Line<'a>>, Option<u64>)> {
    let first = lines[0];
    let marker =
        regex!(r"^(?:[-*+•]|\(?([0-9]{1,9}|[#a-z])[.)])(?:[ \t]+|$)").captures(first.text)?;
    let width = marker[0].len();
    let mut content =
        vec![Line { indent: first.indent + width, text: &first.text[width..], ..first }];
    content.extend(indented(&lines[1..], first.indent));
    Some((content, marker.get(1).and_then(|number| number.as_str().parse().ok())))
}

impl<'a> Parser<'a> {
    /// Parses a whole text, whose first line has this number.
    fn of(source: &str, line: usize, file: &'a File<'a>) -> Result<Self> {
        let (builder, extraction, title_styles, depth) = Default::default();
        let mut parser =
            Self { file, inline: Inline::of(source), builder, extraction, title_styles, depth };
        let lines = source.lines().zip(line..).map(|(text, number)| Line::new(text, number));
        parser.body(&Vec::from_iter(lines)).map(|()| parser)
    }

    /// Hands a series of elements to the builder.
    fn body(&mut self, mut lines: &[Line]) -> Result<()> {
        self.depth += 1;
        while let Some(first) = lines.first() {
            if self.depth > MAX_DEPTH {
                let message = format!("lists or directives are nested more than {MAX_DEPTH} deep");
                return Err(self.file.error(first.number, &message, "flatten them"));
            }
            lines = &lines[self.element(lines)?..];
        }
        self.depth -= 1;
        Ok(())
    }

    /// Parses the lines by themselves, as the content of a need or of a cell.
    fn apart(&mut self, lines: &[Line]) -> Result<BlockBuilder> {
        let outer = std::mem::take(&mut self.builder);
        self.body(lines)?;
        Ok(std::mem::replace(&mut self.builder, outer))
    }

    /// Reads the element that the lines start with, and returns how many of them it has.
    fn element(&mut self, lines: &[Line]) -> Result<usize> {
        let first = lines[0];
        if first.text.is_empty() {
            Ok(1)
        } else if first.text == ".." || first.text.starts_with(".. ") {
            let content = indented(&lines[1..], first.indent);
            self.explicit(first, content).map(|()| 1 + content.len())
        } else if let Some(length) = self.drawn_table(lines)?.or_else(|| self.title(lines)) {
            Ok(length)
        } else if first.adornment().is_some() {
            Ok(1)
        } else if let Some((content, number)) = list_item(lines) {
            self.builder.open_item(number);
            self.body(&content)?;
            self.builder.close_item();
            Ok(content.len())
        } else {
            Ok(self.paragraph(lines))
        }
    }

    /// Reads a title, which is underlined and perhaps overlined, and returns its number of lines.
    fn title(&mut self, lines: &[Line]) -> Option<usize> {
        let is_overlined = lines[0].adornment().is_some();
        let [title, underline, ..] = &lines[usize::from(is_overlined)..] else { return None };
        let style = (underline.adornment().filter(|_| !title.text.is_empty())?, is_overlined);
        if !self.title_styles.contains(&style) {
            self.title_styles.push(style);
        }
        let level = 1 + self.title_styles.iter().position(|&known| known == style)?;
        self.builder.heading(level, &self.inline.plain(title.text), title.number);
        Some(2 + usize::from(is_overlined))
    }

    /// Reads a paragraph, with the code that follows it if it ends in "::", and returns their number
    /// of lines.
    fn paragraph(&mut self, lines: &[Line]) -> usize {
        // Authors often leave out the blank line before a list, a directive or a field.
        let starts_element = regex!(r"^(?:[-*+] |#\. |\.\. |:[A-Za-z][^:`]*:(?: |$))");
        let goes_on = |line: &&Line| !line.text.is_empty() && !starts_element.is_match(line.text);
        let (own, rest) = lines.split_at(1 + lines[1..].iter().take_while(goes_on).count());
        // A field such as ":Rationale:" becomes a label, and a block of lines loses its bars.
        let text = joined(own);
        let text = regex!(r"(?m)\A:([A-Za-z][^:`]*:(?: |$))|^\|(?: |$)").replace_all(&text, "$1");
        let Some(lead) = text.strip_suffix("::") else {
            self.builder.paragraph(&self.inline.plain(&text), own[0].number);
            return own.len();
        };
        let colon = if lead.is_empty() || lead.ends_with(char::is_whitespace) { "" } else { ":" };
        self.builder.paragraph(&(self.inline.plain(lead) + colon), own[0].number);
        let code = indented(rest, own[0].indent);
        self.code("", code);
        own.len() + code.len()
    }

    fn code(&mut self, language: &str, lines: &[Line]) {
        if let (Some(first), Some(last)) = (lines.first(), lines.last()) {
            self.builder.code(language, &joined(lines), first.number..=last.number);
        }
    }
}
