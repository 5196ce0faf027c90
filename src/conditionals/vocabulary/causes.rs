//! The variables that the causes of all rules are about.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use indexmap::IndexMap;

use super::keys::{self, Parts, Words};
use super::synonyms::Synonyms;
use super::thresholds::{Threshold, threshold};
use super::variable::{Atom, Kind, Variable, Wording};
use super::{Key, Use};
use crate::config::{Config, Declared};
use crate::error::{Error, Result};
use crate::expression::{Expr, Operator};
use crate::plan::Parameter;
use crate::text::{is_one_of, suggestion};

/// Between a variable and one of its values.
const HAVING: [&[&str]; 5] =
    [&["be", "set", "to"], &["be", "equal", "to"], &["be", "in"], &["be"], &["equal"]];

pub struct Causes<'a> {
    pub variables: Vec<Variable>,
    pub by_key: HashMap<Key, usize>,
    /// Each with whether a cause is about it.
    declared: IndexMap<Words, (&'a toml::Spanned<String>, &'a Declared, bool)>,
    well_worded: HashSet<usize>,
    /// For the words before a number, the only ones that follow it anywhere.
    units: HashMap<Words, Option<(Words, String)>>,
}

/// The words after a number, in one spelling.
fn unit(after: &str) -> Words {
    let spelt =
        after.replace('%', " percent").replace('°', " degree ").replace("per cent", "percent");
    let word = |own: String| match own.as_str() {
        "celsius" => "c".to_owned(),
        "fahrenheit" => "f".to_owned(),
        _ if own.len() > 3 => own.trim_end_matches('s').to_owned(),
        _ => own,
    };
    keys::words(&spelt).into_iter().map(word).collect()
}

/// The words before a number, in one tense.
fn measured(before: &str, synonyms: &Synonyms) -> Words {
    let is_helper = |word: &String| is_one_of(word, "is are was were has have been");
    let words = synonyms.apply(keys::words(before)).0.into_iter();
    words.filter(|own| !is_helper(own)).map(|own| crate::english::lemma(&own)).collect()
}

impl<'a> Causes<'a> {
    pub fn new(uses: &[Use], config: &'a Config, synonyms: &Synonyms) -> Self {
        let named = |(name, own): (&'a toml::Spanned<String>, _)| {
            (measured(name.get_ref(), synonyms), (name, own, false))
        };
        let mut units = HashMap::new();
        for found in uses.iter().filter_map(|own| threshold(&own.clause.affirmative())) {
            let own = unit(&found.after);
            if !own.is_empty() {
                let known = units
                    .entry(measured(&found.before, synonyms))
                    .or_insert_with(|| Some((own.clone(), found.after)));
                known.take_if(|(known, _)| *known != own);
            }
        }
        Self {
            variables: Vec::new(),
            by_key: HashMap::new(),
            well_worded: HashSet::new(),
            declared: config.variable.iter().map(named).collect(),
            units,
        }
    }

    fn variable(&mut self, key: Key, new: impl FnOnce() -> Kind) -> usize {
        *self.by_key.entry(key).or_insert_with(|| {
            self.variables.push(Variable {
                kind: new(),
                is_event: false,
                is_state: false,
                family: None,
            });
            self.variables.len() - 1
        })
    }

