//! The variables that the causes of all rules are about.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use indexmap::IndexMap;

use super::keys::{self, Parts, Words};
use super::synonyms::Synonyms;
use super::thresholds::{Threshold, threshold, unit};
use super::variable::{Atom, Kind, Variable, Wording};
use super::{Key, Use};
use crate::config::{Config, Declared};
use crate::error::{Error, Result};
use crate::expression::{Expr, Operator};
use crate::plan::Parameter;
use crate::text::{is_one_of, regex, suggestion};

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

/// The words before a number, in one tense.
fn measured(before: &str, synonyms: &Synonyms) -> Words {
    let mut words = synonyms.apply(keys::words(before)).0;
    // "The user has 3 cards" is not about what the user is.
    let having = words.pop_if(|own| is_one_of(own, "has have"));
    words.retain(|own| !is_one_of(own, "is are was were has have been"));
    words.iter().chain(&having).map(|own| crate::english::lemma(own)).collect()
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
                    .filter(|&at| self.declared[at].1.values.is_empty())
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
        if let Some(choice) = self.choice(own, synonyms) {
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
        Atom::flag(variable, !is_inverted)
    }

    fn quantity(
        &mut self,
        Threshold { before, after, bounds, unit: digit }: Threshold,
        synonyms: &Synonyms,
    ) -> Expr<Atom> {
        let name = measured(&before, synonyms);
        let only = self.units.get(&name).cloned().flatten().filter(|_| after.is_empty());
        let (own_unit, after) = only.unwrap_or_else(|| (unit(&after), after));
        let declared = self.declaration(&name);
        let variable =
            self.variable(([name, vec!["#".to_owned()], own_unit].concat(), Vec::new()), || {
                Kind::Quantity {
                    parameter: Arc::new(Parameter { before, after, values: Vec::new() }),
                    grain: digit,
                    step: declared.and_then(Declared::step),
                    range: declared.and_then(Declared::range),
                }
            });
        if let Kind::Quantity { grain, .. } = &mut self.variables[variable].kind {
            *grain = digit.min(*grain);
        }
        let atom = |(operator, value)| {
            let is_unequal = operator == Operator::Unequal;
            let operator = if is_unequal { Operator::Equal } else { operator };
            Expr::Var(Atom { variable, operator, value, unit: digit }).negated_if(is_unequal)
        };
        Expr::all(bounds.into_iter().map(atom))
    }

    /// The position of a declared variable, and what the clause says that its value is, in each way to read it.
    fn said(&self, own: &Use, synonyms: &Synonyms) -> Option<(usize, Vec<String>, bool)> {
        let at = self.declared.get_index_of(&measured(&own.clause.subject, synonyms))?;
        let (predicate, is_inverted) = synonyms.apply(Parts::of(own.clause).predicate);
        let words = keys::words(&own.clause.predicate);
        let said = HAVING
            .iter()
            .filter(|own| predicate.iter().take(own.len()).eq(own.iter()))
            .map(|own| bare(&predicate[own.len()..]));
        Some((at, said.chain(words.get(1..).map(bare)).collect(), is_inverted))
    }

    /// For "the mode is Heat", the positions of the variable and of the value, if both are declared.
    pub fn valued(&mut self, own: &Use, synonyms: &Synonyms) -> Option<(usize, usize, bool)> {
        let (at, said, is_inverted) = self.said(own, synonyms)?;
        let (_, declared, is_used) = &mut self.declared[at];
        let value =
            declared.values.iter().position(|value| said.contains(&bare(&keys::words(value))))?;
        *is_used = true;
        Some((at, value, is_inverted))
    }

    fn choice(&mut self, own: &Use, synonyms: &Synonyms) -> Option<Expr<Atom>> {
        let (at, value, is_inverted) = self.valued(own, synonyms)?;
        let (name, (written, declared, _)) = self.declared.get_index(at)?;
        let key = ([&name[..], &["=".to_owned()]].concat(), Vec::new());
        let parameter = Parameter {
            before: format!("{} is ", written.get_ref()),
            after: String::new(),
            values: declared.values.clone(),
        };
        let variable = self.variable(key, || Kind::Choice(Arc::new(parameter)));
        Some(Expr::Var(Atom::is(variable, (value as i64).into())).negated_if(is_inverted))
    }

    pub fn forget_from(&mut self, first: usize) {
        self.variables.truncate(first);
        self.by_key.retain(|_, own| *own < first);
    }

    pub fn refuse_unused(
        &mut self,
        uses: &[Use],
        config: &Config,
        synonyms: &Synonyms,
    ) -> Result<()> {
        let is_kept =
            |name: &&toml::Spanned<String>| self.declared.values().any(|own| own.0 == *name);
        if let Some(name) = config.variable.keys().find(|own| !is_kept(own)) {
            return Err(config.locate(
                Error::new(
                    format!("the variable \"{name}\" is declared twice"),
                    "delete one of them",
                ),
                name,
            ));
        }
        for own in uses {
            let named = regex!("^is (?:set to )?(\\p{Lu}\\w*)$").captures(&own.clause.predicate);
            if let Some((named, (at, ..))) = named.zip(self.said(own, synonyms))
                && self.valued(own, synonyms).is_none()
                && let (name, Declared { values, .. }, _) = self.declared[at]
                && !values.is_empty()
            {
                let remedy =
                    format!("{}add it", suggestion(&named[1], values.iter().map(String::as_str)));
                let message = format!(
                    "a requirement says \"{}\", which is not among the values",
                    own.clause.affirmative()
                );
                return Err(config.locate(Error::new(message, remedy), name));
            }
        }
        let Some((name, declared, _)) = self.declared.values().find(|(.., is_used)| !is_used)
        else {
            return Ok(());
        };
        let others =
            uses.iter().map(|own| own.clause.subject.as_str()).filter(|own| own != name.get_ref());
        let with = if declared.values.is_empty() { "a number" } else { "one of these values" };
        let remedy = format!("{}delete the line", suggestion(name.get_ref(), others));
        Err(config
            .locate(Error::new(format!("no cause compares \"{name}\" with {with}"), remedy), name))
    }
}

fn bare(words: &[String]) -> String {
    words.join(" ").replace(['"', '\''], "").to_lowercase()
}
