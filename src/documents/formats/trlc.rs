//! Reads TRLC ("Treat Requirements Like Code"), whose files have sections and objects with fields:
//! `req.Requirement Door_Lock { description = '''…''' }`.
//!
//! The types are declared in .rsl files, which are not needed: an object's fields are told by their
//! names, as the columns of a table are. An `Extraction` has the requirements found in a file (as
//! `Draft`s), and warnings of what was not read.

use super::items::Field;
use super::{File, builder::MAX_DEPTH, markdown};
use crate::documents::columns::{self, Role};
use crate::documents::{Draft, Extraction};
use crate::support::error::{Error, Result};
use crate::support::text::{Lines, regex};

#[derive(Clone, Copy)]
struct Token<'a> {
    text: &'a str,
    line: usize,
}

struct Parser<'a> {
    file: &'a File<'a>,
    /// The tokens that are left, the next one last.
    tokens: Vec<Token<'a>>,
    /// The line of the token that was taken last.
    line: usize,
    extraction: Extraction,
}

/// Returns the requirements in `source`, the text of `file`. The ID of each is its full name in
/// TRLC, with the package.
pub fn extract(source: &str, file: &File) -> Result<Extraction> {
    let (tokens, extraction) = (tokens(source, file)?, Extraction::default());
    let mut parser = Parser { file, tokens, line: 1, extraction };
    parser.expect("package")?;
    let (package, mut sections) = (parser.name()?, Vec::new());
    while let Some(token) = parser.next() {
        match token.text {
            "import" => _ = parser.name()?,
            "section" if sections.len() == MAX_DEPTH => {
                let message = format!("sections are nested more than {MAX_DEPTH} deep");
                return Err(file.error(token.line, &message, "close each with }"));
            }
            "section" => {
                sections.extend(parser.next().map(|title| value(title.text)));
                parser.expect("{")?;
            }
            "}" if sections.pop().is_some() => {}
            _ => parser.object(token, package, &sections)?,
        }
    }
    if sections.is_empty() { Ok(parser.extraction) } else { Err(parser.expected("`}`")) }
}

/// Returns the tokens without the comments, the last one first.
fn tokens<'a>(source: &'a str, file: &File) -> Result<Vec<Token<'a>>> {
    let pieces = regex!(
        r#"(?s)//[^\n]*|/\*.*?(?:\*/|$)|'''.*?(?:'''|$)|""".*?(?:"""|$)|"(?:[^"\\\n]|\\[^\n])*"?|[\w.]+|\S"#
    );
    let (lines, mut tokens) = (Lines::of(source), Vec::new());
    for piece in pieces.find_iter(source) {
        let (text, line) = (piece.as_str(), lines.at(piece.start()));
        let ends = [("/*", "*/"), ("'''", "'''"), ("\"\"\"", "\"\"\""), ("\"", "\"")];
        if let Some((open, close)) = ends.into_iter().find(|(open, _)| text.starts_with(open))
            && !text[open.len()..].ends_with(close)
        {
            let message = format!("this {open} does not end");
            return Err(file.error(line, &message, &format!("close it with {close}")));
        }
        tokens.extend(
            (!text.starts_with("//") && !text.starts_with("/*")).then_some(Token { text, line }),
        );
    }
    tokens.reverse();
    Ok(tokens)
}

/// Returns what a token stands for. The lines of a long string lose the indentation that they share.
fn value(token: &str) -> String {
    let long = ["'''", "\"\"\""]
        .into_iter()
        .find_map(|quote| token.strip_prefix(quote)?.strip_suffix(quote));
    let Some(long) = long else {
        let inner = token.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        return inner.unwrap_or(token).replace("\\\"", "\"");
    };
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let later = long.lines().skip(1).filter(|line| !line.trim().is_empty());
    let shared = later.map(indent).min().unwrap_or(0);
    Vec::from_iter(long.trim_start().lines().map(|line| &line[indent(line).min(shared)..]))
        .join("\n")
}

