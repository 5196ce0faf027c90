//! Chooses the likeliest reading of a sentence that is well-formed.
//!
//! An event is a cause or an effect of a conditional sentence, and its anchor is the word from
//! which it is read. The network's first pass scores the whole sentence and the possible anchors,
//! of which a `Candidate` is one set. Its second pass scores each event, and `Marked` has the words
//! chosen for each. Events are well-formed if each has a predicate and no two are alike.

use crate::anchors::{Candidate, Kind, candidates, with_antecedent};
use crate::events::{self, Marked};
use crate::logic;
use crate::network::{EventScores, Network, SentenceScores};
use crate::prediction::{Arrow, Conditional, Finding, most_likely};
use crate::words::Words;

/// The most causes, and the most effects, that the model was trained to find in a sentence.
pub const MAX_EVENTS: usize = 6;
/// Most training sentences are conditional and most of a document's are not, so the network's doubt
/// that there is a rule at all counts this many times.
const DOUBT_OF_ANY_RULE: f32 = 20.0;

/// Returns what the sentence is, given the `scores` of the first pass, and the probability that all of that is right.
///
/// It tries each candidate set of anchors until one gives well-formed events. If none does, it returns the reading
/// of the likeliest, with no confidence.
pub fn finding(
    network: &Network,
    sentence: &str,
    words: &Words,
    scores: &SentenceScores,
) -> candle_core::Result<(Finding, f32)> {
    if scores.not_english > 0.5 {
        return Ok((Finding::NotEnglish, 0.0));
    }
    if words.is_cut {
        return Ok((Finding::TooLong, 0.0));
    }
    if scores.not_conditional > scores.arrows.iter().sum() {
        return Ok((Finding::NotConditional, scores.not_conditional));
    }
    let mut likeliest = None;
    let is_pronoun = |word: usize| {
        ["it", "they"].contains(&&*sentence[words.spans[word].clone()].to_lowercase())
    };
    for candidate in candidates(&with_antecedent(&scores.anchors, is_pronoun)) {
        // Where a likelier one has too many events, one with fewer would drop some in silence.
        if candidate.count(Kind::Cause).max(candidate.count(Kind::Effect)) > MAX_EVENTS {
            break;
        }
        let events = network.second_pass(scores, &candidate.anchors)?;
        let marked = events::mark(sentence, &words.spans, &candidate.anchors, &events);
        if marked.is_well_formed {
            return Ok(conditional(scores, &candidate, &events, marked));
        }
        likeliest.get_or_insert_with(|| conditional(scores, &candidate, &events, marked).0);
    }
    Ok((likeliest.unwrap_or(Finding::TooManyEvents), 0.0))
}

/// Joins the marked events into a rule, and returns it with its confidence, which is the product of
/// the probabilities of all its choices. `events` has the scores at each of the candidate's
/// anchors, the causes first.
fn conditional(
    sentence: &SentenceScores,
    candidate: &Candidate,
    events: &[EventScores],
    marked: Marked,
) -> (Finding, f32) {
    let (cause_scores, effect_scores) = events.split_at(candidate.count(Kind::Cause));
    let mut causes = marked.events;
    let mut effects = causes.split_off(cause_scores.len());
    let (arrow, arrow_confidence) = most_likely(&sentence.arrows);
    let arrow = [Arrow::If, Arrow::OnlyIf, Arrow::IfAndOnlyIf][arrow];
    let (formula, formula_confidence) = logic::formula(cause_scores);
    // Dividing gives the arrow's share of all, once the chance of no rule counts
    // `DOUBT_OF_ANY_RULE` times.
    let confidence = arrow_confidence
        / (1.0 + (DOUBT_OF_ANY_RULE - 1.0) * sentence.not_conditional)
        * candidate.probability
        * marked.confidence
        * formula_confidence
        * logic::mark_otherwise(&mut effects, effect_scores);
    (Finding::Conditional(Conditional { causes, effects, formula, arrow }), confidence)
}
