//! Reads a project's documents, in whatever format, and gives their requirements.
//!
//! The `loader` lists the files and hands each to the reader of its format. A reader gives an
//! `Extraction`: drafts of requirements, and warnings of what it left out. `joining` then makes one
//! list of requirements from those of all files.
//!
//! | Part | Job |
//! |---|---|
//! | `loader`, `listing`, `names` | Which files are read, and the name that qualifies the IDs in each |
//! | `formats` | The table of formats, a reader for each, and the `builder` and `items` that several share |
//! | `model_format` | Files in a technique's own language, which are only found here |
//! | `extraction` | What a reader gives |
//! | `accounting` | The check that no reader has lost a demand or an ID in silence |
//! | `joining` | IDs, references and limits across files |
//!
//! The readers share these:
//!
//! | Part | Job |
//! |---|---|
//! | `block`, `headings`, `outline` | Prose as a list of blocks, and the requirements among those |
//! | `body` | The text of one requirement, from its blocks |
//! | `table`, `columns` | The requirements in rows, and what a column or a field holds |
//! | `given_when_then` | Scenarios in a text or in fields |
//! | `notes`, `footnotes` | Text elsewhere that narrows a requirement |
//! | `ids`, `tracey_mark`, `cues` | What is an ID, and which words show a requirement |
//! | `superscripts` | Raised and lowered text as plain characters |
//!
//! Throughout, a *demand* is a text with "shall", "must" or a capital SHOULD or MAY.

mod accounting;
mod block;
mod body;
mod columns;
mod cues;
mod extraction;
mod footnotes;
mod formats;
mod given_when_then;
mod headings;
mod ids;
mod joining;
mod listing;
mod loader;
mod model_format;
mod names;
mod notes;
mod outline;
mod superscripts;
pub mod table;
mod tracey_mark;

pub use accounting::demands_in;
pub use formats::csv;
pub use ids::{Namer, as_tag, from_title, is_id, local};
#[cfg(any(test, fuzzing))]
pub use loader::of_text;
pub use model_format::{JsonFile, ModelFormat, Source};
pub use {joining::Documents, joining::refuse_duplicates, loader::Loader};

use extraction::{Draft, Extraction};
use {accounting::IdPlace, columns::ColumnNames, headings::Headings};

#[cfg(test)]
pub mod tests;
