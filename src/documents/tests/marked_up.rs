//! reStructuredText, AsciiDoc, TRLC and YAML, and what all formats share: levels and statuses.

use super::faithful::{input, read};
use super::{error, found, load_files};
use crate::requirement::Level;

const LOCK: &str = "If the chamber is hot, the controller shall lock the door.";

#[test]
fn each_format_gives_its_item_under_its_own_id() {
    assert_eq!(input("needs.rst").unwrap(), [format!("comp_req__kiln__door_lock {LOCK}")]);
    assert_eq!(input("list.yaml").unwrap(), [format!("KLN-1 {LOCK}")]);
    let capitals = "IF the chamber is hot, THEN the controller shall lock the door.";
    assert_eq!(input("kiln.trlc").unwrap(), [format!("kiln.Door_Lock {capitals}")]);
}

#[test]
fn a_need_has_its_content_without_markup_and_may_hold_another() {
    let document = "\
.. |limit| replace:: 90 °C

Kiln
====

.. document:: Overview
   :id: doc_1

.. req:: A title that
   runs on
   :id: R_1
   :links:
      R_2

   Above |limit|, ``fan_on`` **shall** be set as :ref:`the manual <man>` says [#a]_ for 10\\ :sup:`3` s:

   * at once,
   * or *later*.

   .. note:: Except by night.

   .. spec::
      :id: R_2

      It shall hum.

.. test:: Humming
   :id: T_1

   The tester shall listen.

.. code-block:: rst

   .. req:: Only an example

.. [#a] Only with the lid shut.
";
    assert_eq!(
        read("a.rst", document),
        [
            "R_1 Above 90 °C, `fan_on` shall be set as the manual says for 10³ s:\n- at once,\n- or later.\n\
             Note: Except by night.\nNote: Only with the lid shut.",
            "R_2 It shall hum.",
            "! a.rst:27"
        ]
    );
    let first = &load_files(&[("a.rst", document.as_bytes())]).unwrap().requirements[0];
    assert_eq!(
        (&*first.title, &first.section[..]),
        ("A title that runs on", &["Kiln".to_owned()][..])
    );
}

#[test]
fn the_four_kinds_of_table_in_restructuredtext_give_the_same() {
    for table in [
        "+-----+-----------+\n| ID  | Text      |\n+=====+===========+\n| R-1 | It shall  |\n|     | hum é.    |\n+-----+-----------+\n",
        "===  ========\nID   Text\n===  ========\nR-1  It shall\n     hum é.\n===  ========\n",
        ".. list-table::\n   :header-rows: 1\n\n   * - ID\n     - Text\n   * - R-1\n     - It shall\n       hum é.\n",
        ".. csv-table::\n   :header: \"ID\", \"Text\"\n\n   R-1, \"It shall hum é.\"\n",
    ] {
        assert_eq!(read("a.rst", table), ["R-1 It shall hum é."], "{table}");
    }
}

#[cfg(feature = "asciidoc")]
#[test]
fn asciidoc_gives_its_items_or_else_its_prose() {
    let must = LOCK.replace("shall", "MUST");
    assert_eq!(input("specitem.adoc").unwrap(), [format!("req~kiln-door-lock~1 {must}")]);
    let items = "= Kiln\n:limit: 90\n\nifdef::never[]\nIt is hidden.\nendif::[]\n\n\
        [.specitem,oft-sid=\"req~a~1\"]\n=== Heat\n\nIf `t` <= {limit}, it's fan *MUST* run:\n\n* slowly\n\n\
        .Rationale\n[.rationale]\nIt must not burn.\n\n=== Other\n\nIt shall also glow.\n";
    assert_eq!(
        read("a.adoc", items),
        ["req~a~1 If `t` <= 90, it's fan MUST run:\n- slowly", "! a.adoc:21"]
    );
    let prose = "R-1:: It shall hum.\n\n[cols=2]\n|===\n|ID |Text\n\n|R-2\na|It shall ring.\n|===\n\n\
        NOTE: This does not apply by night.\n\ninclude::more.adoc[]\n";
    assert_eq!(
        read("a.adoc", prose),
        [
            "R-1 It shall hum.",
            "R-2 It shall ring.\nNote: This does not apply by night.",
            "! a.adoc:13"
        ]
    );
}

#[cfg(feature = "asciidoc")]
#[test]
fn asciidoc_that_would_exhaust_its_parser_is_refused() {
    assert!(error(&[("a.adoc", "a *b _c ".repeat(9000).as_bytes())]).contains("longer than"));
    for table in ["|===\n999999999*|a\n|===", "[cols=\"999999999*\"]\n|===\n|a\n|==="] {
        assert!(error(&[("a.adoc", table.as_bytes())]).contains("more than 99 times"));
    }
}

#[test]
fn an_object_of_trlc_is_told_by_its_type_and_its_fields_by_their_names() {
    let document = "package p\n/* { */ section \"Fan\" {\n  T.CompReq A { // }\n    text = \"It shows \\\"on\\\" for:\"\n\
        bullets = ['''[[B]]''', \"{{x}}\"]\n    derived = [q.B@1, C] }\n  Hazard H { text = \"It burns.\" }\n\
        Hazard I { text = \"It melts.\" }\n}\n";
    assert_eq!(read("a.trlc", document), ["p.A It shows \"on\" for:\n- B\n- `x`", "! a.trlc:7"]);
    for (document, line, cause) in [
        ("Req A {}", 1, "`package` is expected"),
        ("package p\nReq A {\n text = '''open\n}", 3, "does not end"),
        (
            "package p\nReq A {\n text = \"a\"\nReq B {\n text = \"b\" }",
            5,
            "the `}` of the object before",
        ),
        ("package p\nsection \"a\" {\n", 2, "`}` is expected"),
    ] {
        let message = error(&[("a.trlc", document.as_bytes())]);
        assert!(
            message.contains(cause) && message.contains(&format!("a.trlc:{line}")),
            "{message}"
        );
    }
}

#[test]
fn a_yaml_list_may_have_any_of_the_usual_shapes() {
    for list in [
        "- id: R-1\n  text: It shall hum.\n",
        "groups:\n- title: Sound\n  requirements:\n  - {Key: R-1, Description: It shall hum., refs: [R-7]}\n",
        "R-1: It shall hum.\n",
        "requirements:\n  R-1:\n    statement: >\n      It shall\n      hum.\n",
        "requirements:\n- \"R-1: It shall hum.\"\n",
        "---\nname: x\n---\n- {id: R-1, why: &a It is nice., text: It shall hum., rationale: *a}\n",
    ] {
        assert_eq!(read("a.yaml", list), ["R-1 It shall hum."], "{list}");
    }
    let steps = "- id: R-1\n  given: [it is off, it is cold]\n  when: it starts\n  then: it hums\n";
    assert_eq!(
        found("a.yml", steps),
        ["R-1 1-4 Given it is off\nGiven it is cold\nWhen it starts\nThen it hums"]
    );
}

#[test]
fn deep_nesting_and_aliases_that_multiply_are_refused_or_cost_nothing() {
    let deep = [
        ("a.rst", "- ".repeat(5000)),
        ("a.yml", "- ".repeat(5000)),
        ("a.trlc", format!("package p {}", "section \"a\" { ".repeat(5000))),
    ];
    for (name, content) in deep {
        assert!(error(&[(name, content.as_bytes())]).contains("deep"), "{name}");
    }
    let level = |n: usize| format!("a{n}: &a{n} [*a{0}, *a{0}, *a{0}, *a{0}]\n", n - 1);
    let laughs = "R-1: &a0 It shall hum.\n".to_owned() + &String::from_iter((1..60).map(level));
    assert_eq!(read("a.yml", laughs), ["R-1 It shall hum."]);
}

#[test]
fn strictdoc_and_reqif_give_only_their_requirements_and_only_their_text() {
    let ids = |name| {
        Vec::from_iter(
            input(name).unwrap().iter().map(|line| line.split(' ').next().unwrap().to_owned()),
        )
    };
    assert_eq!(ids("strictdoc/markdown-form.md"), ["PUMP-1", "PUMP-2", "PUMP-3"]);
    assert!(input("strictdoc/indented-end.sdoc").unwrap()[0].ends_with("That is all."));
    assert_eq!(
        input("strictdoc/links.sdoc").unwrap()[..2],
        [
            "PUMP-1 If the tank is empty, the pump shall stop (see PUMP-2).",
            "PUMP-2 If the `motor` is > 90 degrees, the fan shall run, as the manual says."
        ]
    );
    assert_eq!(
        [ids("reqif/default-value.reqif"), ids("reqif/strictdoc-export.reqif")],
        [["P-1"], ["PUMP-1"]]
    );
}

#[test]
fn a_rejected_item_keeps_its_id_and_has_nothing_to_test() {
    let withdrawal = |name, text: &str| {
        let requirement = load_files(&[(name, text.as_bytes())]).unwrap().requirements.remove(0);
        assert_eq!(requirement.prose.is_empty(), requirement.withdrawn_as.is_some(), "{text}");
        requirement.withdrawn_as.map(|status| status.to_lowercase())
    };
    for (name, text) in [
        ("a.md", "`req~a~1`\nStatus: %\n\nIt shall hum.\n"),
        ("a.md", "r[a.b status=%]\nIt shall hum.\n"),
        ("a.md", "## R-1: Hum\n\nIt shall hum.\n\n**Status:** %\n"),
        ("a.md", "R-1: It shall hum.\nStatus: %\n"),
        (
            "a.md",
            "| Field | Value |\n|-|-|\n| ID | R-1 |\n| Text | It shall hum. |\n| Status | % |\n",
        ),
        ("a.csv", "ID,Text,Status\nR-1,It shall hum.,%\n"),
        ("a.rst", ".. req::\n   :id: R_1\n   :status: %\n\n   It shall hum.\n"),
        ("a.sdoc", "[REQUIREMENT]\nUID: R-1\nSTATUS: %\nSTATEMENT: It shall hum.\n"),
        ("a.trlc", "package p\nReq A { text = \"It shall hum.\" status = p.Status.% }"),
        ("a.yml", "- {id: R-1, text: It shall hum., status: %}"),
    ] {
        assert_eq!(
            withdrawal(name, &text.replace('%', "rejected")).as_deref(),
            Some("rejected"),
            "{text}"
        );
        assert_eq!(withdrawal(name, &text.replace('%', "draft")), None, "{text}");
    }
    assert_eq!(withdrawal("a.csv", "ID,Text,Order status\nR-1,It shall hum.,Rejected\n"), None);
}

#[test]
fn a_level_comes_from_the_words_unless_the_format_states_it() {
    let document = b"r[a.a]\nIt SHOULD hum.\n\nr[a.b level=may]\nIt rings.\n\nr[a.c]\nIt glows.\n";
    let levels =
        load_files(&[("a.md", document)]).unwrap().requirements.into_iter().map(|it| it.level);
    assert!(levels.eq([Level::Should, Level::May, Level::Must]));
}
