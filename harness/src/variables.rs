//! The way for a step to read the variables of the model that its test follows.

use std::cell::RefCell;

use reqwalk::internal::{Observations, squashed, suggestion};
use serde_json::Value;

thread_local! {
    static VARIABLES: RefCell<Observations> = RefCell::default();
}

/// The value that a variable of a state graph or of a PICKLES file has at the running step.
///
/// The actions of a graph's transition, or the inputs of a PICKLES step, have been applied. Letter
/// case, spaces and underscores in the name do not matter, and an attribute "lane number" fits a
/// field `lane_number`. Call it in the step itself, not in a thread or a task that the step spawns.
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
/// If its value is not a `T`, or there is no such variable. For an `Option`, it is then `None`
/// unless another variable has nearly that name.
#[track_caller]
pub fn variable<T: serde::de::DeserializeOwned>(name: &str) -> T {
    let variables = VARIABLES.with_borrow(Clone::clone);
    let alike = || variables.iter().find(|(own, _)| squashed(own) == squashed(name));
    let Some((_, value)) = variables.get_key_value(name).or_else(alike) else {
        // A slip of the pen must not pass for a variable that the scenario lacks.
        let near = suggestion(name, variables.keys().map(String::as_str));
        if let Some(none) = T::deserialize(&Value::Null).ok().filter(|_| near.is_empty()) {
            return none;
        }
        let names: Vec<_> = variables.keys().collect();
        panic!("this scenario has no variable {name:?}; it has {names:?}");
    };
    match T::deserialize(value).or_else(|_| T::deserialize(&with_field_names(value))) {
        Ok(value) => value,
        Err(cause) => panic!("cannot read the variable {name:?}, which is {value}: {cause}"),
    }
}

fn with_field_names(value: &Value) -> Value {
    let field = |name: &str| name.to_lowercase().replace([' ', '-'], "_");
    match value {
        Value::Object(own) => {
            own.iter().map(|(name, value)| (field(name), with_field_names(value))).collect()
        }
        Value::Array(elements) => elements.iter().map(with_field_names).collect(),
        plain => plain.clone(),
    }
}

/// Makes these readable on this thread while `step` runs.
pub fn with<T>(variables: &Observations, step: impl FnOnce() -> T) -> T {
    VARIABLES.set(variables.clone());
    let result = step();
    VARIABLES.take();
    result
}
