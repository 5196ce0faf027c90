//! Parses a directed graph in Graphviz's DOT, by recursive descent, into nodes and edges with their
//! attributes and lines. Subgraphs, defaults and strict graphs mean what they do in Graphviz.
//!
//! The graph is a causal DAG, whose nodes are the variables of a system and whose edges lead from
//! cause to effect. Nodes are passed by their positions in `Digraph::nodes`. Where a function takes
//! `within`, that is the graph or subgraph in which the statement stands, and `defaults` are those
//! in force there.

mod tokens;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use indexmap::IndexMap;

use crate::support::error::{Error, Result};
use crate::support::text::{is_one_of, one_line};
use tokens::{Kind, Token, tokens};

/// The number of a DAG's tests grows with the square of its nodes.
const MAX_NODES: usize = 300;
const MAX_EDGES: usize = MAX_NODES * MAX_NODES;
/// How deep braces may be nested, so that the parser cannot overflow its stack.
const MAX_DEPTH: usize = 32;

/// The values of attributes, by their names in lower case.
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

/// An edge between two positions in [`Digraph::nodes`].
pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub attributes: Attributes,
    pub line: usize,
}

/// What `node [...]` and `edge [...]` have set.
#[derive(Clone, Default)]
struct Defaults {
    node: Attributes,
    edge: Attributes,
}

/// The graph or a subgraph. One with a name can be opened again, and then has all that it had.
#[derive(Default)]
struct Subgraph {
    /// The defaults that it sets itself, without those that it inherits.
    defaults: Defaults,
    nodes: BTreeSet<usize>,
    /// The named subgraphs directly within it.
    named: HashMap<String, Subgraph>,
}

#[derive(Default)]
struct Parser<'a> {
    tokens: Vec<Token>,
    /// The position of the token that is to be read next.
    next: usize,
    file: &'a str,
    graph: Digraph,
    depth: usize,
    /// How many edges the statements have named.
    edges_named: usize,
    /// A strict graph has at most one edge from one node to another.
    is_strict: bool,
    /// The positions of the edges that a later statement can name again, by their ends and their key.
    known_edges: HashMap<(usize, usize, String), usize>,
}

/// Parses `source`, which must hold just one `digraph`. `file` is what errors call it.
pub fn parse(source: &str, file: &str) -> Result<Digraph> {
    let mut parser = Parser { tokens: tokens(source, file)?, file, ..Parser::default() };
    parser.is_strict = parser.eat_keyword("strict");
    if !parser.eat_keyword("digraph") {
        let remedy = "write it as: digraph { cause -> effect }";
        return Err(parser.error("a causal DAG starts with `digraph`", remedy));
    }
    // The graph's own name, if it has one, is skipped.
    parser.name();
    parser.block(&mut Subgraph::default(), Defaults::default())?;
    parser.eat(";");
    if parser.tokens[parser.next].kind != Kind::End {
        let remedy = "keep one graph in each file";
        return Err(parser.error("there is more after the graph's last `}`", remedy));
    }
    Ok(parser.graph)
}

