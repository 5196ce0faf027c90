//! Hand-written feature files beside the generated ones.

use crate::support::*;

fn with_feature(feature: &str) -> Project {
    let project = Project::empty();
    project.require(&[
        ("L-1", DOOR, DOOR_READING),
        ("L-2", "The meter shall add up.", "not conditional"),
    ]);
    project.write("features/meter.feature", feature);
    project
}

const SUM: &str = "Feature: meter\n@L-2\nScenario: sum\nGiven I add 2\nThen the total is 2\n";

#[test]
fn backgrounds_rules_outlines_tables_and_hooks_are_honoured() {
    let project = with_feature(
        r#"@logged
Feature: meter
  Background:
    Given I add 1

  Scenario: for no requirement
    Then the total is 1

  @L-2
  Rule: sums
    Background:
      Given I add 10

    Scenario Outline: a table
      Given I add these
        | <a> | 3 |
      And I add these
        """
        <a> 4
        """
      Then the total is <total>

      Examples:
        | a | total |
        | 1 | 20    |
      @hundred
      Examples:
        | a | total |
        | 2 | 122   |
"#,
    );
    project
        .test(&[])
        .ok()
        .says("6 passed")
        .says("L-2::a_table_2_122")
        .says("meter::for_no_requirement");
    assert_eq!(project.statuses(), "L-1 verified, L-2 verified");
    assert_eq!(project.read("log").matches("failed false").count(), 3);

    project.edit("features/meter.feature", "122", "123");
    project.test(&[]).exits(101).says("features/meter.feature:14");
    assert!(project.read("log").contains("after a table (2, 123): failed true"));
    assert_eq!(project.statuses(), "L-1 verified, L-2 failed");
}

#[test]
fn a_failing_hook_fails_the_scenario() {
    run(with_feature(SUM).test_command().env("FAULT", "hook"))
        .exits(101)
        .says("an after hook failed: the hook broke")
        .says("0 passed");
}

#[test]
fn a_serial_scenario_runs_alone() {
    let scenario = |n: usize| {
        format!(
            "{}\nScenario: s{n}\nGiven I work as {}\n",
            ["", "@serial"][n % 2],
            ["shared", "serial"][n % 2]
        )
    };
    let project =
        with_feature(&format!("Feature: work\n{}", (0..8).map(scenario).collect::<String>()));
    project.test(&["--test-threads", "8"]).ok();
    let mut running = Vec::new();
    for line in project.read("log").lines() {
        match line.split_once(' ').unwrap() {
            ("start", name) => running.push(name.to_owned()),
            _ => drop(running.pop()),
        }
        assert!(running.len() < 2 || !running.contains(&"serial".to_owned()), "{running:?}");
    }
}

#[test]
fn a_scenario_that_shows_nothing_verifies_nothing() {
    for (steps, message, status) in [
        ("", "has no steps", "undefined"),
        ("Given this is not written", "is not written yet", "undefined"),
        ("Given this is twice defined", "is ambiguous", "failed"),
    ] {
        let project = with_feature(&format!(
            "Feature: f\nBackground:\nGiven I add 1\n@L-2\nScenario: s\n{steps}\n"
        ));
        project.test(&[]).exits(101).says(message);
        assert_eq!(project.statuses(), format!("L-1 verified, L-2 {status}"));
    }
}

#[test]
fn a_reworded_requirement_is_partial_until_it_is_accepted() {
    let project = with_feature(SUM);
    // It is not forgotten while no requirement has the ID.
    project.edit("requirements/lamp.md", "L-2", "L-9");
    project.write("reqwalk.toml", "other_tags = ['L-']");
    project.reqwalk(&["generate"]).ok();
    project.edit(
        "requirements/lamp.md",
        "L-9: The meter shall add up",
        "L-2: The meter shall multiply",
    );
    project.reqwalk(&["generate"]).ok().says("reworded");
    project.test(&[]).ok();
    assert_eq!(project.statuses(), "L-1 verified, L-2 partial");
    assert_eq!(project.report()["requirements"][1]["scenarios"][0]["suspect"], true);
    project.reqwalk(&["explain", "L-2"]).says("written for \"The meter shall add up.\"");
    project.reqwalk(&["accept", "L-2"]).ok();
    project.test(&[]).ok();
    assert_eq!(project.statuses(), "L-1 verified, L-2 verified");
}

#[test]
fn a_sentence_without_a_test_leaves_its_requirement_partial() {
    let project = with_feature(SUM);
    project.edit(
        "requirements/lamp.md",
        "be lit.",
        "be lit. The meter shall add up. Note: it is a joke.",
    );
    project.test(&[]).ok().says("no scenario tests \"The meter shall add up.\"").never_says("joke");
    assert_eq!(project.statuses(), "L-1 partial, L-2 verified");
    project.edit("features/meter.feature", "@L-2", "@L-1 @L-3");
    project.test(&[]).exits(2).says("no requirement has the ID in the tag @L-3");
    project.edit("features/meter.feature", "@L-3", "@JIRA-7 @slow @E2E");
    project.test(&[]).exits(2).says("other_tags = [\"JIRA-\"]");
    project.write("reqwalk.toml", "other_tags = ['JIRA-']");
    project.test(&[]).ok();
    assert_eq!(project.statuses(), "L-1 verified, L-2 untested");
}

#[test]
fn bad_gherkin_is_shown_with_its_line() {
    for (feature, message, line) in [
        ("Feature: f\nScenario: s\nGiven x\nWhne y\n", "not valid Gherkin", 4),
        ("Feature: f\nScenario: s\ngiven x\nThen y\n", "not a step", 2),
        ("Feature: f\nBackground:\nGven x\nScenario: s\nThen y\n", "not a step", 2),
        ("Feature: f\nSenario: s\nThen y\n", "not a step", 1),
        ("Feature: f\nScenario Outline: s\nGiven <x>\n", "no examples", 2),
        (
            "Feature: f\nScenario Outline: s\nGiven <x>\nExamples:\n| y |\n| 1 |\n",
            "no column for <x>",
            4,
        ),
        ("Feature: f\nScenario Outline: s\nGiven <x>\nExamples:\n| x |\n", "no rows", 4),
    ] {
        with_feature(feature)
            .reqwalk(&["list"])
            .exits(2)
            .says(message)
            .says(&format!("features/meter.feature:{line}"));
    }
}

#[test]
fn rewording_given_when_then_makes_a_scenario_suspect_too() {
    let project = Project::empty();
    project.write(
        "requirements/a.md",
        "- G-1: Given the lid is shut, when it rains, then the lid is wet.\n",
    );
    project.reqwalk(&["generate"]).ok();
    project.write("features/a.feature", "Feature: a\n@G-1\nScenario: s\nGiven I add 1\n");
    project.reqwalk(&["generate"]).ok().never_says("suspect");
    project.edit("requirements/a.md", "wet", "dry");
    for _ in 0..2 {
        project.reqwalk(&["generate"]).ok().says("suspect");
    }
    project.reqwalk(&["accept", "G-1"]).ok();
    project.reqwalk(&["generate", "--check"]).ok().never_says("suspect");
}
