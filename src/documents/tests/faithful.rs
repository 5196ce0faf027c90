//! Documents that are easy to read wrongly: nothing in them may be lost or changed.

use super::*;

/// Reads a file or folder of inputs/.
pub fn input(name: &str) -> Result<Vec<String>> {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("src/documents/tests/inputs");
    let loader = Loader { project: &Project::open(&root)?, formats: &[], data_files: &[] };
    loader.load(&[root.join(name)], false).map(summary)
}

/// Each requirement as "ID text", with a made-up ID as "?", and then each warning's place.
fn summary(documents: Documents) -> Vec<String> {
    let line = |Requirement { id, text, .. }: &Requirement| {
        format!("{} {text}", crate::support::text::regex!("^.*-[0-9a-f]{6}$").replace(id, "?"))
    };
    let place = |warning: &String| {
        format!(
            "! {}",
            warning.split(' ').next().unwrap().trim_end_matches(':').rsplit('/').next().unwrap()
        )
    };
    documents.requirements.iter().map(line).chain(documents.warnings.iter().map(place)).collect()
}

pub fn read(name: &str, content: impl AsRef<[u8]>) -> Vec<String> {
    summary(load_files(&[(name, content.as_ref())]).unwrap())
}

#[test]
fn a_requirement_is_one_under_any_heading_and_a_reference_is_none() {
    assert_eq!(
        input("history.md").unwrap()[1..],
        [
            "B-2 When the user presses Ctrl+H, the browser lists the visited pages.",
            "B-3 If private mode is on, the browser should not record the page."
        ]
    );
    let other = "## Contents\n- B-1: When it rains, it drips\n## History\n- 1.2.0: Fixed a leak when cold\n\
        - B-7: Removed in the second release.\n## Glossary\n- CO2: a gas that is heavy\n\
        ## References\n| ID | Text |\n|-|-|\n| B-4 | It keeps pages for a year. |\n## More\n- B-5: It hums.\n";
    let both =
        load_files(&[("a.md", other.as_bytes()), ("b.md", b"- B-1: When it rains, it drips.")]);
    assert_eq!(
        summary(both.unwrap()),
        [
            "B-4 It keeps pages for a year.",
            "B-5 It hums.",
            "B-1 When it rains, it drips.",
            "! a.md:5"
        ]
    );
}

#[test]
fn indentation_html_and_bars_hide_no_requirement() {
    assert_eq!(
        input("indent.md").unwrap()[1..],
        ["K-2 If the temperature is above 90 °C, the kettle shall stop.", "! indent.md:7"]
    );
    assert_eq!(
        input("details.md").unwrap()[1..],
        [
            "K-2 If the switch is on, the kettle shall heat.",
            "K-3 If the tank is dry, the kettle shall stop.",
            "K-4 If `a || b` is true, the kettle shall flash.",
            "K-5 The kettle shall stop if mode is A | B and the lid is open."
        ]
    );
    let html = "<!-- x --> R-1: It shall hum &amp; <b>ring</b>.\n\n<ul><li>R-2: It shall go.</li><li>R-3: It shall stop.</li></ul>\n\n\
        <table>\n<tr><th>ID<th>Text\n<tr><td rowspan=2>R-4</td><td>\n\nIt **shall** wait.\n\n</td></tr>\n<tr><td>It shall\nblink.</td></tr>\n</table>\n";
    assert_eq!(
        read("a.md", html),
        [
            "R-1 It shall hum & ring.",
            "R-2 It shall go.",
            "R-3 It shall stop.",
            "R-4 It shall wait.\nIt shall blink."
        ]
    );
    let cut = error(&[("a.md", b"|ID|Text|Rank|\n|-|-|-|\n|R-1|It shall stop in A|B.|High|\n")]);
    assert!(cut.contains("more cells than the header") && cut.contains("a.md:3"), "{cut}");
}

#[test]
fn plain_items_are_taken_where_requirements_stand_and_a_question_is_not() {
    assert_eq!(
        input("plain-bullets.md").unwrap()[1..],
        [
            "? Start-up: Ready within 2 s of power-on",
            "? Memory: Under 20 MB while sorting",
            "? Badges: Badge numbers never written to the log"
        ]
    );
    assert_eq!(
        input("story-bullets.md").unwrap()[1..],
        [
            "? If a tray cannot be opened, an error is reported",
            "? The sorter exits with code 1 if any tray is invalid",
            "? No label is printed if the check fails",
            "! story-bullets.md:5"
        ]
    );
    assert_eq!(read("a.md", "R-1: It hums.\n\nIt should be quiet."), ["R-1 It hums.", "! a.md:3"]);
    assert_eq!(read("a.md", "This test mode shall end."), ["? This test mode shall end."]);
}

