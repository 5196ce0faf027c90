//! Decides which formulas are about variables of the model, and which are ordinary steps.
//!
//! "The volume is set to 5" is an ordinary step until the requirements treat the volume as a
//! variable: they declare it, or one changes it and another depends on it.

use std::collections::{HashMap, HashSet};

use super::formula::{Formula, Kind};
use super::phrases::Draft;
use crate::plan::Keyword;
use crate::text::{outside_quotes, quoted, regex, squashed};

#[derive(Default)]
struct Uses<'a> {
    /// As it was first written.
    name: &'a str,
    is_declared: bool,
    is_given: bool,
    is_changed: bool,
    /// The scenarios that write it, and those that test it.
    writers: HashSet<usize>,
    testers: HashSet<usize>,
    is_tested_in_symbols: bool,
    /// The plain words to which it is set.
    words: HashSet<String>,
}

pub struct Variables<'a>(HashMap<String, Uses<'a>>);

impl<'a> Variables<'a> {
    pub fn new(drafts: &'a [Draft]) -> Self {
        let mut all = HashMap::<_, Uses>::new();
        for (index, draft) in drafts.iter().enumerate() {
            let background = draft.background.iter().map(|phrase| (phrase, true));
            for (phrase, declares) in background
                .chain(draft.phrases.iter().map(|phrase| (phrase, !draft.is_transition())))
            {
                let Some(formula) = &phrase.formula else { continue };
                let is_then = phrase.step.keyword == Keyword::Then;
                for name in &formula.subjects {
                    let uses = all
                        .entry(squashed(name))
                        .or_insert_with(|| Uses { name, ..Uses::default() });
                    let is_truth =
                        formula.code.ends_with("== true") || formula.code.ends_with("== false");
                    match formula.kind {
                        Kind::Set | Kind::Change => {
                            uses.writers.insert(index);
                            uses.is_declared |=
                                declares || formula.kind == Kind::Change && !formula.is_in_words;
                            uses.is_given |= phrase.step.keyword == Keyword::Given;
                            uses.is_changed |=
                                formula.kind == Kind::Change && is_then && formula.word.is_none();
                            uses.words.extend(formula.word.as_deref().map(squashed));
                        }
                        _ if declares
                            && !is_then
                            && formula.word.is_none()
                            && (formula.is_in_words || draft.about.is_some()) =>
                        {
                            uses.is_declared = true
                        }
                        _ if !is_then
                            && (formula.kind == Kind::Test || is_truth || !formula.is_in_words) =>
                        {
                            uses.testers.insert(index);
                            uses.is_tested_in_symbols |= !formula.is_in_words;
                        }
                        _ => {}
                    }
                }
            }
        }
        Self(all)
    }

    fn is_variable(&self, name: &str) -> bool {
        self.0.get(&squashed(name)).is_some_and(|uses| {
            let is_used = !uses.writers.is_empty() && !uses.testers.is_empty();
            let is_shared = uses.writers.union(&uses.testers).nth(1).is_some();
            uses.is_declared
                || uses.is_given && uses.is_changed
                || is_used && (is_shared || uses.is_tested_in_symbols)
        })
    }

    /// Its code, with one spelling for each variable. `None` if it is an ordinary step.
    pub fn code(&self, formula: &Formula) -> Option<String> {
        let is_about_variable = formula.subjects.iter().any(|name| self.is_variable(name));
        let operand = match &formula.word {
            _ if !is_about_variable => return None,
            None => String::new(),
            Some(word) if self.is_variable(word) => word.clone(),
            Some(word)
                if self.0[&squashed(&formula.subjects[0])].words.contains(&squashed(word))
                    && formula.kind != Kind::Change =>
            {
                quoted(&word.to_lowercase().replace('_', " "))
            }
            Some(_) => return None,
        };
        Some(self.respelt(&format!("{}{operand}", formula.code)))
    }

    /// For an ordinary Then step that gives something a plain value, which steps can then read.
    pub fn side_effect(&self, formula: &Formula) -> Option<String> {
        let is_plain = matches!(formula.kind, Kind::Set | Kind::Change) && formula.word.is_none();
        let code = self.respelt(&formula.code);
        let reads_only_itself = names(&code)
            .all(|name| formula.subjects.iter().any(|own| squashed(own) == squashed(name)));
        (is_plain && reads_only_itself).then_some(code)
    }

    fn respelt(&self, code: &str) -> String {
        let is_outside = outside_quotes(code);
        let spelling = |found: &regex::Captures| match self.0.get(&squashed(&found[0])) {
            Some(uses) if is_outside[found.get_match().start()] => uses.name.to_owned(),
            _ => found[0].to_owned(),
        };
        identifier().replace_all(code, spelling).into_owned()
    }
}

fn identifier() -> &'static regex::Regex {
    regex!(r"[A-Za-z_$[^\x00-\x7f]][A-Za-z0-9_$.[^\x00-\x7f]]*")
}

/// The variables that code mentions.
pub fn names(code: &str) -> impl Iterator<Item = &str> {
    let is_outside = outside_quotes(code);
    let found = identifier().find_iter(code).filter(move |found| is_outside[found.start()]);
    found.map(|found| found.as_str()).filter(|name| !["true", "false"].contains(name))
}
