//! A project's own model, and what a change of model does to a lock.

use std::path::Path;

use crate::support::*;

const SENTENCE: &str = "If the lid is open, the mill shall stop.";
const READING: &str = "if [the lid | is open] then [the mill | stops]";

fn mill() -> Project {
    let project = Project::empty();
    project.write("requirements/mill.txt", &format!("M-1: {SENTENCE}\n"));
    project
}

fn shipped(file: &str) -> Vec<u8> {
    std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("models/weights").join(file)).unwrap()
}

fn with_model(tokenizer: &[u8], weights: &[u8]) -> Project {
    let project = mill();
    project.write("reqwalk.toml", "\nmodel = \"our model\"\n");
    std::fs::create_dir(project.path("our model")).unwrap();
    std::fs::write(project.path("our model/tokenizer.json"), tokenizer).unwrap();
    std::fs::write(project.path("our model/reader.safetensors"), weights).unwrap();
    project
}

#[test]
fn the_model_that_the_settings_name_does_the_reading() {
    // To this model "if" is "unless", and "unless" is "if".
    let mut tokenizer: serde_json::Value =
        serde_json::from_slice(&shipped("tokenizer.json")).unwrap();
    let vocabulary = &mut tokenizer["model"]["vocab"];
    (vocabulary["if"], vocabulary["unless"]) =
        (vocabulary["unless"].clone(), vocabulary["if"].clone());
    let project = with_model(tokenizer.to_string().as_bytes(), &shipped("reader.safetensors"));
    project.reqwalk(&["generate"]).ok();
    assert!(project.read("reqwalk.lock").contains("if not [the lid | is open] then"));
}

#[test]
fn a_broken_model_is_refused_with_its_line_and_cause() {
    let (tokenizer, weights) = (shipped("tokenizer.json"), shipped("reader.safetensors"));
    let replaced = |bytes: &[u8], old: &str, new: &str| {
        let at = bytes.windows(old.len()).position(|own| own == old.as_bytes()).unwrap();
        [&bytes[..at], new.as_bytes(), &bytes[at + old.len()..]].concat()
    };
    let missing = mill();
    missing.write("reqwalk.toml", "\nmodel = \"our model\"\n");
    for (project, cause) in [
        (missing, "tokenizer.json: "),
        (with_model(b"{", &weights), "tokenizer.json: "),
        (with_model(&tokenizer, &weights[..1000]), "reader.safetensors: "),
        (with_model(&tokenizer, &replaced(&weights, "roles.bias", "rules.bias")), "roles.bias"),
        (with_model(&replaced(&tokenizer, "\"the\":", "\"thee!\":7,\"the\":"), &weights), "shape"),
    ] {
        let ran = project.reqwalk(&["generate"]);
        assert_eq!(ran.code, Some(2), "{}", ran.err);
        assert!(ran.err.contains("reqwalk.toml:2") && ran.err.contains(cause), "{}", ran.err);
    }
}

#[test]
fn a_lock_keeps_an_earlier_models_reading_and_rereading_shows_the_difference() {
    let earlier = "if [the lid is | open] then [the mill | stops]";
    let project = mill();
    project.reqwalk(&["generate"]).ok();
    project.write("reqwalk.lock", &project.read("reqwalk.lock").replace(READING, earlier));
    project.reqwalk(&["generate"]).ok();
    let lock = project.read("reqwalk.lock");
    assert!(lock.contains(earlier));

    let difference = format!(
        "read differently: M-1 (requirements/mill.txt:1): {SENTENCE}\n  - {earlier}\n  + {READING}\n"
    );
    let shown = project.reqwalk(&["generate", "--reread", "--check"]);
    assert!(shown.code == Some(1) && shown.out.starts_with(&difference), "{}", shown.out);
    assert_eq!(project.read("reqwalk.lock"), lock);

    assert!(project.reqwalk(&["generate", "--reread"]).ok().out.starts_with(&difference));
    assert!(project.read("reqwalk.lock").contains(READING));
    assert!(
        !project.reqwalk(&["generate", "--reread", "--check"]).ok().out.contains("differently")
    );
}
