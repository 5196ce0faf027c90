//! Finds values for which terms hold: linear arithmetic, enumerations, and, or and not.
//!
//! A term becomes a circuit over inequalities. batsat chooses which of them hold, and
//! Fourier-Motzkin elimination says whether those can. All arithmetic is exact.

mod assignment;
mod circuit;
mod domain;
mod elimination;
mod encoding;
mod linear;
mod nearest;
mod search;
mod shadow;

pub use domain::Domain;

use encoding::Encoder;

use crate::expression::{Operator, Term, Value};

/// How many values of its factors are tried for a product of variables.
const MOST_GUESSES: usize = 128;

/// Variables are positions in `domains`.
#[derive(Clone, Default, Eq, Hash, PartialEq)]
pub struct Problem {
    pub domains: Vec<Domain>,
    pub conditions: Vec<Term<usize>>,
}

#[derive(Debug, PartialEq)]
pub enum Answer {
    /// A value for each variable, checked against the conditions.
    Solution(Vec<Value>),
    Impossible,
    Unknown,
}

/// Work that is left. It is counted, not timed, so that the same input has the same answer.
pub struct Budget(pub usize);

/// The budget is spent, a number is too long, or the arithmetic is beyond the solver.
struct Beyond;

type Limited<T> = Result<T, Beyond>;

impl Budget {
    /// Enough for any condition that a person writes.
    pub fn ample() -> Self {
        Self(200_000)
    }

    pub fn charge(&mut self, work: usize) {
        self.0 = self.0.saturating_sub(work);
    }

    fn spend(&mut self, work: usize) -> Limited<()> {
        self.charge(work);
        if self.0 == 0 { Err(Beyond) } else { Ok(()) }
    }
}

impl Answer {
    pub fn solution(self) -> Option<Vec<Value>> {
        match self {
            Self::Solution(values) => Some(values),
            Self::Impossible | Self::Unknown => None,
        }
    }
}

impl Problem {
    pub fn add(&mut self, domain: Domain) -> usize {
        self.domains.push(domain);
        self.domains.len() - 1
    }

    /// Each variable is near its wish, the first wish before the others, or else near zero.
    pub fn solve(&self, wishes: &[(usize, Value)], budget: &mut Budget) -> Answer {
        self.solve_or_give_up(wishes, budget).unwrap_or(Answer::Unknown)
    }

    pub fn is_impossible(&self, budget: &mut Budget) -> bool {
        self.solve(&[], budget) == Answer::Impossible
    }

    fn is_solved_by(&self, values: &[Value]) -> bool {
        let known = |variable: &usize| Some(values[*variable].clone());
        self.domains.iter().zip(values).all(|(domain, value)| domain.contains(value))
            && self.conditions.iter().all(|condition| condition.holds(&known) == Ok(true))
    }

    /// A product is first taken for any number. Where that misleads, its factors are fixed in turn.
    fn solve_or_give_up(&self, wishes: &[(usize, Value)], budget: &mut Budget) -> Limited<Answer> {
        let mut encoder = Encoder::new(&self.domains);
        let mut root = encoder.all(&self.conditions, budget)?;
        let mut when_spent = Answer::Impossible;
        for _ in 0..MOST_GUESSES {
            let Some(values) = nearest::solution(&mut encoder, root, wishes, budget)? else {
                return Ok(when_spent);
            };
            if self.is_solved_by(&values) {
                return Ok(Answer::Solution(values));
            } else if encoder.factors.is_empty() {
                break;
            }
            let factors = encoder.factors.clone();
            match self.with_fixed(&factors, &values).solve(wishes, budget) {
                Answer::Solution(values) if self.is_solved_by(&values) => {
                    return Ok(Answer::Solution(values));
                }
                Answer::Impossible => {}
                Answer::Solution(_) | Answer::Unknown => when_spent = Answer::Unknown,
            }
            let differs = |&factor: &usize| {
                Term::binary(Operator::Unequal, Term::Var(factor), values[factor].clone().into())
            };
            let another = Term::any(factors.iter().map(differs));
            let another = encoder.all(&[another], budget)?;
            root = encoder.circuit.and(vec![root, another]);
        }
        Err(Beyond)
    }

    fn with_fixed(&self, variables: &[usize], values: &[Value]) -> Self {
        let mut fixed = |variable: &usize| match variables.contains(variable) {
            true => Term::Const(values[*variable].clone()),
            false => Term::Var(*variable),
        };
        let conditions = self.conditions.iter().map(|own| own.substitute(&mut fixed)).collect();
        let mut domains = self.domains.clone();
        for &variable in variables {
            domains[variable] = Domain::only(values[variable].clone());
        }
        Self { domains, conditions }
    }
}

#[cfg(test)]
mod tests;
