//! Conditionals in prose, after CiRA: from sentences to cause-effect graphs to scenarios.

mod cases;

mod expectations;
#[cfg(feature = "cli")]
pub mod explain;
mod graph;
#[cfg(feature = "reader")]
pub mod reader;
mod reading;
mod scenarios;
mod sentences;

use expectations::Rules;
use graph::Graph;
use reading::Reading;
#[cfg(feature = "cli")]
pub use scenarios::STANDARD_WHEN;
pub use sentences::{ModelUse, Sentence, read_all};

use crate::config::Config;
use crate::error::Result;
use crate::plan::{Gap, Plan};
use crate::text::shortened;

const TECHNIQUE: &str = "conditional";

/// Adds to the plan what the sentences of each of its requirements give.
pub fn extend(plan: &mut Plan, sentences: &[Vec<Sentence>], config: &Config) -> Result<()> {
    let graph = |sentence: &Sentence| match &sentence.reading {
        Reading::Rule(rule) => Some(Graph::new(rule, &sentence.statement.items)),
        _ => None,
    };
    let graphs: Vec<Vec<_>> = sentences.iter().map(|own| own.iter().map(graph).collect()).collect();
    let ids: Vec<_> = plan.entries.iter().map(|entry| entry.requirement.id.clone()).collect();
    let tested: Vec<_> = (0..ids.len()).filter(|&at| plan.entries[at].waiver.is_none()).collect();
    let mut rules = Rules::default();
    for &at in &tested {
        graphs[at].iter().flatten().for_each(|graph| rules.add(&ids[at], graph));
    }

    for at in tested {
        let entry = &mut plan.entries[at];
        let has_several = sentences[at].len() > 1;
        for (index, (sentence, graph)) in sentences[at].iter().zip(&graphs[at]).enumerate() {
            let label =
                if has_several { format!("sentence {}: ", index + 1) } else { String::new() };
            if let Some(graph) = graph {
                entry.technique = Some(TECHNIQUE);
                plan.tests.extend(scenarios::scenarios(graph, &label, &rules, config, entry)?);
            } else if sentence.reading == Reading::NotConditional {
                entry.add_gap(Gap::Untested(match has_several {
                    true => format!(
                        "no scenario tests \"{}\"",
                        shortened(&sentence.statement.text(), 60)
                    ),
                    false => format!("not conditional; tag a hand-written scenario @{}", ids[at]),
                }));
            }
            if let Some(doubt) = sentence.doubt.as_ref().filter(|_| !sentence.accepted) {
                entry.add_gap(Gap::ToReview(format!("{label}{doubt}")));
            }
        }
    }
    Ok(())
}
