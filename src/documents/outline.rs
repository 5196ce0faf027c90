//! Finds the requirements among the blocks of a document.

use super::block::{Block, Kind};
use super::columns::Names;
use super::table::{self, Row};
use super::wording::{self, Section};
use super::{Findings, Found, given_when_then, ids};
use crate::english;
use crate::error::Result;
use crate::text::{regex, shortened};

pub const UNCLOSED: &str =
    "this code block or comment is never closed, so the rest of the file is not read";
const LONGEST_HEADING: usize = 200;

/// The open headings, each with its level.
#[derive(Default)]
pub struct Headings(Vec<(usize, String)>);

impl Headings {
    pub fn enter(&mut self, level: usize, text: &str) {
        self.leave(level);
        self.0.push((level, shortened(text, LONGEST_HEADING)));
    }

    /// Those of this level and below.
    pub fn leave(&mut self, level: usize) {
        self.0.retain(|&(outer, _)| outer < level);
    }

    pub fn path(&self) -> Vec<String> {
        self.0.iter().map(|(_, text)| text.clone()).collect()
    }
}

pub fn requirements(blocks: Vec<Block>, file: &str, names: &Names) -> Result<Findings> {
    let blocks = &given_when_then::joined(blocks);
    let has_ids = blocks.iter().any(|block| match &block.kind {
        Kind::Table(rows) => has_ids(rows),
        _ => block.id().is_some(),
    });
    let mut finder = Finder {
        file,
        names,
        headings: Headings::default(),
        has_ids,
        sections: Vec::new(),
        condition: None,
        findings: Findings::default(),
    };
    for block in blocks.iter().filter(|block| block.kind == Kind::Unclosed) {
        finder.pass_over(block, UNCLOSED);
    }
    let mut next = 0;
    while let [block, after @ ..] = &blocks[next..] {
        next += 1 + match &block.kind {
            Kind::Heading(level) => finder.heading(block, *level, after)?,
            Kind::Table(rows) => finder.table(rows).map(|()| 0)?,
            _ => finder.text(block, after, is_among_requirements(blocks, next)),
        };
    }
    Ok(finder.findings)
}

/// Whether an item stands near one that is surely a requirement.
fn is_among_requirements(blocks: &[Block], at: usize) -> bool {
    let is_sibling = |other: &&Block| other.is_item() && other.depth == blocks[at].depth;
    let before = blocks[..at].iter().rev().take(2).take_while(is_sibling);
    let mut siblings = before.chain(blocks[at..].iter().take(3).take_while(is_sibling));
    blocks[at].is_item()
        && siblings.any(|other| other.id().is_some() || wording::is_binding(&other.text))
}

struct Finder<'a> {
    file: &'a str,
    names: &'a Names<'a>,
    has_ids: bool,
    headings: Headings,
    /// What each open heading is for, with its level.
    sections: Vec<(usize, Section)>,
    /// That of a lead-in above requirements with IDs of their own, and the last line that it covers.
    condition: Option<(String, usize)>,
    findings: Findings,
}

