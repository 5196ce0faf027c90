//! A directed graph in Graphviz's DOT, as nodes and edges with their attributes and lines.

mod tokens;

use std::collections::BTreeMap;

use indexmap::IndexMap;

use crate::error::{Error, Result};
use crate::text::{is_one_of, one_line};
use tokens::{Kind, Token, tokens};

/// The tests of a DAG grow with the square of this.
const MOST_NODES: usize = 300;
const MOST_EDGES: usize = MOST_NODES * MOST_NODES;
const DEEPEST: usize = 32;

/// By their names in lower case.
pub type Attributes = BTreeMap<String, String>;

#[derive(Default)]
pub struct Digraph {
    pub nodes: IndexMap<String, Node>,
    pub edges: Vec<Edge>,
}

pub struct Node {
    pub attributes: Attributes,
    /// Where it is first named.
    pub line: usize,
}

pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub attributes: Attributes,
    pub line: usize,
}

/// What `node [...]` and `edge [...]` have set in a pair of braces.
#[derive(Clone, Default)]
struct Defaults {
    node: Attributes,
    edge: Attributes,
    depth: usize,
}

struct Parser<'a> {
    tokens: Vec<Token>,
    at: usize,
    file: &'a str,
    graph: Digraph,
}

pub fn parse(source: &str, file: &str) -> Result<Digraph> {
    let mut parser =
        Parser { tokens: tokens(source, file)?, at: 0, file, graph: Digraph::default() };
    parser.keyword("strict");
    if !parser.keyword("digraph") {
        return Err(parser.error(
            "a causal DAG starts with `digraph`",
            "write it as: digraph { cause -> effect }",
        ));
    }
    parser.name();
    parser.block(Defaults::default())?;
    parser.eat(";");
    match parser.tokens[parser.at].kind {
        Kind::End => Ok(parser.graph),
        _ => {
            Err(parser
                .error("there is more after the graph's last `}`", "keep one graph in each file"))
        }
    }
}

impl Parser<'_> {
    fn line(&self) -> usize {
        self.tokens[self.at].line
    }

    fn error(&self, message: &str, remedy: &str) -> Error {
        Error::new(message, remedy).at_line(self.file, self.line())
    }

    fn expected(&self, what: &str) -> Error {
        self.error(
            &format!("{what} is expected"),
            "write each edge like: cause -> effect [sign=\"+\"]",
        )
    }

    fn is_next(&self, symbol: &'static str) -> bool {
        self.tokens[self.at].kind == Kind::Symbol(symbol)
    }

    fn eat(&mut self, symbol: &'static str) -> bool {
        let is_next = self.is_next(symbol);
        self.at += usize::from(is_next);
        is_next
    }

    fn keyword(&mut self, keyword: &str) -> bool {
        let is_next =
            matches!(&self.tokens[self.at].kind, Kind::Bare(word) if is_one_of(word, keyword));
        self.at += usize::from(is_next);
        is_next
    }

    fn name(&mut self) -> Option<String> {
        let (Kind::Bare(name) | Kind::Quoted(name)) = &self.tokens[self.at].kind else {
            return None;
        };
        self.at += 1;
        Some(one_line(name))
    }

    /// Returns the nodes that it names.
    fn block(&mut self, mut defaults: Defaults) -> Result<Vec<usize>> {
        defaults.depth += 1;
        if defaults.depth > DEEPEST {
            return Err(self.error(
                &format!("braces are nested more than {DEEPEST} deep"),
                "flatten the subgraphs",
            ));
        } else if !self.eat("{") {
            return Err(self.expected("`{`"));
        }
        let mut named = Vec::new();
        while !self.eat("}") {
            if self.eat(";") {
            } else if self.keyword("node") {
                defaults.node.extend(self.attributes()?);
            } else if self.keyword("edge") {
                defaults.edge.extend(self.attributes()?);
            } else if self.keyword("graph") {
                self.attributes()?;
            } else if self.tokens.get(self.at + 1).is_some_and(|own| own.kind == Kind::Symbol("="))
            {
                self.at += 2;
                self.name().ok_or_else(|| self.expected("a value"))?;
            } else {
                named.extend(self.statement(&defaults)?);
            }
        }
        named.sort_unstable();
        named.dedup();
        Ok(named)
    }

    fn statement(&mut self, defaults: &Defaults) -> Result<Vec<usize>> {
        let (mut ends, mut lines) = (vec![self.ends(defaults)?], Vec::new());
        while self.eat("->") {
            lines.push(self.line());
            ends.push(self.ends(defaults)?);
        }
        if self.is_next("--") {
            return Err(
                self.error("an edge has no direction", "write it from cause to effect: a -> b")
            );
        }
        let own = self.attributes()?;
        if let [nodes] = &ends[..] {
            nodes.iter().for_each(|&node| self.graph.nodes[node].attributes.extend(own.clone()));
        }
        let attributes: Attributes = defaults.edge.clone().into_iter().chain(own).collect();
        for (pair, line) in ends.windows(2).zip(lines) {
            if self.graph.edges.len() + pair[0].len() * pair[1].len() > MOST_EDGES {
                return Err(self.error(
                    &format!("there are more than {MOST_EDGES} edges"),
                    "draw each edge once",
                ));
            }
            let edges = pair[0].iter().flat_map(|&from| pair[1].iter().map(move |&to| (from, to)));
            self.graph.edges.extend(edges.map(|(from, to)| Edge {
                from,
                to,
                attributes: attributes.clone(),
                line,
            }));
        }
        Ok(ends.concat())
    }

    /// The nodes on one side of an arrow.
    fn ends(&mut self, defaults: &Defaults) -> Result<Vec<usize>> {
        if self.keyword("subgraph") || self.is_next("{") {
            self.name();
            return self.block(defaults.clone());
        }
        let mut nodes = Vec::new();
        while nodes.is_empty() || self.eat(",") {
            let line = self.line();
            let name = self
                .name()
                .filter(|own| !own.is_empty())
                .ok_or_else(|| self.expected("a variable or `}`"))?;
            while self.eat(":") {
                self.name();
            }
            let node = self.graph.nodes.entry(name);
            nodes.push(node.index());
            node.or_insert_with(|| Node { attributes: defaults.node.clone(), line });
            if self.graph.nodes.len() > MOST_NODES {
                return Err(self.error(
                    &format!("there are more than {MOST_NODES} variables"),
                    "split the DAG into several files",
                ));
            }
        }
        Ok(nodes)
    }

    fn attributes(&mut self) -> Result<Attributes> {
        let mut attributes = Attributes::new();
        while self.eat("[") {
            while !self.eat("]") {
                let key = self.name().ok_or_else(|| self.expected("an attribute or `]`"))?;
                let value = if self.eat("=") { self.name() } else { Some("true".to_owned()) };
                attributes
                    .insert(key.to_lowercase(), value.ok_or_else(|| self.expected("a value"))?);
                let _ = self.eat(",") || self.eat(";");
            }
        }
        Ok(attributes)
    }
}
