//! Gives each phrase its part: state, event, check, guard, action or start value.

use std::collections::{HashMap, HashSet};

use super::formula::Kind;
use super::phrases::{Draft, Phrase};
use super::variables::Variables;
use crate::plan::{Keyword, Step};
use crate::requirement::Requirement;

#[derive(Default)]
pub struct Transition {
    pub given: Vec<Step>,
    pub when: Vec<Step>,
    /// Each with whether it could name a state.
    pub then: Vec<(Step, bool)>,
    pub guards: Vec<String>,
    pub actions: Vec<String>,
    /// Steps for the start of any walk that can come here.
    pub background: Vec<Step>,
}

/// The value that a variable has at the start.
pub struct Definition<'a> {
    pub requirement: &'a Requirement,
    pub variables: Vec<String>,
    pub code: String,
    /// Where it is in words, the step that brings the system there.
    pub step: Option<Step>,
    /// It is all that its requirement says.
    pub stands_alone: bool,
}

#[derive(Default)]
pub struct Parts<'a> {
    pub transitions: Vec<(&'a Requirement, Transition)>,
    /// Each with the name of the element to which it belongs.
    pub additions: Vec<(&'a Requirement, &'a str, Transition)>,
    pub definitions: Vec<Definition<'a>>,
    /// The ID of each scenario that cannot be run, and why.
    pub gaps: Vec<(String, String)>,
}

pub fn sort<'a>(drafts: &[Draft<'a>]) -> Parts<'a> {
    let variables = Variables::new(drafts);
    let mut sorter = Sorter {
        start_values: start_values(drafts, &variables),
        variables,
        parts: Parts::default(),
    };
    drafts.iter().for_each(|draft| sorter.draft(draft));
    sorter.parts
}

/// The assignments that Given steps make to each variable.
fn start_values(drafts: &[Draft], variables: &Variables) -> HashMap<String, HashSet<String>> {
    let mut values = HashMap::<_, HashSet<_>>::new();
    for draft in drafts {
        for phrase in draft
            .background
            .iter()
            .chain(&draft.phrases)
            .filter(|own| own.step.keyword == Keyword::Given)
        {
            let formula = phrase.formula.as_ref().filter(|own| {
                own.kind == Kind::Set || own.kind == Kind::Is && !draft.is_transition()
            });
            if let Some(code) = formula.and_then(|own| variables.code(own)) {
                values
                    .entry(subject(&code).to_owned())
                    .or_default()
                    .insert(as_action(&code).replace(' ', ""));
            }
        }
    }
    values
}

fn subject(code: &str) -> &str {
    code.split([' ', '=']).next().unwrap_or(code)
}

fn as_action(code: &str) -> String {
    code.replacen(" == ", " = ", usize::from(code[subject(code).len()..].starts_with(" == "))) + ";"
}

fn as_guard(assignment: &str) -> String {
    assignment.replacen('=', "==", 1)
}

struct Sorter<'a, 'v> {
    variables: Variables<'v>,
    start_values: HashMap<String, HashSet<String>>,
    parts: Parts<'a>,
}

