//! Splits the text of a DOT file into names and symbols, and drops its comments.
//!
//! DOT is Graphviz's language for graphs, such as `digraph { a -> b [sign="+"] }`.

use crate::support::error::{Error, Result};
use crate::support::text::{Lines, regex};

const SYMBOLS: [&str; 10] = ["->", "--", "{", "}", "[", "]", ";", ",", "=", ":"];

#[derive(PartialEq)]
pub enum Kind {
    /// A name without quotes, which may be a keyword.
    Bare(String),
    Quoted(String),
    Symbol(&'static str),
    End,
}

pub struct Token {
    pub kind: Kind,
    pub line: usize,
}

/// Returns the tokens of the text `source`, of which the last is `Kind::End`. `file` is what errors
/// call it.
pub fn tokens(source: &str, file: &str) -> Result<Vec<Token>> {
    let (lines, mut tokens, mut rest) = (Lines::of(source), Vec::<Token>::new(), source);
    loop {
        rest = after_comments(rest);
        // The end of the file counts as being in its last line that is not blank.
        let line = lines.at((source.len() - rest.len()).min(source.trim_end().len()));
        // A plus joins two quoted names.
        if let Some(Token { kind: Kind::Quoted(name), .. }) = tokens.last_mut()
            && let Some(more) = rest.strip_prefix('+').map(after_comments)
            && let Ok((Kind::Quoted(part), length)) = first_token(more, false)
        {
            *name += &part;
            rest = &more[length..];
            continue;
        }
        let is_value = tokens.last().is_some_and(|token| token.kind == Kind::Symbol("="));
        let (kind, length) =
            first_token(rest, is_value).map_err(|error| error.at_line(file, line))?;
        tokens.push(Token { kind, line });
        if rest.is_empty() {
            return Ok(tokens);
        }
        rest = &rest[length..];
    }
}

/// Returns the text from its first character that is neither white space nor in a comment.
fn after_comments(mut text: &str) -> &str {
    loop {
        text = text.trim_start();
        text = match text.strip_prefix("/*").and_then(|comment| comment.split_once("*/")) {
            Some((_, rest)) => rest,
            None if text.starts_with("//") || text.starts_with('#') => {
                text.split_once('\n').map_or("", |(_, rest)| rest)
            }
            None => return text,
        }
    }
}

/// Returns the token with which the text starts, and its length in bytes. `is_value` says that it
/// follows a `=`, where a name may have more signs.
fn first_token(text: &str, is_value: bool) -> Result<(Kind, usize)> {
    let unended = || Error::new("a quotation does not end", "close it");
    // People write `sign=+` and `requirement=REQ-1`, although Graphviz wants quotes there.
    let signs = if is_value { "_.+-−/" } else { "_." };
    // To Graphviz, all that is not ASCII is a letter. Curly quotes and arrows are slips all the same.
    let is_letter = |sign: char| {
        sign.is_ascii_alphanumeric()
            || !sign.is_ascii() && !sign.is_whitespace() && !"“”„‘’→⇒–—".contains(sign)
    };
    let minus = usize::from(regex!(r"^-\.?[0-9]").is_match(text));
    let length = text[minus..].find(|sign| !is_letter(sign) && !signs.contains(sign));
    let word = &text[..length.map_or(text.len(), |length| minus + length)];
    match text.chars().next() {
        None => Ok((Kind::End, 0)),
        Some('"') => {
            let mut is_escaped = false;
            let end = text[1..].find(|character| {
                let ends = character == '"' && !is_escaped;
                is_escaped = character == '\\' && !is_escaped;
                ends
            });
            // `end` counts from after the opening quote, so this range stops just before the
            // closing one.
            let inner = &text[1..=end.ok_or_else(unended)?];
            let name = inner.replace("\\\"", "\"").replace("\\\n", "").replace("\\n", " ");
            Ok((Kind::Quoted(name), inner.len() + 2))
        }
        Some('<') => {
            let mut depth = 0;
            let end = text.find(|character| {
                depth += i32::from(character == '<') - i32::from(character == '>');
                depth == 0
            });
            end.map(|end| (Kind::Quoted(text[1..end].to_owned()), end + 1)).ok_or_else(unended)
        }
        Some(_) if !word.is_empty() => Ok((Kind::Bare(word.to_owned()), word.len())),
        Some(other) => match SYMBOLS.into_iter().find(|symbol| text.starts_with(symbol)) {
            Some(symbol) => Ok((Kind::Symbol(symbol), symbol.len())),
            None => Err(Error::new(
                format!("`{other}` is not expected here"),
                "write an edge as a -> b, and put a name with other signs in straight quotes: \"a-1\"",
            )),
        },
    }
}
