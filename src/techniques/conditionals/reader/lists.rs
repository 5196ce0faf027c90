//! Gives the items of a list their place in the rule of its lead-in, the sentence that leads into
//! the list.
//!
//! The *model* is the language model that finds the causes and effects of one sentence. A
//! `Statement` is a lead-in with its items. A `Read` has the rule that was found, and perhaps a
//! *doubt*, which is a reason why a person should check it.

use reqwalk_models::Model;

use super::doubts::RULE_WORDS;
use super::listed_causes;
use super::sentence::{self, Read};
use crate::english::lexicon::{
    ARTICLES, AUXILIARIES, BINDING_MODALS, CONDITIONALS, MODALS, NEGATIVE_ADVERBS, list,
};
use crate::english::sentences::{Statement, are_alternatives};
use crate::english::{self, Clause};
use crate::logic::expression::Expr;
use crate::support::error::Result;
use crate::support::text::{is_one_of, mentions, opens_with, regex, words};
use crate::techniques::conditionals::reading::{Cause, Effect, Reading, Rule};

/// Reads a statement with its list, if it has one.
pub fn read(model: &Model, statement: &Statement) -> Result<Read> {
    let with_modal = with_modal(statement);
    let statement = with_modal.as_ref().unwrap_or(statement);
    if let Some(read) = listed_causes::read(model, statement)? {
        return Ok(read);
    }
    let mut read = sentence::read(model, &sentence_to_read(statement))?;
    if let Reading::Rule(rule) = &mut read.reading {
        read.doubt = apply(statement, rule).or(read.doubt);
    }
    Ok(read)
}

/// Turns "If it crashes, the server:", whose items have their own verbs as "Logs the error" has,
/// into "If it crashes, the server shall:". Returns `None` for any other statement.
fn with_modal(Statement { sentence, items }: &Statement) -> Option<Statement> {
    let subject = sentence.strip_suffix(':')?.rsplit_once(", ")?.1;
    let is_bare = opens_with(subject, ARTICLES)
        && subject.split(' ').count() <= 4
        && !subject
            .split(' ')
            .skip(2)
            .any(|word| is_one_of(word, AUXILIARIES) || english::is_third_person(word));
    let as_duty = |item: &String| {
        let item = regex!("(?i)^does not ").replace(item, "not ");
        let (verb, rest) = item.split_once(' ').unwrap_or((&item, ""));
        let verb = verb.to_lowercase();
        (verb == "not" || english::is_third_person(&verb))
            .then(|| format!("{} {rest}", english::lemma(&verb)).trim().to_owned())
    };
    let items = items
        .iter()
        .map(as_duty)
        .collect::<Option<Vec<_>>>()
        .filter(|items| is_bare && !items.is_empty())?;
    Some(Statement { sentence: format!("{} shall:", sentence.trim_end_matches(':')), items })
}

/// Whether each item is something that shall be done, as after "the pump shall:".
fn lists_duties(statement: &Statement) -> bool {
    let mut from_end = statement.sentence.trim_end_matches(':').rsplit(' ');
    let modal = from_end.find(|word| !is_one_of(word, "not also then")).unwrap_or_default();
    !statement.items.is_empty() && is_one_of(modal, MODALS)
}

/// Returns the lead-in as a whole sentence, which the model can read without the list.
fn sentence_to_read(statement: &Statement) -> String {
    let lead_in = statement.sentence.trim_end_matches(':');
    match statement.items.first() {
        Some(_) if lists_duties(statement) => {
            let one_of = if are_alternatives(&statement.items) { "one of " } else { "" };
            format!("{lead_in} take {one_of}these actions")
        }
        Some(_) => match lead_in.strip_suffix(" either") {
            Some(start) => format!("{start} one of the following"),
            None => lead_in.to_owned(),
        },
        None => statement.sentence.clone(),
    }
}

