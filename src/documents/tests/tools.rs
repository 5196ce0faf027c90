//! The formats of requirements tools, and what each keeps beside the text.

use super::{error, load_files};
use crate::requirement::Requirement;

/// Each requirement as "ID:line section > title: text", and then the warnings.
pub fn outline(files: &[(&str, &[u8])]) -> Vec<String> {
    let line = |Requirement { id, text, title, section, span, .. }: &Requirement| {
        format!("{id}:{} {} > {title}: {text}", span.line, section.join("/"))
    };
    let documents = load_files(files).unwrap();
    documents.requirements.iter().map(line).chain(documents.warnings).collect()
}

fn outline_of(name: &str, content: &str) -> Vec<String> {
    outline(&[(name, content.as_bytes())])
}

#[test]
fn markdown_keeps_titles_and_sections() {
    assert_eq!(
        outline_of(
            "a.md",
            "# Pump\n## Start\n### R-1: Cold start\nIt shall prime.\n## Stop\n- R-2: It shall stop.\n"
        ),
        ["R-1:3 Pump/Start > Cold start: It shall prime.", "R-2:6 Pump/Stop > : It shall stop."]
    );
}

#[test]
fn openfasttrace_has_only_the_description_as_text() {
    let text = "# Pump\nIt pumps.\n### Cold start\n`dsn~cold-start~2`\nStatus: approved\n\nWhen cold, it shall:\n* prime\n* wait\n\n\
        Rationale:\nA dry pump shall not run.\n\nNor should it.\n\nNeeds:\n- impl\n\n### Stop\nreq~stop~1\n\nIt stops.\n\nComment: slowly\n";
    assert_eq!(
        outline_of("a.md", text),
        [
            "dsn~cold-start~2:4 Pump > Cold start: When cold, it shall:\n- prime\n- wait",
            "req~stop~1:20 Pump > Stop: It stops."
        ]
    );
}

#[test]
fn openfasttrace_gives_the_needs_in_each_form() {
    let needs = |parts: &str| {
        let text = format!("`req~stop~2`\n\nIt stops.\n{parts}\n\n`req~go~1`\n\nNeeds: dsn\n");
        let found = load_files(&[("a.md", text.as_bytes())]).unwrap().requirements.remove(0);
        assert_eq!((&*found.id, &*found.text, found.revision), ("req~stop~2", "It stops.", None));
        found.needs.map(|kinds| kinds.join(" "))
    };
    for parts in [
        "Needs: impl, utest",
        "\nNeeds:Impl,UTEST\nTags: pump",
        "\n**Needs:** `impl` and `utest` (for now)",
        "\nNeeds:\n- impl\n- utest\n\nTags:\n- pump",
        "\nNeeds:\n\n  * impl\n\n  * utest\n\nCovers:\n* `feat~pump~1`",
        "\nNeeds:\n+ impl\n+ utest\nTags:\n+ pump",
        "\nNeeds: impl\n\nRationale:\n- wear\n\nNeeds:\n- utest\n- impl",
        "\nNeeds: impl\nNeeds: utest",
    ] {
        assert_eq!(needs(parts).as_deref(), Some("impl utest"), "{parts}");
    }
    assert_eq!(needs("\nNeeds:").as_deref(), Some(""));
    assert_eq!(needs("\nTags: utest"), None);
}

#[test]
fn an_openfasttrace_id_without_a_revision_gets_a_warning() {
    assert_eq!(
        outline_of("a.md", "`req~stop~1`\n\nIt stops.\n\n`req~go`\n\nIt goes.\n"),
        [
            "req~stop~1:1  > : It stops.",
            "requirements/a.md:5: req~go has no revision, so it starts no item; write `req~go~1`"
        ]
    );
}

#[test]
fn an_openspec_scenario_needs_no_given() {
    let text = "### Requirement: Listing\nIt SHALL list.\n#### Scenario: Two\n- **WHEN** two exist\n- **THEN** it shows:\n  - a\n  - b\n- **AND** it exits\n";
    let found = load_files(&[("a.md", text.as_bytes())]).unwrap().requirements.remove(0);
    let steps: Vec<_> = found.scenarios[0]
        .steps
        .iter()
        .map(|step| format!("{step} {}", step.table.concat().concat()))
        .collect();
    assert_eq!(steps, ["When two exist ", "Then it shows: ab", "Then it exits "]);
    assert_eq!(found.prose, "It SHALL list.");
}

