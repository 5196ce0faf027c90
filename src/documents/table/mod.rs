//! Finds the requirements in a table, whether it comes from Markdown, CSV or a workbook.
//!
//! A reader hands in [`Row`]s. `layout` finds the header and what each column is for, and `drafts`
//! makes requirements of the rows below it.

mod drafts;
mod layout;
mod row;

use super::{ColumnNames, Extraction, columns::Role};
use crate::support::error::{Error, Result};

pub use layout::LAST_HEADER_ROW;
pub use row::{Row, has_ids, has_requirement_ids, turn_upright};

/// Empty cells between others count too.
pub const MAX_CELLS: usize = 5_000_000;

/// Returns the requirements of a table, or `None` if no column holds any. `rows` includes the
/// header, `file` names the table in errors, and `names` tells by its name what a column holds.
pub fn extract(rows: &[Row], file: &str, names: &ColumnNames) -> Result<Option<Extraction>> {
    if rows.iter().map(|row| row.cells.len()).max().unwrap_or(0) * rows.len() > MAX_CELLS {
        let message = "the table has more than 5,000,000 cells";
        return Err(Error::new(message, "split it into smaller ones").at(file));
    }
    let table = layout::Table::new(rows, file, names);
    // A table with columns for Given and Then has a scenario in each row. `with_notes` then
    // attaches the rows that are only notes.
    if let Some(steps) = table.step_columns() {
        return Ok(Some(table.with_notes(table.scenarios(&steps))));
    }
    let Some(text) = table.text_column()? else { return Ok(None) };
    // Two columns that could each be the ID are an error, unless reqwalk.toml names one.
    if names.chosen(Role::Id, &table.names).is_none() {
        table.refuse_tied_ids()?;
    }
    let column = |role| names.best(role, &table.names).filter(|&column| column != text);
    Ok(Some(table.with_notes(table.requirements(text, column(Role::Title), column(Role::Section)))))
}
