//! Finds the definition of a step among the user's.

use std::collections::HashMap;
use std::fmt::Debug;
use std::sync::{Arc, Mutex};

use cucumber::codegen::WorldInventory;
use cucumber::gherkin::{self, StepType};
use cucumber::step::{CaptureName, Collection, Context, Location};
use cucumber::{Step as Function, World};
use reqwalk::internal::{Keyword, Skeletons, Step, Test};

pub struct Definitions<W> {
    all: Collection<W>,
    /// By keyword and text. cucumber tries every pattern, which is slow in a debug build.
    found: [Mutex<HashMap<String, Arc<Match<W>>>>; 3],
}

type Match<W> = Result<(Function<W>, Vec<(CaptureName, String)>, Option<Location>), Missing>;

#[derive(Clone)]
pub enum Missing {
    Undefined,
    /// With the pattern and the place of each definition that matches.
    Ambiguous(Vec<String>),
}

impl<W: World + WorldInventory + Debug> Definitions<W> {
    pub fn collect() -> Self {
        Self { all: W::collection(), found: Default::default() }
    }

    pub fn find(&self, step: &Step) -> Option<(Function<W>, Context)> {
        let (function, matches, _) = self.look_up(step).as_ref().clone().ok()?;
        Some((function, Context { step: as_gherkin(step), matches }))
    }

    pub fn missing(&self, step: &Step) -> Option<Missing> {
        self.look_up(step).as_ref().as_ref().err().cloned()
    }

    /// Whether it is optional and nobody has defined it.
    pub fn leaves_out(&self, step: &Step) -> bool {
        step.is_optional && matches!(self.missing(step), Some(Missing::Undefined))
    }

    /// The file and the line of its definition.
    pub fn place(&self, step: &Step) -> Option<String> {
        let place = self.look_up(step).as_ref().as_ref().ok()?.2?;
        Some(format!("{}:{}", place.path.replace('\\', "/"), place.line))
    }

    fn look_up(&self, step: &Step) -> Arc<Match<W>> {
        let found = &self.found[step.keyword as usize];
        let found = || found.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        if let Some(known) = found().get(&step.text) {
            return Arc::clone(known);
        }
        let new = Arc::new(self.search(step));
        found().insert(step.text.clone(), Arc::clone(&new));
        new
    }

    fn search(&self, step: &Step) -> Match<W> {
        match self.all.find(&as_gherkin(step)) {
            Ok(Some((function, _, place, context))) => Ok((*function, context.matches, place)),
            Ok(None) => Err(Missing::Undefined),
            Err(ambiguous) => {
                let described = |(pattern, place): &(_, Option<Location>)| {
                    format!(
                        "{pattern} at {}",
                        place.map(|place| place.to_string()).unwrap_or_default()
                    )
                };
                Err(Missing::Ambiguous(ambiguous.possible_matches.iter().map(described).collect()))
            }
        }
    }

    pub fn skeletons(&self, tests: &[Test]) -> Skeletons {
        let path = std::any::type_name::<W>();
        let world =
            path.split('<').next().and_then(|name| name.rsplit("::").next()).unwrap_or(path);
        let is_defined = |keyword, text: &str| {
            !matches!(self.missing(&Step::new(keyword, text)), Some(Missing::Undefined))
        };
        Skeletons::new(tests, world, &is_defined)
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
