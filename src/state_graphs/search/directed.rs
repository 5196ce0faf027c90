//! Heads for a closed guard by how far it is from holding, where breadth first would drown.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fnv::{FnvHashMap, FnvHashSet};

use super::Space;
use crate::expression::{Expr, Operator, Term, Value};
use crate::state_graphs::graph::Values;

#[derive(Clone, Copy)]
pub enum Order {
    /// Nearest to the guard first.
    Near,
    /// New values of the guard's variables first, since the way may lead away at first.
    Novel,
}

/// Calls `expand` on one state after another, from `seeds` on, until it returns true or about
/// `effort` moves have been tried.
pub fn approach(
    space: &mut Space,
    guard: &Term<usize>,
    seeds: &[usize],
    (order, effort): (Order, usize),
    mut expand: impl FnMut(&mut Space, usize) -> bool,
) {
    let limit = space.effort + effort;
    let read = guard.variables();
    let (mut queue, mut queued, mut sightings) =
        (BinaryHeap::new(), FnvHashSet::default(), FnvHashMap::default());
    let mut found: Vec<_> = seeds.to_vec();
    loop {
        for state in found.into_iter() {
            if !queued.insert(state) {
                continue;
            }
            let position = space.position(state);
            let repeats = match order {
                Order::Near => 0,
                Order::Novel => {
                    let values: Vec<_> =
                        read.iter().map(|&&own| position.values[own].clone()).collect();
                    *sightings
                        .entry((position.vertex, values))
                        .and_modify(|count| *count += 1)
                        .or_insert(0)
                }
            };
            // The bits of floats that are not negative sort as the floats do.
            let distance = distance(guard, true, &position.values).to_bits();
            queue.push(Reverse((repeats, distance, queued.len(), state)));
        }
        let Some(Reverse((.., state))) = queue.pop() else { return };
        if expand(space, state) || space.effort > limit {
            return;
        }
        found = space.successors(state).iter().map(|&(_, next)| next).collect();
    }
}

/// 0 where the term has the value that is wanted.
fn distance(term: &Term<usize>, wanted: bool, values: &Values) -> f64 {
    let known = |&read: &usize| values[read].clone();
    let number = |side: &Term<usize>| side.value(&known).ok().as_ref().and_then(Value::as_float);
    match term {
        Term::Logic(logic) => logical_distance(logic, wanted, values),
        _ if term.holds(&known) == Ok(wanted) => 0.0,
        Term::Binary(operator, sides)
            if *operator != if wanted { Operator::Unequal } else { Operator::Equal } =>
        {
            1.0 + number(&sides[0])
                .zip(number(&sides[1]))
                .map_or(0.0, |(left, right)| (left - right).abs())
        }
        _ => 1.0,
    }
}

fn logical_distance(logic: &Expr<Term<usize>>, wanted: bool, values: &Values) -> f64 {
    match logic {
        Expr::Var(atom) => distance(atom, wanted, values),
        Expr::Not(inner) => logical_distance(inner, !wanted, values),
        Expr::And(parts) | Expr::Or(parts) => {
            let distances = parts.iter().map(|part| logical_distance(part, wanted, values));
            let needs_all = matches!(logic, Expr::And(_)) == wanted;
            if needs_all { distances.sum() } else { distances.fold(f64::INFINITY, f64::min) }
        }
    }
}
