//! Runs pulldown-cmark, and overrules it where authors seldom mean what Markdown says: indented
//! requirements are no code, and the star of "2*n" is no emphasis.
//!
//! A `Block` is a heading, paragraph, list item, table or piece of code, without markup, and its
//! `depth` is how many lists it lies in. The `BlockBuilder` makes those from the parser's events. A
//! parameter `file` is the name of the file in error messages.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};

use crate::documents::block::{Block, Kind};
use crate::documents::formats::builder::{BlockBuilder, MAX_DEPTH, StruckText};
use crate::documents::{cues, ids};
use crate::support::error::{Error, Result};
use crate::support::text::{Lines, is_one_of, regex};

const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_FOOTNOTES);

/// Returns the blocks of a document, and the text that is struck out in it.
pub fn blocks(source: &str, file: &str) -> Result<(Vec<Block>, Vec<StruckText>)> {
    // The parser's own option would take any text between two rules for front matter.
    let front_matter = regex!(r"^---\n(?:(?:[a-z_]+:|[ #-] ).*\n|\n)*?---\n").find(source);
    let (front_matter, rest) = source.split_at(front_matter.map_or(0, |matter| matter.end()));
    // The front matter becomes blank lines, so that the others keep their numbers.
    let mut builder = BlockBuilder::default();
    parse(&("\n".repeat(front_matter.lines().count()) + rest), None, file, &mut builder)?;
    builder.end_table();
    Ok((builder.blocks, builder.struck))
}

/// Hands the events of a text to the builder. Indented prose is parsed again without its indentation,
/// with the number of its first line as `indented_at`.
fn parse(
    source: &str,
    indented_at: Option<usize>,
    file: &str,
    builder: &mut BlockBuilder,
) -> Result<()> {
    let source = &*super::pipes::escaped(source, OPTIONS, file)?;
    let (lines, above) = (Lines::of(source), indented_at.map_or(0, |line| line - 1));
    let mut events = Parser::new_ext(source, OPTIONS).into_offset_iter().peekable();
    while let Some((event, bytes)) = events.next() {
        let last_byte = bytes.start + source[bytes.clone()].trim_end().len().saturating_sub(1);
        let (line, end_line) = (above + lines.at(bytes.start), above + lines.at(last_byte));
        if bytes.end == source.len() && is_unclosed(&event, source[bytes.clone()].trim()) {
            builder.end_block();
            builder.blocks.push(Block::new(Kind::Unclosed, 0, line..=end_line, ""));
        }
        // Takes the text of the block of code or HTML that has just started.
        let mut content = || {
            let mut content = String::new();
            while let Some((Event::Text(text) | Event::Html(text), _)) = events.peek() {
                content += text;
                events.next();
            }
            content
        };
        match event {
            Event::Start(Tag::HtmlBlock) => builder.html_block(&content(), line),
            Event::InlineHtml(html) => builder.inline_html(&html, line),
            Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)) if indented_at.is_none() => {
                // The event after the text is the end of the code block, which is skipped.
                let text = content();
                events.next();
                let label = builder.blocks.last().map_or("", |block| &block.text);
                // Text below a label such as "Note:" (`is_bare_note`) is not meant as code either.
                if cues::is_bare_note(label) || text.lines().any(is_requirement) {
                    builder.end_block();
                    let text = regex!("(?m)^(?:    |\t)+").replace_all(&text, "");
                    parse(&text, Some(line), file, builder)?;
                } else {
                    builder.event(event, line, end_line);
                    builder.event(Event::Text(text.into()), line, end_line);
                    builder.end(TagEnd::CodeBlock);
                }
            }
            _ if let Some(sign) = literal_sign(&event, source, bytes) => builder.push(sign, line),
            _ => builder.event(event, line, end_line),
        }
        builder.refuse_too_large(file, line)?;
        if builder.lists.len() + builder.quotes > MAX_DEPTH {
            let message = format!("lists or quotations are nested more than {MAX_DEPTH} deep");
            return Err(Error::new(message, "flatten them").at_line(file, line));
        }
    }
    builder.end_block();
    Ok(())
}

/// Says whether an indented line is a requirement, and so was not meant as code.
fn is_requirement(line: &str) -> bool {
    let line = line.trim_start_matches([' ', '\t', '-', '*']).replace("**", "");
    // Without an ID it takes a stronger word (`is_binding`): "shall" or a capital MUST, SHOULD or
    // MAY.
    match ids::leading(&line) {
        Some((_, rest)) => cues::may_be_requirement(rest),
        None => line.starts_with(char::is_uppercase) && cues::is_binding(&line),
    }
}

/// Says whether an event starts fenced code or a comment that is never closed, and so hides the
/// rest of the file. `source` is the text that the event covers.
fn is_unclosed(event: &Event, source: &str) -> bool {
    let has_fence = source.ends_with("```") || source.ends_with("~~~");
    match event {
        Event::Start(Tag::CodeBlock(kind)) => kind.is_fenced() && !has_fence,
        Event::Start(Tag::HtmlBlock) => source.starts_with("<!--") && !source.contains("-->"),
        _ => false,
    }
}

/// Returns the sign that Markdown takes for the start or end of markup where it is a part of the text,
/// as in `w*h or 2*n`, `__init__.py`, `~5 s/~10 s` or `Vec<std::fs::File>`. `bytes` are those of the
/// whole supposed markup.
fn literal_sign<'a>(event: &Event, source: &'a str, bytes: Range<usize>) -> Option<&'a str> {
    let (before, after, whole) = (&source[..bytes.start], &source[bytes.end..], &source[bytes]);
    let follows_word = before.ends_with(|c: char| c.is_ascii_alphanumeric() || c == '/');
    // `width` is the length of the sign in bytes.
    let (width, is_literal) = match event {
        Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis) => {
            (1, follows_word || before.ends_with([')', ']']))
        }
        Event::Start(Tag::Strong) | Event::End(TagEnd::Strong) => {
            let is_name = regex!(r"^\.[A-Za-z]|^[(/]").is_match(after)
                || before.ends_with('.')
                || is_one_of(whole.trim_matches('_'), "init main name file pycache tests proto");
            (2, follows_word || whole.starts_with('_') && !whole.contains(' ') && is_name)
        }
        Event::Start(Tag::Strikethrough) | Event::End(TagEnd::Strikethrough) => {
            (1, !whole.starts_with("~~") && (follows_word || regex!("^~[0-9/.]").is_match(whole)))
        }
        Event::Start(Tag::Link { link_type: LinkType::Autolink | LinkType::Email, .. }) => {
            return follows_word.then_some("<");
        }
        Event::End(TagEnd::Link) if follows_word && whole.starts_with('<') => return Some(">"),
        _ => return None,
    };
    whole.get(..width).filter(|_| is_literal)
}
