//! Finds the definition of a step among the user's.

use std::fmt::Debug;

use cucumber::codegen::WorldInventory;
use cucumber::gherkin::{self, StepType};
use cucumber::step::{Collection, Context};
use cucumber::{Step as Function, World};
use reqwalk::internal::{Keyword, Plan, Skeletons, Step, Test};

pub struct Definitions<W>(Collection<W>);

pub enum Missing {
    Undefined,
    /// With the pattern and the place of each definition that matches.
    Ambiguous(Vec<String>),
}

impl<W: World + WorldInventory + Debug> Definitions<W> {
    pub fn collect() -> Self {
        Self(W::collection())
    }

    pub fn find(&self, step: &Step) -> Result<(Function<W>, Context), Missing> {
        match self.0.find(&as_gherkin(step)) {
            Ok(Some((function, _, _, context))) => Ok((*function, context)),
            Ok(None) => Err(Missing::Undefined),
            Err(ambiguous) => {
                let described = |(pattern, place): &(_, Option<cucumber::step::Location>)| {
                    format!(
                        "{pattern} at {}",
                        place.map(|place| place.to_string()).unwrap_or_default()
                    )
                };
                Err(Missing::Ambiguous(ambiguous.possible_matches.iter().map(described).collect()))
            }
        }
    }

    /// For the whole plan, so that no two messages print clashing functions.
    pub fn skeletons(&self, plan: &Plan) -> Skeletons {
        let path = std::any::type_name::<W>();
        let world =
            path.split('<').next().and_then(|name| name.rsplit("::").next()).unwrap_or(path);
        let is_defined = |keyword, text: &str| {
            !matches!(self.find(&Step::new(keyword, text)), Err(Missing::Undefined))
        };
        Skeletons::new(plan.tests.iter().flat_map(Test::steps_to_define), world, is_defined)
    }
}

fn as_gherkin(step: &Step) -> gherkin::Step {
    let (span, position) = Default::default();
    gherkin::Step {
        keyword: format!("{:?} ", step.keyword),
        ty: match step.keyword {
            Keyword::Given => StepType::Given,
            Keyword::When => StepType::When,
            Keyword::Then => StepType::Then,
        },
        value: step.text.clone(),
        docstring: step.docstring.clone(),
        table: (!step.table.is_empty()).then(|| gherkin::Table {
            rows: step.table.clone(),
            span,
            position,
        }),
        span,
        position,
    }
}
