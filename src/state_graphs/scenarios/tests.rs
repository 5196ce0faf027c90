use crate::state_graphs::StateGraphs;
use crate::state_graphs::fixtures::{drawn, from_files};

fn read(requirements: &[&str], config: &str) -> StateGraphs {
    let items: String =
        requirements.iter().zip(1..).map(|(text, id)| format!("- R-{id}: {text}\n")).collect();
    from_files(&[("a.md", &items)], config).unwrap().0
}

fn edges(requirements: &[&str]) -> Vec<String> {
    drawn(&read(requirements, "").graphs[0])
}

fn steps(found: &StateGraphs, edge: usize) -> Vec<String> {
    found.graphs[0].edges[edge]
        .label
        .steps
        .iter()
        .map(|step| format!("{step} {}", step.requirements.join(" ")))
        .collect()
}

/// Two requirements that chain just if the phrases are one state.
fn pair(then: &str, given: &str, config: &str) -> StateGraphs {
    read(
        &[
            &format!("Given the first state holds, when x, then {then}"),
            &format!("Given {given}, when y, then the first state holds"),
        ],
        config,
    )
}

fn is_one_state(found: &StateGraphs) -> bool {
    found.graphs[0].vertices.len() == 2
}

#[test]
fn case_articles_and_inflection_merge_unseen() {
    for (then, given) in [
        ("The Door is open", "a door is open"),
        ("the lights are on", "the light is on"),
        ("the parcel has been sent", "the parcel was sent"),
        ("the user isn't known", "the user is not known"),
        ("two tries remain", "2 tries remain"),
    ] {
        let found = pair(then, given, "");
        assert!(is_one_state(&found) && found.merges.is_empty(), "{then}, {given}");
    }
}

#[test]
fn other_words_for_one_state_merge_and_are_shown() {
    for (then, given) in [
        ("the pump stops", "the pump is stopped"),
        ("the film is put into the queue", "the film is in the queue"),
        ("the user is redirected to the home page", "the user is on the home page"),
        ("the help page is displayed", "the user is on the help page"),
        ("the order is in the paid state", "the order is paid"),
        ("the light goes on", "the light is on"),
        ("the menu appears", "the menu is displayed"),
        ("the oven should be switched off", "the oven is off"),
        ("the guest signs in", "the guest is logged in"),
        ("the gate is no longer locked", "the gate is not locked"),
        ("the user is editing a note", "the user edits the note"),
        ("the valve remains closed", "the valve is closed"),
    ] {
        let found = pair(then, given, "");
        assert!(is_one_state(&found), "{then}, {given}");
        assert!(found.merges[0].message.contains(then) && found.merges[0].message.contains(given));
        assert!(
            !is_one_state(&pair(then, given, &found.merges[0].line)),
            "{}",
            found.merges[0].line
        );
    }
}

#[test]
fn opposites_neither_merge_nor_are_suggested() {
    for (then, given) in [
        ("the user is logged in", "the user is logged out"),
        ("the lamp is on", "the lamp is off"),
        ("the help page is not shown", "the user is on the help page"),
        ("the door is locked", "the door is not locked"),
        ("the door is locked", "the door is unlocked"),
        ("the door is open", "the door is closed"),
        ("the user can pay", "the user cannot pay"),
        ("the lift is on floor 1", "the lift is on floor 2"),
        ("the lift is on floor -1", "the lift is on floor 1"),
        ("the dose reads 1.5", "the dose reads 15"),
        ("the cart has items", "the cart has no items"),
        ("the file is loading", "the file is loaded"),
        ("the lamp shows 1 bar", "the lamp shows 2 bars"),
        ("the item is added to the cart", "the item is not in the cart"),
        ("plan A is active", "plan B is active"),
        ("the screen shows \"OK\"", "the screen shows \"ok\""),
    ] {
        let found = pair(then, given, "");
        assert!(!is_one_state(&found) && found.doubts.is_empty(), "{then}, {given}");
    }
}

