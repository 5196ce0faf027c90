//! Decides which formulas are about variables of the model, and which are ordinary steps.
//!
//! "The volume is set to 5" is an ordinary step until the requirements treat the volume as a
//! variable. For a thing in words, that takes a start value or a count: a model that guessed it
//! to be 0 would skip the Given steps which say otherwise.

use std::collections::{HashMap, HashSet};

use super::formula::{Formula, Kind};
use super::phrases::Draft;
use crate::english;
use crate::plan::Keyword;
use crate::text::{outside_quotes, quoted, regex, squashed};

#[derive(Default)]
struct Uses<'a> {
    /// These two are as in its first mention.
    name: &'a str,
    unit: Option<&'a str>,
    is_declared: bool,
    is_named: bool,
    is_changed: bool,
    is_counted: bool,
    /// The scenarios that write it, those that do so in a Given, and those that test it.
    writers: HashSet<usize>,
    givers: HashSet<usize>,
    testers: HashSet<usize>,
    /// Some assignment gives it words or a string.
    is_text: bool,
    /// The plain words to which it is set, or for which it is tested.
    words: HashSet<String>,
}

impl<'a> Uses<'a> {
    fn note(&mut self, formula: &'a Formula, keyword: Keyword, scenario: usize, declares: bool) {
        let (is_literal, code) = (formula.word.is_none(), &formula.code);
        if self.unit.is_none() && formula.kind != Kind::Change && formula.kind != Kind::Is {
            self.unit = formula.unit.as_deref();
        }
        if formula.kind == Kind::Set || keyword != Keyword::Then {
            self.words.extend(formula.word.as_deref().map(squashed));
        }
        match formula.kind {
            Kind::Set | Kind::Change
                if formula.kind == Kind::Set || is_literal || !formula.is_about_thing =>
            {
                self.writers.insert(scenario);
                self.givers.extend((keyword == Keyword::Given).then_some(scenario));
                self.is_declared |= declares;
                self.is_named |= !formula.is_about_thing;
                self.is_changed |=
                    formula.kind == Kind::Change && (is_literal || !formula.is_in_words);
                self.is_counted |= code.ends_with("+= 1");
                self.is_text |= formula.kind == Kind::Set && (!is_literal || code.ends_with('"'));
            }
            _ if keyword == Keyword::Then => {}
            Kind::Test if declares && keyword == Keyword::When => self.is_declared = true,
            Kind::Is if declares && is_literal && formula.is_in_words && formula.unit.is_none() => {
                self.is_declared = true;
                self.is_text |= code.ends_with('"');
            }
            Kind::Is
                if formula.is_about_thing
                    && !code.ends_with("true")
                    && !code.ends_with("false") => {}
            _ => _ = self.testers.insert(scenario),
        }
    }

    fn is_variable(&self) -> bool {
        let is_used = !self.writers.is_empty() && !self.testers.is_empty();
        let is_shared = is_used && self.writers.union(&self.testers).nth(1).is_some();
        self.is_declared
            || self.is_named && (self.is_changed || is_used)
            || !self.givers.is_empty() && (self.is_changed || is_shared)
            || self.is_counted && is_shared
    }
}

pub struct Variables<'a>(HashMap<String, Uses<'a>>);

impl<'a> Variables<'a> {
    pub fn new(drafts: &'a [Draft]) -> Self {
        let mut all = HashMap::new();
        for (index, draft) in drafts.iter().enumerate() {
            let background = draft.background.iter().map(|phrase| (phrase, true));
            let own = draft.phrases.iter().map(|phrase| (phrase, !draft.is_transition()));
            for (phrase, declares) in background.chain(own) {
                for (formula, name) in phrase
                    .formula
                    .iter()
                    .flat_map(|own| own.subjects.iter().map(move |name| (own, name)))
                {
                    let uses = all
                        .entry(squashed(name))
                        .or_insert_with(|| Uses { name, ..Uses::default() });
                    uses.note(formula, phrase.step.keyword, index, declares);
                }
            }
        }
        Self(all)
    }

    fn is_variable(&self, name: &str) -> bool {
        self.0.get(&squashed(name)).is_some_and(Uses::is_variable)
    }

    /// In the order of the alphabet.
    pub fn all(&self) -> Vec<&'a str> {
        let mut names: Vec<_> =
            self.0.values().filter(|own| own.is_variable()).map(|own| own.name).collect();
        names.sort_unstable();
        names
    }

    pub fn is_used_once(&self, name: &str) -> bool {
        self.0
            .get(&squashed(name))
            .is_some_and(|own| !own.is_declared && own.writers.len() + own.testers.len() == 1)
    }

    fn subject(&self, formula: &Formula) -> &Uses<'a> {
        &self.0[&squashed(&formula.subjects[0])]
    }

    /// Whether the Given steps of several scenarios set its subject.
    pub fn is_given_often(&self, formula: &Formula) -> bool {
        self.subject(formula).givers.len() > 1
    }

    /// Whether its number cannot be taken as it stands, as with "decreases by 5%" or another unit.
    pub fn has_foreign_unit(&self, formula: &Formula) -> bool {
        formula.unit.as_deref().is_some_and(|own| {
            self.subject(formula)
                .unit
                .map_or(own == "percent" && formula.kind == Kind::Change, |usual| own != usual)
        })
    }

    /// Its code, with one spelling for each variable. `None` if it is an ordinary step.
    pub fn code(&self, formula: &Formula) -> Option<String> {
        let uses = self.subject(formula);
        // "The mode is turbo" gives a value, but "the mode is shown" does not.
        let is_value = |word: &str| {
            uses.words.contains(&squashed(word)) || !word.split('_').any(english::is_participle)
        };
        let operand = match &formula.word {
            _ if !formula.subjects.iter().any(|name| self.is_variable(name)) => return None,
            None => String::new(),
            Some(word) if self.is_variable(word) => word.clone(),
            Some(word) if uses.is_text && formula.kind != Kind::Change && is_value(word) => {
                quoted(&word.to_lowercase().replace('_', " "))
            }
            Some(_) => return None,
        };
        Some(self.respelt(&format!("{}{operand}", formula.code)))
    }

    /// For an ordinary Then step that gives something a plain value, which steps can then read.
    pub fn side_effect(&self, formula: &Formula) -> Option<String> {
        let is_plain = matches!(formula.kind, Kind::Set | Kind::Change)
            && formula.word.is_none()
            && !self.has_foreign_unit(formula);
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
