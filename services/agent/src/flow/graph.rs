//! The way from a request to its reply. The turn follows this table, and `steward graph` prints it.

use steward_proto::v1::{Graph, graph::Edge};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Node {
    Request,
    Review,
    ExactAnswer,
    Command,
    SimilarAnswer,
    Model,
    Tools,
    Pause,
    Tell,
    Reply,
}

/// How a node ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Exit {
    Words,
    Decision,
    Replay,
    Unsure,
    Calls,
    Waiting,
    Results,
    ForModel,
    Unable,
    Said,
}

const EDGES: [(Node, Exit, Node, &str); 20] = {
    use {Exit::*, Node::*};
    [
        (Request, Words, ExactAnswer, "words"),
        (Request, Decision, Review, "a person's decision"),
        (Request, Replay, Tools, "a fork goes on"),
        (Request, Said, Reply, "not heard"),
        (Review, Calls, Tools, "approved, edited, rejected or answered"),
        (ExactAnswer, Calls, Tools, "the owner's question, word for word"),
        (ExactAnswer, Unsure, Command, "no match"),
        (Command, Said, Reply, "answered"),
        (Command, Calls, Tools, "a local command"),
        (Command, Unsure, SimilarAnswer, "unsure"),
        (SimilarAnswer, Calls, Tools, "the owner's question, by meaning"),
        (SimilarAnswer, Unsure, Model, "unsure"),
        (Model, Said, Reply, "words that the record bears out"),
        (Model, Calls, Tools, "tool calls"),
        (Model, Unable, Tell, "no model, out of rounds, or a false claim"),
        (Tools, ForModel, Model, "results"),
        (Tools, Results, Tell, "results, with no model involved"),
        (Tools, Waiting, Pause, "needs a person"),
        (Pause, Said, Reply, "asked"),
        (Tell, Said, Reply, "the recorded outcomes"),
    ]
};

/// The next node, and the reason in words.
pub fn next(from: Node, exit: Exit) -> Option<(Node, &'static str)> {
    EDGES.iter().find(|edge| (edge.0, edge.1) == (from, exit)).map(|edge| (edge.2, edge.3))
}

pub fn graph() -> Graph {
    let edge = |(from, _, to, when): (_, _, _, &str)| Edge {
        from: format!("{from:?}"),
        to: format!("{to:?}"),
        when: when.into(),
    };
    Graph { edges: EDGES.map(edge).into() }
}

pub fn mermaid() -> String {
    let edges = EDGES.map(|(from, _, to, when)| format!("    {from:?} -->|\"{when}\"| {to:?}"));
    format!("flowchart TD\n{}", edges.join("\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_shows_this_graph() {
        assert!(include_str!("../../../../docs/agent.md").contains(&mermaid()));
    }
}
