//! The shipped model, and the steps that are made of what it marks.

use serde_json::{Value, json};

use crate::support::*;

/// Returns the record that `read --json` gives for each sentence.
pub fn read(sentences: &[&str]) -> Vec<Value> {
    let project = Project::empty();
    project.write("input", &(sentences.join("\n") + "\n"));
    let input = std::fs::File::open(project.path("input")).unwrap();
    let records = run(project.reqwalk_command().args(["read", "--json"]).stdin(input)).ok().lines();
    assert_eq!(records.len(), sentences.len());
    records
}

#[test]
fn a_record_has_its_offsets_in_characters() {
    let record = read(&["If the café is not open, the sign shall blink."]).remove(0);
    assert_eq!(record["rule"], "!1 -> a");
    assert_eq!(
        record["events"]["1"],
        json!({"variable": [[3, 11]], "predicate": [[12, 14], [19, 23]], "negation": [[15, 18]]})
    );
    assert_eq!(record["review"], false);
    assert!(record["causal"].as_f64().unwrap() > 0.5);
}

#[test]
fn logic_and_wording_come_out_right() {
    let table = "
        If the tank is full and the lid is shut, or the test key is held, the mixer shall run.
        if ([the tank | is full] and [the lid | is shut]) or [the test key | is held] then [the mixer | runs]
        The gate shall close unless a car is waiting or the beam is broken.
        if not [a car | is waiting] and not [the beam | is broken] then [the gate | closes]
        If the code is right, the safe shall open; otherwise it shall sound the alarm.
        if [the code | is right] then [the safe | opens] else [the safe | sounds the alarm]
        The kiln may be opened only if the burner isn't lit.
        only if not [the burner | is lit] then [the kiln | may be opened]
        WHEN a guest books a room THEN THE Hotel System SHALL NOT charge the card
        when [a guest | books a room] then not [the Hotel System | charges the card]
        When the lid is closed and the cook presses Start, the oven shall heat up.
        if [the lid | is closed] and when [the cook | presses Start] then [the oven | heats up]
        Upon receipt of a Park command, the dish shall lock its axes and log the time.
        when [a Park command | is received] then [the dish | locks its axes] and [the dish | logs the time]
        If there is no signal, retry after 5 s.
        if not [there | is a signal] then [the system | retries after 5 s]
        Parcels that do not fit the locker shall be returned to the depot.
        if not [parcels | fit the locker] then [parcels | are returned to the depot]
        If the fan or the pump is running, the lamp shall be lit.
        if [the fan | is running] or [the pump | is running] then [the lamp | is lit]
        The ferry shall carry 200 passengers.
        not conditional";
    let lines: Vec<_> = table.trim().lines().map(str::trim).collect();
    let sentences: Vec<_> = lines.iter().copied().step_by(2).collect();
    for (record, wanted) in read(&sentences).iter().zip(lines.iter().skip(1).step_by(2)) {
        assert_eq!(record["reading"], *wanted);
    }
}

#[test]
fn six_causes_and_six_effects_are_read() {
    let records = read(&[
        "If the roof is open, the wind is strong, the rain is heavy, the sun is low, the motor is hot or the rail is icy, the awning shall retract.",
        "When the shift ends, the till shall lock the drawer, print the totals, store the journal, clear the screen, call the office and switch off.",
    ]);
    assert_eq!(
        [&records[0]["rule"], &records[1]["rule"]],
        ["1 | 2 | 3 | 4 | 5 | 6 -> a", "1 -> a b c d e f"]
    );
}

#[test]
fn what_cannot_be_read_is_listed_for_review() {
    let long = format!("If the door is open, the lamp shall {}glow.", "very ".repeat(200));
    let many = format!(
        "If {}or the last valve is open, the pump shall stop.",
        "the red valve is open, ".repeat(8)
    );
    let records = read(&[
        &long,
        &many,
        "The pump stops because the tank is dry.",
        "",
        "The case shall be blue.",
    ]);
    let doubt = |line: usize| records[line]["doubt"].as_str().unwrap_or_default();
    assert!(
        doubt(0).contains("longer than")
            && doubt(1).contains("more than the 6")
            && doubt(2).contains("looks causal")
    );
    assert!(records.iter().all(|record| record["rule"].is_null()));
    assert!(
        records.iter().map(|record| record["review"] == true).eq([true, true, true, false, false])
    );
}

#[test]
fn a_second_rule_in_a_sentence_is_never_passed_over() {
    let records = read(&[
        "If the door is open, the lamp shall be lit, and if the window is open, the fan shall stop.",
    ]);
    assert_eq!(records[0]["review"], true);
}

