//! Looks up the names of a condition, checks its types, and makes a term of it.

use super::comparisons::wording;
use super::declarations::Declared;
use super::faults::{Faults, fault};
use super::syntax::{Claim, ClaimKind, Operand, OperandKind};
use crate::expression::{Operator, Term, Value};
use crate::pickles::specification::{Condition, Extent, Pivot, Symbol};
use crate::pickles::variables::{Shape, Type};
use crate::solver::Domain;
use crate::text::{one_line, suggestion};

/// The most comparisons that one step may unfold into, over all elements of its arrays.
const MOST_COMPARISONS: usize = 5000;

/// A variable, an attribute or an element.
#[derive(Clone, Copy)]
struct Place<'a> {
    shape: &'a Shape,
    slot: usize,
    is_stored: bool,
}

#[derive(Clone)]
enum Meant<'a> {
    Place(Place<'a>),
    Number(Condition),
    /// Its type depends on what it is compared with.
    Text(String),
}

/// How the part at hand lies in the whole condition.
#[derive(Clone, Copy, Default)]
struct Context {
    is_optional: bool,
    is_counted: bool,
    is_in_element: bool,
    is_repeat: bool,
}

/// Where a method returns `None`, a fault has been recorded.
pub struct Meaning<'a, 'f> {
    source: &'a str,
    declared: &'a Declared,
    faults: &'a mut Faults<'f>,
    /// What stands for each slot before the step, and in it.
    symbols: [&'a [Symbol]; 2],
    /// The structures and elements that the part at hand is about, the innermost last.
    scopes: Vec<Place<'a>>,
    context: Context,
    comparisons: usize,
    /// The slots of the comparison at hand, and the most decimals of its fixed numbers.
    compared: (Vec<usize>, u32),
    pub found: Found,
}

#[derive(Default)]
pub struct Found {
    pub mentions: Vec<(Extent, Symbol)>,
    pub pivots: Vec<Pivot>,
    /// Slots, each with the decimals of a number that it is compared with.
    pub digits: Vec<(usize, u32)>,
}

impl<'a, 'f> Meaning<'a, 'f> {
    pub fn new(
        source: &'a str,
        declared: &'a Declared,
        symbols: [&'a [Symbol]; 2],
        faults: &'a mut Faults<'f>,
    ) -> Self {
        let (scopes, context, compared, found) = Default::default();
        Self { source, declared, faults, symbols, scopes, context, comparisons: 0, compared, found }
    }

    fn fail<T>(
        &mut self,
        extent: &Extent,
        message: String,
        remedy: impl Into<String>,
    ) -> Option<T> {
        self.faults.add(fault(extent, message, remedy));
        None
    }

    fn words(&self, operand: &Operand) -> String {
        one_line(&self.source[operand.extent.clone()])
    }

    fn within<T>(
        &mut self,
        context: Context,
        scope: Option<Place<'a>>,
        read: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let (outer, depth) = (std::mem::replace(&mut self.context, context), self.scopes.len());
        self.scopes.extend(scope);
        let result = read(self);
        self.context = outer;
        self.scopes.truncate(depth);
        result
    }

    pub fn condition(&mut self, claim: &Claim) -> Option<Condition> {
        self.comparisons += 1;
        if self.comparisons > MOST_COMPARISONS {
            let message =
                format!("this step unfolds into more than {MOST_COMPARISONS} comparisons");
            let is_first = self.comparisons == MOST_COMPARISONS + 1;
            return is_first
                .then(|| self.fail(&claim.extent, message, "allow its arrays fewer elements"))?;
        }
        // Each part is read, so that each of its faults is found.
        let each = |own: &mut Self, parts: &[Claim]| {
            let parts: Vec<_> = parts.iter().map(|part| own.condition(part)).collect();
            parts.into_iter().collect::<Option<Vec<_>>>()
        };
        match &claim.kind {
            ClaimKind::All(parts) => each(self, parts).map(Term::all),
            ClaimKind::Any(parts) => {
                let context = Context { is_optional: true, ..self.context };
                self.within(context, None, |own| each(own, parts)).map(Term::any)
            }
            ClaimKind::Comparison(left, operator, right) => {
                let condition = self.comparison(left, *operator, right)?;
                let words =
                    format!("{} {} {}", self.words(left), wording(*operator), self.words(right));
                Some(self.pivot(condition, words))
            }
            ClaimKind::Membership(value, is_member, array) => {
                let element = Operand { kind: OperandKind::Element, extent: array.extent.clone() };
                let sought = self.meant(value, None)?;
                let equal = self.elements(array, &mut |own| {
                    let meant = own.meant(&element, None)?;
                    own.compare((value, sought.clone()), Operator::Equal, (&element, meant))
                })?;
                let member = Term::any(equal.into_iter().map(Term::all));
                Some(if *is_member { member } else { member.negated() })
            }
            ClaimKind::Attributes(subject, inner) => {
                let place = self.place(subject, "a structure")?;
                self.within(self.context, Some(place), |own| own.condition(inner))
            }
            ClaimKind::Elements(array, limits, inner) => {
                self.count(array, limits, inner.as_deref())
            }
        }
    }

    fn pivot(&mut self, condition: Condition, words: String) -> Condition {
        let Context { is_optional, is_counted, is_repeat, .. } = self.context;
        if !is_repeat {
            self.found.pivots.push(Pivot {
                condition: condition.clone(),
                words,
                is_optional,
                is_counted,
            });
        }
        condition
    }

    fn count(
        &mut self,
        array: &Operand,
        limits: &[(Operator, Operand)],
        inner: Option<&Claim>,
    ) -> Option<Condition> {
        let name = self.words(array);
        let (count, noun) = match inner {
            None => (self.place(array, "an array").map(|own| self.term(own))?, "the length"),
            Some(inner) => {
                let mut context = self.context;
                context.is_optional |= !limits.is_empty();
                context.is_counted |= limits.iter().any(|own| own.0 != Operator::AtLeast);
                let elements = self.within(context, None, |own| {
                    own.elements(array, &mut |own| own.condition(inner))
                })?;
                if limits.is_empty() {
                    return Some(Term::all(
                        elements.into_iter().map(|[is_there, fits]| is_there.implies(fits)),
                    ));
                }
                let fitting: Vec<_> = elements.into_iter().map(Term::all).collect();
                if let [_, .., last] = &fitting[..] {
                    let words = format!("the last possible element of {name}");
                    self.within(Context { is_counted: false, ..context }, None, |own| {
                        own.pivot(last.clone(), words)
                    });
                }
                (Term::count(fitting), "the count of fitting elements")
            }
        };
        let limit = |(operator, limit): &(Operator, Operand)| {
            let words = format!("{noun} of {name} {} {}", wording(*operator), self.words(limit));
            let condition = Term::binary(*operator, count.clone(), self.number(limit)?);
            Some(self.pivot(condition, words))
        };
        limits.iter().map(limit).collect::<Option<Vec<_>>>().map(Term::all)
    }

    /// For each place in the array, that an element is there, and what `read` says of it.
    fn elements(
        &mut self,
        array: &Operand,
        read: &mut dyn FnMut(&mut Self) -> Option<Condition>,
    ) -> Option<Vec<[Condition; 2]>> {
        let array = self.place(array, "an array")?;
        let places = Self::places(array, self.term(array));
        let each = |(at, (is_there, element))| {
            let context = Context {
                is_in_element: true,
                is_repeat: self.context.is_repeat || at > 0,
                ..self.context
            };
            Some([is_there, self.within(context, Some(element), &mut *read)?])
        };
        places.enumerate().map(each).collect()
    }

    fn places(
        array: Place<'a>,
        length: Condition,
    ) -> impl Iterator<Item = (Condition, Place<'a>)> + use<'a> {
        let (most, shape) = if let Shape::Array(most, own) = array.shape {
            (*most, &**own)
        } else {
            (0, array.shape)
        };
        (0..most).map(move |at| {
            let is_there =
                Term::binary(Operator::Greater, length.clone(), Value::integer(at as i64).into());
            (is_there, Place { shape, slot: array.slot + 1 + at * shape.size(), ..array })
        })
    }

    fn comparison(
        &mut self,
        left: &Operand,
        operator: Operator,
        right: &Operand,
    ) -> Option<Condition> {
        self.compared = Default::default();
        let one = self.meant(left, None);
        let other = self.meant(right, one.as_ref().and_then(Meant::place));
        self.compare((left, one?), operator, (right, other?))
    }

    fn compare(
        &mut self,
        (left, one): (&Operand, Meant<'a>),
        operator: Operator,
        (right, other): (&Operand, Meant<'a>),
    ) -> Option<Condition> {
        let extent =
            left.extent.start.min(right.extent.start)..left.extent.end.max(right.extent.end);
        let (slots, digits) = std::mem::take(&mut self.compared);
        self.found.digits.extend(slots.into_iter().map(|slot| (slot, digits)));
        if let (Some(one), Some(other)) = (self.as_number(&one), self.as_number(&other)) {
            return Some(Term::binary(operator, one, other));
        }
        let equal = match (&one, &other) {
            (Meant::Place(one), Meant::Place(other)) if one.shape == other.shape => {
                self.equal(*one, *other)
            }
            (Meant::Place(place), Meant::Text(text)) if place.is_worded() => {
                self.term(*place).equals(self.value(*place, text, right)?)
            }
            (Meant::Text(text), Meant::Place(place)) if place.is_worded() => {
                self.term(*place).equals(self.value(*place, text, left)?)
            }
            _ => {
                let [left, right] = [left, right].map(|own| self.words(own));
                let message = format!(
                    "{left} is {}, and cannot be compared with {right}, which is {}",
                    one.noun(),
                    other.noun()
                );
                return self.fail(
                    &extent,
                    message,
                    "compare values of one type; a name takes double quotes",
                );
            }
        };
        match operator {
            Operator::Equal => Some(equal),
            Operator::Unequal => Some(equal.negated()),
            _ => self.fail(
                &extent,
                format!("{} is {}, which has no order", self.words(left), one.noun()),
                "use `equal to`, `not equal to` or `in`",
            ),
        }
    }

    /// Of two places of one shape.
    fn equal(&self, one: Place<'a>, other: Place<'a>) -> Condition {
        let same = self.term(one).equals(self.term(other));
        match one.shape {
            Shape::Plain(_) => same,
            Shape::Structure(_) => Term::all(one.shape.attributes().map(|(_, shape, at)| {
                self.equal(
                    Place { shape, slot: one.slot + at, ..one },
                    Place { shape, slot: other.slot + at, ..other },
                )
            })),
            Shape::Array(..) => {
                let pairs =
                    Self::places(one, self.term(one)).zip(Self::places(other, self.term(other)));
                let elements = pairs
                    .map(|((is_there, one), (_, other))| is_there.implies(self.equal(one, other)));
                Term::all([same].into_iter().chain(elements))
            }
        }
    }

    fn value(&mut self, place: Place, text: &str, operand: &Operand) -> Option<Value> {
        let slot = &self.declared.slots[place.slot];
        if let (Type::Boolean, Ok(truth)) = (slot.kind, text.to_lowercase().parse()) {
            return Some(Value::Bool(truth));
        } else if slot.domain.contains(&Value::Text(text.into())) {
            return Some(Value::Text(text.into()));
        }
        let values: Vec<_> = if let Domain::Values(own) = &slot.domain {
            own.iter().map(Value::to_string).collect()
        } else {
            Vec::new()
        };
        let remedy = format!(
            "{}take one of {}",
            suggestion(text, values.iter().map(String::as_str)),
            slot.range()
        );
        self.fail(&operand.extent, format!("'{text}' is not a value of {}", slot.name), remedy)
    }

    /// Beside a string, whatever is no variable is a string.
    fn meant(&mut self, operand: &Operand, beside: Option<Place>) -> Option<Meant<'a>> {
        let wants_text = beside.is_some_and(|own| *own.shape == Shape::Plain(Type::String));
        match &operand.kind {
            OperandKind::Text(text) => Some(Meant::Text((*text).to_owned())),
            OperandKind::Number(..) if wants_text => Some(Meant::Text(self.words(operand))),
            OperandKind::Number(value, digits) => {
                self.compared.1 = self.compared.1.max(*digits);
                Some(Meant::Number(value.clone().into()))
            }
            OperandKind::Arithmetic(operator, sides) => {
                let [left, right] = sides.each_ref().map(|side| self.number(side));
                let term = Term::binary(*operator, left?, right?);
                match &term {
                    Term::Binary(Operator::Divide, sides)
                        if sides[1].value(&|_| None) == Ok(Value::integer(0)) =>
                    {
                        self.fail(
                            &operand.extent,
                            "this divides by zero".to_owned(),
                            "mend the divisor",
                        )
                    }
                    _ => Some(Meant::Number(term)),
                }
            }
            OperandKind::Element => {
                self.scopes.last().copied().map(|own| self.mention(own, operand))
            }
            &OperandKind::Name { name, is_stored } => {
                match self.known().find(|own| own.0 == name) {
                    Some((_, place)) => Some(self.mention(
                        Place { is_stored: is_stored || place.is_stored, ..place },
                        operand,
                    )),
                    None if beside.is_some_and(|own| {
                        self.declared.slots[own.slot].domain.contains(&Value::Text(name.into()))
                    }) =>
                    {
                        Some(Meant::Text(name.to_owned()))
                    }
                    None => {
                        let known: Vec<_> = self.known().map(|own| own.0).collect();
                        self.declared.refuse(name, &operand.extent, known, self.faults);
                        None
                    }
                }
            }
        }
    }

    /// The names that mean something here, the nearest first.
    fn known(&self) -> impl Iterator<Item = (&'a str, Place<'a>)> + use<'a> {
        let attributes = self.scopes.clone().into_iter().rev().flat_map(|owner| {
            owner.shape.attributes().map(move |(name, shape, at)| {
                (name, Place { shape, slot: owner.slot + at, ..owner })
            })
        });
        let variables = self.declared.variables.iter();
        attributes.chain(variables.map(|own| {
            (own.name.as_str(), Place { shape: &own.shape, slot: own.slot, is_stored: false })
        }))
    }

    fn mention(&mut self, place: Place<'a>, operand: &Operand) -> Meant<'a> {
        let slot = &self.declared.slots[place.slot];
        if slot.domain.single().is_some() {
            self.compared.1 = self.compared.1.max(slot.digits);
        }
        self.compared.0.push(place.slot);
        let is_alone = |own: &Place| {
            !self.context.is_in_element
                || self.declared.variables.iter().any(|v| v.slot == own.slot)
        };
        if matches!(place.shape, Shape::Plain(_)) && is_alone(&place) {
            self.found.mentions.push((
                operand.extent.clone(),
                self.symbols[usize::from(!place.is_stored)][place.slot],
            ));
        }
        Meant::Place(place)
    }

    fn place(&mut self, operand: &Operand, noun: &str) -> Option<Place<'a>> {
        let meant = self.meant(operand, None)?;
        meant.place().filter(|_| meant.noun() == noun).or_else(|| {
            self.fail(
                &operand.extent,
                format!("{} is {}, not {noun}", self.words(operand), meant.noun()),
                "mend the condition or the declaration",
            )
        })
    }

    fn number(&mut self, operand: &Operand) -> Option<Condition> {
        let meant = self.meant(operand, None)?;
        self.as_number(&meant).or_else(|| {
            self.fail(
                &operand.extent,
                format!("{} is {}, not a number", self.words(operand), meant.noun()),
                "calculate with integers and decimals",
            )
        })
    }

    fn as_number(&self, meant: &Meant) -> Option<Condition> {
        match meant {
            Meant::Number(term) => Some(term.clone()),
            Meant::Place(place @ Place { shape: Shape::Plain(kind), .. }) if kind.is_number() => {
                Some(self.term(*place))
            }
            _ => None,
        }
    }

    /// For its first slot.
    fn term(&self, place: Place) -> Condition {
        match (
            self.symbols[usize::from(!place.is_stored)][place.slot],
            self.declared.slots[place.slot].domain.single(),
        ) {
            (Symbol::State(_), Some(constant)) => constant.into(),
            (symbol, _) => Term::Var(symbol),
        }
    }
}

impl Place<'_> {
    fn is_worded(&self) -> bool {
        matches!(self.shape, Shape::Plain(Type::Boolean | Type::String))
    }
}

impl<'a> Meant<'a> {
    fn place(&self) -> Option<Place<'a>> {
        if let Self::Place(place) = self { Some(*place) } else { None }
    }

    fn noun(&self) -> &'static str {
        match self {
            Self::Place(place) => place.shape.noun(),
            Self::Number(_) => "a number",
            Self::Text(text) if text.to_lowercase().parse::<bool>().is_ok() => "a boolean",
            Self::Text(_) => "a string",
        }
    }
}

impl Declared {
    /// Records that a name is none of those that are known.
    pub fn refuse(&self, name: &str, extent: &Extent, known: Vec<&str>, faults: &mut Faults) {
        let remedy = match self.attributes.contains(name) {
            true => "name an attribute below `has attributes such that:`".to_owned(),
            false => suggestion(name, known) + "declare it under Variable Settings",
        };
        if !self.broken.contains(name) {
            faults.add(fault(extent, format!("\"{name}\" is not declared"), remedy));
        }
    }
}
