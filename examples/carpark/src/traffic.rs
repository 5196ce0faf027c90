//! A day of random traffic through the controller, as planners use it to size a site.

use serde::{Deserialize, Serialize};

use crate::CarPark;

const OPENING_HOURS: f64 = 12.0;

#[derive(Deserialize)]
pub struct Day {
    /// Cars an hour.
    pub demand: f64,
    /// The mean, in hours.
    pub stay: f64,
    pub spaces: u32,
}

#[derive(Default, Serialize)]
pub struct Tally {
    pub arrivals: u32,
    pub refusals: u32,
}

impl Day {
    pub fn run(&self, seed: u64) -> Tally {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut wait = |mean: f64| -mean * (1.0 - random.f64()).ln();
        let (mut park, mut tally) = (CarPark::with_spaces(self.spaces), Tally::default());
        let (mut now, mut departures) = (wait(self.demand.recip()), Vec::new());
        while now < OPENING_HOURS {
            departures.extract_if(.., |time| *time < now).for_each(|_| park.leave());
            tally.arrivals += 1;
            if park.admit() {
                departures.push(now + wait(self.stay));
            } else {
                tally.refusals += 1;
            }
            now += wait(self.demand.recip());
        }
        tally
    }
}
