//! What the formats share in which only a marked *item* is a requirement, as a need is in Sphinx or
//! an object in TRLC. An item has a type, a text, and fields such as a status.
//!
//! A `Block` is a heading, paragraph, list item, table or piece of code, without markup. A *demand*
//! is a text with "shall", "must" or the like. An `Extraction` has the requirements found in a file
//! (as `Draft`s), warnings of what was not read, and the lines that are *exempt* from such a warning.

use super::File;
use crate::documents::block::{Block, Kind, UNCLOSED};
use crate::documents::footnotes::Footnotes;
use crate::documents::{
    Draft, Extraction, Headings, body, columns, cues, given_when_then, outline,
};
use crate::support::error::Result;
use crate::support::text::{is_one_of, mentions, regex};

/// The name of a field, as it is written, and its value.
pub type Field = (String, String);

/// Returns the words of a type's name, such as "comp req" for `CompReq` and `comp_req`.
fn type_words(name: &str) -> String {
    columns::plain(&regex!("([a-z])([A-Z])").replace_all(name, "$1 $2"))
}

/// Says whether a type's name alone shows that its items are requirements.
pub fn is_requirement_type(name: &str) -> bool {
    // The last is for assumptions of use.
    const WORDS: &str = "req reqs requirement requirements spec specification need aou";
    mentions(&type_words(name), WORDS) || is_one_of(name, WORDS)
}

impl Extraction {
    /// Adds an item whose type has the name `kind`. Teams name their own types, so one that is
    /// neither plainly a requirement nor plainly none counts if its text is a demand.
    pub fn add_item(&mut self, mut draft: Draft, kind: &str, fields: &[Field]) {
        let is_demand = cues::is_demand(&draft.text) || given_when_then::is_in(&draft.text);
        let is_other = columns::row_kind("type", &type_words(kind)).is_some();
        if is_other && is_demand {
            return self.warn(draft.lines(), columns::NOT_A_REQUIREMENT);
        } else if !is_demand && !is_requirement_type(kind) {
            let has_text = draft.id.is_some() && !draft.text.trim().is_empty();
            if has_text && !is_other && self.unread_types.insert(kind.to_owned()) {
                let why = format!(
                    "items of the type `{kind}` are read only if they say \"shall\" or \"must\""
                );
                self.warnings.push((draft.line, why));
            }
            return self.exempt_text(draft.lines(), draft.id.as_deref().unwrap_or_default());
        }
        for (name, value) in fields {
            let name = columns::plain(name);
            columns::apply_field(&mut draft, &name, value);
            if columns::demands_nothing(&name, value) {
                self.exempt_text(draft.lines(), value);
            }
        }
        // An item with nothing but a title says it there.
        if draft.text.trim().is_empty() {
            draft.text = std::mem::take(&mut draft.title);
        }
        self.requirements.push(draft);
    }

    /// Returns the draft with these blocks as its text. It keeps its lines, and the rationales among
    /// the blocks are exempted.
    pub fn filled(&mut self, draft: Draft, blocks: Vec<Block>) -> Draft {
        let (end_line, blocks) = (draft.end_line, given_when_then::joined(blocks));
        body::rationales(&blocks).for_each(|block| self.exempt_text(draft.lines(), &block.text));
        Draft { end_line, ..draft.with_body(&blocks) }
    }

    /// Completes the items of a document with the `blocks` outside them, which give them their
    /// sections and footnotes. A document without items is read as any other prose is.
    pub fn among(mut self, mut blocks: Vec<Block>, file: &File) -> Result<Self> {
        let footnotes = Footnotes::take(&mut blocks, "");
        if self.requirements.is_empty() {
            self.append(outline::extract(blocks, file.name, file.columns)?);
        } else {
            // An item within another is complete before that.
            self.requirements.sort_by_key(|draft| draft.line);
            blocks.iter().for_each(|block| leave_out(block, &mut self));
            let (mut headings, mut blocks) = (Headings::default(), blocks.iter().peekable());
            for draft in &mut self.requirements {
                while let Some(block) = blocks.next_if(|block| block.line < draft.line) {
                    if let Kind::Heading(level) = block.kind {
                        headings.enter(level, &block.text, Default::default());
                    }
                }
                draft.section = headings.path();
            }
        }
        footnotes.attach(&mut self);
        Ok(self)
    }
}

/// Leaves out a block that is in no item. It gets a warning if it is a demand or hides the rest of
/// the file, but not if it only explains the document's keywords.
pub fn leave_out(block: &Block, extraction: &mut Extraction) {
    if block.kind == Kind::Unclosed {
        extraction.warn(block.lines(), UNCLOSED);
    } else if cues::describes_the_document(&block.text) {
        extraction.exempt(block.lines());
    } else if cues::is_demand(&block.text) {
        extraction.warn(block.lines(), "this is in no item; if it is a requirement, give it an ID");
    }
}
