//! Chooses the words at which a sentence's events, its causes and effects, are anchored.
//!
//! The network's first pass gives each word a probability of being the anchor of a cause, and one for an effect. The
//! second pass reads one event from each anchor. A few sets of anchors are offered, in case the likeliest reads badly.
//!
//! The sentence is a conditional requirement, such as "If the lid is shut, the pump shall run", and
//! a word is known by its position in it.

use crate::prediction::most_likely;

/// A word less likely than this is never tried as an anchor.
const MIN_ANCHOR_PROBABILITY: f32 = 0.1;
/// A candidate is dropped unless it has more than this share of the likeliest one's probability.
const MIN_SHARE_OF_LIKELIEST: f32 = 0.1;
/// So many of the least sure anchors are tried both ways, taken and left out.
const MAX_UNSURE_ANCHORS: usize = 4;
/// Each candidate that is tried costs a second pass.
const MAX_CANDIDATES: usize = 4;

/// The kinds of event, in the order of the network's outputs.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub enum Kind {
    Cause,
    Effect,
}

/// An event's first word that no earlier event of its kind has.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub struct Anchor {
    pub kind: Kind,
    pub word: usize,
}

/// One choice of all the anchors of a sentence.
pub struct Candidate {
    /// At least one cause, and then at least one effect.
    pub anchors: Vec<Anchor>,
    pub probability: f32,
}

impl Candidate {
    /// Returns how many causes, or how many effects, the candidate has.
    pub fn count(&self, kind: Kind) -> usize {
        self.anchors.iter().filter(|anchor| anchor.kind == kind).count()
    }
}

/// Returns the probabilities with those of an "it" and of its antecedent taken together. In "if the
/// tank is full, it shall be drained", the effect is the same whether it starts at "the tank" or at
/// "it", so doubt between the two is none. `is_pronoun` is given the position of a word.
pub fn with_antecedent(
    probabilities: &[Vec<f32>],
    is_pronoun: impl Fn(usize) -> bool,
) -> Vec<Vec<f32>> {
    let (mut joined, effect) = (probabilities.to_vec(), Kind::Effect as usize);
    let (anchor, _) = most_likely(&Vec::from_iter(joined.iter().map(|word| word[effect])));
    let is_cause = |&word: &usize| probabilities[word][Kind::Cause as usize] >= 0.5;
    for antecedent in (0..anchor).filter(is_cause).filter(|_| is_pronoun(anchor)) {
        let moved = std::mem::take(&mut joined[antecedent][effect]);
        joined[anchor][effect] = (joined[anchor][effect] + moved).min(1.0);
    }
    joined
}

/// Returns one or more candidates, the likeliest first. `probabilities` has, for each word, that of each [`Kind`].
pub fn candidates(probabilities: &[Vec<f32>]) -> Vec<Candidate> {
    let (mut peaks, no_other_cause) = peaks_of(probabilities, Kind::Cause);
    let (effects, no_other_effect) = peaks_of(probabilities, Kind::Effect);
    // Each kind's likeliest anchor is taken by default, however unlikely.
    let likeliest = [peaks[0].0, effects[0].0];
    peaks.extend(effects);
    // The least sure anchors, whose probability is nearest to a half, come first.
    peaks.sort_by(|a, b| (a.1 - 0.5).abs().total_cmp(&(b.1 - 0.5).abs()));

    let unsure = peaks.len().min(MAX_UNSURE_ANCHORS);
    let mut candidates = Vec::new();
    // Each bit says whether one of the unsure anchors goes against its default.
    for reversed in 0..1 << unsure {
        let mut candidate =
            Candidate { anchors: Vec::new(), probability: no_other_cause * no_other_effect };
        for (index, &(anchor, probability)) in peaks.iter().enumerate() {
            let is_reversed = index < unsure && reversed >> index & 1 == 1;
            let is_taken = (probability >= 0.5 || likeliest.contains(&anchor)) != is_reversed;
            candidate.probability *= if is_taken { probability } else { 1.0 - probability };
            candidate.anchors.extend(is_taken.then_some(anchor));
        }
        candidate.anchors.sort_unstable();
        let has_both = candidate.count(Kind::Cause) > 0 && candidate.count(Kind::Effect) > 0;
        candidates.extend(has_both.then_some(candidate));
    }
    candidates.sort_by(|a, b| b.probability.total_cmp(&a.probability));
    let least = candidates[0].probability * MIN_SHARE_OF_LIKELIEST;
    let likely = candidates.iter().take_while(|candidate| candidate.probability > least).count();
    candidates.truncate(likely.clamp(1, MAX_CANDIDATES));
    candidates
}

/// Returns the possible anchors of one kind with their probabilities, and the chance that there is
/// no other. The first is at the likeliest word, and is always there. `probabilities` is as for
/// `candidates`.
fn peaks_of(probabilities: &[Vec<f32>], kind: Kind) -> (Vec<(Anchor, f32)>, f32) {
    let mut left: Vec<f32> = probabilities.iter().map(|word| word[kind as usize]).collect();
    let mut peaks = Vec::new();
    loop {
        // Neighbours share one anchor's probability when only its exact word is unsure.
        let (word, _) = most_likely(&left);
        let near = word.saturating_sub(1)..left.len().min(word + 2);
        let probability = left[near.clone()].iter().sum::<f32>().min(1.0);
        if probability < MIN_ANCHOR_PROBABILITY && !peaks.is_empty() {
            return (peaks, left.iter().map(|probability| 1.0 - probability).product());
        }
        left[near].fill(0.0);
        peaks.push((Anchor { kind, word }, probability));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn causes_of(probabilities: &[f32]) -> Vec<Vec<usize>> {
        let found = candidates(&probabilities.iter().map(|&p| vec![p, 0.01]).collect::<Vec<_>>());
        // There is one effect, though none is likely.
        assert!(found.iter().all(|candidate| candidate.count(Kind::Effect) == 1));
        let causes =
            found.iter().map(|candidate| &candidate.anchors[..candidate.count(Kind::Cause)]);
        causes.map(|anchors| anchors.iter().map(|anchor| anchor.word).collect()).collect()
    }

    #[test]
    fn an_anchor_split_over_two_words_is_found_once() {
        assert_eq!(causes_of(&[0.0, 0.99, 0.0, 0.0, 0.55, 0.44, 0.0]), [[1, 4]]);
    }

    #[test]
    fn an_unsure_anchor_is_tried_both_ways() {
        assert_eq!(causes_of(&[0.99, 0.0, 0.0, 0.3]), [vec![0], vec![0, 3]]);
    }
}