impl<'a> Parser<'a> {
    fn next(&mut self) -> Option<Token<'a>> {
        self.tokens.pop().inspect(|token| self.line = token.line)
    }

    /// Returns the text of the token after so many others, which is empty at the end of the file.
    fn ahead(&self, skipped: usize) -> &'a str {
        self.tokens.iter().rev().nth(skipped).map_or("", |token| token.text)
    }

    fn expected(&self, what: &str) -> Error {
        let line = self.tokens.last().map_or(self.line, |token| token.line);
        let remedy =
            "start with `package NAME`, and write each object as `Type Name { field = value }`";
        self.file.error(line, &format!("{what} is expected here"), remedy)
    }

    fn expect(&mut self, text: &str) -> Result<()> {
        if self.ahead(0) != text {
            return Err(self.expected(&format!("`{text}`")));
        }
        self.next();
        Ok(())
    }

    fn name(&mut self) -> Result<&'a str> {
        let name = self.ahead(0);
        if !name.starts_with(char::is_alphabetic) {
            return Err(self.expected("a name"));
        }
        self.next();
        Ok(name)
    }

    /// Reads the fields of an object up to its closing brace. A value ends where the next field
    /// starts, and the strings of an array become the items of a list.
    fn fields(&mut self) -> Result<Vec<Field>> {
        let mut fields = Vec::new();
        while self.ahead(0) != "}" {
            let (name, mut text) = (self.name()?, String::new());
            self.expect("=")?;
            let marker = if self.ahead(0) == "[" { "\n- " } else { "" };
            while self.ahead(0) != "}" && self.ahead(1) != "=" {
                match self.next().map(|token| token.text) {
                    None | Some("{") => return Err(self.expected("the `}` of the object before")),
                    Some("[" | "]" | ",") => {}
                    Some(string) if string.starts_with(['"', '\'']) => {
                        text.extend([marker, &value(string)])
                    }
                    // Of `Status.rejected`, only the last word says something.
                    Some(other) => text.extend([other.rsplit('.').next().unwrap_or(other), " "]),
                }
            }
            fields.push((name.to_owned(), text.trim().to_owned()));
        }
        self.expect("}").map(|()| fields)
    }

    /// Reads the object whose type is the token `kind`.
    fn object(&mut self, kind: Token, package: &str, sections: &[String]) -> Result<()> {
        let id = format!("{package}.{}", self.name()?);
        self.expect("{")?;
        let (fields, lines) = (self.fields()?, kind.line..=self.line);
        let (names, values): (Vec<_>, Vec<_>) =
            fields.iter().map(|(name, value)| (columns::plain(name), value.clone())).unzip();
        let mut parts =
            columns::text_values(&names, &values, self.file.columns).unwrap_or_default();
        // A text that ends in a colon has its list in a field of its own.
        if parts.last().is_some_and(|last| last.ends_with(':')) {
            parts.extend(values.iter().find(|value| value.starts_with("- ")).map(String::as_str));
        }
        // `[[Name]]` refers to another object, and `{{name}}` is how many teams mark code.
        let text = parts.join("\n\n");
        let text = regex!(r"\[\[([\w., ]+)\]\]").replace_all(&text, "$1");
        let text = regex!(r"\{\{+([^{}`]+)\}\}+").replace_all(&text, "`$1`");
        let text = markdown::field_text(&text, lines.clone(), &mut self.extraction);
        let title = self.file.columns.best(Role::Title, &names).map(|column| &values[column]);
        let title =
            title.filter(|title| !parts.contains(&title.as_str())).cloned().unwrap_or_default();
        let draft =
            Draft { title, section: sections.to_vec(), ..Draft::new(Some(id), text, lines) };
        self.extraction.add_item(draft, kind.text.rsplit('.').next().unwrap_or_default(), &fields);
        Ok(())
    }
}
