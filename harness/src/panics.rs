//! Turns a panic into a failure that has the assertion's file and line.

use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use reqwalk::internal::Failure;

thread_local! {
    static IS_CATCHING: Cell<bool> = const { Cell::new(false) };
    static PLACE: RefCell<String> = const { RefCell::new(String::new()) };
}

pub fn catch<T>(work: impl FnOnce() -> T) -> Result<T, Failure> {
    static HOOK: Once = Once::new();
    // One hook for the process, which leaves the panics of other threads to the one before it.
    HOOK.call_once(|| {
        let before = panic::take_hook();
        panic::set_hook(Box::new(move |info| match info.location() {
            Some(place) if IS_CATCHING.get() => PLACE.set(format!("\nat {place}")),
            _ => before(info),
        }));
    });
    // A thread of a pool may take up another run while one waits.
    let was_catching = IS_CATCHING.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    IS_CATCHING.set(was_catching);
    let place = PLACE.take();
    result.map_err(|payload| {
        let message = payload
            .downcast_ref::<String>()
            .map(String::as_str)
            .or(payload.downcast_ref::<&str>().copied());
        let message = message.unwrap_or("a panic without a message");
        Failure {
            is_pending: message.starts_with("not yet implemented"),
            message: format!("{message}{place}"),
        }
    })
}
