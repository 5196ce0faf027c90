//! What a reader extracts from one file: drafts of requirements, and an account of what it left out.
//!
//! A *reader* is the code for one file format. A *note* is a remark that may limit a requirement,
//! and a *lead-in* is a line such as "While the door is open:", which holds for the requirements
//! below it.

use crate::english::sentences::{as_note, narrows, sentences};
use crate::requirement::{Level, Scenario};
use crate::support::text::one_line;

/// In bytes.
pub const MAX_REQUIREMENT_LENGTH: usize = 50_000;
/// A note or a lead-in is copied into each requirement that it is about, so a small file could fill
/// the memory. This is how many bytes one file may copy in all.
pub const MAX_COPIED_BYTES: usize = 64 << 20;

/// The first and the last line of something, counted from 1.
pub type LineRange = std::ops::RangeInclusive<usize>;

/// A requirement as one file has it. It gets its final ID when all files are joined.
#[derive(Default)]
pub struct Draft {
    /// The ID as it is written, if it is.
    pub id: Option<String>,
    pub text: String,
    pub title: String,
    /// The headings above it, the outermost first.
    pub section: Vec<String>,
    pub line: usize,
    pub end_line: usize,
    /// The kinds of artifact that its `Needs:` asks for, if it has that part of OpenFastTrace's.
    pub needs: Option<Vec<String>>,
    /// Only tracey gives a revision apart from the ID.
    pub revision: Option<u32>,
    /// The word before its mark in tracey, such as "r". Marks with different ones may have one ID.
    pub prefix: Option<String>,
    /// Only a format with fields for the steps fills this. Otherwise they are sought in the text.
    pub scenarios: Vec<Scenario>,
    /// What it demands beside such scenarios.
    pub prose: String,
    /// Only where its format states the level apart from its words.
    pub level: Option<Level>,
    /// The status, such as "Rejected", by which its tool marks it as not to be met.
    pub withdrawn_as: Option<String>,
    /// It stands in a history or the like, and gives way to another requirement with its ID.
    pub may_be_reference: bool,
}

impl Draft {
    /// Makes a draft with the `id` as the document writes it, which stands on these `lines` of its
    /// file.
    pub fn new(id: Option<String>, text: impl Into<String>, lines: LineRange) -> Self {
        let (line, end_line) = lines.into_inner();
        Self { id, text: text.into(), line, end_line, ..Self::default() }
    }

    pub fn lines(&self) -> LineRange {
        self.line..=self.end_line
    }

    /// Appends a note on lines of its own, as in "Note: Only by day." A draft with scenarios gets
    /// it in its `prose` too.
    pub fn add_note(&mut self, note: &str) {
        // A text that is too long is refused anyway, and must not grow with each further note.
        if self.text.len() <= MAX_REQUIREMENT_LENGTH {
            // Each sentence of a note without a rule gets the label, so that the model skips it.
            let note = one_line(note);
            // `narrows` holds for a text that demands or limits something, and `as_note` adds
            // "Note:" and a full stop where they are missing.
            let parts = if narrows(&note) { vec![&*note] } else { sentences(&note).collect() };
            let lines: String = parts.iter().map(|part| format!("\n{}", as_note(part))).collect();
            self.text += &lines;
            if !self.scenarios.is_empty() {
                self.prose = format!("{}{lines}", self.prose).trim_start().to_owned();
            }
        }
    }
}

/// The requirements of one file, or of a table or a sheet in it, and what was left out of them.
///
/// A line with a "shall" or an ID that is in no requirement gets a general warning from
/// [`Extraction::account_for`], unless the reader has called `warn` or `exempt` for it.
#[derive(Default)]
pub struct Extraction {
    pub requirements: Vec<Draft>,
    /// Each line that was not read although it might be a requirement, with the reason.
    pub warnings: Vec<(usize, String)>,
    /// Lines, or only a text on them, that need be in no requirement.
    pub exemptions: Vec<(LineRange, Option<String>)>,
    pub unknown_ids: Vec<UnknownId>,
    /// The types of item that have had their one warning.
    pub unread_types: std::collections::HashSet<String>,
    /// See [`MAX_COPIED_BYTES`].
    pub copied_bytes: usize,
}

/// A line that starts with an ID and is in no requirement. It may yet refer to one in another file.
pub struct UnknownId {
    pub line: usize,
    pub id: String,
    /// The whole line.
    pub text: String,
}

impl Extraction {
    /// Tells the user why these lines are not read.
    pub fn warn(&mut self, lines: LineRange, why: impl Into<String>) {
        self.warnings.push((*lines.start(), why.into()));
        self.exempt(lines);
    }

    /// Leaves lines out in silence, because their author has marked them as a rationale or the like.
    pub fn exempt(&mut self, lines: LineRange) {
        self.exemptions.push((lines, None));
    }

    /// Does what `exempt` does, but only for this text on those lines.
    pub fn exempt_text(&mut self, lines: LineRange, text: &str) {
        self.exemptions.extend((!text.is_empty()).then(|| (lines, Some(text.to_owned()))));
    }

    /// Takes over everything that was extracted from a further `part` of the same file, such as a
    /// table.
    pub fn append(&mut self, mut part: Self) {
        self.requirements.append(&mut part.requirements);
        self.warnings.append(&mut part.warnings);
        self.exemptions.append(&mut part.exemptions);
        self.unknown_ids.append(&mut part.unknown_ids);
        self.copied_bytes += part.copied_bytes;
    }

    /// Appends a further sheet of a workbook or module of a ReqIF archive. If it repeats a number
    /// that is an ID in an earlier one, each of its numbers is qualified by its `name`: "1.2"
    /// becomes "NAME/1.2".
    #[cfg(any(feature = "reqifz", feature = "xlsx"))]
    pub fn append_named(&mut self, name: &str, mut part: Self) {
        let known: std::collections::HashSet<_> =
            self.requirements.iter().filter_map(|draft| draft.id.as_ref()).collect();
        let is_number = |id: &&mut String| id.chars().all(|c| c.is_ascii_digit() || c == '.');
        let ids = part.requirements.iter_mut().filter_map(|draft| draft.id.as_mut());
        let numbers: Vec<_> = ids.filter(is_number).collect();
        if numbers.iter().any(|id| known.contains(&**id)) {
            numbers.into_iter().for_each(|id| *id = super::ids::local(&format!("{name}/{id}")));
        }
        self.append(part);
    }
}