#[test]
fn a_list_gives_effects_values_or_a_table() {
    let project = Project::empty();
    project.write(
        "requirements/mill.txt",
        "M-1: If the belt slips, the mill shall:\n  a) Stop the motor\n  b) not release the brake\n\n\
         M-2: The mill shall grind if the mode is one of the following:\n  a) Fine\n  b) Coarse\n\n\
         M-3: When the shift ends, the mill shall reset the following counters:\n  - sacks\n  - jams\n\n\
         M-4: If the lid is open, the mill shall not:\n  - start\n  - beep\n\n\
         M-5: If the bin is full, the mill shall:\n  - beep\n  - or flash\n",
    );
    project.reqwalk(&["generate"]).ok();
    let lock = project.read("reqwalk.lock");
    assert!(
        lock.contains("then [the mill | stops the motor] and not [the mill | releases the brake]"),
        "{lock}"
    );
    assert!(
        lock.contains("if [the mode | is Fine] or [the mode | is Coarse] then [the mill | grinds]"),
        "{lock}"
    );
    assert!(lock.contains("then not [the mill | starts] and not [the mill | beeps]"), "{lock}");
    assert!(
        lock.contains("if [the bin | is full] then [the mill | takes one of these actions:]"),
        "{lock}"
    );
    let features = project.read("features/generated/mill.feature");
    assert!(features.contains("Then the mill resets sacks\n      And the mill resets jams\n"));
    assert!(features.contains("these actions:\n        | beep     |\n        | or flash |\n"));
}

/// Returns the readings of the requirements in a text, where a blank line ends each requirement.
fn readings(text: &str) -> Vec<String> {
    let project = Project::empty();
    let numbered: Vec<_> = (1..)
        .zip(text.split("\n\n"))
        .map(|(number, requirement)| format!("M-{number}: {requirement}"))
        .collect();
    project.write("requirements/mill.txt", &numbered.join("\n\n"));
    project.reqwalk(&["generate"]).ok();
    let lock = project.read("reqwalk.lock");
    lock.lines()
        .filter_map(|line| line.strip_prefix("reading = "))
        .map(|reading| reading.trim_matches('"').to_owned())
        .collect()
}

#[test]
fn a_list_gives_causes() {
    let items = "  - the belt slips\n  - the lid is not shut";
    let (first, second) = ("[the belt | slips]", "not [the lid | is shut]");
    assert_eq!(
        readings(&format!(
            "The mill shall stop if any of the following holds:\n{items}\n\n\
             The mill shall stop if all of the following conditions are met:\n{items}\n\n\
             If any of the following is true, the mill shall stop:\n{items}\n\n\
             If either of these holds:\n{items}\nthen the mill shall stop.\n\n\
             The mill shall stop if any of the following holds: a) the belt slips, b) the lid is not shut."
        )),
        ["or", "and", "or", "or", "or"]
            .map(|joint| format!("if {first} {joint} {second} then [the mill | stops]"))
    );
}

#[test]
fn a_sentence_may_continue_the_one_before() {
    assert_eq!(
        readings(
            "If the bin is full, the mill shall stop. In that case, the lamp shall blink. \
             Otherwise, if the lid is shut, the mill shall grind. Otherwise it shall wait."
        )[1..],
        [
            "in that case [the lamp | blinks]",
            "otherwise if [the lid | is shut] then [the mill | grinds]",
            "otherwise [it | waits]"
        ]
    );
}

#[test]
fn a_comparison_is_one_cause_however_it_is_written() {
    let causes =
        ["`speed >= 30`", "speed meets or exceeds 30", "speed is greater than or equal to 30"];
    let text = causes.map(|cause| format!("If {cause}, the roof shall close.")).join("\n\n");
    assert_eq!(readings(&text), ["if [speed | is at least 30] then [the roof | closes]"; 3]);
}

#[test]
fn how_a_sentence_is_typed_does_not_change_its_record() {
    let typed = [
        "If the mode isn't \"eco or off\" and the load is above 5 kW, the fan must run.",
        "IF THE MODE ISN'T \"ECO OR OFF\" AND THE LOAD IS ABOVE 5 KW, THE FAN MUST RUN",
        "  If the mode\tisn’t “eco or off”  and the load is above 5\u{a0}kW , the fan must run .",
        "**If** the _mode_ isn't \"eco or off\" and *the load* is above 5 kW, the fan **must** run.",
        "If the mode isn't \"eco or off\" and the load is above 1,200.5 kW, the fan must run.",
    ];
    let records = read(&typed);
    assert_eq!(records[0]["rule"], "!1 & 2 -> a");
    for record in &records {
        for key in ["rule", "review", "causal", "confidence"] {
            assert_eq!(record[key], records[0][key], "{record}");
        }
    }
    assert_eq!([&records[2]["reading"], &records[3]["reading"]], [&records[0]["reading"]; 2]);
    let load = typed[3].find("the load").unwrap();
    assert_eq!(records[3]["events"]["2"]["variable"], json!([[load, load + 8]]));
}

