//! The mark with which the tool tracey starts a requirement, such as `r[door.lock+2 status=draft]`.

use crate::support::text::{is_one_of, regex};

pub struct Mark<'a> {
    /// The word before the bracket. Each of a project's specifications has its own.
    pub prefix: &'a str,
    pub id: &'a str,
    /// What follows the `+` after the ID, if there is one.
    suffix: Option<&'a str>,
    /// Such as "status=draft level=should".
    attributes: &'a str,
    /// The text after the mark.
    pub rest: &'a str,
}

impl<'a> Mark<'a> {
    /// Returns the mark that a text starts with. With a verb, as in `r[impl door.lock]`, it only
    /// refers to a requirement and is none.
    pub fn leading(text: &'a str) -> Option<Self> {
        // Most lines have no bracket, which is quicker to see.
        if !text.contains('[') {
            return None;
        }
        let parts = regex!(
            r"^([a-z0-9]+)\[ *([^\[\] +]+)(?:\+([^\] ]*))?((?: +[a-z_]+=[^\] ]*)*) *\]:?(?:[ \t]+|$)"
        )
        .captures(text)?;
        Some(Self {
            prefix: parts.get(1)?.as_str(),
            id: parts.get(2)?.as_str(),
            suffix: parts.get(3).map(|suffix| suffix.as_str()),
            attributes: parts.get(4)?.as_str(),
            rest: text[parts.get(0)?.end()..].trim(),
        })
    }

    /// Returns the value of an attribute such as `status`.
    pub fn attribute(&self, name: &str) -> Option<&'a str> {
        self.attributes.split(' ').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))
    }

    /// Returns the revision, which is 1 without a `+`, or `None` if that is no number from 1 up.
    pub fn revision(&self) -> Option<u32> {
        self.suffix.map_or(Some(1), |suffix| suffix.parse().ok().filter(|&number| number > 0))
    }

    /// Says whether this is surely a mark, and not an element of an array as `buffer[i]` is. That
    /// takes an ID of words with dots between them, or a usual prefix and a line of its own.
    pub fn is_sure(&self) -> bool {
        regex!(r"^[A-Za-z][A-Za-z0-9_-]*(?:\.[A-Za-z0-9_-]+)+$").is_match(self.id)
            || self.rest.is_empty() && is_one_of(self.prefix, "r req")
    }

    /// Says whether a line starts an item even in the middle of a paragraph. A sentence that goes on
    /// after the mark only refers to an item.
    pub fn interrupts(line: &str) -> bool {
        let is_apart = |rest: &str| rest.is_empty() || rest.starts_with(char::is_uppercase);
        Mark::leading(line).is_some_and(|mark| mark.is_sure() && is_apart(mark.rest))
    }
}
