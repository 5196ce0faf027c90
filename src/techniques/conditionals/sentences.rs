//! Settles the reading of each sentence: from a correction, else the lock, else the model.
//!
//! A *correction* is a reading that a person wrote in reqwalk.toml. The *lock* keeps the model's earlier
//! readings, each with its doubt and with whether a person has accepted it.
//!
//! A *reading* is how a sentence was understood: as a rule, as a remark that demands nothing, or as
//! not conditional. The *model* is the language model that reads English, and a *doubt* is a reason
//! why a person should check a reading. A `Statement` is a sentence with the items of its list, and
//! a `RequirementId` is a position in the list of requirements.

use std::collections::HashMap;

use toml::Spanned;

use super::installed_reader::Answer;
use super::place::Place;
use super::played::marking;
use super::reading::{REMARK, Reading};
use super::unaccounted;
use crate::english::sentences::{Statement, is_remark, is_reservation, statements};
use crate::english::timing::paraphrased;
use crate::project::Project;
use crate::project::lock::{self, Lock};
use crate::requirement::{Requirement, RequirementId};
use crate::support::error::{Error, Result};
use crate::support::progress::Progress;
use crate::support::text::{counted, one_line, shortened};
use crate::techniques::conditionals::settings::Settings;
use crate::techniques::{ModelUse, ProseSentence};

/// What `list` and the reports call the technique.
pub const NAME: &str = "conditional";

pub struct Sentence {
    pub statement: Statement,
    pub reading: Reading,
    /// Why the model is not sure of the reading.
    pub doubt: Option<String>,
    pub accepted: bool,
    pub corrected: bool,
    /// The lock's reading and doubt, where the model has just given others.
    pub replaced: Option<(Reading, Option<String>)>,
}

impl Sentence {
    pub fn new(statement: Statement, reading: Reading) -> Self {
        Self { statement, reading, doubt: None, accepted: false, corrected: false, replaced: None }
    }

    /// Returns why no step is written for it: its rule is not English, and nobody has vouched for it.
    pub fn flaw(&self) -> Option<String> {
        let Reading::Rule(rule) = &self.reading else { return None };
        rule.clauses().filter(|_| !self.accepted && !self.corrected).find_map(unaccounted::flaw)
    }

    /// Returns why a person should check the reading, unless one has.
    pub fn open_doubt(&self) -> Option<String> {
        match &self.reading {
            _ if self.accepted => None,
            _ if let Some(flaw) = self.flaw() => Some(format!("it gets no scenario, since {flaw}")),
            Reading::Rule(rule) if self.doubt.is_none() && !self.corrected => {
                unaccounted::doubt(&self.statement, rule)
            }
            _ => self.doubt.clone(),
        }
    }

    /// Says how the model's reading differs from the one in the lock, if it does.
    pub fn difference(&self, Requirement { id, span, .. }: &Requirement) -> Option<String> {
        let line = |reading: &Reading, doubt: &Option<String>| match doubt {
            Some(why) => format!("{reading}  (to review: {why})"),
            None => reading.to_string(),
        };
        let (reading_before, doubt_before) = self.replaced.as_ref()?;
        let (before, now) = (line(reading_before, doubt_before), line(&self.reading, &self.doubt));
        let text = self.statement.text();
        Some(format!("read differently: {id} ({span}): {text}\n  - {before}\n  + {now}"))
    }

    /// Takes the model's reading. If that differs from the one before, it is no longer accepted.
    fn take_answer(&mut self, mut answer: Answer, was_locked: bool) -> Result<()> {
        // The reading is taken as the lock will give it back, so that this run and the next agree.
        let reading: Reading = answer.reading.parse().map_err(|why| {
            Error::new(format!("the model's reading is not understood: {why}"), "use the same version of `cargo reqwalk` and of reqwalk-harness, or correct the reading in reqwalk.toml")
        })?;
        let sentence = as_read(&self.statement).text();
        // The model's doubt is not about a rule that was found without it.
        answer.doubt.take_if(|_| marking::unconditional(&sentence).is_some());
        let reading = marking::marked(reading, &sentence);
        self.accepted &= reading == self.reading;
        let differs = (&reading, &answer.doubt) != (&self.reading, &self.doubt);
        let before = (
            std::mem::replace(&mut self.reading, reading),
            std::mem::replace(&mut self.doubt, answer.doubt),
        );
        self.replaced = (was_locked && differs).then_some(before);
        Ok(())
    }

