//! How a requirement's sentences were read, for a person who checks them.

use super::graph::Graph;
use super::reading::Reading;
use super::sentences::Sentence;
use crate::expression::Expr;
use crate::plan::Keyword;
use crate::text::quoted;

/// The sentence, its reading and its cause-effect graph.
pub fn reading(sentence: &Sentence) -> String {
    let source = match (sentence.corrected, sentence.accepted) {
        (true, _) => " (corrected in reqwalk.toml)",
        (_, true) => " (accepted)",
        _ => "",
    };
    let mut text =
        format!("Sentence: {}\nReading{source}: {}\n", sentence.statement.text(), sentence.reading);
    if let Some(doubt) = sentence.doubt.as_ref().filter(|_| !sentence.accepted) {
        text += &format!("To review: {doubt}\n");
    }
    if let Reading::Rule(rule) = &sentence.reading {
        let graph = Graph::new(rule, &sentence.statement.items);
        text += "Cause-effect graph:\n";
        text += &tree(&graph.condition, &graph, "  ", "  ");
        for demand in &graph.demands {
            let branch = if demand.condition_holds { "if so " } else { "if not" };
            text += &format!(
                "  {branch} ─▶ {}\n",
                graph.effects[demand.effect].phrase.wording(demand.occurs)
            );
        }
    }
    text
}

fn tree(part: &Expr<usize>, graph: &Graph, first_indent: &str, indent: &str) -> String {
    let (gate, inputs) = match part {
        Expr::Var(cause) => {
            let cause = &graph.causes[*cause];
            let kind = if cause.keyword == Keyword::When { "trigger" } else { "state" };
            return format!("{first_indent}{} ({kind})\n", cause.phrase.affirmative);
        }
        Expr::Not(inner) => return tree(inner, graph, &format!("{first_indent}NOT "), indent),
        Expr::And(inputs) => ("AND", inputs),
        Expr::Or(inputs) => ("OR", inputs),
    };
    let mut text = format!("{first_indent}{gate}\n");
    for (index, input) in inputs.iter().enumerate() {
        let (branch, stem) =
            if index + 1 == inputs.len() { ("└─ ", "   ") } else { ("├─ ", "│  ") };
        text += &tree(input, graph, &format!("{indent}{branch}"), &format!("{indent}{stem}"));
    }
    text
}

/// Two lines of reqwalk.toml that give the sentence the reading that it has now.
pub fn correction(id: &str, sentence: &Sentence) -> String {
    let reading = quoted(&sentence.reading.to_string());
    let key = format!("requirement.{}.correct.{}", quoted(id), quoted(&sentence.statement.text()));
    format!("{key} = \"\"\"\n{}\"\"\n", &reading[1..])
}
