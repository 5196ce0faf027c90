//! Marks the words of each event, that is, of each cause and effect, from the probabilities of the second pass.
//!
//! The network's second pass reads a conditional sentence once from each anchor, the word at which
//! an event starts. Its `EventScores` give each word a probability for each role in that event. In
//! "the door is not open", the variable is "the door", the predicate "is" and "open", and the
//! negation "not". An event's sign is whether it is negated.

use std::ops::Range;

use crate::anchors::Anchor;
use crate::network::EventScores;
use crate::prediction::{Event, most_likely};
use Role::{Negation, Outside, Predicate, Variable};

/// What a word is to an event, in the order of the network's outputs.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Outside,
    Variable,
    Predicate,
    Negation,
}

const ROLES: [Role; 4] = [Outside, Variable, Predicate, Negation];

/// The words that may negate, besides those in "n't". The last two do so in "no longer" and "no one".
const NEGATIONS: &str = "not no never neither nor without cannot nothing none nobody nowhere \
                         dont doesnt isnt cant longer one";

pub struct Marked {
    pub events: Vec<Event>,
    /// Whether each event has a predicate, and no two are marked alike.
    pub is_well_formed: bool,
    /// The probability that the events have nearly the right words, and the right signs.
    pub confidence: f32,
}

/// Marks an event for each anchor, by its `scores`. `words` has the bytes of each word of the sentence.
pub fn mark(
    sentence: &str,
    words: &[Range<usize>],
    anchors: &[Anchor],
    scores: &[EventScores],
) -> Marked {
    let texts: Vec<_> = words.iter().map(|word| sentence[word.clone()].to_lowercase()).collect();
    let mut marked = Marked { events: Vec::new(), is_well_formed: true, confidence: 1.0 };
    let (events, mut earlier) = (anchors.iter().zip(scores), Vec::new());
    for (anchor, scores) in events.clone() {
        let rivals = events.clone().filter(|(other, _)| other.kind != anchor.kind);
        let rivals: Vec<_> = rivals.map(|(_, scores)| scores).collect();
        let roles = roles(&texts, anchor.word, scores, &rivals);
        marked.confidence *= confidence(&roles, scores);
        marked.events.push(event(words, &roles, scores));
        marked.is_well_formed &= roles.contains(&Predicate) && !earlier.contains(&roles);
        earlier.push(roles);
    }
    marked
}

/// Gives each word its likeliest role in one event. `texts` are the words in lower case, `anchor`
/// is a position among them, and `rivals` are the events of the other kind: the effects for a
/// cause, and the causes for an effect. Only a word of negation negates, and the anchor is in the
/// variable or the predicate. Punctuation alone has no role.
fn roles(
    texts: &[String],
    anchor: usize,
    scores: &EventScores,
    rivals: &[&EventScores],
) -> Vec<Role> {
    // A word other than the anchor cannot take a role where a rival is surer of a clashing one.
    let likeliest = |(word, text): (usize, &String)| {
        let can_negate = text.ends_with("n't") || NEGATIONS.split(' ').any(|no| no == text);
        let possible = ROLES.map(|role| match (role, scores.roles[word][role as usize]) {
            (Outside | Negation, _) if word == anchor => 0.0,
            (Negation, _) if !can_negate => 0.0,
            (_, probability) if word != anchor && probability < claim(rivals, word, role) => 0.0,
            (_, probability) => probability,
        });
        ROLES[most_likely(&possible).0]
    };
    let mut roles: Vec<_> = texts.iter().enumerate().map(likeliest).collect();
    let mut start = 0;
    for run in roles.chunk_by_mut(Role::eq) {
        if texts[start..][..run.len()].iter().all(|text| ",;:.()-".contains(text.as_str())) {
            run.fill(Outside);
        }
        start += run.len();
    }
    roles
}

/// Returns the highest probability with which a rival wants the word in a role that clashes with this one.
/// A cause and an effect may share their variable, and no other word.
fn claim(rivals: &[&EventScores], word: usize, role: Role) -> f32 {
    let shared = |other| role == Outside || other == Outside || [role, other] == [Variable; 2];
    let claims = rivals.iter().flat_map(|rival| ROLES.into_iter().zip(&rival.roles[word]));
    claims.filter(|&(other, _)| !shared(other)).fold(0.0, |most, (_, claim)| claim.max(most))
}

