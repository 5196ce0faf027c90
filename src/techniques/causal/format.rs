//! The technique's name, and how to tell its files. Without the cargo feature `statistics`, only
//! this file is compiled, so that such a file gets a message that names the feature.

use crate::documents::{JsonFile, ModelFormat};
use crate::support::error::Result;
#[cfg(not(feature = "statistics"))]
use crate::techniques::left_out::LeftOut;

pub const NAME: &str = "causal";

#[cfg(not(feature = "statistics"))]
pub static TECHNIQUE: LeftOut = LeftOut { name: NAME, format: &FORMAT };

pub static FORMAT: ModelFormat = ModelFormat {
    missing_feature: if cfg!(feature = "statistics") { None } else { Some("statistics") },
    recognises_json: has_tests,
    csv_hint: Some(
        "if it holds recorded runs, name it in reqwalk.toml: causal.data.\"DAG\" = \"FILE\"",
    ),
    ..ModelFormat::new("causal DAGs (.dot, .gv)", &["dot", "gv"])
};

/// Says whether a JSON file among the documents has tests of the Causal Testing Framework (CTF),
/// and so belongs to this technique.
fn has_tests(file: &JsonFile) -> Result<bool> {
    let json = file.parsed()?;
    // CTF 14 has its list under a key.
    let tests = json.root_objects().or_else(|| json.root()?.objects("tests").ok());
    let mut tests = tests.iter().flatten();
    Ok(tests.any(|test| test.has("expected_causal_effect") || test.has("estimator")))
}
