//! The plan as tests for `cargo test` and nextest, and the report after them.

use std::env;
use std::fmt::Debug;
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use cucumber::World;
use cucumber::codegen::WorldInventory;
use libtest_mimic::{Arguments, Completion, Failed, FormatSetting, Trial};
use reqwalk::Error;
use reqwalk::internal::{
    Project, Recorder, Report, Results, STEPS_VARIABLE, Test, Verdict, fingerprint, refresh,
    seed_of_environment,
};

use crate::runner::Runner;
use crate::{Harness, watchdog};

pub fn run<W: World + WorldInventory + Debug>(harness: Harness<W>) -> Result<ExitCode, Error> {
    let mut arguments = Arguments::from_args();
    arguments.test_threads =
        arguments.test_threads.or_else(|| env::var("RUST_TEST_THREADS").ok()?.parse().ok());
    let project = Project::of_cargo()?;
    let output = project.output_of_this_binary();
    seed_of_environment()?;
    let plan = refresh(&project, &output)?;
    harness.simulations.keys().try_for_each(|name| plan.refuse_unknown_simulation(name))?;
    let runner = Arc::new(Runner::new(harness, plan, &output, arguments.nocapture));
    if env::var_os(STEPS_VARIABLE).is_some() {
        print_skeletons(&runner);
        return Ok(ExitCode::SUCCESS);
    }

    let ignores_undefined = project.config.ignores_undefined();
    let undefined = |test: &Test| {
        runner.unrunnable(test).filter(|outcome| outcome.verdict == Verdict::Undefined)
    };
    let is_ignored = |test: &Test| ignores_undefined && undefined(test).is_some();
    let stand_in = |test: &Test| Trial::test(&test.name, || Err("it was not chosen to run".into()));
    let tests = &runner.plan.tests;
    if arguments.list {
        let listed = tests.iter().map(|test| stand_in(test).with_ignored_flag(is_ignored(test)));
        return Ok(libtest_mimic::run(&arguments, listed.collect()).exit_code());
    }
    let is_chosen = |test: &Test| {
        let ignored_flag = arguments.ignored && is_ignored(test);
        !arguments.bench
            && !arguments.is_filtered_out(&stand_in(test).with_ignored_flag(ignored_flag))
    };
    let chosen: Vec<_> = tests.iter().map(is_chosen).collect();
    let is_filtered = arguments.filter.is_some()
        || !arguments.skip.is_empty()
        || arguments.ignored
        || arguments.bench;
    if is_filtered && !chosen.contains(&true) {
        // The filter is for other tests, so the last run and its report stay.
        return Ok(libtest_mimic::run(&arguments, tests.iter().map(stand_in).collect()).exit_code());
    }

    let recorder = Arc::new(Recorder::start(&project, &output)?);
    let entries = runner.plan.entries_by_id();
    let is_nextest = env::var_os("NEXTEST").is_some() && arguments.exact;
    let mut trials = Vec::new();
    for (index, test) in tests.iter().enumerate() {
        // Nextest starts no process for an ignored test, so the run's first one records it.
        let answers_for_it = chosen[index] || is_nextest && recorder.is_first;
        let ignored = (ignores_undefined && answers_for_it).then(|| undefined(test)).flatten();
        if let Some(outcome) = &ignored {
            recorder.record(&test.name, &fingerprint(test, &entries), Some(outcome))?;
        }
        trials.push(if chosen[index] {
            let may_ignore = ignores_undefined && !arguments.ignored && !arguments.include_ignored;
            let ignorable = [
                may_ignore.then_some(Verdict::Undefined),
                project.config.ignores_inconclusive().then_some(Verdict::Inconclusive),
            ];
            trial(
                &runner,
                &recorder,
                index,
                fingerprint(test, &entries),
                ignorable,
                project.config.timeout(),
            )
            .with_ignored_flag(ignored.is_some())
        } else {
            stand_in(test)
        });
    }
    let conclusion = libtest_mimic::run(&arguments, trials);
    // Under nextest this process ran one test; `cargo reqwalk report` merges them all.
    let fails_gate = !is_nextest
        && report(&project, &output, &runner, &recorder, &arguments)?.fails_gate()
        && !is_filtered;
    Ok(if fails_gate { ExitCode::from(101) } else { conclusion.exit_code() })
}

fn trial<W: World + WorldInventory + Debug>(
    runner: &Arc<Runner<W>>,
    recorder: &Arc<Recorder>,
    index: usize,
    fingerprint: String,
    ignorable: [Option<Verdict>; 2],
    timeout: Duration,
) -> Trial {
    let (runner, recorder) = (Arc::clone(runner), Arc::clone(recorder));
    Trial::ignorable_test(runner.plan.tests[index].name.clone(), move || {
        let test = &runner.plan.tests[index];
        let _turn = runner.turn(test)?;
        recorder.record(&test.name, &fingerprint, None)?;
        let own = Arc::clone(&runner);
        let outcome =
            watchdog::run(timeout, test, move |watch| own.run(&own.plan.tests[index], watch));
        recorder.record(&test.name, &fingerprint, Some(&outcome))?;
        match outcome.verdict {
            Verdict::Passed => Ok(Completion::Completed),
            verdict if ignorable.contains(&Some(verdict)) => {
                Ok(Completion::ignored_with(format!("{verdict:?}").to_lowercase()))
            }
            _ => Err(Failed::from(runner.account(test, &outcome))),
        }
    })
}

fn report<W>(
    project: &Project,
    output: &Path,
    runner: &Runner<W>,
    recorder: &Recorder,
    arguments: &Arguments,
) -> Result<Report, Error> {
    let results = Results::load(&project.name, std::slice::from_ref(&recorder.path), None)?
        .unwrap_or_default();
    let report = Report::new(&runner.plan, &results, project);
    let whereabouts = report.write_files(&runner.plan, output)?;
    if arguments.format != Some(FormatSetting::Json) {
        println!("{}{whereabouts}\n", report.table());
    }
    Ok(report)
}

fn print_skeletons<W: World + WorldInventory + Debug>(runner: &Runner<W>) {
    let skeletons = runner.definitions.skeletons(&runner.plan);
    skeletons.all().for_each(|skeleton| println!("\n{}", skeleton.trim_end()));
    if skeletons.all().next().is_none() {
        eprintln!("Every step is defined.");
    }
}
