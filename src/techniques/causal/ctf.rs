//! Reads tests in the JSON of the Causal Testing Framework (CTF), versions 14 and 16.
//!
//! Each test has two parts. Its *estimator* says which effect to estimate and how, and its *oracle*,
//! under the key `expected_causal_effect`, says what that effect should be. Version 14 has all of
//! them in one object, and some under other keys.
//!
//! The effect is that of one variable, the *treatment*, on another, the *outcome*. The *DAG* is the
//! user's graph of which variable affects which, and tells which others must be held fixed, as the
//! *adjustment set*. A `Question` is a test as the statistics take it. An `Object` is a JSON object
//! that knows the line of each key, so that an error can point there.

use std::ops::RangeInclusive;

use reqwalk_statistics::{
    Claim, Comparison, Dag, Effect, Expression, Flaw, Formula, Literal, Measure, Method, Question,
};
use serde_json::Value;

use super::bias::Estimand;
use super::dag_file::variable_names;
use super::test::{CausalTest, Owner};
use super::wording;
use crate::documents::Source;
use crate::english::lexicon::list;
use crate::requirement::Span;
use crate::support::error::{Error, Result};
use crate::support::json::{self, Object};
use crate::support::text::{is_one_of, one_line, slug, suggestion};

const TEST_KEYS: &str =
    "name skip query effect_measure expected_causal_effect estimator result requirement";
const ORACLE_KEYS: &str = "name effect_type atol ctol value ci_low ci_high";
const ESTIMATOR_KEYS: &str = "name treatment_variable outcome_variable alpha formula adjustment_set \
    adjustment_config control_value treatment_value instrument bootstrap_size";
const MEASURES: &str =
    "coefficient ate ate_calculated risk_ratio unit_odds_ratio odds_ratio hazard_ratio";

const KEYS_OF_14: &str = "expected_effect estimate_type effect";

/// One test as it is written, with the DAG that it is for.
struct Written<'a> {
    test: &'a Object<'a>,
    oracle: &'a Object<'a>,
    estimator: &'a Object<'a>,
    /// Only in version 14, the object `{ "OUTCOME": "ORACLE" }` and its key.
    expected: Option<(&'a Object<'a>, &'a str)>,
    dag: &'a Dag,
}

impl Written<'_> {
    /// Returns the key that the test's version has for one thing.
    fn key(&self, in_16: &'static str, in_14: &'static str) -> &'static str {
        if self.expected.is_some() { in_14 } else { in_16 }
    }
}

/// Returns the tests of a file, and adds a warning for each key that is not read.
pub fn tests(source: &Source, dag: &Dag, warnings: &mut Vec<String>) -> Result<Vec<CausalTest>> {
    let file = &source.file;
    let json = json::Source::parse(&source.text, file)?;
    let objects =
        json.root().map(|root| root.objects("tests")).transpose()?.or_else(|| json.root_objects());
    let Some(objects) = objects.filter(|objects| !objects.is_empty()) else {
        let remedy =
            "write [ { … }, { … } ] as CTF 16 does, or have that under \"tests\" as CTF 14 does";
        return Err(Error::new("this is not a list of tests", remedy).at_line(file, 1));
    };
    let read = |test| {
        let part = |key| Object::objects(test, key)?.pop().ok_or_else(|| missing(test, key));
        if test.has("expected_effect") {
            let expected = &part("expected_effect")?;
            let [outcome] = Vec::from_iter(expected.keys())[..] else {
                let message = "the test does not have just one outcome".to_owned();
                return Err(test.error("expected_effect", message, "write a test for each"));
            };
            let written = Written {
                test,
                oracle: test,
                estimator: test,
                expected: Some((expected, outcome)),
                dag,
            };
            return read_test(&written, file, warnings);
        }
        let (oracle, estimator) = (&part("expected_causal_effect")?, &part("estimator")?);
        read_test(&Written { test, oracle, estimator, expected: None, dag }, file, warnings)
    };
    objects.iter().map(read).collect()
}

