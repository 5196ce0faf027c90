//! Puts each rule together from its causes and its effects.

use super::causes::ConditionReader;
use super::effects::EffectReader;
use super::survey::Survey;
use crate::logic::expression::Expr;
use crate::requirement::Requirement;
use crate::support::text::mentions;
use crate::techniques::conditionals::joining::Joined;
use crate::techniques::conditionals::place::Place;
use crate::techniques::conditionals::played::rule::{Atom, Kind, Rule, Thing};
use crate::techniques::conditionals::played::things::Things;
use crate::techniques::conditionals::reading::Arrow;
use crate::techniques::conditionals::sentences::Sentence;
use crate::techniques::conditionals::settings::Settings;

/// Returns the things and the rules. Each rule comes with the position of the joined one that it is from.
pub fn build(
    joined: &[&Joined],
    requirements: &[Requirement],
    sentences: &[Vec<Sentence>],
    settings: &Settings,
) -> (Things, Vec<(usize, Rule)>) {
    let mut survey = Survey::of(joined, requirements, settings);
    let mut rules = Vec::new();
    for (position, &rule) in joined.iter().enumerate() {
        let Place { requirement, sentence } = rule.place;
        let text = sentences[requirement][sentence].statement.text().to_lowercase();
        let Requirement { id, document, .. } = &requirements[requirement];
        for (effects, is_else) in [(&rule.then, false), (&rule.otherwise, true)] {
            if effects.is_empty() {
                continue;
            }
            let mut reader = ConditionReader::new(
                &mut survey,
                document,
                rule.is_played,
                mentions(&text, "unless except"),
            );
            let mut condition = reader.condition(&rule.condition);
            if is_else {
                condition = contrary(&condition);
            }
            let mut effect_reader =
                EffectReader { reader, condition, is_advice: rule.is_advice, id, settings };
            let effects = effects.iter().map(|effect| effect_reader.effect(effect)).collect();
            let EffectReader {
                reader: ConditionReader { timers, counts, is_beyond_model, .. },
                condition,
                ..
            } = effect_reader;
            let kind = match condition.evaluate(&|atom| is_momentary(atom).then_some(false)) {
                Some(false) => Kind::Triggered,
                // A deadline that passes is one moment, whichever word stands before the rest.
                _ if !timers.is_empty() && rule.otherwise.is_empty() => Kind::Standing,
                _ if mentions(&text, "while whilst")
                    || text.contains("as long as")
                    || !rule.otherwise.is_empty() =>
                {
                    Kind::While
                }
                _ => Kind::Standing,
            };
            let (id, only_permits) =
                (id.clone(), is_beyond_model || rule.arrow == Arrow::OnlyIf && !is_else);
            rules.push((
                position,
                Rule {
                    id,
                    place: rule.place,
                    condition,
                    timers,
                    counts,
                    effects,
                    kind,
                    only_permits,
                },
            ));
        }
    }
    let mut namer = survey.namer;
    namer.tie_answers();
    namer.tie_counters();
    namer.add_invariants(sentences);
    namer.add_constraints(settings);
    let mut things = namer.things;
    for thing in Vec::from_iter(rules.iter().flat_map(|(_, rule)| rule.read(&things))) {
        match thing {
            Thing::Variable(variable) => things.variables[variable].is_read = true,
            Thing::Quantity(quantity) => things.quantities[quantity].is_read = true,
        }
    }
    (things, rules)
}

/// Says whether an atom holds only at a moment.
fn is_momentary(atom: &Atom) -> bool {
    matches!(atom, Atom::Happens(_) | Atom::Becomes(_) | Atom::Count(_))
}

/// Returns the condition of an "otherwise", in which the same events happen and the rest does not hold.
fn contrary(condition: &Expr<Atom>) -> Expr<Atom> {
    let is_event =
        |part: &&Expr<Atom>| matches!(part, Expr::Var(Atom::Happens(_) | Atom::Becomes(_)));
    let parts =
        if let Expr::And(parts) = condition { &parts[..] } else { std::slice::from_ref(condition) };
    let (events, rest): (Vec<_>, Vec<_>) = parts.iter().partition(is_event);
    let denied = Expr::all(rest.into_iter().cloned()).negated();
    Expr::all(events.into_iter().cloned().chain([denied]))
}