/// Each method that is given the blocks after one returns how many of them it has used up.
impl Finder<'_> {
    fn section(&self) -> Section {
        self.sections.last().map(|&(_, section)| section).unwrap_or_default()
    }

    fn pass_over(&mut self, block: &Block, why: &str) {
        self.findings.passed_over.push((block.line, why.to_owned()));
    }

    fn heading(&mut self, heading: &Block, level: usize, after: &[Block]) -> Result<usize> {
        self.sections.retain(|&(outer, _)| outer < level);
        let section = match (wording::section(&heading.text), self.sections.last()) {
            // A document's title says nothing about the sections below it.
            (Section::Ordinary, Some(&(outer, section))) if outer > 1 => section,
            (Section::Requirements, _) if level == 1 => Section::Ordinary,
            (section, _) => section,
        };
        self.sections.push((level, section));
        // The requirements below such a heading hold only under its condition.
        match after
            .first()
            .filter(|own| own.kind == Kind::Quote && heading.text.starts_with("Condition "))
        {
            Some(condition) => {
                self.headings.enter(level, &format!("{}: {}", heading.text, condition.text))
            }
            None => self.headings.enter(level, &heading.text),
        }
        if heading.text == "REMOVED Requirements" {
            self.pass_over(
                heading,
                "the requirements of this section are removed, and are not read",
            );
            return Ok(after
                .iter()
                .take_while(|own| !matches!(own.kind, Kind::Heading(other) if other <= level))
                .count());
        }
        let Some((id, title)) = heading.id() else {
            if heading.text.ends_with('.') && wording::is_demand(&heading.text) {
                self.pass_over(heading, "this is a heading; if it is a requirement, give it an ID");
            }
            return Ok(0);
        };
        let is_rule = wording::is_demand(title)
            || wording::opens_with_condition(title) && title.contains(',');

        let ends_body = |block: &Block| matches!(block.kind, Kind::Heading(other) if other <= level || block.id().is_some());
        let (body, beyond) =
            after.split_at(after.iter().position(ends_body).unwrap_or(after.len()));
        if id.chars().all(|c| c.is_ascii_digit()) && has_criteria(body) {
            return self.criteria(&id, body).map(|()| body.len());
        }
        // Of a section with further IDs in it, only what comes before them is its own.
        let (body, others) =
            body.split_at(body.iter().position(has_requirement_id).unwrap_or(body.len()));
        let is_deeper = |next: &Block| matches!(next.kind, Kind::Heading(other) if other > level);
        let is_group =
            !others.is_empty() || body.is_empty() && beyond.first().is_some_and(is_deeper);
        let states_demand =
            |block: &Block| wording::is_demand(&block.text) && !block.text.ends_with(':');
        if is_group && !is_rule && !body.iter().any(states_demand) {
            return Ok(0);
        }

        // A block quote right below the heading is the requirement, and the rest is commentary.
        let is_quote =
            |block: &&Block| block.kind == Kind::Quote && !wording::is_annotation(&block.text);
        let own = match body.iter().take_while(is_quote).count() {
            0 => body,
            quotes => &body[..quotes + body[quotes - 1].inner(&body[quotes..]).len()],
        };
        let mut found = gather(Some(id), "", heading.line, heading.end_line, own);
        if found.text.trim().is_empty() || is_rule {
            found.text.insert_str(0, title);
        } else {
            found.title = title.to_owned();
        }
        found.section = self.headings.path();
        found.section.pop();
        self.findings.requirements.push(found);
        Ok(own.len())
    }

    /// Kiro: the numbered criteria of "Requirement 2" are 2.1, 2.2 and so on.
    fn criteria(&mut self, number: &str, body: &[Block]) -> Result<()> {
        let mut rest = body;
        while let [block, after @ ..] = rest {
            let taken = match &block.kind {
                Kind::Item(Some(own)) if block.depth == 1 && block.id().is_none() => self.add(
                    Some(format!("{number}.{own}")),
                    &block.text,
                    block,
                    block.inner(after),
                ),
                Kind::Table(rows) => self.table(rows).map(|()| 0)?,
                Kind::Heading(_) => 0,
                _ => self.text(block, after, false),
            };
            rest = &after[taken..];
        }
        Ok(())
    }

    fn table(&mut self, rows: &[Row]) -> Result<()> {
        let Findings { requirements: found, passed_over } =
            table::requirements(rows, self.file, self.names)?.unwrap_or_default();
        self.findings.passed_over.extend(passed_over);
        let is_aside = self.section().is_aside();
        let counts = |found: &Found| match found.id {
            Some(_) => self.section() != Section::Index || wording::is_demand(&found.text),
            None => {
                !is_aside
                    && wording::may_be_requirement(&found.text)
                    && (!self.has_ids || wording::is_demand(&found.text))
            }
        };
        let within =
            |own: Found| Found { section: [self.headings.path(), own.section].concat(), ..own };
        let found: Vec<_> = found.into_iter().filter(counts).map(within).collect();
        self.findings.requirements.extend(found);
        Ok(())
    }

    fn text(&mut self, block: &Block, after: &[Block], is_among_requirements: bool) -> usize {
        let text = block.text.as_str();
        let inner = block.inner(after);
        // Inner items with IDs are requirements of their own.
        let own =
            &inner[..inner.iter().position(|block| block.id().is_some()).unwrap_or(inner.len())];
        let is_aside = self.section().is_aside();
        if let Some((id, text)) = block
            .id()
            .filter(|(_, text)| self.section() != Section::Index || wording::is_demand(text))
        {
            let is_its_text = |next: &Block| {
                matches!(next.kind, Kind::Paragraph | Kind::Quote) && next.id().is_none()
            };
            let stands_alone =
                text.is_empty() && own.is_empty() && after.first().is_some_and(is_its_text);
            return self.add(Some(id), text, block, if stands_alone { &after[..1] } else { own });
        }
        if let Some(last) = self.findings.requirements.last_mut()
            && block.line <= last.end_line + 2
            && wording::goes_on(text)
        {
            let more = gather(None, "", last.line, block.end_line, std::slice::from_ref(block));
            last.text += &more.text;
            last.end_line = more.end_line;
            return 0;
        }
        if wording::is_annotation(text) || wording::is_about_the_document(text) {
            return 0;
        }
        if is_aside {
            if wording::is_binding(text) || given_when_then::is_in(text) {
                self.pass_over(
                    block,
                    "this is in an introductory section; if it is a requirement, give it an ID",
                );
            }
            return 0;
        }

        if let (Some(condition), Some(last)) = (text.strip_suffix(':'), inner.last())
            && own.is_empty()
            && wording::opens_with_condition(text)
            && !text.contains(',')
        {
            self.condition = Some((condition.to_owned(), last.end_line));
            return 0;
        }
        let items = || own.iter().filter(|block| block.is_item());
        let lists_requirements = own.len() < inner.len()
            || items().count() > 0 && items().all(|item| wording::is_demand(&item.text));
        let leads_into_requirements = lists_requirements && !wording::opens_with_condition(text);
        if leads_into_requirements && (text.ends_with(':') || !wording::is_binding(text)) {
            return 0;
        }
        if self.is_requirement(block) || is_among_requirements && inner.is_empty() {
            return self.add(None, text, block, if leads_into_requirements { &[] } else { own });
        }
        if wording::is_demand(text) {
            self.pass_over(
                block,
                "this is taken for commentary; if it is a requirement, give it an ID",
            );
        } else if text.ends_with(':') && wording::opens_with_condition(text) && lists_requirements {
            self.pass_over(
                block,
                "the requirements below are read without this condition; put it into each",
            );
        }
        0
    }

    /// For a block without an ID. A document that uses IDs means most of its prose as commentary.
    fn is_requirement(&self, block: &Block) -> bool {
        let (text, is_in_requirements) = (&block.text, self.section() == Section::Requirements);
        match (self.has_ids, block.is_item()) {
            _ if given_when_then::is_in(text) => true,
            (true, true) => wording::is_demand(text) || wording::opens_with_condition(text),
            (true, false) => {
                wording::is_binding(text) || is_in_requirements && wording::is_demand(text)
            }
            (false, true) => {
                wording::may_be_requirement(text) || is_in_requirements && !text.ends_with(':')
            }
            (false, false) => wording::may_be_requirement(text),
        }
    }

    fn add(&mut self, id: Option<String>, start: &str, first: &Block, more: &[Block]) -> usize {
        let start = &match self.condition.as_ref().filter(|(_, end)| first.line <= *end) {
            Some((condition, _)) => format!("{condition}, {}", english::uncapitalised(start, true)),
            None => start.to_owned(),
        };
        let found = gather(id, start, first.line, first.end_line, more);
        self.findings.requirements.push(Found { section: self.headings.path(), ..found });
        more.len()
    }
}

