//! A hand-written scenario or a model says nothing about a wording that it was not written for.

use std::collections::{BTreeMap, HashSet};

use crate::lock::Lock;
use crate::plan::{Gap, Plan};

/// Marks the requirements that await review, in the plan and in today's lock. `modelled` has those
/// for whose prose a model stands.
pub fn note(plan: &mut Plan, modelled: Vec<String>, stored: &Lock, today: &mut Lock) {
    let hand_written = plan.tests.iter().filter(|test| test.written_at.is_some());
    let mut ids: HashSet<_> = hand_written.flat_map(|test| test.requirements.clone()).collect();
    today.texts = texts_with_scenarios(plan, &ids);
    ids.extend(modelled);
    today.reworded = mark_reworded(plan, &ids, stored, today);
}

/// Given-When-Then is in no sentence of the lock, and can be reworded too.
fn texts_with_scenarios(plan: &Plan, ids: &HashSet<String>) -> BTreeMap<String, String> {
    let requirements = plan.entries.iter().map(|entry| &entry.requirement);
    let chosen = requirements.filter(|own| !own.scenarios.is_empty() && ids.contains(&own.id));
    chosen.map(|own| (own.id.clone(), own.text.clone())).collect()
}

/// Returns the wording that each suspect scenario was written for.
fn mark_reworded(
    plan: &mut Plan,
    ids: &HashSet<String>,
    stored: &Lock,
    today: &Lock,
) -> BTreeMap<String, String> {
    let (mut before, mut now) = (stored.wordings(), today.wordings());
    for (id, (old, new)) in
        stored.texts.iter().filter_map(|(id, old)| Some((id, (old, today.texts.get(id)?))))
    {
        before.insert(id, old.clone());
        now.insert(id, new.clone());
    }
    let written_for = |id: &str| stored.reworded.get(id).or(before.get(id));
    let mut reworded = BTreeMap::new();
    // A tag may outlive its requirement, which may come back with other words.
    for tag in plan.tests.iter().flat_map(|test| &test.tags) {
        reworded.extend(written_for(tag).map(|old| (tag.clone(), old.clone())));
    }
    for entry in plan.entries.iter_mut().filter(|entry| ids.contains(&entry.requirement.id)) {
        let id = entry.requirement.id.clone();
        if let Some(old) = written_for(&id).filter(|&old| Some(old) != now.get(id.as_str())) {
            entry.add_gap(Gap::ToReview(
                "it was reworded after its hand-written scenarios were written, so they are suspect".to_owned(),
            ));
            entry.is_reworded = true;
            reworded.insert(id, old.clone());
        }
    }
    reworded
}
