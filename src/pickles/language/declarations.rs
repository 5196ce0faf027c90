//! The Variable Settings.

use std::collections::HashSet;
use std::ops::Bound;

use super::faults::{Faults, Parsed, fault};
use super::operands::number;
use super::tokens::{Cursor, Kind, Token};
use crate::expression::Value;
use crate::pickles::specification::Extent;
use crate::pickles::variables::{Shape, Slot, Type, Variable};
use crate::solver::{Budget, Domain, Problem};
use crate::text::{one_line, squashed, suggestion};

const MOST_ELEMENTS: usize = 100;
const MOST_SLOTS: usize = 2000;
const INITIAL: &str = "and initial value|with initial value|, initial value|initial value";

#[derive(Default)]
pub struct Declared {
    pub variables: Vec<Variable>,
    pub slots: Vec<Slot>,
    pub attributes: HashSet<String>,
    /// Names whose declaration has a fault. Their uses are no further faults.
    pub broken: HashSet<String>,
    /// As in the paper's dialect, round brackets include their ends.
    pub closes_ranges: bool,
}

struct Reader<'a, 'f> {
    declared: Declared,
    faults: &'a mut Faults<'f>,
    /// The same as `closes_ranges`, for the declaration at hand.
    closes_range: bool,
}

type Laid = (Shape, Vec<Slot>);

pub fn read(source: &str, tokens: &[Token], faults: &mut Faults) -> Declared {
    let mut reader = Reader { declared: Declared::default(), faults, closes_range: false };
    let mut cursor = Cursor::new(source, tokens);
    while cursor.peek().is_some() {
        reader.closes_range = false;
        let Some((name, (shape, slots))) = reader.declaration(&mut cursor, "") else { continue };
        let declared = &mut reader.declared;
        // A step may name a variable in any letter case.
        if declared.variables.iter().any(|own| squashed(&own.name) == squashed(name.text)) {
            let message = format!("\"{}\" is declared twice", name.text);
            reader.faults.add(fault(&name.extent, message, "rename or delete one of them"));
        } else if declared.slots.len() + slots.len() > MOST_SLOTS {
            reader.faults.add(too_large(&name.extent));
            declared.broken.extend(tokens.iter().map(|own| own.text.to_owned()));
            break;
        } else {
            let (name, slot) = (name.text.to_owned(), declared.slots.len());
            declared.variables.push(Variable { name, shape, slot });
            declared.slots.extend(slots);
        }
    }
    reader.declared
}

fn too_large(extent: &Extent) -> super::faults::Fault {
    let message = format!("the variables hold more than {MOST_SLOTS} values");
    fault(extent, message, "allow fewer elements, or split the file")
}

