//! Reads one plain sentence with the model.
//!
//! The *model* is the language model that marks the causes and effects of a sentence. The *reading*
//! is the rule that is made of those marks, or says that there is none.

use reqwalk_models::{Finding, Model, Prediction};

use super::{clauses, doubts, marks};
use crate::support::error::{Error, Result};
use crate::support::text::mentions;
use crate::techniques::conditionals::reading::{Reading, Rule};
use crate::techniques::conditionals::unaccounted;

/// A cause that is put into a sentence which has none, since the model reads effects only beside a
/// cause. It is taken out of the reading again.
pub const DUMMY_CAUSE: &str = "the flag is set";

/// What came of reading one sentence, with the model's own output as `prediction`.
pub struct Read {
    pub reading: Reading,
    /// Why a person should check it.
    pub doubt: Option<String>,
    pub(super) prediction: Prediction,
}

/// Returns the user's error for a model that could not be loaded or run.
pub fn broken(cause: reqwalk_models::Error) -> Error {
    Error::new(
        format!("the reader model failed: {cause}"),
        "if reqwalk.toml names a `model`, train it again; else run `cargo clean -p reqwalk-models`",
    )
}

/// Returns the reading of a sentence that is made of plain text, with the first reason to doubt it.
pub fn read(model: &Model, sentence: &str) -> Result<Read> {
    let sentence = sentence.trim_end_matches(['.', ' ']);
    let mut prediction = model.read(sentence).map_err(broken)?;
    let (mut rule, mut flaw) = (None, None);
    if let Finding::Conditional(marked) = &mut prediction.finding {
        marks::fill_holes(sentence, marked);
        rule = clauses::rule(sentence, marked);
        let no_words = || Some("a cause or effect has no words to make a step of".to_owned());
        flaw =
            rule.as_ref().map_or_else(no_words, |rule| rule.clauses().find_map(unaccounted::flaw));
    }
    let doubt = doubts::about(sentence, &prediction).or(flaw);
    Ok(Read { reading: rule.map_or(Reading::NotConditional, Reading::Rule), doubt, prediction })
}

/// Gives back their subject to the effects that got the one of [`DUMMY_CAUSE`], for which the model
/// takes an "it". `sentence` is the text without that cause.
pub fn restore_pronouns(rule: &mut Rule, sentence: &str) {
    let subject = if mentions(sentence, "it") { "it" } else { "the system" };
    for effect in rule.then.iter_mut().chain(&mut rule.otherwise) {
        if DUMMY_CAUSE.starts_with(&format!("{} ", effect.clause.subject))
            && !mentions(sentence, "flag")
        {
            effect.clause.subject = subject.to_owned();
        }
    }
}
