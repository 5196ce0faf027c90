//! Markdown as blocks of plain text.

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::block::{Block, Kind};
use super::table::Row;
use crate::error::{Error, Result};
use crate::text::{Lines, is_one_of, regex};

const DEEPEST: usize = 100;

/// The text of a field, with a line for each paragraph and item.
pub fn plain_text(source: &str) -> String {
    let lines = |blocks: Vec<Block>| {
        super::outline::gather(None, "", 0, 0, &super::given_when_then::joined(blocks)).text
    };
    blocks(source, "").map_or_else(|_| source.to_owned(), lines)
}

pub fn blocks(source: &str, file: &str) -> Result<Vec<Block>> {
    // The parser's own option would take any text between two rules for front matter.
    let front_matter = regex!(r"^---\n(?:(?:[a-z_]+:|[ #-] ).*\n|\n)*?---\n")
        .find(source)
        .map_or("", |found| found.as_str());
    let source = &("\n".repeat(front_matter.lines().count()) + &source[front_matter.len()..]);
    let options =
        Options::ENABLE_TABLES | Options::ENABLE_TASKLISTS | Options::ENABLE_STRIKETHROUGH;
    let lines = Lines::of(source);
    let mut reader = Reader::default();
    for (event, bytes) in Parser::new_ext(source, options).into_offset_iter() {
        let last_byte = bytes.start + source[bytes.clone()].trim_end().len().saturating_sub(1);
        if bytes.end == source.len() && is_unclosed(&event, source[bytes.clone()].trim()) {
            reader.end_block();
            reader.blocks.push(Block::new(Kind::Unclosed, 0, lines.at(bytes.start), ""));
        }
        // In "w*h or 2*n" the stars are not emphasis.
        let is_emphasis =
            matches!(event, Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis));
        if is_emphasis && source[..bytes.start].ends_with(char::is_alphanumeric) {
            reader.push("*", lines.at(bytes.start));
        }
        reader.take(event, lines.at(bytes.start), lines.at(last_byte));
        if reader.lists.len() + reader.quotes > DEEPEST {
            let error = Error::new(
                format!("lists or quotations are nested more than {DEEPEST} deep"),
                "flatten them",
            );
            return Err(error.at_line(file, lines.at(bytes.start)));
        }
    }
    reader.end_block();
    Ok(reader.blocks)
}

#[derive(Default)]
struct Reader {
    blocks: Vec<Block>,
    /// The lines of the open block or table cell, each with its number.
    lines: Vec<(usize, String)>,
    starts_line: bool,
    /// What the next text starts, where that is not a paragraph.
    kind: Option<Kind>,
    /// The next number of each open list.
    lists: Vec<Option<u64>>,
    quotes: usize,
    /// How many open elements hide their text, as code blocks do.
    hidden: usize,
    /// In a code block whose lines are steps.
    in_gherkin: bool,
    table: Option<Vec<Row>>,
}

impl Reader {
    fn take(&mut self, event: Event, line: usize, end_line: usize) {
        match event {
            Event::Start(tag) => self.start(&tag, line, end_line),
            Event::End(tag) => self.end(tag),
            Event::Text(text) if self.in_gherkin => {
                for (own, line) in text
                    .lines()
                    .zip(line..)
                    .filter(|(own, _)| !own.trim_start().starts_with(['#', '@']))
                {
                    self.push(own, line);
                    self.end_block();
                }
            }
            Event::Text(text) => self.push(&text, line),
            Event::Code(code) => self.push(&format!("`{code}`"), line),
            Event::InlineHtml(html) if is_break(&html) => self.end_line(true),
            Event::Html(html) => {
                self.push(&regex!("<!--.*?-->|</?[A-Za-z][^>]*>").replace_all(&html, " "), line)
            }
            Event::InlineHtml(html) if is_end_of_strike(&html) => self.strike(),
            // Anything else in angle brackets is a placeholder, such as <name>.
            Event::InlineHtml(html) if !is_markup(&html) => self.push(&html, line),
            Event::SoftBreak | Event::HardBreak => self.end_line(false),
            _ => {}
        }
    }

