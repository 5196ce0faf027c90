//! Checks against the corpus: public documents and labels, in the folder that `REQWALK_CORPUS` names.

use std::path::PathBuf;

use serde_json::Value;

use crate::support::*;

/// Returns the path of a file or folder of the corpus.
pub fn corpus(path: &str) -> PathBuf {
    let folder = std::env::var_os("REQWALK_CORPUS").map(PathBuf::from).filter(|path| path.is_dir());
    folder.expect("this test needs REQWALK_CORPUS to name the folder of the corpus").join(path)
}

fn list(document: PathBuf) -> Vec<Value> {
    run(Project::empty().reqwalk_command().args(["list", "--json"]).arg(document)).ok().lines()
}

#[test]
#[ignore = "needs REQWALK_CORPUS"]
fn themas_gives_the_papers_fourteen_cases() {
    let listed = list(corpus("documents/markdown/themas.md"));
    assert!(
        listed.iter().map(|line| &line["scenarios"]).eq(&[2, 3, 0, 2, 3, 2, 0, 2]),
        "{listed:#?}"
    );
}

/// The counts are those of duvet, and of the directives.
#[test]
#[ignore = "needs REQWALK_CORPUS"]
fn an_rfc_and_needs_give_as_many_requirements_as_their_own_tools() {
    let count = |document| list(corpus("documents").join(document)).len();
    assert_eq!(["rfc/rfc9114.txt", "needs/kvs.rst"].map(count), [239, 35]);
}

#[test]
#[ignore = "needs REQWALK_CORPUS"]
fn real_documents_give_their_requirements_and_valid_features() {
    // A requirement that is played out also has its sequences, which no feature file shows.
    for (document, count, played, first) in [
        ("csv/LC/docs__lc_FunctionalRequirements.csv", 63, 0, "LC1000"),
        ("kiro/cc-sdd/specs__photo-albums-en__requirements.md", 30, 2, "/1.1"),
        ("markdown/fprime/Health__docs__sdd.md", 7, 0, "HTH-001"),
    ] {
        let path = corpus("documents").join(document);
        let file = format!("requirements/spec.{}", path.extension().unwrap().display());
        let project = Project::with_file(&file, &std::fs::read_to_string(&path).unwrap());
        project.reqwalk(&["generate"]).ok();
        let listed = project.list();
        assert_eq!(listed.len(), count, "{document}");
        assert!(listed[0]["id"].as_str().unwrap().ends_with(first));

        let feature = parse_feature(&project.read("features/generated/spec.feature"));
        let scenarios: Vec<_> = feature.rules.iter().flat_map(|rule| &rule.scenarios).collect();
        // An end-to-end scenario counts for each of its requirements.
        let ids =
            scenarios.iter().flat_map(|scenario| &scenario.tags).filter(|&tag| tag != "assumed");
        let counts = listed.iter().map(|line| line["scenarios"].as_u64().unwrap());
        assert_eq!(ids.count() as u64 + played, counts.sum::<u64>(), "{document}");
        for step in scenarios.iter().flat_map(|scenario| &scenario.steps) {
            let text = step.value.to_lowercase();
            assert!(!text.contains("shall") && !text.contains("not the case"), "{step}");
        }
    }
}

#[test]
#[ignore = "needs REQWALK_CORPUS"]
fn each_tools_export_gives_as_many_requirements_as_it_has() {
    for (document, count, first) in [
        ("openfasttrace/ankaios/grpc__doc__swdesign__README.md", 44, "swdd~"),
        ("strictdoc/reqmgmt/docs__software_requirements__semaphore.sdoc", 20, "ZEP-SRS-5-1"),
        ("openspec/OpenSpec/specs__cli-list__spec.md", 7, "command-execution"),
        ("doorstop/pyserv", 5, "TUI_001"),
        ("reqif/reqif/SparxSystems_Enterprise_Architect_8.0__01_example__sample.reqif", 3, "R001"),
        (
            "reqif/reqif/examples__04_convert_reqif_to_json__sample_polarion_reqifz.reqifz",
            1,
            "LOREM-818",
        ),
        ("xlsx/reqif/examples__10_excel_convert_excel_to_reqif__input.xlsx", 6, "/1"),
        ("xlsx/strictdoc/import__01_import_basic_e2e__input.xlsx", 2, "A-1"),
    ] {
        let listed = list(corpus("documents").join(document));
        assert_eq!(listed.len(), count, "{document}");
        assert!(listed[0]["id"].as_str().unwrap().contains(first), "{document}");
    }
}

#[test]
#[ignore = "needs REQWALK_CORPUS"]
fn real_documents_get_a_warning_only_for_a_demand_outside_their_requirements() {
    for (document, count) in [
        ("csv", 0),
        ("kiro", 0),
        ("doorstop", 0),
        ("markdown/fprime", 0),
        ("markdown/spec", 1),
        ("openfasttrace", 2),
        ("openspec", 1),
        ("speckit/awesome-claude-code-status-line", 0),
        ("strictdoc/reqmgmt", 0),
    ] {
        // This command reads the documents, but none of their sentences.
        let path = corpus("documents").join(document);
        let ran = run(Project::empty().reqwalk_command().arg("pickles").arg(path));
        assert_eq!(ran.err.matches("warning: ").count(), count, "{document}: {}", ran.err);
    }
}

#[test]
#[ignore = "needs REQWALK_CORPUS"]
fn the_reader_meets_its_targets_on_the_development_set() {
    let gold = corpus("conditionals/dev.jsonl");
    let labelled = Ran { out: std::fs::read_to_string(&gold).unwrap(), ..Ran::default() }.lines();
    let sentences: Vec<_> =
        labelled.iter().map(|record| record["text"].as_str().unwrap()).collect();
    let project = Project::empty();
    let records = crate::reader::read(&sentences);
    project.write(
        "read.jsonl",
        &String::from_iter(records.iter().map(|record| format!("{record}\n"))),
    );
    let arguments = [corpus("conditionals/score.py"), gold, "read.jsonl".into()];
    let scores = &run(project.command("python3").args(arguments)).ok().lines()[0];
    let [right, label_f1] = ["right", "label_f1"].map(|key| scores[key].as_f64().unwrap());
    assert!(right >= 0.82 && label_f1 >= 0.92, "{scores}");
}

#[test]
#[ignore = "needs REQWALK_CORPUS"]
fn the_examples_of_the_authors_of_pickles_reach_every_switch() {
    let published = |file: &str| std::fs::read_to_string(corpus("pickles").join(file)).unwrap();
    let project = Project::empty();
    project.write("requirements/satellite.pickles", &published("satellite.pickles"));
    project.write("requirements/detectors.pickles", &published("detectors_spec.pickles"));
    project
        .reqwalk(&["check"])
        .exits(2)
        .says("detectors.pickles:4:")
        .says("did you mean \"length position\"?");
    project.edit("requirements/detectors.pickles", "lenght", "length");
    project.reqwalk(&["check"]).ok().never_says("undecided");
    // It would exit with 1 for a switch that is neither taken nor unreachable.
    let tests = project.reqwalk(&["pickles"]).ok().out;
    assert_eq!(tests.matches("its switches, after another scenario").count(), 3);
    let listed = project.list();
    assert!(listed.len() == 7 && listed.iter().all(|line| line["scenarios"] != 0));
    project.reqwalk(&["pickles", "--suite", "thorough"]).ok();
    let smoke = project.reqwalk(&["pickles", "--suite", "smoke"]);
    assert_eq!(smoke.never_says("smallest").out.matches("\nWhen").count(), 7);
}
