//! Word documents.

use super::faithful::{input, read};
use super::{error, zipped::zipped};

/// A document with this body. Its style "Req" numbers paragraphs from REQ-7, and list 2 has bullets.
fn docx(body: &str) -> Vec<u8> {
    let part = |content: &str| format!("<w:part xmlns:w='w' xmlns='w'>{content}</w:part>");
    let styles = "<style w:styleId='berschrift1'><name w:val='heading 1'/></style>\
        <style w:styleId='Verzeichnis1'><name w:val='toc 1'/></style>\
        <style w:styleId='Req'><pPr><numPr><numId w:val='1'/></numPr></pPr></style>";
    let numbering = "<abstractNum w:abstractNumId='0'><lvl w:ilvl='0'><start w:val='7'/><lvlText w:val='[REQ-%1]'/></lvl></abstractNum>\
        <abstractNum w:abstractNumId='1'><lvl w:ilvl='0'><numFmt w:val='bullet'/></lvl></abstractNum>\
        <num w:numId='1'><abstractNumId w:val='0'/></num><num w:numId='2'><abstractNumId w:val='1'/></num>";
    let notes = "<footnote w:id='2'><p><r><t>Only by day.</t></r></p></footnote>";
    zipped(&[
        ("word/document.xml", &part(&format!("<body>{body}</body>"))),
        ("word/styles.xml", &part(styles)),
        ("word/numbering.xml", &part(numbering)),
        ("word/footnotes.xml", &part(notes)),
    ])
}

fn styled(style: &str, text: &str) -> String {
    format!("<p><pPr><pStyle w:val='{style}'/></pPr><r><t>{text}</t></r></p>")
}

#[test]
fn a_paragraph_is_read_as_it_would_be_printed() {
    assert_eq!(
        input("kiln.docx").unwrap(),
        ["KLN-1 If the chamber is hot, the controller shall lock the door."]
    );
    let body = "<p><r><t>R-1: It sh</t></r><r><t>all </t></r><del><r><delText>not </delText></r></del>\
        <r><rPr><strike/></rPr><t>never </t></r><ins><r><t>wait </t><sym w:char='F0A3'/><t> 10</t></r></ins>\
        <r><rPr><vertAlign w:val='superscript'/></rPr><t>3</t></r><r><instrText>REF x</instrText><t> s.</t></r>\
        <r><footnoteReference w:id='2'/></r></p>";
    assert_eq!(read("a.docx", docx(body)), ["R-1 It shall wait ≤ 10³ s.\nNote: Only by day."]);
}

#[test]
fn a_number_that_word_counts_is_an_id() {
    let bullet = "<p><pPr><numPr><numId w:val='2'/></numPr></pPr><r><t>the time</t></r></p>";
    let body = styled("Verzeichnis1", "R-9: It shall be listed 3")
        + &styled("berschrift1", "Sound")
        + &styled("Req", "It shall hum.")
        + &styled("Req", "It shall show:")
        + bullet;
    assert_eq!(
        read("a.docx", docx(&body)),
        ["REQ-7 It shall hum.", "REQ-8 It shall show:\n- the time"]
    );
}

#[test]
fn a_title_without_a_style_is_a_heading() {
    let bold = "<p><r><rPr><b/></rPr><t>Introduction</t></r></p>";
    let body = styled("", "1.1 Sound:")
        + &styled("", "It shall hum.")
        + bold
        + &styled("", "It should be read.");
    assert_eq!(read("a.docx", docx(&body)), ["? It shall hum."]);
}

#[test]
fn a_table_has_a_requirement_in_each_row_or_one_in_all() {
    let cell = |text: &&str| match *text {
        "^" => "<tc><tcPr><vMerge/></tcPr><p/></tc>".to_owned(),
        _ => format!("<tc>{}</tc>", styled("", text)),
    };
    let table = |rows: &[[&str; 2]]| {
        let row =
            |cells: &[&str; 2]| format!("<tr>{}</tr>", String::from_iter(cells.iter().map(cell)));
        format!("<tbl>{}</tbl>", String::from_iter(rows.iter().map(row)))
    };
    let body = table(&[["ID", "Text"], ["R-1", "It shall hum."], ["^", "It shall ring."]])
        + &table(&[
            ["ID", "R-2"],
            ["Description", "It shall glow."],
            ["Rationale", "It must be seen."],
        ]);
    assert_eq!(
        read("a.docx", docx(&body)),
        ["R-1 It shall hum.\nIt shall ring.", "R-2 It shall glow."]
    );
}

#[test]
fn what_is_no_word_document_is_refused() {
    assert!(error(&[("a.docx", b"plain text")]).contains("cannot be opened"));
    assert!(error(&[("a.docx", &zipped(&[("a.txt", "")]))]).contains("word/document.xml"));
}
