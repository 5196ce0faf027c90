use quickcheck::{Arbitrary, Gen};
use reqwalk_statistics::{Claim, Dag, Effect, Flaw, Variable};

use crate::systems::*;

fn random_dags() -> impl Iterator<Item = Dag> {
    let mut random = Gen::from_size_and_seed(8, 5);
    (0..250).map(move |_| {
        let mut below = |count| usize::from(u8::arbitrary(&mut random)) % count;
        let (size, density) = (3 + below(5), 2 + below(4));
        let variables = (0..size)
            .map(|own| Variable { name: format!("v{own}"), is_hidden: below(6) == 0 })
            .collect();
        let pairs = (0..size).flat_map(|to| (0..to).map(move |from| (from, to)));
        Dag::new(variables, &pairs.filter(|_| below(8) < density).collect::<Vec<_>>()).unwrap()
    })
}

/// Whichever way their edges point.
fn paths(dag: &Dag, so_far: &[usize], end: usize) -> Vec<Vec<usize>> {
    let last = so_far[so_far.len() - 1];
    if last == end {
        return vec![so_far.to_vec()];
    }
    let is_next = |&own: &usize| {
        !so_far.contains(&own) && (dag.has_edge(last, own) || dag.has_edge(own, last))
    };
    dag.all().filter(is_next).flat_map(|own| paths(dag, &[so_far, &[own]].concat(), end)).collect()
}

/// By the definition: every other path is blocked, and nothing that follows from the effect is held.
fn is_valid(dag: &Dag, all: &[Vec<usize>], effect: Effect, set: &[usize]) -> bool {
    let is_effect = |path: &&Vec<usize>| {
        path.windows(2).all(|own| dag.has_edge(own[0], own[1]))
            && (effect == Effect::Total || path.len() == 2)
    };
    let leads_to_held = |from| set.iter().any(|&held| dag.leads_to(from, held));
    let blocks = |three: &[usize]| match dag.has_edge(three[0], three[1])
        && dag.has_edge(three[2], three[1])
    {
        true => !leads_to_held(three[1]),
        false => set.contains(&three[1]),
    };
    all.iter().all(|path| match is_effect(&path) {
        true => !path[1..].iter().any(|&own| leads_to_held(own)),
        false => path.windows(3).any(blocks),
    })
}

#[test]
fn adjustment_sets_are_the_smallest_that_block_every_other_path() {
    let (mut identified, mut unidentified) = (0, 0);
    for dag in random_dags() {
        let seen: Vec<_> = dag.all().filter(|&own| !dag.is_hidden(own)).collect();
        let pairs = seen.iter().flat_map(|&from| seen.iter().map(move |&to| (from, to)));
        for (from, to) in pairs.filter(|(from, to)| from != to) {
            let all = paths(&dag, &[from], to);
            let others: Vec<_> = seen.iter().filter(|&&own| own != from && own != to).collect();
            let subset = |bits: usize| -> Vec<usize> {
                (0..others.len()).filter(|at| bits >> at & 1 == 1).map(|at| *others[at]).collect()
            };
            for effect in [Effect::Direct, Effect::Total] {
                let mut valid = Vec::new();
                for set in (0..1 << others.len()).map(subset) {
                    let holds = is_valid(&dag, &all, effect, &set);
                    assert_eq!(dag.is_adjustment_set(from, to, effect, &set), holds);
                    valid.extend(holds.then_some(set));
                }
                let found = dag.adjustment_set(from, to, effect);
                assert_eq!(found.as_ref().map(Vec::len), valid.iter().map(Vec::len).min());
                let Some(found) = found else {
                    unidentified += 1;
                    continue;
                };
                assert!(valid.contains(&found));
                identified += usize::from(!found.is_empty());
                // A study takes any part of the other causes that its runs can carry.
                let mut held = found;
                for other in dag.other_causes(from, to, effect) {
                    held.push(other);
                    let is_asked = !dag.leads_to(to, from);
                    assert!(!is_asked || is_valid(&dag, &all, effect, &held), "{all:?} {held:?}");
                }
            }
        }
    }
    assert!(identified > 1000 && unidentified > 1000, "{identified}, {unidentified}");
}

#[test]
fn a_graph_with_more_paths_than_could_be_listed_is_identified() {
    let variables = (0..300).map(|own| Variable { name: own.to_string(), is_hidden: false });
    let edges: Vec<_> =
        (0..290).flat_map(|from| (1..=10).map(move |by| (from, from + by))).collect();
    let dag = Dag::new(variables.collect(), &edges).unwrap();
    assert_eq!(dag.adjustment_set(100, 200, Effect::Direct), Some((190..200).collect()));
}

#[test]
fn a_hidden_confounder_is_named_with_the_instrument_that_would_serve() {
    let flaw = question(&dag("z>x>y U>x U>y"), "x", "y", Claim::Some).flaw;
    let Some(Flaw::Unanswerable(why)) = flaw else { panic!("{flaw:?}") };
    assert!(why.contains("cannot be identified") && why.contains("hidden U; z can serve"), "{why}");
}

#[test]
fn an_instrument_reaches_the_outcome_only_through_the_treatment() {
    for (edges, set) in [
        ("z>x>y U>x U>y", Some(vec![])),
        ("z>x>y w>z w>y U>x U>y", Some(vec![3])),
        ("z>x>y z>y", None),
        ("z>x>y U>z U>y", None),
        ("z x>y", None),
    ] {
        assert_eq!(dag(edges).set_for_instrument(0, 1, 2, Effect::Direct), set, "{edges}");
    }
}
