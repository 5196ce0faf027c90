//! Decides which readings a person should check. Each function looks for one sign that the model
//! has misread a sentence, and returns the reason to show.
//!
//! The *model* is the language model, and a *reading* is the rule that it finds. `marked` has the
//! causes and effects that it found, which it calls *events*. Each has the ranges of bytes in
//! `sentence` of its subject (its "variable"), of its predicate and of its negation.

use reqwalk_models::{Conditional, Event, Finding, MAX_EVENTS, MAX_TOKENS, Prediction};

use super::marks;
use crate::english;
use crate::english::lexicon::{
    ARTICLES, BINDING_MODALS, CIRCUMSTANCE_CUES, CONJUNCTIONS, CUES, ELSE_WORDS, MOMENT_CUES,
    OBLIGATION_MODALS, PERIOD_CUES, RELATIVE_PRONOUNS, SURE_CUES, UNIVERSALS, list, regex_with,
};
use crate::support::text::{is_one_of, mentions, one_line, opens_with, regex, shortened, words};

/// A reading with less confidence is listed for review. models/README.md gives how much is listed
/// at this level, and how right the rest is.
const MIN_CONFIDENCE: f32 = 0.9;

/// The words that only a rule has.
pub const RULE_WORDS: &str = list!(SURE_CUES, "otherwise");

/// Returns the first reason to doubt what the model found in a sentence.
pub fn about(sentence: &str, prediction: &Prediction) -> Option<String> {
    let is_unsure = prediction.confidence < MIN_CONFIDENCE;
    let too_much = |what| Some(format!("it {what} that the model reads"));
    match &prediction.finding {
        Finding::NotEnglish => Some("it does not look like English, so it is unread".to_owned()),
        Finding::TooLong => too_much(format!("is longer than the {MAX_TOKENS} tokens")),
        Finding::TooManyEvents => {
            too_much(format!("has more than the {MAX_EVENTS} causes or effects"))
        }
        Finding::NotConditional => {
            let has_cue = mentions(sentence, RULE_WORDS) || opens_with(sentence, CUES);
            // `causal` is the model's probability that the sentence tells of a cause and an effect.
            let looks_causal = prediction.causal >= 0.5 || has_cue || is_unsure;
            looks_causal.then(|| "it looks causal, but the model found no rule in it".to_owned())
        }
        Finding::Conditional(marked) => left_out(sentence, marked)
            .or_else(|| hidden_condition(sentence, marked))
            .or_else(|| quoted_logic(sentence))
            .or_else(|| second_rule(marked))
            .or_else(|| negated_universal(sentence, marked))
            .or_else(|| split_by_reason(sentence, marked))
            .or_else(|| shared_object(sentence, marked))
            .or_else(|| borrowed_verb(sentence, marked))
            .or_else(|| unclear_ellipsis(sentence, marked))
            .or_else(|| is_unsure.then(|| "the model is unsure of this reading".to_owned())),
    }
}

/// Looks for words outside every cause and effect, other than those that join them, give a reason,
/// or label the sentence.
fn left_out(sentence: &str, marked: &Conditional) -> Option<String> {
    const JOINING: &str = list!(
        MOMENT_CUES,
        PERIOD_CUES,
        CIRCUMSTANCE_CUES,
        CONJUNCTIONS,
        RELATIVE_PRONOUNS,
        ARTICLES,
        UNIVERSALS,
        "wherever cases of as so providing only then either both except also it is any holds hold \
         occurs are true these conditions met exactly however immediately they iff depending based according under by"
    );
    const REASONS: [&str; 12] = [
        "so that",
        "so as",
        "in order",
        "because",
        "since",
        "to ",
        "e g",
        "see ",
        "thus ",
        "ensuring ",
        "for example ",
        "rather than ",
    ];
    let has_otherwise = marked.effects.iter().any(|effect| effect.otherwise);
    let is_joining = |word: &String| {
        is_one_of(word, JOINING) || has_otherwise && is_one_of(word, list!(ELSE_WORDS, "not other"))
    };
    // Each marked byte becomes a line break, so each line is a stretch outside all events.
    let unmarked = marks::unmarked(sentence, marked);
    // A number in brackets, or a word that only links the sentence to the one before, says nothing.
    let opening = regex!(
        r"^(?:`?[(\[][A-Z][A-Za-z-]*[0-9][A-Za-z0-9.]*[)\]]`? *)?(?:(?i-u:similarly|likewise|additionally|furthermore|moreover|finally|therefore|thus|in (?:addition|particular)|for (?:example|instance)|as such|note that),? )?"
    );
    let unmarked = opening.replace(&unmarked, "");
    let is_lost = |stretch: &&str| {
        let plain = words(stretch).collect::<Vec<_>>().join(" ");
        let is_reason = REASONS.iter().any(|reason| plain.starts_with(reason));
        // A label is one opening word with a colon, such as "Note:", and that word is not lost.
        let is_label = unmarked.starts_with(*stretch)
            && stretch.split_once(':').is_some_and(|(label, _)| !label.trim().contains(' '));
        let telling =
            words(stretch).filter(|word| !is_joining(word) && word.contains(char::is_alphabetic));
        // A rule word among a reason's last two words is taken for the cue of the next cause.
        let hides_rule = mentions(stretch, BINDING_MODALS)
            || is_reason && plain.split(' ').rev().skip(2).any(|word| is_one_of(word, RULE_WORDS));
        hides_rule || !is_reason && telling.count() > usize::from(is_label)
    };
    let lost = one_line(unmarked.split('\n').find(is_lost)?);
    let without_cue = match lost.rsplit_once(' ') {
        Some((start, last)) if is_one_of(last, RULE_WORDS) => start,
        _ => &lost,
    };
    let lost = shortened(without_cue.trim_matches([',', '.', ';', ' ']), 60);
    Some(format!("\"{lost}\" is in no cause or effect"))
}

