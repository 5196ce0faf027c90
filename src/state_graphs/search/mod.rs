//! Searches over states and variable values: what can be reached, how, and what never can.

mod counters;
mod directed;
mod space;
mod survey;

pub use space::{Goal, ROOT, Space};
pub use survey::Survey;
