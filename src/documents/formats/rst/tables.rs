//! Cuts the tables of reStructuredText into cells, each of which is then parsed as a text of its own.
//!
//! A *grid table* is drawn with `+`, `-` and `|`. A *simple table* has rules of `=` that show its
//! columns. The other two kinds are directives, with a list of lists or with CSV for their content.

use super::directives::Directive;
use super::{Line, Parser, joined, list_item, until_blank};
use crate::documents::formats::csv;
use crate::documents::table::Row;
use crate::support::error::Result;
use crate::support::text::{Lines, regex};

/// Returns the character columns at which the runs of a rule start, such as 0 and 4 for "=== ==".
fn run_starts(rule: &str) -> Vec<usize> {
    regex!("=+").find_iter(rule).map(|run| run.start()).collect()
}

/// Cuts a line at these character columns, which are in order. There is a piece for each.
fn cut<'a>(text: &'a str, starts: &[usize]) -> Vec<&'a str> {
    let bytes = Vec::from_iter(text.char_indices().map(|(byte, _)| byte));
    let at = |column: Option<&usize>| *column.and_then(|&at| bytes.get(at)).unwrap_or(&text.len());
    (0..starts.len()).map(|cell| &text[at(starts.get(cell))..at(starts.get(cell + 1))]).collect()
}

impl Parser<'_> {
    /// Reads the grid table or simple table that the lines start with, and returns its number of lines.
    pub(super) fn drawn_table(&mut self, lines: &[Line]) -> Result<Option<usize>> {
        if regex!(r"^\+(?:-+\+)+$").is_match(lines[0].text) {
            self.grid_table(until_blank(lines)).map(Some)
        } else if regex!("^=+(?: +=+)+$").is_match(lines[0].text) {
            self.simple_table(lines).map(Some)
        } else {
            Ok(None)
        }
    }

    /// Reads a grid table, whose rows lie between its rules. The first line of a row shows its
    /// columns, since a cell may span several, and a bar in a text stands in no corner's column.
    fn grid_table(&mut self, lines: &[Line]) -> Result<usize> {
        let corners = Vec::from_iter(lines[0].text.match_indices('+').map(|(column, _)| column));
        let mut rows = Vec::new();
        for row in lines.split(|line| line.text.starts_with('+')).filter(|row| !row.is_empty()) {
            let pieces = corners.iter().zip(cut(row[0].text, &corners));
            let bars =
                pieces.filter(|(_, piece)| piece.starts_with('|')).map(|(&column, _)| column);
            let bars = Vec::from_iter(bars);
            let cells = |line: &Line| {
                let pieces = cut(line.text, &bars).into_iter().take(bars.len().saturating_sub(1));
                pieces.map(|piece| piece.strip_prefix('|').unwrap_or(piece).to_owned()).collect()
            };
            rows.push(self.drawn_row(row, &Vec::from_iter(row.iter().map(cells)))?);
        }
        self.builder.rows(rows);
        Ok(lines.len())
    }

    /// Reads a simple table, which ends at a rule before a blank line. A line with an empty first
    /// column goes on with the row above.
    fn simple_table(&mut self, lines: &[Line]) -> Result<usize> {
        let (starts, left) = (run_starts(lines[0].text), lines[0].indent);
        let is_rule = |line: &Line| regex!("^[=-][ =-]*[=-]$").is_match(line.text);
        let is_end = |&at: &usize| {
            is_rule(&lines[at]) && lines.get(at + 1).is_none_or(|next| next.text.is_empty())
        };
        let length = (1..lines.len()).find(is_end).map_or(lines.len(), |last| last + 1);
        let mut rows = Vec::new();
        for row in lines[..length].chunk_by(|_, next| next.text.is_empty() || next.indent > left) {
            let cells = |line: &Line| {
                let text = " ".repeat(line.indent.saturating_sub(left)) + line.text;
                cut(&text, &starts).into_iter().map(str::to_owned).collect()
            };
            if !is_rule(&row[0]) {
                rows.push(self.drawn_row(row, &Vec::from_iter(row.iter().map(cells)))?);
            }
        }
        self.builder.rows(rows);
        Ok(length)
    }

    /// Makes a row of its `lines`, given the `pieces` into which each of them was cut.
    fn drawn_row(&mut self, lines: &[Line], pieces: &[Vec<String>]) -> Result<Row> {
        let cell = |column: usize| {
            let of_line = lines.iter().zip(pieces);
            Vec::from_iter(of_line.map(|(line, pieces)| Line::new(&pieces[column], line.number)))
        };
        self.row(lines, (0..pieces[0].len()).map(cell).collect())
    }

    fn row(&mut self, lines: &[Line], cells: Vec<Vec<Line>>) -> Result<Row> {
        let cells = cells.iter().map(|cell| Ok(self.apart(cell)?.into_cell()));
        Ok(Row::new(cells.collect::<Result<_>>()?, lines[0].number, lines[lines.len() - 1].number))
    }

    /// Reads a table that is the content of a directive, as CSV or else as a list of lists.
    pub(super) fn listed_table(&mut self, directive: &Directive, is_csv: bool) -> Result<()> {
        let (mut rows, Some(first)) = (Vec::new(), directive.content.first()) else {
            return Ok(());
        };
        if is_csv {
            // The header takes the place of the line before the content.
            let text = format!(
                "{}\n{}",
                directive.option("header").unwrap_or(""),
                joined(directive.content)
            );
            let text = regex!(r#", +""#).replace_all(&text, ",\"");
            for (row, _) in csv::rows(&text, b',', &Lines::of(&text)) {
                let cells = row.cells.iter().map(|cell| self.inline.plain(cell)).collect();
                let [line, end_line] = [row.line, row.end_line].map(|line| first.number + line - 2);
                rows.push(Row::new(cells, line, end_line));
            }
        } else {
            for row in items(directive.content) {
                rows.push(self.row(&row, items(&row))?);
            }
        }
        self.builder.rows(rows);
        Ok(())
    }
}

/// Returns the content of each item of a list.
fn items<'a>(mut lines: &[Line<'a>]) -> Vec<Vec<Line<'a>>> {
    let mut items = Vec::new();
    while !lines.is_empty() {
        let item = list_item(lines).map(|(content, _)| content);
        lines = &lines[item.as_ref().map_or(1, Vec::len)..];
        items.extend(item);
    }
    items
}
