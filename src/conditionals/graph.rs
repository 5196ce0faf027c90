//! The cause-effect graph of one sentence.

use super::reading::{Arrow, Rule};
use crate::english::{self, Clause};
use crate::expression::Expr;
use crate::plan::{Keyword, Phrase, Step};

pub struct Graph {
    /// Each distinct phrase once.
    pub causes: Vec<Node>,
    pub effects: Vec<Node>,
    pub condition: Expr<usize>,
    pub demands: Vec<Demand>,
}

pub struct Node {
    pub phrase: Phrase,
    pub keyword: Keyword,
    /// Its words tell of something that happens, whatever its keyword.
    pub is_event: bool,
    /// The sentence's list, for a phrase that ends in a colon.
    pub items: Vec<String>,
}

/// Equal for nodes that mean the same.
pub type Key<'a> = (&'a str, &'a [String]);

/// What the sentence states: where its condition has this value, an effect occurs or does not.
#[derive(Clone, Copy, PartialEq)]
pub struct Demand {
    pub condition_holds: bool,
    pub effect: usize,
    pub occurs: bool,
}

impl Node {
    pub fn step(&self, holds: bool) -> Step {
        Step {
            table: self.items.iter().map(|item| vec![item.clone()]).collect(),
            phrase: Some(self.phrase.clone()),
            ..Step::new(self.keyword, self.phrase.wording(holds))
        }
    }

    pub fn key(&self) -> Key<'_> {
        (&self.phrase.affirmative, &self.items)
    }
}

impl Graph {
    pub fn new(rule: &Rule, items: &[String]) -> Self {
        let add = |nodes: &mut Vec<Node>, clause: &Clause, keyword| {
            let affirmative = clause.affirmative();
            nodes.iter().position(|node| node.phrase.affirmative == affirmative).unwrap_or_else(
                || {
                    let items =
                        if affirmative.ends_with(':') { items.to_vec() } else { Vec::new() };
                    nodes.push(Node {
                        phrase: Phrase { affirmative, negative: english::negative(clause) },
                        keyword,
                        is_event: clause.is_event(),
                        items,
                    });
                    nodes.len() - 1
                },
            )
        };
        let (mut causes, mut effects, mut demands) = (Vec::new(), Vec::new(), Vec::new());
        let condition = rule.condition.substitute(&mut |cause| {
            Expr::Var(add(
                &mut causes,
                &cause.clause,
                if cause.is_trigger { Keyword::When } else { Keyword::Given },
            ))
        });
        for written in &rule.then {
            let effect = add(&mut effects, &written.clause, Keyword::Then);
            if rule.arrow != Arrow::OnlyIf {
                demands.push(Demand { condition_holds: true, effect, occurs: written.occurs });
            }
            if rule.arrow != Arrow::If {
                demands.push(Demand { condition_holds: false, effect, occurs: !written.occurs });
            }
        }
        for written in &rule.otherwise {
            let effect = add(&mut effects, &written.clause, Keyword::Then);
            demands.push(Demand { condition_holds: false, effect, occurs: written.occurs });
        }
        Self { causes, effects, condition, demands }
    }
}
