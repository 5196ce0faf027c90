//! Workbooks and .reqifz.

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::error;
use super::tools::{outline, reqif};

fn zipped(members: &[(&str, &str)]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in members {
        writer.start_file(*name, SimpleFileOptions::default().compression_level(Some(1))).unwrap();
        writer.write_all(content.as_bytes()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// Two sheets, each with its cells by their place. The second is hidden.
fn workbook(sheets: [&[(&str, &str)]; 2]) -> Vec<u8> {
    let cell = |(place, text): &(&str, &str)| match text.parse::<f64>() {
        Ok(_) => format!("<row><c r='{place}'><v>{text}</v></c></row>"),
        Err(_) => format!("<row><c r='{place}' t='inlineStr'><is><t>{text}</t></is></c></row>"),
    };
    let [first, second] = sheets.map(|own| {
        format!(
            "<worksheet><sheetData>{}</sheetData></worksheet>",
            own.iter().map(cell).collect::<String>()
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
    let cells: Vec<_> = places.iter().map(|own| (own.as_str(), "x")).collect();
    assert!(error(&[("a.xlsx", &workbook([&cells, &[]]))]).contains("5,000,000 cells"));
}
