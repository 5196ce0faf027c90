//! What the tests of a run gave. Each process appends to a file of its own, a test at a time.

use std::collections::{BTreeSet, HashMap};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, SystemTime, UNIX_EPOCH};
use std::{env, fs};

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::plan::{Outcome, Test, Verdict};
use crate::project::Project;
use crate::provenance::Provenance;
use crate::stored::Versioned;
use crate::text::digest;
use crate::{files, report};

const VERSION: u32 = 1;
const SUFFIX: &str = ".results.jsonl";
/// Runs may overlap, so a new one deletes only those that are neither few runs nor minutes old.
const RUNS_KEPT: usize = 5;
const TIME_KEPT: Duration = Duration::from_secs(600);

/// The first line of a file.
#[derive(Deserialize, Serialize)]
struct Header {
    version: u32,
    project: String,
    run: String,
    /// Milliseconds since 1970.
    started: u64,
    /// Of nextest's processes on one machine, only the first asks git.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    provenance: Option<Provenance>,
}

/// Each later line. One without an outcome says that the test has started.
#[derive(Deserialize, Serialize)]
struct Record {
    test: String,
    fingerprint: String,
    outcome: Option<Outcome>,
}

/// The name that the user gave to a run that spans machines.
pub fn named_run() -> Option<String> {
    env::var("REQWALK_RUN").ok().filter(|name| !name.is_empty())
}

pub struct Recorder {
    file: Mutex<fs::File>,
    results: Mutex<Results>,
    path: PathBuf,
    /// No other process has recorded for the run here.
    pub is_first: bool,
}

impl Recorder {
    pub fn start(project: &Project, output: &Path) -> Result<Self> {
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        let process = format!("{}-{}", now.as_nanos(), std::process::id());
        let run = named_run()
            .or_else(|| env::var("NEXTEST_RUN_ID").ok())
            .unwrap_or_else(|| process.clone());
        let results = output.join("results");
        let folder = results.join(digest(&run));
        let is_first = fs::create_dir_all(&results).and_then(|()| fs::create_dir(&folder)).is_ok();
        if is_first {
            remove_old_runs(&results);
        }
        report::remove_files(output);
        let path = folder.join(process + SUFFIX);
        let provenance =
            (is_first || env::var_os("NEXTEST").is_none()).then(|| Provenance::of(project));
        let provenances = provenance.iter().cloned().collect();
        let recorder = Self {
            file: Mutex::new(files::appendable(&path)?),
            results: Mutex::new(Results { provenances, ..Results::default() }),
            path,
            is_first,
        };
        let (project, started) = (project.name.clone(), now.as_millis() as u64);
        recorder.append(&Header { version: VERSION, project, provenance, run, started })?;
        Ok(recorder)
    }

    /// Without an outcome, records that the test starts.
    pub fn record(&self, test: &Test, outcome: Option<Outcome>) -> Result<()> {
        let record =
            Record { test: test.name.clone(), fingerprint: test.fingerprint.clone(), outcome };
        self.append(&record)?;
        if let Some(outcome) = record.outcome {
            let mut results = self.results.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
            results.add(record.test, record.fingerprint, outcome);
        }
        Ok(())
    }

    /// Hands over what this process has recorded.
    pub fn results(&self) -> Results {
        std::mem::take(&mut self.results.lock().unwrap_or_else(|poisoned| poisoned.into_inner()))
    }

    fn append(&self, line: &impl Serialize) -> Result<()> {
        let line = serde_json::to_string(line).expect("records have only strings as keys") + "\n";
        let mut file = self.file.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        file.write_all(line.as_bytes())
            .map_err(|cause| Error::io("write the results", &self.path, cause))
    }
}

/// Only housekeeping: results of old runs do no harm if this fails.
fn remove_old_runs(results: &Path) {
    let entries = fs::read_dir(results).into_iter().flatten().flatten();
    let mut runs: Vec<_> = entries
        .filter_map(|run| Some((run.metadata().ok()?.modified().ok()?, run.path())))
        .collect();
    runs.sort();
    let is_old =
        |(time, _): &&(SystemTime, PathBuf)| time.elapsed().is_ok_and(|age| age > TIME_KEPT);
    for (_, run) in runs.iter().rev().skip(RUNS_KEPT).filter(is_old) {
        for file in files::below(run).unwrap_or_default().iter().filter(|file| is_results(file)) {
            let _ = fs::remove_file(file);
        }
        let _ = fs::remove_dir(run);
    }
}

