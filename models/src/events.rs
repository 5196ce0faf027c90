//! From the probabilities of words to causes and effects.

use std::ops::Range;

use crate::anchors::Anchor;
use crate::network::EventView;
use crate::{Event, most_likely};

const OUTSIDE: usize = 0;
const VARIABLE: usize = 1;
const PREDICATE: usize = 2;
const NEGATION: usize = 3;

/// The last two as in "no longer" and "no one".
const NEGATIONS: &str = "not no never neither nor without cannot nothing none nobody nowhere \
                         dont doesnt isnt cant longer one";

pub struct Marked {
    pub events: Vec<Event>,
    /// Each event has a predicate, and words that no other of its kind has just so.
    pub is_well_formed: bool,
    /// That the events have nearly the right words, and the right signs.
    pub confidence: f32,
}

pub fn mark(
    sentence: &str,
    words: &[Range<usize>],
    anchors: &[Anchor],
    views: &[EventView],
) -> Marked {
    let texts: Vec<_> = words.iter().map(|word| sentence[word.clone()].to_lowercase()).collect();
    let mut marked = Marked { events: Vec::new(), is_well_formed: true, confidence: 1.0 };
    let mut earlier = Vec::new();
    for (anchor, view) in anchors.iter().zip(views) {
        let rivals = anchors.iter().zip(views).filter(|(own, _)| own.is_effect != anchor.is_effect);
        let rivals: Vec<_> = rivals.map(|(_, view)| view).collect();
        let roles = roles(&texts, anchor.word, view, &rivals);
        marked.confidence *= confidence(&roles, view);
        marked.events.push(event(words, &roles, view));
        marked.is_well_formed &= roles.contains(&PREDICATE) && !earlier.contains(&roles);
        earlier.push(roles);
    }
    marked
}

/// The likeliest role of each word among those that it can have.
fn roles(texts: &[String], anchor: usize, view: &EventView, rivals: &[&EventView]) -> Vec<usize> {
    let role = |(word, text): (usize, &String)| {
        let mut possible = view.roles[word].clone();
        if !text.ends_with("n't") && !NEGATIONS.split(' ').any(|own| own == text) {
            possible[NEGATION] = 0.0;
        }
        if word == anchor {
            (possible[OUTSIDE], possible[NEGATION]) = (0.0, 0.0);
        } else {
            // A cause and an effect may share their subject, and no other word.
            for role in [VARIABLE, PREDICATE, NEGATION] {
                let claims = |rival: &&EventView| {
                    let own = &rival.roles[word];
                    let as_subject = if role == VARIABLE { 0.0 } else { own[VARIABLE] };
                    own[PREDICATE].max(own[NEGATION]).max(as_subject) > possible[role]
                };
                if rivals.iter().any(claims) {
                    possible[role] = 0.0;
                }
            }
        }
        most_likely(&possible).0
    };
    let mut roles: Vec<_> = texts.iter().enumerate().map(role).collect();
    let mut start = 0;
    for piece in roles.chunk_by(usize::eq).map(<[_]>::len).collect::<Vec<_>>() {
        let piece = start..start + piece;
        start = piece.end;
        if texts[piece.clone()].iter().all(|text| ",;:.()-".contains(text.as_str())) {
            roles[piece].fill(OUTSIDE);
        }
    }
    roles
}

fn event(words: &[Range<usize>], roles: &[usize], view: &EventView) -> Event {
    let spans = |role: usize| {
        let all: Vec<_> = roles.iter().zip(words).collect();
        let pieces = all.chunk_by(|a, b| a.0 == b.0).filter(|piece| *piece[0].0 == role);
        pieces.map(|piece| piece[0].1.start..piece[piece.len() - 1].1.end).collect::<Vec<_>>()
    };
    let negation = spans(NEGATION);
    Event {
        variable: spans(VARIABLE),
        predicate: spans(PREDICATE),
        negated: negation.is_empty() == (view.flipped > 0.5),
        negation,
        otherwise: false,
    }
}

fn confidence(roles: &[usize], view: &EventView) -> f32 {
    let doubt = |(&role, own): (&usize, &Vec<f32>)| {
        if role == OUTSIDE { 1.0 - own[OUTSIDE] } else { own[OUTSIDE] }
    };
    let unsure_words: f32 = roles.iter().zip(&view.roles).map(doubt).sum();
    let own_words = roles.iter().filter(|&&role| role != OUTSIDE).count().max(1);
    let negation = view.roles.iter().map(|own| own[NEGATION]).fold(0.0, f32::max);
    let sign = if roles.contains(&NEGATION) { negation } else { 1.0 - negation };
    (1.0 - 2.0 * unsure_words / own_words as f32).max(0.0)
        * sign
        * view.flipped.max(1.0 - view.flipped)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each view has a letter for each word's likeliest role: a capital for a sure one.
    fn marked(sentence: &str, views: &[(bool, usize, &str)]) -> Marked {
        let ends = sentence.match_indices(' ').map(|(at, _)| at).chain([sentence.len()]);
        let words: Vec<_> =
            ends.zip(sentence.split(' ')).map(|(end, own)| end - own.len()..end).collect();
        let probabilities = |letter: char| {
            let mut roles = vec![0.02, 0.01, 0.03, 0.01];
            let role = "-vpn".find(letter.to_ascii_lowercase()).unwrap();
            roles[role] = if letter.is_lowercase() { 0.6 } else { 0.95 };
            roles
        };
        let view = |own: &str| EventView {
            roles: own.chars().map(probabilities).collect(),
            ..EventView::default()
        };
        let (anchors, views): (Vec<_>, Vec<_>) = views
            .iter()
            .map(|&(is_effect, word, own)| (Anchor { is_effect, word }, view(own)))
            .unzip();
        mark(sentence, &words, &anchors, &views)
    }

    #[test]
    fn only_a_word_of_negation_negates() {
        let found = marked("it only runs", &[(false, 0, "VNP")]);
        assert!(!found.events[0].negated && found.confidence < 0.1);
        assert!(marked("it NEVER runs", &[(false, 0, "VNP")]).events[0].negated);
    }

    #[test]
    fn a_cause_and_an_effect_share_a_subject_but_no_predicate() {
        let found = marked("bins filled ring", &[(false, 0, "VPp"), (true, 0, "V-P")]);
        assert_eq!(found.events[0].variable, found.events[1].variable);
        assert!(found.events.iter().flat_map(|own| own.predicate.clone()).eq([5..11, 12..16]));
    }

    #[test]
    fn an_event_needs_a_predicate_of_words_and_must_differ_from_the_others() {
        assert!(marked("it runs", &[(false, 0, "VP")]).is_well_formed);
        assert!(!marked("it ,", &[(false, 0, "VP")]).is_well_formed);
        assert!(!marked("it runs", &[(false, 0, "VP"), (false, 1, "VP")]).is_well_formed);
    }
}