#[test]
fn strictdoc_has_only_the_statement_as_text() {
    let text = "[DOCUMENT]\nTITLE: Pump\n\n[[SECTION]]\nTITLE: Start\n\n[REQUIREMENT]\nUID: P-1\nTITLE: Cold\nSTATEMENT: >>>\nIf it is\ncold, it shall:\n\n\
        #. **prime**\n\n.. code:: text\n\n    UID: no\n<<<\nRATIONALE: It must.\nRELATIONS:\n- TYPE: Parent\n  VALUE: S-1\n\n[[/SECTION]]\n\n\
        [SAFETY_GOAL]\nUID: P-2\nSTATEMENT: It shall stop.\n";
    assert_eq!(
        outline_of("a.sdoc", text),
        ["P-1:7 Start > Cold: If it is cold, it shall:\n- prime", "P-2:27  > : It shall stop."]
    );
    let unclosed = error(&[("a.sdoc", text.replace("<<<\n", "").as_bytes())]);
    assert!(unclosed.contains("a.sdoc:10") && unclosed.contains("does not end"), "{unclosed}");
}

#[test]
fn doorstop_items_go_by_level_and_file_name() {
    let files: [(&str, &[u8]); 6] = [
        ("pump/.doorstop.yml", b"settings:\n  prefix: P\n"),
        ("pump/P001.yml", b"active: true\nheader: Cold\nlevel: 1.10\nlinks:\n- S001: abc\ntext: |\n  It **shall**\n  prime.\n"),
        ("pump/P002.yml", b"level: 1.0\nnormative: false\ntext: Start\n"),
        ("pump/P003.yml", b"active: false\ntext: It shall go.\n"),
        ("pump/P004.md", b"---\nlevel: 1.2\n---\n\n# Warm\n\nIt shall run.\n"),
        ("other.yml", b"a: &a [1, 2]\nb: [*a, *a]\n"),
    ];
    assert_eq!(
        outline(&files),
        [
            "P004:6 Start > Warm: It shall run.",
            "P001:6 Start > Cold: It shall prime.",
            "requirements/other.yml was not read: it is no Doorstop item, and lists no `id` with a `text`",
            "requirements/pump/P003.yml:2: P003 is not active, and is not read",
        ]
    );
    assert!(error(&[("P.yml", b"level: 1\ntext: a: b: c\n")]).contains("P.yml:2"));
}

pub fn reqif() -> String {
    let value = |name: &str, inner: &str| {
        format!(
            "<ATTRIBUTE-VALUE-XHTML><DEFINITION><REF>{name}</REF></DEFINITION><THE-VALUE>{inner}</THE-VALUE></ATTRIBUTE-VALUE-XHTML>"
        )
    };
    let object = |id: &str, values: &[String]| {
        format!(
            "<SPEC-OBJECT IDENTIFIER='{id}'><VALUES>{}</VALUES></SPEC-OBJECT>\n",
            values.concat()
        )
    };
    let place = |id: &str, inner: &str| {
        format!(
            "<SPEC-HIERARCHY><OBJECT><REF>{id}</REF></OBJECT><CHILDREN>{inner}</CHILDREN></SPEC-HIERARCHY>"
        )
    };
    let names = ["ReqIF.ForeignID", "ReqIF.Text", "ReqIF.ChapterName", "Rationale"]
        .iter()
        .zip("itcr".chars());
    let names: String =
        names.map(|(name, id)| format!("<DEF IDENTIFIER='{id}' LONG-NAME='{name}'/>")).collect();
    let text = "<h:p>It <h:b>shall</h:b>\n<h:del>not </h:del>do this &amp; that:</h:p><h:ul><h:li><h:p>prime</h:p></h:li></h:ul>";
    let objects = [
        object("a", &[value("i", "P-1"), value("r", "It must."), value("t", text)]),
        object("b", &[value("c", "Start")]),
        object("c", &[value("unknown", "It shall stop.")]),
    ];
    format!(
        "<REQ-IF xmlns:h='h'>{names}\n{}{}</REQ-IF>",
        objects.concat(),
        place("b", &place("a", ""))
    )
}

#[test]
fn reqif_goes_by_its_hierarchy_and_loses_no_object() {
    assert_eq!(
        outline_of("a.reqif", &reqif()),
        ["P-1:2 Start > : It shall do this & that:\n- prime", "c:5  > : It shall stop."]
    );
}

