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
    project.reqwalk(&["report"]).exits(1).says("the process ended while");
    // Probes run last, so those of the scenarios that passed never did.
    assert_eq!(project.statuses(), "L-1 partial, L-2 failed");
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
fn a_should_has_a_gate_of_its_own_and_a_rejected_requirement_has_none() {
    let project = Project::empty();
    project
        .require(&[("L-1", DOOR, DOOR_READING), ("L-2", "It SHOULD be red.", "not conditional")]);
    project.write(
        "requirements/old.csv",
        "ID,Text,Status\nL-3,\"If it rains, it shall ring.\",Rejected\n",
    );
    project.write("reqwalk.toml", "gate.verified = 1.0");
    project
        .test(&[])
        .ok()
        .says("MUST 1 of 1 verified, SHOULD 0 of 1 verified")
        .says("its status is Rejected");
    assert_eq!(project.statuses(), "L-1 verified, L-2 untested, L-3 waived");
    assert_eq!(project.report()["requirements"][1]["level"], "should");
    project.append("reqwalk.toml", "\ngate.should = 0.5");
    project.test(&[]).exits(101).says("for SHOULD not met: 0 % verified");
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
        project.test_with_fault("dead").exits(101);
        ["report.json", "junit.xml"].map(|file| project.exported(file))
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

/// Gives the project a green run of its own binary, which `report` accepts.
fn green(project: Project) -> Project {
    project.cargo_test().ok();
    project.reqwalk(&["report"]).ok();
    project
}

#[test]
fn a_change_to_anything_that_the_tests_are_built_from_makes_their_run_stale() {
    let project = Project::lamp().with_lamp_steps();
    let package = |name: &str| format!("[package]\nname = '{name}'\nedition = '2024'\n");
    project.append("Cargo.toml", "\n[dependencies.near]\npath = 'near'\n");
    project.write("near/Cargo.toml", &(package("near") + "[dependencies]\nfar.path = '../far'\n"));
    project.write("far/Cargo.toml", &package("far"));
    let code = [
        ("src/lib.rs", "mod part; pub const A: u8 = include!(\"../data/a limit.in\");"),
        ("src/part.rs", ""),
        ("data/a limit.in", "1"),
        ("data/watched.txt", ""),
        ("build.rs", "fn main() { println!(\"cargo::rerun-if-changed=data/watched.txt\") }"),
        ("near/src/lib.rs", ""),
        ("far/src/lib.rs", "pub const B: &str = include_str!(\"b.txt\");"),
        ("far/src/b.txt", ""),
    ];
    code.iter().for_each(|(file, content)| project.write(file, content));
    let project = green(project);
    let is_stale =
        |why: String| project.reqwalk(&["report"]).exits(1).says(&why).never_says("verified");

    for file in code.map(|(file, _)| file).into_iter().chain(["Cargo.toml", "far/Cargo.toml"]) {
        let (path, name) = (project.path(file), file.rsplit('/').next().unwrap());
        let (content, time) = (project.read(file), path.metadata().unwrap().modified().unwrap());
        project.append(file, "\n");
        is_stale(format!("{name} changed"));
        if name != "Cargo.toml" && file != "src/lib.rs" {
            fs::remove_file(&path).unwrap();
            is_stale(name.to_owned());
        }
        project.write(file, &content);
        fs::File::options().write(true).open(path).unwrap().set_modified(time).unwrap();
        project.reqwalk(&["report"]).ok();
    }
    for unread in ["notes.txt", "data/other.in", "src/.lib.rs.swp", "far/tests/far.rs"] {
        project.write(unread, "");
    }
    project.reqwalk(&["report"]).ok();
}

#[test]
fn a_run_that_bad_input_stopped_is_the_last_run() {
    let project = Project::lamp();
    let bad_seed = ("x", "", "REQWALK_SEED is not a whole number");
    for (seed, settings, message) in [bad_seed, ("1", "logik = 1", "logik")] {
        project.test(&[]).ok();
        project.write("reqwalk.toml", settings);
        let refused = run(project.test_command().env("REQWALK_SEED", seed)).exits(2);
        refused.says(message).never_says("running");
        assert!(!project.output().join("report.json").exists());
        project.write("reqwalk.toml", "");
        project.reqwalk(&["report"]).exits(1).says(message).never_says("verified");
    }
    project.test(&[]).ok();
    project.reqwalk(&["report"]).ok();
}

#[test]
fn a_run_from_another_target_folder_is_the_last_run() {
    let project = Project::lamp();
    project.test(&[]).ok();
    // As `--target-dir` and `build.build-dir` would place it, without building all again.
    let binary = project.path("elsewhere/debug/deps/lamp");
    fs::create_dir_all(binary.parent().unwrap()).unwrap();
    // A file that this process had open for writing could not be run while another test forks.
    run(project.command("cp").arg(project.test_command().get_program()).arg(&binary)).ok();
    run(project.command(&binary).env("FAULT", "dead")).exits(101);
    assert!(!project.output().join("report.json").exists());
    project.reqwalk(&["report"]).exits(1);
    assert_eq!(project.statuses(), "L-1 failed, L-2 verified");

    fs::remove_dir_all(project.path("elsewhere")).unwrap();
    project.reqwalk(&["report"]).exits(1).says("are gone").never_says("verified");
}

#[test]
#[ignore = "needs cargo-nextest"]
fn a_run_from_an_archive_outlasts_its_folder() {
    require_nextest();
    let project = Project::lamp().with_lamp_steps();
    let (project, archive) = (green(project), ["--archive-file", "tests.tar.zst"]);
    project.cargo(&[&["nextest", "archive", "--test", "requirements"], &archive[..]].concat()).ok();
    let mut nextest = project.command(env!("CARGO"));
    run(nextest.args(["nextest", "run", "--no-fail-fast"]).args(archive).env("FAULT", "dead"))
        .exits(100);
    project.reqwalk(&["report"]).exits(1);
    assert_eq!(project.statuses(), "L-1 failed, L-2 verified");
}

#[test]
fn the_run_of_another_checkout_in_the_same_target_folder_does_not_count() {
    let (project, other) = (Project::lamp(), Project::lamp());
    other.write("Cargo.toml", &project.read("Cargo.toml"));
    project.test_with_fault("dead").exits(101);
    other.test(&[]).ok();
    project.reqwalk(&["report"]).exits(1);
    assert_eq!(project.statuses(), "L-1 failed, L-2 verified");
}

#[test]
fn results_of_two_commits_are_not_one_run() {
    let project = Project::lamp();
    project.git("init");
    for (filter, message) in [("L-1", "one"), ("L-2", "two")] {
        project.git(&format!("commit --allow-empty -m {message}"));
        run(project.test_command().arg(filter).env("REQWALK_RUN", "7")).ok();
    }
    project.reqwalk(&["report"]).exits(1).says("results of the commits").never_says("verified");
}
