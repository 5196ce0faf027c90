//! Results, their merging, and the reports.

use std::fs;

use crate::support::*;

#[test]
fn a_filtered_run_is_partial_and_an_older_run_does_not_fill_it_up() {
    let project = Project::lamp();
    project.test(&[]).ok();
    project.test(&["some_unit_test"]).ok().never_says("Requirement");
    assert_eq!(project.report()["complete"], true);

    project.test(&["the_door_is_not_open"]).ok().says("Partial run: results for 1 of 5 scenarios");
    project.reqwalk(&["report"]).ok();
    assert_eq!(project.statuses(), "L-1 partial, L-2 untested");
    let row = &project.report()["requirements"][0];
    assert_eq!([&row["covered"], &row["obligations"]], [1, 4]);
}

#[test]
fn results_of_older_text_do_not_count() {
    let project = Project::lamp();
    project.test(&[]).ok();
    for file in ["requirements/lamp.md", "reqwalk.lock"] {
        project.edit(file, "shall ring.", "must ring.");
    }
    project.reqwalk(&["report"]).exits(1).says("changed after the run");
    assert_eq!(project.statuses(), "L-1 verified, L-2 untested");
}

#[test]
fn a_run_of_older_code_is_not_reported() {
    let project = Project::lamp();
    project.test(&[]).ok();
    project.write("src/lib.rs", "this does not compile");
    project.reqwalk(&["report"]).exits(1).says("src/lib.rs changed").never_says("verified");
    assert!(!project.output().join("junit.xml").exists());
}

#[test]
fn machines_are_merged_by_the_name_of_their_run_and_the_worst_result_counts() {
    let project = Project::lamp();
    let machine = |folder: &str, run_name: &str, filter: &str, fault: &str| {
        run(project.test_command().arg(filter).env("REQWALK_RUN", run_name).env("FAULT", fault));
        fs::create_dir_all(project.path(folder)).unwrap();
        for run in fs::read_dir(project.output().join("results")).unwrap() {
            for file in fs::read_dir(run.unwrap().path()).unwrap().map(Result::unwrap) {
                fs::copy(file.path(), project.path(folder).join(file.file_name())).unwrap();
            }
        }
        fs::remove_dir_all(project.output()).unwrap();
    };
    machine("old", "6", "L-", "dead");
    machine("a", "7", "L-1", "dead");
    machine("b", "7", "L-2", "");
    machine("c", "7", "L-1", "");
    project.reqwalk(&["report", "old", "b", "c"]).ok();
    assert_eq!(project.statuses(), "L-1 verified, L-2 verified");
    project.reqwalk(&["report", "a", "b", "c"]).exits(1);
    assert_eq!(project.statuses(), "L-1 failed, L-2 verified");
    project.reqwalk(&["report", "old", "b"]).ok().says("1 other run").says("Partial run");
    run(project.reqwalk_command().args(["report", "a"]).env("REQWALK_RUN", "8"))
        .exits(2)
        .says("no results");
}

#[test]
fn a_scenario_that_aborts_the_process_has_failed() {
    let project = Project::lamp();
    project.test(&[]).ok();
    assert_ne!(
        run(project.test_command().arg("--test-threads=1").env("FAULT", "abort")).code,
        Some(0)
    );
    assert!(!project.output().join("report.json").exists(), "the last run's report is gone");
    project.reqwalk(&["report"]).exits(1).says("the process ended");
    assert_eq!(project.statuses(), "L-1 verified, L-2 failed");
}

#[test]
fn the_gate_wants_a_share_of_verified_requirements() {
    let project = Project::empty();
    project.require(&[("L-1", DOOR, DOOR_READING), ("L-2", "It shall be red.", "not conditional")]);
    project.write("reqwalk.toml", "gate.verified = 0.51");
    project.test(&[]).exits(101).says("Gate not met: 50 % verified, at least 51 % wanted");
    project.test(&["L-1::the_room"]).ok();
    project.reqwalk(&["report"]).exits(1);
    project.write("reqwalk.toml", "gate.verified = 0.5");
    project.test(&[]).ok();
    project.reqwalk(&["report"]).ok();
}

#[test]
fn json_and_junit_say_what_the_table_says_in_the_same_bytes_each_time() {
    let project = Project::empty();
    let odd = "It shall keep a < b & \"c\" ]]>.";
    project.require(&[
        ("L-1", DOOR, DOOR_READING),
        ("L-2", BELL, BELL_READING),
        ("L-3", odd, "not conditional"),
    ]);
    let reports = || {
        run(project.test_command().env("FAULT", "dead")).exits(101);
        ["report.json", "junit.xml"]
            .map(|file| fs::read_to_string(project.output().join(file)).unwrap())
    };
    let [json, xml] = reports();
    assert_eq!(reports(), [json.clone(), xml.clone()]);
    assert_eq!(project.reqwalk(&["report", "--json"]).exits(1).out, json);

    let xml = roxmltree::Document::parse(&xml).unwrap();
    let cases: Vec<_> = xml.descendants().filter(|node| node.has_tag_name("testcase")).collect();
    let child =
        |case: usize, name: &str| cases[case].children().find(|child| child.has_tag_name(name));
    assert!(child(0, "failure").unwrap().text().unwrap().contains("the lamp is wrong"));
    assert!(["failure", "error", "skipped"].iter().all(|name| child(1, name).is_none()));
    assert_eq!(child(2, "skipped").unwrap().text(), Some(odd));
}
