//! The inference against brute force, closed forms, and systems whose effects are known.

mod adequacy;
mod awkward_data;
mod categories;
mod estimates;
mod hidden_effects;
mod identification;
mod notation;
mod signs;
#[path = "../systems/mod.rs"]
mod systems;
mod verdicts;

use reqwalk_statistics::{Answer, Formula, Question, Settings, Table, answer};

const CLASSICAL: Settings = Settings { is_classical: true, ..Settings::new(1) };

fn ask(question: &Question, table: &Table) -> Answer {
    ask_with(question, table, &Settings::new(1))
}

fn ask_with(question: &Question, table: &Table, settings: &Settings) -> Answer {
    answer(std::slice::from_ref(question), table, settings).remove(0)
}

fn with_formula(formula: &str, question: Question) -> Question {
    Question { formula: Some(Formula::parse(formula).unwrap()), ..question }
}

#[track_caller]
fn assert_near(value: f64, wanted: f64, tolerance: f64) {
    assert!((value - wanted).abs() <= tolerance, "{value} is not {wanted} ± {tolerance}");
}
