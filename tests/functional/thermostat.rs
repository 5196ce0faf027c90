//! Faults seeded in the source of the example fail just the requirement that they break.

use crate::support::*;

#[test]
fn each_seeded_fault_fails_its_own_requirement_and_no_other() {
    let project = Project::empty().with_harness();
    std::fs::remove_file(project.path("requirements/example.md")).unwrap();
    project.append("Cargo.toml", "[lib]\nname = \"thermostat\"\n");
    let original = |file: &str| {
        std::fs::read_to_string(format!("{CHECKOUT}/examples/thermostat/{file}")).unwrap()
    };
    for file in [
        "requirements/thermostat.md",
        "features/setpoint.feature",
        "reqwalk.lock",
        "tests/requirements.rs",
    ] {
        project.write(file, &original(file));
    }
    let not_verified = || {
        project.cargo(&["test", "--test", "requirements"]).says("18 requirements");
        project
            .statuses()
            .split(", ")
            .filter(|row| !row.ends_with(" verified"))
            .collect::<Vec<_>>()
            .join(", ")
    };
    project.write("src/lib.rs", &original("src/lib.rs"));
    assert_eq!(not_verified(), "");

    for (right, wrong, broken) in [
        // A dropped condition.
        (" && !sensors.window_open", "", "TH-01"),
        ("Event::Down if !settings.keypad_locked", "Event::Down", "TH-10"),
        // "And" for "or", and the reverse.
        ("fan_switch || ", "fan_switch && ", "TH-03"),
        ("battery_low && ", "battery_low || ", "TH-17"),
        // A missing effect.
        ("buzzer: frost", "buzzer: false", "TH-04"),
    ] {
        project.write("src/lib.rs", &original("src/lib.rs"));
        project.edit("src/lib.rs", right, wrong);
        assert_eq!(not_verified(), format!("{broken} failed"), "{wrong:?} for {right:?}");
    }
}

#[test]
fn the_model_reads_the_example_as_it_is_locked() {
    let project = Project::empty();
    let mut command = project.reqwalk_command();
    run(command
        .args(["generate", "--reread", "--check"])
        .current_dir(format!("{CHECKOUT}/examples/thermostat")))
    .ok();
    let lock = include_str!("../../examples/thermostat/reqwalk.lock");
    assert!(!lock.contains("corrected") && !lock.contains("accepted"));
}
