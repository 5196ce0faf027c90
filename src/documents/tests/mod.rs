mod accounted;
mod faithful;
mod marked_up;
mod names;
mod printed;
mod tools;
mod tracey;
#[cfg(all(feature = "docx", feature = "reqifz", feature = "xlsx"))]
mod word;
#[cfg(all(feature = "reqifz", feature = "xlsx"))]
mod zipped;

use super::*;
use crate::project::Project;
use crate::requirement::{Requirement, Scenario};
use crate::support::error::Result;

pub fn load_files(files: &[(&str, &[u8])]) -> Result<Documents> {
    load_with(files, &[])
}

pub fn load_with(files: &[(&str, &[u8])], formats: &[&'static ModelFormat]) -> Result<Documents> {
    let root = tempfile::tempdir().unwrap();
    for (name, content) in files {
        let path = root.path().join("requirements").join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }
    let project = Project::open(root.path())?;
    Loader { project: &project, formats, data_files: &[] }.load(&[], false)
}

/// Each requirement as "ID first-last text", with a made-up ID as "?".
fn found(name: &str, content: &str) -> Vec<String> {
    let line = |Requirement { id, text, span, .. }: &Requirement| {
        let is_made = id.contains('/')
            && id
                .rsplit('-')
                .next()
                .is_some_and(|end| end.len() == 6 && u32::from_str_radix(end, 16).is_ok());
        format!("{} {}-{} {text}", if is_made { "?" } else { id }, span.line, span.end_line)
    };
    load_files(&[(name, content.as_bytes())]).unwrap().requirements.iter().map(line).collect()
}

/// Stands in for the format of a technique.
static CHARTS: ModelFormat = ModelFormat {
    json_key: Some("charts"),
    csv_hint: Some("or plot it"),
    ..ModelFormat::new("charts (.dot)", &["dot"])
};

fn error(files: &[(&str, &[u8])]) -> String {
    load_with(files, &[&CHARTS]).err().expect("an error").to_string()
}

#[test]
fn ids_are_found_in_list_items_and_paragraphs() {
    let document = "\
- REQ-A: It shall *hum*
  and `buzz`.
- **REQ-2**: It shall [ring](x.md).
- [ ] [REQ-3] It is red.
-\u{a0}REQ-4 - It shall show <name>.
  Rationale: people must see it.
1. **REQ-5** It shall stop.
2. FR-001 (Title): It shall go.

REQ-6: It shall start.
REQ-7: It shall wait. It shall blink.
";
    assert_eq!(
        found("a.md", document),
        [
            "REQ-A 1-2 It shall hum and `buzz`.",
            "REQ-2 3-3 It shall ring.",
            "REQ-3 4-4 It is red.",
            "REQ-4 5-5 It shall show <name>.",
            "REQ-5 7-7 It shall stop.",
            "a/FR-001 8-8 It shall go.",
            "REQ-6 10-10 It shall start.",
            "REQ-7 11-11 It shall wait. It shall blink.",
        ]
    );
}

#[test]
fn a_sentence_after_an_id_may_start_with_code_or_in_lower_case() {
    let list = "1. `W-1` `Map::new` MUST be empty.\n2. `W-2`\n`get` is valid only after `new`.\n3. `W-3` the map MUST be sorted.";
    let expected = [
        "W-1 1-1 `Map::new` MUST be empty.",
        "W-2 2-3 `get` is valid only after `new`.",
        "W-3 4-4 the map MUST be sorted.",
    ];
    assert_eq!(found("map.md", list), expected);
}

#[test]
fn ids_are_found_in_headings_and_tables() {
    let document = "\
## REQ-1: Start
It shall start.

**Rationale:** it must.

It shall show:
- a
- b

#### Requirement 1.2
> It **MUST** stop.

When it stops, it should be quiet.
## REQ-3: It shall be round.
## Tables
| Test | Req ID | Description |
|---|---|---|
| T-9 | REQ-4 | 1. It hums.<hr/>2. It rings. |

| Port | Description |
|---|---|
| in | Takes commands |
";
    assert_eq!(
        found("a.md", document),
        [
            "REQ-1 1-8 It shall start.\nIt shall show:\n- a\n- b",
            "a/1.2 10-11 It MUST stop.",
            "REQ-3 14-14 It shall be round.",
            "REQ-4 18-18 1. It hums.\n2. It rings.",
        ]
    );
}

#[test]
fn a_heading_with_further_ids_below_it_keeps_only_its_own_text() {
    let inner = "- R-2: It shall ring.\n\n|ID|Text|\n|-|-|\n|R-3|It shall go.|";
    let rest = ["R-2 3-3 It shall ring.", "R-3 7-7 It shall go."];
    assert_eq!(found("a.md", &format!("## R-1 — Sound\nAbout sound.\n{inner}")), rest);
    assert_eq!(
        found("a.md", &format!("## R-1 — Sound\nIt shall hum.\n{inner}")),
        ["R-1 1-2 It shall hum.", rest[0], rest[1]]
    );
}

#[test]
fn kiros_criteria_are_numbered_and_qualified_by_their_folder() {
    let document = "\
### Requirement 2: Albums
**User Story:** As a user, I must sort.
#### Acceptance Criteria
1. WHEN a THEN it SHALL b
2. It SHALL keep:
   - c
";
    assert_eq!(
        found("albums/requirements.md", document),
        ["albums/2.1 4-4 WHEN a THEN it SHALL b", "albums/2.2 5-6 It SHALL keep:\n- c"]
    );
    let both = load_files(&[
        ("albums/requirements.md", document.as_bytes()),
        ("b.md", document.as_bytes()),
    ])
    .unwrap();
    let ids = both.requirements.iter().map(|requirement| &requirement.id);
    assert!(ids.eq(["albums/2.1", "albums/2.2", "b/2.1", "b/2.2"]));
    let index = crate::requirement::Index::new(&both.requirements);
    assert!(index.get("2.1").unwrap_err().to_string().contains("albums/2.1 or b/2.1"));
}

#[test]
fn headings_code_and_introductions_are_not_requirements() {
    let document = "\
---
title: it shall not count
---
# The pump shall be described here
This document says what the pump shall do.
## 1. Introduction
The pump shall delight, if it can.
## Behaviour
```
REQ-9: It shall be code.
```
<!--
REQ-8: It shall be hidden.
-->
The following shall apply:
- If it is dry, it shall stop.
- UTF-8: it shall be used.

It is made in a factory.
";
    assert_eq!(
        found("a.md", document),
        ["? 16-16 If it is dry, it shall stop.", "? 17-17 UTF-8: it shall be used."]
    );
    let warnings = load_files(&[("a.md", document.as_bytes())]).unwrap().warnings;
    let lines: Vec<_> = warnings.iter().map(|warning| warning.split(':').nth(1).unwrap()).collect();
    assert_eq!(lines, ["2", "4", "7", "10", "13"]);
    assert!(warnings[2].contains("this is in an introductory section"));
}

#[test]
fn no_part_of_a_requirement_is_taken_for_something_else() {
    for (document, wanted) in [
        ("Intro\n\n---\nR-1: It shall hum.\n\n---\n", "It shall hum."),
        (
            "R-1: It shall show:\n- Name: its own\n- Status: done",
            "It shall show:\n- Name: its own\n- Status: done",
        ),
        ("R-1: It shall hum.\nNote: it shall not ring.", "It shall hum. Note: it shall not ring."),
        (
            "R-1: If a, it shall hum.\n\nOtherwise, it rings.",
            "If a, it shall hum.\nOtherwise, it rings.",
        ),
        ("R-1: If a, it shall hum.\n- it rings too", "If a, it shall hum.\n- it rings too"),
        ("## R-1: If a, it hums\nIt shall ring.", "If a, it hums\nIt shall ring."),
        ("## R-1\nIt hums.\n\nRationale:\n\nBees.\n\nIt must ring.", "It hums.\nIt must ring."),
        ("## Overview\n- R-1: It hums.\n## Contents\n- R-1: Humming", "It hums."),
        ("This page shall load.", "This page shall load."),
        (
            "R-1: If w*h exceeds 2*n or a<b and c>d, it shall hum.",
            "If w*h exceeds 2*n or a<b and c>d, it shall hum.",
        ),
        ("|ID|Trigger|Response|\n|-|-|-|\n|R-1|When a|it shall hum|", "When a, it shall hum"),
        (
            "|ID|Description|Acceptance criteria|\n|-|-|-|\n|R-1|It shall hum.|It shall ring.|",
            "It shall hum.\nIt shall ring.",
        ),
    ] {
        let found = load_files(&[("a.md", document.as_bytes())]).unwrap().requirements;
        assert_eq!(
            found.iter().map(|found| &found.text).collect::<Vec<_>>(),
            [wanted],
            "{document}"
        );
    }
}

#[test]
fn a_made_up_id_survives_edits_elsewhere() {
    let id = |document: &str| {
        let documents = load_files(&[("a.md", document.as_bytes())]).unwrap();
        documents.requirements.into_iter().find(|found| found.text.contains("dry")).unwrap().id
    };
    let alone = id("- If the tank is dry, it shall stop.");
    assert!(alone.starts_with("a/tank-dry-it-"));
    assert_eq!(
        id(
            "# New\n1. It shall hum.\n2. If the tank is dry,\n   it shall stop.\n3. REQ-1: It shall go."
        ),
        alone
    );
}

#[test]
fn plain_text_has_ids_wrapped_lines_and_titles() {
    let document = "\
PUMP
====

Introduction

The pump must be good.

3.1 Running
3.1.1 If it is dry,
      it shall stop.
REQ-2: It shall show:
  a) the level
  b) the time

