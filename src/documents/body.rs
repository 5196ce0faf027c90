//! Makes the text of one requirement from its body, which is the blocks that belong to it.
//!
//! Annotations, such as "Rationale: …" or "Status: done", are left out. A note is kept only if it
//! may narrow the requirement.
//!
//! A `Block` is a heading, paragraph, list item, table or piece of code, without markup, and its
//! `depth` is how many lists it lies in. A `Draft` is a requirement as one file has it, before it
//! gets its final ID. A *demand* is a text with "shall", "must" or the like. To *narrow* a
//! requirement is to limit it or make an exception to it. `qualifies` holds for any note that is
//! not evidently harmless, and `given_when_then::is_in` for a text with a scenario.

use super::block::{Block, Kind};
use super::{Draft, columns, cues, given_when_then};
use crate::english::sentences::{as_row, note, qualifies};
use crate::support::text::{one_line, regex, shortened};

const MAX_LISTING_LENGTH: usize = 5_000;

/// Returns the rationales, examples and user stories among the blocks, with their lists, so that a
/// "shall" in them can be exempted from warnings. A block with an ID is never among them.
pub fn rationales(blocks: &[Block]) -> impl Iterator<Item = &Block> {
    let labelled = blocks.iter().zip(1..).filter(|(block, _)| cues::is_rationale(&block.text));
    let with_list =
        labelled.flat_map(|(label, next)| [label].into_iter().chain(label.inner(&blocks[next..])));
    with_list.filter(|block| block.id().is_none())
}

impl Draft {
    /// Appends a line to the text for each paragraph, item and row of the body.
    pub fn with_body(self, mut body: &[Block]) -> Self {
        let in_list = self.text.ends_with(':');
        let mut builder = BodyBuilder { draft: self, in_list, ..BodyBuilder::default() };
        while let [block, after @ ..] = body {
            body = &after[builder.add(block, after)..];
        }
        builder.draft
    }
}

#[derive(Default)]
struct BodyBuilder {
    draft: Draft,
    /// The items that come now complete a text that ends in a colon.
    in_list: bool,
    /// A heading or a label such as "Rationale:" stands above, so only a demand is a part of the text.
    in_commentary: bool,
    has_scenario: bool,
    /// The label or heading above, such as "Notes:", if it makes notes of what follows.
    note_label: Option<String>,
}

impl BodyBuilder {
    /// Adds one block. Returns how many of the blocks `after` it are left out with it.
    fn add(&mut self, block: &Block, after: &[Block]) -> usize {
        let text = &block.text;
        // After "shall show:", an item such as "Status: done" is no label.
        let may_be_label = !(self.in_list && block.is_item());
        // Below a note's label, a demand or a scenario is still content. A table or code has no
        // text, and is content too.
        let is_note =
            || !text.is_empty() && !cues::is_demand(text) && !given_when_then::is_in(text);
        if block.is_heading() {
            self.heading(text);
        } else if may_be_label && is_note_label(text) {
            (self.note_label, self.in_commentary) = (Some(text.clone()), true);
        } else if may_be_label && cues::is_annotation(text) {
            return self.annotation(block, block.inner(after));
        } else if let Some(label) = self.note_label.as_ref().filter(|_| is_note()) {
            self.note(&format!("{label} {text}"), block);
        } else if !self.in_commentary || self.note_label.is_some() || cues::is_demand(text) {
            self.content(block);
        }
        0
    }

    /// Handles a heading within the body, which decides whether the blocks below it are notes,
    /// commentary or a further scenario.
    fn heading(&mut self, text: &str) {
        self.note_label = Some(format!("{text}:")).filter(|label| is_note_label(label));
        self.in_commentary = cues::section_kind(text).is_informative();
        // Without this line, the steps below the heading would go on from those above it.
        if (self.has_scenario || text.starts_with("Scenario: ")) && !self.in_commentary {
            self.draft.text.extend(["\nScenario: ", text.trim_start_matches("Scenario: ")]);
        }
    }

    /// Handles an annotation. Returns how many of the blocks of its `list` are left out.
    fn annotation(&mut self, block: &Block, list: &[Block]) -> usize {
        columns::take_status(&mut self.draft, &block.text);
        // `note` splits off a label such as "Note" or "Comment". A rationale or a status has none.
        let label = note(&block.text).map(|(label, _)| label);
        if label.is_some() {
            self.note(&block.text, block);
        }
        // A note is only as harmless as the items below it.
        let label = label.filter(|_| list.iter().any(|item| qualifies(&item.text)));
        self.note_label = label.map(|label| format!("{label}:"));
        // A label on a line of its own stands for the paragraphs that follow.
        self.in_commentary |= label.is_some()
            || block.kind == Kind::Paragraph && block.text.ends_with(':') && list.is_empty();
        if label.is_some() { 0 } else { list.len() }
    }

    /// Adds `text` to the draft as a note, unless it is evidently harmless. The draft then ends
    /// with `block`, from which the text comes.
    fn note(&mut self, text: &str, block: &Block) {
        if qualifies(text) {
            self.draft.add_note(text);
            self.draft.end_line = block.end_line;
        }
    }

    /// Adds a block that is a part of the requirement itself.
    fn content(&mut self, block: &Block) {
        let label =
            regex!(r"^(?i-u:description|statement|text|requirement|acceptance criteria) ?: *");
        // `as_row` puts code between bars, which makes it a statement of its own in the text.
        match &block.kind {
            Kind::Listing(code) => {
                let code = format!("`{}`", shortened(&one_line(code), MAX_LISTING_LENGTH));
                self.draft.text += &format!("\n{}", as_row(&[code]));
            }
            Kind::Table(rows) if rows.is_empty() => return,
            Kind::Table(rows) => rows.iter().for_each(|row| {
                self.draft.text += &format!("\n- {}", row.cells.join(" | ").replace('\n', " "));
            }),
            _ => {
                self.in_list = block.text.ends_with(':') || self.in_list && block.is_item();
                self.has_scenario = self.has_scenario || given_when_then::is_in(&block.text);
                let marker = if block.is_item() { "- " } else { "" };
                self.draft.text += &format!("\n{marker}{}", label.replace(&block.text, ""));
            }
        }
        self.draft.end_line = block.end_line;
    }
}

/// Holds for "Notes:", but not for "Exceptions:", since all that follows that label counts.
fn is_note_label(text: &str) -> bool {
    cues::is_bare_note(text) && cues::is_annotation(text)
}
