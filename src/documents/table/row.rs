//! One row of a table, and what can be told of it without knowing the header.
//!
//! An *ID* is a word such as "REQ-1" or "3.1", which names a requirement. A *demand* is a text with
//! "shall", "must" or the like.

use crate::documents::columns::{self, Column};
use crate::documents::{cues, extraction::LineRange, ids};
use crate::support::text::is_one_of;

/// In bytes. A longer cell is not taken for the name of a column.
const MAX_NAME_LENGTH: usize = 200;

#[derive(PartialEq)]
pub struct Row {
    pub cells: Vec<String>,
    pub line: usize,
    pub end_line: usize,
    /// The columns whose cells it shares with the row above.
    pub merged: Vec<Column>,
}

impl Row {
    /// Makes a row that stands on the lines from `line` to `end_line` of its file, and shares no
    /// cell.
    pub fn new(cells: Vec<String>, line: usize, end_line: usize) -> Self {
        Self { cells, line, end_line, merged: Vec::new() }
    }

    pub fn lines(&self) -> LineRange {
        self.line..=self.end_line
    }

    /// Returns a cell without the space around it. One past the row's end is empty.
    pub fn cell(&self, column: Column) -> &str {
        self.cells.get(column.0).map_or("", |cell| cell.trim())
    }

    /// Counts the cells that are not empty.
    pub fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.trim().is_empty()).count()
    }

    /// Returns the names that the columns would have if this row were the header, in lower case and
    /// without punctuation.
    pub fn names(&self) -> Vec<String> {
        let name = |cell: &String| (cell.len() <= MAX_NAME_LENGTH).then(|| columns::plain(cell));
        self.cells.iter().map(|cell| name(cell).unwrap_or_default()).collect()
    }

    /// Counts the cells that have a usual name for a column of IDs, texts or steps. The more there
    /// are, the likelier the row is the header.
    pub fn known_names(&self) -> usize {
        let is_known =
            |name: &&String| columns::is_usual(name) || is_one_of(name, "given when then");
        self.names().iter().filter(is_known).count()
    }

    /// Says whether some cell is an ID and nothing else.
    pub fn has_id(&self) -> bool {
        self.cells.iter().any(|cell| ids::is_id(cell.trim()))
    }

    /// Says whether some cell is a demand, which no header has.
    pub fn has_demand(&self) -> bool {
        self.cells.iter().any(|cell| cues::is_demand(cell))
    }

    /// Says whether the row looks like a requirement, rather than a title or the header: it has a
    /// demand, or an ID beside other cells and at most one usual name of a column.
    pub fn is_data(&self) -> bool {
        self.has_demand() || self.filled() > 1 && self.has_id() && self.known_names() < 2
    }
}

/// Says whether some row starts with an ID.
pub fn has_ids(rows: &[Row]) -> bool {
    rows.iter().filter_map(|row| row.cells.first()).any(|cell| ids::is_id(cell))
}

/// Says whether some row starts with an ID and some cell reads as a requirement.
pub fn has_requirement_ids(rows: &[Row]) -> bool {
    let mut cells = rows.iter().flat_map(|row| &row.cells);
    has_ids(rows) && cells.any(|cell| cues::may_be_requirement(cell))
}

/// Turns a table that has one requirement, with a row for each of its fields, into a header and a row.
/// It has two columns, and the names of the ID and of the text in the first.
pub fn turn_upright(rows: &mut Vec<Row>) {
    let (Some(first), Some(last)) = (rows.first(), rows.last()) else { return };
    let column = |column| rows.iter().map(|row| row.cell(Column(column)).to_owned()).collect();
    let header = Row::new(column(0), first.line, first.line);
    if rows.iter().all(|row| row.cells.len() <= 2) && header.known_names() > 1 {
        *rows = vec![header, Row::new(column(1), first.line, last.end_line)];
    }
}