#[test]
fn an_ending_that_makes_another_word_keeps_states_apart() {
    for (then, given) in [
        ("the modem is in the connecting state", "the modem is in the connected state"),
        ("the status becomes shipping", "the status becomes shipped"),
        ("the book is deleted", "the booking is deleted"),
        ("the user is on the order page", "the user is on the orders page"),
    ] {
        assert!(!is_one_state(&pair(then, given, "")), "{then}, {given}");
    }
}

#[test]
fn a_doubtful_pair_gets_the_line_that_joins_it() {
    for (then, given) in [
        ("the order is fully paid", "the order is paid"),
        ("the catalogue is shown", "the catalouge is shown"),
        ("the app shows the map", "the map is shown"),
        ("the job is finished", "the job is complete"),
    ] {
        let found = pair(then, given, "");
        assert!(!is_one_state(&found) && found.doubts.len() == 1, "{then}, {given}");
        let joined = pair(then, given, &found.doubts[0].line);
        assert!(is_one_state(&joined) && joined.merges.len() == 1);
        assert!(
            pair(then, given, &found.doubts[0].line.replace(".is =", ".is_not ="))
                .doubts
                .is_empty()
        );
    }
}

#[test]
fn the_configuration_joins_or_parts_any_two_and_is_checked() {
    assert!(is_one_state(&pair(
        "it is on",
        "it is off",
        "state.\"it is on\".is = [\"It is off\"]"
    )));
    assert!(!is_one_state(&pair(
        "a tab is open",
        "the tab is open",
        "state.\"a tab is open\".is_not = \"the tab is open\""
    )));
    let error = |config| {
        from_files(&[("a.md", "Given it is red, when x, then it is blue")], config)
            .err()
            .unwrap()
            .to_string()
    };
    assert!(
        error("\nstate.\"it is red\".is = \"it is bleu\"")
            .contains("reqwalk.toml:2\n  help: did you mean \"it is blue\"")
    );
    assert!(
        error("[state.\"it is red\"]\nis = \"it is blue\"\nis_not = \"it is blue\"")
            .contains("both joined and parted")
    );
}

#[test]
fn variables_come_from_words_or_symbols() {
    for (declared, guard, action, expected) in [
        ("n = 0", "n > 1", "n += 1", "[n > 1] / n += 1;"),
        (
            "tries is set to 0",
            "tries is higher than 1",
            "tries adds 1",
            "[tries > 1] / tries += 1;",
        ),
        (
            "the item count is zero",
            "itemCount is not above 2",
            "the Item Count is decremented",
            "[item_count <= 2] / item_count -= 1;",
        ),
        (
            "the level is set to 0.5",
            "the level is at least -2 metres",
            "3 is added to the level",
            "[level >= -2] / level += 3;",
        ),
        ("`on = false`", "`!on || on`", "on is toggled", "[!on || on] / on = !on;"),
        (
            "the mode is set to eco",
            "the mode is eco",
            "the mode becomes \"max\"",
            "[mode == \"eco\"] / mode = \"max\";",
        ),
        (
            "n = 0 and most = 3",
            "n is less than or equal to most",
            "n is set to most",
            "[n <= most] / n = most;",
        ),
    ] {
        let in_given =
            format!("Given it is idle and {guard}, when it runs, then it is busy and {action}");
        let in_when =
            format!("Given it is idle When it runs And {guard} Then {action} But it is busy");
        for scenario in [in_given, in_when] {
            assert_eq!(
                edges(&[&format!("Given {declared}"), &scenario]),
                [format!("it is idle | it runs {expected} | it is busy")],
                "{scenario}"
            );
        }
    }
}

