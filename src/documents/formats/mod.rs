//! The table of the formats that reqwalk reads. Each has a row here and a reader in this folder.
//!
//! A reader gives an `Extraction`, which has a file's requirements and warnings. To *account* for a
//! file is to warn of each ID or *demand* (a "shall" or the like) that its reader lost. A
//! *technique* is one of reqwalk's ways to generate tests, and may have files in a language of its
//! own, whose formats are in `file.models`.

#[cfg(any(feature = "docx", feature = "reqifz", feature = "xlsx"))]
mod archive;
#[cfg(feature = "asciidoc")]
mod asciidoc;
mod builder;
pub mod csv;
pub mod doorstop;
mod feature;
mod file;
mod items;
mod json;
mod markdown;
mod openfasttrace;
mod reqif;
mod rst;
mod strictdoc;
mod text;
mod tracey;
mod trlc;
#[cfg(feature = "docx")]
mod word;
#[cfg(feature = "xlsx")]
mod xlsx;
mod yaml;

use super::{Extraction, IdPlace};
use crate::support::error::{Error, Result};
use crate::support::limits::{JSON, Limit, PROSE, SOURCE, TABLE};
use crate::support::{files, text::is_one_of};
use Reader::{Bytes, Custom, Text};
pub use file::{Content, File};

/// Gives the reader if the cargo feature is on, and else one that asks for the feature.
macro_rules! if_feature {
    ($name:literal, $reader:expr) => {
        cfg_select! { feature = $name => { $reader } _ => { Bytes(|_, file| Err(file.needs($name))) } }
    };
}

/// A row has what a message calls the format, its extensions, and its reader with the limit to a
/// file's size. Messages list the rows in this order, and leave out those without a description.
static FORMATS: &[(&str, &str, Reader)] = &[
    ("Markdown (.md)", "md markdown", Custom(PROSE, markdown::read)),
    ("plain text and RFCs (.txt)", "txt text", Text(PROSE, text::extract)),
    ("reStructuredText (.rst)", "rst rest", Text(PROSE, rst::extract)),
    ("AsciiDoc (.adoc)", "adoc asciidoc", if_feature!("asciidoc", Text(PROSE, asciidoc::extract))),
    ("Word (.docx)", "docx docm", if_feature!("docx", Bytes(word::extract))),
    ("CSV (.csv, .tsv)", "csv tsv", Text(TABLE, csv::extract)),
    ("Excel (.xlsx)", "xlsx xlsm", if_feature!("xlsx", Bytes(xlsx::extract))),
    ("ReqIF (.reqif, .reqifz)", "reqif", Bytes(reqif::extract)),
    ("", "reqifz", if_feature!("reqifz", Bytes(reqif::extract_zipped))),
    ("StrictDoc (.sdoc)", "sdoc", Text(PROSE, strictdoc::extract)),
    ("TRLC (.trlc)", "trlc", Text(PROSE, trlc::extract)),
    ("Doorstop and YAML lists (.yml)", "yml yaml", Custom(SOURCE, yaml::read)),
    ("Gherkin (.feature)", "feature", Custom(SOURCE, feature::read)),
    ("", "json", Custom(JSON, json::read)),
];

/// Pictures, and the grammars of StrictDoc and TRLC, which lie among documents and need no warning.
const COMPANIONS: &str = "png jpg jpeg gif svg sgra rsl";

enum Reader {
    /// It is given the text, and [`read`] warns of each demand or ID that it loses.
    Text(Limit, fn(&str, &File) -> Result<Extraction>),
    /// It is given the bytes, up to 64 MiB, and calls [`Extraction::account_for`] itself.
    Bytes(fn(&[u8], &File) -> Result<Extraction>),
    /// It reads the file and accounts for it itself, and may find that it is no document.
    Custom(Limit, fn(&File, &Limit) -> Result<Content>),
}

/// Returns the reader for an extension without its dot, if the table has one.
fn reader(extension: &str) -> Option<&'static Reader> {
    FORMATS.iter().find(|(_, extensions, _)| is_one_of(extension, extensions)).map(|row| &row.2)
}

/// Says whether files with this extension are documents of requirements. JSON is not counted, since
/// it is mostly in the language of a technique.
pub fn is_document(extension: &str) -> bool {
    extension != "json" && reader(extension).is_some()
}

/// Reads a file with the reader for its extension. Returns what it turned out to be: requirements,
/// a Doorstop item, a technique's model, or something that is not read.
pub fn read(file: &File) -> Result<Content> {
    // Word and Excel keep such a file beside each document that is open.
    if file.path.file_name().is_some_and(|name| name.to_string_lossy().starts_with("~$")) {
        return Ok(Content::Nothing);
    }
    let extension = files::extension(file.path);
    let extraction = match reader(&extension) {
        Some(Text(limit, extract)) => {
            let text = file.text(limit)?;
            extract(&text, file)?.account_for_source(&text, IdPlace::LineStart)
        }
        Some(Bytes(extract)) => extract(&files::bytes(file.path)?, file)?,
        Some(Custom(limit, read)) => return read(file, limit),
        None => return read_other(file, &extension),
    };
    Ok(Content::Requirements(extraction))
}

/// Handles a file that has no row in the table. It may be in the language of a technique. Otherwise
/// it is an error if the user named it, and is left out if it only lies in a folder.
fn read_other(file: &File, extension: &str) -> Result<Content> {
    // A file that reqwalk wrote itself (`is_generated`) is no input. One that other tools write is
    // read with a higher limit and is not cleaned.
    match file.model_format(extension) {
        Some(_) if files::is_generated(file.path)? => Ok(Content::Nothing),
        Some(format) if format.is_written_by_tools => {
            file.as_model(format, files::read(file.path)?)
        }
        Some(format) => file.as_model(format, file.text(&SOURCE)?),
        None if file.is_named => {
            let remedy = format!("save it in a format that it does read: {}", all_formats(file));
            Err(Error::new("reqwalk does not read this format", remedy).at(file.name))
        }
        None if is_one_of(extension, COMPANIONS) => Ok(Content::Nothing),
        None => Ok(Content::Unread(format!("reqwalk reads {}", all_formats(file)))),
    }
}

/// Lists every format that is read, for a message.
fn all_formats(file: &File) -> String {
    let mut formats: Vec<_> =
        FORMATS.iter().map(|row| row.0).filter(|name| !name.is_empty()).collect();
    formats.extend(file.models.iter().map(|format| format.description));
    let last = formats.pop().unwrap_or_default();
    format!("{} and {last}", formats.join(", "))
}

/// Reads a text that is in no file, for tests and fuzzing. It uses the [`Text`] reader for the
/// `extension` if there is one, and else reads Markdown.
#[cfg(any(test, fuzzing))]
pub fn of_text(extension: &str, text: &str) -> Result<Extraction> {
    let (settings, name, is_named, needs_tag) = (Default::default(), "file", true, false);
    let (path, columns) = (name.as_ref(), &super::ColumnNames::new(&settings));
    let file = File { path, name, document: name, is_named, needs_tag, columns, models: &[] };
    if extension == "yml" {
        let extraction = yaml::extract(&yaml::tree::parse(text, name)?, &file);
        return Ok(extraction.account_for_source(text, IdPlace::Field));
    }
    let Some(Text(_, extract)) = reader(extension) else { return markdown::extract(text, &file) };
    Ok(extract(text, &file)?.account_for_source(text, IdPlace::LineStart))
}
