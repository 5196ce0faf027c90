//! A rule's graph as the report draws it.

use super::specification::Specification;
use crate::expression::Expr;
use crate::plan::{Logic, Picture};

pub fn pictures(whole: &Specification) -> Vec<Picture> {
    let vocabulary = &whole.vocabulary;
    let mut pictures = Vec::new();
    for graph in &whole.rules {
        let condition = graph.condition.substitute(&mut |&cause| {
            let atom = &graph.causes[cause].atom;
            Expr::Var(vocabulary.variables[atom.variable].described(atom, true))
        });
        let effects = graph
            .claims
            .iter()
            .map(|own| (own.branch, vocabulary.effects[own.effect].text(own.occurs).to_owned()));
        pictures.push(Picture::Logic(Logic {
            requirement: graph.id.clone(),
            condition,
            effects: effects.collect(),
            clauses: graph.clauses.clone(),
        }));
    }
    pictures
}
