//! Takes the markup out of a paragraph of reStructuredText. Code keeps single backticks, as it does
//! in Markdown, and every line break stays.

use std::collections::HashMap;

use regex::Captures;

use crate::documents::superscripts;
use crate::support::text::{is_one_of, regex, shortened};

/// The roles that mark code. So does one of a programming language, such as `:c:func:`.
const CODE_ROLES: &str =
    "code literal samp file command option envvar kbd func class meth attr data";
/// In characters. A substitution may be used any number of times.
const MAX_SUBSTITUTION: usize = 200;

/// The texts of a document's substitutions, by their names.
pub struct Inline(HashMap<String, String>);

impl Inline {
    /// Collects the definitions such as `.. |limit| replace:: 90`.
    pub fn of(source: &str) -> Self {
        let definitions =
            regex!(r"(?m)^ *\.\. \|([^|\n]+)\| +replace:: +(.*)$").captures_iter(source);
        let bare = Self(HashMap::new());
        let text = |written: &str| shortened(&bare.plain(written), MAX_SUBSTITUTION);
        Self(definitions.map(|found| (found[1].to_owned(), text(&found[2]))).collect())
    }

    pub fn plain(&self, text: &str) -> String {
        let markup = regex!(
            r"(?x) ``(?<code>(?s:.)+?)``
            | (?::(?<role>[A-Za-z][A-Za-z0-9_:+-]*):)?`(?<quoted>[^`]+)`(?<link>__?)?
            | (?<before>^|[\s(\x22'/-]) (?<stars>\*\*?) (?<stressed>[^\s*](?:[^*]*[^\s*])?) \*\*? (?-u:\B)
            | \|(?<name>[^|\s][^|\n]*)\|
            | \[(?<note>[\#*0-9][A-Za-z0-9_-]*)\]_
            | \\(?:\ |(?<escaped>[*`_|\\]))"
        );
        markup.replace_all(text, |found: &Captures| self.replacement(found)).into_owned()
    }

    fn replacement(&self, found: &Captures) -> String {
        let part = |name| found.name(name).map(|part| part.as_str());
        if let Some(code) = part("code") {
            format!("`{code}`")
        } else if let Some(quoted) = part("quoted") {
            interpreted(quoted, part("role"), part("link").is_some())
        } else if let Some(stressed) = part("stressed") {
            format!("{}{}", &found["before"], self.plain(stressed))
        } else if let Some(name) = part("name") {
            self.0.get(name).map_or(&found[0], String::as_str).to_owned()
        } else if let Some(note) = part("note") {
            format!("[^{note}]")
        } else {
            part("escaped").unwrap_or_default().to_owned()
        }
    }
}

/// Returns what is shown for text in backticks, with this `role` before it or as a link.
fn interpreted(text: &str, role: Option<&str>, is_link: bool) -> String {
    let shown = regex!(r"(?s)^(.*?\S)(\s*)<[^<>]+>$").captures(text);
    let shown =
        shown.map_or(text.to_owned(), |parts| parts[1].to_owned() + parts[2].trim_matches(' '));
    match role {
        Some("sup" | "superscript") => superscripts::raised(text),
        Some("sub" | "subscript") => superscripts::lowered(text),
        Some("math") => text.to_owned(),
        Some(role) if role.contains(':') || is_one_of(role, CODE_ROLES) => format!("`{shown}`"),
        None if !is_link => format!("`{text}`"),
        _ => shown,
    }
}
