//! Gives a sentence in which the model found no rule a second reading, with its occasion in front.
//!
//! The *model* is the language model that finds causes and effects, and does so best where the
//! condition comes first. A `Read` has the rule that was found, and any reason why a person should
//! check it.

use reqwalk_models::Model;

use super::sentence::{self, Read};
use crate::english::{self, sentences::Statement};
use crate::support::error::Result;
use crate::support::text::regex;
use crate::techniques::conditionals::reading::Reading;

/// Returns the second reading if the `first` has no rule, and the second has one beyond doubt. It
/// is listed for review all the same, since the model has said both.
pub fn reread(model: &Model, statement: &Statement, first: &Read) -> Result<Option<Read>> {
    let is_due = first.reading == Reading::NotConditional && statement.items.is_empty();
    let Some(turned) = occasion_first(&statement.sentence).filter(|_| is_due) else {
        return Ok(None);
    };
    let read = sentence::read(model, &turned)?;
    let is_sure = matches!(read.reading, Reading::Rule(_)) && read.doubt.is_none();
    let doubt = Some(format!("the model found a rule only in the wording \"{turned}\""));
    Ok(is_sure.then_some(Read { doubt, ..read }))
}

/// Turns "X is shown when Y" into "When Y, X is shown". After an active verb, as in "shall log when
/// it rains", the clause may be an object. A plain "before" only orders two duties, but one with
/// "for the first time" names an occasion.
fn occasion_first(sentence: &str) -> Option<String> {
    let parts = regex!("^([^,;]+ ([a-z]+)) (when|before) ([^,;]+)$").captures(sentence)?;
    let (_, [effect, verb, cue, occasion]) = parts.extract();
    let effect = english::uncapitalised(effect, true);
    match cue {
        "when" => english::is_participle(verb).then(|| format!("When {occasion}, {effect}")),
        _ => occasion
            .ends_with(" for the first time")
            .then(|| format!("When {occasion}, {effect} beforehand")),
    }
}
