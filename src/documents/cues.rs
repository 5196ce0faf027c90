//! Tells from their words whether a text is a requirement and what a section is for.
//!
//! A text is *binding* with "shall" or a capital MUST, SHOULD or MAY. It is a *demand* if it is binding
//! or has a plain "must", which commentary uses too. An *annotation* is labelled text beside a
//! requirement, such as "Rationale: …".
//!
//! A text *narrows* a requirement if it limits it or makes an exception to it. The constants from
//! the lexicon are lists of words, and `CUES` has those that may open a condition, such as "if",
//! "while" and "once".

use crate::english::lexicon::{
    BINDING_MODALS, CUES, ELSE_WORDS, IF_WORDS, OBLIGATION_MODALS, SURE_CUES, is_capital_modal,
    list, regex_with,
};
use crate::english::sentences::{list_item, narrows, note};
use crate::support::text::{is_one_of, mentions, opens_with, regex, words};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum SectionKind {
    #[default]
    Ordinary,
    /// An introduction, a glossary and the like.
    Informative,
    /// A table of contents or a history, in which IDs only refer to requirements.
    Index,
    Requirements,
}

const INFORMATIVE_TITLES: &str = "introduction intro overview purpose scope background context summary abstract \
    motivation rationale glossary definitions terminology terms abbreviations acronyms references \
    conventions notes assumptions about preface examples example entities";

const INDEX_TITLES: &str = "contents history version changelog references glossary traceability";

impl SectionKind {
    /// Says whether the section only informs, so that a text in it needs an ID to be a requirement.
    pub fn is_informative(self) -> bool {
        matches!(self, Self::Informative | Self::Index)
    }
}

/// Tells the kind of a section by its heading, less any number and any remark in brackets.
pub fn section_kind(heading: &str) -> SectionKind {
    const FILLER: &str = "and of the this document table revision change project description key";
    let title = heading.split('(').next().unwrap_or_default();
    let is_number = |word: &String| word.starts_with(|c: char| c.is_ascii_digit());
    let words: Vec<_> = words(title).filter(|word| !is_number(word)).collect();
    let telling: Vec<_> = words.iter().filter(|word| !is_one_of(word, FILLER)).collect();
    // An index is tried first, since some titles are in both lists. "Project description" is all
    // filler, and so is named by itself.
    if !telling.is_empty() && telling.iter().all(|word| is_one_of(word, INDEX_TITLES)) {
        SectionKind::Index
    } else if words == ["project", "description"]
        || (!telling.is_empty() && telling.iter().all(|word| is_one_of(word, INFORMATIVE_TITLES)))
    {
        SectionKind::Informative
    } else if words.last().is_some_and(|word| is_one_of(word, "requirements criteria")) {
        SectionKind::Requirements
    } else {
        SectionKind::Ordinary
    }
}

/// Says whether the text has a word that only a requirement has.
pub fn is_binding(text: &str) -> bool {
    mentions(text, "shall") || text.split(|c: char| !c.is_alphabetic()).any(is_capital_modal)
}

/// Says whether the text is binding or has a plain "must".
pub fn is_demand(text: &str) -> bool {
    is_binding(text) || mentions(text, "must")
}

/// Says whether the text has words that a requirement has, although commentary has them too.
pub fn may_be_requirement(text: &str) -> bool {
    is_demand(text)
        || mentions(text, list!(OBLIGATION_MODALS, SURE_CUES))
        || opens_with_condition(text)
}

/// Says whether the text is one sentence, and no question, that has "should" or is a conditional.
/// Such a text is probably a requirement even without "shall".
pub fn is_likely_requirement(text: &str) -> bool {
    let is_rule = is_conditional(text) || mentions(text, "should");
    is_rule && !regex!("[.?] ").is_match(text) && !is_question(text)
}

/// Says whether the text has a condition and what follows from it, as "If it is dry, it stops" has.
pub fn is_conditional(text: &str) -> bool {
    opens_with(text, list!(IF_WORDS, "while")) && text.contains(", ")
}

/// Says whether the first word is one that opens a condition, such as "if", "when" or "given".
pub fn opens_with_condition(text: &str) -> bool {
    opens_with(text, list!(CUES, "given after"))
}

