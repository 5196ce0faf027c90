//! A verdict with its adequacy: Algorithm 1 of Foster, Wild, Hierons and Walkinshaw.

use crate::estimate::Term;
use crate::judgement::{Judge, Judgement};
use crate::obstacle::{Obstacle, Outlook};
use crate::oracle::Verdict;
use crate::resampling::Draw;
use crate::series::{kurtosis, rounded};
use crate::targets::Reading;

/// The kurtosis of a settled estimate, beyond three standard deviations of the resampling's own noise.
const SETTLED_KURTOSIS: f64 = 0.5;
/// With fewer degrees of freedom, under two runs carry an estimate, and endless resamples would show that kurtosis.
const SETTLED_FREEDOM: f64 = 3.0 / SETTLED_KURTOSIS;
/// The share of the resamples that must agree with the verdict.
const AGREEMENT: f64 = 0.8;
/// Fewer show nothing about adequacy.
const FEWEST_RESAMPLES: usize = 10;
const BINS: usize = 20;

#[derive(Clone, Debug)]
pub struct Answer {
    pub verdict: Verdict,
    pub reason: String,
    /// Matters only if it is not adequate.
    pub outlook: Outlook,
    pub terms: Vec<TermAnswer>,
    /// The share of all resamples in which the test passes.
    pub pass_rate: Option<f64>,
    /// Resamples that had no estimate.
    pub failed_resamples: usize,
    /// It is decided, its estimates have settled, and its resamples agree.
    pub is_adequate: bool,
    pub rows: usize,
    pub dropped_rows: usize,
    /// The live run that fails the test, since it lacks a value.
    pub faulty_row: Option<usize>,
    pub other_causes: Vec<String>,
    pub is_flexible: bool,
}

#[derive(Clone, Debug)]
pub struct TermAnswer {
    pub name: String,
    pub estimate: f64,
    pub interval: [f64; 2],
    /// `None` without resamples, or if all give the same.
    pub kurtosis: Option<f64>,
    /// The estimate of no effect.
    pub neutral: f64,
    /// The least and the greatest estimate of the resamples, and how many fall into each bin between.
    pub histogram: Option<(f64, f64, [usize; BINS])>,
}

impl Answer {
    pub(crate) fn blocked(obstacle: Obstacle) -> Self {
        Self {
            verdict: Verdict::Inconclusive,
            reason: obstacle.cause,
            outlook: obstacle.outlook,
            terms: Vec::new(),
            pass_rate: None,
            failed_resamples: 0,
            is_adequate: false,
            rows: 0,
            dropped_rows: 0,
            faulty_row: None,
            other_causes: Vec::new(),
            is_flexible: false,
        }
    }

    /// One such run is proof enough.
    pub(crate) fn lacking(row: usize, variable: &str) -> Self {
        Self {
            verdict: Verdict::Fail,
            is_adequate: true,
            faulty_row: Some(row),
            ..Self::blocked(format!("run {} gave no finite value for {variable}", row + 1).into())
        }
    }