#[test]
fn what_is_said_in_words_is_also_checked() {
    let found = read(
        &[
            "Given the stock is set to 5 and n = 0",
            "Given it is open, when x, then the stock decreases by 1 and n += 1",
        ],
        "",
    );
    assert_eq!(drawn(&found.graphs[0]), ["it is open | x / stock -= 1; / n += 1; | it is open"]);
    assert_eq!(
        steps(&found, 0),
        ["When x R-2", "Then it is open R-2", "Then the stock decreases by 1 R-2"]
    );
    let setup: Vec<_> = found.graphs[0].vertices[0].setup.iter().map(ToString::to_string).collect();
    assert_eq!(setup, ["Given the stock is set to 5", "Given it is open"]);
    assert_eq!(found.graphs[0].edges[0].label.requirements, ["R-2", "R-1"]);
}

#[test]
fn numbers_in_ordinary_scenarios_are_no_variables() {
    let found = read(
        &[
            "Given the balance is higher than 100, when 50 is withdrawn, then the balance is 50",
            "Given retries = 3, when it fails, then `exit = 1`",
        ],
        "",
    );
    assert!(
        found.graphs[0].edges.iter().all(|edge| edge.guard.is_none())
            && found.graphs[0].starts.len() == 2
    );
    assert_eq!(steps(&found, 1), ["When it fails R-2", "Then `exit = 1` R-2"]);
}

#[test]
fn a_variable_that_several_givens_set_is_set_anew_or_else_waited_for() {
    let worded = read(
        &[
            "Given it is on and the sum is set to 9, when x, then the sum decreases by 3",
            "Given it is on and the sum is set to 9, when y, then it is off",
        ],
        "",
    );
    assert_eq!(drawn(&worded.graphs[0])[0], "it is on | x / sum = 9; / sum -= 3; | it is on");
    assert_eq!(
        steps(&worded, 1),
        ["Given the sum is set to 9 R-2", "When y R-2", "Then it is off R-2"]
    );
    assert_eq!(
        edges(&[
            "Given it is on and n = 0, when x, then it is on and n++",
            "Given it is on and n = 2, when y, then it is off"
        ]),
        ["it is on | x [n == 0] / n++; | it is on", "it is on | y [n == 2] | it is off"]
    );
}

#[test]
fn a_thing_with_no_start_value_is_a_variable_only_if_it_is_counted() {
    let guard = |change: &str| {
        let changing = format!("Given it is on, when x, then it is on and the level {change}");
        read(&["Given it is on, when the level is above 2, then it is off", &changing], "").graphs
            [0]
        .edges[0]
            .guard
            .clone()
    };
    assert_eq!(
        ["is set to 25", "decreases by 30", "increases by 1"].map(guard),
        [None, None, Some("level > 2".to_owned())]
    );
    assert_eq!(
        edges(&["Given the lamp is off, when x, then the lamp is toggled"]),
        ["the lamp is off | x / lamp = !lamp; | the lamp is toggled"]
    );
}

#[test]
fn a_comparison_that_is_the_only_event_is_a_step_too() {
    let found = read(
        &["Given the level is 0", "Given it is on, when the level is below 2, then it is off"],
        "",
    );
    assert_eq!(
        drawn(&found.graphs[0]),
        ["it is on | the level is below 2 [level < 2] | it is off"]
    );
}

#[test]
fn a_then_keeps_a_worded_variable_up_to_date() {
    let found = edges(&[
        "Given the mode is set to Eco",
        "Given it is on, when x, then it is on and the mode is Turbo and the mode is shown",
    ]);
    assert_eq!(found, ["it is on | x / mode = \"turbo\"; | it is on"]);
}

#[test]
fn another_unit_is_a_gap() {
    let gaps = |change: &str| {
        read(
            &[
                "Given the delay is set to 2 minutes",
                &format!("Given it is on, when x, then the delay {change}"),
            ],
            "",
        )
        .gaps
        .len()
    };
    assert_eq!(
        ["is 1 minute", "increases by 3", "increases by 30 seconds", "decreases by 50%"].map(gaps),
        [0, 0, 1, 1]
    );
}

