//! Gives the items of a list their place in the rule of its lead-in.

use super::doubts::CUES;
use crate::conditionals::english::{self, Clause};
use crate::conditionals::reading::{Cause, Effect, Rule};
use crate::conditionals::statements::Statement;
use crate::expression::Expr;
use crate::text::{is_one_of, mentions, regex};

/// As in "the pump shall: a) stop b) beep".
fn lists_duties(statement: &Statement) -> bool {
    let last = statement.sentence.trim_end_matches(':').rsplit(' ').next().unwrap_or_default();
    !statement.items.is_empty() && is_one_of(last, "shall must should will")
}

/// The lead-in, as a whole sentence.
pub fn sentence_to_read(statement: &Statement) -> String {
    let lead_in = statement.sentence.trim_end_matches(':');
    match statement.items.first() {
        Some(_) if lists_duties(statement) => format!("{lead_in} do the following"),
        Some(_) => match lead_in.strip_suffix(" either") {
            Some(start) => format!("{start} one of the following"),
            None => lead_in.to_owned(),
        },
        None => statement.sentence.clone(),
    }
}

/// Returns a doubt where the list is more than the rule can hold.
pub fn apply(statement: &Statement, rule: &mut Rule) -> Option<String> {
    let items = &statement.items;
    if items.is_empty() {
        return statement
            .sentence
            .ends_with(':')
            .then(|| "it leads into a list that was not found".to_owned());
    }
    let has_alternatives = items.iter().any(|item| item.ends_with(" or"));
    let effects = if rule.otherwise.is_empty() { &mut rule.then } else { &mut rule.otherwise };
    if lists_duties(statement) && !has_alternatives {
        let subject = effects.pop()?.clause.subject;
        effects.extend(items.iter().map(|item| duty(&subject, item)));
    } else if !attach(statement, rule) {
        return Some("it is not clear which cause or effect the list belongs to".to_owned());
    }
    let has_rules = items.iter().any(|item| mentions(item, CUES) || mentions(item, "shall must"));
    has_rules.then(|| "an item of its list may be a rule of its own".to_owned())
}

fn duty(subject: &str, item: &str) -> Effect {
    let (clause, negated) = english::statement(subject, &format!("shall {item}"));
    Effect { clause, occurs: !negated }
}

/// The clause that ends the lead-in takes the list, or else the one that announces it.
fn attach(statement: &Statement, rule: &mut Rule) -> bool {
    let last_words: Vec<_> = statement.sentence.trim_end_matches(':').rsplit(' ').take(2).collect();
    let ends_lead_in = |clause: &&Clause| {
        clause.predicate.rsplit(' ').take(2).eq(last_words.iter().copied())
            || clause.predicate == last_words[0]
    };
    let announces = |clause: &&Clause| mentions(&clause.affirmative(), "following");
    let owner =
        rule.clauses().filter(announces).last().or(rule.clauses().filter(ends_lead_in).last());
    let Some(owner) = owner.cloned() else { return false };

    let with_table = Clause { predicate: format!("{}:", owner.predicate), ..owner.clone() };
    for effect in
        rule.then.iter_mut().chain(&mut rule.otherwise).filter(|effect| effect.clause == owner)
    {
        effect.clause = with_table.clone();
    }
    let choice =
        regex!("^(.+) (?:one|any|either) of(?: the following| these)?$").captures(&owner.predicate);
    rule.condition = rule.condition.substitute(&mut |cause| {
        let with = |clause| Expr::Var(Cause { clause, ..cause.clone() });
        let value = |verb: &str, item: &String| {
            let predicate =
                format!("{verb} {}", item.trim_end_matches(" or").trim_end_matches([',', ';']));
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
