//! Checks against public documents and labels, which run when `REQWALK_CORPUS` names their folder.

use std::path::PathBuf;

use serde_json::Value;

use crate::support::*;

pub fn corpus() -> Option<PathBuf> {
    let folder = std::env::var_os("REQWALK_CORPUS").map(PathBuf::from);
    if folder.is_none() {
        eprintln!("skipped: REQWALK_CORPUS is not set");
    }
    folder
}

fn list(document: PathBuf) -> Vec<Value> {
    run(Project::empty().reqwalk_command().args(["list", "--json"]).arg(document)).ok().lines()
}

#[test]
fn themas_gives_the_papers_fourteen_cases() {
    let Some(corpus) = corpus() else { return };
    let listed = list(corpus.join("documents/markdown/themas.md"));
    assert!(
        listed.iter().map(|line| &line["scenarios"]).eq(&[2, 3, 0, 2, 3, 2, 0, 2]),
        "{listed:#?}"
    );
}

#[test]
fn real_documents_give_their_requirements_and_valid_features() {
    let Some(corpus) = corpus() else { return };
    for (document, count, first) in [
        ("csv/LC/docs__lc_FunctionalRequirements.csv", 63, "LC1000"),
        ("kiro/cc-sdd/specs__photo-albums-en__requirements.md", 30, "/1.1"),
        ("markdown/fprime/Health__docs__sdd.md", 7, "HTH-001"),
    ] {
        let project = Project::empty();
        let path = corpus.join("documents").join(document);
        project.write(
            &format!("requirements/spec.{}", path.extension().unwrap().display()),
            &std::fs::read_to_string(&path).unwrap(),
        );
        project.reqwalk(&["generate"]).ok();
        let listed = project.reqwalk(&["list", "--json"]).ok().lines();
        assert_eq!(listed.len(), count, "{document}");
        assert!(listed[0]["id"].as_str().unwrap().ends_with(first));

        let feature = gherkin::Feature::parse(
            project.read("features/generated/spec.feature"),
            Default::default(),
        )
        .unwrap();
        let scenarios: Vec<_> = feature.rules.iter().flat_map(|rule| &rule.scenarios).collect();
        // An end-to-end scenario counts for each of its requirements.
        let ids = scenarios.iter().flat_map(|own| &own.tags).filter(|&own| own != "assumed");
        assert_eq!(
            ids.count() as u64,
            listed.iter().map(|line| line["scenarios"].as_u64().unwrap()).sum::<u64>()
        );
        for step in scenarios.iter().flat_map(|scenario| &scenario.steps) {
            assert!(
                !step.value.to_lowercase().contains("shall")
                    && !step.value.contains("not the case"),
                "{step}"
            );
        }
    }
}

#[test]
fn each_tools_export_gives_as_many_requirements_as_it_has() {
    let Some(corpus) = corpus() else { return };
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
        let listed = list(corpus.join("documents").join(document));
        assert_eq!(listed.len(), count, "{document}");
        assert!(listed[0]["id"].as_str().unwrap().contains(first), "{document}");
    }
}

#[test]
fn real_documents_get_a_warning_only_for_a_demand_outside_their_requirements() {
    let Some(corpus) = corpus() else { return };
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
        let path = corpus.join("documents").join(document);
        let ran = run(Project::empty().reqwalk_command().arg("pickles").arg(path));
        assert_eq!(ran.err.matches("warning: ").count(), count, "{document}: {}", ran.err);
    }
}

#[test]
fn the_reader_meets_its_targets_on_the_development_set() {
    let Some(corpus) = corpus() else { return };
    let gold = corpus.join("conditionals/dev.jsonl");
    let labelled = Ran { out: std::fs::read_to_string(&gold).unwrap(), ..Ran::default() }.lines();
    let sentences: Vec<_> =
        labelled.iter().map(|record| record["text"].as_str().unwrap()).collect();
    let project = Project::empty();
    project.write(
        "read.jsonl",
        &crate::reader::read(&sentences)
            .iter()
            .map(|record| format!("{record}\n"))
            .collect::<String>(),
    );
    let scores = run(project
        .command("python3")
        .arg(corpus.join("conditionals/score.py"))
        .arg(gold)
        .arg("read.jsonl"))
    .ok()
    .lines()
    .remove(0);
    assert!(
        scores["right"].as_f64().unwrap() >= 0.82 && scores["label_f1"].as_f64().unwrap() >= 0.92,
        "{scores}"
    );
}
