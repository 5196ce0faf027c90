//! `init`, `steps` and build scripts, with Cargo itself.

use crate::support::*;

#[test]
fn init_gives_a_green_test_without_candle_and_can_be_run_again() {
    let project = Project::empty();
    project.reqwalk(&["init", "--path", CHECKOUT]).ok();
    let manifest = project.read("Cargo.toml");
    project.reqwalk(&["init", "--path", CHECKOUT]).ok().says("kept tests/requirements.rs");
    assert_eq!(project.read("Cargo.toml"), manifest);
    let project = project.with_harness();
    project.reqwalk(&["generate"]).ok();
    project.cargo(&["test"]).ok().says("1 requirement: 1 verified").never_says("warning");
    project.cargo(&["tree"]).ok().says("reqwalk-harness").never_says("candle");
    project.reqwalk(&["steps"]).ok().says("Every step is defined");
}

#[test]
fn init_puts_the_profile_at_the_root_of_a_workspace() {
    let project = Project::empty();
    project.write("member/Cargo.toml", &project.read("Cargo.toml"));
    project.write("member/src/lib.rs", "");
    project.write("Cargo.toml", "# Ours.\n[workspace]\nmembers = ['member']\n");
    project.reqwalk(&["init"]).exits(2).says("folder of the member");
    run(project
        .reqwalk_command()
        .args(["init", "--git", "file:///reqwalk"])
        .current_dir(project.path("member/src")))
    .ok();
    assert!(
        project.read("Cargo.toml").starts_with("# Ours.\n")
            && project.read("Cargo.toml").contains("reqwalk = { debug")
    );
    assert!(
        project
            .read("member/Cargo.toml")
            .contains("reqwalk-harness = { git = \"file:///reqwalk\", default-features = false }")
    );
    assert!(!project.read("member/Cargo.toml").contains("profile"));
}

#[test]
fn init_patches_in_the_crates_beside_an_unpacked_harness() {
    let (project, archives) = (Project::empty(), Project::empty());
    let folder = |name: &str| format!("{name}-{}", env!("CARGO_PKG_VERSION"));
    for name in ["reqwalk", "reqwalk-harness"] {
        archives
            .write(&format!("{}/Cargo.toml", folder(name)), &format!("[package]\nname = '{name}'"));
    }
    project.reqwalk(&["init", "--path", archives.path("").to_str().unwrap()]).ok();
    let manifest: toml::Table = project.read("Cargo.toml").parse().unwrap();
    let path =
        |dependency: &toml::Value| std::path::PathBuf::from(dependency["path"].as_str().unwrap());
    assert_eq!(
        path(&manifest["dev-dependencies"]["reqwalk-harness"]),
        archives.path(&folder("reqwalk-harness"))
    );
    assert_eq!(path(&manifest["patch"]["crates-io"]["reqwalk"]), archives.path(&folder("reqwalk")));
}

#[test]
fn skeletons_compile_and_define_every_step_once() {
    let project = Project::empty();
    project.require(&[
        ("L-1", "A.", r#"if [the "door" (é) | is > {5} \\ $] and when [a key | is pressed] then [C++ | runs]"#),
        ("L-2", "B.", r#"if [the "door" (é) | is < {5} \\ $] and [a key | is pressed] then not [C# | runs]"#),
        ("L-3", "C.", "if [C++ | runs] then [中文 | is 是]"),
        ("L-4", "D.", "if [the fee (net) | is above $2.5] or [the mode | is A+] then [C# | stops]"),
    ]);
    project.write(
        "features/own.feature",
        "Feature: own\nScenario: s\nGiven a \"table\" \\d:\n| 1 |\nThen C# does not run\n",
    );
    project.write("reqwalk.toml", "variable.'the mode'.values = ['A+', 'B']");
    let project = project.with_harness();
    project.reqwalk(&["steps", "--write"]).ok().says("fields");
    project.reqwalk(&["steps"]).ok().says("Every step is defined").never_says("warning");
    // A test with plain cucumber steps gets a function for each.
    let plain = "#![allow(unexpected_cfgs)]\n#[derive(Debug, Default, cucumber::World)]\nstruct World;\n\
                 fn main() -> std::process::ExitCode { reqwalk_harness::run::<World>() }\n";
    project.write("tests/requirements.rs", plain);
    let skeletons = project.reqwalk(&["steps"]).ok().says("struct Inputs").out;
    project.append("tests/requirements.rs", &skeletons);
    project.reqwalk(&["steps"]).ok().says("Every step is defined").never_says("warning");
    project.cargo(&["test"]).exits(101).says("is not written yet").never_says("ambiguous");
    assert_eq!(project.statuses(), "L-1 undefined, L-2 undefined, L-3 undefined, L-4 undefined");
}

#[test]
fn a_build_script_generates_features_that_plain_cucumber_runs() {
    let project = Project::lamp().with_lamp_steps();
    project.append(
        "Cargo.toml",
        &format!(
            "[build-dependencies]\nreqwalk = {{ path = {CHECKOUT:?}, default-features = false }}\n"
        ),
    );
    project.write("build.rs", "fn main() { println!(\"cargo::rustc-env=FEATURES={}\", reqwalk::build().unwrap().display()); }");
    project.edit("tests/requirements.rs", "fn main()", "#[allow(dead_code)]\nfn unused()");
    let plain =
        "<Lamp as cucumber::World>::cucumber().fail_on_skipped().run_and_exit(env!(\"FEATURES\"))";
    project.append(
        "tests/requirements.rs",
        &format!("fn main() {{ tokio::runtime::Runtime::new().unwrap().block_on({plain}) }}"),
    );
    project.cargo_test().ok().says("5 scenarios (5 passed)");
}
