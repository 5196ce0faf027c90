// The steps of benchmarks/projects.sh, for reqwalk and for plain cucumber alike.

use cucumber::{given, then, when};

#[derive(Debug, Default, cucumber::World)]
struct Plant {
    level: u32,
    is_valve_on: bool,
    is_lid_shut: bool,
    may_pump: bool,
    page: u32,
}

#[given(expr = "level {int} is {int}")]
fn set_level(plant: &mut Plant, _tank: u32, level: u32) {
    plant.level = level;
}

#[given(regex = "^valve [0-9]+ (is|is not) on$")]
fn valve(plant: &mut Plant, verb: String) {
    plant.is_valve_on = verb == "is";
}

#[given(regex = "^lid [0-9]+ (is|is not) shut$")]
fn lid(plant: &mut Plant, verb: String) {
    plant.is_lid_shut = verb == "is";
}

#[when("the system reacts")]
fn react(plant: &mut Plant) {
    plant.may_pump = plant.is_valve_on && plant.is_lid_shut;
}

#[then(regex = "^pump ([0-9]+) (is|is not) on$")]
fn check_pump(plant: &mut Plant, pump: u32, verb: String) {
    assert_eq!(plant.may_pump && plant.level > pump % 50, verb == "is");
}

#[given(expr = "page {int} is shown")]
#[when(expr = "the user goes to page {int}")]
fn go(plant: &mut Plant, page: u32) {
    plant.page = page;
}

#[then(expr = "page {int} is shown")]
fn is_shown(plant: &mut Plant, page: u32) {
    assert_eq!(plant.page, page);
}
