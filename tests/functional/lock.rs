//! The lock, corrections, waivers and acceptance.

use crate::support::*;

#[test]
fn the_model_reads_only_what_is_new_and_changes_no_locked_reading_unasked() {
    let project = Project::empty();
    let older_model = "if [the door | is ajar] then [the lamp | is lit]";
    project.require(&[("L-1", DOOR, older_model)]);
    project.append("requirements/lamp.md", &format!("- L-2: {BELL}\n"));
    project.reqwalk(&["generate"]).ok().says("reading 1 sentence ");
    assert!(
        project.read("reqwalk.lock").contains(older_model)
            && project.read("reqwalk.lock").contains(BELL_READING)
    );

    project.edit("requirements/lamp.md", "L-2", "L-9");
    project.reqwalk(&["generate"]).ok().never_says("reading");
    project.reqwalk(&["generate", "--reread", "--check"]).exits(1);
    project.reqwalk(&["generate", "--reread"]).ok().says("reading 2 sentences");
    assert!(project.read("reqwalk.lock").contains(DOOR_READING));
}

#[test]
fn what_explain_prints_is_a_correction_until_its_sentence_changes() {
    let project = Project::empty();
    project.require(&[(
        "L-1",
        "If \"on\" is set in C:\\\\x, it shall run.",
        r#"if ["on" | is set] then [it | shows "x"]"#,
    )]);
    project.edit("reqwalk.lock", "C:\\\\\\\\x", "C:\\\\x");
    let explained = project
        .reqwalk(&["explain", "l-1"])
        .ok()
        .says("\"on\" is set (state)")
        .says("Scenario:")
        .out;
    let lines = &explained[explained.find("requirement.\"L-1\"").unwrap()..];
    assert_eq!(lines.trim().lines().count(), 2);
    project.write("reqwalk.toml", &lines.replace("[it | shows", "[the pump | shall not show"));
    project.reqwalk(&["generate"]).ok().never_says("reading");
    assert!(
        project
            .read("features/generated/lamp.feature")
            .contains("Then the pump does not show \"x\"")
    );

    project.edit("requirements/lamp.md", "run", "stop");
    project
        .reqwalk(&["generate"])
        .exits(2)
        .says("no longer has")
        .says("reqwalk.toml:1")
        .says("lamp.md:3");
}

#[test]
fn a_doubtful_reading_is_partial_until_it_is_accepted() {
    let project = Project::lamp();
    project.append("reqwalk.lock", "doubt = 'the model is unsure'\n");
    project.reqwalk(&["generate"]).ok().says("to review: L-2: the model is unsure");
    project.test(&[]).ok().says("cargo reqwalk accept");
    assert_eq!(project.statuses(), "L-1 verified, L-2 partial");
    project.reqwalk(&["accept", "L-2", "L-7"]).exits(2).says("no requirement has the ID L-7");
    project.reqwalk(&["accept", "L-2"]).ok();
    project.test(&[]).ok();
    assert_eq!(project.statuses(), "L-1 verified, L-2 verified");

    project.edit("requirements/lamp.md", "shall ring", "shall chime");
    project.reqwalk(&["generate"]).ok();
    assert!(!project.read("reqwalk.lock").contains("accepted"));
}

#[test]
fn a_waived_requirement_has_its_reason_and_no_scenario() {
    let project = Project::lamp();
    project.write(
        "reqwalk.toml",
        "version = 1\ngate.verified = 1\n[requirement.L-2]\nwaived = 'no bell is fitted'",
    );
    project.test(&[]).ok().says("running 3 tests").says("no bell is fitted");
    assert_eq!(project.statuses(), "L-1 verified, L-2 waived");
}

#[test]
fn a_fault_in_a_stored_file_is_shown_with_its_line() {
    let correction = format!("\nrequirement.L-2.correct.{BELL:?} = 'if [a | is on] [b | runs]'");
    for (file, content, message, line) in [
        ("reqwalk.toml", "\nlogik = 'implication'", "unknown field `logik`", 2),
        ("reqwalk.toml", "cases = 'some'", "expected one of `minimal`", 1),
        ("reqwalk.toml", "\n\ngate.verified = 90", "share from 0 to 1", 3),
        ("reqwalk.toml", "requirement.L-1.waived = ' '", "no reason", 1),
        (
            "reqwalk.toml",
            "\n[requirement.L-3]\nlogic = 'implication'",
            "no requirement has the ID L-3",
            2,
        ),
        ("reqwalk.toml", &correction, "expected `and`, `or` or `then`", 2),
        ("reqwalk.toml", "version = 2\nfuture = true", "format version 2", 1),
        ("reqwalk.lock", "version = 2\nfuture = true", "format version 2", 1),
        ("reqwalk.lock", "version = 1\n<<<<<<< HEAD\n", "merge conflict", 2),
    ] {
        let project = Project::lamp();
        project.write(file, content);
        project
            .reqwalk(&["generate"])
            .exits(2)
            .says(message)
            .says(&format!("{file}:{line}\n"))
            .says("help: ");
    }
}
