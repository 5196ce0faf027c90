//! The steps that set a situation up, and those that check an effect.

use crate::conditionals::specification::{Situation, Specification};
use crate::plan::{Keyword, Step};
use crate::text::quoted;

/// The When step of a case in which no trigger happens.
pub const STANDARD_WHEN: &str = "the system reacts";

/// The Given and When steps.
pub fn setting(situation: &Situation) -> Vec<Step> {
    with_reaction(situation, situation.steps())
}

/// Adds the standard When step if none of these makes something happen.
pub fn with_reaction(situation: &Situation, steps: Vec<(usize, Step)>) -> Vec<Step> {
    let happens = |(variable, step): &(usize, Step)| {
        step.keyword == Keyword::When && situation.value(*variable) == Some(1.into())
    };
    let standard = (!steps.iter().any(happens)).then(|| Step::new(Keyword::When, STANDARD_WHEN));
    steps.into_iter().map(|(_, step)| step).chain(standard).collect()
}

/// `assumed_of` is the requirement whose converse the check is.
pub fn check(
    whole: &Specification,
    effect: usize,
    occurs: bool,
    assumed_of: Option<&String>,
) -> Step {
    let note = |id: &String| {
        format!(
            "{id} does not state this: its converse was assumed. To turn that off, put \
             this line at the top of reqwalk.toml:\nrequirement.{}.logic = \"implication\"",
            quoted(id)
        )
    };
    Step {
        on_failure: assumed_of.map(note),
        ..whole.vocabulary.effects[effect].step(Keyword::Then, occurs)
    }
}
