//! Finds the requirements among the headings, paragraphs, lists and tables of a document.

use super::table::{self, Row};
use super::wording::{self, Section};
use super::{Findings, Found, ids};
use crate::error::Result;
use crate::text::{opens_with, regex, words};

pub struct Block {
    pub kind: Kind,
    /// How many lists it lies in.
    pub depth: usize,
    pub text: String,
    pub line: usize,
    pub end_line: usize,
}

#[derive(PartialEq)]
pub enum Kind {
    Heading(usize),
    Paragraph,
    Quote,
    /// With its number in a numbered list.
    Item(Option<u64>),
    Table(Vec<Row>),
    /// Code or a comment that hides the rest of the file.
    Unclosed,
}

impl Block {
    pub fn new(kind: Kind, depth: usize, line: usize, text: &str) -> Self {
        Self { kind, depth, text: crate::text::one_line(text), line, end_line: line }
    }

    /// A line that starts with a list marker.
    pub fn item(text: &str, depth: usize, line: usize) -> Option<Self> {
        let (marker, rest) = crate::requirement::list_item(text)?;
        let number = marker.trim_matches(['(', ')', '.']).parse().ok();
        Some(Self::new(Kind::Item(number), depth, line, rest))
    }

    pub fn continue_with(&mut self, text: &str, line: usize) {
        self.text = format!("{} {text}", std::mem::take(&mut self.text));
        self.end_line = line;
    }

    /// Whether the next line starts something of its own, as where each line is a requirement.
    pub fn is_ended_by(&self, next: &str) -> bool {
        let opens_sentence = next.starts_with(char::is_uppercase)
            && !opens_with(next, "otherwise else then it this that these they in and or but");
        let is_whole = || {
            self.text.ends_with('.')
                || opens_with(next, "the if when while") && wording::is_demand(&self.text)
        };
        wording::is_annotation(next)
            || opens_sentence
                && !matches!(self.kind, Kind::Item(_) | Kind::Quote)
                && wording::may_be_requirement(next)
                && is_whole()
                && wording::may_be_requirement(&self.text)
                && ids::leading(&self.text).is_none()
    }

    fn is_item(&self) -> bool {
        matches!(self.kind, Kind::Item(_))
    }

    fn id(&self) -> Option<(String, &str)> {
        let named = || {
            let name = self.text.strip_prefix("Requirement: ")?;
            Some((format!("/{}", words(name).collect::<Vec<_>>().join("-")), name))
        };
        match self.kind {
            // A heading's bare number is a section's.
            Kind::Heading(_)
                if self.text.starts_with(|c: char| c.is_ascii_digit())
                    && !wording::is_demand(&self.text) =>
            {
                None
            }
            Kind::Heading(_) => ids::leading(&self.text).or_else(named),
            _ => ids::leading(&self.text),
        }
    }
}

pub fn requirements(blocks: &[Block], file: &str) -> Result<Findings> {
    let has_ids = blocks.iter().any(|block| match &block.kind {
        Kind::Table(rows) => {
            rows.iter().any(|row| row.cells.first().is_some_and(|cell| ids::is_id(cell)))
        }
        _ => block.id().is_some(),
    });
    let mut finder = Finder { file, has_ids, sections: Vec::new(), findings: Findings::default() };
    for block in blocks.iter().filter(|block| block.kind == Kind::Unclosed) {
        let why = "this code block or comment is never closed, so the rest of the file is not read";
        finder.findings.passed_over.push((block.line, why.to_owned()));
    }
    let mut rest = blocks;
    while let [block, after @ ..] = rest {
        let taken = match &block.kind {
            Kind::Heading(level) => finder.heading(block, *level, after)?,
            Kind::Table(rows) => finder.table(rows).map(|()| 0)?,
            _ => finder.text(
                block,
                after,
                is_list_of_requirements(blocks, blocks.len() - rest.len()),
            ),
        };
        rest = &after[taken..];
    }
    finder.findings.requirements.sort_by_key(|found| found.line);
    Ok(finder.findings)
}

/// Whether an item stands next to one that is surely a requirement.
fn is_list_of_requirements(blocks: &[Block], at: usize) -> bool {
    let near = blocks[at.saturating_sub(2)..].iter().take(5);
    let mut siblings = near.filter(|other| other.is_item() && other.depth == blocks[at].depth);
    blocks[at].is_item()
        && siblings.any(|other| other.id().is_some() || wording::is_binding(&other.text))
}