If it is hot, it shall slow down
If it is cold, it shall speed up.
The pump shall hum.
";
    assert_eq!(
        found("a.txt", document),
        [
            "a/3.1.1 9-10 If it is dry, it shall stop.",
            "REQ-2 11-13 It shall show:\n- the level\n- the time",
            "? 15-15 If it is hot, it shall slow down",
            "? 16-16 If it is cold, it shall speed up.",
            "? 17-17 The pump shall hum.",
        ]
    );
}

#[test]
fn a_csv_file_is_read_as_people_save_it() {
    let clean = "Summary,Custom field (Requirement ID),Description,Rationale\nOne,P1,\"If dry, it shall:\na) stop\",It must.\nTwo,P2,It hums.,\n";
    assert_eq!(found("a.csv", clean), ["P1 2-3 If dry, it shall:\na) stop", "P2 4-4 It hums."]);
    let separated = |separator| clean.replace(", ", "§").replace(',', separator).replace('§', ", ");
    let utf16: Vec<_> =
        format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let variants = [
        format!("\u{feff}{}", clean.replace('\n', "\r\n")),
        format!("sep=;\n{}", separated(";")),
        separated("\t"),
        format!("Pump requirements,,,\n,,,\n{}", clean.replace("Two", "\n,,,\nTwo")),
        clean.replace("Description", " DESCRIPTION "),
    ];
    for variant in variants.iter().map(String::as_bytes).chain([&utf16[..]]) {
        let requirements = load_files(&[("a.CSV", variant)]).unwrap().requirements;
        let read: Vec<_> =
            requirements.iter().map(|row| format!("{} {}", row.id, row.text)).collect();
        assert_eq!(
            read,
            ["P1 If dry, it shall:\na) stop", "P2 It hums."],
            "{}",
            String::from_utf8_lossy(variant)
        );
    }
    assert_eq!(
        found("a.csv", "P-1,It shall hum.\nP-2,It shall go.\n"),
        ["P-1 1-1 It shall hum.", "P-2 2-2 It shall go."]
    );
}