    fn start(&mut self, tag: &Tag, line: usize, end_line: usize) {
        match tag {
            Tag::CodeBlock(CodeBlockKind::Fenced(language))
                if is_one_of(language, "gherkin feature cucumber") =>
            {
                self.end_block();
                self.in_gherkin = true;
            }
            Tag::CodeBlock(_) => {
                self.end_block();
                self.blocks
                    .push(Block { end_line, ..Block::new(Kind::Code, self.lists.len(), line, "") });
                self.hidden += 1;
            }
            Tag::Image { .. } | Tag::Strikethrough => self.hidden += 1,
            Tag::Paragraph | Tag::HtmlBlock => self.end_block(),
            Tag::Heading { level, .. } => {
                self.end_block();
                self.kind = Some(Kind::Heading(*level as usize));
            }
            Tag::BlockQuote(_) => {
                self.end_block();
                self.quotes += 1;
            }
            Tag::List(first) => {
                self.end_block();
                self.lists.push(*first);
            }
            Tag::Item => {
                let number = self.lists.last_mut().and_then(|next| next.replace((*next)? + 1));
                self.kind = Some(Kind::Item(number));
            }
            Tag::Table(_) => {
                self.end_block();
                self.table = Some(Vec::new());
            }
            Tag::TableHead | Tag::TableRow => {
                self.table.get_or_insert_default().push(Row { cells: Vec::new(), line, end_line });
            }
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::CodeBlock if self.in_gherkin => self.in_gherkin = false,
            TagEnd::CodeBlock | TagEnd::Image | TagEnd::Strikethrough => {
                self.hidden -= 1;
            }
            TagEnd::Paragraph => self.end_block(),
            TagEnd::Heading(_) | TagEnd::Item => {
                self.end_block();
                self.kind = None;
            }
            TagEnd::HtmlBlock => {
                if self.lines.first().is_some_and(|(_, text)| text.trim_start().starts_with("<!--"))
                {
                    self.lines.clear();
                }
                self.end_block();
            }
            TagEnd::BlockQuote(_) => self.quotes -= 1,
            TagEnd::List(_) => drop(self.lists.pop()),
            TagEnd::TableCell => {
                let lines: Vec<_> = self.lines.drain(..).map(|(_, text)| text).collect();
                if let Some(row) = self.table.as_mut().and_then(|rows| rows.last_mut()) {
                    row.cells.push(lines.join("\n"));
                }
            }
            TagEnd::Table => {
                let rows = self.table.take().unwrap_or_default();
                self.blocks.push(Block::new(Kind::Table(rows), self.lists.len(), 0, ""));
            }
            _ => {}
        }
    }

    fn push(&mut self, text: &str, line: usize) {
        match self.lines.last_mut() {
            _ if self.hidden > 0 => return,
            Some((_, open)) if !self.starts_line => *open += text,
            _ => self.lines.push((line, text.to_owned())),
        }
        self.starts_line = text.ends_with('\n');
    }

    /// Takes back the text from the opening tag on. Until it is closed, `<del>` may name a key.
    fn strike(&mut self) {
        let last = |text| regex!(r"<(?i-u:del|s|strike)(?: [^>]*)?>").find_iter(text).last();
        let mut lines = self.lines.iter().enumerate().rev();
        if let Some((at, byte)) = lines.find_map(|(at, (_, own))| Some((at, last(own)?.start()))) {
            self.lines.truncate(at + 1);
            self.lines[at].1.truncate(byte);
        }
    }

    fn end_line(&mut self, is_forced: bool) {
        if is_forced && self.table.is_none() {
            self.end_block();
        }
        self.starts_line = true;
    }

    /// Lines run together, except that one with an ID or a list marker starts a new block.
    fn end_block(&mut self) {
        let depth = self.lists.len();
        let first = self.blocks.len();
        for (line, text) in std::mem::take(&mut self.lines) {
            let text = text.trim();
            let plain = if self.quotes > 0 { Kind::Quote } else { Kind::Paragraph };
            if text.is_empty() {
                continue;
            }
            let block = match (self.kind.take(), Block::item(text, depth + 1, line)) {
                (Some(kind), _) => Block::new(kind, depth, line, text),
                (None, Some(item)) => item,
                (None, None) => {
                    let open = self.blocks[first..].last_mut();
                    if open.is_some_and(|open| open.continue_with(text, line)) {
                        continue;
                    }
                    Block::new(plain, depth, line, text)
                }
            };
            self.blocks.push(block);
        }
    }
}

fn is_unclosed(event: &Event, source: &str) -> bool {
    match event {
        Event::Start(Tag::CodeBlock(kind)) => {
            kind.is_fenced() && !source.ends_with("```") && !source.ends_with("~~~")
        }
        Event::Start(Tag::HtmlBlock) => source.starts_with("<!--") && !source.contains("-->"),
        _ => false,
    }
}

fn is_break(html: &str) -> bool {
    regex!(r"^</?(?i-u:br|hr|p|li)[ />]").is_match(html)
}

fn is_end_of_strike(html: &str) -> bool {
    regex!(r"^</(?i-u:del|s|strike)>").is_match(html)
}

fn is_markup(html: &str) -> bool {
    regex!(r"^<(?:!--|/?(?i-u:a|b|i|u|em|strong|code|kbd|span|sub|sup|img|div|ul|ol)(?: */?>| [a-z-]+=))")
        .is_match(html)
}
