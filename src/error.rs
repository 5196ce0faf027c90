//! The one way in which reqwalk reports bad input.

use std::fmt;

/// Bad input: what is wrong, where, and what to do about it.
pub struct Error {
    message: String,
    places: Vec<String>,
    remedy: String,
}

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn new(message: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { message: message.into(), places: Vec::new(), remedy: remedy.into() }
    }

    pub(crate) fn message(&self) -> &str {
        &self.message
    }

    pub(crate) fn at(mut self, place: impl fmt::Display) -> Self {
        self.places.push(place.to_string());
        self
    }

    pub(crate) fn at_line(self, file: &str, line: usize) -> Self {
        self.at(format_args!("{file}:{line}"))
    }

    pub(crate) fn io(action: &str, path: &std::path::Path, cause: impl fmt::Display) -> Self {
        let remedy = "check that the path is right and that you have access to it";
        Self::new(format!("cannot {action}: {cause}"), remedy).at(path.display())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.message)?;
        for place in &self.places {
            writeln!(f, "  --> {place}")?;
        }
        write!(f, "  help: {}", self.remedy)
    }
}

// A `main` that returns the error prints this form, so it is the readable one too.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
