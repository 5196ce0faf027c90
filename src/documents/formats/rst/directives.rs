//! Reads what starts with two dots: directives such as `.. note::`, footnotes and comments.
//!
//! A directive has a name, an argument after the colons, *options* such as `:id: R_1` right below,
//! and then its content. A *need* is a directive of the extension sphinx-needs. Each team names its
//! own kinds of need, so one is known by its `:id:` or by a name such as `comp_req`.

use super::{Line, Parser, indented, joined, until_blank};
use crate::documents::Draft;
use crate::documents::formats::items::{Field, is_requirement_type};
use crate::support::error::Result;
use crate::support::text::{is_one_of, one_line, regex};

/// The directives whose content is no prose.
const VERBATIM: &str = "code code-block sourcecode parsed-literal literalinclude math raw toctree image \
    uml plantuml needuml needarch mermaid graphviz doctest productionlist";
const ADMONITIONS: &str = "note tip hint important warning caution attention danger seealso";

pub(super) struct Directive<'a> {
    name: &'a str,
    argument: String,
    options: Vec<Field>,
    pub content: &'a [Line<'a>],
}

impl<'a> Directive<'a> {
    /// Parses a directive from its `first` line and those that are indented `below` it.
    fn parse(first: Line<'a>, below: &'a [Line<'a>]) -> Option<Self> {
        let start = regex!(r"^\.\. +([A-Za-z][\w.+:-]*?) ?::(?: +(.*))?$").captures(first.text)?;
        let name = start.get(1)?.as_str();
        let mut argument = start.get(2).map_or("", |argument| argument.as_str()).to_owned();
        let option = regex!(r"^:([^:`]+):(?:\s+(.*))?$");
        let head = until_blank(below);
        // Without options, the lines right below are content. With them, those before go on with the
        // argument.
        let first_option = head.iter().position(|line| option.is_match(line.text));
        let (mut options, mut content) = (Vec::new(), &below[first_option.unwrap_or(0)..]);
        head[..first_option.unwrap_or(0)].iter().for_each(|line| argument.extend([" ", line.text]));
        while let [line, rest @ ..] = content
            && let Some(found) = option.captures(line.text)
        {
            let more = until_blank(indented(rest, line.indent));
            let value = found.get(2).map_or("", |value| value.as_str());
            options.push((found[1].to_owned(), one_line(&format!("{value} {}", joined(more)))));
            content = &rest[more.len()..];
        }
        Some(Self { name, argument, options, content })
    }

    pub fn option(&self, name: &str) -> Option<&str> {
        self.options.iter().find(|(key, _)| is_one_of(key, name)).map(|(_, value)| value.as_str())
    }
}

impl Parser<'_> {
    /// Reads the element that starts with two dots in the line `first`, and has the lines `below`.
    /// A comment or the target of a link gives nothing.
    pub(super) fn explicit(&mut self, first: Line, below: &[Line]) -> Result<()> {
        let lines = first.number..=below.last().unwrap_or(&first).number;
        if let Some(note) = regex!(r"^\.\. +\[([#*0-9][\w-]*)\](.*)").captures(first.text) {
            let text = self.inline.plain(&format!("{} {}", &note[2], joined(below)));
            self.builder.labelled(&format!("[^{}]", &note[1]), &text, lines.clone());
        }
        let Some(directive) = Directive::parse(first, below) else { return Ok(()) };
        let Directive { name, ref argument, content, .. } = directive;
        if directive.option("id").is_some() || is_requirement_type(name) {
            let id = directive.option("id").filter(|id| !id.is_empty()).map(str::to_owned);
            let draft = Draft { title: self.inline.plain(argument), ..Draft::new(id, "", lines) };
            let blocks = self.apart(content)?.blocks;
            let draft = self.extraction.filled(draft, blocks);
            self.extraction.add_item(draft, name, &directive.options);
        } else if is_one_of(name, VERBATIM) {
            self.code(argument, content);
        } else if is_one_of(name, "include needimport") {
            let why = format!("{argument} is not read from here; list it among the documents");
            self.extraction.warn(lines, why);
        } else if is_one_of(name, "list-table csv-table") {
            self.listed_table(&directive, name == "csv-table")?;
        } else if is_one_of(name, ADMONITIONS) {
            let text = format!("{argument}\n{}", joined(content));
            self.builder.labelled("Note", &self.inline.plain(&text), lines);
        } else {
            self.body(content)?;
        }
        Ok(())
    }
}
