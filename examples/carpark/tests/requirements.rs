//! One world and one simulation serve all four techniques.

use carpark::{CarPark, Day, Entrance};
use cucumber::{given, then, when};
use reqwalk_harness::{Harness, Holds, Simulation, observe, variable};

const SPACES: u32 = 3;

fn main() -> std::process::ExitCode {
    let day = Simulation::new(|day: Day, seed| day.run(seed))
        .range("demand", 6.0..=10.0)
        .range("stay", 1.5..=2.5)
        .integers("spaces", 4..=8);
    Harness::<Site>::new().simulate("day", day).run()
}

#[derive(Debug, cucumber::World)]
#[world(init = Self::empty)]
struct Site {
    park: CarPark,
    fee: u32,
}

impl Site {
    fn empty() -> Self {
        Self { park: CarPark::with_spaces(SPACES), fee: 0 }
    }
}

// A new site needs no setting up, and its outputs follow its inputs at once.
#[given("the barrier is down")]
#[given("the system is initialized with values:")]
#[when("the system reacts")]
fn nothing(_: &mut Site) {}

// Conditionals

#[given(regex = "^the car park (is|is not) full$")]
fn full(site: &mut Site, holds: Holds) {
    for _ in 0..if *holds { SPACES } else { SPACES - 1 } {
        site.park.admit();
    }
}

#[given(regex = "^the fire alarm (is|is not) active$")]
fn fire_alarm(site: &mut Site, holds: Holds) {
    site.park.has_fire_alarm = *holds;
}

#[given(expr = "the CO level is {int} ppm")]
fn co_level(site: &mut Site, ppm: u32) {
    site.park.co_ppm = ppm;
}

#[then(regex = "^the street sign (shows|does not show) a red light$")]
fn street_sign(site: &mut Site, holds: Holds) {
    assert_eq!(site.park.shows_red(), *holds);
}

#[given(regex = "^the extractor (runs|does not run)$")]
#[then(regex = "^the extractor (runs|does not run)$")]
fn extractor(site: &mut Site, holds: Holds) {
    assert_eq!(site.park.extracts(), *holds);
}

#[then(regex = "^the controller (opens|does not open) the air inlet$")]
fn inlet(site: &mut Site, holds: Holds) {
    assert_eq!(site.park.is_inlet_open(), *holds);
}

// Given-When-Then

#[when("a driver presses the button")]
fn press_button(site: &mut Site) {
    site.park.press_button();
}

#[when("the driver takes the ticket")]
fn take_ticket(site: &mut Site) {
    site.park.take_ticket();
}

#[when("the driver backs away")]
fn back_away(site: &mut Site) {
    site.park.back_away();
}

#[when("the car drives in")]
fn drive_in(site: &mut Site) {
    site.park.drive_in();
}

#[when("a car leaves")]
fn leave(site: &mut Site) {
    site.park.leave();
}

#[then(regex = "^the barrier is (up|down)$")]
fn barrier(site: &mut Site, position: String) {
    let expected = if position == "up" { Entrance::Open } else { Entrance::Shut };
    assert_eq!(site.park.entrance(), expected);
}

#[then("a ticket is offered")]
fn ticket(site: &mut Site) {
    assert_eq!(site.park.entrance(), Entrance::OfferingTicket);
}

#[then("the display counts the free spaces")]
fn display(site: &mut Site) {
    assert_eq!(site.park.free_spaces(), SPACES - variable::<u32>("cars"));
}

// PICKLES

#[when(r#"the driver has parked for "minutes""#)]
fn parked(site: &mut Site) {
    site.fee = carpark::fee(variable("minutes"));
}

#[then(r#"the pay station asks for "cents""#)]
fn asks(site: &mut Site) {
    observe("cents", site.fee);
}
