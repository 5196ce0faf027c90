//! Makes a rule of whole clauses from the words that the model marked. The model calls each cause
//! and effect an event, and an event's subject its "variable". A subject or a predicate may be
//! missing, or come in pieces.
//!
//! `marked` is what the language model found in `sentence`: its events as ranges of bytes, and a
//! formula that joins the causes. A *trigger* is a cause that happens at a moment. A `Role` says
//! what the words before an event make of it, such as a moment after "when" or a period after
//! "while".

use reqwalk_models::{Conditional, Event, Formula};

use super::cues::{cue, settle_triggers};
use super::marks;
use crate::english::lexicon::{AUXILIARIES, BE, DO, INDEFINITE_ARTICLES, list, regex_with};
use crate::english::{self, Clause, Role};
use crate::logic::expression::Expr;
use crate::support::text::{is_one_of, one_line, opens_with};
use crate::techniques::conditionals::reading::{Arrow, Cause, Effect, Rule};

/// Returns the rule, or `None` where an event has no words to make a step of.
pub fn rule(sentence: &str, marked: &Conditional) -> Option<Rule> {
    let mut condition = expression(&marked.formula, &causes(sentence, marked)?);
    settle_triggers(&mut condition);
    let (mut then, mut otherwise, mut referent) = (Vec::new(), Vec::new(), None::<String>);
    for event in &marked.effects {
        let (mut clause, negated) =
            clause(sentence, event, (Role::Effect, ""), referent.as_deref())?;
        // What a cause has brought in as "a file" is "the file" in the effect.
        if marked.causes.iter().any(|cause| cause.variable == event.variable)
            && !event.variable.is_empty()
        {
            clause.subject =
                regex_with!("^{} ", INDEFINITE_ARTICLES).replace(&clause.subject, "the ").into();
        }
        // As in "the gate shall open; otherwise it shall stay shut".
        if event.otherwise && is_one_of(&clause.subject, "it they") {
            clause.subject = referent.unwrap_or(clause.subject);
        }
        referent = Some(clause.subject.clone());
        let branch = if event.otherwise { &mut otherwise } else { &mut then };
        branch.push(Effect { clause, occurs: !negated });
    }
    let arrow = match marked.arrow {
        reqwalk_models::Arrow::If => Arrow::If,
        reqwalk_models::Arrow::OnlyIf => Arrow::OnlyIf,
        reqwalk_models::Arrow::IfAndOnlyIf => Arrow::IfAndOnlyIf,
    };
    Some(Rule { is_played: false, sequel: None, arrow, condition, then, otherwise })
}

/// Returns each cause, negated where the sentence denies it, or `None` if one has no words. The
/// last cue before a cause, such as "when" or "while", tells whether it is a trigger.
fn causes(sentence: &str, marked: &Conditional) -> Option<Vec<Expr<Cause>>> {
    let unmarked = marks::unmarked(sentence, marked);
    let subject_of = |event| Some(subject(sentence, event)).filter(|subject| !subject.is_empty());
    let mut referent = marked.effects.iter().find_map(subject_of);
    let (mut causes, mut last_cue, mut read_up_to, mut shares_article) =
        (Vec::new(), None, 0, false);
    for event in &marked.causes {
        // A cause may share words with the one before, and its cue stands before its other words.
        let spans = event.predicate.iter().chain(&event.variable);
        let first = spans.filter(|span| span.start >= read_up_to).min_by_key(|span| span.start);
        let cue = first.and_then(|first| cue(&unmarked[read_up_to..first.start]));
        let has_own_cue = cue.is_some();
        (last_cue, read_up_to) = (cue.or(last_cue), first.map_or(read_up_to, |first| first.end));
        // With no cue, a gerund is an action and a relative clause is a state.
        let is_gerund = event.variable.is_empty();
        let is_attribute = first
            .is_some_and(|span| english::is_participle(&sentence[span.clone()].to_lowercase()));
        let uncued = (if is_gerund && !is_attribute { Role::Moment } else { Role::Relative }, "");
        let (role, word) = last_cue.as_ref().map_or(uncued, |(role, word)| (*role, word.as_str()));
        let (mut clause, negated) = clause(sentence, event, (role, word), referent.as_deref())?;
        // In "the fan and the pump are on", each has the verb that was written for both.
        let shares_verb =
            |other: &Event| other.predicate == event.predicate && other.variable != event.variable;
        if !is_gerund && marked.causes.iter().any(shares_verb) {
            clause.predicate =
                english::agreeing(&clause.predicate, english::is_plural(&clause.subject));
        }
        referent = subject_of(event).or(referent);
        // As in "upon a reset or power cut".
        if shares_article && !has_own_cue && clause.predicate == "occurs" {
            clause.subject = english::with_article(&clause.subject);
        }
        shares_article = opens_with(&clause.subject, INDEFINITE_ARTICLES);
        let is_trigger = role == Role::Moment;
        causes.push(Expr::Var(Cause { clause, is_trigger }).negated_if(negated));
    }
    Some(causes)
}

