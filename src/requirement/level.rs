//! How strongly a requirement binds, in the terms of RFC 2119.

use serde::{Deserialize, Serialize};

use crate::english::lexicon::BINDING_MODALS;
use crate::english::unquoted;
use crate::support::text::{is_one_of, mentions, regex};

/// The strongest comes first.
#[derive(Clone, Copy, Debug, Default, Deserialize, Eq, Ord, PartialEq, PartialOrd, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    #[default]
    Must,
    Should,
    May,
}

impl Level {
    pub const ALL: [Self; 3] = [Self::Must, Self::Should, Self::May];

    /// Returns the level of a text. Only a keyword in capitals lowers it, since many teams write a
    /// plain "should" for what they demand.
    pub fn of(text: &str) -> Self {
        let lowered = Self::of_keywords(text).filter(|&level| level != Self::Must);
        lowered.filter(|_| !mentions(&unquoted(text), BINDING_MODALS)).unwrap_or_default()
    }

    /// Returns the level of the strongest keyword in capitals. One in quotes is only mentioned.
    pub fn of_keywords(text: &str) -> Option<Self> {
        let keywords = regex!(
            r#"(?-u:\b)(MUST|SHALL|REQUIRED|SHOULD|RECOMMENDED|MAY|OPTIONAL)(?-u:\b)(?: NOT)?(["”]?)"#
        );
        let used = keywords.captures_iter(text).filter(|found| found[2].is_empty());
        used.filter_map(|found| Self::named(&found[1])).min()
    }

    /// Returns the level for one of its keywords, in any letter case.
    pub fn named(keyword: &str) -> Option<Self> {
        let keywords = ["must shall required", "should recommended", "may optional"];
        Some(Self::ALL[keywords.iter().position(|list| is_one_of(keyword, list))?])
    }

    /// Returns the word by which the reports show it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Must => "MUST",
            Self::Should => "SHOULD",
            Self::May => "MAY",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Level::{self, May, Must, Should};

    #[test]
    fn the_strongest_keyword_decides_and_only_capitals_lower_it() {
        for (text, level) in [
            ("It SHOULD NOT hum.", Should),
            ("It MAY hum. Ringing is NOT RECOMMENDED.", Should),
            ("The lamp is OPTIONAL.", May),
            ("It MAY hum, and MUST ring.", Must),
            ("It MAY hum, and shall ring.", Must),
            ("It should hum in MAYBE mode.", Must),
            ("It shows \"MAY\".", Must),
        ] {
            assert_eq!(Level::of(text), level, "{text}");
        }
    }
}
