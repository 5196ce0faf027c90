//! A causal DAG, and what must be held fixed to see an effect in it.

use petgraph::algo::{astar, dinics, tarjan_scc};
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{Dfs, EdgeRef, Walker};

pub struct Variable {
    pub name: String,
    /// No run records it.
    pub is_hidden: bool,
}

/// Variables are known by their position.
pub struct Dag {
    graph: DiGraph<Variable, ()>,
    /// Whether the first leads to the second, or is it.
    leads_to: Vec<Vec<bool>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Effect {
    /// Along the edge alone.
    Direct,
    /// Along every directed path.
    Total,
}

impl Dag {
    /// Fails with the variables of a cycle, in order.
    pub fn new(variables: Vec<Variable>, edges: &[(usize, usize)]) -> Result<Self, Vec<usize>> {
        let mut graph = DiGraph::new();
        let nodes: Vec<_> = variables.into_iter().map(|own| graph.add_node(own)).collect();
        for &(from, to) in edges {
            graph.update_edge(nodes[from], nodes[to], ());
        }
        if let Some(cycle) = cycle(&graph) {
            return Err(cycle);
        }
        let reached = |&node: &NodeIndex| {
            let mut reached = vec![false; nodes.len()];
            Dfs::new(&graph, node).iter(&graph).for_each(|own| reached[own.index()] = true);
            reached
        };
        let leads_to = nodes.iter().map(reached).collect();
        Ok(Self { graph, leads_to })
    }

    pub fn all(&self) -> std::ops::Range<usize> {
        0..self.graph.node_count()
    }

    pub fn name(&self, variable: usize) -> &str {
        &self.graph[NodeIndex::new(variable)].name
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.all().find(|&own| self.name(own) == name)
    }

    pub fn is_hidden(&self, variable: usize) -> bool {
        self.graph[NodeIndex::new(variable)].is_hidden
    }

    pub fn has_edge(&self, from: usize, to: usize) -> bool {
        self.graph.contains_edge(NodeIndex::new(from), NodeIndex::new(to))
    }

    pub fn leads_to(&self, from: usize, to: usize) -> bool {
        self.leads_to[from][to]
    }

    pub fn parents(&self, variable: usize) -> Vec<usize> {
        let parents = self.graph.neighbors_directed(NodeIndex::new(variable), petgraph::Incoming);
        let mut parents: Vec<_> = parents.map(NodeIndex::index).collect();
        parents.sort_unstable();
        parents
    }

    /// Pairs of recorded variables of which the first is drawn not to affect the second directly.
    pub fn absent_edges(&self) -> impl Iterator<Item = (usize, usize)> {
        let seen = || self.all().filter(|&own| !self.is_hidden(own));
        let pairs = seen().flat_map(move |to| seen().map(move |from| (from, to)));
        pairs.filter(|&(from, to)| !self.has_edge(from, to) && !self.leads_to(to, from))
    }

    /// A smallest one and, of those, the nearest to the outcome. `None` if recorded variables give none.
    pub fn adjustment_set(
        &self,
        cause: usize,
        outcome: usize,
        effect: Effect,
    ) -> Option<Vec<usize>> {
        let query = Query { dag: self, cause, outcome, effect };
        query.smallest_cut(&[], |own| query.may_hold(own))
    }

    pub fn is_adjustment_set(
        &self,
        cause: usize,
        outcome: usize,
        effect: Effect,
        set: &[usize],
    ) -> bool {
        let query = Query { dag: self, cause, outcome, effect };
        set.iter().all(|&own| query.allows(own))
            && query.smallest_cut(set, |own| set.contains(&own)).is_some()
    }

    /// The outcome's other recorded causes. Holding them fixed too takes out noise, and adds no bias.
    pub fn other_causes(&self, cause: usize, outcome: usize, effect: Effect) -> Vec<usize> {
        let query = Query { dag: self, cause, outcome, effect };
        self.parents(outcome).into_iter().filter(|&own| query.may_hold(own)).collect()
    }

    /// What must be held fixed for it to be an instrument. `None` if that does not make it one.
    pub fn set_for_instrument(
        &self,
        instrument: usize,
        cause: usize,
        outcome: usize,
        effect: Effect,
    ) -> Option<Vec<usize>> {
        let query = Query { dag: self, cause, outcome, effect };
        let set = query.smallest_cut_from(instrument, outcome, &[], |own| query.may_hold(own))?;
        self.is_instrument(instrument, cause, outcome, effect, &set).then_some(set)
    }

