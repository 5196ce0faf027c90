//! The value of an expression in each run.

use std::cmp::Ordering;

use super::Node;
use crate::series::{mean, spread};
use crate::table::{Column, Kind, Table};

/// A table, in which some variables may be held at a value.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub table: &'a Table,
    pub held: &'a [(String, f64)],
}

enum Function {
    Unary(fn(f64) -> f64),
    Binary(fn(f64, f64) -> f64),
    /// `I`, and `C`, which only tells a formula to take each value for a level.
    Same,
    Centre {
        scales: bool,
    },
    IsMissing(bool),
}

fn function(name: &str) -> Option<Function> {
    Some(match name.rsplit('.').next()? {
        "I" | "C" => Function::Same,
        "center" => Function::Centre { scales: false },
        "standardize" | "scale" => Function::Centre { scales: true },
        "isna" | "isnull" => Function::IsMissing(true),
        "notna" | "notnull" => Function::IsMissing(false),
        "power" | "pow" => Function::Binary(f64::powf),
        "maximum" => Function::Binary(f64::max),
        "minimum" => Function::Binary(f64::min),
        name => Function::Unary(match name {
            "log" => f64::ln,
            "log2" => f64::log2,
            "log10" => f64::log10,
            "log1p" => f64::ln_1p,
            "exp" => f64::exp,
            "sqrt" => f64::sqrt,
            "square" => |own| own * own,
            "reciprocal" => f64::recip,
            "abs" => f64::abs,
            "floor" => f64::floor,
            "ceil" => f64::ceil,
            "sin" => f64::sin,
            "cos" => f64::cos,
            "tan" => f64::tan,
            "tanh" => f64::tanh,
            _ => return None,
        }),
    })
}

/// Finds what no table could give a value.
pub fn check(node: &Node) -> Result<(), String> {
    match node {
        Node::Call(name, arguments) => {
            let known =
                function(name).ok_or_else(|| format!("the function {name} is not supported"))?;
            let (wanted, words) = if matches!(known, Function::Binary(_)) {
                (2, "two arguments")
            } else {
                (1, "one argument")
            };
            if arguments.len() != wanted {
                return Err(format!("{name} takes {words} here"));
            }
        }
        Node::Binary(":", _) => return Err("`:` joins only the terms of a formula".to_owned()),
        _ => {}
    }
    node.parts().iter().try_for_each(check)
}

