//! Values beside those of a case at which the requirements demand the same.
//!
//! A case for "above 2 GB" has 3 GB, which a system that drops the fraction passes, and one for
//! "2 or more" has 2, which `== 2` passes. Only the system knows whether it has 2.1 GB or a
//! negative total, so these values are probed and are no cases.

use crate::conditionals::vocabulary::{Atom, Kind, Variable, written};
use crate::expression::{Number, Operator, is_decimal, wide};
use crate::plan::{FurtherValue, Parameter};
use crate::text::{mentions, quoted};

/// For a step that sets the variable to `value`, so that `atom` decides its case.
pub fn beside(
    variable: &Variable,
    atom: &Atom,
    value: Number,
    step: &Parameter,
) -> Vec<FurtherValue> {
    let Kind::Quantity { step: declared_step, range, .. } = variable.kind else {
        return Vec::new();
    };
    let (unit, zero) = (declared_step.unwrap_or(atom.unit), Number::from(0));
    let name = step.before.trim_end_matches([' ', '$', '€', '£']).trim_end_matches(" is");
    let further = |other: Number, cast: Option<Number>, setting: String| {
        let is_fair =
            variable.admits(other) && is_decimal(&wide(other)) && is_alike(variable, value, other);
        is_fair.then(|| FurtherValue {
            text: step.with(&written(other)),
            when_cast: cast.map(|cast| step.with(&written(cast))),
            declaration: format!("variable.{}.{setting}", quoted(name)),
        })
    };
    let any_range = || "range = [LOW, HIGH]".to_owned();
    if atom.operator == Operator::Equal {
        let is_count = !variable.is_measured && !step.after.is_empty()
            || mentions(name, "count number length size");
        let may_be_negative = atom.value == zero && value > zero && !is_count;
        return further(-value, Some(zero), any_range())
            .filter(|_| may_be_negative)
            .into_iter()
            .collect();
    }
    let is_upwards =
        atom.holds_at(value) == matches!(atom.operator, Operator::Greater | Operator::AtLeast);
    let away = if is_upwards { unit } else { -unit };
    let nearer =
        (value != atom.value && variable.is_measured && declared_step.is_none()).then(|| {
            further(atom.value + away / 10, Some(atom.value), format!("step = {}", written(unit)))
        });
    // Without a range, it stays on its side of zero, and a share stays within 100 %.
    let farther = value + away;
    let is_usual =
        (farther >= zero || value < zero) && !(step.after.contains('%') && farther > 100.into());
    let farther = (range.is_some() || is_usual).then(|| further(farther, None, any_range()));
    [nearer, farther].into_iter().flatten().flatten().collect()
}

/// Whether no comparison in any rule tells the two values apart.
fn is_alike(variable: &Variable, first: Number, second: Number) -> bool {
    variable.boundaries.range(first.min(second)..=first.max(second)).all(|(boundary, operators)| {
        let holds = |operator: Operator, value: Number| operator.accepts(value.cmp(boundary));
        operators.iter().all(|&operator| holds(operator, first) == holds(operator, second))
    })
}
