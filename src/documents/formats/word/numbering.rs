//! Tells what a paragraph of Word is, and counts the number that Word shows before it.
//!
//! A paragraph has *properties* of its own, and then those of its style and of the styles on which
//! that is based. One of them may name a *list*, whose *definition* has a format for each level,
//! such as "REQ-%1". Lists with one definition count on together, unless one starts anew.

use std::collections::{HashMap, HashSet};

use roxmltree::Node;

use super::nodes::{attribute, find, property};
use crate::support::text::{regex, shortened};
use crate::support::xml::children;

/// Word has so many levels of lists and of headings.
const LEVELS: usize = 9;

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Plain,
    /// Its level is 1 for the title.
    Heading(usize),
    /// An item of a list, whose depth is 1 at the least.
    Item {
        depth: usize,
        number: Option<u64>,
    },
    /// A line of the table of contents.
    Contents,
}

pub struct Numbering<'a> {
    /// Each of these is by its identifier.
    styles: HashMap<&'a str, Node<'a, 'a>>,
    lists: HashMap<&'a str, Node<'a, 'a>>,
    definitions: HashMap<&'a str, Node<'a, 'a>>,
    /// For each definition, the last number of each level, if that has begun.
    counts: HashMap<&'a str, [Option<u64>; LEVELS]>,
    begun: HashSet<(&'a str, usize)>,
}

/// Returns the element with this name that is for a `level` of a list.
fn at_level<'a>(node: Node<'a, 'a>, name: &'static str, level: usize) -> Option<Node<'a, 'a>> {
    children(node, name)
        .take(LEVELS)
        .find(|&child| attribute(child, "ilvl") == Some(&level.to_string()))
}

impl<'a> Numbering<'a> {
    /// Starts with the roots of the two parts, either of which a document may lack.
    pub fn new(styles: Option<Node<'a, 'a>>, numbering: Option<Node<'a, 'a>>) -> Self {
        let by_id = |root: Option<Node<'a, 'a>>, name, id| {
            let nodes = root.into_iter().flat_map(|root| children(root, name));
            nodes.filter_map(|node| Some((attribute(node, id)?, node))).collect()
        };
        Self {
            styles: by_id(styles, "style", "styleId"),
            lists: by_id(numbering, "num", "numId"),
            definitions: by_id(numbering, "abstractNum", "abstractNumId"),
            counts: HashMap::new(),
            begun: HashSet::new(),
        }
    }

    /// Returns the shape of the next paragraph, and the number before it, which may be empty.
    pub fn next(&mut self, paragraph: Node<'a, 'a>) -> (Shape, String) {
        let style_id = property(paragraph, &["pPr", "pStyle"]).unwrap_or_default();
        let base = |&style: &Node<'a, 'a>| self.styles.get(property(style, &["basedOn"])?).copied();
        // The limit ends a circle of styles.
        let styles = std::iter::successors(self.styles.get(style_id).copied(), base).take(LEVELS);
        let holders = Vec::from_iter([paragraph].into_iter().chain(styles));
        let inherited =
            |path: &[&'static str]| holders.iter().find_map(|&node| property(node, path));
        let level = |path| inherited(path)?.parse::<usize>().ok().filter(|&level| level < LEVELS);
        // The identifier of a style is translated, but the name of one of Word's own is not.
        let name = inherited(&["name"]).unwrap_or(style_id).to_lowercase();
        let named_level =
            name.strip_prefix("heading").and_then(|level| level.trim().parse::<u8>().ok());
        let heading =
            level(&["pPr", "outlineLvl"]).map(|level| level + 1).or(named_level.map(usize::from));
        let depth = level(&["pPr", "numPr", "ilvl"]).unwrap_or(0);
        let counted =
            inherited(&["pPr", "numPr", "numId"]).and_then(|list| self.count(list, depth));
        let shape = match (heading, &counted) {
            _ if regex!("^toc ?[0-9]").is_match(&name) => Shape::Contents,
            _ if name == "title" => Shape::Heading(1),
            (Some(level), _) => Shape::Heading(level + 1),
            (_, &Some((number, _))) => Shape::Item { depth: depth + 1, number },
            _ => Shape::Plain,
        };
        (shape, counted.unwrap_or_default().1)
    }

    /// Counts an item at this `level` of a list. Returns its number if that is in digits, and its
    /// label, in which each level's number is in digits too. A bullet or a letter has neither.
    fn count(&mut self, list_id: &'a str, level: usize) -> Option<(Option<u64>, String)> {
        let list = *self.lists.get(list_id)?;
        let definition_id = property(list, &["abstractNumId"])?;
        let definition = *self.definitions.get(definition_id)?;
        let overriding = |level| at_level(list, "lvlOverride", level);
        let format = |level| {
            overriding(level)
                .and_then(|it| find(it, &["lvl"]))
                .or(at_level(definition, "lvl", level))
        };
        let number = |text: Option<&str>| text?.parse::<u32>().ok().map(u64::from);
        let start =
            |level| number(format(level).and_then(|it| property(it, &["start"]))).unwrap_or(1);
        let restart = number(overriding(level).and_then(|it| property(it, &["startOverride"])));
        let restart = restart.filter(|_| self.begun.insert((list_id, level)));
        let counts = self.counts.entry(definition_id).or_default();
        counts[level] = restart.or(counts[level].map(|last| last + 1)).or(Some(start(level)));
        counts[level + 1..].fill(None);

        let style =
            |level| format(level).and_then(|it| property(it, &["numFmt"])).unwrap_or("decimal");
        if !style(level).starts_with("decimal") {
            return Some((None, String::new()));
        }
        let pattern =
            shortened(format(level).and_then(|it| property(it, &["lvlText"])).unwrap_or(""), 60);
        let label = regex!("%([1-9])").replace_all(&pattern, |found: &regex::Captures| {
            let level = usize::from(found[1].as_bytes()[0] - b'1');
            let width = if style(level) == "decimalZero" { 2 } else { 1 };
            format!("{:0width$}", counts[level].unwrap_or_else(|| start(level)))
        });
        Some((counts[level], label.into_owned()))
    }
}