struct Finder<'a> {
    file: &'a str,
    has_ids: bool,
    /// The open headings, each with its level.
    sections: Vec<(usize, Section)>,
    findings: Findings,
}

/// Each method that is given the blocks after one returns how many of them it has used up.
impl Finder<'_> {
    fn section(&self) -> Section {
        self.sections.last().map(|&(_, section)| section).unwrap_or_default()
    }

    fn heading(&mut self, heading: &Block, level: usize, after: &[Block]) -> Result<usize> {
        self.sections.retain(|&(outer, _)| outer < level);
        let section = match (wording::section(&heading.text), self.sections.last()) {
            // A title says nothing about the sections below it.
            (Section::Ordinary, Some(&(outer, section))) if outer > 1 => section,
            (Section::Requirements, _) if level == 1 => Section::Ordinary,
            (section, _) => section,
        };
        self.sections.push((level, section));
        let Some((id, title)) = heading.id() else { return Ok(0) };

        let ends_body = |block: &Block| match block.kind {
            Kind::Heading(other) if other <= level || block.id().is_some() => true,
            Kind::Heading(_) => block.text.starts_with("Condition "),
            _ => false,
        };
        let body = &after[..after.iter().position(ends_body).unwrap_or(after.len())];
        let is_criterion =
            |block: &Block| block.depth == 1 && matches!(block.kind, Kind::Item(Some(_)));
        let first_criterion = body.iter().position(is_criterion);
        let is_led_in = |first: usize| {
            first > 0
                && body[first - 1].text.ends_with(':')
                && wording::is_demand(&body[first - 1].text)
        };
        let is_number = id.chars().all(|c| c.is_ascii_digit());
        if is_number && first_criterion.is_some_and(|first| !is_led_in(first)) {
            self.criteria(&id, body)?;
            return Ok(body.len());
        }
        let is_group = body
            .iter()
            .any(|block| block.id().is_some() && wording::may_be_requirement(&block.text))
            || body.is_empty()
                && after
                    .first()
                    .is_some_and(|next| matches!(next.kind, Kind::Heading(other) if other > level));
        if is_group && !wording::is_demand(title) {
            return Ok(0);
        }

        // A block quote right below the heading is the requirement, and the rest is commentary.
        let quotes = body
            .iter()
            .take_while(|block| block.kind == Kind::Quote && !wording::is_annotation(&block.text))
            .count();
        let own = if quotes > 0 {
            &body[..quotes + inner(&body[quotes - 1], &body[quotes..]).len()]
        } else {
            body
        };
        let own = if is_group { &[] } else { own };
        let mut found = self.found(Some(id), "", heading, own);
        if found.text.trim().is_empty() || wording::is_demand(title) {
            found.text = format!("{title}{}", found.text);
        }
        self.findings.requirements.push(found);
        Ok(own.len())
    }

    /// Kiro: the numbered criteria of "Requirement 2" are 2.1, 2.2 and so on.
    fn criteria(&mut self, number: &str, body: &[Block]) -> Result<()> {
        let mut rest = body;
        while let [block, after @ ..] = rest {
            let taken = match &block.kind {
                Kind::Item(Some(own)) if block.depth == 1 && block.id().is_none() => {
                    let inner = inner(block, after);
                    let found =
                        self.found(Some(format!("{number}.{own}")), &block.text, block, inner);
                    self.findings.requirements.push(found);
                    inner.len()
                }
                Kind::Table(rows) => self.table(rows).map(|()| 0)?,
                Kind::Heading(_) => 0,
                _ => self.text(block, after, false),
            };
            rest = &after[taken..];
        }
        Ok(())
    }

    fn table(&mut self, rows: &[Row]) -> Result<()> {
        let found = table::requirements(rows, self.file)?.unwrap_or_default();
        let is_aside = self.section() == Section::Aside;
        let counts = |found: &Found| match found.id {
            Some(_) => !is_aside || wording::may_be_requirement(&found.text),
            None => !is_aside && wording::is_demand(&found.text),
        };
        self.findings.requirements.extend(found.into_iter().filter(counts));
        Ok(())
    }

    fn text(&mut self, block: &Block, after: &[Block], is_among_requirements: bool) -> usize {
        let text = block.text.as_str();
        let inner = inner(block, after);
        // Inner items with IDs of their own are requirements of their own.
        let own =
            &inner[..inner.iter().position(|block| block.id().is_some()).unwrap_or(inner.len())];
        let is_aside = self.section() == Section::Aside;
        if let Some((id, mut text)) = block.id()
            && (!is_aside || wording::may_be_requirement(text))
        {
            let mut own = own;
            if let [next, ..] = after
                && text.is_empty()
                && own.is_empty()
                && matches!(next.kind, Kind::Paragraph | Kind::Quote)
                && next.id().is_none()
            {
                (text, own) = ("", &after[..1]);
            }
            let found = self.found(Some(id), text, block, own);
            self.findings.requirements.push(found);
            return own.len();
        }
        if wording::is_annotation(text) || wording::is_about_the_document(text) {
            return 0;
        }
        if is_aside {
            if wording::is_binding(text) {
                let why = "this is in an introductory section, so it is not taken for a \
                           requirement; if it is one, give it an ID";
                self.findings.passed_over.push((block.line, why.to_owned()));
            }
            return 0;
        }
        let leads_into_requirements = !inner.is_empty()
            && !opens_with(text, "if when while where upon")
            && (own.len() < inner.len()
                || own.iter().filter(|b| b.is_item()).all(|b| wording::is_demand(&b.text))
                    && own.iter().any(Block::is_item));
        let is_requirement = if block.is_item() {
            wording::may_be_requirement(text)
                && (!self.has_ids
                    || wording::is_demand(text)
                    || self.section() == Section::Requirements)
                || inner.is_empty()
                    && (is_among_requirements || self.section() == Section::Requirements)
        } else if self.has_ids {
            wording::is_binding(text)
                || self.section() == Section::Requirements && wording::is_demand(text)
        } else {
            wording::may_be_requirement(text)
        };
        if leads_into_requirements && (text.ends_with(':') || !wording::is_binding(text))
            || !is_requirement
        {
            return 0;
        }
        let own = if leads_into_requirements { &[] } else { own };
        let found = self.found(None, text, block, own);
        self.findings.requirements.push(found);
        own.len()
    }

    /// A requirement from its first words and the blocks that go on from them.
    fn found(&self, id: Option<String>, start: &str, first: &Block, more: &[Block]) -> Found {
        let mut found =
            Found { id, text: start.to_owned(), line: first.line, end_line: first.end_line };
        let mut in_aside = false;
        let mut rest = more;
        while let [block, after @ ..] = rest {
            rest = after;
            match &block.kind {
                Kind::Heading(_) => in_aside = wording::section(&block.text) == Section::Aside,
                _ if in_aside => {}
                // A label on a line of its own stands for all that follows.
                Kind::Paragraph
                    if wording::is_annotation(&block.text) && block.text.ends_with(':') =>
                {
                    in_aside = true
                }
                _ if wording::is_annotation(&block.text) => {
                    rest = &after[inner(block, after).len()..]
                }
                Kind::Table(rows) => {
                    for row in rows {
                        found.text += &format!("\n- {}", row.cells.join(" | ").replace('\n', " "));
                        found.end_line = row.end_line;
                    }
                }
                kind => {
                    let marker = if matches!(kind, Kind::Item(_)) { "- " } else { "" };
                    let label = regex!(
                        r"^(?i-u:description|statement|text|requirement|acceptance criteria) ?: *"
                    );
                    found.text += &format!("\n{marker}{}", label.replace(&block.text, ""));
                    found.end_line = block.end_line;
                }
            }
        }
        found
    }
}

/// The blocks that belong to one: what is nested in an item, or the list after a lead-in.
fn inner<'a>(block: &Block, after: &'a [Block]) -> &'a [Block] {
    let leads_in = block.text.ends_with(':') || block.text.to_lowercase().ends_with(" shall");
    let belongs = |next: &&Block| match next.kind {
        Kind::Heading(_) => false,
        Kind::Item(_) => next.depth > block.depth && (block.is_item() || leads_in),
        _ => next.depth >= block.depth.max(1) && (block.is_item() || leads_in),
    };
    &after[..after.iter().take_while(belongs).count()]
}
