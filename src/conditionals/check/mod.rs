//! Faults in the prose requirements themselves.

#[cfg(feature = "cli")]
mod ambiguity;
pub mod contradictions;
#[cfg(feature = "cli")]
mod duplicates;
#[cfg(feature = "cli")]
mod findings;
#[cfg(feature = "cli")]
mod vagueness;

#[cfg(feature = "cli")]
pub use findings::findings;