/// Says whether a label marks the text as standing beside a requirement: a rationale, a field such as
/// "Status: done" that demands nothing, or a note that narrows nothing.
pub fn is_annotation(text: &str) -> bool {
    let may_bind =
        regex!(r"^(?i-u:reason|source|status|priority|tags|needs|covers|owner|author) ?:");
    // `narrows` holds for any modal, condition, negation or bound in the text.
    let explains = || regex!("^(?i-u:notes?|comments?) ?:").is_match(text) && !narrows(text);
    is_rationale(text) || may_bind.is_match(text) && !is_demand(text) || explains()
}

/// Says whether the text has a label after which even a "must" is no demand, as in "Example: …".
pub fn is_rationale(text: &str) -> bool {
    regex!(
        r"^(?i-u:rationale|objective|user story|verification(?: method)?|examples?|why[a-z ]*) ?:"
    )
    .is_match(text)
}

/// Says whether the text is only a label such as "Notes:", which stands for what follows it.
pub fn is_bare_note(text: &str) -> bool {
    note(text).is_some_and(|(_, rest)| rest.is_empty())
}

/// Says whether the text goes on about the requirement before it, as "This can be switched off" does.
pub fn refers_back(text: &str) -> bool {
    let pronoun = regex!(
        "^(?:This|That|These|It)(?: (?:rule|requirement|behaviou?r|limit|check)s?)? (?:is|are|does|do|can|may|only|never|appl|hold)"
    );
    let object = regex!(r"^[^.]* this(?: (?:rule|requirement|limit|check)|\.|$)");
    opens_with(text, "however but only not except")
        || pronoun.is_match(text)
        || object.is_match(text)
}

/// Says whether the text points to a table, a list or code after it. "Below 5 V" points to nothing.
pub fn announces(text: &str) -> bool {
    let pointer = regex_with!(
        r"(?i-u)\b(?:the following|as follows|these|(?:this|the|next|in|per) (?:table|list|listing)|this (?:format|form|layout|order|schema|template))\b|\bbelow(?:[.,;)]|$| {} )",
        list!(IF_WORDS, BINDING_MODALS, "for to in and is are")
    );
    text.ends_with(':') || pointer.is_match(text)
}

/// Says whether the text is an open point or its answer, and so no requirement. The tool spec-kit
/// records them as "Q: …" and "A: …".
pub fn is_question(text: &str) -> bool {
    text.ends_with('?') || regex!("^(?:Q[0-9]*|Question|A|Answer): ").is_match(text)
}

/// Says whether the text speaks of the document rather than the system. It holds for "This document
/// says what the pump shall do", but not for "This page shall load" or "This test mode shall end".
pub fn is_about_the_document(text: &str) -> bool {
    let opening = regex!(
        r"^(?i-u:(?:in )?(?:this|these|the following) (?:document|specification|spec|file|page|section|chapter|list|requirements|test|example)|the (?:key ?words|words?|requirements (?:below|in this))),? "
    );
    // A modal in the next two words makes the opening the subject of a demand, unless the text
    // quotes words, as one that defines "SHALL" does.
    let is_key_words = || text.matches(['"', '“']).count() > 1;
    opening.find(text).is_some_and(|opening| {
        let mut subject = text[opening.end()..].split(' ').take(2);
        !subject.any(|word| is_one_of(word, OBLIGATION_MODALS)) || is_key_words()
    })
}

/// Says whether the text surely says nothing of the system, so that a "shall" in it needs no warning.
pub fn describes_the_document(text: &str) -> bool {
    is_about_the_document(text)
        && regex!("^(?i-u:this (?:document|specification|spec|section|chapter|test|example) [a-z]+s |the (?:key ?)?words? )").is_match(text)
}

/// Says whether the text can only be read with the one before it, as "Otherwise, it rings" can. An
/// "Unless" with a comma has a main clause of its own.
pub fn is_continuation(text: &str) -> bool {
    opens_with(text, list!(ELSE_WORDS, "except"))
        || text.starts_with("In that case")
        || opens_with(text, "unless") && !text.contains(',')
}

/// Says whether a clause has a word that points ahead, as "the following shall apply" has.
pub fn points_ahead(clause: &str) -> bool {
    mentions(clause, "following follows these below")
}

/// Takes a list's marker, such as "-" or "b)", off the start of a line.
pub fn without_marker(line: &str) -> &str {
    list_item(line).map_or(line, |(_, item)| item)
}
