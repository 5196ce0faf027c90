//! Reads AsciiDoc, with the items of OpenFastTrace's plugin, such as a block or a section after
//! `[.specitem,oft-sid="req~door~1"]`.
//!
//! The crate asciidoc-parser gives a tree of *nodes*, each with its text as HTML. The `BlockBuilder`
//! makes blocks of plain text from those. An `Extraction` has the requirements found in a file (as
//! `Draft`s), and warnings of what was not read.

use asciidoc_parser::blocks::{
    Block as Node, FindBlocks, IsBlock, ListItem, ListItemMarker, ListType, SimpleBlockStyle,
    TableBlock, TableCellContent,
};
use asciidoc_parser::{Document, HasSpan, Parser, Span};

use super::File;
use super::builder::{BlockBuilder, MAX_DEPTH};
use crate::documents::extraction::{LineRange, MAX_REQUIREMENT_LENGTH};
use crate::documents::{Draft, Extraction, cues, ids, table::Row};
use crate::support::error::Result;
use crate::support::text::{is_one_of, regex, words};

/// AsciiDoc prints these signs for what was typed, which in a requirement is mostly an operator.
const TYPED: [(&str, &str); 8] = [
    ("&#8656;", "&lt;="),
    ("&#8658;", "=&gt;"),
    ("&#8592;", "&lt;-"),
    ("&#8594;", "-&gt;"),
    ("&#8217;", "'"),
    ("&#8230;&#8203;", "..."),
    ("&#8212;&#8203;", "--"),
    ("&#8201;&#8212;&#8201;", " -- "),
];

struct Walker<'a> {
    file: &'a File<'a>,
    document: &'a Document<'a>,
    builder: BlockBuilder,
    /// The items so far.
    extraction: Extraction,
    /// How many nodes are open.
    depth: usize,
}

/// Returns the items in `source`, the text of `file`, or else the requirements in its prose.
pub fn extract(source: &str, file: &File) -> Result<Extraction> {
    refuse_too_large(source, file)?;
    let document = Parser::default().parse(source);
    let (builder, extraction, depth) = Default::default();
    let mut walker = Walker { file, document: &document, builder, extraction, depth };
    if let Some(title) = document.header().title() {
        walker.builder.heading(1, &plain(title), 1);
    }
    walker.nodes(document.child_blocks())?;
    for note in document.catalog().footnotes() {
        // The parser does not say where a footnote stands.
        let (text, last) = (plain(&note.text), source.lines().count());
        walker.builder.labelled(&format!("[^{}]", note.index), &text, last..=last);
        walker.extraction.exempt_text(1..=last, &text);
    }
    let Walker { builder, mut extraction, .. } = walker;
    for (text, line) in source.lines().zip(1..) {
        if let Some((target, _)) =
            text.strip_prefix("include::").and_then(|rest| rest.split_once('['))
        {
            let why = format!("{target} is not read from here; list it among the documents");
            extraction.warn(line..=line, why);
        }
    }
    builder.struck.iter().for_each(|(lines, text)| extraction.exempt_text(lines.clone(), text));
    extraction.among(builder.blocks, file)
}

/// Refuses what the parser would take too long or too much memory for: its time grows with the square
/// of a paragraph's length, and it makes every cell that a factor such as `3*|` asks for.
fn refuse_too_large(source: &str, file: &File) -> Result<()> {
    let factor =
        regex!(r"(?:^|[ .])[0-9]{3,}(?:\.[0-9]+)?[+*][<^>.a-z]{0,5}\||^\[.*cols=.*[0-9]{3,}\*");
    let mut length = 0;
    for (text, line) in source.lines().zip(1..) {
        let starts_anew = text.trim().is_empty() || text.starts_with(['|', '*', '-', '.']);
        length = text.len() + if starts_anew { 0 } else { length };
        if length > MAX_REQUIREMENT_LENGTH {
            let message = format!("the paragraph is longer than {MAX_REQUIREMENT_LENGTH} bytes");
            return Err(file.error(line, &message, "split it with blank lines"));
        } else if factor.is_match(text) {
            return Err(file.error(
                line,
                "a cell spans or repeats more than 99 times",
                "split the table",
            ));
        }
    }
    Ok(())
}

