//! The results as Cucumber's JSON: a feature for each document, and each scenario once.

use std::collections::HashSet;

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::status::Scenario;
use super::{Context, Report, Row, Status};
use crate::plan::{Step, Test, Verdict};
use crate::text::slug;

pub fn render(report: &Report, context: &Context) -> String {
    let (mut features, mut done) = (IndexMap::<&str, Vec<String>>::new(), HashSet::new());
    let concerned = report.requirements.iter().flat_map(|row| {
        row.scenarios.iter().filter(|own| own.concerns_it).map(move |own| (own, Some(row)))
    });
    for (scenario, row) in concerned
        .chain(report.other_scenarios.iter().map(|own| (own, None)))
        .filter(|(own, _)| done.insert(&own.name))
    {
        let test = context.test(scenario);
        let written = test
            .written_at
            .as_deref()
            .and_then(|own| own.rsplit_once(':'))
            .map(|(file, line)| (file, line.parse().unwrap_or(1)));
        let (file, line) =
            written.or(row.map(|own| (own.file.as_str(), own.line))).unwrap_or_default();
        let tags = test.requirements.iter().chain(&test.tags);
        features.entry(file).or_default().push(element(
            &test.name,
            &test.title,
            line,
            tags,
            steps(test, scenario, line),
        ));
    }
    // A dashboard knows only scenarios, and would otherwise show these as fine.
    let is_hidden = |row: &&Row| {
        matches!(row.status, Status::Partial | Status::Untested)
            && row
                .scenarios
                .iter()
                .all(|own| own.verdict == Some(Verdict::Passed) || !own.concerns_it)
    };
    for row in report.requirements.iter().filter(is_hidden) {
        let name = format!("{} is {}", row.id, row.status.name());
        let step = json!({"keyword": "* ", "name": row.reasons.join("; "), "line": row.line, "match": {}, "result": {"status": "pending"}});
        features.entry(&row.file).or_default().push(element(
            &name,
            &name,
            row.line,
            [&row.id].into_iter(),
            vec![step],
        ));
    }
    // Each element is text already, since a large suite as one tree of values would take gigabytes.
    let feature = |(file, elements): (&str, Vec<String>)| {
        let (id, file) = (json!(slug(file, 200)), json!(file));
        format!(
            r#"{{"uri":{file},"id":{id},"keyword":"Feature","name":{file},"description":"","line":1,"tags":[],"elements":[{}]}}"#,
            elements.join(",\n")
        )
    };
    format!("[{}]\n", features.into_iter().map(feature).collect::<Vec<_>>().join(",\n"))
}

fn element<'a>(
    id: &str,
    name: &str,
    line: usize,
    tags: impl Iterator<Item = &'a String>,
    steps: Vec<Value>,
) -> String {
    let tags: Vec<_> = tags.map(|own| json!({"name": format!("@{own}"), "line": line})).collect();
    let mut element = json!({"id": id, "keyword": "Scenario", "type": "scenario", "name": name, "description": "", "line": line, "tags": tags});
    element["steps"] = steps.into();
    element.to_string()
}

/// The step that the message names has the verdict, or else the first.
fn steps(test: &Test, scenario: &Scenario, line: usize) -> Vec<Value> {
    let first_line = scenario.message.lines().next().unwrap_or_default();
    let passed = scenario.message.lines().filter(|own| own.starts_with("  ok    ")).count();
    let is_named = |at: &usize| {
        test.steps.get(*at).is_some_and(|own| first_line.contains(&format!("\"{own}\"")))
    };
    let named = if first_line.is_empty() {
        None
    } else {
        [passed].into_iter().chain(0..test.steps.len()).find(is_named)
    };
    let stand_in = [Step::new(crate::plan::Keyword::Then, &test.title)];
    let step = |(at, step): (usize, &Step)| {
        let status = match (scenario.verdict, at.cmp(&named.unwrap_or(0))) {
            (Some(Verdict::Passed), _) => "passed",
            (Some(Verdict::Failed), order) if order.is_lt() => "passed",
            (Some(Verdict::Failed), order) if order.is_eq() => "failed",
            (Some(Verdict::Undefined), order) if order.is_eq() => "undefined",
            (Some(Verdict::Inconclusive), order) if order.is_eq() => "pending",
            _ => "skipped",
        };
        let mut own = json!({"keyword": format!("{:?} ", step.keyword), "name": step.text, "line": line, "match": {}, "result": {"status": status}});
        if !matches!(status, "passed" | "skipped") {
            own["result"]["error_message"] = json!(scenario.message);
        }
        if !step.table.is_empty() {
            own["rows"] = step.table.iter().map(|row| json!({"cells": row})).collect();
        }
        if let Some(docstring) = &step.docstring {
            own["doc_string"] = json!({"value": docstring, "line": line});
        }
        own
    };
    if test.steps.is_empty() { &stand_in[..] } else { &test.steps }
        .iter()
        .enumerate()
        .map(step)
        .collect()
}
