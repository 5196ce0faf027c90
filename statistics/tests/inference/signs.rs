//! A sign passes only where the runs show it all along the range.

use fastrand::Rng;
use reqwalk_statistics::Verdict::{Fail, Pass};
use reqwalk_statistics::{Claim, Question, Settings, Table, Verdict, answer_when_adequate};

use crate::systems::*;

const SEEDS: u64 = 20;
/// From a dose between 0 and 1, and standard normal noise, to the outcome.
type Law = fn(f64, f64) -> f64;

fn live(questions: &[Question], runs: impl Fn(usize) -> Table) -> Vec<Verdict> {
    let settings = Settings { resamples: 50, ..Settings::new(10) };
    let answers = answer_when_adequate::<()>(questions, &settings, 10_000, |rows| Ok(runs(rows)));
    answers.unwrap().iter().map(|answer| answer.verdict).collect()
}

fn everywhere(question: Question) -> Question {
    Question { holds_everywhere: true, ..question }
}

/// On how many seeds "x increases y" passes. None of the laws ever falls, so it must never fail.
fn passes(law: Law) -> u64 {
    let questions = [everywhere(question(&dag("x>y z>y"), "x", "y", Claim::Positive))];
    let run = |random: &mut Rng| {
        let (x, z) = (random.f64(), random.f64());
        [x, z, law(x, normal(random)) + 3.0 * z]
    };
    let verdict = |seed| live(&questions, |rows| sample("x z y", rows, seed, run))[0];
    let verdicts: Vec<_> = (0..SEEDS).map(verdict).collect();
    assert!(!verdicts.contains(&Fail), "{verdicts:?}");
    verdicts.iter().map(|&verdict| u64::from(verdict == Pass)).sum()
}

#[test]
fn a_flat_stretch_allows_no_pass_however_clear_the_average_is() {
    let laws: [Law; 7] = [
        |x, noise| 0.05 * (180.0 + 70.0 * x).min(210.0) + 0.4 * noise,
        |x, noise| 3.5 * x.min(0.43) + 1.2 * noise,
        |x, noise| 3.5 * x.max(0.6) + 0.4 * noise,
        |x, noise| 3.5 * x.min(0.7) + 0.4 * noise,
        |x, noise| 3.5 * (x - x.clamp(0.3, 0.7)) + 0.4 * noise,
        |x, noise| f64::from(x > 0.5) + 0.2 * noise,
        |x, _| x.min(0.7),
    ];
    let counts = laws.map(passes);
    println!("flat {counts:?}");
    assert!(counts.iter().all(|&count| count <= 1) && counts[0] == 0, "{counts:?}");
}

#[test]
fn rising_systems_pass_within_the_budget_whether_weak_concave_or_steep() {
    let laws: [Law; 12] = [
        |x, noise| 3.5 * x + 0.4 * noise,
        |x, noise| x + noise,
        |x, noise| 0.4 * x + noise,
        |x, noise| x.sqrt() + 0.3 * noise,
        |x, noise| (1.0 + 9.0 * x).ln() + 0.5 * noise,
        |x, noise| (1.0 + 9.0 * x).ln() + 2.0 * noise,
        |x, noise| x / (0.3 + x) + 0.1 * noise,
        |x, noise| 1.0 - (-2.0 * x).exp() + 0.2 * noise,
        |x, noise| -10.0 / (1.0 + 4.0 * x) + 0.5 * noise,
        |x, noise| (5.0 * x).exp() * (1.0 + 0.2 * noise),
        |x, noise| x * x + 0.1 * noise,
        |x, noise| (5.0 * x).floor() + noise,
    ];
    let counts = laws.map(passes);
    println!("rising {counts:?}");
    assert!(counts.iter().all(|&count| count >= SEEDS - 2), "{counts:?}");
}

#[test]
fn a_whole_value_that_does_nothing_withholds_the_pass_and_a_concave_curve_does_not() {
    fn agents(x: f64) -> f64 {
        2.0 + (11.0 * x).floor()
    }
    let laws: [Law; 6] = [
        |n, noise| 6.0 * n.min(11.0) + 5.0 * noise,
        |n, noise| 6.0 * (n - f64::from(n > 6.0)) + 5.0 * noise,
        |n, noise| 6.0 * n + 5.0 * noise,
        |n, noise| n + 5.0 * noise,
        |n, noise| 30.0 * n.ln() + 5.0 * noise,
        |n, noise| -200.0 / n + 2.0 * noise,
    ];
    let questions = [everywhere(question(&dag("x>y"), "x", "y", Claim::Positive))];
    let counts = laws.map(|law| {
        let run = |random: &mut Rng| {
            let count = agents(random.f64());
            [count, law(count, normal(random))]
        };
        let verdict = |seed| live(&questions, |rows| sample("x y", rows, seed, run))[0];
        (0..SEEDS).filter(|&seed| verdict(seed) == Pass).count() as u64
    });
    println!("whole {counts:?}");
    assert!(counts[..2].iter().all(|&count| count <= SEEDS / 5), "{counts:?}");
    assert!(counts[2..].iter().all(|&count| count >= SEEDS - 2), "{counts:?}");
}

#[test]
fn the_signs_of_the_tessellation_are_shown_all_along_its_ranges() {
    let dag =
        dag("intensity>lines>polygons width>lines height>lines width>polygons height>polygons");
    let direct = |(cause, outcome)| {
        let is_negative = (cause, outcome) == ("width", "polygons");
        question(&dag, cause, outcome, if is_negative { Claim::Negative } else { Claim::Positive })
    };
    let of_lines = ["intensity", "width", "height"].map(|cause| (cause, "lines"));
    let of_polygons = ["lines", "width", "height"].map(|cause| (cause, "polygons"));
    let questions =
        Vec::from_iter(of_lines.into_iter().chain(of_polygons).map(direct).map(everywhere));
    let run = |random: &mut Rng| {
        let [width, height, intensity] =
            [(3.0, 4.0), (0.5, 2.0), (1.0, 2.0)].map(|(least, span)| least + span * random.f64());
        let cut = tessellation::Window { width, height, intensity }.tessellate(random.u64(..));
        [width, height, intensity, cut.lines as f64, cut.polygons as f64]
    };
    let all = Vec::from_iter((0..10).map(|seed| {
        live(&questions, |rows| sample("width height intensity lines polygons", rows, seed, run))
    }));
    assert!(all.iter().flatten().all(|&verdict| verdict == Pass), "{all:?}");
}
