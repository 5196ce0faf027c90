//! Requirements, the steps of their scenarios, and the index that finds them by ID.

mod definition;
mod index;
mod level;
mod step;

pub use definition::{Requirement, Scenario, Span, Subject};
pub use index::{Index, RequirementId};
pub use level::Level;
pub use step::{
    AsWritten, Contrast, FurtherValue, Keyword, Observations, Parameter, Phrase, Port,
    STANDARD_WHEN, Step, WalkVariables, is_negative,
};
