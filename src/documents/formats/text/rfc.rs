//! Reads an RFC or an Internet-Draft. Each sentence with a keyword of RFC 2119, such as MUST, is a
//! requirement, and is named by its section: the second one in section 4.1 is "4.1-2".
//!
//! A *lead-in* is a sentence such as "If the stream is closed:", which holds for the list below it.
//! An `Extraction` has the requirements found in a file (as `Draft`s), warnings of what was not read,
//! and the lines that are *exempt* from such a warning.

use std::collections::HashMap;

use super::pages::{Line, indent};
use crate::documents::extraction::MAX_COPIED_BYTES;
use crate::documents::outline::LeadIn;
use crate::documents::{Draft, Extraction, Headings, cues, ids};
use crate::english::lexicon::OBLIGATION_MODALS;
use crate::english::sentences::sentences;
use crate::requirement::Level;
use crate::support::text::{mentions, one_line, regex, slug};

/// Says whether a text has the front page of such a document.
pub fn is_in(source: &str) -> bool {
    let front = regex!(
        r"(?i-u)^ *(?:Request for Comments: *[0-9]|RFC: +[0-9]|Internet[- ]Draft(?:  |:|$))"
    );
    source.lines().filter(|line| !line.trim().is_empty()).take(30).any(|line| front.is_match(line))
}

/// A paragraph or an item of a list, on one line.
struct Paragraph {
    text: String,
    /// For each of its lines, the offset in `text` and the number in the file.
    starts: Vec<(usize, usize)>,
    indent: usize,
    is_item: bool,
    /// It is a drawing or a table, whose lines do not run on.
    is_figure: bool,
}

struct Finder {
    /// The document has keywords in capitals. One from before RFC 2119 writes them as other words.
    has_capitals: bool,
    headings: Headings,
    /// The number of the open section, and how many requirements each section has.
    section: String,
    counts: HashMap<String, usize>,
    /// The lead-ins that are open, each with its indentation and whether it is an item itself.
    lead_ins: Vec<(LeadIn, usize, bool)>,
    extraction: Extraction,
}

/// Returns the requirements in the `lines` of a document, which are without its page breaks.
pub fn extract(lines: &[Line]) -> Extraction {
    let (headings, section, counts, lead_ins, extraction) = Default::default();
    let has_capitals = lines.iter().any(|(text, _)| Level::of_keywords(text).is_some());
    let mut finder = Finder { has_capitals, headings, section, counts, lead_ins, extraction };
    let paragraphs = paragraphs(lines);
    for (position, paragraph) in paragraphs.iter().enumerate() {
        let lines = paragraph.lines(0..paragraph.text.len());
        // What has no keyword is not normative, so its plain "must" is no lost demand.
        finder.extraction.exempt(lines.clone());
        if paragraph.is_figure && finder.is_normative(&paragraph.text) {
            finder
                .extraction
                .warn(lines, "this keyword is in a figure or a table, and is not read");
        } else if !paragraph.is_figure && !finder.heading(paragraph) {
            finder.paragraph(paragraph, &paragraphs[position + 1..]);
        }
    }
    finder.extraction
}

fn paragraphs(lines: &[Line]) -> Vec<Paragraph> {
    let marker = regex!(r"^ +(?:[*o+-]|\(?(?:[0-9]{1,2}|[a-z])[.)]) +");
    let is_drawn = regex!(r"\+[-=]{2}|[-=]{2}\+|^ *\|.*\| *$");
    let mut paragraphs = Vec::<Paragraph>::new();
    for run in lines.split(|(text, _)| text.trim().is_empty()) {
        let first = paragraphs.len();
        for &(written, line) in run {
            // In running text, a line may happen to start with a number and a full stop.
            let is_in_list = paragraphs[first..]
                .last()
                .is_none_or(|open| open.is_item || open.text.ends_with(':'));
            let marker = marker.find(written).filter(|_| is_in_list);
            if marker.is_some() || paragraphs.len() == first {
                // A term and its definition have two spaces between them.
                let is_item =
                    marker.is_some() || regex!("^ +[^ :.][^:.]{0,60}:  [^ ]").is_match(written);
                let (text, starts) = (String::new(), Vec::new());
                paragraphs.push(Paragraph {
                    text,
                    starts,
                    indent: indent(written),
                    is_item,
                    is_figure: false,
                });
            }
            let Some(open) = paragraphs.last_mut() else { continue };
            // A bar before each line marks an aside, and a word is only ever broken at its own hyphen.
            let text =
                written[marker.map_or(0, |marker| marker.end())..].trim_start_matches([' ', '|']);
            let is_broken = open
                .text
                .strip_suffix(['-', '/'])
                .is_some_and(|word| word.ends_with(char::is_alphanumeric));
            open.text += if open.text.is_empty() || is_broken { "" } else { " " };
            open.starts.push((open.text.len(), line));
            open.text += &one_line(text);
            open.is_figure |= is_drawn.is_match(written);
        }
    }
    paragraphs
}

