//! OpenFastTrace's Markdown, in which each item starts with an ID such as `req~name~1`.

use std::borrow::Cow;

use super::block::{Block, Kind};
use super::outline::{Headings, gather};
use super::{Findings, Found, given_when_then, wording};
use crate::text::{is_one_of, regex};

/// The ID that a paragraph starts with, and the rest of it.
fn opening(block: &Block) -> Option<(&str, &str)> {
    let id = regex!(r"^`?([a-zA-Z]+~[^ ~`]+~[0-9]+)`?(?: (.*))?$").captures(&block.text)?;
    let rest = id.get(2).map_or("", |own| own.as_str());
    // A sentence may open with a reference to an item.
    let is_reference = block.line == block.end_line && rest.starts_with(char::is_lowercase);
    (block.kind == Kind::Paragraph && !is_reference).then_some((id.get(1)?.as_str(), rest))
}

/// With empty lines from each `oft:off` to the next `oft:on`.
pub fn without_excluded(source: &str) -> Cow<'_, str> {
    let excluded = regex!(r"(?s)<!-- *oft:off *-->.*?<!-- *oft:on *-->");
    excluded.replace_all(source, |own: &regex::Captures| "\n".repeat(own[0].matches('\n').count()))
}

pub fn is_in(blocks: &[Block]) -> bool {
    blocks.iter().any(|own| opening(own).is_some())
}

pub fn requirements(blocks: Vec<Block>) -> Findings {
    let (mut findings, mut headings) = (Findings::default(), Headings::default());
    let mut blocks = given_when_then::joined(blocks).into_iter().peekable();
    let mut follows_heading = false;
    while let Some(block) = blocks.next() {
        if let Kind::Heading(level) = block.kind {
            headings.enter(level, &block.text);
        } else if let Some((id, rest)) = opening(&block) {
            let is_own = |own: &Block| {
                !matches!(own.kind, Kind::Heading(_) | Kind::Unclosed) && opening(own).is_none()
            };
            let start = Block::new(Kind::Paragraph, 0, block.line, rest);
            let body = description(
                [start].into_iter().chain(std::iter::from_fn(|| blocks.next_if(is_own))),
                &mut findings,
            );
            let mut section = headings.path();
            let title = section.pop_if(|_| follows_heading).unwrap_or_default();
            findings.requirements.push(Found {
                title,
                section,
                ..gather(Some(id.to_owned()), "", block.line, block.end_line, &body)
            });
        } else if block.kind == Kind::Unclosed {
            findings.passed_over.push((block.line, super::outline::UNCLOSED.to_owned()));
        } else if wording::is_binding(&block.text) && !wording::is_about_the_document(&block.text) {
            findings.passed_over.push((
                block.line,
                "this is in no item; if it is a requirement, give it an ID".to_owned(),
            ));
        }
        follows_heading = matches!(block.kind, Kind::Heading(_));
    }
    findings
}

/// What is neither a status nor below a label such as "Rationale:".
fn description(blocks: impl Iterator<Item = Block>, findings: &mut Findings) -> Vec<Block> {
    const ASIDES: &str =
        "rationale rational comment comments covers depends needs tags assumptions deprecated";
    let (mut kept, mut label) = (Vec::new(), String::new());
    for mut block in blocks {
        block.text = regex!("^Status: *[A-Za-z]+ *|^`?[a-z]+ *--> *[a-z, ]+:.*")
            .replace(&block.text, "")
            .into_owned();
        let first = block.text.split_once(':').map(|(own, _)| own).filter(|_| !block.is_item());
        if let Some(own) = first.filter(|own| is_one_of(own, ASIDES) || *own == "Description") {
            label = own.to_owned();
        } else if is_one_of(&label, "covers depends needs tags") && wording::is_binding(&block.text)
        {
            findings.passed_over.push((
                block.line,
                format!("this stands below \"{label}:\"; if it is a part of the item, move it up"),
            ));
        }
        kept.extend(
            (!is_one_of(&label, ASIDES)
                && (!block.text.is_empty() || matches!(block.kind, Kind::Table(_))))
            .then_some(block),
        );
    }
    kept
}
