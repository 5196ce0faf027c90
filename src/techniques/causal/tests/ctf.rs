use reqwalk_statistics::Flaw;

use super::{assert_refused, described, read, source};
use crate::support::error::Result;
use crate::techniques::causal::ctf;
use crate::techniques::causal::test::CausalTest;

const TESTS: &str = r#"[{"name": "dose helps", "query": "z > 0", "effect_measure": "coefficient",
  "expected_causal_effect": {"name": "ExactValue", "effect_type": "total", "value": 2, "atol": 1},
  "estimator": {"name": "LinearRegressionEstimator", "treatment_variable": "x", "alpha": 0.05,
    "outcome_variable": "y", "formula": "y ~ x + I(z ** 2)"}}]"#;

fn edited(old: &str, new: &str) -> Result<CausalTest> {
    assert!(TESTS.contains(old));
    let dag_file = read("digraph { z -> x -> y; z -> y }")?;
    let file = source("tests.json", &TESTS.replace(old, new));
    Ok(ctf::tests(&file, &dag_file.dag, &mut Vec::new())?.remove(0))
}

#[test]
fn a_test_holds_what_its_formula_or_else_the_dag_says() {
    for test in [edited("", ""), edited(r#", "formula": "y ~ x + I(z ** 2)""#, "")] {
        let test = test.unwrap();
        assert_eq!(described(&test), "The total effect of x on y is 2 ± 1. z");
        assert!(test.question.flaw.is_none() && test.question.query.is_some());
    }
}

#[test]
fn a_test_of_version_14_asks_the_same() {
    let old = r#"{"tests": [{"name": "dose helps", "estimator": "LinearRegressionEstimator", "skip": false,
        "estimate_type": "coefficient", "treatment_variable": "x", "expected_effect": {"y": "Positive"}}]}"#;
    assert_eq!(
        described(&edited(TESTS, old).unwrap()),
        "The total effect of x on y is positive. z"
    );
}

#[test]
fn a_test_that_cannot_give_its_effect_is_flawed() {
    let flaw = |old, new| edited(old, new).unwrap().question.flaw;
    let unadjusted = flaw(" + I(z ** 2)", "");
    assert!(matches!(unadjusted, Some(Flaw::Biased(why)) if why.ends_with("[z] does")));
    let outside = flaw("\"y\", \"formula\": \"y ~", "\"Y\", \"formula\": \"Y ~");
    assert!(matches!(outside, Some(Flaw::Biased(why)) if why.contains("did you mean \"y\"")));
    assert!(matches!(flaw("LinearRegression", "IPCW"), Some(Flaw::Unanswerable(_))));
}

#[test]
fn a_faulty_test_is_refused_at_its_line() {
    for (old, new, line, cause) in [
        ("z > 0", "z >", 1, "the query cannot be read"),
        ("\"coefficient\"", "\"ate\"", 3, "\"control_value\" is missing"),
        ("ExactValue", "Exact", 2, "write one of SomeEffect"),
        ("\"atol\": 1", "\"atol\": -1", 2, "cannot be -1"),
        ("0.05", "5", 3, "cannot be 5"),
        ("y ~ x", "y ~ w", 4, "not one of y on x"),
        (TESTS, "{\"tests\": []}", 1, "CTF 14"),
    ] {
        assert_refused(edited(old, new), &format!("tests.json:{line}"), cause);
    }
}

#[test]
fn runs_that_are_chosen_by_their_outcome_bear_no_verdict() {
    let is_biased =
        |query| matches!(edited("z > 0", query).unwrap().question.flaw, Some(Flaw::Biased(_)));
    assert_eq!(["z > 0", "x > 0", "y > 0"].map(is_biased), [false, false, true]);
}

#[test]
fn a_misspelt_variable_is_not_held_in_silence() {
    let held = r#""ate", "estimator": {"name": "LinearRegressionEstimator", "treatment_variable": "x",
        "outcome_variable": "y", "control_value": 0, "treatment_value": 1, "adjustment_config": {"Z": 1}}, "was": "#;
    let text =
        TESTS.replace("\"estimator\"", "\"old\"").replace("\"coefficient\"", &format!("{held} 0"));
    let dag_file = read("digraph { z -> x -> y; z -> y }").unwrap();
    let tests = ctf::tests(&source("tests.json", &text), &dag_file.dag, &mut Vec::new());
    assert_refused(tests, "tests.json:2", "did you mean \"z\"");
}