#[test]
fn an_unclosed_quote_is_refused_at_its_line() {
    let refusal = input("quote.csv").unwrap_err().to_string();
    assert!(refusal.contains("does not end") && refusal.contains("quote.csv:2\n"), "{refusal}");
    let seems_closed = error(&[("a.csv", b"ID,Text\nK-1,\"It shall hum.\nK-2,It shall be 5\"\n")]);
    assert!(seems_closed.contains("a.csv:2\n"), "{seems_closed}");
    assert_eq!(
        read("a.csv", "ID,Text,Size\nK-1,\"It shall show\n\"\"on\"\".\",5\" wide\n"),
        ["K-1 It shall show\n\"on\"."]
    );
}

#[cfg(feature = "xlsx")]
#[test]
fn a_workbook_is_read_as_it_is_shown() {
    let refusal = input("formula.xlsx").unwrap_err().to_string();
    assert!(refusal.contains("cell B3 has no stored value"), "{refusal}");
    let ids = |name| {
        input(name)
            .unwrap()
            .iter()
            .map(|line| line.split(' ').next().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    assert_eq!(ids("id110.xlsx"), ["id110/1.09", "id110/1.10", "id110/1.11"]);
    assert_eq!(
        input("cell-notes.xlsx").unwrap(),
        ["P-1 If it is full, the pump shall stop.\nNote: Not in manual mode.", "P-2 It shall hum."]
    );
    assert_eq!(ids("idfmt.xlsx"), ["REQ-001", "REQ-002"]);
    assert_eq!(
        input("merged2.xlsx").unwrap()[1..],
        ["K-2 Given the lid is shut\nWhen the cook presses Start\nThen the kettle heats"]
    );
    assert_eq!(
        input("merged-id.xlsx").unwrap(),
        [
            "P-1 If the tank is empty, the pump shall stop.\nIf the tank is full, the valve shall close.",
            "P-2 If the motor is hot, the fan shall run."
        ]
    );
}

#[test]
fn openfasttrace_goes_by_lines() {
    let dry = "req~dry~1 If the tank is empty, the pump shall stop.";
    let hot = "req~hot~1 If the motor is hot, the fan shall run.";
    assert_eq!(input("oft/no-blank-line.md").unwrap(), [dry, hot]);
    assert_eq!(input("oft/after-list.md").unwrap(), [dry, hot]);
    assert_eq!(input("oft/off-to-end.md").unwrap(), [dry, "! off-to-end.md:11"]);
    assert_eq!(
        input("oft/adjacent.md").unwrap(),
        [
            dry,
            hot,
            "req~cold~1 If the room is cold, the heater shall run.",
            "req~wet~1 If the floor is wet, the alarm shall sound.",
            "req~old~1 If the lid is up, the lamp shall glow.",
            "! adjacent.md:34"
        ]
    );
}

#[test]
fn doorstop_has_items_in_subfolders_and_skips_what_it_is_told_to() {
    assert_eq!(
        input("doorstop").unwrap(),
        [
            "MD001 If the tank is empty, the pump shall stop.",
            "MD002 If the motor is hot, the fan shall run.",
            "MD004 ",
            "! OLD001.yml",
            "! MD003.md:10",
            "! MD004.md:9"
        ]
    );
}

#[test]
fn signs_stay_as_they_are_typed() {
    let typed = include_str!("inputs/numbers.md").replace("<sup>3</sup>", "³");
    let wanted: Vec<_> = typed.lines().map(|line| line[2..].replacen(": ", " ", 1)).collect();
    assert_eq!(input("numbers.md").unwrap(), wanted);
    for text in [
        "It shall add <a> to <b> in <table>.",
        "It shall take 2**3 or 4**5 s, or (a+b)*c*d.",
        "It shall wait ~5 s/~10 s, or 5~10 s and 20~30 s.",
        "It shall skip /a/*/b/*/c and call x.__len__ and __init__ then.",
        "It shall return Vec<std::fs::File>.",
    ] {
        assert_eq!(read("a.md", format!("R-1: {text}")), [format!("R-1 {text}")]);
    }
    assert_eq!(read("a.md", "\x1b[32m- R-1: It shall hum.\x1b[0m"), ["R-1 It shall hum."]);
    let marked = "10<sup>-3</sup> m<sup>2</sup> of CO<sub>2</sub>, 2<sup>n</sup> times, on the 1<sup>st</sup>";
    let plain = "It shall vent 10⁻³ m² of CO₂, 2^n times, on the 1st";
    assert_eq!(read("a.md", format!("R-1: It __shall__ vent {marked}")), [format!("R-1 {plain}")]);
    let reqif = super::tools::reqif().replace("It shall stop.", &format!("It shall vent {marked}"));
    assert_eq!(read("a.reqif", reqif)[1], format!("c {plain}"));
}

/// The sentences of each requirement that need a test, after its first.
fn caveats(name: &str, content: &str) -> Vec<String> {
    use crate::english::sentences::{is_remark, statements};
    let documents = load_files(&[(name, content.as_bytes())]).unwrap();
    assert_eq!(documents.warnings, [""; 0], "{content}");
    let of = |requirement: &Requirement| {
        let sentences =
            statements(&requirement.prose).into_iter().map(|statement| statement.text());
        sentences.skip(1).filter(|text| !is_remark(text)).collect::<Vec<_>>().join(" ")
    };
    documents.requirements.iter().map(of).collect()
}

#[test]
fn a_note_counts_wherever_it_stands_if_it_narrows_its_requirement() {
    assert_eq!(
        caveats("a.md", include_str!("inputs/note.md")),
        ["Note: this does not apply to bulky goods.", "Note: Unless the override is set."]
    );
    let layouts = [
        ("md", "- R-1: RULE\n  Note: NOTE\n- R-2: RULE"),
        ("md", "- R-1: RULE\n  - **Note:** NOTE\n- R-2: RULE"),
        ("md", "- R-1: RULE\n- Note: NOTE\n- R-2: RULE"),
        ("md", "R-1: RULE\n\nRationale: it must.\n\nNote: NOTE\n\nR-2: RULE"),
        ("md", "R-1: RULE\n\n> NOTE\n\nR-2: RULE"),
        ("md", "R-1: RULE\n\n> [!NOTE]\n> NOTE\n\nR-2: RULE"),
        ("md", "R-1: RULE\n\nNotes:\n\n- See annex B.\n- NOTE\n\nR-2: RULE"),
        ("md", "R-1: RULE\n\n!!! note\n\n    NOTE\n\nR-2: RULE"),
        ("md", "RULE\n\nNote: NOTE\n\nRULE"),
        ("md", "## R-1\nRULE\n\nNote: NOTE\n## R-2\nRULE"),
        ("md", "## R-1\nRULE\n### Notes\nNOTE\n## R-2\nRULE"),
        ("md", "## R-1\nRULE[^a]\n## R-2\nRULE\n\n[^a]: NOTE"),
        ("md", "- R-1: RULE<sup>1</sup>\n- R-2: RULE\n\n<sup>1</sup> NOTE"),
        ("md", "- R-1: RULE [1]\n- R-2: RULE\n\n[1] NOTE"),
        ("md", "|ID|Text|Notes|\n|-|-|-|\n|R-1|RULE|NOTE|\n|R-2|RULE|-|"),
        ("txt", "R-1: RULE*\nR-2: RULE\n\n* NOTE"),
        ("txt", "R-1: RULE\n\nNOTE 1: NOTE\n\nR-2: RULE"),
        ("csv", "ID,Text,Comment\nR-1,\"RULE\",NOTE\nR-2,\"RULE\","),
        ("csv", "ID,Text\nR-1,\"RULE\"\n,Note: NOTE\nR-2,\"RULE\""),
        (
            "sdoc",
            "[REQUIREMENT]\nUID: R-1\nSTATEMENT: RULE\nCOMMENT: NOTE\n\n[REQUIREMENT]\nUID: R-2\nSTATEMENT: RULE\n",
        ),
    ];
    for (format, layout) in layouts {
        for (note, narrows) in [
            ("This does not apply to bulky goods.", true),
            ("Only in automatic mode.", true),
            ("Same for the spare pump.", true),
            ("For diesel the valve closes first.", true),
            ("This saves power.", false),
            ("The sales team asked for it.", false),
        ] {
            let document = layout.replace("RULE", "If it is full, the pump shall stop.");
            let start = document.rfind("NOTE").unwrap();
            let document = format!("{}{note}{}", &document[..start], &document[start + 4..]);
            let found = caveats(&format!("a.{format}"), &document);
            let (first, last) = (&found[0], found.last().unwrap());
            let is_right =
                if narrows { first.contains(note) && found.len() == 2 } else { first.is_empty() };
            assert!(is_right && last.is_empty(), "{document}\n{found:?}");
        }
    }
}

#[test]
fn what_a_sentence_announces_is_a_part_of_its_text() {
    let forms = ["R-1: TEXT", "- R-1: TEXT", "TEXT", "- TEXT", "## R-1\nTEXT", "## R-1\n> TEXT"];
    let sequels = [
        "|Locale|Sign|\n|-|-|\n|fi|tab|",
        "Table 1: Signs\n\n|A|B|\n|-|-|\n|fi|tab|",
        "```\nfi = tab\n```",
        "1. comma\n2. tab",
    ];
    for form in forms {
        for text in ["It shall use:", "It shall use the signs below.", "It shall use these signs."]
        {
            for sequel in sequels {
                let document = format!(
                    "{}\n\n{sequel}\n\n## More\nR-2: It shall hum.",
                    form.replace("TEXT", text)
                );
                let found = read("a.md", &document);
                assert!(found.len() == 2 && found[0].contains("tab"), "{document}\n{found:?}");
            }
        }
    }
    let unrelated = "R-1: It shall stay below 5 V.\n\n|A|B|\n|-|-|\n|fi|tab|";
    assert_eq!(read("a.md", unrelated), ["R-1 It shall stay below 5 V."]);
}

#[test]
fn an_exception_goes_to_the_requirements_that_it_is_about() {
    assert_eq!(caveats("a.md", "R-1: It shall:\n- go\n- Note: not by day"), ["Note: not by day."]);
    for requirement in ["- Only admins can stop it.", "\n**Constraints**\n- It must be small."] {
        assert_eq!(caveats("a.md", &format!("- R-1: It shall hum.\n{requirement}")), ["", ""]);
    }
    let rules = "## Pump\n- R-1: It shall hum.\n- R-2: It shall ring.\n\n";
    for (more, wanted) in [
        ("Exception: at night.", ["", "Exception: at night."]),
        ("**Exceptions**\n- Sundays", ["", "Exceptions: Sundays."]),
        ("Admins can override this.", ["", "Note: Admins can override this."]),
        ("Islands are exempt.", ["", "Note: Islands are exempt."]),
        ("## Later\nR-1 does not apply at night.", ["Note: R-1 does not apply at night.", ""]),
        ("Note: these rules only hold by day.", ["Note: these rules only hold by day."; 2]),
        ("The pump is made in a factory.", ["", ""]),
    ] {
        assert_eq!(caveats("a.md", &format!("{rules}{more}")), wanted, "{more}");
    }
    assert_eq!(
        caveats("a.csv", "ID,Text,Exceptions\nR-1,It shall hum.,Sundays\nR-2,It shall go.,n/a"),
        ["Exception: Sundays.", ""]
    );
    assert_eq!(
        read("a.md", "Exception: at night.\n\nR-1: It shall hum."),
        ["R-1 It shall hum.", "! a.md:1"]
    );
}

#[test]
fn a_lead_in_holds_for_each_requirement_below_it() {
    let streamed = "If the input is being streamed to the decoder";
    assert_eq!(
        input("lead-in.md").unwrap(),
        [
            format!(
                "? {streamed}, the decoder MUST hold back its output. {streamed}, it MAY buffer up to one block."
            ),
            format!(
                "? {streamed}, if the stream ends early, the decoder MUST report a failure. The failure MUST name the offset."
            )
        ]
    );
    for (above, wanted) in [
        (
            "While it is open, and the key is in:\n\n- ",
            "While it is open, and the key is in, it shall ring.",
        ),
        ("While it is open,\n\n- ", "While it is open, it shall ring."),
        (
            "While it is open:\n\n- If it is hot:\n  - ",
            "While it is open, if it is hot, it shall ring.",
        ),
        ("- While it is open\n  - ", "While it is open, it shall ring."),
        (
            "It has a lid. When it opens, the following shall apply:\n- ",
            "When it opens, it shall ring.",
        ),
        ("These rules apply only while it is open:\n- ", "While it is open, it shall ring."),
        ("In manual mode:\n\n", "In manual mode, it shall ring."),
        ("While it is open:\n\n|ID|Text|\n|-|-|\n|R-1|", "While it is open, it shall ring."),
        ("## While it is open\n### Bell\n", "While it is open, it shall ring."),
        (
            "Islands are exempt from these:\n- ",
            "It shall ring.\nNote: Islands are exempt from these.",
        ),
        ("## When to ring\nFor example:\n- ", "It shall ring."),
        ("The following shall apply:\n- ", "It shall ring."),
    ] {
        let id = if above.ends_with('|') { "" } else { "R-1: " };
        let document = format!("{above}{id}It shall ring.\n\n## Next\nR-2: It shall hum.");
        assert_eq!(
            read("a.md", &document),
            [&format!("R-1 {wanted}"), "R-2 It shall hum."],
            "{document}"
        );
    }
    assert_eq!(
        read("a.md", "When it rains, the roof shall close:\n- R-1: It shall ring."),
        ["? When it rains, the roof shall close:", "R-1 When it rains, it shall ring."]
    );
    assert_eq!(
        read("a.md", "It shall stop in the following cases:\n- R-1: It is dry."),
        ["R-1 It is dry.", "! a.md:1"]
    );
    assert_eq!(
        read("a.md", "When it is dry, the pump shall not:\n- R-1: run\n- R-2: hum"),
        [
            "R-1 When it is dry, the pump shall not run",
            "R-2 When it is dry, the pump shall not hum"
        ]
    );
    assert_eq!(
        read("a.md", "- R-1: While it is open:\n  - R-2: It shall ring.")[1],
        "R-2 While it is open, it shall ring."
    );
}
