//! The manual stays true to the tree.

use std::path::Path;

use crate::support::*;

#[test]
fn the_map_of_the_code_names_what_is_there() {
    let architecture = include_str!("../../docs/architecture.md");
    let rows = architecture.lines().filter_map(|line| line.strip_prefix("| `")?.split_once(" | "));
    let paths: Vec<_> =
        rows.flat_map(|(paths, _)| paths.split(", ")).map(|path| path.trim_matches('`')).collect();
    for path in &paths {
        assert!(Path::new(CHECKOUT).join(path).exists(), "{path} is gone");
    }
    for entry in std::fs::read_dir(Path::new(CHECKOUT).join("src")).unwrap() {
        let path = format!("src/{}", entry.unwrap().file_name().display());
        assert!(
            paths.iter().any(|mapped| mapped.trim_end_matches('/') == path),
            "{path} is not on the map"
        );
    }
}

#[test]
fn the_reference_has_every_command() {
    let help = Project::empty().reqwalk(&["reqwalk", "--help"]).ok().out;
    let commands = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .map_while(|line| line.split_whitespace().next());
    let commands: Vec<_> = commands.filter(|command| *command != "help").collect();
    assert!(commands.len() >= 8);
    for command in commands {
        assert!(
            include_str!("../../docs/reference.md").contains(&format!("| `{command}")),
            "{command}"
        );
    }
}
