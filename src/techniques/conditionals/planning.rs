//! Adds the tests of all rules to the plan, and the gaps that keep a requirement from being verified.
//!
//! The plan has an `Entry` for each requirement. An *obligation* is one thing that its tests must
//! show, and a *gap* is a reason why it is at best partial even if they pass. A *case* is one
//! combination of a rule's causes. An *assumption* is a check that no requirement states, such as
//! that an effect is absent without its cause; reqwalk.toml can drop it.

use std::collections::HashMap;
use std::sync::Arc;

use super::check::contradictions::{self, contradictions};
use super::joining::lost_words;
use super::place::Place;
use super::reading::Reading;
use super::scenarios::{chains, scenarios};
use super::sentences::NAME;
use super::sentences::{Sentence, label};
use super::settings::Settings;
use super::specification::Specification;
use super::{exploration, picture};
use crate::plan::{Entry, Gap, Plan};
use crate::project::failures::SavedFailures;
use crate::sequences::Sequences;
use crate::support::error::{Error, Result};
use crate::support::text::shortened;

/// Adds to the plan the scenarios of each rule, the end-to-end and random tests, the gaps, and the
/// pictures for the report. `sentences` has those of each requirement, in the order of the plan's
/// entries.
pub fn extend(
    plan: &mut Plan,
    spec: &Arc<Specification>,
    sentences: &[Vec<Sentence>],
    settings: &Settings,
    saved: SavedFailures,
) -> Result<()> {
    // For each requirement, the assumptions that reqwalk.toml drops, and whether a case had them.
    let mut dropped: Vec<Vec<_>> = Vec::new();
    for entry in &plan.entries {
        let assumptions = settings.dropped_assumptions(&entry.requirement.id);
        dropped.push(assumptions.map(|words| (words.get_ref().clone(), false)).collect());
    }
    for rule in &spec.rules {
        let Place { requirement, sentence } = rule.place;
        let (entry, dropped) = (&mut plan.entries[requirement], &mut dropped[requirement]);
        let (label, kind) = (label(&sentences[requirement], sentence), settings.cases(&rule.id));
        entry.technique = Some(NAME.to_owned());
        plan.tests.extend(scenarios(spec, rule, &label, kind, dropped, entry)?);
        // `depends_on` has the places of the sentences that the rule is made of.
        for earlier in rule.depends_on.iter().filter(|place| place.requirement != requirement) {
            if sentences[earlier.requirement][earlier.sentence].open_doubt().is_some() {
                let id = &plan.entries[earlier.requirement].requirement.id;
                let why = format!("it continues {id}, whose reading is not accepted yet");
                plan.entries[requirement].add_gap(Gap::Unreached(why));
            }
        }
    }
    add_chains(plan, spec);
    spec.played.add_to_plan(
        plan,
        sentences,
        settings,
        &Sequences::new(&settings.common, saved)?,
    )?;
    add_conflicts(plan, spec);
    for &Place { requirement, sentence } in &spec.orphans {
        let text = shortened(&sentences[requirement][sentence].statement.text(), 60);
        let why = format!("\"{text}\" continues a rule, and follows none");
        plan.entries[requirement].add_gap(Gap::Untested(sentence, why));
    }
    for ((entry, sentences), dropped) in plan.entries.iter_mut().zip(sentences).zip(dropped) {
        if entry.waiver.is_none() {
            note_exemptions(entry, sentences);
            refuse_unknown_assumptions(&entry.requirement.id, &dropped, spec, settings)?;
        }
    }
    plan.tests.extend(exploration::tests(spec, plan, settings)?);
    let texts: Vec<_> = plan.entries.iter().map(|entry| entry.requirement.text.clone()).collect();
    let spec = Arc::clone(spec);
    plan.picture_fns.push(Box::new(move || picture::pictures(&spec, &texts)));
    Ok(())
}

/// Adds the end-to-end scenarios, in which the effect of one rule is a cause of the next, and their
/// obligations to each requirement on the way.
fn add_chains(plan: &mut Plan, spec: &Specification) {
    let positions: HashMap<_, _> =
        spec.rules.iter().map(|rule| (&rule.id, rule.requirement())).collect();
    for test in spec.rules.iter().flat_map(|rule| chains::scenarios(spec, rule)) {
        for obligation in &test.discharges {
            plan.entries[positions[&obligation.requirement]].obligations.push(obligation.clone());
        }
        plan.tests.push(test);
    }
}

/// Gives a gap to requirements that contradict each other, or override each other in a circle.
fn add_conflicts(plan: &mut Plan, spec: &Specification) {
    for contradiction in contradictions(spec).found {
        for claim in contradiction.claims {
            let entry = &mut plan.entries[spec.rules[claim.rule].requirement()];
            // An entry shows only so many gaps of this kind.
            if entry.has_room_for_unreached() {
                entry.add_gap(Gap::Unreached(contradiction.message(spec)));
            }
        }
    }
    for circle in spec.circles() {
        let ids = circle.iter().map(|&member| plan.entries[member].requirement.id.as_str());
        let gap = Gap::Unreached(contradictions::circle_message(ids));
        circle.into_iter().for_each(|member| plan.entries[member].add_gap(gap.clone()));
    }
}

/// Says in the requirement's entry why an effect such as "need not run" has no check. That is a
/// mere note, or a gap for "shall not be required".
fn note_exemptions(entry: &mut Entry, sentences: &[Sentence]) {
    for (position, sentence) in sentences.iter().enumerate() {
        let Reading::Rule(rule) = &sentence.reading else { continue };
        let text = lost_words::normalised(&sentence.statement.text());
        if lost_words::has_exemption(rule, &text) {
            let label = label(sentences, position);
            // "The user shall not be required to log in" does demand something of the system.
            if text.contains("not be required") {
                let why = format!("{label}no scenario tests what shall not be required");
                entry.add_gap(Gap::Untested(position, why));
            } else {
                entry.add_note(format!(
                    "{label}what need not happen is no demand, and is not tested"
                ));
            }
        }
    }
}

/// Refuses a line of reqwalk.toml that drops an assumption which the requirement does not make, as
/// after it is reworded. `dropped` says for each such line, in order, whether a case had its words.
fn refuse_unknown_assumptions(
    id: &str,
    dropped: &[(String, bool)],
    spec: &Specification,
    settings: &Settings,
) -> Result<()> {
    for (line, (words, is_used)) in settings.dropped_assumptions(id).zip(dropped) {
        // A line may also name just the converse of an effect, which drops it from all cases.
        let mut claims =
            spec.rules.iter().filter(|rule| rule.id == id).flat_map(|rule| &rule.claims);
        let is_used = *is_used || spec.played.assumptions(id).any(|made| made == words);
        if !is_used && !claims.any(|claim| spec.effect_text(claim.effect, !claim.occurs) == words) {
            let message = format!("no case of {id} assumes that {words}");
            let remedy =
                "delete the line; a case that fails on an assumption prints the line for it";
            return Err(settings.common.locate(Error::new(message, remedy), line));
        }
    }
    Ok(())
}
