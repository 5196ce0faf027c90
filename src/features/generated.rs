//! The plan as feature files: one for each document, with a rule for each requirement.

use std::collections::BTreeMap;

use crate::files::GENERATED;
use crate::plan::{Entry, Plan, Test};
use crate::text::one_line;

/// The content of each file, by its path below the folder of generated features.
pub fn render(plan: &Plan) -> BTreeMap<String, String> {
    let tests = plan.tests_by_id();
    let mut documents: BTreeMap<&str, Vec<(&Entry, Vec<&Test>)>> = BTreeMap::new();
    for entry in &plan.entries {
        let id = &entry.requirement.id;
        let own = tests.get(id.as_str()).into_iter().flatten().copied();
        let generated = own.filter(|test| test.written_at.is_none() && test.requirements[0] == *id);
        documents
            .entry(&entry.requirement.document)
            .or_default()
            .push((entry, generated.collect()));
    }
    documents.retain(|_, entries| entries.iter().any(|(_, tests)| !tests.is_empty()));
    documents
        .iter()
        .map(|(name, entries)| (format!("{name}.feature"), feature(name, entries)))
        .collect()
}

fn feature(document: &str, entries: &[(&Entry, Vec<&Test>)]) -> String {
    let mut lines = vec![format!("{GENERATED}. To change it, change the requirements.")];
    let without: Vec<_> = entries.iter().filter(|(_, tests)| tests.is_empty()).collect();
    if !without.is_empty() {
        lines.push("#\n# No scenario is generated for:".to_owned());
        lines.extend(without.iter().map(|(entry, _)| {
            format!(
                "#   {}{}",
                entry.requirement.id,
                if entry.waiver.is_some() { " (waived)" } else { "" }
            )
        }));
    }
    lines.push(format!("\nFeature: {document}"));
    for (entry, tests) in entries.iter().filter(|(_, tests)| !tests.is_empty()) {
        lines.push(format!("\n  Rule: {}", entry.requirement.id));
        // The marker keeps a line that starts with "When" or "@" from being read as Gherkin.
        lines.extend(entry.requirement.text.lines().map(|line| format!("    > {line}")));
        for test in tests {
            lines.push(String::new());
            lines.extend(scenario(test).iter().map(|line| format!("    {line}")));
        }
    }
    lines.join("\n") + "\n"
}

pub fn scenario(test: &Test) -> Vec<String> {
    let tags: Vec<_> =
        test.requirements.iter().chain(&test.tags).map(|tag| format!("@{tag}")).collect();
    let mut lines = vec![tags.join(" "), format!("Scenario: {}", test.title)];
    let mut keyword = None;
    for step in &test.steps {
        let is_repeated = keyword.replace(step.keyword) == Some(step.keyword);
        lines.push(if is_repeated { format!("  And {}", step.text) } else { format!("  {step}") });
        let cell = |cell: &String| one_line(cell).replace('\\', "\\\\").replace('|', "\\|");
        let rows: Vec<Vec<_>> =
            step.table.iter().map(|row| row.iter().map(cell).collect()).collect();
        let width = |column: usize| {
            rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0).min(80)
        };
        let widths: Vec<_> = (0..rows.first().map_or(0, Vec::len)).map(width).collect();
        for row in &rows {
            let cells: Vec<_> =
                row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:width$}")).collect();
            lines.push(format!("    | {} |", cells.join(" | ")));
        }
    }
    lines
}