/// Turns one written test of this `file` into a causal test, and adds a warning for each key that
/// is not read. A test that names no requirement gets one made for it.
fn read_test(written: &Written, file: &str, warnings: &mut Vec<String>) -> Result<CausalTest> {
    let Written { test, oracle, estimator, expected, .. } = *written;
    // The versions differ in their defaults too.
    let effect = choice(oracle, written.key("effect_type", "effect"), "direct total")?;
    let is_total = effect.unwrap_or(written.key("direct", "total")) == "total";
    let effect = if is_total { Effect::Total } else { Effect::Direct };
    let question = question(written, effect)?;
    // An estimator that reqwalk does not have comes with keys of its own.
    if !matches!(question.flaw, Some(Flaw::Unanswerable(_))) {
        let parts = [(test, TEST_KEYS), (oracle, ORACLE_KEYS), (estimator, ESTIMATOR_KEYS)];
        let of_14 = [(test, list!(TEST_KEYS, ESTIMATOR_KEYS, KEYS_OF_14))];
        for &(part, known) in if expected.is_some() { &of_14[..] } else { &parts } {
            for key in part.keys().filter(|key| !is_one_of(key, known)) {
                warnings.push(format!("{file}:{}: the key {key:?} is not read", part.line_of(key)));
            }
        }
    }
    let written_name = test.text("name")?.map(|name| one_line(&name));
    let name = written_name.unwrap_or_else(|| CausalTest::default_name(&question));
    // A made ID is the test's name as words joined by hyphens, cut at about 60 bytes.
    let owner = match test.texts("requirement")? {
        ids if ids.is_empty() => Owner::Generated {
            name: slug(&name, 60).replace('_', "-"),
            text: format!("{name}: {}", wording::sentence(&question, effect)),
        },
        ids => Owner::Tags(ids),
    };
    let span = Span { file: file.to_owned(), line: test.line, end_line: test.line };
    let is_skipped = choice(test, "skip", "true false")? == Some("true");
    Ok(CausalTest { name, is_skipped, ..CausalTest::new(question, effect, owner, span) })
}

/// Returns what a test asks of this `effect`, the direct or the total one. A test that reqwalk
/// cannot answer, or that the DAG shows to be biased, is no error: its question has a flaw.
fn question(written: &Written, effect: Effect) -> Result<Question> {
    let Written { test, oracle, estimator, expected, dag } = *written;
    let treatment = required(estimator, "treatment_variable")?;
    let outcome = expected
        .map_or_else(|| required(estimator, "outcome_variable"), |(_, key)| Ok(key.to_owned()))?;
    let kind = required(estimator, written.key("name", "estimator"))?;
    if treatment == outcome {
        let message = format!("{outcome} is both treatment and outcome");
        return Err(estimator.error("outcome_variable", message, "name two variables"));
    }
    let mut question =
        Question::new(&treatment, &outcome, claim(oracle, expected.unwrap_or((oracle, "name")))?);
    let Some((method, measure)) = method_and_measure(written, &kind)? else {
        let measure =
            test.text(written.key("effect_measure", "estimate_type"))?.unwrap_or_default();
        let flaw = Flaw::Unanswerable(format!("reqwalk has no {kind} that gives a {measure}"));
        return Ok(Question { flaw: Some(flaw), ..question });
    };
    let has_instrument = matches!(method, Method::Instrument(_));
    // A formula is checked even beside an instrument, but then not used.
    let formula = parsed(estimator, "formula", Formula::parse)?.filter(|_| !has_instrument);
    let held = held_fixed(estimator, formula.as_ref(), &question)?;
    // A test that does not say what to hold fixed takes that from the DAG. Any other is checked
    // against the DAG.
    let is_left_to_dag = formula.is_none() && !estimator.has("adjustment_set") && !has_instrument;
    let ends = dag.position(&treatment).zip(dag.position(&outcome));
    let estimand = ends.map(|(treatment, outcome)| Estimand { dag, treatment, outcome, effect });
    match &estimand {
        Some(estimand) if is_left_to_dag => question = estimand.question(question.claim),
        _ => {
            let bias = estimand.as_ref().and_then(|estimand| estimand.bias(&held, &method));
            question.flaw = bias.or_else(|| outside_of_dag(&question, dag)).map(Flaw::Biased);
            question.adjustment_set = held;
        }
    }
    refuse_unknown_held(written, &measure, &question.adjustment_set)?;
    let query = parsed(test, "query", Expression::parse)?;
    if let (Some(estimand), Some(query), None) = (estimand, &query, &question.flaw) {
        question.flaw = estimand.selection_bias(&question.adjustment_set, query).map(Flaw::Biased);
    }
    let alpha = number(estimator, "alpha", 1e-9..=0.5)?.unwrap_or(question.alpha);
    Ok(Question { method, measure, formula, alpha, query, ..question })
}

