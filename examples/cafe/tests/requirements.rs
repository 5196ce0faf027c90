//! The steps only pass values in and out. The harness judges them by requirements/card.pickles.

use cafe::{Answer, Card};
use cucumber::{given, then, when};
use reqwalk_harness::{observe, variable};

#[derive(Debug, Default, cucumber::World)]
struct World {
    card: Card,
    answer: Option<Answer>,
    refund: u64,
}

fn money(cents: u64) -> f64 {
    cents as f64 / 100.0
}

/// Each variable that matters has an initial value, so there is nothing to set.
#[given("the system is initialized with values:")]
fn new_card(_: &mut World) {}

#[when(r#"the customer pays in "amount""#)]
fn pay_in(world: &mut World) {
    let amount: f64 = variable("amount");
    world.answer = Some(world.card.pay_in((amount * 100.0).round() as u64));
}

#[when("the customer orders a coffee")]
fn order(world: &mut World) {
    world.answer = Some(world.card.order());
}

#[when("the customer cashes out")]
fn cash_out(world: &mut World) {
    world.refund = world.card.cash_out();
}

#[then(r#"the till gives "answer""#)]
fn answer(world: &mut World) {
    let words = match world.answer.take().expect("the till has answered") {
        Answer::Done => "done",
        Answer::Refused => "refused",
        Answer::OnTheHouse => "on the house",
    };
    observe("answer", words);
}

#[then(r#"the till grants "bonus""#)]
fn bonus(world: &mut World) {
    observe("bonus", world.card.last_bonus());
}

#[then(r#"the till pays "refund""#)]
fn refund(world: &mut World) {
    observe("refund", money(world.refund));
}

#[then(r#"the card shows "balance""#)]
fn balance(world: &mut World) {
    observe("balance", money(world.card.balance()));
}

#[then(r#"the card shows "points""#)]
fn points(world: &mut World) {
    observe("points", world.card.points());
}

fn main() -> std::process::ExitCode {
    reqwalk_harness::run::<World>()
}
