//! Makes requirements of the rows of a table whose columns are known.
//!
//! A demand is a text with "shall", "must" or the like.
//!
//! A `Table` has the `names` of its columns, its `data` rows, and the column of the `id`. It has a
//! `chosen_text` if reqwalk.toml names the column of the text, to which no other then adds. An
//! `Extraction` has the requirements found in a file (as `Draft`s), warnings of what was not read,
//! and the lines that are *exempt* from such a warning.

use std::collections::HashSet;

use super::{layout::Table, row::Row};
use crate::documents::columns::{self, Column, RowKind};
use crate::documents::footnotes::{Footnotes, marks};
use crate::documents::notes::{self, Note};
use crate::documents::{Draft, Extraction, cues, given_when_then, ids};
use crate::documents::{extraction::MAX_REQUIREMENT_LENGTH, headings::MAX_HEADING_LENGTH};
use crate::english::sentences::{narrows, note, qualifies};
use crate::requirement::Keyword;
use crate::support::text::{one_line, shortened};

impl Table<'_> {
    /// Makes a requirement with one scenario of each row. `steps` has the columns with its Given,
    /// When and Then steps. A demand in any other column becomes its prose, which is its text
    /// beside the scenario.
    pub fn scenarios(&self, steps: &[(Keyword, Column)]) -> Extraction {
        let mut extraction = Extraction::default();
        for row in self.data.iter().filter(|row| note_in(row).is_none()) {
            let fields = steps.iter().map(|&(keyword, column)| (keyword, row.cell(column).into()));
            let mut draft = given_when_then::from_fields(fields.collect(), "", row.lines());
            // `adds_to_text` rules out commentary. It is given an empty text to compare with, since
            // this table has no column for one.
            let is_prose = |&(column, name): &(Column, &String)| {
                steps.iter().all(|&(_, step)| step != column)
                    && cues::is_demand(row.cell(column))
                    && columns::adds_to_text((name, row.cell(column)), ("", ""))
            };
            let prose = Column::enumerate(&self.names).filter(is_prose);
            draft.prose =
                Vec::from_iter(prose.map(|(column, _)| one_line(row.cell(column)))).join("\n");
            draft.text = format!("{}\n{}", draft.prose, draft.text);
            draft.id =
                self.id.map(|column| row.cell(column).to_owned()).filter(|id| !id.is_empty());
            self.add(draft, row, &mut extraction);
        }
        extraction
    }

    /// Makes a requirement of each row, but for headings, rows of another type, and rows without an
    /// ID that are the items of an "It shall:" above them. The parameters are the columns with a
    /// requirement's text, its title and the name of its section.
    pub fn requirements(
        &self,
        text: Column,
        title: Option<Column>,
        section: Option<Column>,
    ) -> Extraction {
        let (mut extraction, mut heading) = (Extraction::default(), String::new());
        for row in self.data.iter().filter(|row| note_in(row).is_none()) {
            let cell =
                |column: Option<Column>| one_line(column.map_or("", |column| row.cell(column)));
            // A cell that spans several rows has its text in the first.
            heading = Some(cell(section)).filter(|name| !name.is_empty()).unwrap_or(heading);
            // DOORS exports a heading as a row with an "Object Heading" and no text.
            let has_only_heading = title.is_some_and(|title| self.name(title).ends_with("heading"))
                && row.cell(text).is_empty()
                && !cell(title).is_empty();
            let kind = self.fields(row).find_map(|(_, name, cell)| columns::row_kind(name, cell));
            let draft = self.draft(row, text);
            if let Some(kind) = kind.or(has_only_heading.then_some(RowKind::Heading)) {
                let text = one_line(&draft.unwrap_or_default().text);
                // The ID of such a row is exempted, so that it is not reported as lost.
                match cues::is_demand(&text) {
                    true => extraction.warn(row.lines(), columns::NOT_A_REQUIREMENT),
                    false => extraction.exempt_text(row.lines(), &cell(self.id)),
                }
                if kind == RowKind::Heading {
                    heading = Some(cell(title)).filter(|name| !name.is_empty()).unwrap_or(text);
                }
            } else if let Some(mut draft) = draft {
                let above = extraction.requirements.last_mut();
                if let Some(above) = above.filter(|above| is_item_of(&draft, above)) {
                    above.text += &format!("- {}", draft.text);
                    above.end_line = draft.end_line;
                    continue;
                }
                let name = (!heading.is_empty()).then(|| shortened(&heading, MAX_HEADING_LENGTH));
                (draft.title, draft.section) = (cell(title), Vec::from_iter(name));
                self.add(draft, row, &mut extraction);
            } else if row.filled() == 1 && row.cells.concat().contains(char::is_alphabetic) {
                heading = one_line(&row.cells.concat());
            }
        }
        extraction
    }

    /// Returns each column of a row with its name and its cell.
    fn fields<'a>(&'a self, row: &'a Row) -> impl Iterator<Item = (Column, &'a str, &'a str)> {
        Column::all(row.cells.len()).map(|column| (column, self.name(column), row.cell(column)))
    }

    /// Returns the ID and the text of a row, or `None` if it has neither.
    fn draft(&self, row: &Row, text_column: Column) -> Option<Draft> {
        let id =
            self.id.map(|column| row.cell(column).trim_matches('`')).filter(|id| !id.is_empty());
        // The cell of the text may start with the ID.
        let (id, main) = match ids::leading(row.cell(text_column)) {
            Some((leading, rest)) if id.is_none_or(|id| id == leading) => (Some(leading), rest),
            _ => (id.map(str::to_owned), row.cell(text_column)),
        };
        // A demand in another cell is a part of the requirement too, as is a condition before it.
        let (mut text, main_field) = (String::new(), (self.name(text_column), main));
        for (column, name, cell) in self.fields(row) {
            let is_apart =
                || columns::is_commentary(name) || columns::is_summary(name) || cell == main;
            if column == text_column {
                text.extend([main, "\n"]);
            } else if self.chosen_text.is_some() {
                continue;
            } else if Some(column) != self.id && columns::adds_to_text((name, cell), main_field) {
                text.extend([cell, "\n"]);
            } else if column < text_column && cues::opens_with_condition(cell) && !is_apart() {
                text.extend([cell.trim_end_matches([',', '.']), ", "]);
            }
        }
        // A row with no text and only words in the column of the IDs is a section's title.
        let has_id =
            id.as_ref().is_some_and(|id| id.contains(char::is_numeric) && !id.contains(' '));
        (has_id || !text.trim().is_empty()).then(|| Draft::new(id, text, row.lines()))
    }

    /// Adds the requirement of a row, with the notes in its other cells. Rows that share the cell of
    /// their ID are one requirement.
    fn add(&self, mut draft: Draft, row: &Row, extraction: &mut Extraction) {
        for (_, name, cell) in self.fields(row).filter(|&(column, ..)| Some(column) != self.id) {
            columns::apply_field(&mut draft, name, cell);
            let is_left_out = || self.chosen_text.is_some() || columns::demands_nothing(name, cell);
            if cues::is_demand(cell) && is_left_out() {
                extraction.exempt_text(row.lines(), cell);
            }
        }
        // Without a column of IDs, it takes some shared cell and the same text.
        let is_same = |above: &&mut Draft| match self.id {
            Some(column) => row.merged.contains(&column) && above.id == draft.id,
            None => !row.merged.is_empty() && above.text == draft.text,
        };
        match extraction.requirements.last_mut().filter(is_same) {
            Some(above) => merge(above, draft),
            None => extraction.requirements.push(draft),
        }
    }

    /// Gives the requirements the notes and footnotes that have rows of their own.
    pub fn with_notes(&self, mut extraction: Extraction) -> Extraction {
        let (mut footnotes, mut notes) = (Footnotes::default(), Vec::new());
        let rows: Vec<_> = self.data.iter().filter_map(|row| Some((row, note_in(row)?))).collect();
        let drafts = if rows.is_empty() { &[] } else { &extraction.requirements[..] };
        let references = drafts.iter().flat_map(|draft| marks::references(&draft.text));
        let used: HashSet<_> = references.map(|(_, mark)| mark).collect();
        for (row, text) in rows {
            // A row is a footnote only if a requirement uses its mark. Otherwise it is a note on
            // the requirement above, unless it is evidently harmless (`qualifies`).
            if let Some((mark, text)) =
                marks::definition(text).filter(|(mark, _)| used.contains(mark))
            {
                footnotes.add(mark, row.lines(), text);
            } else if qualifies(text) {
                let before = drafts.partition_point(|draft| draft.line < row.line);
                let (text, follows) = (text.to_owned(), before.saturating_sub(1)..before);
                notes.push(Note { text, lines: row.lines(), follows, section: Vec::new() });
            }
        }
        footnotes.attach(&mut extraction);
        notes::attach(notes, &mut extraction);
        extraction
    }
}

