//! Prints the report for a terminal.
//!
//! A `Row` is one requirement with its status, the reasons for that, and its scenarios. The column
//! Covered counts the things that its tests must show and have shown. The *basis* of a requirement
//! says who made its tests: reqwalk (generated), a person (written), or both.

use super::changes::ChangeList;
use super::overview::Report;
use super::row::Row;
use super::status::Status;
use crate::support::style::{self, Tone};
use crate::support::text::{counted, shortened};

const MAX_ID_WIDTH: usize = 80;
/// A reason ends in its remedy, so only a very long one is cut.
const MAX_REASON_LENGTH: usize = 400;
const BRIEF_REASON_LENGTH: usize = 70;

/// How much a row that has not failed says.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Detail {
    /// Each reason and each note has a line.
    Whole,
    FirstReason,
}

impl Report {
    /// Returns the table of all requirements, with the totals and the warnings below it.
    pub fn table(&self) -> String {
        let lines = table_lines(&self.requirements, Detail::Whole).into_iter();
        Vec::from_iter(lines.chain(self.totals()).chain(self.warning_lines())).join("\n") + "\n"
    }

    pub(super) fn warning_lines(&self) -> impl Iterator<Item = String> {
        self.warnings
            .iter()
            .map(|warning| format!("{}: {warning}", style::out("warning", Tone::Warning)))
    }

    /// Returns the lines below the table.
    pub(super) fn totals(&self) -> Vec<String> {
        let mut lines = vec![format!("\n{}", style::out(self.headline(), Tone::Plain))];
        lines.extend(self.levels_in_words().map(|words| format!("Levels: {words}")));
        lines.extend(self.adequacy_in_words().map(|words| format!("Adequacy: {words}")));
        lines.extend(self.probes_off().map(|words| format!("Probes: {words}")));
        if !self.complete {
            lines.push(format!("Partial run: {}", self.results_out_of(self.scenarios)));
        }
        for scenario in self.stray_findings() {
            let (name, why) = (&scenario.name, scenario.headline().unwrap_or_default());
            lines.push(format!("For no requirement that counts: {name}: {why}"));
        }
        let remedy = "to drop one, put its line at the top of reqwalk.toml";
        lines.extend(
            self.failed_assumptions().map(|count| format!("Assumptions: {count}; {remedy}")),
        );
        let remedy = "`cargo reqwalk stubs [ID]` prints them as tests";
        lines.extend(
            self.suggestions_in_words().map(|words| format!("Suggestions: {words}; {remedy}")),
        );
        let awaiting = self.requirements.iter().filter(|row| row.awaits_review).count();
        lines.extend((awaiting > 0).then(|| {
            format!(
                "To review: {}, with `cargo reqwalk review` or `cargo reqwalk accept ID`",
                counted(awaiting, "requirement")
            )
        }));
        lines.extend(self.gates_in_words().map(|words| format!("Gate {words}")));
        if let Some(changes) = &self.changes {
            for ChangeList { name, ids, .. } in changes.lists() {
                lines.push(format!("{name}: {}", ids.join(", ")));
            }
            if changes.is_empty() {
                lines.push("Nothing has changed since the earlier report".to_owned());
            }
        }
        lines
    }

    /// Returns a shorter text than [`Self::table`], for a run of a few of a project's `total` scenarios.
    pub fn excerpt(&self, total: usize) -> String {
        let rows = &self.requirements;
        let mut text = if rows.is_empty() {
            String::new()
        } else {
            table_lines(rows, Detail::Whole).join("\n") + "\n\n"
        };
        text += &format!("Partial run: {}\n", self.results_out_of(total));
        text.extend(self.warning_lines().map(|line| line + "\n"));
        text + "`cargo reqwalk report` shows all requirements, and writes the reports."
    }
}

/// Returns a heading and a line for each requirement.
pub(super) fn table_lines<'a>(
    rows: impl IntoIterator<Item = &'a Row>,
    detail: Detail,
) -> Vec<String> {
    let rows = Vec::from_iter(rows);
    let widths = rows.iter().map(|row| row.id.chars().count());
    let width = widths.fold("Requirement".len(), usize::max).min(MAX_ID_WIDTH);
    // The fixed widths are those of "inconclusive", "Covered" and "generated".
    let line = |id: &str, status: &str, covered: &str, basis: &str, why: &str| {
        format!("{id:width$}  {status}  {covered:>7}  {basis:9}  {why}").trim_end().to_owned()
    };
    let mut lines = vec![line("Requirement", "Status      ", "Covered", "Basis", "")];
    for row in rows {
        let covered = match row.obligations {
            0 => "-".to_owned(),
            total => format!("{}/{total}", row.covered),
        };
        // A line for reqwalk.toml is to be pasted, so it stays whole.
        let shown = |why: &String| match row.drop_assumptions.contains(why) {
            true => why.clone(),
            false => shortened(why, MAX_REASON_LENGTH),
        };
        let mut remarks = row.reasons.iter().chain(&row.notes).map(shown).chain(suggestions(row));
        let is_whole = detail == Detail::Whole || row.status == Status::Failed;
        let first = remarks.next().unwrap_or_default();
        let first = if is_whole { first } else { shortened(&first, BRIEF_REASON_LENGTH) };
        let name = row.status.name();
        let status = style::out(name, tone(row.status)) + &" ".repeat(12 - name.len());
        lines.push(line(&row.id, &status, &covered, row.basis_name(), &first));
        lines.extend(
            remarks.filter(|_| is_whole).map(|remark| line("", &" ".repeat(12), "", "", &remark)),
        );
    }
    lines
}

fn tone(status: Status) -> Tone {
    match status {
        Status::Verified => Tone::Good,
        Status::Failed => Tone::Bad,
        Status::Undefined | Status::Inconclusive | Status::Partial => Tone::Warning,
        Status::Untested | Status::Waived => Tone::Plain,
    }
}

/// Returns a remark that counts a requirement's suggestions, and quotes one. That is the last with a
/// number, which is at a boundary, or else the last; the first is mostly the plain case, which its
/// tests are likely to have.
fn suggestions(row: &Row) -> Option<String> {
    let titles = row.suggestions.iter().map(|suggestion| &suggestion.title);
    let title = shortened(titles.max_by_key(|title| title.contains(char::is_numeric))?, 70);
    Some(match row.suggestions.len() {
        1 => format!("1 suggested case: {title}"),
        count => format!("{}, such as: {title}", counted(count, "suggested case")),
    })
}
