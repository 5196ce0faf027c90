//! Excel workbooks. Each visible sheet is a table, and a row's number stands for its line.

use std::io::Cursor;

use calamine::{Data, Reader, SheetType, SheetVisible, Xlsx};

use super::archive::{self, damaged};
use super::columns::Names;
use super::table::{self, MOST_CELLS, Row};
use super::{Findings, wording};
use crate::error::{Error, Result};
use crate::files::LARGEST_FILE;

pub fn requirements(bytes: &[u8], file: &str, names: &Names) -> Result<Findings> {
    archive::members(bytes, file, |own| {
        own.ends_with(".xml") || own.ends_with(".rels") || !own.contains("/media/")
    })?;
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(|cause| damaged(file, cause))?;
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
        match found.filter(|_| !wording::section(&sheet.name).is_aside()) {
            Some(found) => tables.push((sheet.name, found)),
            None => findings.passed_over.extend(rows.first().map(|own| {
                let why = if is_visible { "has no table of requirements" } else { "is hidden" };
                (own.line, format!("the sheet {:?} {why}, and is not read", sheet.name))
            })),
        }
    }
    let has_several = tables.len() > 1;
    for (name, found) in tables {
        for mut own in found {
            own.section.splice(0..0, has_several.then(|| name.clone()));
            findings.requirements.push(own);
        }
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