    /// Returns the lock's entry for the sentence, as one of the requirement `id`.
    pub fn locked(&self, id: &str) -> lock::Sentence {
        lock::Sentence {
            requirement: id.to_owned(),
            text: self.statement.text(),
            reading: Spanned::new(0..0, self.reading.to_string()),
            doubt: self.doubt.clone(),
            accepted: self.accepted,
            corrected: self.corrected,
        }
    }
}

/// Returns what starts a message about a sentence, to tell it from the others of its requirement.
pub fn label(sentences: &[Sentence], position: usize) -> String {
    if sentences.len() > 1 { format!("sentence {}: ", position + 1) } else { String::new() }
}

/// Tells the engine, for each sentence of the requirement `id`, what to lock, its doubt, and
/// whether it is claimed. The engine reports an unclaimed sentence as untested.
pub fn as_prose(id: &str, sentences: &[Sentence]) -> Vec<ProseSentence> {
    let prose = |(position, sentence): (usize, &Sentence)| {
        let before = sentences[..position].last().map(|before| &before.reading);
        // A sentence may rest on a trigger of the one before, which its own reading lacks.
        let lost_trigger = || match (before, &sentence.reading) {
            _ if sentence.corrected || sentence.accepted => None,
            (Some(Reading::Rule(before)), Reading::Rule(rule)) => {
                unaccounted::lost_trigger(before, rule)
            }
            _ => None,
        };
        let doubt = sentence.open_doubt().or_else(lost_trigger);
        ProseSentence {
            locked: sentence.locked(id),
            is_claimed: sentence.reading != Reading::NotConditional,
            doubt: doubt.map(|doubt| label(sentences, position) + &doubt),
        }
    };
    sentences.iter().enumerate().map(prose).collect()
}

/// Returns a statement as the model gets it, with any time that stands apart moved into its clause.
fn as_read(statement: &Statement) -> Statement {
    let sentence = paraphrased(&statement.sentence).unwrap_or_else(|| statement.sentence.clone());
    Statement { sentence, items: statement.items.clone() }
}

/// A sentence that the model is to read.
struct Unread {
    place: Place,
    is_locked: bool,
}

/// Returns the sentences of each requirement with their readings. Of several `locks`, the first
/// that has a sentence serves. `model` says whether the model reads no sentence, those that no lock
/// has, or all; a sentence that is left unread is an error.
pub fn read_all(
    requirements: &[Requirement],
    project: &Project,
    settings: &Settings,
    locks: &[&Lock],
    model: ModelUse,
) -> Result<Vec<Vec<Sentence>>> {
    // A sentence is found under its requirement's ID or else under none, so an ID may be renamed.
    let mut locked = HashMap::new();
    for lock in locks {
        for sentence in lock.sentences.iter().filter(|sentence| !sentence.corrected) {
            for id in [Some(sentence.requirement.as_str()), None] {
                locked.entry((sentence.text.as_str(), id)).or_insert((lock, sentence));
            }
        }
    }
    let (mut all, mut unread) = (Vec::new(), Vec::new());
    for (position, requirement) in RequirementId::enumerate(requirements) {
        let mut sentences = with_corrections(requirement, settings)?;
        for (number, sentence) in sentences.iter_mut().enumerate() {
            let text = sentence.statement.text();
            let place = Place { requirement: position, sentence: number };
            let under = |id| locked.get(&(&text[..], id)).copied();
            let known = under(Some(&requirement.id[..])).or_else(|| under(None));
            let was_remark = known.is_some_and(|(_, known)| known.reading.get_ref() == REMARK);
            // Only a later sentence can be a remark, or a reservation such as "This does not apply
            // if …". A locked remark that no longer looks like one counts as untested.
            if sentence.corrected {
                continue;
            } else if number > 0 && known.is_none() && is_remark(&text) {
                sentence.reading = Reading::Remark;
            } else if number > 0 && is_reservation(&text) || was_remark && !is_remark(&text) {
                sentence.reading = Reading::NotConditional;
            } else if let Some((lock, known)) = known {
                let malformed =
                    |why| Error::new(why, lock::REMEDY).at_line(lock::FILE, lock.line_of(known));
                sentence.reading = known.reading.get_ref().parse().map_err(malformed)?;
                (sentence.doubt, sentence.accepted) = (known.doubt.clone(), known.accepted);
                if model == ModelUse::ForAll && sentence.reading != Reading::Remark {
                    unread.push(Unread { place, is_locked: true });
                }
            } else {
                unread.push(Unread { place, is_locked: false });
            }
        }
        all.push(sentences);
    }
    if unread.is_empty() {
        return Ok(all);
    } else if model == ModelUse::Never {
        return Err(not_locked(&unread, requirements, "the model may not run now"));
    }
    let statements =
        Vec::from_iter(unread.iter().map(|Unread { place, .. }| {
            as_read(&all[place.requirement][place.sentence].statement)
        }));
    let statements = Vec::from_iter(&statements);
    let answers =
        answers(project, settings, &statements, |why| not_locked(&unread, requirements, why))?;
    for (Unread { place, is_locked }, answer) in unread.into_iter().zip(answers) {
        let span = &requirements[place.requirement].span;
        all[place.requirement][place.sentence]
            .take_answer(answer, is_locked)
            .map_err(|error| error.at(span))?;
    }
    Ok(all)
}