impl Reader<'_, '_> {
    /// After a fault, it goes on to the next declaration that is not a part of this one.
    fn declaration<'t>(
        &mut self,
        cursor: &mut Cursor<'t>,
        owner: &str,
    ) -> Option<(&'t Token<'t>, Laid)> {
        let first = cursor.peek()?;
        let parsed = cursor.nested(|cursor| {
            let name = cursor
                .take(Kind::Name)
                .ok_or_else(|| cursor.expected("a name in double quotes"))?;
            cursor.expect("is")?;
            let laid = self.shape(cursor, &format!("\"{}\"{owner}", name.text), first.indent)?;
            cursor.eat(".|,|;|and");
            match cursor.peek().is_none_or(|own| own.starts_line) {
                true => Ok(laid),
                false => {
                    Err(cursor.expected("`with range`, `and initial value` or the end of the line"))
                }
            }
        });
        let laid = self.faults.take(parsed);
        if laid.is_none() {
            self.declared.broken.insert(first.text.to_owned());
            let is_its = |own: &Token| {
                !own.starts_line || own.indent > first.indent || own.extent == first.extent
            };
            while cursor.take_if(is_its).is_some() {}
        }
        Some((first, laid?))
    }

    fn shape(&mut self, cursor: &mut Cursor, name: &str, indent: usize) -> Parsed<Laid> {
        let is_constant = cursor.eat("the constant|the");
        cursor.eat("an|a");
        if cursor.eat("variable of type|of type") {
            (self.closes_range, self.declared.closes_ranges) = (true, true);
        }
        let types = [
            ("boolean", Type::Boolean),
            ("string", Type::String),
            ("integer", Type::Integer),
            ("decimal", Type::Decimal),
        ];
        if let Some((_, kind)) = types.into_iter().find(|(word, _)| cursor.eat(word)) {
            Ok((Shape::Plain(kind), vec![self.slot(cursor, name, kind, is_constant)?]))
        } else if cursor.eat("structure") {
            self.structure(cursor, name, indent)
        } else if cursor.eat("array") {
            cursor.nested(|cursor| self.array(cursor, name, indent))
        } else {
            Err(cursor.expected("a type: boolean, string, integer, decimal, structure or array"))
        }
    }

    fn slot(
        &mut self,
        cursor: &mut Cursor,
        name: &str,
        kind: Type,
        is_constant: bool,
    ) -> Parsed<Slot> {
        let (start, mut digits) = (cursor.start(), u32::from(kind == Type::Decimal));
        let unbounded = (Bound::Unbounded, Bound::Unbounded);
        let domain = match kind {
            _ if is_constant => Domain::only(self.value(cursor, kind, &mut digits)?),
            _ if cursor.eat("with range") => self.range(cursor, kind, &mut digits)?,
            Type::Boolean => Domain::booleans(),
            Type::Integer => Domain::Integers(unbounded),
            Type::Decimal => Domain::Decimals(unbounded, 1.into()),
            Type::String => return Err(cursor.expected("its values, as in `with range {on, off}`")),
        };
        let (name, simplest) = (name.to_owned(), Value::Bool(false));
        let mut slot = Slot { name, kind, initial: domain.single(), domain, simplest, digits: 0 };
        slot.refine(digits);
        let alone = Problem { domains: vec![slot.domain.clone()], conditions: Vec::new() };
        let Some(mut solution) = alone.solve(&[], &mut Budget::ample()).solution() else {
            let remedy = "put the lower end first; round brackets leave their end out";
            return Err(fault(
                &(start..cursor.end),
                format!("the range of {} is empty", slot.name),
                remedy,
            ));
        };
        slot.simplest = solution.remove(0);
        let mut ahead = *cursor;
        if ahead.eat(INITIAL) && !ahead.sees("[|{") {
            *cursor = ahead;
            self.initial(cursor, &mut slot)?;
        }
        Ok(slot)
    }

    fn initial(&mut self, cursor: &mut Cursor, slot: &mut Slot) -> Parsed<()> {
        let (start, mut digits) = (cursor.start(), 0);
        let value = self.value(cursor, slot.kind, &mut digits)?;
        if !slot.domain.contains(&value) {
            let message = format!("the initial value of {} is outside its range", slot.name);
            self.faults.add(fault(
                &(start..cursor.end),
                message,
                format!("take one of {}", slot.range()),
            ));
        }
        slot.refine(digits);
        slot.initial = Some(value);
        Ok(())
    }

    fn range(&mut self, cursor: &mut Cursor, kind: Type, digits: &mut u32) -> Parsed<Domain> {
        let start = cursor.start();
        if cursor.eat("{") {
            let mut values = indexmap::IndexSet::new();
            while !cursor.eat("}") {
                values.insert(self.value(cursor, kind, digits)?);
                if !cursor.sees("}") {
                    cursor.expect(",")?;
                }
            }
            return match values.is_empty() {
                true => Err(fault(&(start..cursor.end), "this range is empty", "list its values")),
                false => Ok(Domain::Values(values.into_iter().collect())),
            };
        }
        let opening = cursor.take_if(|own| kind.is_number() && own.is_any("[ ("));
        let wanted =
            if kind.is_number() { "a range such as [0,10] or {1, 2}" } else { "values in { }" };
        let opening = opening.ok_or_else(|| cursor.expected(wanted))?;
        let low = self.value(cursor, kind, digits)?;
        cursor.expect(",|;")?;
        let high = self.value(cursor, kind, digits)?;
        let closing =
            cursor.take_if(|own| own.is_any("] )")).ok_or_else(|| cursor.expected("`]` or `)`"))?;
        let end = |value: Value, bracket: &Token| match value.as_number() {
            Some(number) if self.closes_range || bracket.is_any("[ ]") => Bound::Included(number),
            number => number.map_or(Bound::Unbounded, Bound::Excluded),
        };
        let interval = (end(low, opening), end(high, closing));
        Ok(if kind == Type::Integer {
            Domain::Integers(interval)
        } else {
            Domain::Decimals(interval, 1.into())
        })
    }

    /// Written out, or the name of a constant. Raises `digits` to the decimals that it has.
    fn value(&self, cursor: &mut Cursor, kind: Type, digits: &mut u32) -> Parsed<Value> {
        let before = *cursor;
        let value = if let Some(name) = cursor.take(Kind::Name) {
            let named = self.declared.variables.iter().find(|own| own.name == name.text);
            let slot =
                named.filter(|own| own.shape.size() == 1).map(|own| &self.declared.slots[own.slot]);
            *digits = slot.map_or(0, |own| own.digits).max(*digits);
            slot.and_then(|own| own.domain.single()).or(Some(Value::Text(name.text.into())))
        } else if kind.is_number() {
            let (value, own) = number(cursor)?;
            *digits = own.max(*digits);
            Some(value)
        } else {
            let quoted = cursor.take(Kind::Literal).map(|own| own.text.to_owned());
            let text = quoted.or_else(|| {
                cursor.bare(|own| own.sees(",|}|]") || own.sees(INITIAL)).map(one_line)
            });
            let truth = text.as_ref().and_then(|own| own.to_lowercase().parse().ok());
            if kind == Type::Boolean {
                truth.map(Value::Bool)
            } else {
                text.map(|own| Value::Text(own.into()))
            }
        };
        let fits = |value: &Value| match value {
            Value::Bool(_) => kind == Type::Boolean,
            Value::Text(_) => kind == Type::String,
            Value::Number(own) => {
                kind == Type::Decimal || kind == Type::Integer && own.is_integer()
            }
        };
        value.filter(fits).ok_or_else(|| before.expected(Shape::Plain(kind).noun()))
    }

    fn structure(&mut self, cursor: &mut Cursor, name: &str, indent: usize) -> Parsed<Laid> {
        cursor.expect("with attributes|with attribute")?;
        let mut listed = Vec::new();
        while listed.is_empty() || cursor.eat(", and|,|and") {
            listed.push(
                cursor.take(Kind::Name).ok_or_else(|| cursor.expected("an attribute's name"))?,
            );
        }
        cursor.expect("such that :|such that")?;
        let is_inside = |cursor: &Cursor| cursor.peek().is_some_and(|own| own.indent > indent);
        let (is_indented, mut names) = (is_inside(cursor), Vec::new());
        let (mut attributes, mut slots) = (Vec::new(), Vec::new());
        while let Some(first) = cursor.peek()
            && if is_indented { is_inside(cursor) } else { names.len() < listed.len() }
        {
            if names.iter().any(|own: &&Token| squashed(own.text) == squashed(first.text)) {
                return Err(fault(
                    &first.extent,
                    "this attribute is declared twice",
                    "rename or delete it",
                ));
            }
            names.push(first);
            self.declared.attributes.insert(first.text.to_owned());
            if let Some((_, (shape, own))) = self.declaration(cursor, &format!(" of {name}")) {
                attributes.push((first.text.to_owned(), shape));
                slots.extend(own);
            }
            if slots.len() > MOST_SLOTS {
                return Err(too_large(&first.extent));
            }
        }
        self.compare(&listed, &names);
        match slots.is_empty() {
            true => Err(fault(
                &listed[0].extent,
                format!("{name} has no valid attribute"),
                "declare them below",
            )),
            false => Ok((Shape::Structure(attributes), slots)),
        }
    }

    /// A structure's first line must list the attributes that it then declares.
    fn compare(&mut self, listed: &[&Token], declared: &[&Token]) {
        let lacks = |list: &[&Token], name: &Token| list.iter().all(|own| own.text != name.text);
        let unlisted: Vec<_> = declared.iter().filter(|own| lacks(listed, own)).collect();
        let undeclared: Vec<_> = listed.iter().filter(|own| lacks(declared, own)).collect();
        for name in &undeclared {
            let near = suggestion(name.text, unlisted.iter().map(|own| own.text));
            let message = format!("the attribute \"{}\" is listed, but not declared", name.text);
            self.faults.add(fault(&name.extent, message, near + "declare it below this line"));
        }
        for name in unlisted.iter().skip(undeclared.len()) {
            let message = format!("the attribute \"{}\" is declared, but not listed", name.text);
            self.faults.add(fault(&name.extent, message, "add it after `with attributes`"));
        }
    }

    fn array(&mut self, cursor: &mut Cursor, name: &str, indent: usize) -> Parsed<Laid> {
        let start = cursor.start();
        let count = |cursor: &mut Cursor| {
            self.value(cursor, Type::Integer, &mut 0).map(|own| own.as_integer().unwrap_or(0))
        };
        let (least, most) = if cursor.eat("of at most") {
            (0, count(cursor)?)
        } else if cursor.eat("of exactly") {
            count(cursor).map(|own| (own, own))?
        } else if cursor.eat("of between") {
            (count(cursor)?, cursor.expect("and").and_then(|()| count(cursor))?)
        } else {
            return Err(cursor.expected("`of at most`, `of exactly` or `of between`"));
        };
        if least < 0 || !(least.max(1)..=MOST_ELEMENTS as i64).contains(&most) {
            let remedy = format!(
                "allow from 1 to {MOST_ELEMENTS} elements, and give the lower number first"
            );
            return Err(fault(
                &(start..cursor.end),
                format!("{name} cannot have this length"),
                remedy,
            ));
        }
        cursor.expect("elements|element")?;
        let starts_empty = cursor.eat(INITIAL) && cursor.expect("[ ]|{ }").map(|()| true)?;
        cursor.expect("where each element is")?;
        let (element, own) = self.shape(cursor, &format!("an element of {name}"), indent)?;
        if own.len() * most as usize > MOST_SLOTS {
            return Err(too_large(&(start..cursor.end)));
        }
        let domain = Domain::between(least, most);
        let mut slots = vec![Slot {
            name: format!("the length of {name}"),
            kind: Type::Integer,
            initial: domain.single(),
            domain,
            simplest: Value::integer(least),
            digits: 0,
        }];
        (0..most).for_each(|_| slots.extend_from_slice(&own));
        if starts_empty || cursor.eat(INITIAL) {
            let length =
                if starts_empty { 0 } else { self.elements(cursor, &mut slots[1..], own.len())? };
            if length < least {
                return Err(fault(
                    &(start..cursor.end),
                    "the initial value is too short",
                    "add elements",
                ));
            }
            slots[0].initial = Some(Value::integer(length));
            slots.iter_mut().for_each(|own| _ = own.initial.get_or_insert(own.simplest.clone()));
        }
        Ok((Shape::Array(most as usize, Box::new(element)), slots))
    }

    /// An array's initial value. Returns its length.
    fn elements(&mut self, cursor: &mut Cursor, slots: &mut [Slot], size: usize) -> Parsed<i64> {
        cursor.expect("[|{")?;
        let mut length = 0;
        while !cursor.eat("]|}") {
            let slot = slots
                .get_mut(length)
                .filter(|_| size == 1)
                .ok_or_else(|| cursor.expected("`]`"))?;
            self.initial(cursor, slot)?;
            cursor.eat(",");
            length += 1;
        }
        Ok(length as i64)
    }
}
