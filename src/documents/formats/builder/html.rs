//! Reads the HTML in Markdown, and that of AsciiDoc's parser. What only looks like a tag, such as \<Enter\>, stays as it is typed.
//!
//! The `BlockBuilder` collects the text of the open paragraph or cell in `lines`, and makes blocks
//! of plain text from it. `push` adds text, and `start` and `end` open and close an element of
//! Markdown. A parameter `line` is the number of a line in the file.

use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use super::{BlockBuilder, OpenTag};
use crate::documents::{block::Kind, superscripts};
use crate::support::text::{is_one_of, regex};

const INLINE: &str = "a b i u em strong code kbd samp tt var span font mark ins small big abbr sub sup \
    del s strike div ul ol style script";
const BLOCKS: &str = "div details summary blockquote section article center figure figcaption caption \
    dl dt dd pre thead tbody tfoot colgroup col picture source html body ul ol li tr td th";

/// Returns the name of a tag in lower case, and whether it is a closing one. Returns `None` for what
/// is no tag, such as `<some name>`.
fn tag(html: &str) -> Option<(String, bool)> {
    let captures = regex!(r#"^<(/?)([A-Za-z][A-Za-z0-9]*)(?:\s*/?>|\s+(?:open>|[A-Za-z-]+=))"#)
        .captures(html)?;
    Some((captures[2].to_lowercase(), !captures[1].is_empty()))
}

/// Returns the `rowspan` or the `colspan` of a cell's tag, where `name` is "row" or "col".
fn span(html: &str, name: &str) -> usize {
    const MAX_SPAN: usize = 1000;
    let mut spans = regex!(r#"(?i-u:(row|col)span)=["']?([0-9]+)"#).captures_iter(html);
    let captures = spans.find(|captures| captures[1].eq_ignore_ascii_case(name));
    captures.and_then(|captures| captures[2].parse().ok()).unwrap_or(1).clamp(1, MAX_SPAN)
}

impl BlockBuilder {
    /// Reads a block of HTML that starts on this line, as comments, tags, entities and text.
    pub fn html_block(&mut self, html: &str, mut line: usize) {
        self.end_block();
        let pieces = regex!(r"(?s)<!--.*?(?:-->|$)|</?[A-Za-z][^<>]*>|&[#A-Za-z0-9]+;|[^<&\n]+|.");
        for piece in pieces.find_iter(html).map(|piece| piece.as_str()) {
            match (piece.as_bytes()[0], tag(piece)) {
                (b'\n', _) if self.table.is_some() => self.push(" ", line),
                (b'\n', _) => self.starts_line = true,
                (b'&', _) => Parser::new(piece).for_each(|event| {
                    if let Event::Text(text) = event {
                        self.push(&text, line)
                    }
                }),
                (_, Some((name, closes))) if self.block_tag(&name, closes, piece, line) => {}
                (b'<', _) => self.inline_html(piece, line),
                _ => self.push(piece, line),
            }
            line += piece.matches('\n').count();
        }
    }

    /// Handles a tag of a table, a list, a heading or another block, as if it were Markdown. `html`
    /// is the whole tag, and `closes` says that it is a closing one. Returns false for any other
    /// tag.
    fn block_tag(&mut self, name: &str, closes: bool, html: &str, line: usize) -> bool {
        let level = name.strip_prefix('h').and_then(|level| level.parse().ok());
        match (name, closes, self.table.is_some()) {
            ("table", false, _) => self.start(&Tag::Table(Vec::new()), line, line),
            ("table", true, _) => self.end_table(),
            ("tr" | "td" | "th", _, true) => {
                self.end_html_cell(line);
                // At the end of a row, its last columns may still await cells that span down from
                // above.
                if name == "tr" {
                    self.fill_tall_cells();
                }
                match (name, closes) {
                    (_, true) => {}
                    ("tr", _) => self.start(&Tag::TableRow, line, line),
                    _ => self.html_cell = Some((span(html, "row"), span(html, "col"))),
                }
            }
            ("li", false, true) => {
                self.starts_line = true;
                self.push("- ", line);
            }
            ("ul" | "ol", false, false) => {
                self.start(&Tag::List((name == "ol").then_some(1)), line, line)
            }
            ("ul" | "ol", true, false) => {
                self.end_block();
                self.lists.pop();
            }
            ("li", false, false) => {
                self.end_block();
                self.start(&Tag::Item, line, line);
            }
            ("li", true, false) => self.end(TagEnd::Item),
            (_, _, false) if level.is_some() => {
                self.end_block();
                self.kind = level.filter(|_| !closes).map(Kind::Heading);
            }
            _ if level.is_some() || is_one_of(name, BLOCKS) => self.end_block(),
            _ => return false,
        }
        true
    }

    /// Handles a tag within a line. An opening one without attributes may be a key's name, as in "press
    /// \<del\>", so it is kept as text until it is closed.
    pub fn inline_html(&mut self, html: &str, line: usize) {
        let Some((name, closes)) = tag(html) else {
            return if !html.starts_with("<!--") {
                self.push(html, line)
            };
        };
        if is_one_of(&name, "br hr p li") {
            return self.end_block();
        } else if name == "img" || name == "wbr" {
            return;
        } else if !is_one_of(&name, INLINE) {
            return self.push(html, line);
        } else if closes {
            return self.close(&name, line);
        }
        let is_struck =
            is_one_of(&name, "del s strike style script") || html.contains("line-through");
        // One with attributes is surely a tag, even if nothing closes it.
        let typed = if html.contains('=') { "" } else { html };
        self.push(typed, line);
        if let Some((_, open)) = self.lines.last().filter(|_| self.hidden == 0) {
            let (line, bytes) = (self.lines.len() - 1, open.len() - typed.len()..open.len());
            self.open_tags.push(OpenTag { name, is_struck, line, bytes });
        }
    }

    /// Handles the closing tag with this `name`. It takes the matching opening tag out of the text,
    /// and strikes, raises or lowers what follows that.
    fn close(&mut self, name: &str, line: usize) {
        // The search is short, so that many tags that are never closed take no quadratic time.
        const MAX_UNCLOSED: usize = 16;
        let mut recent = (0..self.open_tags.len()).rev().take(MAX_UNCLOSED);
        let Some(position) = recent.find(|&tag| self.open_tags[tag].name == name) else { return };
        // Tags that were opened after it are forgotten, and stay as text.
        let open = self.open_tags.split_off(position).swap_remove(0);
        let (first_line, ref mut text) = self.lines[open.line];
        // The line is cut before the opening tag, and `inner` is what followed that tag on it.
        let inner = text.split_off(open.bytes.start).split_off(open.bytes.len());
        if open.is_struck {
            let rest = self.lines.drain(open.line + 1..).map(|(_, text)| text);
            let struck = [inner].into_iter().chain(rest).collect::<Vec<_>>().join(" ");
            return self.struck.push((first_line..=line, struck));
        }
        *text += &match name {
            "sup" => superscripts::raised(&inner),
            "sub" => superscripts::lowered(&inner),
            _ => inner,
        };
    }
}
