//! Runs the probes of a process after all of its scenarios.
//!
//! A probe makes assertions fail on purpose. That may poison a lock which all worlds share, or
//! leave a thread waiting, and by then no scenario can come to harm from it.

use std::fmt::Debug;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use cucumber::World;
use cucumber::codegen::WorldInventory;
use reqwalk::Error;
use reqwalk::internal::{Outcome, Recorder, Step, Test};

use crate::probes;
use crate::runner::Runner;
use crate::watchdog::{self, Stall};

/// A check that waits for what never comes has failed. It gets this long, and a few times what
/// its whole scenario took, so that a probe does not sit out the full timeout.
const MIN_WAIT: Duration = Duration::from_secs(2);
const SLACK: u32 = 4;

pub struct Job {
    pub test: Arc<Test>,
    pub outcome: Outcome,
    /// The steps that passed.
    pub trace: Arc<Vec<Step>>,
    pub took: Duration,
}

#[derive(Default)]
pub struct ProbeQueue(Mutex<Vec<Job>>);

impl ProbeQueue {
    pub fn push(&self, job: Job) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push(job);
    }

    fn pop(&self) -> Option<Job> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).pop()
    }

    /// Records each outcome again, with what its probes found.
    pub fn run<W: World + WorldInventory + Debug>(
        &self,
        runner: &Arc<Runner<W>>,
        recorder: &Recorder,
        threads: usize,
        timeout: Duration,
    ) -> Result<(), Error> {
        let count = {
            let mut jobs = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            jobs.sort_by(|first, second| second.test.name.cmp(&first.test.name));
            if jobs.iter().map(|job| job.took).sum::<Duration>() > MIN_WAIT * SLACK {
                eprintln!(
                    "Probing the checks of {} tests; `probes = false` turns that off.",
                    jobs.len()
                );
            }
            jobs.len()
        };
        let work = || {
            while let Some(job) = self.pop() {
                let _turn = runner.turn(&job.test)?;
                let test = Arc::clone(&job.test);
                recorder.record(&test, Some(probed(runner, job, timeout)))?;
            }
            Ok(())
        };
        std::thread::scope(|scope| {
            let others: Vec<_> = (1..threads.min(count)).map(|_| scope.spawn(work)).collect();
            let results = others.into_iter().map(|other| other.join());
            let results = results
                .map(|result| result.unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            [work()].into_iter().chain(results).collect()
        })
    }
}

fn probed<W: World + WorldInventory + Debug>(
    runner: &Arc<Runner<W>>,
    Job { test, mut outcome, trace, took }: Job,
    timeout: Duration,
) -> Outcome {
    let mut hung = Vec::new();
    let result = loop {
        let shared = (Arc::clone(runner), Arc::clone(&test), Arc::clone(&trace));
        let probe = move |watch: &_| probes::run(&shared.0, &shared.1, &shared.2, watch);
        match watchdog::run(timeout.min(MIN_WAIT + took * SLACK), &test, probe) {
            Ok(result) => break result.map_err(|failure| failure.message),
            Err(Stall::Hang { what, .. }) if !hung.contains(&what) => {
                runner.hanging().insert(what.clone());
                hung.push(what);
            }
            Err(stall) => break Err(stall.outcome(timeout).message),
        }
    };
    outcome.probing.is_pending = false;
    match result {
        Ok(findings) => outcome.probing.findings.extend(findings),
        Err(why) => outcome.probing.obstacle = why.lines().next().map(str::to_owned),
    }
    outcome
}