    fn declaration(&mut self, words: &[String]) -> Option<&'a Declared> {
        let (_, declared, is_used) = (1..=words.len())
            .rev()
            .find_map(|end| {
                self.declared
                    .get_index_of(&words[..end])
                    .filter(|_| end == words.len() || self.is_verb(&words[end]))
            })
            .map(|at| &mut self.declared[at])?;
        *is_used = true;
        Some(declared)
    }

    /// "The filter" names the quantity of "the filter has run for", but not that of "the filter size is".
    fn is_verb(&self, word: &str) -> bool {
        crate::english::is_base(word)
            && !is_one_of(word, "count size level load limit rate time speed")
    }

    /// What a cause says, as a condition. A variable that is new is added.
    pub fn add(&mut self, own: &Use, synonyms: &Synonyms) -> Expr<Atom> {
        let text = own.clause.affirmative();
        if let Some(found) = threshold(&text).filter(|_| own.items.is_empty()) {
            return self.quantity(found, synonyms);
        }
        let parts = Parts::of(own.clause);
        if let Some(choice) = self.choice(own, &parts, synonyms) {
            return choice;
        }
        let (words, is_inverted) = synonyms.apply(parts.key());
        let variable = self
            .variable((words, own.items.to_vec()), || Kind::Flag(Wording::new(own, is_inverted)));
        let known = &mut self.variables[variable];
        known.is_event |= own.clause.is_event();
        // The wording that others are declared to stand for is the one to show.
        if synonyms.is_meant(&parts.key())
            && self.well_worded.insert(variable)
            && let Kind::Flag(wording) = &mut known.kind
        {
            *wording = Wording::new(own, false);
        }
        Expr::Var(Atom::is(variable, 1.into())).negated_if(is_inverted)
    }

    fn quantity(
        &mut self,
        Threshold { before, after, bounds, unit: digit }: Threshold,
        synonyms: &Synonyms,
    ) -> Expr<Atom> {
        let name = measured(&before, synonyms);
        let only = self.units.get(&name).cloned().flatten();
        let (own_unit, after) = only.unwrap_or_else(|| (unit(&after), after));
        let declared = self.declaration(&name);
        let variable =
            self.variable(([name, vec!["#".to_owned()], own_unit].concat(), Vec::new()), || {
                Kind::Quantity {
                    parameter: Arc::new(Parameter { before, after, values: Vec::new() }),
                    step: declared.and_then(Declared::step),
                    range: declared.and_then(Declared::range),
                }
            });
        let atom = |(operator, value)| {
            let is_unequal = operator == Operator::Unequal;
            let operator = if is_unequal { Operator::Equal } else { operator };
            Expr::Var(Atom { variable, operator, value, unit: digit }).negated_if(is_unequal)
        };
        Expr::all(bounds.into_iter().map(atom))
    }

    /// For "the mode is Heat", if the mode is declared with that value.
    fn choice(&mut self, own: &Use, parts: &Parts, synonyms: &Synonyms) -> Option<Expr<Atom>> {
        let name = measured(&own.clause.subject, synonyms);
        let (written, declared, is_used) = self.declared.get_mut(&name)?;
        let bare = |words: &[String]| words.join(" ").replace(['"', '\''], "").to_lowercase();
        let (predicate, is_inverted) = synonyms.apply(parts.predicate.clone());
        let words = keys::words(&own.clause.predicate);
        let said = HAVING
            .iter()
            .filter(|own| predicate.iter().take(own.len()).eq(own.iter()))
            .map(|own| bare(&predicate[own.len()..]));
        let said: Vec<_> = said.chain(words.get(1..).map(bare)).collect();
        let value =
            declared.values.iter().position(|value| said.contains(&bare(&keys::words(value))))?;
        *is_used = true;
        let before = format!("{} is ", written.get_ref());
        let parameter = Parameter { before, after: String::new(), values: declared.values.clone() };
        let variable = self.variable(([name, vec!["=".to_owned()]].concat(), Vec::new()), || {
            Kind::Choice(Arc::new(parameter))
        });
        Some(Expr::Var(Atom::is(variable, (value as i64).into())).negated_if(is_inverted))
    }

    pub fn forget_from(&mut self, first: usize) {
        self.variables.truncate(first);
        self.by_key.retain(|_, own| *own < first);
    }

    pub fn unused(&self, uses: &[Use], config: &Config) -> Result<()> {
        let Some((name, ..)) = self.declared.values().find(|(.., is_used)| !is_used) else {
            return Ok(());
        };
        let near = suggestion(name.get_ref(), uses.iter().map(|own| own.clause.subject.as_str()));
        let message =
            format!("no cause compares \"{name}\" with a number or with one of its values");
        Err(config.locate(Error::new(message, format!("{near}delete the line")), name))
    }
}
