//! Progress on standard error, which leaves standard output to test runners.

use std::io::{IsTerminal, stderr};

pub struct Progress {
    task: String,
    total: usize,
}

impl Progress {
    pub fn start(task: String, total: usize) -> Self {
        let progress = Self { task, total };
        progress.show(0);
        progress
    }

    /// In place on a terminal; in a log, a line for each fifth.
    pub fn show(&self, done: usize) {
        let Self { task, total } = self;
        if stderr().is_terminal() {
            eprint!("\rreqwalk: {task} ({done}/{total}){}", if done == *total { "\n" } else { "" });
        } else if done.is_multiple_of(total.div_ceil(5).max(10)) || done == *total {
            eprintln!("reqwalk: {task} ({done}/{total})");
        }
    }
}