/// Returns HTML with code in backticks, footnotes as Markdown refers to them, and signs as typed.
fn as_typed(html: &str) -> String {
    let html = regex!(r#"<sup class="footnote[^>]*>\[<a [^>]*>([0-9]+)</a>\]</sup>"#)
        .replace_all(html, "[^$1]");
    let html = regex!("</?code>").replace_all(&html, "`").into_owned();
    TYPED.iter().fold(html, |html, (printed, typed)| html.replace(printed, typed))
}

fn plain(html: &str) -> String {
    let mut builder = BlockBuilder::default();
    builder.html_block(&as_typed(html), 1);
    builder.end_block();
    builder.into_cell()
}

fn attribute<'a>(node: &'a Node<'a>, name: &str) -> Option<&'a str> {
    Some(node.attrlist()?.named_attribute(name)?.value())
}

impl<'a> Walker<'a> {
    /// Returns the lines of the file on which a span lies. The parser counts those that are left
    /// after `ifdef` and the like.
    fn lines(&self, span: Span) -> LineRange {
        let map = self.document.source_map();
        let original = |line| map.original_file_and_line(line).map_or(line, |place| place.1);
        let first = original(span.line());
        first..=original(span.line() + span.data().trim_end().matches('\n').count()).max(first)
    }

    fn nodes(&mut self, nodes: impl IntoIterator<Item = &'a Node<'a>>) -> Result<()> {
        self.depth += 1;
        for node in nodes {
            if self.depth > MAX_DEPTH {
                let message = format!("blocks are nested more than {MAX_DEPTH} deep");
                return Err(self.file.error(
                    *self.lines(node.span()).start(),
                    &message,
                    "flatten them",
                ));
            }
            match attribute(node, "oft-sid") {
                Some(id) => self.item(id, node)?,
                None => self.node(node)?,
            }
        }
        self.depth -= 1;
        Ok(())
    }

    /// Runs `fill` with a builder of its own, for an item or a cell.
    fn apart(&mut self, fill: impl FnOnce(&mut Self) -> Result<()>) -> Result<BlockBuilder> {
        let outer = std::mem::take(&mut self.builder);
        fill(self)?;
        let mut inner = std::mem::replace(&mut self.builder, outer);
        self.builder.struck.append(&mut inner.struck);
        Ok(inner)
    }

    /// Adds the requirement of a node that is marked with this ID. Unlike the plugin, which keeps
    /// one paragraph, it takes all that the node holds, except for its subsections.
    fn item(&mut self, id: &str, node: &'a Node<'a>) -> Result<()> {
        let is_subsection = |child: &&Node| matches!(child, Node::Section(_));
        let mut draft = Draft::new(Some(id.to_owned()), "", self.lines(node.span()));
        let (title, own) = match node {
            Node::Section(section) => {
                let own = section.child_blocks().filter(|child| !is_subsection(child));
                (Some(section.section_title()), self.apart(|walker| walker.nodes(own))?)
            }
            _ => (node.title(), self.apart(|walker| walker.node(node))?),
        };
        draft.title = attribute(node, "oft-title").or(title).map(plain).unwrap_or_default();
        draft.needs = attribute(node, "oft-needs").map(|needs| words(needs).collect());
        let draft = self.extraction.filled(draft, own.blocks);
        let status = attribute(node, "oft-status").map(|status| ("status".into(), status.into()));
        self.extraction.add_item(draft, "req", status.as_slice());
        self.nodes(node.child_blocks().filter(is_subsection))
    }

    fn node(&mut self, node: &'a Node<'a>) -> Result<()> {
        let lines = self.lines(node.span());
        let role = node.roles().into_iter().find(|role| is_one_of(role, "rationale comment"));
        let label = if let Node::Admonition(_) = node { Some("note") } else { role };
        if let Some(label) = label {
            let text = self.apart(|walker| walker.content(node))?.into_cell();
            self.builder.labelled(&(label[..1].to_uppercase() + &label[1..]), &text, lines);
            return Ok(());
        }
        // A title such as ".REQ-1: Door" is a caption, unless it starts with an ID or is a label.
        if let Some(title) =
            node.title().map(plain).filter(|_| attribute(node, "oft-sid").is_none())
        {
            if ids::leading(&title).is_some() {
                self.builder.heading(MAX_DEPTH, &title, *lines.start());
            } else if cues::is_annotation(&format!("{title}:")) {
                self.builder.paragraph(&format!("{title}:"), *lines.start());
            }
        }
        self.content(node)
    }

    fn content(&mut self, node: &'a Node<'a>) -> Result<()> {
        let language =
            || node.attrlist().and_then(|list| list.nth_attribute(2)).map_or("", |it| it.value());
        match node {
            Node::Section(section) => {
                let line = *self.lines(section.section_title_source()).start();
                self.builder.heading(section.level() + 1, &plain(section.section_title()), line);
            }
            Node::Simple(simple) => {
                let (content, span) = (simple.content(), simple.content().original());
                // An indented paragraph is a literal one, although a requirement is seldom meant so.
                let is_prose = simple.style() == SimpleBlockStyle::Paragraph
                    || simple.style() == SimpleBlockStyle::Literal && cues::is_binding(span.data());
                match is_prose {
                    true => self.prose(content.rendered_html(), span),
                    false => self.builder.code(language(), span.data(), self.lines(span)),
                }
            }
            Node::RawDelimited(raw) if &*node.raw_context() != "comment" => {
                let span = raw.content().original();
                self.builder.code(language(), span.data(), self.lines(span));
            }
            Node::Admonition(_) | Node::Quote(_) => {
                node.rendered_html_content()
                    .into_iter()
                    .for_each(|html| self.prose(html, node.span()));
            }
            Node::List(list) => {
                let is_numbered = list.type_() == ListType::Ordered;
                for (item, number) in list.child_blocks().zip(1..) {
                    let Node::ListItem(item) = item else { continue };
                    self.list_item(item, is_numbered.then_some(number))?;
                }
                return Ok(());
            }
            Node::Table(table) => return self.table(table),
            _ => {}
        }
        self.nodes(node.child_blocks())
    }

    fn prose(&mut self, html: &str, span: Span) {
        let (lines, start) = (self.lines(span), self.builder.blocks.len());
        // The term of a description list may be waiting for this text.
        let term = String::from_iter(self.builder.lines.drain(..).map(|(_, term)| term));
        self.builder.html_block(&(term + &as_typed(html)), *lines.start());
        self.builder.end_block();
        // Comments within the paragraph are gone, and so may be some of its lines.
        if let [.., last] = &mut self.builder.blocks[start..] {
            last.end_line = *lines.end();
        }
    }

    fn list_item(&mut self, item: &'a ListItem<'a>, number: Option<u64>) -> Result<()> {
        self.builder.open_item(number);
        if let ListItemMarker::DefinedTerm { term, .. } = item.list_item_marker() {
            let line = *self.lines(item.span()).start();
            let term = format!("{}: ", as_typed(term.clone().rendered_html()));
            match item.child_blocks().next() {
                Some(Node::Simple(_)) => self.builder.lines.push((line, term)),
                _ => self.builder.paragraph(&plain(&term), line),
            }
        }
        self.nodes(item.child_blocks()).map(|()| self.builder.close_item())
    }

    /// Adds a table. A cell that spans rows holds for each of them, as in HTML.
    fn table(&mut self, table: &'a TableBlock<'a>) -> Result<()> {
        let (mut builder, whole) = (BlockBuilder::default(), self.lines(table.span()));
        for row in table.header_row().into_iter().chain(table.body_rows()).chain(table.footer_row())
        {
            let mut lines = row.cells().iter().map(|cell| self.lines(cell.span()));
            let first = lines.next().unwrap_or(whole.clone());
            let end_line = *lines.next_back().unwrap_or(first.clone()).end();
            builder.table.get_or_insert_default().push(Row::new(
                Vec::new(),
                *first.start(),
                end_line,
            ));
            for cell in row.cells() {
                let text = match cell.content() {
                    TableCellContent::Simple(content) => plain(content.rendered_html()),
                    TableCellContent::AsciiDoc(inner) => {
                        self.apart(|walker| walker.nodes(inner.blocks()))?.into_cell()
                    }
                };
                builder.cell(&text, cell.rowspan(), cell.colspan());
            }
            builder.fill_tall_cells();
        }
        builder.refuse_too_large(self.file.name, *whole.start())?;
        self.builder.rows(builder.table.unwrap_or_default());
        Ok(())
    }
}
