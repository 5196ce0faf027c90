//! Gherkin in and out: generated feature files, hand-written ones, and step skeletons.

pub mod generated;
pub mod hand_written;
mod ports;
pub mod skeleton;
pub mod stand_ins;
pub mod topics;
pub mod written;
