//! Throws random straight lines across a rectangular window, which they cut into polygons.

use std::f64::consts::TAU;

use serde::{Deserialize, Serialize};

#[derive(Deserialize)]
pub struct Window {
    pub width: f64,
    pub height: f64,
    /// The mean number of lines for each unit of the window's perimeter.
    pub intensity: f64,
}

#[derive(Serialize)]
pub struct Tessellation {
    pub lines: usize,
    pub polygons: usize,
}

/// The points whose product with the normal is the distance. The origin is the window's centre.
struct Line {
    normal: (f64, f64),
    distance: f64,
}

impl Window {
    pub fn tessellate(&self, seed: u64) -> Tessellation {
        let lines = self.lines(seed);
        let pairs =
            lines.iter().enumerate().flat_map(|(at, a)| lines[..at].iter().map(move |b| (a, b)));
        let crossings = pairs.filter(|(a, b)| self.holds_crossing(a, b)).count();
        // A line adds a polygon, and another for each line that it crosses.
        Tessellation { lines: lines.len(), polygons: 1 + lines.len() + crossings }
    }

    /// Their distances are a Poisson process, and their directions are uniform.
    fn lines(&self, seed: u64) -> Vec<Line> {
        let mut random = fastrand::Rng::with_seed(seed);
        let (mut lines, mut distance) = (Vec::new(), 0.0);
        loop {
            distance -= (1.0 - random.f64()).ln() / (TAU * self.intensity);
            if distance > self.width.hypot(self.height) / 2.0 {
                return lines;
            }
            let normal = (TAU * random.f64()).sin_cos();
            let reach = (self.width * normal.0.abs() + self.height * normal.1.abs()) / 2.0;
            if distance < reach {
                lines.push(Line { normal, distance });
            }
        }
    }

    fn holds_crossing(&self, a: &Line, b: &Line) -> bool {
        let sine = a.normal.0 * b.normal.1 - a.normal.1 * b.normal.0;
        let x = (a.distance * b.normal.1 - b.distance * a.normal.1) / sine;
        let y = (b.distance * a.normal.0 - a.distance * b.normal.0) / sine;
        x.abs() < self.width / 2.0 && y.abs() < self.height / 2.0
    }
}
