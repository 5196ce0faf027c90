//! The words and symbols of a formula or a filter.

/// The longer of two that start alike comes first.
const SYMBOLS: [&str; 22] = [
    "**", "//", "==", "!=", "<=", ">=", "<", ">", "+", "-", "*", "/", "%", ":", "&", "|", "~", "(",
    ")", "[", "]", ",",
];
const KEYWORDS: [&str; 4] = ["and", "or", "not", "in"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'a> {
    Name(&'a str),
    Number(&'a str),
    Text(&'a str),
    Symbol(&'static str),
}

pub fn tokens(source: &str) -> Result<Vec<Token<'_>>, String> {
    let mut tokens = Vec::new();
    let mut rest = source.trim();
    while let Some(first) = rest.chars().next() {
        let (token, length) = match first {
            '\'' | '"' | '`' => {
                let (inner, _) = rest[1..].split_once(first).ok_or("a quotation does not end")?;
                (
                    if first == '`' { Token::Name(inner) } else { Token::Text(inner) },
                    inner.len() + 2,
                )
            }
            '0'..='9' | '.' => {
                let is_in_number = |(at, own): &(usize, char)| {
                    own.is_alphanumeric()
                        || *own == '.'
                        || "+-".contains(*own) && rest[..*at].ends_with(['e', 'E'])
                };
                let end = rest
                    .char_indices()
                    .find(|own| !is_in_number(own))
                    .map_or(rest.len(), |(at, _)| at);
                (Token::Number(&rest[..end]), end)
            }
            _ if first.is_alphabetic() || first == '_' => {
                let end = rest.find(|own: char| !own.is_alphanumeric() && !"_.".contains(own));
                let word = &rest[..end.unwrap_or(rest.len())];
                let keyword = KEYWORDS.into_iter().find(|own| *own == word);
                (keyword.map_or(Token::Name(word), Token::Symbol), word.len())
            }
            _ => {
                let symbol = SYMBOLS.into_iter().find(|own| rest.starts_with(own));
                let symbol = symbol.ok_or_else(|| format!("`{first}` is not supported"))?;
                (Token::Symbol(symbol), symbol.len())
            }
        };
        tokens.push(token);
        rest = rest[length..].trim_start();
    }
    Ok(tokens)
}