/// Puts the items into the rule. Returns a doubt where the list is more than the rule can hold.
fn apply(statement: &Statement, rule: &mut Rule) -> Option<String> {
    let items = &statement.items;
    if items.is_empty() {
        let lacks_list = statement.sentence.ends_with(':');
        return lacks_list.then(|| "it leads into a list that was not found".to_owned());
    }

    let is_nested = items.iter().any(|item| item.ends_with(':'));
    let are_duties = lists_duties(statement) && !are_alternatives(items) && !is_nested;
    // A list of duties replaces the sentence's last effect, which is the one that leads into it.
    let effects = if rule.otherwise.is_empty() { &mut rule.then } else { &mut rule.otherwise };
    if let Some(lead) = effects.pop_if(|_| are_duties) {
        effects.extend(items.iter().map(|item| duty(&lead, item)));
    } else if !attach(statement, rule) {
        return Some("it is not clear which cause or effect the list belongs to".to_owned());
    }
    let has_rule = |item: &String| {
        mentions(item, list!(RULE_WORDS, BINDING_MODALS, "until"))
            || are_duties && mentions(item, list!(CONDITIONALS, "where"))
    };
    let starts_with_verb = |item: &String| {
        let mut words = words(item).filter(|word| !is_one_of(word, NEGATIVE_ADVERBS));
        let first = words.find(|word| !english::is_adverb(word));
        first.is_some_and(|verb| verb == "be" || english::is_base(&verb))
    };
    if items.iter().any(has_rule) {
        Some("an item of its list may be a rule of its own".to_owned())
    } else {
        (are_duties && !items.iter().all(starts_with_verb))
            .then(|| "an item of its list may not start with a verb".to_owned())
    }
}

/// Returns the effect of one item, with the subject of `lead` and its negation if it has one.
/// `lead` is the effect that was read from the lead-in, and that the items replace.
fn duty(lead: &Effect, item: &str) -> Effect {
    let (clause, negated) = english::statement(&lead.clause.subject, &format!("shall {item}"));
    Effect { clause, occurs: lead.occurs != negated }
}

/// Gives the list to the clause that announces it, or else to the one that ends the lead-in, and
/// returns whether there is one. That clause gets a colon, and its step a table. A cause that "is
/// one of" the items becomes their disjunction instead.
fn attach(statement: &Statement, rule: &mut Rule) -> bool {
    let lead_in = sentence_to_read(statement);
    let last_words: Vec<_> = lead_in.rsplit(' ').take(2).collect();
    let ends_lead_in = |clause: &&Clause| {
        clause.predicate.rsplit(' ').take(2).eq(last_words.iter().copied())
            || clause.predicate == last_words[0]
    };
    let announces = |clause: &&Clause| mentions(&clause.affirmative(), "following");
    let owner =
        rule.clauses().filter(announces).last().or(rule.clauses().filter(ends_lead_in).last());
    let Some(owner) = owner.cloned() else { return false };

    let with_table = Clause { predicate: format!("{}:", owner.predicate), ..owner.clone() };
    let effects = rule.then.iter_mut().chain(&mut rule.otherwise).map(|effect| &mut effect.clause);
    effects.filter(|clause| **clause == owner).for_each(|clause| *clause = with_table.clone());
    let choice =
        regex!("^(.+) (?:one|any|either) of(?: the following| these)?$").captures(&owner.predicate);
    rule.condition = rule.condition.substitute(&mut |cause| {
        let with = |clause| Expr::Var(Cause { clause, ..cause.clone() });
        let value = |verb: &str, item: &String| {
            let item = item.trim_start_matches("or ").trim_end_matches(" or");
            let predicate = format!("{verb} {}", item.trim_end_matches([',', ';']));
            with(Clause { predicate, ..owner.clone() })
        };
        match &choice {
            _ if cause.clause != owner => Expr::Var(cause.clone()),
            Some(choice) => {
                Expr::Or(statement.items.iter().map(|item| value(&choice[1], item)).collect())
            }
            None => with(with_table.clone()),
        }
    });
    true
}
