//! The way for a step to read the variables of the state graph that is being walked.

use std::cell::RefCell;

use reqwalk::internal::{Observations, squashed};

thread_local! {
    static VARIABLES: RefCell<Observations> = RefCell::default();
}

/// The value that a variable of the state graph has at the running step.
///
/// The actions of the step's own transition have been applied. Letter case, spaces and
/// underscores in the name do not matter. Call it in the step itself, not in a thread or a task
/// that the step spawns.
///
/// ```no_run
/// # #[derive(Debug, Default, cucumber::World)]
/// # struct World { cart: Vec<u32> }
/// #[cucumber::then("the cart shows its items")]
/// fn cart(world: &mut World) {
///     assert_eq!(world.cart.len(), reqwalk_harness::variable::<usize>("items"));
/// }
/// ```
///
/// # Panics
///
/// If there is no such variable, or its value is not a `T`.
#[track_caller]
pub fn variable<T: serde::de::DeserializeOwned>(name: &str) -> T {
    let variables = VARIABLES.with_borrow(Clone::clone);
    let alike = || variables.iter().find(|(own, _)| squashed(own) == squashed(name));
    let Some((_, value)) = variables.get_key_value(name).or_else(alike) else {
        let names: Vec<_> = variables.keys().collect();
        panic!("this scenario has no variable {name:?}; it has {names:?}");
    };
    match T::deserialize(value) {
        Ok(value) => value,
        Err(cause) => panic!("cannot read the variable {name:?}, which is {value}: {cause}"),
    }
}

/// Makes these readable on this thread while `step` runs.
pub fn with<T>(variables: &Observations, step: impl FnOnce() -> T) -> T {
    VARIABLES.set(variables.clone());
    let result = step();
    VARIABLES.take();
    result
}