fn is_results(path: &Path) -> bool {
    path.to_string_lossy().ends_with(SUFFIX)
}

/// The results of one run.
#[derive(Default)]
pub struct Results {
    /// By the test's name, and then by its fingerprint.
    outcomes: HashMap<String, HashMap<String, Outcome>>,
    /// How many other runs had results in the same folders.
    pub other_runs: usize,
    /// When its last process started.
    pub started: Option<SystemTime>,
    pub provenances: BTreeSet<Provenance>,
}

impl Results {
    /// The run of this name, or else the latest. `None` if it has no results in these folders.
    pub fn load(project: &str, folders: &[PathBuf], name: Option<String>) -> Result<Option<Self>> {
        let mut found = Vec::new();
        for folder in folders {
            for path in files::below(folder)?.into_iter().filter(|path| is_results(path)) {
                found.extend(read(&path)?.filter(|(header, _)| header.project == project));
            }
        }
        let latest = found.iter().map(|(header, _)| header).max_by_key(|header| header.started);
        let Some(run) = name.or(latest.map(|header| header.run.clone())) else { return Ok(None) };
        let runs: BTreeSet<_> = found.iter().map(|(header, _)| &header.run).collect();
        if !runs.contains(&run) {
            return Ok(None);
        }
        let own = found.iter().filter(|(header, _)| header.run == run);
        let started =
            own.map(|(header, _)| UNIX_EPOCH + Duration::from_millis(header.started + 1)).max();
        let mut results = Self { other_runs: runs.len() - 1, started, ..Self::default() };
        for (header, records) in found.into_iter().filter(|(header, _)| header.run == run) {
            results.provenances.extend(header.provenance);
            let records = records?;
            // Within a process, a test's outcome replaces the record of its start.
            let last: HashMap<_, _> = records
                .into_iter()
                .map(|record| ((record.test, record.fingerprint), record.outcome))
                .collect();
            let why = match last.values().filter(|own| own.is_none()).count() {
                ..=1 => "the process ended while the scenario ran".to_owned(),
                count => format!(
                    "the process ended while the scenario ran, as one of {count}; --test-threads 1 tells which ended it"
                ),
            };
            for ((test, fingerprint), outcome) in last {
                let cut_off = || Outcome::new(Verdict::Failed, why.clone());
                results.add(test, fingerprint, outcome.unwrap_or_else(cut_off));
            }
        }
        Ok(Some(results))
    }

    /// Of a test that ran more than once, the worst outcome counts.
    pub fn add(&mut self, test: String, fingerprint: String, outcome: Outcome) {
        let versions = self.outcomes.entry(test).or_default();
        let rank = |outcome: &Outcome| {
            (outcome.verdict, !outcome.probing.is_pending, outcome.probing.findings.len())
        };
        if versions.get(&fingerprint).is_none_or(|known| rank(known) < rank(&outcome)) {
            versions.insert(fingerprint, outcome);
        }
    }

    pub fn outcome(&self, test: &str, fingerprint: &str) -> Option<&Outcome> {
        self.outcomes.get(test)?.get(fingerprint)
    }

    pub fn has_any_version_of(&self, test: &str) -> bool {
        self.outcomes.contains_key(test)
    }
}

/// Damaged records matter only if their run is the one that is wanted.
fn read(path: &Path) -> Result<Option<(Header, Result<Vec<Record>>)>> {
    let bytes = fs::read(path).map_err(|cause| Error::io("read the results", path, cause))?;
    let file = path.display().to_string();
    let damaged = |line: usize, cause: serde_json::Error| {
        Error::new(
            format!("the results are damaged: {cause}"),
            "delete the file and run the tests again",
        )
        .at_line(&file, line)
    };
    // A process that was killed may have left the last line unfinished.
    let mut lines =
        bytes.split_inclusive(|&byte| byte == b'\n').filter(|line| line.ends_with(b"\n"));
    let Some(first) = lines.next() else { return Ok(None) };
    serde_json::from_slice::<Versioned>(first)
        .map_err(|cause| damaged(1, cause))?
        .check(VERSION, &file)?;
    let header = serde_json::from_slice(first).map_err(|cause| damaged(1, cause))?;
    let records = lines
        .zip(2..)
        .map(|(line, number)| serde_json::from_slice(line).map_err(|cause| damaged(number, cause)));
    Ok(Some((header, records.collect())))
}