    /// Whether it moves the cause, and the outcome only through that, while `set` is held fixed.
    pub fn is_instrument(
        &self,
        instrument: usize,
        cause: usize,
        outcome: usize,
        effect: Effect,
        set: &[usize],
    ) -> bool {
        let query = Query { dag: self, cause, outcome, effect };
        let held = |own| set.contains(&own);
        instrument != cause
            && instrument != outcome
            && set.iter().all(|&own| query.allows(own))
            && query.smallest_cut_from(instrument, outcome, set, held).is_some()
            && query.smallest_cut_from(instrument, cause, set, held).is_none()
    }
}

fn cycle(graph: &DiGraph<Variable, ()>) -> Option<Vec<usize>> {
    let mut component = vec![0; graph.node_count()];
    for (number, nodes) in tarjan_scc(graph).iter().enumerate() {
        nodes.iter().for_each(|node| component[node.index()] = number);
    }
    let mut edges = graph.edge_references();
    let closing =
        edges.rfind(|edge| component[edge.source().index()] == component[edge.target().index()])?;
    let (_, path) = astar(graph, closing.target(), |node| node == closing.source(), |_| 1, |_| 0)?;
    Some(path.into_iter().map(NodeIndex::index).collect())
}

/// The DAG without the edges by which the effect itself leaves its cause.
struct Query<'a> {
    dag: &'a Dag,
    cause: usize,
    outcome: usize,
    effect: Effect,
}

impl Query<'_> {
    /// Only what is recorded can be held fixed.
    fn may_hold(&self, variable: usize) -> bool {
        !self.dag.is_hidden(variable) && self.allows(variable)
    }

    /// Whether the effect passes through it or ends at it.
    fn carries(&self, variable: usize) -> bool {
        let is_between =
            self.dag.leads_to(self.cause, variable) && self.dag.leads_to(variable, self.outcome);
        variable == self.outcome
            || self.effect == Effect::Total && is_between && variable != self.cause
    }

    fn allows(&self, variable: usize) -> bool {
        // Without an effect there is nothing that a consequence of the outcome could distort.
        let has_effect = match self.effect {
            Effect::Direct => self.dag.has_edge(self.cause, self.outcome),
            Effect::Total => self.dag.leads_to(self.cause, self.outcome),
        };
        let follows_effect =
            || self.dag.all().any(|own| self.dag.leads_to(own, variable) && self.carries(own));
        variable != self.cause && variable != self.outcome && !(has_effect && follows_effect())
    }

    fn smallest_cut(&self, given: &[usize], may_cut: impl Fn(usize) -> bool) -> Option<Vec<usize>> {
        self.smallest_cut_from(self.cause, self.outcome, given, may_cut)
    }

    /// In the moral graph of the ancestors of the two ends and of `given`, as a maximum flow.
    fn smallest_cut_from(
        &self,
        start: usize,
        end: usize,
        given: &[usize],
        may_cut: impl Fn(usize) -> bool,
    ) -> Option<Vec<usize>> {
        let count = self.dag.all().len();
        let endless = count + 1;
        // A family is one hub, which joins its members as marrying the parents would.
        let [entry, exit, hub] =
            [0, 1, 2].map(|part| move |own: usize| NodeIndex::new(3 * own + part));
        let mut network = DiGraph::<(), usize>::new();
        (0..3 * count + 1).for_each(|_| _ = network.add_node(()));
        let mut is_ancestor = vec![false; count];
        let mut open = [&[start, end], given].concat();
        while let Some(own) = open.pop() {
            if std::mem::replace(&mut is_ancestor[own], true) {
                continue;
            }
            let mut parents = self.dag.parents(own);
            parents.retain(|&parent| parent != self.cause || !self.carries(own));
            let can_be_cut = own != start && own != end && may_cut(own);
            network.add_edge(entry(own), exit(own), if can_be_cut { 1 } else { endless });
            for &member in parents.iter().chain([&own]) {
                network.add_edge(exit(member), hub(own), endless);
                network.add_edge(hub(own), entry(member), endless);
            }
            open.extend(parents);
        }
        let source = NodeIndex::new(3 * count);
        network.add_edge(source, exit(end), endless);
        let (size, flows) = dinics(&network, source, entry(start));
        if size >= endless {
            return None;
        }

        let mut residual = network.map(|_, _| (), |_, _| ());
        residual.clear_edges();
        for edge in network.edge_references() {
            let flow = flows[edge.id().index()];
            residual
                .extend_with_edges((flow < *edge.weight()).then(|| (edge.source(), edge.target())));
            residual.extend_with_edges((flow > 0).then(|| (edge.target(), edge.source())));
        }
        let mut search = Dfs::new(&residual, source);
        while search.next(&residual).is_some() {}
        let is_reached = |node: NodeIndex| search.discovered[node.index()];
        let is_cut = |&own: &usize| is_reached(entry(own)) && !is_reached(exit(own));
        Some(self.dag.all().filter(is_cut).collect())
    }
}
