//! `read`.

use std::io::{BufRead, stdin};

use super::say;
use crate::conditionals::reader::Reader;
use crate::error::{Error, Result};

/// Answers every line, an empty one too, so that input and output stay in step.
pub fn run(json: bool) -> Result<()> {
    let reader = Reader::load()?;
    for (line, number) in stdin().lock().lines().zip(1..) {
        let line = line.map_err(|cause| {
            Error::new(cause.to_string(), "give it text in UTF-8").at_line("standard input", number)
        })?;
        let sentence = line.trim_start_matches('\u{feff}');
        let read = reader.read_sentence(sentence)?;
        if json {
            say(read.record(sentence))?;
        } else {
            let doubt =
                read.doubt.map(|doubt| format!("\n  to review: {doubt}")).unwrap_or_default();
            say(format_args!("{}{doubt}", read.reading))?;
        }
    }
    Ok(())
}