#[test]
fn deep_nesting_is_refused() {
    for (name, text) in [
        ("a.reqif", "<a>".repeat(100_000)),
        ("a.md", ">".repeat(100_000)),
        ("a.sdoc", "[SECTION]\n".repeat(1000)),
    ] {
        assert!(error(&[(name, text.as_bytes())]).contains("nested more than"), "{name}");
    }
}

#[test]
fn columns_can_be_named_and_a_tie_says_how() {
    let table: &[u8] = b"Nr,Test ID,Topic,Statement,Statement,Wording\n7,T-1,Start,a,b,It primes.\n8,T-2,,a,b,It runs.\n";
    assert!(error(&[("a.csv", table)]).contains("columns.text = \"Statement\""));
    let both = error(&[("a.csv", b"ID,Description,Statement\nR-1,It shall hum.,It shall run.\n")]);
    assert!(both.contains("\"Description\" and \"Statement\" could each be the text"), "{both}");
    let chosen: [(&str, &[u8]); 2] = [
        ("a.csv", b"ID,Description,Statement\nR-1,It shall hum.,It shall run.\n"),
        ("../reqwalk.toml", b"columns.text = 'Statement'"),
    ];
    assert_eq!(outline(&chosen), ["R-1:2  > : It shall run."]);
    let settings: &[u8] = b"[columns]\nid = 'NR'\ntext = ['Other', 'wording']\nsection = 'Topic'";
    assert_eq!(
        outline(&[("a.csv", table), ("../reqwalk.toml", settings)]),
        ["a/7:2 Start > : It primes.", "a/8:3 Start > : It runs."]
    );
    let misspelt = error(&[
        ("a.csv", b"ID,Text\nR-1,It runs.\n"),
        ("../reqwalk.toml", b"columns.title = 'Titel'"),
    ]);
    assert!(misspelt.contains("no table has a column called \"Titel\""), "{misspelt}");
}

#[test]
fn a_file_past_a_limit_is_refused_before_it_is_parsed() {
    for (name, text, limit) in [
        ("a.md", "*a".repeat(2_000_001), "2000000 punctuation marks"),
        ("a.csv", "a\n".repeat(500_001), "500000 lines"),
        ("a.dot", " ".repeat((8 << 20) + 1), "8 MiB"),
        ("../reqwalk.toml", "\n".repeat(100_001), "100000 lines"),
    ] {
        assert!(
            error(&[(name, text.as_bytes())]).contains(&format!("more than {limit}")),
            "{name}"
        );
    }
}

#[test]
fn a_spreadsheet_may_have_a_cover_types_and_criteria() {
    let table = "Document ID,SRS-001\nAuthor,Jo\nID,Type,Description,Acceptance criteria,MoSCoW\nR-1,Heading,Start\n\
        R-2,Information,It must be said.\nR-3,Information security,It locks.,It must take 2 s.,Must have\nR-4,,It shall stop when:\n,,it is dry\n";
    assert_eq!(
        outline_of("a.csv", table),
        [
            "R-3:6 Start > : It locks.\nIt must take 2 s.",
            "R-4:7 Start > : It shall stop when:\n- it is dry",
            "requirements/a.csv:5: its type is not that of a requirement, so it is not read"
        ]
    );
}

#[test]
fn what_a_tool_sets_aside_is_not_read() {
    let files: [(&str, &[u8]); 3] = [
        ("a/spec.md", b"## REMOVED Requirements\n### Requirement: Old\nIt SHALL go.\n## More\n- R-1: It shall stay.\n"),
        ("a/tasks.md", b"- T001 Write it.\n"),
        ("b.md", b"<!-- oft:off -->\n`req~a~1`\n<!-- oft:on -->\n\n`req~b~1`\nthe lid shall shut.\n"),
    ];
    let all = outline(&files);
    assert_eq!(all[..2], ["R-1:5 More > : It shall stay.", "req~b~1:5  > : the lid shall shut."]);
    assert!(
        all.len() == 4
            && all[2].contains("are removed")
            && all[3].contains("tasks.md was not read"),
        "{all:?}"
    );
}

#[test]
fn indented_text_and_notes_that_demand_stay_in_a_statement() {
    let text = "[REQUIREMENT]\nUID: P-1\nSTATEMENT: >>>\nIt shall stop if:\n\n    it is dry\n\n.. a comment\n\n.. note::\n    It shall cool.\n\n.. note:: This saves power.\n<<<\n";
    assert_eq!(
        outline_of("a.sdoc", text),
        ["P-1:1  > : It shall stop if:\nit is dry\nNote: It shall cool."]
    );
}
