//! Gives up on a test whose step does not return.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use reqwalk::internal::{Outcome, Test, Verdict};

/// The tests of a DAG share their runs, so all of them wait for one that hangs.
pub static SAMPLING: Watch = Watch::new();

/// The user's code that is running, by thread. reqwalk's own work may take as long as it needs.
pub struct Watch(Mutex<Vec<Running>>);

#[derive(Clone)]
struct Running {
    thread: ThreadId,
    what: String,
    blamed: Vec<String>,
    since: Instant,
}

impl Watch {
    const fn new() -> Self {
        Self(Mutex::new(Vec::new()))
    }

    fn running(&self) -> MutexGuard<'_, Vec<Running>> {
        self.0.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
    }

    pub fn during<T>(&self, what: String, blamed: &[String], work: impl FnOnce() -> T) -> T {
        let thread = thread::current().id();
        self.running().push(Running {
            thread,
            what,
            blamed: blamed.to_vec(),
            since: Instant::now(),
        });
        let result = work();
        self.running().retain(|own| own.thread != thread);
        result
    }

    fn overdue(&self, limit: Duration) -> Option<Running> {
        self.running().iter().find(|own| own.since.elapsed() > limit).cloned()
    }
}

/// Why some work gave no result.
pub enum Stall {
    Hang { what: String, blamed: Vec<String> },
    Broken(String),
}

impl Stall {
    pub fn outcome(self, limit: Duration) -> Outcome {
        let (what, blamed) = match self {
            Self::Hang { what, blamed } => (what, blamed),
            Self::Broken(why) => return Outcome::new(Verdict::Failed, why),
        };
        let seconds = limit.as_secs();
        let message = format!(
            "{what} hangs: it did not return in {seconds} s\nTo allow more, put timeout = {} at the top of reqwalk.toml.",
            seconds.saturating_mul(10)
        );
        Outcome { blamed, ..Outcome::new(Verdict::Failed, message) }
    }
}

/// A thread cannot be stopped, so one that hangs is left behind until the process ends.
pub fn run<T: Send + 'static>(
    limit: Duration,
    test: &Test,
    work: impl FnOnce(&Watch) -> T + Send + 'static,
) -> Result<T, Stall> {
    let (watch, (sender, receiver)) = (Arc::new(Watch::new()), mpsc::channel());
    let shared = Arc::clone(&watch);
    // As much as a main thread has, on which steps would otherwise run.
    let thread = thread::Builder::new().name(test.name.clone()).stack_size(8 << 20);
    thread
        .spawn(move || sender.send(work(&shared)).is_ok())
        .map_err(|cause| Stall::Broken(format!("no thread could be started for it: {cause}")))?;
    loop {
        match receiver.recv_timeout(Duration::from_millis(250)) {
            Ok(result) => return Ok(result),
            Err(RecvTimeoutError::Disconnected) => {
                return Err(Stall::Broken("its thread panicked".to_owned()));
            }
            Err(RecvTimeoutError::Timeout) => {}
        }
        if let Some(Running { what, blamed, .. }) =
            if test.procedure.runs_steps() { &watch } else { &SAMPLING }.overdue(limit)
        {
            return Err(Stall::Hang { what, blamed });
        }
    }
}