impl<'a> Sorter<'a, '_> {
    fn draft(&mut self, draft: &Draft<'a>) {
        let mut background = Transition::default();
        draft
            .background
            .iter()
            .for_each(|phrase| self.phrase(draft, phrase, true, &mut background));
        let mut own = Transition { guards: background.guards, ..Transition::default() };
        let mut background = [
            background.given,
            background.when,
            background.then.into_iter().map(|(step, _)| step).collect(),
        ]
        .concat();

        let mut all = Vec::new();
        for (at, phrase) in draft.phrases.iter().enumerate() {
            // A When after a Then goes on from the state that the Then has named.
            if at > 0
                && draft.phrases[at - 1].step.keyword == Keyword::Then
                && phrase.step.keyword != Keyword::Then
            {
                all.push(std::mem::take(&mut own));
            }
            self.phrase(draft, phrase, !draft.is_transition(), &mut own);
        }
        all.push(own);
        if all[0].given.is_empty()
            && background.last().is_some_and(|last| last.keyword != Keyword::When)
        {
            all[0]
                .given
                .extend(background.pop().map(|last| Step { keyword: Keyword::Given, ..last }));
        }
        all[0].background = background;

        let requirement = draft.requirement;
        let mut gap = |why: &str| self.parts.gaps.push((requirement.id.clone(), why.to_owned()));
        match draft.about.filter(|_| !draft.is_transition()) {
            _ if draft.phrases.is_empty() => gap("its scenario has no steps"),
            Some(name) if all[0].given.is_empty() && all[0].when.is_empty() => {
                let is_more = |own: &Transition| {
                    !(own.guards.is_empty() && own.actions.is_empty() && own.then.is_empty())
                };
                self.parts
                    .additions
                    .extend(all.into_iter().filter(is_more).map(|own| (requirement, name, own)));
            }
            _ if !draft.is_transition()
                && all[0].given.is_empty()
                && all[0].when.is_empty()
                && all[0].guards.is_empty() => {}
            _ if !draft.has(Keyword::Then) => gap("it has no Then, so nothing would be checked"),
            _ if !draft.has(Keyword::Given)
                && !draft.has(Keyword::When)
                && all[0].given.is_empty()
                && !all[0].actions.is_empty() =>
            {
                gap("it changes a variable, but has no When and no name that says where");
            }
            _ => {
                if draft.phrases.last().is_some_and(|last| last.step.keyword != Keyword::Then) {
                    gap("no Then follows its last steps, so they are not run");
                    all.pop();
                }
                let mut state = Vec::new();
                for mut own in all {
                    own.given.splice(0..0, state.iter().cloned());
                    let mut named =
                        own.then.iter().filter(|(_, names_state)| *names_state).peekable();
                    state = match named.peek() {
                        Some(_) => named
                            .take(1)
                            .map(|(step, _)| Step { keyword: Keyword::Given, ..step.clone() })
                            .collect(),
                        None => own.given.clone(),
                    };
                    self.parts.transitions.push((requirement, own));
                }
            }
        }
    }

    fn phrase(
        &mut self,
        draft: &Draft<'a>,
        Phrase { step, formula }: &Phrase,
        declares: bool,
        into: &mut Transition,
    ) {
        let step = step.clone();
        let Some((formula, code)) =
            formula.as_ref().and_then(|own| Some((own, self.variables.code(own)?)))
        else {
            let action = formula.as_ref().and_then(|own| self.variables.side_effect(own));
            match step.keyword {
                Keyword::Given => into.given.push(step),
                Keyword::When => into.when.push(step),
                Keyword::Then => {
                    into.then.push((
                        step,
                        formula
                            .as_ref()
                            .is_none_or(|own| own.kind != Kind::Change || action.is_none()),
                    ));
                    into.actions.extend(action.as_deref().map(as_action));
                }
            }
            return;
        };
        // What is said in words is said of the system, so it is a step too.
        let worded = formula.is_in_words.then(|| step.clone());
        let equates = formula.kind == Kind::Is && code[subject(&code).len()..].starts_with(" == ");
        match (step.keyword, formula.kind) {
            (Keyword::Given, _) if formula.kind == Kind::Set || equates && declares => {
                // Of several values, only one can be the first. Each is then a precondition.
                if !declares
                    && self.start_values.get(subject(&code)).is_some_and(|all| all.len() > 1)
                    && !code.contains([';', ','])
                {
                    into.guards.push(as_guard(&code));
                }
                let variables = super::variables::names(&code).map(str::to_owned).collect();
                let (requirement, stands_alone) = (draft.requirement, !draft.is_transition());
                self.parts.definitions.push(Definition {
                    requirement,
                    variables,
                    code: as_action(&code),
                    step: worded,
                    stands_alone,
                });
            }
            (Keyword::When, Kind::Set) if !formula.is_in_words && !code.contains([';', ',']) => {
                into.guards.push(as_guard(&code))
            }
            (Keyword::Given | Keyword::When, Kind::Test | Kind::Is) => into.guards.push(code),
            (Keyword::Given | Keyword::When, _) => {
                into.actions.push(as_action(&code));
                into.when.extend(worded.map(|step| Step { keyword: Keyword::When, ..step }));
            }
            (Keyword::Then, Kind::Test | Kind::Is) if !equates => into.then.push((step, false)),
            (Keyword::Then, _) => {
                into.actions.push(as_action(&code));
                into.then.extend(worded.map(|step| (step, false)));
            }
        }
    }
}
