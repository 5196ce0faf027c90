//! From the plan and the results of a run to a status for each requirement, in every format.
//!
//! In the order in which data flows:
//!
//! - `results` records what each process's tests gave, with the run's `provenance`, and merges that.
//! - A `scenario` is one test as it counts for one requirement. A `row` works out the requirement's
//!   `status` from its scenarios and their `probes`, given its `debts` and its mere `suggestions`.
//!   A `mark` is how either is shown.
//! - `overview` holds the whole report, `facts` words its totals, and `earlier` finds its `changes`.
//! - `table` and its `summary` print it, and `export` writes each of the `files`: JSON, `markdown`, the `matrix`,
//!   `html`, `junit` and `s_core` through `xml`, and `cucumber` through `quick_json`.

mod changes;
mod cucumber;
mod debts;
mod earlier;
mod export;
mod facts;
mod files;
mod gate;
mod html;
mod junit;
mod mark;
mod markdown;
mod matrix;
mod overview;
mod probes;
pub mod provenance;
mod quick_json;
pub mod results;
mod row;
mod s_core;
mod scenario;
mod status;
mod suggestions;
mod summary;
mod table;
mod xml;

pub use earlier::Earlier;
pub use files::remove_files;
pub use overview::Report;
pub use row::Row;
pub use status::Status;
pub use suggestions::Suggestion;

#[cfg(test)]
mod tests;
