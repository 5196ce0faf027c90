//! The report as JUnit XML: a suite for each document, and a case for each requirement.

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::{Report, Row, Status};

pub fn render(report: &Report) -> String {
    let mut junit = quick_junit::Report::new("requirements");
    for rows in report.requirements.chunk_by(|a, b| a.file == b.file) {
        let mut suite = TestSuite::new(&rows[0].file);
        suite.add_test_cases(rows.iter().map(|row| case(row, report)));
        junit.add_test_suite(suite);
    }
    let stray = |own: &super::Scenario| {
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
        status.set_description(own.message.as_str());
        TestCase::new(&own.name, status)
    };
    if report.stray_troubles().next().is_some() {
        let mut suite = TestSuite::new("other scenarios");
        suite.add_test_cases(report.stray_troubles().map(stray));
        junit.add_test_suite(suite);
    }
    if !report.warnings.is_empty() {
        let mut suite = TestSuite::new("warnings");
        suite.set_system_err(report.warnings.join("\n"));
        junit.add_test_suite(suite);
    }
    junit.to_string().expect("writing to memory does not fail")
}

/// Only a verified requirement is a success.
fn case(row: &Row, report: &Report) -> TestCase {
    let mut status = match row.status {
        Status::Verified => TestCaseStatus::success(),
        Status::Failed => TestCaseStatus::non_success(NonSuccessKind::Failure),
        Status::Undefined if !report.ignores_undefined => {
            TestCaseStatus::non_success(NonSuccessKind::Error)
        }
        Status::Inconclusive if !report.ignores_inconclusive => {
            TestCaseStatus::non_success(NonSuccessKind::Error)
        }
        _ => TestCaseStatus::skipped(),
    };
    let messages = row.scenarios.iter().filter(|scenario| !scenario.message.is_empty());
    let messages: String =
        messages.map(|scenario| format!("\n\n{}\n{}", scenario.name, scenario.message)).collect();
    status.set_message(format!("{}: {}", row.status.name(), row.reasons.join("; ")));
    status.set_description(format!("{}{messages}", row.text));
    let mut case = TestCase::new(&row.id, status);
    case.set_classname(&row.file);
    case.add_property(("status", row.status.name().as_str()));
    case.add_property(("covered", format!("{}/{}", row.covered, row.obligations).as_str()));
    case
}
