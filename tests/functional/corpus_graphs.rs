//! State graphs against public models and GraphWalker's results on them.

use std::path::Path;

use serde_json::Value;

use crate::corpus::corpus;
use crate::support::*;

fn walk(file: &Path, arguments: &[&str]) -> Ran {
    run(Project::empty().reqwalk_command().arg("walk").arg(file).args(arguments))
}

fn length(listing: &Value) -> usize {
    let elements =
        listing["walks"].as_array().unwrap().iter().flat_map(|walk| walk.as_array().unwrap());
    elements.filter(|element| element["kind"] == "edge").count()
}

/// Without its comments and its header.
fn table(file: &Path) -> Vec<Vec<String>> {
    let text = std::fs::read_to_string(file).unwrap();
    let rows = text.lines().filter(|line| !line.starts_with('#')).skip(1);
    rows.map(|row| row.split('\t').map(str::to_owned).collect()).collect()
}

#[test]
fn the_thesis_requirements_give_their_graphs() {
    let Some(corpus) = corpus() else { return };
    for (name, states, transitions) in [
        ("login", 5, 7),
        ("wishlist", 4, 6),
        ("wishlist-reworded", 4, 6),
        ("game", 4, 5),
        ("game-reworded", 4, 5),
    ] {
        let listing = &walk(&corpus.join(format!("given-when-then/{name}.json")), &["--json"])
            .ok()
            .never_says("warning")
            .lines()[0];
        assert_eq!([&listing["vertices"], &listing["edges"]], [states, transitions], "{name}");
    }
    let text = walk(
        &corpus.join("given-when-then/login.json"),
        &["-g", "a_star(reached_edge(The user access the profile page))"],
    )
    .ok()
    .out;
    assert!(text.contains("The site is setting login"), "{text}");
}

#[test]
fn each_valid_model_loads_and_each_invalid_one_has_an_error_with_its_line() {
    let Some(corpus) = corpus() else { return };
    let folder = corpus.join("graphwalker/models");
    for row in table(&folder.join("SOURCES.tsv")) {
        let ran = walk(&folder.join(&row[0]), &["--json"]);
        if row[9] != "valid"
            || ["Guards.graphml", "FunctionAsAction.graphml"].contains(&row[0].as_str())
        {
            ran.exits(2).says(&format!("{}:", row[0])).says("help: ");
        } else {
            let listing = &ran.lines()[0];
            assert_eq!(
                [listing["vertices"].to_string(), listing["edges"].to_string()],
                row[5..7],
                "{}",
                row[0]
            );
        }
    }
}

#[test]
fn graphml_is_read_as_graphwalker_reads_it() {
    let Some(corpus) = corpus() else { return };
    let essence = |file: &Path| {
        let ran = walk(file, &["--format", "graphwalker"]);
        let exported: Value = serde_json::from_str(&ran.out).ok()?;
        let model = &exported["models"][0];
        let elements = ["vertices", "edges"]
            .iter()
            .flat_map(|key| model[key].as_array().unwrap())
            .chain([model]);
        let keys = [
            "id",
            "sourceVertexId",
            "targetVertexId",
            "guard",
            "actions",
            "sharedState",
            "weight",
            "dependency",
            "startElementId",
            "name",
        ];
        let line = |element: &Value| {
            let tags = element["requirements"]
                .as_array()
                .into_iter()
                .flatten()
                .map(|tag| tag.as_str().unwrap().trim());
            let fields = keys.map(|key| element[key].to_string().replace(' ', ""));
            (
                fields,
                tags.map(str::to_owned).collect::<std::collections::BTreeSet<_>>(),
                element["properties"]["blocked"] == true,
            )
        };
        Some(elements.map(line).collect::<Vec<_>>())
    };
    for entry in std::fs::read_dir(corpus.join("graphwalker/graphml-as-json")).unwrap() {
        let theirs = entry.unwrap().path();
        assert_eq!(
            essence(&corpus.join("graphwalker/models").join(theirs.file_stem().unwrap())),
            essence(&theirs),
            "{theirs:?}"
        );
    }
}

#[test]
fn walks_are_the_optimum_or_no_longer_than_graphwalkers() {
    let Some(corpus) = corpus() else { return };
    for row in table(&corpus.join("graphwalker/walk-lengths.tsv"))
        .iter()
        .filter(|row| row[2] == "quick_random")
    {
        let file = if row[0].contains('.') { row[0].clone() } else { format!("{}.json", row[0]) };
        let listing =
            &walk(&corpus.join("graphwalker/models").join(file), &["--json"]).ok().lines()[0];
        assert_eq!(listing["uncovered"], serde_json::json!([]), "{}", row[0]);
        if row[8].is_empty() {
            assert!(length(listing) as f64 <= row[4].parse().unwrap(), "{}", row[0]);
        } else {
            assert_eq!(
                [
                    length(listing).to_string(),
                    listing["walks"].as_array().unwrap().len().to_string()
                ],
                row[8..10]
            );
        }
    }
}

#[test]
fn random_gives_graphwalkers_lengths_for_its_seeds() {
    let Some(corpus) = corpus() else { return };
    let file = corpus.join("graphwalker/models/Selftest.json");
    let mut lengths: Vec<_> = (1..=11)
        .map(|seed| {
            length(
                &walk(
                    &file,
                    &["--json", "-g", "random(edge_coverage(100))", "--seed", &seed.to_string()],
                )
                .ok()
                .lines()[0],
            )
        })
        .collect();
    lengths.sort_unstable();
    assert_eq!([lengths[5], lengths[0], lengths[10]], [138, 60, 251]);
}