/// Builds the event by joining neighbouring words of the same role into spans. `words` has the
/// bytes of each word. The event is negated by a word of its own, or is flipped by one such as
/// "unless"; both together cancel out.
fn event(words: &[Range<usize>], roles: &[Role], scores: &EventScores) -> Event {
    let marked: Vec<_> = roles.iter().zip(words).collect();
    let spans = |role: Role| {
        let runs = marked.chunk_by(|a, b| a.0 == b.0).filter(|run| *run[0].0 == role);
        runs.map(|run| run[0].1.start..run[run.len() - 1].1.end).collect::<Vec<_>>()
    };
    let (variable, predicate, negation) = (spans(Variable), spans(Predicate), spans(Negation));
    let negated = negation.is_empty() == (scores.flipped > 0.5);
    Event { variable, predicate, negation, negated, otherwise: false }
}

/// Returns how sure one event is: of its words, of whether one of them negates, and of whether it is flipped.
/// The first factor falls to zero where half as many words as the event has are expected to be wrongly in or out.
fn confidence(roles: &[Role], scores: &EventScores) -> f32 {
    let of_each_word = |role: Role| scores.roles.iter().map(move |word| word[role as usize]);
    let doubt =
        |(&role, outside): (&Role, f32)| if role == Outside { 1.0 - outside } else { outside };
    let unsure_words: f32 = roles.iter().zip(of_each_word(Outside)).map(doubt).sum();
    let event_words = roles.iter().filter(|&&role| role != Outside).count().max(1);
    let negation = of_each_word(Negation).fold(0.0, f32::max);
    let sign = if roles.contains(&Negation) { negation } else { 1.0 - negation };
    let flip = scores.flipped.max(1.0 - scores.flipped);
    (1.0 - 2.0 * unsure_words / event_words as f32).max(0.0) * sign * flip
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::anchors::Kind::{self, Cause, Effect};

    /// Each event has its kind, its anchor, and a letter for each word's likeliest role: a capital for a sure one.
    fn marked(sentence: &str, events: &[(Kind, usize, &str)]) -> Marked {
        let ends = sentence.match_indices(' ').map(|(space, _)| space).chain([sentence.len()]);
        let words: Vec<_> =
            ends.zip(sentence.split(' ')).map(|(end, word)| end - word.len()..end).collect();
        let probabilities = |letter: char| {
            let mut roles = vec![0.02, 0.01, 0.03, 0.01];
            let role = "-vpn".find(letter.to_ascii_lowercase()).unwrap();
            roles[role] = if letter.is_lowercase() { 0.6 } else { 0.95 };
            roles
        };
        let event = |&(kind, word, letters): &(Kind, usize, &str)| {
            let roles = letters.chars().map(probabilities).collect();
            (Anchor { kind, word }, EventScores { roles, ..EventScores::default() })
        };
        let (anchors, scores): (Vec<_>, Vec<_>) = events.iter().map(event).unzip();
        mark(sentence, &words, &anchors, &scores)
    }

    #[test]
    fn only_a_word_of_negation_negates() {
        let found = marked("it only runs", &[(Cause, 0, "VNP")]);
        assert!(!found.events[0].negated && found.confidence < 0.1);
        assert!(marked("it NEVER runs", &[(Cause, 0, "VNP")]).events[0].negated);
    }

    #[test]
    fn a_cause_and_an_effect_share_a_subject_but_no_predicate() {
        let found = marked("bins filled ring", &[(Cause, 0, "VPp"), (Effect, 0, "V-P")]);
        assert_eq!(found.events[0].variable, found.events[1].variable);
        assert!(found.events.iter().flat_map(|event| event.predicate.clone()).eq([5..11, 12..16]));
    }

    #[test]
    fn an_event_needs_a_predicate_of_words_and_must_differ_from_the_others() {
        assert!(marked("it runs", &[(Cause, 0, "VP")]).is_well_formed);
        assert!(!marked("it ,", &[(Cause, 0, "VP")]).is_well_formed);
        assert!(!marked("it runs", &[(Cause, 0, "VP"), (Cause, 1, "VP")]).is_well_formed);
    }
}
