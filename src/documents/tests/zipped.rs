//! Workbooks and .reqifz.

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::error;
use super::tools::{outline, reqif};

pub fn zipped(members: &[(&str, &str)]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in members {
        writer.start_file(*name, SimpleFileOptions::default().compression_level(Some(1))).unwrap();
        writer.write_all(content.as_bytes()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// Two sheets, each with its cells by their place. The second is hidden.
pub fn workbook(sheets: [&[(&str, &str)]; 2]) -> Vec<u8> {
    let cell = |(place, text): &(&str, &str)| match text.parse::<f64>() {
        Ok(_) => format!("<row><c r='{place}'><v>{text}</v></c></row>"),
        Err(_) if text.starts_with("<r>") => {
            format!("<row><c r='{place}' t='inlineStr'><is>{text}</is></c></row>")
        }
        Err(_) if text.starts_with('~') => {
            format!("<row><c r='{place}' s=\"1\" t='inlineStr'><is><t>{text}</t></is></c></row>")
        }
        Err(_) => format!("<row><c r='{place}' t='inlineStr'><is><t>{text}</t></is></c></row>"),
    };
    let [first, second] = sheets.map(|cells| {
        format!(
            "<worksheet><sheetData>{}</sheetData></worksheet>",
            cells.iter().map(cell).collect::<String>()
        )
    });
    let kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let link = |id: &str, kind_of: &str, target: &str| {
        format!("<Relationship Id='{id}' Type='{kind}/{kind_of}' Target='{target}'/>")
    };
    let links =
        link("a", "worksheet", "worksheets/a.xml") + &link("b", "worksheet", "worksheets/b.xml");
    zipped(&[
        (
            "_rels/.rels",
            &format!(
                "<Relationships>{}</Relationships>",
                link("w", "officeDocument", "xl/workbook.xml")
            ),
        ),
        (
            "xl/workbook.xml",
            &format!(
                "<workbook xmlns:r='{kind}'><sheets><sheet name='Pump' r:id='a'/><sheet name='Old' state='hidden' r:id='b'/></sheets></workbook>"
            ),
        ),
        ("xl/_rels/workbook.xml.rels", &format!("<Relationships>{links}</Relationships>")),
        (
            "xl/styles.xml",
            "<styleSheet><fonts><font/><font><strike/></font></fonts><cellXfs><xf/><xf fontId='1'/></cellXfs></styleSheet>",
        ),
        ("xl/worksheets/a.xml", &first),
        ("xl/worksheets/b.xml", &second),
    ])
}

#[test]
fn a_sheet_is_a_table_and_a_hidden_one_is_named() {
    let cells = [
        ("A1", "Pump"),
        ("B3", "ID"),
        ("C3", "Object Text"),
        ("B4", "Start"),
        ("B5", "12"),
        ("C5", "It shall prime."),
        ("XFD1048576", " "),
    ];
    assert_eq!(
        outline(&[("a.xlsx", &workbook([&cells, &[("A1", "It shall go.")]]))]),
        [
            "a/12:5 Start > : It shall prime.",
            "requirements/a.xlsx:1: the sheet \"Old\" is hidden, and is not read"
        ]
    );
}

#[test]
fn zipped_reqif_gives_what_the_plain_one_does() {
    let archive = zipped(&[("picture.png", ""), ("export/a.reqif", &reqif())]);
    assert_eq!(outline(&[("a.reqifz", &archive)]), outline(&[("a.reqif", reqif().as_bytes())]));
}

#[test]
fn an_archive_that_is_damaged_or_expands_too_far_is_refused() {
    let large = zipped(&[("a.reqif", &" ".repeat((64 << 20) + 1))]);
    for name in ["a.reqifz", "a.xlsx"] {
        assert!(error(&[(name, &large)]).contains("expands to more than 64 MiB"));
        assert!(error(&[(name, &large[..100])]).contains("cannot be opened"));
    }
    let places: Vec<_> = (1..400).map(|row| format!("XFD{row}")).collect();
    let cells: Vec<_> = places.iter().map(|place| (place.as_str(), "x")).collect();
    assert!(error(&[("a.xlsx", &workbook([&cells, &[]]))]).contains("5,000,000 cells"));
}

#[test]
fn what_is_struck_out_in_a_workbook_is_not_read() {
    let edited =
        "<r><t>It shall take 1</t></r><r><rPr><strike/></rPr><t>5</t></r><r><t>2 s.</t></r>";
    let cells = [
        ("A1", "ID"),
        ("B1", "Text"),
        ("A2", "R-1"),
        ("B2", edited),
        ("A3", "~R-2"),
        ("B3", "~It shall go."),
    ];
    assert_eq!(
        outline(&[("a.xlsx", &workbook([&cells, &[]]))]),
        ["R-1:2  > : It shall take 12 s."]
    );
}

#[test]
fn raised_and_lowered_digits_stay_so() {
    let run = |how: &str, text: &str| {
        format!("<r><rPr><vertAlign val='{how}'/></rPr><t xml:space='preserve'>{text}</t></r>")
    };
    let text = [
        ("baseline", "It shall vent 10"),
        ("superscript", "3"),
        ("baseline", " l of CO"),
        ("subscript", "2"),
    ];
    let text = text.map(|(how, text)| run(how, text)).concat();
    let cells = [("A1", "ID"), ("B1", "Text"), ("A2", "R-1"), ("B2", &text)];
    assert_eq!(
        outline(&[("a.xlsx", &workbook([&cells, &[]]))]),
        ["R-1:2  > : It shall vent 10³ l of CO₂"]
    );
}

#[test]
fn numbers_that_start_anew_in_another_module_are_qualified_by_it() {
    let module = reqif()
        .replace("P-1", "1")
        .replace("It shall stop.", "")
        .replace("IDENTIFIER='c'><", "IDENTIFIER='2'><");
    let all = outline(&[("a.reqifz", &zipped(&[("one.reqif", &module), ("two.reqif", &module)]))]);
    assert!(all[0].starts_with("a/1:") && all[2].starts_with("a/two/1:"), "{all:?}");
}