/// Looks for an "if" or the like within a cause or an effect.
fn hidden_condition(sentence: &str, marked: &Conditional) -> Option<String> {
    let mut inside = marks::spans(marked).flat_map(|span| words(&sentence[span.clone()]));
    let cue = inside.find(|word| is_one_of(word, RULE_WORDS))?;
    Some(format!("a cause or effect has a \"{cue}\" in it, which may be one more condition"))
}

/// Looks for a word of logic in quotes or backticks, which the model takes for a name.
fn quoted_logic(sentence: &str) -> Option<String> {
    let logic = regex_with!(r#"(?i)[`"]((?:{} )?not|and|or|never|unless)[`"]"#, OBLIGATION_MODALS);
    let word = &logic.captures(sentence)?[1];
    Some(format!("the quoted \"{word}\" is taken for a name, not for logic"))
}

/// Looks for a cause between two effects, which is seldom meant for both.
fn second_rule(marked: &Conditional) -> Option<String> {
    let place = |event: &Event| event.predicate.last().map(|span| span.start);
    // An "otherwise" after the cause is a part of the same rule.
    let effects = || marked.effects.iter().filter(|effect| !effect.otherwise).filter_map(place);
    let between = effects().min()?..effects().max()?;
    let is_between = marked.causes.iter().filter_map(place).any(|cause| between.contains(&cause));
    is_between.then(|| "it may hold a second rule; give each rule a sentence of its own".to_owned())
}

/// Looks for the likes of "all doors are not closed".
fn negated_universal(sentence: &str, marked: &Conditional) -> Option<String> {
    let negated = marks::events(marked).filter(|event| marks::negates_verb(event));
    let mut openings =
        negated.filter_map(|event| words(&sentence[event.variable[0].clone()]).next());
    let word = openings.find(|word| is_one_of(word, list!(UNIVERSALS, "both")))?;
    Some(format!("\"{word} … not\" can mean none or not all"))
}

/// Looks for a predicate whose pieces have a reason between them.
fn split_by_reason(sentence: &str, marked: &Conditional) -> Option<String> {
    let pieces = marks::events(marked).flat_map(|event| event.predicate.windows(2));
    let mut gaps = pieces.map(|pair| &sentence[pair[0].end..pair[1].start]);
    let is_split = gaps.any(|gap| opens_with(gap, "so because since"));
    is_split.then(|| "a cause or effect has words of a reason in it".to_owned())
}

/// Looks for an object that two verbs share. Only the meaning tells "zip and send the log" from
/// "stop and log the time".
fn shared_object(sentence: &str, marked: &Conditional) -> Option<String> {
    let object = marked.effects.windows(2).find_map(|pair| {
        let (piece, next) = (pair[0].predicate.last()?, pair[1].predicate.last()?);
        // The first effect ends in a piece that is also the end of the second one's predicate.
        let is_shared = piece.end == next.end && piece.start > next.start;
        (is_shared && pair[0].variable == pair[1].variable).then(|| &sentence[piece.clone()])
    })?;
    Some(format!("\"{}\" may belong to the last verb alone", shortened(object, 60)))
}

/// Looks for a verb that is taken for the object of its neighbour, as "beep" is in "shows beep".
fn borrowed_verb(sentence: &str, marked: &Conditional) -> Option<String> {
    let word = marked.effects.windows(2).find_map(|pair| {
        let ([.., verb, object], [.., same_verb, own]) =
            (&pair[0].predicate[..], &pair[1].predicate[..])
        else {
            return None;
        };
        let (shared, own) = (words(&sentence[verb.clone()]).last()?, &sentence[own.clone()]);
        let is_bare = english::is_base(own) && opens_with(&sentence[object.clone()], ARTICLES);
        let is_verb = is_bare || english::is_never_a_noun(own.split(' ').next()?);
        (verb == same_verb && english::is_base(&english::lemma(&shared)) && is_verb).then_some(own)
    })?;
    Some(format!("\"{}\" may be a verb of its own", shortened(word, 60)))
}

/// Looks for a cause such as "if supplied", which gets the subject of the effect although it may be
/// said of something else. That is likely if the subject acts, or if an object stands nearer.
fn unclear_ellipsis(sentence: &str, marked: &Conditional) -> Option<String> {
    const ABSENT: &str = "absent missing omitted unspecified unset empty true false";
    const DESCRIBING: &str =
        "be contain have include match equal specify indicate take default override";
    let cause = marked.causes.first().filter(|cause| cause.variable.is_empty())?;
    let (state, effect) = (cause.predicate.first()?, marked.effects.first()?);
    let word = words(&sentence[state.clone()]).find(|word| !english::is_adverb(word))?;
    let demand =
        Vec::from_iter(effect.predicate.iter().map(|span| &sentence[span.clone()])).join(" ");
    let describes =
        words(&demand).take(3).any(|word| is_one_of(&english::lemma(&word), DESCRIBING));
    let follows_object =
        state.start > effect.predicate.last()?.start && mentions(&demand, ARTICLES);
    let is_of_data = english::is_existential(&format!("is {word}")) || is_one_of(&word, ABSENT);
    (is_of_data && (!describes || follows_object))
        .then(|| format!("it does not say what is \"{word}\""))
}
