//! Each parser that is reqwalk's own, behind one function for `fuzz/`.

use reqwalk_statistics::{Expression, Formula};

use crate::documents::{self, Documents, Source};
use crate::english::sentences;
use crate::logic::expression::script;
use crate::project::config::Config;
use crate::sampling::{Need, Runs};

use crate::techniques::state_graphs::generators::GeneratorChoice;
use crate::techniques::{causal, conditionals, fret, pickles, state_graphs, statistical};

/// Feeds a fuzzer's text to the parser of this name, such as "md" or "pickles", and discards the
/// result. The parser may refuse the text, but must neither panic nor hang.
pub fn parse(parser: &str, text: &str) {
    let Ok(text) = &crate::support::files::decode(text.as_bytes(), "") else { return };
    let source = |text: &str| Source {
        file: "file".to_owned(),
        document: "file".to_owned(),
        text: text.to_owned(),
    };
    let config = Config::default();
    // This makes documents whose only file is the text, as a model in the given format.
    let of =
        |format| Documents { model_files: vec![(format, source(text))], ..Documents::default() };
    match parser {
        "md" | "txt" | "sdoc" | "csv" | "rst" | "adoc" | "trlc" | "yml" => {
            let Ok(mut documents) = documents::of_text(parser, text) else { return };
            documents
                .requirements
                .iter()
                .for_each(|requirement| _ = sentences::statements(&requirement.prose));
            _ = state_graphs::read(
                &mut documents,
                &Default::default(),
                &state_graphs::ReadOptions::default(),
            );
            if parser == "csv" {
                let mut runs =
                    Runs::new(["x", "y"].map(|name| (name, Need::Required)), str::to_owned);
                _ = runs.read(text, "file").and_then(|()| runs.table());
            }
        }
        "claim" => {
            if let statistical::reader::Reading::Claim(claim, _) = statistical::reader::read(text) {
                _ = (statistical::wording::claim(&claim), statistical::wording::scenario(&claim));
            }
        }
        "reading" => conditionals::fixtures::plan_readings(text),
        "pickles" => _ = pickles::read(&mut of(&pickles::format::FORMAT), &config),
        "fret" | "fretish" => {
            let documents = match parser {
                "fret" => Ok(of(&fret::export::FORMAT)),
                _ => documents::of_text("txt", text),
            };
            _ = documents.and_then(|mut all| fret::reading::read(&mut all, &Default::default()));
        }
        "dot" => {
            _ = causal::read(&mut of(&causal::format::FORMAT), &config, &Default::default(), true)
        }
        "script" => {
            _ = (script::term(text), script::assignments(text), GeneratorChoice::parse(text))
        }
        "formula" => _ = (Formula::parse(text), Expression::parse(text)),
        _ => unreachable!("no parser is called {parser}"),
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use crate::support::files;

    #[test]
    fn no_input_that_fuzzing_starts_from_or_has_found_gives_a_panic() {
        let inputs =
            files::below(&Path::new(env!("CARGO_MANIFEST_DIR")).join("fuzz/inputs")).unwrap();
        assert!(inputs.len() >= 9);
        for path in inputs {
            let parser = path.parent().unwrap().file_name().unwrap().to_string_lossy();
            super::parse(&parser, &std::fs::read_to_string(&path).unwrap());
        }
    }
}
