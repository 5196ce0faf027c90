//! Warns where a phrase seems meant for a variable, but does nothing to it.

use super::phrases::Draft;
use super::variables::Variables;
use crate::text::{is_one_of, squashed, words};

pub fn warnings(drafts: &[Draft], variables: &Variables) -> Vec<String> {
    let names = variables.all();
    let mut warnings = Vec::new();
    for draft in drafts.iter().filter(|_| !names.is_empty()) {
        let place = &draft.requirement.span;
        for phrase in &draft.phrases {
            let text = &phrase.step.text;
            match phrase.formula.as_ref().filter(|own| variables.code(own).is_some()) {
                Some(formula) => {
                    let own = formula.subjects[0].as_str();
                    let is_alike = |other: &&&str| own.len() > 3 && strsim::osa_distance(own, other) == 1 && !own.ends_with(|c: char| c.is_numeric() || c.is_uppercase());
                    if let Some(other) = names.iter().find(is_alike).filter(|_| variables.is_used_once(own)) {
                        warnings.push(format!("{place}: \"{text}\" has a variable of its own; did you mean {other}?"));
                    }
                }
                None => warnings.extend(names.iter().find(|name| is_about(text, name)).map(|name| {
                    format!("{place}: \"{text}\" is an ordinary step, which neither tests nor changes the variable {name}; if it should, write it in symbols")
                })),
            }
        }
    }
    warnings
}

/// Whether a clause of it has the variable for its subject and a value in it, or is only the name.
fn is_about(text: &str, name: &str) -> bool {
    let words: Vec<_> = words(text).collect();
    words.split(|word| is_one_of(word, "and but or")).any(|clause| {
        let start = clause.iter().take_while(|word| is_one_of(word, "the not")).count();
        (start + 1..=clause.len()).any(|end| {
            let is_value = |word: &String| {
                word.starts_with(char::is_numeric) || is_one_of(word, "true false reset")
            };
            squashed(&clause[start..end].concat()) == squashed(name)
                && (end == clause.len() || clause[end..].iter().any(is_value))
        })
    })
}