#[test]
fn scenarios_with_different_backgrounds_do_not_chain() {
    let rule = |role| {
        format!(
            "Rule: {role}\nBackground:\nGiven I am {role}\nScenario: {role}\nGiven it is open\nWhen x\nThen it is open\n"
        )
    };
    let (found, _) =
        from_files(&[("a.feature", &format!("Feature: f\n{}{}", rule("host"), rule("guest")))], "")
            .unwrap();
    let graph = &found.graphs[0];
    let setups: Vec<Vec<_>> = graph
        .starts
        .iter()
        .map(|&start| {
            graph.vertices[graph.end_of(start)]
                .setup
                .iter()
                .map(|step| step.text.as_str())
                .collect()
        })
        .collect();
    assert_eq!(setups, [["I am host", "it is open"], ["I am guest", "it is open"]]);
}

#[test]
fn events_that_differ_in_letter_case_are_two() {
    assert_eq!(
        edges(&[
            "Given it is off, when I type ok, then it is on",
            "Given it is off, when I type OK, then it is on"
        ])
        .len(),
        2
    );
}

#[test]
fn and_splits_only_between_clauses() {
    let found = read(
        &[
            "Given it is new, when the user enters a name and a password, then the form shows the name and the time, and a bell rings but nothing is saved",
        ],
        "",
    );
    assert_eq!(
        steps(&found, 0),
        [
            "When the user enters a name and a password R-1",
            "Then the form shows the name and the time R-1",
            "Then a bell rings R-1",
            "Then nothing is saved R-1"
        ]
    );
}

#[test]
fn a_further_given_is_state_if_a_then_brings_it_about_and_else_is_set_up() {
    let found = read(
        &[
            "Given it is idle and the tray has paper, when x, then a light blinks and it is busy and the lid is shut",
            "Given it is busy and the lid is shut, when y, then it is idle",
            "Given it is idle, when z, then it is busy",
        ],
        "",
    );
    assert_eq!(
        drawn(&found.graphs[0]),
        [
            "it is idle | x | it is busy and the lid is shut",
            "it is busy and the lid is shut | y | it is idle",
            "it is idle | z | it is busy"
        ]
    );
    assert_eq!(steps(&found, 0)[..2], ["Given the tray has paper R-1", "When x R-1"]);
}

#[test]
fn a_repeated_transition_is_one_edge_for_both_requirements() {
    let found = read(
        &[
            "Given it is off, when the key turns, then it is on",
            "Given it is off, when a key turns, then it is on and it hums",
        ],
        "",
    );
    assert_eq!(found.graphs[0].edges.len(), 1);
    assert_eq!(
        steps(&found, 0),
        ["When the key turns R-1 R-2", "Then it is on R-1 R-2", "Then it hums R-2"]
    );
}

#[test]
fn a_scenario_may_take_several_transitions() {
    assert_eq!(
        edges(&["Given it is off When x Then it is on When y Then it is hot"]),
        ["it is off | x | it is on", "it is on | y | it is hot"]
    );
}

#[test]
fn what_cannot_be_run_is_a_gap() {
    let found = read(
        &[
            "Given it is off When x",
            "Given it is warm on floor 2",
            "Given n = 1",
            "Given it is off When x Then it is on When y",
        ],
        "",
    );
    let ids: Vec<_> = found.gaps.iter().map(|(id, _)| id.as_str()).collect();
    assert_eq!(ids, ["R-1", "R-2", "R-4", "R-3"]);
}

