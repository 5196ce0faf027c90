//! Parts a step into its own words, the variables that it is about, and its conditions.

use super::conditions::{Parser, Reach};
use super::declarations::Declared;
use super::faults::{Faults, Parsed, fault};
use super::outline::Lines;
use super::syntax::{Claim, OperandKind};
use super::tokens::{Cursor, Kind, Token};
use crate::expression::Value;
use crate::pickles::specification::Extent;
use crate::plan::is_negative;
use crate::solver::Domain;
use crate::text::one_line;

/// After a name, these tell of a condition that was not understood.
const COMPARING: &str = "than equal equals least most above below over under between exceeds greater \
    lower less more true false stored such increased decreased increases decreases unchanged \
    < > = <= >= == != { [";

#[derive(Default)]
pub struct Step<'a> {
    pub text: String,
    pub subjects: Vec<(&'a str, Extent)>,
    pub claims: Vec<Claim<'a>>,
}

/// `tokens` are those of all of its lines.
pub fn read<'a>(
    source: &'a str,
    lines: &Lines,
    tokens: &'a [Token<'a>],
    declared: &Declared,
    faults: &mut Faults,
) -> Parsed<Step<'a>> {
    let (mut step, mut cursor) = (Step::default(), Cursor::new(source, tokens));
    while let Some(token) = cursor.peek() {
        step.text += &source[cursor.end..token.extent.start];
        let mut parser = Parser { declared, reach: Reach::Inline, subject: None };
        if cursor.eat("such that :|such that") {
            parser.reach = Reach::Whole;
            step.claims.extend(parser.any(&mut cursor)?.clauses());
            cursor.eat(".");
            if cursor.peek().is_some() {
                return Err(cursor.expected("AND or OR"));
            }
        } else if parser.is_next(&cursor) {
            if is_negative(&step.text) {
                let message = format!(
                    "the condition must hold as written; \"{}\" does not negate it",
                    one_line(&step.text)
                );
                faults.warn(&token.extent, &message);
            }
            let claim = parser.any(&mut cursor)?;
            let known = step.subjects.len();
            for subject in claim.subjects() {
                match subject.kind {
                    OperandKind::Name { name, .. } => step.add(name, &subject.extent),
                    _ => {
                        return Err(fault(
                            &subject.extent,
                            "which variable is this step about?",
                            "name it, and put the condition below `such that:`",
                        ));
                    }
                }
            }
            let names: Vec<_> =
                step.subjects[known..].iter().map(|own| format!("\"{}\"", own.0)).collect();
            step.text += &names.join(", ");
            step.claims.extend(claim.clauses());
            cursor.take_if(|own| {
                own.is(".") && own.extent.end == tokens[tokens.len() - 1].extent.end
            });
        } else if token.is_any("\" “ ”") {
            return Err(cursor.expected("a name in double quotes"));
        } else if token.kind == Kind::Name {
            step.add(token.text, &token.extent);
            step.text += &format!("\"{}\"", token.text);
            cursor.take(Kind::Name);
        } else {
            if !lines.has_block() {
                step.refuse_unread(token, &source[token.extent.start..], declared)?;
            }
            step.text += &source[token.extent.clone()];
            cursor.take_if(|_| true);
        }
    }
    step.text = one_line(&step.text);
    Ok(step)
}

impl<'a> Step<'a> {
    fn add(&mut self, name: &'a str, extent: &Extent) {
        if self.subjects.iter().all(|own| own.0 != name) {
            self.subjects.push((name, extent.clone()));
        }
    }

    /// Taken for plain words, a mistyped condition would let any value pass.
    fn refuse_unread(&self, token: &Token, rest: &str, declared: &Declared) -> Parsed<()> {
        let Some(&(name, _)) = self.subjects.last() else { return Ok(()) };
        let variable = declared.variables.iter().find(|own| own.name == name);
        let opens_rest = |value: &Value| {
            let text = value.to_string();
            rest.strip_prefix(&text)
                .is_some_and(|after| !text.is_empty() && !after.starts_with(char::is_alphanumeric))
        };
        let is_value = variable.is_some_and(|own| {
            matches!(&declared.slots[own.slot].domain, Domain::Values(values) if values.iter().any(opens_rest))
        });
        if is_value || matches!(token.kind, Kind::Number | Kind::Literal) || token.is_any(COMPARING)
        {
            let remedy = format!(
                "put a comparison right after the name, as in `\"{name}\" equal to …`, or reword the step"
            );
            return Err(fault(
                &token.extent,
                format!("this looks like a condition on \"{name}\", but is none"),
                remedy,
            ));
        }
        Ok(())
    }
}