/// Returns the sentences of a requirement. Only those that a person has corrected have their reading yet.
fn with_corrections(requirement: &Requirement, settings: &Settings) -> Result<Vec<Sentence>> {
    let id = &requirement.id;
    let unread = |statement| Sentence::new(statement, Reading::NotConditional);
    let mut sentences: Vec<_> = statements(&requirement.prose).into_iter().map(unread).collect();
    for (text, written) in settings.corrections(id) {
        let (text, mut is_found) = (one_line(text), false);
        let reading: Reading = written.get_ref().parse().map_err(|why| {
            let remedy = "write it like: if [the door | is open] and not [the key | is in] \
                          then [the bell | rings]";
            settings.common.locate(Error::new(why, remedy), written)
        })?;
        for sentence in sentences.iter_mut().filter(|sentence| sentence.statement.text() == text) {
            (sentence.reading, sentence.corrected, is_found) = (reading.clone(), true, true);
        }
        if !is_found {
            let text = shortened(&text, 80);
            let message =
                format!("a correction is for a sentence that {id} no longer has: \"{text}\"");
            let remedy = format!(
                "delete the correction; `cargo reqwalk explain {id}` then prints a new one to edit"
            );
            let error = settings.common.locate(Error::new(message, remedy), written);
            return Err(error.at(&requirement.span));
        }
    }
    Ok(sentences)
}

/// Has the model read the statements.
#[cfg(feature = "reader")]
fn answers(
    project: &Project,
    settings: &Settings,
    statements: &[&Statement],
    _: impl Fn(&str) -> Error,
) -> Result<Vec<Answer>> {
    use rayon::prelude::*;

    /// Progress is shown after each batch.
    const BATCH_SIZE: usize = 32;
    let reader = super::reader::Reader::of(project, settings)?;
    let (progress, mut answers) = (progress_of(statements), Vec::new());
    for batch in statements.chunks(BATCH_SIZE) {
        for answer in batch.par_iter().map(|statement| reader.answer(statement)).collect::<Vec<_>>()
        {
            answers.push(answer?);
            progress.show(answers.len());
        }
    }
    Ok(answers)
}

/// Has the installed command read the statements. `refuse` makes the error of why it could not.
#[cfg(not(feature = "reader"))]
fn answers(
    project: &Project,
    _: &Settings,
    statements: &[&Statement],
    refuse: impl Fn(&str) -> Error,
) -> Result<Vec<Answer>> {
    // No progress is announced for a command that turns out not to be there.
    let progress = std::cell::LazyCell::new(|| progress_of(statements));
    super::installed_reader::read(project, statements, |done| progress.show(done)).map_err(
        |printed| {
            let printed = printed.trim().trim_start_matches("error: ");
            match printed.contains("no such command") {
                true => refuse("`cargo reqwalk` is not installed to read that"),
                // Its own error has a place and a remedy, but that of its arguments has only its usage.
                false => refuse(&format!(
                    "`cargo reqwalk` could not read that: {}",
                    printed.split("\n\n").next().unwrap_or_default()
                )),
            }
        },
    )
}

fn progress_of(statements: &[&Statement]) -> Progress {
    Progress::start(format!("reading {}", counted(statements.len(), "sentence")), statements.len())
}

/// Returns the error for sentences that no lock has and no model can read, with the places of the
/// first five.
fn not_locked(unread: &[Unread], requirements: &[Requirement], why: &str) -> Error {
    let message = format!("reqwalk.lock lacks {}, and {why}", counted(unread.len(), "sentence"));
    let remedy = "install the command with `cargo install --locked --git URL reqwalk`, from where you have reqwalk-harness, or run `cargo reqwalk generate` on a machine that has it and commit reqwalk.lock";
    let error = Error::new(message, remedy);
    unread.iter().take(5).fold(error, |error, Unread { place, .. }| {
        let Requirement { id, span, .. } = &requirements[place.requirement];
        error.at(format_args!("{span} ({id}, sentence {})", place.sentence + 1))
    })
}