fn has_requirement_id(block: &Block) -> bool {
    match &block.kind {
        Kind::Table(rows) => {
            has_ids(rows)
                && rows
                    .iter()
                    .flat_map(|row| &row.cells)
                    .any(|cell| wording::may_be_requirement(cell))
        }
        _ => block.id().is_some() && wording::may_be_requirement(&block.text),
    }
}

fn has_ids(rows: &[Row]) -> bool {
    rows.iter().filter_map(|row| row.cells.first()).any(|cell| ids::is_id(cell))
}

/// A numbered list, other than one that completes a sentence such as "It shall:".
fn has_criteria(body: &[Block]) -> bool {
    let is_numbered = |block: &Block| block.depth == 1 && matches!(block.kind, Kind::Item(Some(_)));
    let is_lead_in = |block: &Block| block.text.ends_with(':') && wording::is_demand(&block.text);
    body.iter()
        .position(is_numbered)
        .is_some_and(|first| !body[..first].last().is_some_and(is_lead_in))
}

/// A requirement from its first words and the blocks that go on from them, less annotations.
pub fn gather(
    id: Option<String>,
    start: &str,
    line: usize,
    end_line: usize,
    more: &[Block],
) -> Found {
    let label = regex!(r"^(?i-u:description|statement|text|requirement|acceptance criteria) ?: *");
    let mut found = Found { id, text: start.to_owned(), line, end_line, ..Found::default() };
    let mut in_list = start.ends_with(':');
    let (mut in_aside, mut has_scenario) = (false, false);
    let mut rest = more;
    while let [block, after @ ..] = rest {
        rest = after;
        match &block.kind {
            Kind::Heading(_) => {
                in_aside = wording::section(&block.text).is_aside();
                // Without it, the steps below would go on from those above.
                if (has_scenario || block.text.starts_with("Scenario: ")) && !in_aside {
                    found.text +=
                        &format!("\nScenario: {}", block.text.trim_start_matches("Scenario: "));
                }
            }
            // After "shall show:", an item such as "Status: done" is no label.
            _ if wording::is_annotation(&block.text) && !(in_list && block.is_item()) => {
                let inner = block.inner(after);
                // A label on a line of its own stands for the paragraphs that follow.
                in_aside |=
                    block.kind == Kind::Paragraph && block.text.ends_with(':') && inner.is_empty();
                rest = &after[inner.len()..];
            }
            _ if in_aside && !wording::is_demand(&block.text) => {}
            Kind::Table(rows) => {
                for row in rows {
                    found.text += &format!("\n- {}", row.cells.join(" | ").replace('\n', " "));
                    found.end_line = row.end_line;
                }
            }
            _ => {
                in_list = block.text.ends_with(':') || in_list && block.is_item();
                has_scenario = has_scenario || given_when_then::is_in(&block.text);
                let marker = if block.is_item() { "- " } else { "" };
                found.text += &format!("\n{marker}{}", label.replace(&block.text, ""));
                found.end_line = block.end_line;
            }
        }
    }
    found
}