/// Returns the model's formula with each cause in the place of its number.
fn expression(formula: &Formula, causes: &[Expr<Cause>]) -> Expr<Cause> {
    let all = |parts: &[Formula]| parts.iter().map(|part| expression(part, causes)).collect();
    match formula {
        Formula::Cause(index) => causes[*index].clone(),
        Formula::And(parts) => Expr::And(all(parts)),
        Formula::Or(parts) => Expr::Or(all(parts)),
    }
}

/// Returns the words of an event's subject, which may be none.
fn subject(sentence: &str, event: &Event) -> String {
    let pieces: Vec<_> = event.variable.iter().map(|span| &sentence[span.clone()]).collect();
    let opens_sentence = event.variable.first().is_some_and(|span| span.start == 0);
    english::uncapitalised(tidied(&pieces.join(" ")).trim_end_matches(':'), opens_sentence)
}

/// Returns an event's clause in the affirmative, and whether the event is its negation. It is
/// `None` if the event has no words. Its role and cue guide how a fragment is completed, and `referent` is
/// the nearest subject, for an event that has none.
fn clause(
    sentence: &str,
    event: &Event,
    (role, mut cue): (Role, &str),
    referent: Option<&str>,
) -> Option<(Clause, bool)> {
    let mut subject = subject(sentence, event);
    // Each piece keeps its offset, so that the pieces can be sorted into the sentence's order.
    let piece = |span: &std::ops::Range<usize>| (span.start, sentence[span.clone()].to_owned());
    let mut pieces: Vec<_> = event.predicate.iter().map(piece).collect();
    // A negation is left out of the words, unless it is a part of the verb, as in "cannot".
    let (mut subject_follows_no, mut keeps_negation) = (false, false);
    for span in &event.negation {
        let word = sentence[span.clone()].to_lowercase();
        let follows =
            |start: usize| start >= span.end && sentence[span.end..start].trim().is_empty();
        if word == "cannot" || word.ends_with("n't") {
            // The word is this event's verb, so an "is" before it belongs to the event before.
            pieces.retain(|(start, piece)| *start > span.start || !is_one_of(piece, BE));
            pieces.push((span.start, word));
            keeps_negation = true;
        } else if word == "no" && event.variable.first().is_some_and(|first| follows(first.start)) {
            subject_follows_no = true;
        } else if subject.is_empty() && is_one_of(&word, "none neither") {
            subject = "any of them".to_owned();
        } else if subject.is_empty() && is_one_of(&word, "no without") {
            // The thing that is lacking is all that the event has, so the word is its cue.
            cue = if word == "no" { "no" } else { "without" };
        } else if let Some((_, next)) = pieces.iter_mut().find(|(start, _)| follows(*start)) {
            // The affirmative of "no signal" is "a signal", and that of "without a key" is "with a
            // key".
            match word.as_str() {
                "no" => *next = english::with_article(next),
                "without" if let Some(done) = english::as_done(next) => *next = done,
                "without" if span.start > 0 => *next = format!("with {next}"),
                _ => {}
            }
        }
    }
    pieces.sort();
    let pieces: Vec<_> = pieces.into_iter().map(|(_, piece)| piece).collect();
    let mut predicate = tidied(&pieces.join(" ")).trim_end_matches(':').to_owned();

    // With its "not", a "does" is seen to be there only for the negation.
    if let Some((auxiliary, rest)) = predicate.split_once(' ')
        && is_one_of(auxiliary, DO)
        && !event.negation.is_empty()
    {
        (predicate, keeps_negation) = (format!("{auxiliary} not {rest}"), true);
    }

    // In "there is no signal", the model marks "signal" as the subject.
    if let Some((first, verb)) = predicate.split_once(' ')
        && is_one_of(first, "there")
    {
        let (verb, rest) =
            verb.split_once(' ').filter(|(verb, _)| is_one_of(verb, BE)).unwrap_or((verb, ""));
        // The pieces of the thing may lie between those of the predicate.
        let mut spans = Vec::from_iter(event.variable.iter().chain(&event.predicate));
        spans.sort_by_key(|span| span.start);
        let whole = one_line(
            &Vec::from_iter(spans.iter().map(|span| &sentence[(*span).clone()])).join(" "),
        );
        let in_order = whole.split_once(&format!(" {verb} ")).map(|(_, thing)| tidied(thing));
        let thing =
            in_order.filter(|_| event.variable.len() > 1).unwrap_or(format!("{subject} {rest}"));
        let thing = if subject_follows_no { english::with_article(thing.trim()) } else { thing };
        (subject, predicate, subject_follows_no) =
            ("there".to_owned(), format!("{verb} {thing}"), false);
    } else if subject.is_empty() || predicate.is_empty() {
        let fragment = subject + &predicate;
        if !fragment.contains(char::is_alphanumeric) {
            return None;
        }
        (subject, predicate) = english::complete(&fragment, role, cue, referent);
    } else if matches!(role, Role::Each | Role::Relative) || is_one_of(cue, "for to with") {
        (subject, predicate) = english::unreduced(&subject, &predicate, role);
    }
    // `statement` gives the present tense and the affirmative, and says whether it took a "not"
    // out.
    let (mut clause, took_negation) = english::statement(&subject, &predicate);
    // "Each pump shall not run" denies that any pump runs.
    if marks::negates_verb(event) {
        clause.subject = english::under_negation(&clause.subject);
    }
    // "No error occurs" denies that an error occurs.
    if subject_follows_no {
        clause.subject = english::after_no(&clause.subject, &clause.predicate);
    }
    // A negation that stays in the words, or one that the model missed, counts once.
    Some((clause.with_verb_in_predicate(), event.negated ^ keeps_negation ^ took_negation))
}

/// Returns the words without punctuation at their ends, and with the quote or bracket that the
/// marks cut off.
fn tidied(words: &str) -> String {
    // A piece that events share may end in the word with which the next one starts.
    let mut words = Vec::from_iter(words.split_whitespace());
    words.dedup_by(|next, word| next == word && is_one_of(word, list!(AUXILIARIES, "the be")));
    let words = words.join(" ").replace(" ,", ",");
    let mut words = words.trim_matches([',', ';', ' ']).trim_end_matches('.').to_owned();
    for (open, close) in [('(', ')'), ('`', '`'), ('"', '"')] {
        let (opened, closed) = (words.matches(open).count(), words.matches(close).count());
        let last_opens =
            || words.rfind(open).is_some_and(|byte| byte == 0 || words[..byte].ends_with(' '));
        if opened > closed || open == close && opened % 2 == 1 && last_opens() {
            words.push(close);
        } else if open == close && opened % 2 == 1 {
            words.insert(0, open);
        } else if closed > opened {
            words = words.trim_end_matches(close).to_owned();
        }
    }
    words
}