#[test]
fn another_language_is_listed_as_unread() {
    for record in read(&[
        "Wenn der Deckel offen ist, muss die Mühle anhalten.",
        "Si le couvercle est ouvert, le moulin doit s'arrêter.",
        "Als het deksel open is, stopt de `MillController` de motor.",
        "ふたが開いている場合、ミルは停止すること。",
    ]) {
        assert!(record["rule"].is_null() && record["review"] == true, "{record}");
        assert!(record["doubt"].as_str().unwrap().contains("not look like English"), "{record}");
    }
}

#[test]
fn each_line_is_answered_before_the_next_is_given() {
    use std::io::{BufRead, BufReader, Write};
    use std::process::Stdio;

    let project = Project::empty();
    let mut command = project.reqwalk_command();
    let mut child =
        command.arg("read").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for thing in ["lid", "door"] {
        writeln!(child.stdin.as_ref().unwrap(), "If the {thing} is open, the mill shall stop.")
            .unwrap();
        let answer = answers.next().unwrap().unwrap();
        assert_eq!(answer, format!("if [the {thing} | is open] then [the mill | stops]"));
    }
    assert!(child.wait().unwrap().success());
}

#[test]
fn capitals_and_emphasis_leave_the_logic_of_lists_and_comparisons_alone() {
    let found = readings(
        "The mill shall stop if the following conditions hold:\n  a) the lid is open, OR\n  b) the bin is full\n\n\
         If the lid is open, the mill shall:\n  a) **stop**\n  b) **not** beep\n\n\
         If the load MEETS OR EXCEEDS 5 kW, the mill shall show “Stop. Close it” and sound the horn.",
    );
    assert_eq!(found[0], "if [the lid | is open] or [the bin | is full] then [the mill | stops]");
    assert_eq!(
        found[1],
        "if [the lid | is open] then [the mill | stops] and not [the mill | beeps]"
    );
    assert!(
        found[2].contains("is at least 5 kW]") && found[2].contains("| sounds the horn]"),
        "{}",
        found[2]
    );
}

#[test]
fn logic_in_quotes_is_listed_for_review() {
    let record =
        read(&["If the lid is open `AND` the bin is full, the mill shall stop."]).remove(0);
    assert_eq!(record["review"], true);
}

#[test]
fn a_verb_without_an_object_is_read_right_or_listed_for_review() {
    let records = read(&[
        "Upon receipt of a Park command, the dish shall stow and log the time.",
        "If the lid is open, the mill shall stop and log the time.",
        "If the lid is open, the mill shall show a warning and beep.",
    ]);
    for (record, wanted) in records.iter().zip(["| stows]", "| stops]", "| beeps]"]) {
        let is_right = record["reading"].as_str().unwrap().contains(wanted);
        assert!(is_right || record["review"] == true, "{record}");
    }
}

/// Each of these sentences is of a kind that gave broken steps, or lost a cause or its whole rule.
#[test]
fn hard_sentences_give_good_steps_or_are_listed() {
    let project = Project::empty();
    for kind in ["flags", "no-rule", "qualifier-dropped", "silent-misreadings", "wording"] {
        let text =
            std::fs::read_to_string(format!("{CHECKOUT}/tests/fixtures/sentences/{kind}.md"));
        project.write(&format!("requirements/{kind}.md"), &text.unwrap());
    }
    project.reqwalk(&["generate"]).ok();
    let lock = project.read("reqwalk.lock");
    for wanted in [
        "not [a --home-dir flag | is given]",
        "[the packer | prints the usage text] and [the packer | exits]",
        "[the till | is started for the first time]",
        "[the receipt settings | call for it]",
        "only if [orders | are paid]",
        "[the case | concerns remote mirrors] and not",
        "not [any of them | respond]",
        "[export | is approved beforehand]",
        "[there | are queued parts which are meant to be painted]",
        "[labels | are checked against a parts list]",
        "[a final block | is unpacked]",
    ] {
        assert!(lock.contains(wanted), "{wanted}\n{lock}");
    }
    for line in project.list() {
        let id = line["id"].as_str().unwrap();
        // The model finds no rule in the first, and the steps of the others would not be English.
        assert_eq!(line["scenarios"] == 0, ["NR-2", "W-7", "W-10"].contains(&id), "{id}");
        assert!(
            line["scenarios"] == 2
                || !["NR-1", "NR-3", "NR-4", "NR-5", "NR-6", "NR-7"].contains(&id),
            "{id}"
        );
        assert!(
            line["review"] == true || !["NR-2", "SM-6", "W-7", "W-8", "W-10"].contains(&id),
            "{id}"
        );
    }
}
