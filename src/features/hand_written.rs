//! Hand-written feature files, whose scenarios count for the requirements in their tags.

use std::collections::HashSet;

use super::written::{self, Written};

use crate::documents::Index;
use crate::error::Result;
use crate::files::{self, GENERATED};
use crate::plan::{Obligation, Plan, Test};
use crate::project::Project;
use crate::text::slug;

const TECHNIQUE: &str = "hand-written";

pub fn extend(plan: &mut Plan, project: &Project, index: &Index) -> Result<()> {
    let folder = project.features();
    if !folder.is_dir() {
        return Ok(());
    }
    let families = plan
        .entries
        .iter()
        .filter_map(|entry| family(&entry.requirement.id))
        .map(str::to_owned)
        .collect();
    let mut reader = Reader { plan, index, families, file: String::new(), group: String::new() };
    for path in files::below(&folder)?.iter().filter(|path| files::extension(path) == "feature") {
        let source = files::read(path)?;
        if !source.starts_with(GENERATED) {
            reader.file = project.shown(path);
            reader.group = slug(&path.file_stem().unwrap_or_default().to_string_lossy(), 60);
            let scenarios = written::scenarios(&source, &reader.file)?;
            if scenarios.is_empty() {
                reader.plan.warnings.push(format!("{} holds no scenario", reader.file));
            }
            scenarios
                .into_iter()
                .filter(|own| !own.is_model())
                .try_for_each(|own| reader.add(own))?;
        }
    }
    Ok(())
}

/// What IDs of one series share, such as "REQ-".
fn family(id: &str) -> Option<&str> {
    let family = id.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    (family.len() < id.len() && !family.is_empty()).then_some(family)
}

struct Reader<'a> {
    plan: &'a mut Plan,
    index: &'a Index<'a>,
    families: HashSet<String>,
    file: String,
    /// How the names of its tests start, if they are for no requirement.
    group: String,
}

impl Reader<'_> {
    fn add(&mut self, Written { title, tags, background, steps, line }: Written) -> Result<()> {
        let place = format!("{}:{line}", self.file);
        let (mut positions, mut other_tags) = (Vec::new(), Vec::new());
        for tag in &tags {
            match self.index.find(tag).map_err(|error| error.at(&place))? {
                Some(position) if positions.contains(&position) => {}
                Some(position) => positions.push(position),
                None => other_tags.push(tag.clone()),
            }
        }
        let looks_like_id = |tag: &&String| {
            tag.contains('/') || family(tag).is_some_and(|family| self.families.contains(family))
        };
        for tag in other_tags.iter().filter(looks_like_id) {
            let warning = format!("{place}: no requirement has the ID in the tag @{tag}");
            if self.plan.warnings.last() != Some(&warning) {
                self.plan.warnings.push(warning);
            }
        }

        let group = positions
            .first()
            .map_or(&self.group, |&first| &self.plan.entries[first].requirement.id);
        let mut test = Test {
            tags: other_tags,
            written_at: Some(place.clone()),
            ..Test::named(group, &title, [background, steps].concat())
        };
        for position in positions {
            let entry = &mut self.plan.entries[position];
            let id = entry.requirement.id.clone();
            let obligation = Obligation {
                requirement: id.clone(),
                description: format!("the scenario \"{title}\" in {}", self.file),
            };
            if !entry.obligations.contains(&obligation) {
                entry.obligations.push(obligation.clone());
            }
            entry.technique.get_or_insert(TECHNIQUE);
            entry.close_untested();
            test.requirements.push(id);
            test.discharges.push(obligation);
        }
        self.plan.tests.push(test);
        Ok(())
    }
}
