//! Why a question has no estimate.

#[derive(Clone, Debug)]
pub struct Obstacle {
    pub cause: String,
    pub outlook: Outlook,
}

/// What further runs of the same kind would change.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outlook {
    Nothing,
    /// They might bring a value that is rare.
    Unknown,
    /// About so many more would do.
    Runs(usize),
}

impl Obstacle {
    pub fn new(cause: String, outlook: Outlook) -> Self {
        Self { cause, outlook }
    }
}

impl From<String> for Obstacle {
    fn from(cause: String) -> Self {
        Self { cause, outlook: Outlook::Nothing }
    }
}