#[test]
fn bad_documents_are_refused_with_their_place() {
    let duplicate = error(&[("a.md", b"\n- R-1: It shall a."), ("b.csv", b"ID,Text\n\nR-1,b")]);
    assert!(
        duplicate
            .starts_with("duplicate ID R-1\n  --> requirements/a.md:2\n  --> requirements/b.csv:3"),
        "{duplicate}"
    );
    for (content, message) in [
        (&b"ID,Text\nR-1,5 \xb0C"[..], "not in UTF-8"),
        (b"ID,Text\nR-1,If a, it shall b", "more cells than the header"),
        (b"ID,Text\nR-1,\"It shall a\nR-2,It shall b\n", "does not end"),
        (b"\nText,text\na,b", "could each be the text"),
        (b"\nName,Size\na,b", "no column holds"),
    ] {
        let error = error(&[("a.csv", content)]);
        assert!(error.contains(message) && error.contains("a.csv:2\n"), "{error}");
    }
}

#[test]
fn what_is_not_read_is_named() {
    let warnings =
        load_files(&[("a.pdf", b""), ("b.md", b"Hello."), ("c.png", b""), ("~$d.docx", b"")])
            .unwrap()
            .warnings;
    assert_eq!(warnings.len(), 2);
    assert!(
        warnings[0].contains("a.pdf was not read")
            && warnings[1].contains("b.md holds no requirement")
    );
}

#[test]
fn a_technique_supplies_its_own_words_for_messages() {
    let warnings = load_with(&[("a.doc", b""), ("b.json", b"{}")], &[&CHARTS]).unwrap().warnings;
    assert!(warnings[0].ends_with("YAML lists (.yml), Gherkin (.feature) and charts (.dot)"));
    assert!(warnings[1].ends_with("it has neither \"requirements\" nor \"charts\""));
    assert!(error(&[("a.csv", b"Name,Size\na,b")]).ends_with("\"NAME\"; or plot it"));
}

