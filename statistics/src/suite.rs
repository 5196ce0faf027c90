//! Answers all questions from one sample, which is given or grows until it is adequate.

use rayon::prelude::*;

use crate::Settings;
use crate::answer::Answer;
use crate::estimate::Estimate;
use crate::judgement::Judge;
use crate::obstacle::Outlook;
use crate::oracle::Verdict;
use crate::question::{Flaw, Question};
use crate::resampling::Pool;
use crate::selection::Selection;
use crate::table::Table;

/// The rows of all questions that are estimated side by side, which bounds their memory.
const ROWS_AT_ONCE: usize = 500_000;
const FIRST_LOOK: usize = 100;

struct Pending<'a> {
    question: &'a Question,
    /// Or the answer, where that needs none.
    estimate: Result<Estimate, Box<Answer>>,
    rows: usize,
    dropped_rows: usize,
    /// How many regressions it has in the pool.
    refits: usize,
}

impl<'a> Pending<'a> {
    fn new(question: &'a Question, table: &Table, settings: &Settings) -> Self {
        let selection = match &question.flaw {
            Some(Flaw::Unanswerable(why)) => Err(why.clone()),
            _ => Selection::new(question, table, settings),
        };
        let (rows, dropped_rows) =
            selection.as_ref().map_or((0, 0), |own| (own.rows.len(), own.dropped));
        let estimate = match selection {
            Ok(Selection { lack: Some((row, variable)), .. })
                if settings.is_live && !settings.is_classical =>
            {
                Err(Answer::lacking(row, &variable))
            }
            Ok(selection) => {
                Estimate::new(question, table, &selection, settings).map_err(Answer::blocked)
            }
            Err(why) => Err(Answer::blocked(why.into())),
        };
        let estimate = estimate.map_err(Box::new);
        Self { question, estimate, rows, dropped_rows, refits: 0 }
    }
}

/// In the order of the questions.
pub fn answer(questions: &[Question], table: &Table, settings: &Settings) -> Vec<Answer> {
    let (mut answers, mut pending, mut pool) = (Vec::new(), Vec::new(), Pool::new(table.rows()));
    let mut batches =
        questions.chunks((ROWS_AT_ONCE / table.rows().max(1)).clamp(2, 256)).peekable();
    while let Some(batch) = batches.next() {
        for mut own in
            batch.par_iter().map(|own| Pending::new(own, table, settings)).collect::<Vec<_>>()
        {
            if let Ok(estimate) = &mut own.estimate {
                for refit in estimate.refits.drain(..).filter(|_| settings.resamples > 0) {
                    pool.add(refit);
                    own.refits += 1;
                }
            }
            pending.push(own);
        }
        if pool.is_full(settings.resamples) || batches.peek().is_none() {
            let mut draws = std::mem::replace(&mut pool, Pool::new(table.rows()))
                .draws(settings.resamples, settings.seed)
                .into_iter();
            let draws: Vec<_> = pending
                .iter()
                .map(|own: &Pending| draws.by_ref().take(own.refits).flatten().collect::<Vec<_>>())
                .collect();
            answers.par_extend(pending.par_drain(..).zip(draws).map(|(own, draws)| {
                let answer = match own.estimate {
                    Ok(estimate) => Answer::new(
                        &Judge { question: own.question, estimate: &estimate, settings },
                        &draws,
                        table.rows(),
                    ),
                    Err(answer) => *answer,
                };
                Answer { rows: own.rows, dropped_rows: own.dropped_rows, ..answer }
            }));
        }
    }
    answers
}

/// The share of the tests that are adequate. `None` if there are none, or no resamples were drawn.
pub fn adequacy(answers: &[Answer], settings: &Settings) -> Option<f64> {
    let adequate = answers.iter().filter(|own| own.is_adequate).count();
    (settings.resamples > 0 && !answers.is_empty()).then(|| adequate as f64 / answers.len() as f64)
}

/// The sizes at which a growing sample is judged. They double, so that the looks are few.
pub fn looks(budget: usize) -> Vec<usize> {
    let doubling = std::iter::successors(Some(FIRST_LOOK), |own| own.checked_mul(2));
    doubling.take_while(|&own| own < budget).chain([budget]).collect()
}

/// `grow` gives the sample at each size, until each test is adequate or beyond the help of more runs.
pub fn answer_when_adequate<E>(
    questions: &[Question],
    settings: &Settings,
    budget: usize,
    mut grow: impl FnMut(usize) -> Result<Table, E>,
) -> Result<Vec<Answer>, E> {
    let sizes = looks(budget);
    let settings = Settings { looks: sizes.len(), budget, ..*settings };
    let is_hopeless =
        |own: &Answer| own.verdict == Verdict::Inconclusive && own.outlook == Outlook::Nothing;
    for &size in &sizes[..sizes.len() - 1] {
        let table = grow(size)?;
        // Resamples are the dear part, and cannot decide a test.
        let glance = answer(questions, &table, &Settings { resamples: 0, ..settings });
        if glance.iter().all(|own| own.verdict != Verdict::Inconclusive || is_hopeless(own)) {
            let answers = answer(questions, &table, &settings);
            if answers.iter().all(|own| own.is_adequate || is_hopeless(own)) {
                return Ok(answers);
            }
        }
    }
    Ok(answer(questions, &grow(budget)?, &settings))
}