/// Reads the oracle. `atol` is its absolute tolerance, and `ctol` the share of the terms that may
/// have an effect where it claims none. Its name is at the `key` of `named`.
fn claim(oracle: &Object, (named, key): (&Object, &str)) -> Result<Claim> {
    let tolerance = number(oracle, "atol", 0.0..=f64::MAX)?.unwrap_or(0.0);
    let any_number = |key| number(oracle, key, f64::MIN..=f64::MAX);
    let names = "SomeEffect NoEffect Positive Negative ExactValue";
    Ok(match choice(named, key, names)?.ok_or_else(|| missing(named, key))? {
        "SomeEffect" => Claim::Some,
        "NoEffect" => {
            Claim::None { tolerance, spare: number(oracle, "ctol", 0.0..=0.999)?.unwrap_or(0.0) }
        }
        "Positive" => Claim::Positive,
        "Negative" => Claim::Negative,
        _ => Claim::Value {
            value: any_number("value")?.ok_or_else(|| missing(oracle, "value"))?,
            tolerance,
            bounds: [
                any_number("ci_low")?.unwrap_or(f64::NEG_INFINITY),
                any_number("ci_high")?.unwrap_or(f64::INFINITY),
            ],
        },
    })
}

/// Returns how the effect is estimated and expressed. It is `None` if reqwalk has no estimator of
/// this `kind`, or if that does not give the test's measure.
fn method_and_measure(written: &Written, kind: &str) -> Result<Option<(Method, Measure)>> {
    let Written { test, estimator, .. } = written;
    let method = match kind.to_lowercase().as_str() {
        "linearregressionestimator" => Some(Method::Linear),
        "logisticregressionestimator" | "multinomialregressionestimator" => Some(Method::Logistic),
        "instrumentalvariableestimator" => {
            Some(Method::Instrument(required(estimator, "instrument")?))
        }
        _ => None,
    };
    let measure = choice(test, written.key("effect_measure", "estimate_type"), MEASURES)?;
    let measure = match measure.or(written.expected.map(|_| "ate")) {
        None => Measure::ByOutcome,
        Some("coefficient") => Measure::Coefficient,
        Some("ate") => Measure::AverageEffect(comparison(estimator)?),
        Some("ate_calculated") => Measure::PredictedEffect(comparison(estimator)?),
        Some("risk_ratio") => Measure::RiskRatio(comparison(estimator)?),
        Some("hazard_ratio") => return Ok(None),
        Some(_) => Measure::OddsRatio,
    };
    // Least squares gives no odds ratio, and an instrument gives only a coefficient.
    let fits = match method {
        Some(Method::Linear) => measure != Measure::OddsRatio,
        Some(Method::Instrument(_)) => matches!(measure, Measure::Coefficient | Measure::ByOutcome),
        _ => true,
    };
    Ok(method.zip(fits.then_some(measure)))
}

/// Reads the two values of the treatment that a test compares, and those at which it holds others.
fn comparison(estimator: &Object) -> Result<Comparison> {
    let literal = |text: &str| match text.parse() {
        _ if is_one_of(text, "true false") => Literal::Number(is_one_of(text, "true").into()),
        Ok(number) => Literal::Number(number),
        Err(_) => Literal::Text(text.to_owned()),
    };
    let held = |(name, value): (String, Value)| {
        (name, literal(&value.as_str().map_or_else(|| value.to_string(), str::to_owned)))
    };
    Ok(Comparison {
        control: literal(&required(estimator, "control_value")?),
        treated: literal(&required(estimator, "treatment_value")?),
        held: estimator.map("adjustment_config")?.into_iter().map(held).collect(),
    })
}

