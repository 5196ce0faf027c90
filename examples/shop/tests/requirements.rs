use cucumber::{given, then, when};
use reqwalk_harness::variable;
use shop::{Page, Shop};

const PASSWORD: &str = "swordfish";
const PRICE: u32 = 1200;

#[derive(Debug, Default, cucumber::World)]
struct World {
    shop: Shop,
    /// What the cart last showed.
    total: u32,
}

#[given("the login page is shown")]
fn visit(world: &mut World) {
    world.shop = Shop::new(PASSWORD);
}

#[when(regex = "^the customer enters (the right|a wrong) password$")]
fn log_in(world: &mut World, which: String) {
    world.shop.log_in(if which == "the right" { PASSWORD } else { "guess" });
}

#[when("the customer follows the link in the email")]
fn unlock(world: &mut World) {
    world.shop.unlock();
}

#[when("the customer logs out")]
fn log_out(world: &mut World) {
    world.shop.log_out();
}

#[when("the customer adds a book")]
fn add_book(world: &mut World) {
    world.shop.add_book(PRICE);
}

#[when("the customer opens the cart")]
fn open_cart(world: &mut World) {
    world.shop.open_cart();
}

#[when("the customer removes a book")]
fn remove_book(world: &mut World) {
    world.shop.remove_book();
}

#[when("the customer enters a voucher")]
fn enter_voucher(world: &mut World) {
    world.shop.enter_voucher();
}

#[when("the customer goes on shopping")]
fn go_on_shopping(world: &mut World) {
    world.shop.go_on_shopping();
}

#[when("the customer checks out")]
fn check_out(world: &mut World) {
    world.shop.check_out();
}

#[when("the customer cancels")]
fn cancel(world: &mut World) {
    world.shop.cancel();
}

#[when("the customer pays")]
fn pay(world: &mut World) {
    world.shop.pay();
}

#[then(regex = "^the (login page|catalogue|cart|payment page|receipt) is shown$")]
fn page(world: &mut World, name: String) {
    let page = match name.as_str() {
        "login page" => Page::Login,
        "catalogue" => Page::Catalogue,
        "cart" => Page::Cart,
        "payment page" => Page::Payment,
        _ => Page::Receipt,
    };
    assert_eq!(world.shop.page(), page);
}

#[then("the account is locked")]
fn locked(world: &mut World) {
    assert_eq!(world.shop.page(), Page::Locked);
}

#[then("a warning is shown")]
fn warning(world: &mut World) {
    assert!(world.shop.warning().is_some());
}

// The model has done the counting, so one check serves for all of these.
#[then(regex = "^the book count (?:is|is set to|increases by|decreases by) [0-9]+$")]
#[then("the cart is as the customer left it")]
fn book_count(world: &mut World) {
    assert_eq!(world.shop.cart().books(), variable::<usize>("book count"));
}

#[then(regex = "^the voucher is (?:accepted|used up)$")]
fn voucher(world: &mut World) {
    assert_eq!(world.shop.cart().has_voucher(), variable::<bool>("voucher"));
}

#[then("the total is right")]
fn total(world: &mut World) {
    let percent = if variable("voucher") { 90 } else { 100 };
    world.total = variable::<u32>("book count") * PRICE * percent / 100;
    assert_eq!(world.shop.cart().total(), world.total);
}

#[then("the card is charged the total")]
fn charged(world: &mut World) {
    assert_eq!(world.shop.charges().last(), Some(&world.total));
}

fn main() -> std::process::ExitCode {
    reqwalk_harness::run::<World>()
}
