//! Reads the effects of one rule: what each does, when, and whether its absence is assumed.

use super::causes::ConditionReader;
use super::clauses::{clause_of, lengthened};
use crate::english::changes::Change;
use crate::english::timing::{self, Repetition, Schedule, Threshold, head_noun, occurrence};
use crate::english::{Clause, Force};
use crate::logic::expression::{Expr, Operator};
use crate::support::text::{mentions, opens_with};
use crate::techniques::conditionals::played::naming::{Answer, phrase};
use crate::techniques::conditionals::played::rule::{Action, Atom, Effect, Operand, Timing};
use crate::techniques::conditionals::played::things::{Given, Literal, microseconds};
use crate::techniques::conditionals::reading::{self, Cause};
use crate::techniques::conditionals::settings::{Logic, Settings};

pub struct EffectReader<'r, 'b, 'a> {
    pub reader: ConditionReader<'b, 'a>,
    /// A limit on a rate adds its count to this.
    pub condition: Expr<Atom>,
    /// The sentence only recommends, so the opposite of its effects is not assumed.
    pub is_advice: bool,
    pub id: &'r str,
    pub settings: &'r Settings,
}

impl EffectReader<'_, '_, '_> {
    pub fn effect(&mut self, effect: &reading::Effect) -> Effect {
        let timed =
            timing::of_effect(&effect.clause, effect.occurs).filter(|_| self.reader.is_played);
        let (clause, schedule) = timed
            .map_or((effect.clause.clone(), None), |(plain, schedule)| (plain, Some(schedule)));
        let (mut occurs, mut is_promise) =
            (effect.occurs, Force::of(&clause, effect.occurs, false) == Force::Promise);
        // What a count brings about is a change, even if its verb is that of "retains the card".
        is_promise &= self.reader.counts.is_empty()
            || !occurs
            || !opens_with(&clause.predicate, "retains retain");
        let mut answer = self.reader.survey.namer.answer(&clause);
        let timing = match schedule {
            Some(Schedule::AtMost(times, window)) => {
                let noun = head_noun(clause.predicate.split_once(' ').unwrap_or_default().1);
                let events = self.reader.survey.namer.events(&occurrence(&noun));
                let repetition = Repetition {
                    times: times.saturating_add(1),
                    threshold: Threshold::AtLeast,
                    is_consecutive: false,
                    window: Some(window),
                };
                let count = self.reader.count(events, &repetition);
                self.reader
                    .counts
                    .last_mut()
                    .expect("it has just been added")
                    .may_have_fixed_windows = true;
                let others = Some(self.condition.clone())
                    .filter(|condition| *condition != Expr::constant(true));
                self.condition = Expr::all(others.into_iter().chain([count]));
                (occurs, is_promise, answer) =
                    (false, false, Some(Answer { noun, kind: Vec::new(), admits: true }));
                Timing::Now
            }
            other => self.timing(other),
        };
        let lasts = matches!(timing, Timing::For { .. } | Timing::Until(_));
        let answer = answer.filter(|_| lasts || timing == Timing::Now);
        let change = Change::read(&clause.affirmative()).filter(|_| occurs && !lasts);
        let action = if let Some(length) = lengthened(&clause).filter(|_| !occurs)
            && let Operand::Quantity(quantity) = self.reader.span(&length).operand
        {
            Action::Spares { quantity, restarts: false }
        } else if let Some(change) = change {
            self.computation(&change, &clause)
        } else {
            let namer = &mut self.reader.survey.namer;
            let literal = match &answer {
                Some(answer) => namer.answer_literal(answer),
                None => namer.literal(&clause, false),
            };
            // To refuse one event without doing something else is a change like any other.
            is_promise &= answer.is_none() || !occurs;
            self.making(literal.negated_if(!occurs), !is_promise, &timing)
        };
        let phrase =
            phrase(&Clause { predicate: clause.predicate.replace(" again", ""), ..clause.clone() });
        let is_dropped = self
            .settings
            .dropped_assumptions(self.id)
            .any(|words| words.get_ref() == phrase.wording(!occurs));
        let is_assumed = !is_promise
            && !self.is_advice
            && !is_dropped
            && self.settings.logic(self.id) == Logic::Equivalence;
        let restarts = mentions(&clause.predicate, "again") || self.reader.is_borrowing;
        Effect { action, timing, phrase, occurs, is_assumed, is_promise, restarts }
    }

    fn timing(&mut self, schedule: Option<Schedule>) -> Timing {
        match schedule {
            None | Some(Schedule::AtMost(..)) => Timing::Now,
            Some(Schedule::Within(operator, length)) => {
                let mut span = self.reader.span(&length);
                // The model makes a tick of this.
                span.slack = -i64::from(operator == Operator::Less);
                Timing::Within(span)
            }
            Some(Schedule::After(length)) => Timing::After(self.reader.span(&length)),
            Some(Schedule::For { length, ends }) => {
                Timing::For { span: self.reader.span(&length), ends }
            }
            Some(Schedule::Every(period)) => Timing::Every(microseconds(period)),
            Some(Schedule::Until(words)) => {
                let (clause, is_denied) =
                    clause_of(&words).unwrap_or_else(|| (occurrence(&words), false));
                Timing::Until(self.reader.end(&Cause { clause, is_trigger: true }, is_denied))
            }
        }
    }

    /// Notes that the rule writes a variable. What is demanded "the first time" is an answer to that
    /// event, so that it can be absent the second time.
    fn making(&mut self, literal: Literal, is_produced: bool, timing: &Timing) -> Action {
        let variable = &mut self.reader.survey.namer.things.variables[literal.variable];
        variable.is_written = true;
        variable.produced.extend(is_produced.then_some(literal.values));
        if let ([count], Timing::Now) = (&self.reader.counts[..], timing)
            && count.times == 1
        {
            variable.answers.clone_from(&count.events);
        }
        Action::Makes(literal)
    }

    fn computation(&mut self, change: &Change, clause: &Clause) -> Action {
        let measured = [&change.amount, &change.limit]
            .into_iter()
            .flatten()
            .find(|found| !found.symbol.is_empty());
        let (unit, symbol) =
            measured.map(|found| (found.unit.clone(), &*found.symbol)).unwrap_or_default();
        let namer = &mut self.reader.survey.namer;
        let position = namer.quantity(&change.quantity, &unit, symbol);
        let quantity = &mut namer.things.quantities[position];
        let is_set = change.factor == 0.0;
        let amount =
            change.amount.as_ref().map(|found| quantity.amount(found.value, &found.unit, !is_set));
        let limit =
            change.limit.as_ref().map(|found| quantity.amount(found.value, &found.unit, false));
        quantity.is_written = true;
        quantity.is_stepped |= !is_set;
        // What "returns to 5 s" has started there, unless a sentence says otherwise.
        if is_set
            && mentions(&clause.predicate, "return returns reset resets restore restores restored")
        {
            quantity.start = quantity.start.or(amount.map(|amount| Given { amount, place: None }));
        }
        Action::Computes { quantity: position, factor: change.factor, amount, limit }
    }
}
