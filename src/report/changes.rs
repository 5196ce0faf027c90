//! What differs from an earlier report.

use serde::Serialize;

#[derive(Default, Serialize)]
pub struct Changes {
    pub newly_failing: Vec<String>,
    /// They are untested or undefined and were not, or were verified and are now partial, inconclusive or waived.
    pub newly_untested: Vec<String>,
    pub reworded: Vec<String>,
    pub newly_verified: Vec<String>,
    pub added: Vec<String>,
    pub removed: Vec<String>,
    /// Of those that are reworded or removed, by their ID.
    pub earlier_texts: std::collections::BTreeMap<String, String>,
}

impl Changes {
    /// Those that have any IDs, each with its name.
    pub fn kinds(&self) -> impl Iterator<Item = (&'static str, &[String])> {
        let all = [
            ("Newly failing", &self.newly_failing),
            ("Newly untested", &self.newly_untested),
            ("Reworded", &self.reworded),
            ("Newly verified", &self.newly_verified),
            ("Added", &self.added),
            ("Removed", &self.removed),
        ];
        all.into_iter().filter(|(_, own)| !own.is_empty()).map(|(name, own)| (name, &own[..]))
    }
}
