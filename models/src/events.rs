//! From the probabilities of words to causes and effects.

use std::ops::Range;

use crate::network::EventView;
use crate::{Event, most_likely};

const OUTSIDE: usize = 0;
const VARIABLE: usize = 1;
const PREDICATE: usize = 2;
const NEGATION: usize = 3;

/// An event's first word that no earlier event of its kind has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Anchor {
    pub word: usize,
    pub is_effect: bool,
}

/// At least one cause and then at least one effect, and how sure that choice is.
pub fn anchors(probabilities: &[Vec<f32>]) -> (Vec<Anchor>, f32) {
    let mut anchors = Vec::new();
    let mut confidence = 1.0;
    for is_effect in [false, true] {
        let mut of_kind: Vec<f32> =
            probabilities.iter().map(|p| p[usize::from(is_effect)]).collect();
        let mut words = Vec::new();
        loop {
            // Neighbours share one anchor's probability when only its exact word is unsure.
            let (word, _) = most_likely(&of_kind);
            let near = word.saturating_sub(1)..of_kind.len().min(word + 2);
            let probability = of_kind[near.clone()].iter().sum::<f32>().min(1.0);
            if probability < 0.5 && !words.is_empty() {
                break;
            }
            confidence *= probability;
            of_kind[near].fill(0.0);
            words.push(word);
        }
        confidence *= of_kind.iter().map(|p| 1.0 - p).product::<f32>();
        words.sort_unstable();
        anchors.extend(words.into_iter().map(|word| Anchor { word, is_effect }));
    }
    (anchors, confidence)
}

/// The event around an anchor, and how sure its words and its sign are.
pub fn event(
    sentence: &str,
    words: &[Range<usize>],
    anchor: usize,
    view: &EventView,
) -> (Event, f32) {
    let mut event = Event::default();
    let mut unsure_words = 0.0;
    let mut own_words = 0.0;
    let mut surest_negation: f32 = 0.0;
    let mut role_before = OUTSIDE;
    for unit in units(sentence, words) {
        let mean = |role: usize| {
            view.roles[unit.clone()].iter().map(|p| p[role]).sum::<f32>() / unit.len() as f32
        };
        let mut roles = [OUTSIDE, VARIABLE, PREDICATE, NEGATION].map(mean);
        surest_negation = surest_negation.max(roles[NEGATION]);
        unsure_words += roles[OUTSIDE].min(1.0 - roles[OUTSIDE]);
        if unit.contains(&anchor) {
            (roles[OUTSIDE], roles[NEGATION]) = (0.0, 0.0);
        }
        let (role, _) = most_likely(&roles);
        let bytes = words[unit.start].start..words[unit.end - 1].end;
        let spans = match role {
            VARIABLE => Some(&mut event.variable),
            PREDICATE => Some(&mut event.predicate),
            NEGATION => Some(&mut event.negation),
            _ => None,
        };
        if let Some(spans) = spans {
            own_words += 1.0;
            match spans.last_mut() {
                Some(span) if role == role_before => span.end = bytes.end,
                _ => spans.push(bytes),
            }
        }
        role_before = role;
    }
    event.negated = event.negation.is_empty() == (view.flipped > 0.5);
    let certainty = |p: f32| p.max(1.0 - p);
    let words_confidence = (1.0 - 2.0 * unsure_words / own_words).max(0.0_f32);
    (event, words_confidence * certainty(view.flipped) * certainty(surest_negation))
}

/// Runs of the tokenizer's words that a person reads as one, such as "isn't", "2.5" or "on/off".
fn units(sentence: &str, words: &[Range<usize>]) -> Vec<Range<usize>> {
    let is_alphanumeric =
        |word: usize| sentence[words[word].clone()].starts_with(char::is_alphanumeric);
    let is_link = |word: usize| {
        (1..words.len() - 1).contains(&word)
            && ["'", "’", "-", "_", ".", "/"].contains(&&sentence[words[word].clone()])
            && words[word - 1].end == words[word].start
            && words[word].end == words[word + 1].start
            && is_alphanumeric(word - 1)
            && is_alphanumeric(word + 1)
    };
    let mut units: Vec<Range<usize>> = Vec::new();
    for word in 0..words.len() {
        match units.last_mut() {
            Some(unit) if is_link(word) || is_link(word - 1) => unit.end = word + 1,
            _ => units.push(word..word + 1),
        }
    }
    units
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_anchor_split_over_two_words_is_found_once() {
        let causes = [0.0, 0.99, 0.0, 0.0, 0.45, 0.4, 0.0];
        let probabilities: Vec<_> = causes.iter().map(|&p| vec![p, 0.01]).collect();
        let (found, confidence) = anchors(&probabilities);
        let causes: Vec<_> = found.iter().filter(|a| !a.is_effect).map(|a| a.word).collect();
        assert_eq!(causes, [1, 4]);
        assert_eq!(found.len(), 3, "an effect is chosen even if none is likely");
        assert!(confidence < 0.05);
    }

    #[test]
    fn a_contraction_is_one_unit() {
        let words = [0..2, 3..6, 6..7, 7..8, 9..11, 11..12];
        assert_eq!(units("it isn't on.", &words), [0..1, 1..4, 4..5, 5..6]);
    }
}