impl Scope<'_> {
    pub fn value(self, node: &Node) -> Result<Column, String> {
        let all = |value| vec![value; self.table.rows()];
        Ok(match node {
            Node::Name(name) => {
                let column = self.table.column(name)?;
                match self.held.iter().find(|(own, _)| own == name) {
                    Some(&(_, value)) => Column { values: all(value), kind: column.kind.clone() },
                    None => column.clone(),
                }
            }
            Node::Number(number, _) => Column::numbers(all(*number)),
            Node::Text(text) => {
                Column { values: all(0.0), kind: Kind::Levels([text.clone()].into()) }
            }
            Node::List(_) => return Err(format!("{node} is a list, where one value is expected")),
            Node::Bracketed(inner) | Node::Unary("+", inner) => self.value(inner)?,
            Node::Unary("-", inner) => {
                Column::numbers(self.numbers(inner)?.into_iter().map(|own| -own))
            }
            Node::Unary(_, inner) => {
                Column::truths(self.truths(inner)?.into_iter().map(|own| own.map(|own| !own)))
            }
            Node::Binary(operator, sides) => self.binary(operator, &sides[0], &sides[1])?,
            Node::Call(name, arguments) => self.call(name, arguments)?,
        })
    }

    /// `None` where it depends on a missing value.
    pub fn truths(self, node: &Node) -> Result<Vec<Option<bool>>, String> {
        Ok(self
            .numbers(node)?
            .into_iter()
            .map(|own| (!own.is_nan()).then_some(own != 0.0))
            .collect())
    }

    fn numbers(self, node: &Node) -> Result<Vec<f64>, String> {
        match self.value(node)? {
            Column { kind: Kind::Levels(_), .. } => {
                Err(format!("{node} is text, where a number is expected"))
            }
            Column { values, .. } => Ok(values),
        }
    }

    fn combined(
        self,
        left: &Node,
        right: &Node,
        apply: fn(f64, f64) -> f64,
    ) -> Result<Column, String> {
        let pairs = self.numbers(left)?.into_iter().zip(self.numbers(right)?);
        Ok(Column::numbers(
            pairs.map(|(a, b)| if a.is_nan() || b.is_nan() { f64::NAN } else { apply(a, b) }),
        ))
    }

    fn call(self, name: &str, arguments: &[Node]) -> Result<Column, String> {
        let first = &arguments[0];
        Ok(match function(name).expect("it was checked when it was parsed") {
            Function::Same => self.value(first)?,
            Function::Unary(apply) => Column::numbers(self.numbers(first)?.into_iter().map(apply)),
            Function::Binary(apply) => self.combined(first, &arguments[1], apply)?,
            Function::IsMissing(wanted) => Column::truths(
                self.value(first)?.values.iter().map(|own| Some(own.is_nan() == wanted)),
            ),
            Function::Centre { scales } => {
                let mut recorded = Self { held: &[], ..self }.numbers(first)?;
                recorded.retain(|own| !own.is_nan());
                let (centre, unit) =
                    (mean(&recorded), if scales { spread(&recorded) } else { 1.0 });
                Column::numbers(self.numbers(first)?.into_iter().map(|own| (own - centre) / unit))
            }
        })
    }

    fn binary(self, operator: &str, left: &Node, right: &Node) -> Result<Column, String> {
        let apply: fn(f64, f64) -> f64 = match operator {
            "+" => |a, b| a + b,
            "-" => |a, b| a - b,
            "*" => |a, b| a * b,
            "/" => |a, b| a / b,
            "//" => |a, b| (a / b).floor(),
            "%" => |a, b| a - b * (a / b).floor(),
            "**" => f64::powf,
            "and" | "&" | "or" | "|" => {
                let decisive = matches!(operator, "or" | "|");
                let pairs = self.truths(left)?.into_iter().zip(self.truths(right)?);
                return Ok(Column::truths(pairs.map(|(a, b)| {
                    if a == Some(decisive) || b == Some(decisive) {
                        Some(decisive)
                    } else {
                        a.and(b)
                    }
                })));
            }
            _ => return self.compared(operator, left, right),
        };
        self.combined(left, right, apply)
    }

    fn compared(self, operator: &str, left: &Node, right: &Node) -> Result<Column, String> {
        let holds = match operator {
            "<" => Ordering::is_lt,
            "<=" => Ordering::is_le,
            ">" => Ordering::is_gt,
            ">=" => Ordering::is_ge,
            _ => Ordering::is_eq,
        };
        let is_negated = matches!(operator, "!=" | "not in");
        let others =
            if let Node::List(items) = right { items } else { std::slice::from_ref(right) };
        let own = self.value(left)?;
        let mut result: Vec<_> =
            own.values.iter().map(|value| (!value.is_nan()).then_some(false)).collect();
        for node in others {
            let other = self.value(node)?;
            for (result, (&a, &b)) in result.iter_mut().zip(own.values.iter().zip(&other.values)) {
                let order = match (&own.kind, &other.kind) {
                    _ if a.is_nan() || b.is_nan() => None,
                    (Kind::Levels(mine), Kind::Levels(theirs)) => {
                        Some(mine[a as usize].cmp(&theirs[b as usize]))
                    }
                    (Kind::Levels(_), _) | (_, Kind::Levels(_)) => {
                        return Err(format!(
                            "{left} and {node} are a text and a number, which cannot be compared"
                        ));
                    }
                    _ => a.partial_cmp(&b),
                };
                *result = result.zip(order).map(|(before, order)| before || holds(order));
            }
        }
        Ok(Column::truths(result.into_iter().map(|own| own.map(|own| own != is_negated))))
    }
}