/// Returns the variables that the estimator holds fixed: those of its formula besides the
/// treatment, or else its adjustment set. If it has both, they must agree.
fn held_fixed(
    estimator: &Object,
    formula: Option<&Formula>,
    question: &Question,
) -> Result<Vec<String>> {
    let mut listed = estimator.texts("adjustment_set")?;
    listed.sort();
    listed.dedup();
    let Some(formula) = formula else { return Ok(listed) };
    let (Question { treatment, outcome, .. }, regressors) = (question, formula.regressors());
    let held: Vec<_> =
        regressors.iter().map(ToString::to_string).filter(|name| name != treatment).collect();
    // The lengths are equal just if the treatment is not among the formula's variables.
    let why = if held.len() == regressors.len() || !formula.outcomes().contains(&outcome.as_str()) {
        format!("the formula is not one of {outcome} on {treatment}")
    } else if !listed.is_empty() && listed != held {
        let (held, listed) = (held.join(", "), listed.join(", "));
        format!("the formula holds [{held}] fixed, and the adjustment set [{listed}]")
    } else {
        return Ok(held);
    };
    Err(estimator.error("formula", why, "make the formula and the test's variables agree"))
}

/// Says so if the DAG lacks the treatment or the outcome, since it then cannot vouch for the test.
fn outside_of_dag(question: &Question, dag: &Dag) -> Option<String> {
    let ends = [&question.treatment, &question.outcome];
    let name = ends.into_iter().find(|name| dag.position(name).is_none())?;
    let hint = suggestion(name, variable_names(dag));
    Some(format!("{name} is not in the DAG, so confounding cannot be ruled out; {hint}add it"))
}

/// Refuses a value in `adjustment_config` for an unknown variable, which would have no effect.
/// `measure` has those values, and `adjusted` names the variables that the regression holds fixed.
fn refuse_unknown_held(written: &Written, measure: &Measure, adjusted: &[String]) -> Result<()> {
    let Written { estimator, dag, .. } = written;
    for (name, _) in measure.comparison().iter().flat_map(|comparison| &comparison.held) {
        if dag.position(name).is_none() && !adjusted.contains(name) {
            let message =
                format!("{name} is held at a value, but is in neither the DAG nor the regression");
            let remedy = suggestion(name, variable_names(dag)) + "remove it";
            return Err(estimator.error("adjustment_config", message, &remedy));
        }
    }
    Ok(())
}

/// Returns the error that the object lacks this key.
fn missing(object: &Object, key: &str) -> Error {
    let remedy = "add it, as in the tests that CTF 16 generates";
    object.error(key, format!("{key:?} is missing"), remedy)
}

/// Returns a key's text, and fails if the object lacks it.
fn required(object: &Object, key: &str) -> Result<String> {
    object.text(key)?.ok_or_else(|| missing(object, key))
}

/// Returns which of the `known` words, separated by spaces, a key has in any letter case, or `None`
/// if the key is absent. Any other word is an error.
fn choice(object: &Object, key: &str, known: &'static str) -> Result<Option<&'static str>> {
    let Some(written) = object.text(key)? else { return Ok(None) };
    let found = known.split(' ').find(|word| word.eq_ignore_ascii_case(written.trim()));
    found.map(Some).ok_or_else(|| {
        let hint = suggestion(&written, known.split(' '));
        let remedy = format!("{hint}write one of {}", known.replace(' ', ", "));
        object.error(key, format!("{written:?} is no {key} that reqwalk knows"), &remedy)
    })
}

/// Returns a key's number. One outside the range is an error.
fn number(object: &Object, key: &str, range: RangeInclusive<f64>) -> Result<Option<f64>> {
    match object.number(key)? {
        Some(number) if !range.contains(&number) => {
            let remedy = "alpha and ctol are shares below 1, and atol is not negative";
            Err(object.error(key, format!("{key:?} cannot be {number}"), remedy))
        }
        number => Ok(number),
    }
}

/// Returns a key's text as a formula or a query, or the parser's complaint at the key's line.
fn parsed<T>(
    object: &Object,
    key: &str,
    parse: fn(&str) -> std::result::Result<T, String>,
) -> Result<Option<T>> {
    let remedy = "mend it, or record what it computes as a variable of its own";
    let unreadable = |why| object.error(key, format!("the {key} cannot be read: {why}"), remedy);
    object.text(key)?.map(|text| parse(&text).map_err(unreadable)).transpose()
}
