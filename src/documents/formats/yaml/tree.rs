//! Makes a tree with line numbers from the events of the YAML parser.
//!
//! An alias shares the node that it names and is never copied, so a small file cannot fill the memory.

use std::collections::HashMap;
use std::rc::Rc;

use saphyr_parser::{Event, Parser};

use crate::documents::formats::builder::MAX_DEPTH;
use crate::support::error::{Error, Result};

pub struct Node {
    pub value: Value,
    pub line: usize,
    pub end_line: usize,
}

pub enum Value {
    Text(String),
    List(Vec<Rc<Node>>),
    /// Its keys and values in turn.
    Map(Vec<Rc<Node>>),
    Alias(Rc<Node>),
}

/// Returns the root of each document in the text. `file` is its name in errors.
pub fn parse(yaml: &str, file: &str) -> Result<Vec<Rc<Node>>> {
    // `open` has each list and map that has not ended, with its anchor.
    let (mut roots, mut open, mut anchors) =
        (Vec::new(), Vec::<(Node, usize)>::new(), HashMap::new());
    for event in Parser::new_from_str(yaml) {
        let (event, span) = event.map_err(|cause| {
            let message = format!("this is not valid YAML: {}", cause.info());
            let remedy = "mend the line; a text of several lines follows \"text: |\", indented";
            Error::new(message, remedy).at_line(file, cause.marker().line())
        })?;
        let line = span.start.line();
        let node = |value| Node { value, line, end_line: line };
        let (node, anchor) = match event {
            Event::SequenceStart(..) | Event::MappingStart(..) if open.len() == MAX_DEPTH => {
                let message = format!("it is nested more than {MAX_DEPTH} deep");
                return Err(Error::new(message, "flatten it").at_line(file, line));
            }
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                let is_list = matches!(event, Event::SequenceStart(..));
                open.push((
                    node(if is_list { Value::List } else { Value::Map }(Vec::new())),
                    anchor,
                ));
                continue;
            }
            Event::SequenceEnd | Event::MappingEnd if let Some(ended) = open.pop() => ended,
            Event::Scalar(text, _, anchor, _) => {
                // A block of text ends where the next line starts.
                let ends_above = span.end.line() > line && text.ends_with('\n');
                let end_line = span.end.line() - usize::from(ends_above);
                (Node { end_line, ..node(Value::Text(text.into_owned())) }, anchor)
            }
            Event::Alias(anchor) => {
                let named = anchors.get(&anchor).cloned();
                (node(named.map_or(Value::Text(String::new()), Value::Alias)), 0)
            }
            _ => continue,
        };
        let node = Rc::new(node);
        anchors.extend((anchor > 0).then(|| (anchor, Rc::clone(&node))));
        match open.last_mut() {
            Some((Node { value: Value::List(nodes) | Value::Map(nodes), end_line, .. }, _)) => {
                *end_line = node.end_line;
                nodes.push(node);
            }
            _ => roots.push(node),
        }
    }
    Ok(roots)
}

impl Node {
    /// Returns its value or, if it is an alias, that of the node which it names.
    fn resolved(&self) -> &Value {
        if let Value::Alias(named) = &self.value { &named.value } else { &self.value }
    }

    /// Returns its text, if it is a single value.
    pub fn text(&self) -> Option<&str> {
        if let Value::Text(text) = self.resolved() { Some(text) } else { None }
    }

    /// Returns its elements, if it is a list.
    pub fn elements(&self) -> &[Rc<Self>] {
        if let Value::List(nodes) = self.resolved() { nodes } else { &[] }
    }

    /// Returns each key, as a node, and its value, if it is a map.
    pub fn entries(&self) -> impl Iterator<Item = (&Self, &Self)> {
        let nodes = if let Value::Map(nodes) = self.resolved() { &nodes[..] } else { &[] };
        nodes.chunks_exact(2).map(|pair| (&*pair[0], &*pair[1]))
    }
}
