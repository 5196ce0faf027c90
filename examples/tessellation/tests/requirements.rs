use reqwalk_harness::{Harness, Simulation};
use tessellation::Window;

/// Causal tests need no steps.
#[derive(Debug, Default, cucumber::World)]
struct World;

fn main() -> std::process::ExitCode {
    let simulation = Simulation::new(|window: Window, seed| window.tessellate(seed))
        .range("width", 3.0..=7.0)
        .range("height", 0.5..=2.5)
        .range("intensity", 1.0..=3.0);
    Harness::<World>::new().simulate("tessellation", simulation).run()
}
