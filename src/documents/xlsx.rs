//! Excel workbooks. Each visible sheet is a table, and a row's number stands for its line.

use std::io::Cursor;

use calamine::{Data, Reader, SheetType, SheetVisible, Xlsx};

use super::archive::{self, damaged};
use super::columns::Names;
use super::table::{self, MOST_CELLS, Row};
use super::{Findings, strikes, wording};
use crate::error::{Error, Result};
use crate::files::LARGEST_FILE;
use crate::text::{is_one_of, words};

const OTHER_SHEETS: &str = "change changes log revisions test tests cases risks risk register";

pub fn requirements(bytes: &[u8], file: &str, names: &Names) -> Result<Findings> {
    // calamine inflates the archive again, but knows neither a limit to its size nor struck text.
    let members = archive::members(bytes, file, |own| {
        own.ends_with(".xml") || own.ends_with(".rels") || !own.contains("/media/")
    })?;
    let unstruck = strikes::removed(&members, file)?;
    drop(members);
    let mut workbook = Xlsx::new(Cursor::new(unstruck.as_deref().unwrap_or(bytes)))
        .map_err(|cause| damaged(file, cause))?;
    let sheets: Vec<_> = workbook
        .sheets_metadata()
        .iter()
        .filter(|own| own.typ == SheetType::WorkSheet)
        .cloned()
        .collect();
    let (mut findings, mut room) = (Findings::default(), [MOST_CELLS, LARGEST_FILE as usize]);
    let mut tables = Vec::new();
    for sheet in sheets {
        let rows = rows(&mut workbook, &sheet.name, file, &mut room)?;
        let is_visible = sheet.visible == SheetVisible::Visible;
        let found = if is_visible {
            table::requirements(&rows, &format!("{file}, sheet {:?}", sheet.name), names)?
        } else {
            None
        };
        // A history of changes has IDs and descriptions too.
        let is_other = wording::section(&sheet.name).is_aside()
            || words(&sheet.name).all(|own| is_one_of(&own, OTHER_SHEETS));
        match found.filter(|own| !own.requirements.is_empty() && !is_other) {
            Some(found) => tables.push((sheet.name, found)),
            None => findings.passed_over.extend(rows.first().map(|own| {
                let why = if is_visible { "has no table of requirements" } else { "is hidden" };
                (own.line, format!("the sheet {:?} {why}, and is not read", sheet.name))
            })),
        }
    }
    let has_several = tables.len() > 1;
    for (name, mut found) in tables {
        found
            .requirements
            .iter_mut()
            .filter(|_| has_several)
            .for_each(|own| own.section.insert(0, name.clone()));
        findings.add_part(&name, found);
    }
    Ok(findings)
}

/// `room` is for cells and for bytes, since many cells may share one long text.
fn rows(
    workbook: &mut Xlsx<Cursor<&[u8]>>,
    sheet: &str,
    file: &str,
    room: &mut [usize; 2],
) -> Result<Vec<Row>> {
    let mut cells = workbook.worksheet_cells_reader(sheet).map_err(|cause| damaged(file, cause))?;
    let mut rows = Vec::<Row>::new();
    while let Some(cell) = cells.next_cell().map_err(|cause| damaged(file, cause))? {
        let text = Data::from(cell.get_value().clone())
            .to_string()
            .replace("\r\n", "\n")
            .replace('\u{a0}', " ");
        let (line, column) = (cell.get_position().0 as usize + 1, cell.get_position().1 as usize);
        if text.trim().is_empty() {
            continue;
        }
        if rows.last().is_none_or(|own| own.line != line) {
            rows.push(Row { cells: Vec::new(), line, end_line: line });
        }
        let last = rows.len() - 1;
        let row = &mut rows[last].cells;
        let left = room[0]
            .checked_sub((column + 1).saturating_sub(row.len()))
            .zip(room[1].checked_sub(text.len()));
        *room = left
            .ok_or_else(|| {
                Error::new(
                    "the workbook has more than 5,000,000 cells or 64 MiB of text",
                    "split it into smaller files",
                )
                .at(file)
            })?
            .into();
        row.resize(row.len().max(column + 1), String::new());
        row[column] = text;
    }
    Ok(rows)
}
