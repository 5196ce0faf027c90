//! Tells states from triggers by their cues, the words that introduce them. A trigger happens at a
//! moment, as after "when", and becomes a When step. A state is so for a while, as after "if", and
//! becomes a Given step.

use crate::english::Role;
use crate::english::lexicon::{CIRCUMSTANCE_CUES, MOMENT_CUES, PERIOD_CUES, list};
use crate::logic::expression::Expr;
use crate::support::text::{is_one_of, words};
use crate::techniques::conditionals::reading::Cause;

/// Returns the last cue in this stretch of the sentence, with what it makes of the cause after it.
/// Only `Role::Moment` makes a trigger.
pub fn cue(stretch: &str) -> Option<(Role, String)> {
    let words: Vec<_> = words(stretch).collect();
    (0..words.len()).rev().find_map(|position| {
        let follows = |list| position > 0 && is_one_of(&words[position - 1], list);
        let role = match words[position].as_str() {
            "on" | "upon" | "to" if follows("depending based according") => Some(Role::Basis),
            "for" | "to" | "under" | "without" if position + 1 == words.len() => {
                Some(Role::Circumstance)
            }
            "when" if follows("only except") => Some(Role::Circumstance),
            "each" | "every" | "all" | "any" if follows("for") => Some(Role::Each),
            "of" if follows("case event") => Some(Role::Moment),
            word if is_one_of(word, MOMENT_CUES) => Some(Role::Moment),
            word if is_one_of(word, list!(PERIOD_CUES, "until")) => Some(Role::Period),
            word if is_one_of(word, CIRCUMSTANCE_CUES) => Some(Role::Circumstance),
            _ => None,
        };
        Some((role?, words[position].clone()))
    })
}

/// Makes states of the further triggers in a conjunction, unless their words tell of an event. In
/// "when the key is turned and the door is shut", the door must be shut before the trigger.
pub fn settle_triggers(condition: &mut Expr<Cause>) {
    match condition {
        Expr::Or(parts) => parts.iter_mut().for_each(settle_triggers),
        Expr::And(parts) => {
            let has = |part: &Expr<Cause>, is_event| {
                let fits = |cause: &Cause| cause.is_trigger && cause.clause.is_event() == is_event;
                part.variables().into_iter().any(fits)
            };
            let first = |is_event| parts.iter().position(|part| has(part, is_event));
            // The first part with an event stays a trigger or, failing that, the first with any
            // trigger.
            let trigger = first(true).or_else(|| first(false));
            for (index, part) in parts.iter_mut().enumerate() {
                if Some(index) == trigger {
                    settle_triggers(part);
                } else {
                    *part = part.substitute(&mut |cause| {
                        let is_trigger = cause.is_trigger && cause.clause.is_event();
                        Expr::Var(Cause { is_trigger, ..cause.clone() })
                    });
                }
            }
        }
        _ => {}
    }
}