impl Parser<'_> {
    /// Returns the line of the token that is to be read next.
    fn line(&self) -> usize {
        self.tokens[self.next].line
    }

    /// Returns an error at the line of the next token. `remedy` tells the user how to mend it.
    fn error(&self, message: &str, remedy: &str) -> Error {
        Error::new(message, remedy).at_line(self.file, self.line())
    }

    /// Returns the error that `what`, such as "a value", should come next.
    fn expected(&self, what: &str) -> Error {
        let remedy = "write each edge like: cause -> effect [sign=\"+\"]";
        self.error(&format!("{what} is expected"), remedy)
    }

    /// Says whether this symbol comes after so many further tokens.
    fn is_ahead(&self, skipped: usize, symbol: &'static str) -> bool {
        self.tokens.get(self.next + skipped).is_some_and(|token| token.kind == Kind::Symbol(symbol))
    }

    /// Says whether the next token is this symbol, without moving past it.
    fn is_next(&self, symbol: &'static str) -> bool {
        self.is_ahead(0, symbol)
    }

    /// Moves past the next token if it is this symbol, and says whether it was.
    fn eat(&mut self, symbol: &'static str) -> bool {
        let is_next = self.is_next(symbol);
        self.next += usize::from(is_next);
        is_next
    }

    /// Says whether the next token is this keyword, in any letter case and without quotes.
    fn is_keyword_next(&self, keyword: &str) -> bool {
        matches!(&self.tokens[self.next].kind, Kind::Bare(word) if is_one_of(word, keyword))
    }

    /// Moves past the next token if it is this keyword, and says whether it was.
    fn eat_keyword(&mut self, keyword: &str) -> bool {
        let is_next = self.is_keyword_next(keyword);
        self.next += usize::from(is_next);
        is_next
    }

    /// Reads the next token if it is a name, with or without quotes.
    fn name(&mut self) -> Option<String> {
        let (Kind::Bare(name) | Kind::Quoted(name)) = &self.tokens[self.next].kind else {
            return None;
        };
        self.next += 1;
        Some(one_line(name))
    }

    /// Reads `{ … }` as the body of a graph or subgraph, which inherits these `defaults`.
    fn block(&mut self, subgraph: &mut Subgraph, mut defaults: Defaults) -> Result<()> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            let message = format!("braces are nested more than {MAX_DEPTH} deep");
            return Err(self.error(&message, "flatten the subgraphs"));
        } else if !self.eat("{") {
            return Err(self.expected("`{`"));
        }
        // A subgraph that is opened again has the defaults that it set before.
        defaults.node.extend(subgraph.defaults.node.clone());
        defaults.edge.extend(subgraph.defaults.edge.clone());
        while !self.eat("}") {
            if self.eat(";") {
            } else if self.eat_keyword("node") {
                let set = self.attributes()?;
                subgraph.defaults.node.extend(set.clone());
                defaults.node.extend(set);
            } else if self.eat_keyword("edge") {
                let set = self.attributes()?;
                subgraph.defaults.edge.extend(set.clone());
                defaults.edge.extend(set);
            } else if self.eat_keyword("graph") {
                self.attributes()?;
            } else if self.is_ahead(1, "=") {
                // An attribute of the graph, such as `rankdir=LR`, is of no use here.
                self.next += 2;
                self.name().ok_or_else(|| self.expected("a value"))?;
            } else {
                self.statement(subgraph, &defaults)?;
            }
        }
        self.depth -= 1;
        Ok(())
    }

    /// Reads nodes, or a chain of edges such as `a -> {b c} -> d`, and the attributes after them.
    fn statement(&mut self, within: &mut Subgraph, defaults: &Defaults) -> Result<()> {
        let is_subgraph = self.is_next("{") || self.is_keyword_next("subgraph");
        let (mut ends, mut lines) = (vec![self.endpoints(within, defaults)?], Vec::new());
        while self.eat("->") {
            lines.push(self.line());
            ends.push(self.endpoints(within, defaults)?);
        }
        if self.is_next("--") {
            let remedy = "write it from cause to effect: a -> b";
            return Err(self.error("an edge has no direction", remedy));
        }
        let written = self.attributes()?;
        // Graphviz gives attributes after a subgraph to none of its nodes.
        if let ([nodes], false) = (&ends[..], is_subgraph) {
            for &node in nodes {
                self.graph.nodes[node].attributes.extend(written.clone());
            }
        }
        for (pair, line) in ends.windows(2).zip(lines) {
            self.edges_named += pair[0].len() * pair[1].len();
            if self.edges_named > MAX_EDGES {
                let message = format!("there are more than {MAX_EDGES} edges");
                return Err(self.error(&message, "draw each edge once"));
            }
            for &from in &pair[0] {
                pair[1].iter().for_each(|&to| self.add_edge([from, to], &written, defaults, line));
            }
        }
        within.nodes.extend(ends.concat());
        Ok(())
    }

    /// Adds an edge with the defaults and the `written` attributes. In a strict graph, or with the
    /// same `key`, an edge that is there already gets the written attributes instead.
    fn add_edge(
        &mut self,
        [from, to]: [usize; 2],
        written: &Attributes,
        defaults: &Defaults,
        line: usize,
    ) {
        let (new, edges) = (self.graph.edges.len(), &mut self.graph.edges);
        let key = if self.is_strict { Some(String::new()) } else { written.get("key").cloned() };
        let position =
            key.map_or(new, |key| *self.known_edges.entry((from, to, key)).or_insert(new));
        if position == new {
            edges.push(Edge { from, to, attributes: defaults.edge.clone(), line });
        }
        edges[position].attributes.extend(written.clone());
    }

    /// Reads one side of an arrow, which is a subgraph or a list such as `a, b`, and returns its nodes.
    fn endpoints(&mut self, within: &mut Subgraph, defaults: &Defaults) -> Result<Vec<usize>> {
        if self.eat_keyword("subgraph") || self.is_next("{") {
            let mut anonymous = Subgraph::default();
            let subgraph =
                self.name().map_or(&mut anonymous, |name| within.named.entry(name).or_default());
            self.block(subgraph, defaults.clone())?;
            return Ok(subgraph.nodes.iter().copied().collect());
        }
        let mut nodes = Vec::new();
        while nodes.is_empty() || self.eat(",") {
            let line = self.line();
            let name = self.name().filter(|name| !name.is_empty());
            let name = name.ok_or_else(|| self.expected("a variable or `}`"))?;
            // A port, as in `a:n`, only says where the arrow touches the node.
            while self.eat(":") {
                self.name();
            }
            let node = self.graph.nodes.entry(name);
            nodes.push(node.index());
            node.or_insert_with(|| Node { attributes: defaults.node.clone(), line });
            if self.graph.nodes.len() > MAX_NODES {
                let message = format!("there are more than {MAX_NODES} variables");
                return Err(self.error(&message, "split the DAG into several files"));
            }
        }
        Ok(nodes)
    }

    /// Reads any lists such as `[sign="+", hidden]`. An attribute without a value is true.
    fn attributes(&mut self) -> Result<Attributes> {
        let mut attributes = Attributes::new();
        while self.eat("[") {
            while !self.eat("]") {
                let key = self.name().ok_or_else(|| self.expected("an attribute or `]`"))?;
                let value = if self.eat("=") { self.name() } else { Some("true".to_owned()) };
                let value = value.ok_or_else(|| self.expected("a value"))?;
                attributes.insert(key.to_lowercase(), value);
                let _ = self.eat(",") || self.eat(";");
            }
        }
        Ok(attributes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The nodes with attributes, and then the edges.
    fn read(dot: &str) -> String {
        let Digraph { nodes, edges } = parse(dot, "a.dot").unwrap();
        let values = |all: &Attributes| all.values().cloned().collect::<String>();
        let name = |node| nodes.get_index(node).unwrap().0;
        let marked = nodes.iter().filter(|(_, node)| !node.attributes.is_empty());
        let marked = marked.map(|(name, node)| format!("{name}:{}", values(&node.attributes)));
        let edges = edges.iter().map(|edge| {
            format!("{}{}{}", name(edge.from), name(edge.to), values(&edge.attributes))
        });
        marked.chain(edges).collect::<Vec<_>>().join(" ")
    }

    /// Each result is what Graphviz gives.
    #[test]
    fn subgraphs_and_strict_graphs_mean_what_they_do_in_graphviz() {
        for (dot, wanted) in [
            ("digraph { a -> c; b -> c; {a b} [hidden=true] }", "ac bc"),
            (r#"digraph { a -> b [label="P" /* c */ + "Q"] }"#, "abPQ"),
            ("digraph { <a> -> -1.5 -> temp° -> €₂ }", "a-1.5 -1.5temp° temp°€₂"),
            ("digraph { a, b [hidden=true] }", "a:true b:true"),
            (
                "digraph { subgraph s { edge [sign=P]; a -> b } subgraph s { b -> c } c -> d }",
                "abP bcP cd",
            ),
            (
                "digraph { subgraph s { node [x=P] a } node [x=Q, y=R] subgraph s { b } c }",
                "a:P b:PR c:QR",
            ),
            ("digraph { subgraph s { a } c -> subgraph s { b } }", "ca cb"),
            ("digraph { subgraph s { edge [x=P] } subgraph t { subgraph s { a -> b } } }", "ab"),
            ("strict digraph { a -> b [sign=P, x=R]; a -> b [sign=M] }", "abMR"),
            ("strict digraph { a -> b [sign=P]; edge [sign=M]; a -> b; b -> a }", "abP baM"),
            ("digraph { a -> b [sign=P]; a -> b [sign=M] }", "abP abM"),
            ("digraph { a -> b [key=K, sign=P]; a -> b [key=K, sign=M] }", "abKM"),
        ] {
            assert_eq!(read(dot), wanted, "{dot}");
        }
    }
}