#[test]
fn the_name_field_attaches_to_a_state_or_an_event() {
    let with = |more: &str| {
        let text = format!(
            r#"{{"requirements": [
            {{"given": "The gate is shut", "when": "The guard turns the key", "then": "The gate is open", "name": ""}},
            {{"given": "The gate is open", "when": "The guard turns the wheel", "then": "The gate is shut"}},
            {{"given": "uses = 0", "when": "", "then": ""}},
            {more}]}}"#
        );
        from_files(&[("a.json", &text)], "")
            .map(|(found, _)| found)
            .map_err(|error| error.to_string())
    };
    let found = with(r#"{"when": "uses is lower than 2", "name": "turns the key"}, {"then": "uses += 1", "name": "open"}"#).unwrap();
    assert_eq!(
        drawn(&found.graphs[0])[0],
        "The gate is shut | The guard turns the key [uses < 2] | The gate is open"
    );
    assert_eq!(found.graphs[0].vertices[1].label.actions, ["uses += 1;"]);
    assert!(found.gaps.is_empty());
    assert!(
        with(r#"{"then": "uses += 1", "name": "jumps"}"#)
            .err()
            .unwrap()
            .contains("no state or event is called \"jumps\"\n  --> requirements/a.json:5")
    );
    assert!(
        with(r#"{"when": "uses > 1", "name": "guard turns"}"#).err().unwrap().contains("could be")
    );
    assert!(with(r#"{"then": "uses += 1"}"#).unwrap().gaps[0].1.contains("no name"));
    assert!(
        with(r#"{"when": "ready equals true", "name": "turns the key"}"#)
            .err()
            .unwrap()
            .contains("no action sets")
    );
    assert!(with(r#"{"given": "uses = 1"}"#).err().unwrap().contains("two start values"));
}

#[test]
fn every_form_of_one_scenario_gives_one_graph() {
    let forms = [
        ("a.md", "Given it is off, when I press it, then it is on and it hums."),
        (
            "a.md",
            "- R-1: **GIVEN** it is off **WHEN** I press it **THEN** it is on **AND** it hums",
        ),
        ("a.md", "- Given it is off\n- When I press it\n- Then it is on\n- And it hums\n"),
        ("a.md", "1. R-1: given it is off,\n2. when I press it,\n3. then it is on\n4. and it hums"),
        (
            "a.md",
            "## R-1: Switching\n\nHow it starts.\n\n**Given:** it is off\n**When:** I press it\n**Then:** it is on\n**But** it hums\n",
        ),
        (
            "a.md",
            "### Scenario: on\n\nGiven it is off\n\nWhen I press it\n\nThen it is on\n\nAnd it hums\n",
        ),
        (
            "a.md",
            "- R-1: Switching on\n  - Given that it is off\n  - When I press it\n  - Then it is on\n    - And it hums",
        ),
        (
            "a.md",
            "```gherkin\n@x\nScenario: on when pressed\n  Given it is off\n  When I press it\n  Then it is on\n  And it hums\n```",
        ),
        (
            "a.md",
            "| ID | Given | When | Then |\n|-|-|-|-|\n| R-1 | it is off | I press it | it is on<br>it hums |",
        ),
        ("a.md", "- Given it is off\n- When I press it\n- **Then**:\n  - it is on\n  - it hums\n"),
        ("a.csv", "Given,When,Then,And\nit is off,I press it,it is on,it hums"),
        (
            "a.json",
            r#"{"requirements": [{"then": "it is on", "but": "it hums", "given": "it is off", "when": "I press it"}]}"#,
        ),
        ("a.txt", "R-1: Given it is off\r\nWhen I press it\r\nThen it is on\r\nAnd it hums\r\n"),
        ("a.csv", "Switch\nid;GIVEN;WHEN;THEN\n\nR-1;it is off;I press it;it is on and it hums"),
        (
            "a.json",
            "\u{feff}{\"Requirements\": [{\"Given\": \"Given it is off\", \"WHEN\": \"I press it\", \"then\": [\"it is on\", \"And it hums\"]}, {}]}",
        ),
        (
            "a.feature",
            "Feature: f\n Background:\n  Given it is off\n Scenario: s\n  When I press it\n  Then it is on\n  And it hums\n",
        ),
    ];
    for form in forms {
        let (found, warnings) = from_files(&[form], "").unwrap();
        assert_eq!((found.graphs.len(), &warnings[..]), (1, &[][..]), "{form:?}");
        assert_eq!(drawn(&found.graphs[0]), ["it is off | I press it | it is on"], "{form:?}");
        assert_eq!(found.graphs[0].edges[0].label.steps[2].text, "it hums", "{form:?}");
    }
}
