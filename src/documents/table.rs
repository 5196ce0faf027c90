//! Finds the requirements in a table, whether from Markdown or from CSV.

use super::{Found, ids, wording};
use crate::error::{Error, Result};
use crate::text::{is_one_of, words};

/// The best name first.
const TEXT_NAMES: [&str; 11] = [
    "requirement text",
    "acceptance criteria",
    "acceptance criterion",
    "statement",
    "requirement statement",
    "requirement description",
    "description",
    "text",
    "requirement",
    "requirements",
    "summary",
];
const NOT_TEXT: &str = "rationale comment comments note notes verification reason";
/// Titles and blank rows may stand above the header.
const LAST_HEADER_ROW: usize = 20;

#[derive(PartialEq)]
pub struct Row {
    pub cells: Vec<String>,
    pub line: usize,
    pub end_line: usize,
}

impl Row {
    fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell.trim())
    }

    fn names(&self) -> Vec<String> {
        self.cells.iter().map(|cell| words(cell).collect::<Vec<_>>().join(" ")).collect()
    }

    /// How many of its cells have the name of an ID column or a text column.
    pub fn known_names(&self) -> usize {
        let is_known =
            |name: &&String| id_rank(name).is_some() || TEXT_NAMES.contains(&name.as_str());
        self.names().iter().filter(is_known).count()
    }
}

/// `None` for a table in which no column holds requirements.
pub fn requirements(rows: &[Row], file: &str) -> Result<Option<Vec<Found>>> {
    let rows: Vec<_> =
        rows.iter().filter(|row| row.cells.iter().any(|c| !c.trim().is_empty())).collect();
    let is_data = |row: &Row| {
        row.cells.iter().any(|cell| wording::is_demand(cell) || ids::is_id(cell.trim()))
    };
    let candidates = (0..rows.len().min(LAST_HEADER_ROW)).take_while(|&at| {
        rows[at].known_names() > 0
            || !is_data(rows[at])
            || rows[at].cells.iter().filter(|c| !c.is_empty()).count() == 1
                && rows[at].cells.iter().all(|c| !wording::is_demand(c))
    });
    let filled = |row: &Row| row.cells.iter().filter(|cell| !cell.trim().is_empty()).count();
    let header =
        candidates.min_by_key(|&at| std::cmp::Reverse((rows[at].known_names(), filled(rows[at]))));
    let names = header.map(|at| rows[at].names()).unwrap_or_default();
    let mut data = rows[header.map_or(0, |at| at + 1)..].to_vec();
    // Exports repeat the header on each page.
    data.retain(|row| names.is_empty() || row.known_names() == 0 || row.names() != names);

    let width = data.iter().map(|row| row.cells.len()).chain([names.len()]).max().unwrap_or(0);
    let name = |column: usize| names.get(column).map_or("", String::as_str);
    let count = |column: usize, test: fn(&str) -> bool| {
        data.iter().filter(|row| test(row.cell(column))).count()
    };
    let best = |what: &str, ranks: Vec<(usize, usize)>| {
        let least = ranks.iter().map(|&(rank, _)| rank).min();
        let tied: Vec<_> = ranks.iter().filter(|&&(rank, _)| Some(rank) == least).collect();
        match (&tied[..], header) {
            ([(_, first), (_, second), ..], Some(at)) => Err(Error::new(
                format!(
                    "the columns {:?} and {:?} could each be the {what}",
                    rows[at].cell(*first),
                    rows[at].cell(*second)
                ),
                "name the right one \"ID\" or \"Requirement text\", and the other something else",
            )
            .at_line(file, rows[at].line)),
            _ => Ok(tied.first().map(|&&(_, column)| column)),
        }
    };

    let id_ranks: Vec<_> =
        (0..width).filter_map(|column| Some((id_rank(name(column))?, column))).collect();
    let first_of_ids = (0..width).find(|&column| 2 * count(column, ids::is_id) > data.len());
    let mut id_column = id_ranks.iter().min().map(|&(_, column)| column).or(first_of_ids);
    let may_be_text = |column: &usize| {
        Some(*column) != id_column && !words(name(*column)).any(|word| is_one_of(&word, NOT_TEXT))
    };
    let has_demands = |column: &usize| count(*column, wording::is_demand) > 0;
    let text_rank = |column: usize| {
        let rank = TEXT_NAMES.iter().position(|known| *known == name(column))?;
        // The column whose cells are worded as requirements wins over a better name.
        Some((rank + TEXT_NAMES.len() * usize::from(!has_demands(&column)), column))
    };
    let named_text = best("text", (0..width).filter(may_be_text).filter_map(text_rank).collect())?;
    let by_wording = || {
        (0..width)
            .filter(may_be_text)
            .filter(has_demands)
            .max_by_key(|&column| count(column, wording::is_demand))
    };
    let Some(text_column) = named_text.or_else(by_wording) else { return Ok(None) };
    id_column = best("ID", id_ranks)?.or(id_column);

    let found = |row: &&Row| {
        let mut text = row.cell(text_column);
        let mut id = id_column
            .map(|column| row.cell(column).trim_matches('`').to_owned())
            .filter(|id| !id.is_empty());
        if let Some((own, rest)) =
            ids::leading(text).filter(|(own, _)| id.as_ref().is_none_or(|id| id == own))
        {
            (id, text) = (Some(own), rest);
        }
        // A row with only words in its first cell is a section's title.
        let is_empty = text.is_empty()
            && !id
                .as_deref()
                .is_some_and(|id| id.contains(|c: char| c.is_ascii_digit()) && !id.contains(' '));
        (!is_empty).then(|| Found {
            id,
            text: text.to_owned(),
            line: row.line,
            end_line: row.end_line,
        })
    };
    Ok(Some(data.iter().filter_map(found).collect()))
}

/// Lower is better.
fn id_rank(name: &str) -> Option<usize> {
    let words: Vec<_> = name.split(' ').collect();
    let ends_in_id = words.last().is_some_and(|last| is_one_of(last, "id uid identifier key"));
    let has = |list| words.iter().any(|word| is_one_of(word, list));
    match name {
        "id" => Some(0),
        "uid" | "identifier" | "reqid" | "req_id" | "requirement_id" => Some(1),
        _ if !ends_in_id || has("parent test related linked") => None,
        _ if has("requirement req") => Some(1),
        "key" | "issue key" => Some(2),
        _ => Some(3),
    }
}
