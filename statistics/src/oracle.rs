//! Whether intervals show a claim, refute it, or neither.

use crate::question::Claim;

/// An effect below this share of the margin is none. So no remnant of a misfit decides in a huge sample.
const NIL: f64 = 0.05;
/// A claimed effect is missing once it is shown to be below this share of the margin.
pub const MISSING: f64 = 0.5;
/// The share of a value by which CTF lets an estimate miss it, beyond the tolerance.
const CLOSE: f64 = 1e-5;

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Verdict {
    Pass,
    Fail,
    Inconclusive,
}

/// What is known of one term, on a scale where no effect is 0.
#[derive(Clone, Copy)]
pub struct Bounds {
    pub shown: [f64; 2],
    /// Wider, for a pass.
    pub passing: [f64; 2],
    /// Wider still, for a failure.
    pub failing: [f64; 2],
    pub margin: f64,
}

fn is_within([low, high]: [f64; 2], [least, most]: [f64; 2]) -> bool {
    least <= low && high <= most
}

fn is_apart([low, high]: [f64; 2], [least, most]: [f64; 2]) -> bool {
    high < least || most < low
}

fn around(centre: f64, reach: f64) -> [f64; 2] {
    [centre - reach, centre + reach]
}

fn decided(passes: bool, fails: bool) -> Verdict {
    match (passes, fails) {
        (_, true) => Verdict::Fail,
        (true, false) => Verdict::Pass,
        (false, false) => Verdict::Inconclusive,
    }
}

impl Bounds {
    fn nil(&self) -> [f64; 2] {
        around(0.0, NIL * self.margin)
    }

    pub fn is_missing(&self) -> bool {
        is_within(self.failing, around(0.0, MISSING * self.margin))
            && !is_apart(self.shown, self.nil())
            && !is_apart(self.passing, [0.0; 2])
    }
}

/// A claim, for terms that may be logarithms of what it speaks of.
#[derive(Clone, Copy)]
pub struct Oracle<'a> {
    pub claim: &'a Claim,
    pub is_logarithm: bool,
}

impl Oracle<'_> {
    fn scaled(self, shown: f64) -> f64 {
        if self.is_logarithm { shown.max(0.0).ln() } else { shown }
    }

    /// Where the term must lie for a pass, and what it must be apart from for a failure.
    pub fn regions(self, margin: f64) -> [[f64; 2]; 2] {
        let (value, tolerance) = match *self.claim {
            Claim::Some => return [[f64::NEG_INFINITY, f64::INFINITY]; 2],
            Claim::Positive => {
                return [[NIL * margin, f64::INFINITY], [-NIL * margin, f64::INFINITY]];
            }
            Claim::Negative => {
                return [[f64::NEG_INFINITY, -NIL * margin], [f64::NEG_INFINITY, NIL * margin]];
            }
            Claim::None { tolerance, .. } => (f64::from(self.is_logarithm), tolerance),
            Claim::Value { value, tolerance, .. } => (value, tolerance),
        };
        // A tolerance such as 1e-10 is there for rounding, and says nothing of what is meaningful.
        match tolerance > 1e-6 * margin {
            true => [around(value, tolerance + CLOSE * value.abs()).map(|end| self.scaled(end)); 2],
            false => [margin, NIL * margin].map(|reach| around(self.scaled(value), reach)),
        }
    }

    pub fn judge(self, terms: &[Bounds]) -> Verdict {
        let count = |holds: &dyn Fn(&Bounds) -> bool| terms.iter().filter(|own| holds(own)).count();
        let inside = count(&|own| is_within(own.passing, self.regions(own.margin)[0]));
        let outside = count(&|own| self.refutes(own.failing, own.margin));
        let is_missing = terms.iter().all(Bounds::is_missing);
        match *self.claim {
            Claim::Some => decided(count(&|own| is_apart(own.passing, own.nil())) > 0, is_missing),
            Claim::Positive | Claim::Negative => {
                decided(inside == terms.len(), outside > 0 || is_missing)
            }
            Claim::None { spare, .. } => {
                let spare = (spare * terms.len() as f64 + 1e-9) as usize;
                decided(inside + spare >= terms.len(), outside > spare)
            }
            Claim::Value { bounds, .. } => {
                let bounds = bounds.map(|end| self.scaled(end));
                let is_bounded = terms.iter().all(|own| is_within(own.shown, bounds));
                decided(
                    inside == terms.len() && is_bounded,
                    outside > 0 || terms.iter().any(|own| is_apart(own.failing, bounds)),
                )
            }
        }
    }

    pub fn refutes(self, interval: [f64; 2], margin: f64) -> bool {
        is_apart(interval, self.regions(margin)[1])
    }
}

/// CTF's oracles, on each term's estimate and interval as they are shown. `null` is no effect.
pub fn classical(claim: &Claim, null: f64, terms: &[(f64, [f64; 2])]) -> Verdict {
    let covers_null = |interval: [f64; 2]| is_within([null; 2], interval);
    let is_close = |estimate: f64, value: f64, tolerance: f64| {
        (estimate - value).abs() <= tolerance + CLOSE * value.abs()
    };
    let passes = match *claim {
        Claim::Some => terms.iter().any(|&(_, interval)| !covers_null(interval)),
        Claim::Positive => terms.iter().all(|&(_, [low, _])| low > null),
        Claim::Negative => terms.iter().all(|&(_, [_, high])| high < null),
        Claim::None { tolerance, spare } => {
            let fine = terms.iter().filter(|&&(estimate, interval)| {
                covers_null(interval) || is_close(estimate, null, tolerance)
            });
            fine.count() as f64 / terms.len() as f64 >= 1.0 - spare
        }
        Claim::Value { value, tolerance, bounds } => terms.iter().all(|&(estimate, interval)| {
            is_close(estimate, value, tolerance) && is_within(interval, bounds)
        }),
    };
    decided(passes, !passes)
}