#[test]
fn an_and_that_follows_no_step_is_named() {
    let json = br#"{"requirements": [{"and": "it is dry", "given": "a", "then": "b"}]}"#;
    let warnings = load_files(&[("a.json", json)]).unwrap().warnings;
    assert_eq!(warnings, ["requirements/a.json:1: the key \"and\" is not read"]);
}

#[test]
fn scenarios_are_taken_out_of_a_requirement_and_the_rest_stays_prose() {
    let parts = |text| {
        let (scenarios, prose) = given_when_then::separate(text);
        let steps = |scenario: &Scenario| {
            scenario.steps.iter().map(ToString::to_string).collect::<Vec<_>>().join(" / ")
        };
        (scenarios.iter().map(steps).collect::<Vec<_>>().join(" // "), prose)
    };
    for (text, scenarios, prose) in [
        (
            "Title\n- Given a\n- When b\n- Then c\nScenario: if late\nGiven d When e Then f",
            "Given a / When b / Then c // Given d / When e / Then f",
            "",
        ),
        (
            "It shall hum.\nGiven a, when b, then c. The lamp is lit.",
            "Given a / When b / Then c",
            "It shall hum.\nThe lamp is lit.",
        ),
        (
            "Given a sign \"And Then\", when b, then it beeps when ready",
            "Given a sign \"And Then\" / When b / Then it beeps when ready",
            "",
        ),
        (
            "If it is armed: Given a, when b, then c",
            "Given a / When b / Then c",
            "If it is armed: ",
        ),
        ("given a when b and then c then d", "Given a / When b and then c / Then d", ""),
        (
            "Given a When b Then <c>\nExamples:\n| c |",
            "Given a / When b / Then <c>",
            "Examples:\n| c |",
        ),
    ] {
        assert_eq!(parts(text), (scenarios.to_owned(), prose.to_owned()));
    }
    for prose in [
        "Given a key, the door shall open.",
        "Given a key, when it turns, the door opens.",
        "Given enough time it dries.",
    ] {
        assert_eq!(parts(prose), (String::new(), prose.to_owned()));
    }
}

#[test]
fn a_table_goes_to_its_step_and_a_code_block_is_shown_as_untested() {
    let document = "- R-1: Given a\n- When these come\n  | x | y |\n  |---|---|\n  | 1 | 2 |\n- Then it prints\n  ```\n  3\n  ```\n";
    let requirement = load_files(&[("a.md", document.as_bytes())]).unwrap().requirements.remove(0);
    assert_eq!(requirement.scenarios[0].steps[1].table, [["x", "y"], ["1", "2"]]);
    assert!(requirement.prose.contains("code block"));
}

#[test]
fn a_heading_ends_the_scenario_above_it() {
    let document = "## R-1: Doors\n### Scenario: one\n- Given a\n- When b\n- Then c\n### Another\n- When d\n- Then e\n";
    let requirement = load_files(&[("a.md", document.as_bytes())]).unwrap().requirements.remove(0);
    assert_eq!(
        (requirement.scenarios[0].steps.len(), &requirement.prose[..]),
        (3, "- When d\n- Then e")
    );
}

#[test]
fn a_condition_above_items_with_ids_is_a_part_of_each() {
    let document = "While the door is open:\n\n- D-1: The lamp shall shine.\n- D-2: If it is hot, the fan shall run.\n\nD-3: It shall hum.\n";
    assert_eq!(
        found("a.md", document),
        [
            "D-1 3-3 While the door is open, the lamp shall shine.",
            "D-2 4-4 While the door is open, if it is hot, the fan shall run.",
            "D-3 6-6 It shall hum."
        ]
    );
}

#[test]
fn comments_and_struck_text_are_left_out_and_the_name_of_a_key_is_not() {
    let document = "\
<!-- R-9: If the level is > 5, the pump shall stop. -->

- R-1: It shall <DEL cite=x>hum and
  then</del> ring.
- R-2: It shall beep on <del> and stop.
";
    assert_eq!(
        found("a.md", document),
        ["R-1 3-3 It shall ring.", "R-2 5-5 It shall beep on <del> and stop."]
    );
}

#[test]
fn a_demand_beside_columns_of_steps_is_a_part_of_the_requirement() {
    let table = "ID,Description,Requirement,Given,When,Then\nR-1,Doors,It shall log it.,it is shut,I push,it is open\n";
    let row = load_files(&[("a.csv", table.as_bytes())]).unwrap().requirements.remove(0);
    assert!(row.text.starts_with("It shall log it.\nGiven it is shut"), "{}", row.text);
    assert_eq!((row.prose.as_str(), row.scenarios.len()), ("It shall log it.", 1));
}