/// Returns the text of a row's only cell, if that is a note or a footnote.
fn note_in(row: &Row) -> Option<&str> {
    let text = row.cells.iter().map(|cell| cell.trim()).find(|cell| !cell.is_empty())?;
    // With a star and a space, it may as well be an item of the list above.
    let is_footnote =
        || marks::definition(text).is_some() && (!text.starts_with("* ") || narrows(text));
    // A row with "shall" or a capital modal (`is_binding`) is a requirement, whatever its label.
    let is_note = row.filled() == 1 && (note(text).is_some() || is_footnote());
    (is_note && !cues::is_binding(text)).then_some(text)
}

/// Says whether a row only goes on from the one above, as "it is dry" from "R-4 It shall stop when:".
fn is_item_of(draft: &Draft, above: &Draft) -> bool {
    let is_open = above.text.lines().next().is_some_and(|line| line.ends_with(':'));
    is_open && above.id.is_some() && draft.id.is_none() && !cues::is_demand(&draft.text)
}

/// Adds `draft`, from a further row of a requirement, to what the rows `above` it have given.
fn merge(above: &mut Draft, draft: Draft) {
    above.end_line = draft.end_line;
    // A text that is too long is refused later, and must not grow further.
    if above.text.len() > MAX_REQUIREMENT_LENGTH || above.text.contains(draft.text.trim()) {
        return;
    }
    // A cell that the rows share is said once, but steps and items may well come again.
    let is_said = |line: &&str| {
        let is_demand = draft.scenarios.is_empty() && cues::is_demand(line) && !line.ends_with(':');
        is_demand && above.text.lines().any(|earlier| earlier == *line)
    };
    let more: Vec<_> = draft.text.lines().filter(|line| !is_said(line)).collect();
    above.text += &format!("\n{}", more.join("\n"));
    above.prose = format!("{}\n{}", above.prose, draft.prose).trim().to_owned();
    above.scenarios.extend(draft.scenarios);
}
