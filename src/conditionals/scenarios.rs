//! From a cause-effect graph to scenarios and the obligations that they discharge.

use super::cases::{self, MOST_CASES, MOST_CAUSES, MOST_ENUMERATED_CAUSES};
use super::expectations::{Expectation, Rules};
use super::graph::{Demand, Graph};
use crate::config::{Config, Logic};
use crate::error::{Error, Result};
use crate::plan::{Entry, Gap, Keyword, Obligation, Step, Test};
use crate::text::{quoted, shortened};

/// The When step of a case in which no trigger happens.
pub const STANDARD_WHEN: &str = "the system reacts";
const ASSUMED_TAG: &str = "assumed";

/// `label` tells the sentences of one requirement apart.
pub fn scenarios<'a>(
    graph: &'a Graph,
    label: &str,
    rules: &Rules<'a>,
    config: &Config,
    entry: &mut Entry,
) -> Result<Vec<Test>> {
    let id = entry.requirement.id.clone();
    let suite = cases::suite(&graph.condition, graph.causes.len(), config.cases(&id)).ok_or_else(|| {
        let remedy = format!(
            "split the requirement, or use cases = \"minimal\", which serves for any condition of \
             up to {MOST_ENUMERATED_CAUSES} causes and for one of up to {MOST_CAUSES} \
             that repeats none"
        );
        Error::new(format!("{id} has too many causes, or would need more than {MOST_CASES} cases"), remedy).at(&entry.requirement.span)
    })?;
    for (cause, pair) in graph.causes.iter().zip(&suite.pairs) {
        let phrase = shortened(&cause.phrase.affirmative, 60);
        if pair.is_none() {
            entry
                .add_gap(Gap::Untested(format!("no case shows \"{phrase}\" deciding the outcome")));
        }
        if !cause.items.is_empty() {
            entry.add_gap(Gap::Untested(format!(
                "the items after \"{phrase}\" are not tried one by one"
            )));
        }
    }

    for demand in &graph.demands {
        if demand.occurs && graph.demands.contains(&Demand { occurs: false, ..*demand }) {
            let phrase = shortened(&graph.effects[demand.effect].phrase.affirmative, 60);
            entry.add_gap(Gap::Untested(format!("it both demands and forbids \"{phrase}\"")));
        }
    }

    let mut tests = Vec::new();
    for (index, case) in suite.cases.iter().enumerate() {
        let checks = checks(graph, case, rules, config.logic(&id), entry);
        if checks.is_empty() {
            continue;
        }
        let wording = |cause: usize| graph.causes[cause].phrase.wording(case[cause]);
        let is_shown =
            |cause: &usize| suite.pairs[*cause].is_some_and(|pair| pair.contains(&index));
        let deciding: Vec<_> = (0..case.len()).filter(is_shown).map(wording).collect();
        let mut obligations: Vec<_> =
            deciding.iter().map(|cause| format!("{label}decided by \"{cause}\"")).collect();
        let title =
            if deciding.is_empty() { (0..case.len()).map(wording).collect() } else { deciding }
                .join(" and ");
        if obligations.is_empty() {
            obligations.push(format!("{label}the case \"{title}\""));
        }

        let is_assumed = checks.iter().any(|check| check.on_failure.is_some());
        let mut test = Test::scenario(&id, &title, [setting(graph, case), checks].concat());
        test.tags.extend(is_assumed.then(|| ASSUMED_TAG.to_owned()));
        test.discharges = obligations
            .into_iter()
            .map(|description| Obligation { requirement: id.clone(), description })
            .collect();
        entry.obligations.extend(test.discharges.clone());
        tests.push(test);
    }
    Ok(tests)
}

/// The Given and When steps.
fn setting(graph: &Graph, case: &[bool]) -> Vec<Step> {
    let mut causes: Vec<_> = graph.causes.iter().zip(case.iter().copied()).collect();
    // What happens must find the states in place, also in "if the key is pressed and the lid is shut".
    causes.sort_by_key(|(cause, _)| (cause.keyword, cause.is_event));
    let mut steps: Vec<_> = causes.iter().map(|(cause, holds)| cause.step(*holds)).collect();
    if !causes.iter().any(|(cause, holds)| *holds && cause.keyword == Keyword::When) {
        steps.push(Step::new(Keyword::When, STANDARD_WHEN));
    }
    steps
}

/// The Then steps: the stated ones first, so that an assumed one never hides their failure.
fn checks<'a>(
    graph: &'a Graph,
    case: &[bool],
    rules: &Rules<'a>,
    logic: Logic,
    entry: &mut Entry,
) -> Vec<Step> {
    let id = entry.requirement.id.clone();
    let mut steps = Vec::new();
    for (index, effect) in graph.effects.iter().enumerate() {
        let phrase = || shortened(&effect.phrase.affirmative, 60);
        match rules.expectation(graph, case, index) {
            Expectation::Stated(occurs) => steps.push(effect.step(occurs)),
            _ if logic == Logic::Implication => {}
            Expectation::Assumed(occurs) => {
                let note = format!(
                    "{id} does not state this: its converse was assumed. To turn that off, put \
                     this line at the top of reqwalk.toml:\nrequirement.{}.logic = \"implication\"",
                    quoted(&id)
                );
                steps.push(Step { on_failure: Some(note), ..effect.step(occurs) });
            }
            Expectation::Overruled(other) => {
                entry.add_note(format!(
                    "a negative case does not check \"{}\", since {other} settles it there",
                    phrase()
                ));
            }
            Expectation::ProducedBy(other) => entry.add_gap(Gap::Untested(format!(
                "it forbids \"{}\", which {other} produces, and no case shows it \
                 occurring otherwise",
                phrase()
            ))),
        }
    }
    steps.sort_by_key(|step| step.on_failure.is_some());
    steps
}
