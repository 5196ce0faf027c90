//! What a path needs of the state where it begins, in parts that do not depend on each other.

use std::rc::Rc;

use fnv::{FnvBuildHasher, FnvHashMap};
use indexmap::IndexMap;

use super::{Aim, Searcher};
use crate::expression::{Operator, Term, Value};
use crate::pickles::model::Path;
use crate::solver::{Budget, Domain, Problem};

const MOST_REMEDIES: usize = 3;

#[derive(Eq, Hash, PartialEq)]
pub struct Need {
    pub problem: Problem,
    /// Each with its variable. The other variables are parameters.
    pub slots: Vec<(usize, usize)>,
}

/// Slots, each with a value for it.
pub type Changes = Vec<(usize, Value)>;

/// How a state stands to a need.
pub enum Standing {
    /// With values for its open slots.
    Met(Changes),
    /// Each is a least change that would meet it.
    Unmet(Vec<Changes>),
}

#[derive(Default)]
struct Known {
    is_impossible: bool,
    standings: FnvHashMap<Vec<Option<Value>>, Rc<Standing>>,
}

/// A need's position here is its number. Paths that need the same share one.
#[derive(Default)]
pub struct Needs(IndexMap<Rc<Need>, Known, FnvBuildHasher>);

impl Needs {
    pub fn get(&self, need: usize) -> &Rc<Need> {
        self.0.get_index(need).expect("the number of a need").0
    }
}

impl Searcher<'_> {
    /// `None` if no state would do.
    pub fn needs_of(&mut self, aim: &Aim) -> Option<Vec<usize>> {
        let habits = std::mem::take(&mut self.habits);
        let path = self.path_to(&self.anywhere, [], aim);
        self.habits = habits;
        self.needs_along(path)
    }

    /// The path begins anywhere.
    pub(super) fn needs_along(&mut self, mut path: Path) -> Option<Vec<usize>> {
        self.spent += 4;
        if path.is_dead {
            return None;
        }
        let conditions =
            path.problem.conditions.drain(..).flat_map(|own| own.conjuncts()).collect();
        let mut needs = Vec::new();
        for conditions in Term::independent(conditions, |_| true) {
            let (problem, originals) = path.problem.restricted_to(&conditions);
            let slot = |(variable, original)| {
                Some((path.opened.iter().find(|own| own.1 == original)?.0, variable))
            };
            let need = Need {
                problem,
                slots: originals.into_iter().enumerate().filter_map(slot).collect(),
            };
            self.spent += 4 * conditions.len();
            let number = self.needs.0.get_index_of(&need).unwrap_or_else(|| {
                let is_impossible =
                    self.metered(Budget::ample().0, |_, own| need.problem.is_impossible(own));
                self.needs
                    .0
                    .insert_full(Rc::new(need), Known { is_impossible, ..Known::default() })
                    .0
            });
            if self.needs.0[number].is_impossible {
                return None;
            }
            needs.extend(Some(number).filter(|&own| !self.needs.get(own).slots.is_empty()));
        }
        Some(needs)
    }

    /// `value` gives that of a slot.
    pub(super) fn standing(
        &mut self,
        number: usize,
        value: impl Fn(usize) -> Option<Value>,
    ) -> Rc<Standing> {
        let need = Rc::clone(self.needs.get(number));
        let values: Vec<_> = need.slots.iter().map(|own| value(own.0)).collect();
        self.spent += 1;
        if let Some(standing) = self.needs.0[number].standings.get(&values) {
            return Rc::clone(standing);
        }
        let standing = Rc::new(
            self.metered(Budget::ample().0, |own, budget| own.assess(&need, &values, budget)),
        );
        self.needs.0[number].standings.insert(values, Rc::clone(&standing));
        standing
    }

    fn assess(&self, need: &Need, values: &[Option<Value>], budget: &mut Budget) -> Standing {
        let slots = || need.slots.iter().zip(values);
        let known: Vec<_> =
            slots().filter_map(|(&(slot, own), value)| Some((slot, own, value.clone()?))).collect();
        let differing = |solution: &[Value]| {
            let differs =
                slots().filter(|((_, own), value)| value.as_ref() != Some(&solution[*own]));
            differs.map(|(&(slot, own), _)| (slot, solution[own].clone())).collect::<Changes>()
        };
        let value =
            |variable: &usize| known.iter().find(|own| own.1 == *variable).map(|own| own.2.clone());
        let verdicts = || need.problem.conditions.iter().map(|own| own.holds(&value));
        if verdicts().all(|own| own == Ok(true)) {
            return Standing::Met(Changes::new());
        }
        let with_fixed = |is_fixed: &dyn Fn(usize) -> bool| {
            let mut problem = need.problem.clone();
            for (_, variable, value) in known.iter().filter(|own| is_fixed(own.0)) {
                problem.domains[*variable] = Domain::only(value.clone());
            }
            problem
        };
        if verdicts().all(|own| own != Ok(false))
            && let Some(solution) = with_fixed(&|_| true).solve(&[], budget).solution()
        {
            return Standing::Met(differing(&solution));
        }

        let mut problem = with_fixed(&|slot| self.model.writers[slot].is_empty());
        let wishes: Vec<_> = known.iter().map(|own| (own.1, own.2.clone())).collect();
        let mut remedies = Vec::new();
        while remedies.len() < MOST_REMEDIES
            && let Some(solution) = problem.solve(&wishes, budget).solution()
            && let Some((_, variable, value)) = known.iter().find(|own| solution[own.1] != own.2)
        {
            remedies.push(differing(&solution));
            // The next must not change this slot the same way.
            let (operator, limit) = match (value.as_number(), solution[*variable].as_number()) {
                (Some(now), Some(wanted)) if now < wanted => (Operator::AtMost, value),
                (Some(_), _) => (Operator::AtLeast, value),
                _ => (Operator::Unequal, &solution[*variable]),
            };
            problem.conditions.push(Term::binary(
                operator,
                Term::Var(*variable),
                limit.clone().into(),
            ));
        }
        Standing::Unmet(remedies)
    }
}