    /// `contrasts` has the draws of each contrast, and `rows` is the size of the whole sample.
    pub(crate) fn new(judge: &Judge, contrasts: &[Vec<Draw>], rows: usize) -> Self {
        let estimate = judge.estimate;
        let (passes, resamples) = (judge.of_resamples(), contrasts.first().map_or(0, Vec::len));
        let (mut values, mut passing) = (vec![Vec::new(); estimate.terms.len()], 0);
        for resample in 0..resamples {
            let drawn: Vec<_> = contrasts.iter().map(|own| &own[resample]).collect();
            let draw = |(at, term): (usize, &Term)| {
                let value = estimate.reading.term(at, |own| drawn[own].value);
                let has_own_error = estimate.reading == Reading::Each && !term.is_exact;
                Draw {
                    value: if term.is_exact && value.is_finite() {
                        term.figures[0].value
                    } else {
                        value
                    },
                    error: if has_own_error { drawn[at].error } else { f64::NAN },
                }
            };
            let draws: Vec<_> = estimate.terms.iter().enumerate().map(draw).collect();
            if draws.iter().all(|own| own.value.is_finite()) {
                // A large ratio has a long tail even when its logarithm has settled.
                let scaled =
                    |value| if judge.settings.is_classical { estimate.shown(value) } else { value };
                values.iter_mut().zip(&draws).for_each(|(all, own)| all.push(scaled(own.value)));
                passing += usize::from(passes(&draws));
            }
        }
        let terms =
            estimate.terms.iter().zip(&values).map(|(own, values)| TermAnswer {
                name: own.name.clone(),
                estimate: estimate.shown(own.figures[0].value),
                interval: judge.interval(own).map(|end| estimate.shown(end)),
                kurtosis: kurtosis(values),
                neutral: estimate.shown(0.0),
                histogram: histogram(values.iter().map(|&own| {
                    if judge.settings.is_classical { own } else { estimate.shown(own) }
                })),
            });
        let Judgement { verdict, reason, outlook } = judge.judgement(rows);
        let mut answer = Self {
            verdict,
            terms: terms.collect(),
            pass_rate: (resamples > 0).then(|| passing as f64 / resamples as f64),
            failed_resamples: resamples - values[0].len(),
            other_causes: estimate.other_causes.clone(),
            is_flexible: estimate.is_flexible,
            ..Self::blocked(Obstacle::new(reason, outlook))
        };
        answer.weigh(judge, resamples, rows);
        answer
    }

    /// Of all terms, the one that is farthest from zero.
    pub fn kurtosis(&self) -> Option<f64> {
        self.terms.iter().filter_map(|own| own.kurtosis).max_by(|a, b| a.abs().total_cmp(&b.abs()))
    }

    fn weigh(&mut self, judge: &Judge, resamples: usize, rows: usize) {
        let (Some(pass_rate), false) =
            (self.pass_rate, self.verdict == Verdict::Inconclusive || resamples < FEWEST_RESAMPLES)
        else {
            return;
        };
        let failure_rate = 1.0 - pass_rate - self.failed_resamples as f64 / resamples as f64;
        // A claim that fails in one part of a range may pass on average, which is all that resamples repeat.
        let is_exception = self.verdict == Verdict::Fail && !judge.estimate.slopes.is_empty();
        let agreement = if self.verdict == Verdict::Pass { pass_rate } else { failure_rate };
        let kurtosis = self.kurtosis().unwrap_or(0.0);
        let rests_on_few = |own: &Term| !own.is_exact && own.figures[0].freedom < SETTLED_FREEDOM;
        // Kurtosis falls in proportion to the number of runs.
        let (why, growth) =
            if kurtosis.abs() > SETTLED_KURTOSIS + 3.0 * (24.0 / resamples as f64).sqrt() {
                (
                    format!("the estimate has not settled: its kurtosis is {}", rounded(kurtosis)),
                    kurtosis.abs() / SETTLED_KURTOSIS,
                )
            } else if judge.estimate.terms.iter().any(rests_on_few) {
                ("the estimate has not settled: it rests on very few runs".to_owned(), 2.0)
            } else if agreement < AGREEMENT && !is_exception {
                (format!("only {:.0} % of the resamples agree", (100.0 * agreement).floor()), 2.0)
            } else {
                self.is_adequate = true;
                return;
            };
        self.reason += &format!(", but {why}");
        self.outlook = Outlook::Runs((rows as f64 * (growth - 1.0)).ceil() as usize);
        if self.verdict == Verdict::Pass && !judge.settings.is_classical {
            self.verdict = Verdict::Inconclusive;
        }
    }
}

fn histogram(values: impl Iterator<Item = f64> + Clone) -> Option<(f64, f64, [usize; BINS])> {
    let (low, high) = (values.clone().reduce(f64::min)?, values.clone().reduce(f64::max)?);
    let mut counts = [0; BINS];
    values.for_each(|own| {
        counts[(((own - low) / (high - low) * BINS as f64) as usize).min(BINS - 1)] += 1
    });
    Some((low, high, counts))
}
