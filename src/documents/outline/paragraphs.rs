//! Reads a paragraph, an item or a table, and decides whether it holds requirements.
//!
//! A block without an ID may also be a lead-in, such as "While the door is open:", which holds for
//! the requirements below it. Anything else is commentary, which gets a warning if it seems to demand
//! something. Each method returns how many of the blocks `after` its own it has used up.
//!
//! The `Finder` goes through a document once, and collects its requirements and warnings in
//! `extraction`. A `Block` is a heading, paragraph, list item, table or piece of code, without
//! markup, and its `depth` is how many lists it lies in. A *demand* is a text with "shall", "must"
//! or the like. To *exempt* lines is to leave them out without a warning. A draft that
//! `may_be_reference` stands in a history or the like, and gives way to another requirement with
//! its ID.

use super::finder::Finder;
use super::lead_ins::{LeadIn, led_by};
use crate::documents::block::{Block, Kind, take_while};
use crate::documents::cues::{self, SectionKind};
use crate::documents::{Draft, columns, given_when_then, ids, table, table::Row};
use crate::english::sentences::sentences;
use crate::support::{error::Result, text::mentions};

impl Finder<'_> {
    /// Reads any block but a heading. `is_listed` says that it is an item beside a sure requirement.
    pub fn content(&mut self, block: &Block, after: &[Block], is_listed: bool) -> Result<usize> {
        Ok(match (&block.kind, block.id()) {
            (Kind::Table(rows), _) => self.table(rows).map(|()| 0)?,
            (Kind::Listing(_), _) => 0,
            (_, Some((id, text))) => self.with_id(id, text, block, after),
            (_, None) => self.without_id(block, after, is_listed),
        })
    }

    /// Adds those rows of a table that count as requirements in this section.
    fn table(&mut self, rows: &[Row]) -> Result<()> {
        let mut part = table::extract(rows, self.file, self.names)?.unwrap_or_default();
        let (section, first) = (self.section(), self.extraction.requirements.len());
        for mut draft in std::mem::take(&mut part.requirements) {
            let is_demand = cues::is_demand(&draft.text);
            draft.may_be_reference = section == SectionKind::Index && !is_demand;
            let needs_no_id = !self.has_ids || is_demand || section == SectionKind::Requirements;
            if match &draft.id {
                Some(id) => !draft.may_be_reference || states_behaviour(id, &draft.text),
                None if section.is_informative() => false,
                None => needs_no_id && cues::may_be_requirement(&draft.text),
            } {
                draft.section.splice(..0, self.headings.path());
                self.push(draft);
            }
        }
        self.extraction.append(part);
        self.last.positions = first..self.extraction.requirements.len();
        Ok(())
    }

    /// Adds the requirement that starts in a block with an ID. `text` is what follows that ID.
    fn with_id(&mut self, id: String, text: &str, block: &Block, after: &[Block]) -> usize {
        let may_be_reference = self.section() == SectionKind::Index && !cues::is_demand(text);
        if may_be_reference && !states_behaviour(&id, text) {
            return 0;
        }
        let inner = block.inner(after);
        let mut body = before_first_id(inner);
        // An ID on a line of its own has its text in the next paragraph.
        let is_text = |next: &Block| next.is_paragraph_or_quote() && next.id().is_none();
        if text.is_empty() && body.is_empty() && after.first().is_some_and(is_text) {
            body = &after[..1];
        }
        // A number with nothing to it is a version or the like.
        if text.is_empty() && body.is_empty() && ids::family(&id).is_empty() {
            return 0;
        }
        self.add(Some(id), text, block, body);
        let draft = &mut self.extraction.requirements[self.last.positions.start];
        draft.may_be_reference = may_be_reference && !cues::is_demand(&draft.text);
        if body.is_empty() && text.ends_with(':') {
            LeadIn::of(text).into_iter().for_each(|lead_in| self.open(lead_in, inner));
        }
        self.take_announced(block, after, body.len())
    }

    /// Reads a block without an ID. It is tried as the rest of the last requirement, as a note and as
    /// text about the document, before it may be a requirement or a lead-in.
    fn without_id(&mut self, block: &Block, after: &[Block], is_listed: bool) -> usize {
        let text = block.text.as_str();
        // One blank line may lie between a requirement and its "Otherwise, …".
        if let Some(last) = self.extraction.requirements.last_mut()
            && block.line <= last.end_line + 2
            && cues::is_continuation(text)
        {
            let rest = Draft::new(None, "", block.lines()).with_body(std::slice::from_ref(block));
            last.text += &rest.text;
            last.end_line = rest.end_line;
            last.may_be_reference &= !cues::is_demand(text);
            return 0;
        }
        let inner = block.inner(after);
        let body = before_first_id(inner);
        let notes = self.notes_below(block, after);
        if let Some(taken) = notes.or_else(|| self.note(block, body, after, is_listed)) {
            return taken;
        } else if cues::is_annotation(text) {
            let above = self.extraction.requirements[self.last.positions.clone()].last_mut();
            if let Some(draft) =
                above.filter(|_| self.last.is_adjacent && self.last.positions.len() == 1)
            {
                columns::take_status(draft, text);
            }
            return 0;
        }
        self.last.is_adjacent = false;
        if cues::is_about_the_document(text) {
            if cues::describes_the_document(text) {
                self.extraction.exempt(block.lines());
            }
        } else if !self.section().is_informative() {
            return self.requirement_or_lead_in(block, inner, body, after, is_listed);
        } else if cues::is_binding(text) || given_when_then::is_in(text) {
            let why = "this is in an introductory section; if it is a requirement, give it an ID";
            self.extraction.warn(block.lines(), why);
        }
        0
    }

    /// Reads a block that has no ID and is no note. It may be a lead-in, a requirement, both, or
    /// commentary. `inner` is what is nested in it, and `body` the part of that before any ID.
    fn requirement_or_lead_in(
        &mut self,
        block: &Block,
        inner: &[Block],
        body: &[Block],
        after: &[Block],
        is_listed: bool,
    ) -> usize {
        // `led_by` gives the nested or following blocks if they hold requirements, and else none.
        let (text, requirements_below) = (block.text.as_str(), led_by(block, inner, after));
        let (is_demand, has_condition) = (cues::is_demand(text), cues::opens_with_condition(text));
        let (has_colon, has_inner_ids) = (text.ends_with(':'), body.len() < inner.len());
        let mut items = body.iter().filter(|block| block.is_item()).peekable();
        let lists_requirements = has_inner_ids
            || items.peek().is_some() && items.all(|item| cues::is_demand(&item.text));
        // Its own "shall" adds nothing where each item has one.
        let items_have_demands = requirements_below.iter().all(|Block { text, .. }| {
            cues::is_demand(text) || text.ends_with(':') || text.is_empty()
        });

        // With a condition, a demand and no IDs below it, it is one requirement with its list.
        let is_one_rule = is_demand && has_condition && !has_inner_ids && !inner.is_empty();
        let lead_in = requirements_below
            .first()
            .filter(|_| !is_one_rule)
            .and_then(|_| LeadIn::if_evident(text));
        let is_lead_in = lead_in.is_some();
        if let Some(lead_in) = lead_in {
            // A complete sentence leads in, and may be a requirement itself too.
            let is_also_statement = lead_in.is_complete;
            // A stem, such as "The pump shall:", goes into each item, so its demand is not lost.
            if !is_also_statement && (items_have_demands || lead_in.stem.is_some()) {
                self.extraction.exempt(block.lines());
            }
            self.open(lead_in, requirements_below);
            if !is_also_statement {
                return 0;
            }
        }

        let introduces_list = lists_requirements && !has_condition;
        let is_plain_item = is_listed && inner.is_empty() && !cues::is_question(text);
        // A binding text has "shall" or a capital MUST, SHOULD or MAY; a plain "must" only demands.
        if introduces_list && (has_colon || !cues::is_binding(text)) {
            let last = sentences(text).last().unwrap_or_default();
            if items_have_demands && cues::points_ahead(last) {
                self.extraction.exempt_text(block.lines(), last);
            }
        } else if is_plain_item || self.is_requirement(block) {
            let body = if introduces_list { &[] } else { body };
            self.add(None, text, block, body);
            return self.take_announced(block, after, body.len());
        } else if is_demand || cues::is_likely_requirement(text) && !has_colon {
            let why = "this is taken for commentary; if it is a requirement, give it an ID";
            self.extraction.warn(block.lines(), why);
        } else if has_colon && has_condition && lists_requirements && !is_lead_in {
            let why = "the requirements below are read without this condition; put it into each";
            self.extraction.warn(block.lines(), why);
        }
        0
    }
}

/// Returns the part of a list that belongs to the text above it. An item with an ID does not.
fn before_first_id(inner: &[Block]) -> &[Block] {
    take_while(inner, |block| block.id().is_none())
}

/// Says whether a line with an ID, in a history or the like, says what the system does. A version
/// does not, nor does "Added the lamp" or a title.
fn states_behaviour(id: &str, text: &str) -> bool {
    let first = text.split(' ').next().unwrap_or_default();
    let is_sentence =
        text.split(' ').count() > 3 && !mentions(text, "was were") && !ids::family(id).is_empty();
    cues::opens_with_condition(text) || !first.ends_with("ed") && is_sentence
}
