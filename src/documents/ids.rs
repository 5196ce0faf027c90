//! Recognises the IDs that documents give their requirements, and makes up those that they lack.
//!
//! A local ID, such as "1.2", is unique only within its document, so it is qualified: "pump/1.2".

use std::collections::HashMap;

use crate::english::lexicon::NOT_IN_IDS;
use crate::support::text::{digest, is_one_of, one_line, opens_with, regex, words};

/// Names such as UTF-8 look like IDs.
const STANDARDS: &str = "utf iso iec ieee rfc rs sha md aes tls http usb ipv mil ansi covid";

/// Says whether a word has the shape of an ID, as "REQ-1", "REQ-A", "SW_12" and "3.1.1" have.
pub fn is_id(word: &str) -> bool {
    let shape = regex!(
        r"^(?:[0-9]+(?:\.[0-9]+)+|[A-Z][A-Z0-9]*(?:[-_.][A-Za-z0-9]+)*|[A-Za-z]+(?:[-_][A-Za-z]+)*[-_][0-9.]*[0-9])$"
    );
    let prefix = family(word);
    // Without a digit, it takes one letter after the last hyphen, or "REQ" before the first.
    let is_lettered =
        word.rsplit_once('-').is_some_and(|(_, last)| last.len() == 1 || prefix == "REQ");
    (is_lettered || word.contains(|c: char| c.is_ascii_digit()))
        && shape.is_match(word)
        && !is_one_of(prefix, STANDARDS)
}

/// Splits "REQ-1: text", "\[REQ-1\] text", "Requirement 2 - text" and the like into ID and text.
/// Returns `None` if the text starts with no ID.
pub fn leading(text: &str) -> Option<(String, &str)> {
    let spelt_out = regex!(
        r"^(?:(?:Conditional )?(?:Requirement|REQUIREMENT|requirement) ([0-9]+(?:\.[0-9]+)*)|(REQ [A-Z0-9][0-9.]*))(?:\.? *[:–—-] *|\.? *$|\. )"
    );
    if let Some(captures) = spelt_out.captures(text) {
        let id = captures.get(1).or(captures.get(2))?.as_str();
        return Some((id.to_owned(), &text[captures.get(0)?.end()..]));
    }
    // The groups are an opening bracket, the ID, a closing bracket, and what parts the ID from the
    // text.
    let labelled = regex!(
        r"^([\[(`])?([A-Za-z0-9](?:[A-Za-z0-9_.-]*[A-Za-z0-9])?)([\])`])?((?: \([^)]*\))? ?: *| [-–—] |[.)] | |$)"
    );
    let captures = labelled.captures(text)?;
    let rest = &text[captures.get(0)?.end()..];
    let is_bracketed = captures.get(1).is_some_and(|bracket| bracket.as_str() != "`");
    // After a mere space, the ID may be the subject of a sentence, as in "CO2 is …".
    let starts_sentence = rest.starts_with(|first: char| first.is_uppercase() || first == '`')
        || captures.get(1).is_some() && opens_with(rest, "a an the each every no if when while");
    let is_set_apart = &captures[4] != " " || is_bracketed || starts_sentence;
    // A name with its value, as in "E_BUSY_2 (0x1f): …", defines a constant.
    (is_set_apart && !captures[4].starts_with(" (0x") && is_id(&captures[2]))
        .then(|| (captures[2].to_owned(), rest))
}

/// Returns the letters that an ID starts with, which the IDs of one document tend to share.
pub fn family(id: &str) -> &str {
    id.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default()
}

/// Returns the words of a text that could be IDs, other than plain numbers, to tell which
/// requirements it refers to. One with a tilde is OpenFastTrace's, as `req~name~1` is.
pub fn named_in(text: &str) -> impl Iterator<Item = &str> {
    let words = regex!("[A-Za-z0-9][A-Za-z0-9_.~-]*[A-Za-z0-9]").find_iter(text);
    words
        .map(|word| word.as_str())
        .filter(|word| word.contains('~') || !family(word).is_empty() && is_id(word))
}

/// Marks a name as a local ID by a leading slash, before which `Namer::id` puts the name of the
/// document.
pub fn local(name: &str) -> String {
    format!("/{name}")
}

/// Makes a local ID for a requirement that has only a title: "Cold start" gives "/cold-start".
pub fn from_title(title: &str) -> String {
    local(&words(title).collect::<Vec<_>>().join("-"))
}

/// Replaces the characters that would end a Gherkin tag, since a scenario names its requirement by
/// a tag such as `@REQ-1`.
pub fn as_tag(id: &str) -> String {
    one_line(id).replace([' ', '@'], "-")
}

/// Gives the requirements of one document their IDs.
pub struct Namer<'a> {
    document: &'a str,
    /// How often each ID has been made up, since two requirements may have the same text.
    made: HashMap<String, usize>,
}

impl<'a> Namer<'a> {
    /// Starts on one document. `document` is its name, which qualifies its local and made-up IDs.
    pub fn new(document: &'a str) -> Self {
        Self { document, made: HashMap::new() }
    }

    /// Returns the ID that is `written`, qualified if it is local, or else makes one up from the text.
    pub fn id(&mut self, written: Option<&str>, text: &str) -> String {
        match written.map(as_tag).filter(|id| !id.is_empty()) {
            Some(id) if id.starts_with('/') => format!("{}{id}", self.document),
            Some(id) if is_local(&id) => format!("{}/{id}", self.document),
            Some(id) => id,
            None => self.made_from(text),
        }
    }

    /// Makes up an ID such as "pump/tank-dry-it-3fa2c1". It depends on the requirement's own words
    /// alone, so that it survives edits elsewhere.
    fn made_from(&mut self, text: &str) -> String {
        // The ID has the first three words that are neither fillers nor very long, and six digits
        // of a hash. Any change here renames requirements.
        let telling = words(text).filter(|word| word.len() < 20 && !is_one_of(word, NOT_IN_IDS));
        let start: String = telling.take(3).map(|word| format!("{word}-")).collect();
        let id = format!("{}/{start}{}", self.document, &digest(&one_line(text))[..6]);
        let count = self.made.entry(id.clone()).and_modify(|count| *count += 1).or_insert(1);
        if *count == 1 { id } else { format!("{id}-{count}") }
    }
}

/// Says whether an ID is of a kind that starts anew in every document: a plain number, or one such
/// as "FR-001" from the tool spec-kit.
fn is_local(id: &str) -> bool {
    regex!(r"^(?:[0-9.]+|(?:FR|NFR|SC)-[0-9]{3}[a-z]?)$").is_match(id)
}
