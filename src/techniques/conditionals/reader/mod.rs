//! Reads statements with the model, which marks the causes and effects of one plain sentence.
//!
//! A statement may be more than that. One that continues the rule before it, or that has a list, is
//! first brought into sentences that the model can read.
//!
//! The *model* is the language model, and a `Statement` is a sentence with the items of its list. A
//! `Read` has the reading, which is the rule that was understood, and any reason why a person
//! should check it.

mod clauses;
mod cues;
mod doubts;
mod listed_causes;
mod lists;
mod marks;
mod plain;
mod record;
mod sentence;
mod sequels;

use reqwalk_models::Model;

use crate::english::{sentences::Statement, uncapitalised};
use crate::project::Project;
use crate::support::error::{Error, Result};
use crate::support::text::regex;
use crate::techniques::conditionals::installed_reader::Answer;
use crate::techniques::conditionals::settings::Settings;
use plain::Plain;
pub use sentence::Read;

pub struct Reader(Model);

impl Reader {
    /// Loads the model that reqwalk.toml names, or else the shipped one.
    pub fn of(project: &Project, settings: &Settings) -> Result<Self> {
        let Some(folder) = &settings.model else {
            return Model::shipped().map(Self).map_err(sentence::broken);
        };
        Model::in_folder(&project.root.join(folder.get_ref())).map(Self).map_err(|cause| {
            let message =
                format!("cannot use the model in {}: {cause}", folder.get_ref().display());
            let remedy = "name a folder that reqwalk's training scripts wrote, or delete this line \
                          to use the shipped model";
            project.config.locate(Error::new(message, remedy), folder)
        })
    }

    /// Reads a statement of a requirement, after making its text plain. It may continue the rule
    /// before it, or have a list.
    pub fn read(&self, statement: &Statement) -> Result<Read> {
        let statement = &Statement {
            sentence: with_occasion_first(with_plain_comparisons(
                &Plain::of_sentence(&statement.sentence).text,
            )),
            items: statement.items.iter().map(|item| plain_item(item)).collect(),
        };
        sequels::read(&self.0, statement)?.map_or_else(|| lists::read(&self.0, statement), Ok)
    }

    /// Reads a statement, and returns the reading as the lock writes it.
    pub fn answer(&self, statement: &Statement) -> Result<Answer> {
        self.read(statement)
            .map(|read| Answer { reading: read.reading.to_string(), doubt: read.doubt })
    }

    /// Reads a sentence that was typed for `cargo reqwalk read` just as the model sees it, with no
    /// regard to lists or the rule before. Also returns its record for `read --json`.
    pub fn read_sentence(&self, typed: &str) -> Result<(Read, serde_json::Value)> {
        let plain = Plain::of_sentence(typed);
        let read = sentence::read(&self.0, &plain.text)?;
        let record = record::record(&read, &plain, typed);
        Ok((read, record))
    }
}

/// Returns a list's item as plain text. An "OR" between items counts as an "or".
fn plain_item(item: &str) -> String {
    let lower = |joint: &regex::Captures| joint[0].to_lowercase();
    regex!("(?i)^(?:or|either) | or$").replace_all(&Plain::of(item).text, lower).into()
}

/// Turns "X before Y for the first time" into "When Y for the first time, X beforehand". A plain
/// "before" only orders two duties, but this one names an occasion that a test can bring about.
fn with_occasion_first(sentence: String) -> String {
    let parts =
        regex!("^([^,;]+) before ((?:the|an?) [^,;]+ for the first time)$").captures(&sentence);
    let turned = parts
        .map(|parts| format!("When {}, {} beforehand", &parts[2], uncapitalised(&parts[1], true)));
    turned.unwrap_or(sentence)
}

/// Rewords the comparisons that would mislead the model, and leaves it to `english::comparison` to
/// parse them. The "or" of "meets or exceeds 5" joins no causes, and `n >= 5` in backticks looks
/// like one name without a verb. A sign outside backticks stands as a word of its own, and is left.
fn with_plain_comparisons(sentence: &str) -> String {
    let spelt = |found: &regex::Captures| {
        let words = match &found[2] {
            ">=" => "at least",
            "<=" => "at most",
            ">" => "greater than",
            _ => "less than",
        };
        format!("{} is {words} {}", &found[1], &found[3])
    };
    let sentence = regex!(r"`([\w.]+) ?([<>]=?) ?(-?[0-9.]+)`").replace_all(sentence, spelt);
    // Each phrase must be followed by a number, before which `\W?` allows a sign or a currency.
    let meets_or_exceeds = regex!(r"(?i)\b(?:meets|reaches|equals) or exceeds (\W?[0-9])");
    let lower_bound = regex!(
        r"(?i)\b(?:(?:greater|more|higher) than or equal to|equal to or (?:greater|more|higher) than|(?:at|equal to) or above) (\W?[0-9])"
    );
    let upper_bound = regex!(
        r"(?i)\b(?:(?:less|lower|smaller) than or equal to|equal to or (?:less|lower|smaller) than|(?:at|equal to) or below) (\W?[0-9])"
    );
    let sentence = meets_or_exceeds.replace_all(&sentence, "is at least $1");
    let sentence = lower_bound.replace_all(&sentence, "at least $1");
    upper_bound.replace_all(&sentence, "at most $1").into_owned()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_comparison_is_reworded_only_as_whole_words() {
        let plain = super::with_plain_comparisons;
        assert_eq!(plain("It is at or above $5."), "It is at least $5.");
        assert_eq!(plain("It is flat or below 3 V."), "It is flat or below 3 V.");
    }
}
