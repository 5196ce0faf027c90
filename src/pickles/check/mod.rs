//! Faults in a specification itself.

mod conflicts;
#[cfg(feature = "cli")]
mod findings;

pub use conflicts::conflicts;
#[cfg(feature = "cli")]
pub use findings::findings;

use super::model::{Move, Position};
use super::search::{Aim, LONGEST_WAY, Limits, Reach, Searcher};

/// A way from the start to the aim, or that there is none. `None` if no state at all would do.
fn witness(searcher: &mut Searcher, aim: &Aim, work: usize) -> Option<Reach> {
    let needs = searcher.needs_of(aim)?;
    if searcher.is_plainly_unreachable(aim, &needs, work / 20) {
        return Some(Reach::Unreachable);
    }
    let limits = Limits { depth: LONGEST_WAY, patience: work, work: 20 * work };
    let found: Option<Vec<Move>> =
        searcher.seek(&Position::start(searcher.model), aim, &needs, limits);
    Some(found.map_or_else(|| searcher.reach(aim, &needs, work), Reach::Moves))
}

/// The work for each of so many questions.
fn share(questions: usize) -> usize {
    (2_000_000 / questions.max(1)).clamp(500, 150_000)
}