impl Paragraph {
    /// Returns the lines on which these bytes of its text stand.
    fn lines(&self, bytes: std::ops::Range<usize>) -> std::ops::RangeInclusive<usize> {
        let line = |byte| {
            self.starts[self.starts.partition_point(|&(start, _)| start <= byte).max(1) - 1].1
        };
        line(bytes.start)..=line(bytes.end.saturating_sub(1).max(bytes.start))
    }

    /// Says whether it lies in the list below a paragraph or an item with this indentation.
    fn is_below(&self, indent: usize, is_item: bool) -> bool {
        self.indent > indent || self.indent == indent && self.is_item && !is_item
    }
}

impl Finder {
    fn is_normative(&self, text: &str) -> bool {
        match self.has_capitals {
            true => Level::of_keywords(text).is_some(),
            false => mentions(text, OBLIGATION_MODALS),
        }
    }

    /// Opens a section if the paragraph is a heading, and says whether it is. Old documents indent
    /// the headings of subsections.
    fn heading(&mut self, paragraph: &Paragraph) -> bool {
        let Paragraph { text, starts, indent, .. } = paragraph;
        let number = regex!(
            r"^(?:(?i-u:Appendix) ([A-Z](?:\.[0-9]+)*)|([0-9]+(?:\.[0-9]+)*|[A-Z](?:\.[0-9]+)+))[.:]?(?: |$)"
        );
        let number = number.captures(text).and_then(|found| found.get(1).or(found.get(2)));
        let number = number.map(|number| number.as_str());
        let is_short = starts.len() <= 2 && !text.ends_with(['.', ':', ',']);
        let is_placed = match number {
            Some(number) => *indent == 0 || number.contains('.') && !self.is_normative(text),
            None => *indent == 0 && !self.is_normative(text),
        };
        if !is_placed || !is_short && (number.is_none() || starts.len() > 1 || *indent > 0) {
            return false;
        }
        self.section = number.map_or_else(|| slug(text, 40).replace('_', "-"), str::to_owned);
        self.headings.enter(
            number.map_or(1, |number| number.split('.').count()),
            text,
            Default::default(),
        );
        self.lead_ins.clear();
        true
    }

    /// Adds each normative sentence of a paragraph. `after` has the paragraphs that follow it.
    fn paragraph(&mut self, paragraph: &Paragraph, after: &[Paragraph]) {
        let &Paragraph { ref text, indent, is_item, .. } = paragraph;
        self.lead_ins.retain(|&(_, indent, is_item)| paragraph.is_below(indent, is_item));
        // `before` is the start of the sentence before, if that is in no requirement.
        let (mut end, mut before) = (0, None);
        for sentence in sentences(text) {
            let mut start = end + text[end..].find(sentence).unwrap_or(0);
            end = start + sentence.len();
            if !self.is_normative(sentence) {
                before = Some(start);
                continue;
            }
            // "Otherwise" would else continue the requirement before, which may be about anything.
            let refers_back =
                cues::is_continuation(sentence) || regex!("^If (?:so|not),").is_match(sentence);
            start = before.take().filter(|_| refers_back).unwrap_or(start);
            let mut draft = Draft::new(None, &text[start..end], paragraph.lines(start..end));
            let list =
                after.iter().take_while(|next| next.is_below(indent, is_item) && !next.is_figure);
            for next in
                list.take_while(|next| sentence.ends_with(':') && !self.is_normative(&next.text))
            {
                draft.text.extend(["\n- ", &next.text]);
                draft.end_line = *next.lines(0..next.text.len()).end();
            }
            self.add(draft);
        }
        if text.ends_with(':') {
            self.lead_ins.extend(LeadIn::of(text).map(|lead_in| (lead_in, indent, is_item)));
        }
    }

    /// Adds a requirement with its ID, its section and the lead-ins above it.
    fn add(&mut self, mut draft: Draft) {
        for (lead_in, ..) in self.lead_ins.iter().rev() {
            if self.extraction.copied_bytes <= MAX_COPIED_BYTES {
                draft.text = lead_in.applied_to(&draft.text);
                self.extraction.copied_bytes += draft.text.len();
            }
        }
        let count =
            self.counts.entry(self.section.clone()).and_modify(|count| *count += 1).or_insert(1);
        draft.id = Some(ids::local(&format!("{}-{count}", self.section)));
        self.extraction.requirements.push(Draft { section: self.headings.path(), ..draft });
    }
}
