//! Hand-written feature files, whose scenarios count for the requirements in their tags.

use std::collections::HashSet;

use gherkin::{Background, Feature, GherkinEnv, Scenario, StepType};

use crate::documents::Index;
use crate::error::{Error, Result};
use crate::files::{self, GENERATED};
use crate::plan::{Gap, Keyword, Obligation, Plan, Step, Test};
use crate::project::Project;
use crate::text::{mentions, one_line, regex, slug, words};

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
            reader.feature(&source)?;
        }
    }
    Ok(())
}

/// What IDs of one series share, such as "REQ-".
fn family(id: &str) -> Option<&str> {
    let family = id.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    (family.len() < id.len() && !family.is_empty()).then_some(family)
}

fn is_gherkin(line: &str) -> bool {
    regex!(r#"^[ \t]*(?:$|[@#|*"`]|(?:Given|When|Then|And|But) |[A-Z][A-Za-z ]+:)"#).is_match(line)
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
    fn feature(&mut self, source: &str) -> Result<()> {
        if source.lines().all(|line| line.trim().is_empty() || line.trim().starts_with('#')) {
            self.plan.warnings.push(format!("{} holds no scenario", self.file));
            return Ok(());
        }
        let feature = Feature::parse(source, GherkinEnv::default()).map_err(|cause| {
            let cause = cause.to_string();
            let line = regex!("[0-9]+").find(&cause).and_then(|line| line.as_str().parse().ok());
            // The parser looks ahead, so it may blame a line after the one that is wrong.
            let line: usize = line.unwrap_or(1);
            let above = source.lines().zip(1..=line).skip(line.saturating_sub(4));
            let stray = above.filter(|(text, _)| !is_gherkin(text)).last();
            let line = stray.map_or(line, |(_, number)| number);
            let remedy = "check the keywords and table rows here and just above";
            Error::new("this is not valid Gherkin", remedy).at_line(&self.file, line)
        })?;
        // Below a mistyped "Scenario:", all its steps are a part of the description.
        let descriptions = feature.rules.iter().map(|rule| (&rule.description, rule.position));
        for (text, position) in descriptions.chain([(&feature.description, feature.position)]) {
            let check = text
                .iter()
                .flat_map(|text| text.lines())
                .find(|line| line.trim().starts_with("Then "));
            self.check_description(&check.map(str::to_owned), position.line)?;
        }
        for scenario in &feature.scenarios {
            self.scenario(scenario, &feature.tags, &[&feature.background])?;
        }
        for rule in &feature.rules {
            let tags = [&feature.tags[..], &rule.tags].concat();
            for scenario in &rule.scenarios {
                self.scenario(scenario, &tags, &[&feature.background, &rule.background])?;
            }
        }
        Ok(())
    }

    fn scenario(
        &mut self,
        scenario: &Scenario,
        inherited: &[String],
        backgrounds: &[&Option<Background>],
    ) -> Result<()> {
        self.check_description(&scenario.description, scenario.position.line)?;
        for background in backgrounds.iter().copied().flatten() {
            self.check_description(&background.description, background.position.line)?;
        }
        if scenario.examples.is_empty() && mentions(&scenario.keyword, "outline template") {
            let error = Error::new("this outline has no examples", "add an Examples table");
            return Err(error.at_line(&self.file, scenario.position.line));
        }
        // A background alone shows nothing, so a scenario without steps of its own gets none.
        let backgrounds =
            backgrounds.iter().copied().flatten().filter(|_| !scenario.steps.is_empty());
        let before: Vec<_> = backgrounds
            .flat_map(|background| &background.steps)
            .map(|own| step(own, &str::to_owned))
            .collect();
        let tags = [inherited, &scenario.tags].concat();
        let steps = |fill: &dyn Fn(&str) -> String| {
            before.iter().cloned().chain(scenario.steps.iter().map(|own| step(own, fill))).collect()
        };
        if scenario.examples.is_empty() {
            return self.add(&scenario.name, &tags, steps(&str::to_owned), scenario.position.line);
        }
        for examples in &scenario.examples {
            let line = examples.position.line;
            let Some((header, rows @ [_, ..])) =
                examples.table.as_ref().and_then(|table| table.rows.split_first())
            else {
                let error = Error::new(
                    "these examples have no rows",
                    "add a header row and a row of values",
                );
                return Err(error.at_line(&self.file, line));
            };
            let placeholder = regex!(r"<([^<> ](?:[^<>\n]*[^<> ])?)>");
            let mut names =
                scenario.steps.iter().flat_map(|step| placeholder.captures_iter(&step.value));
            if let Some(name) = names.find(|name| !header.iter().any(|column| *column == name[1])) {
                let error = Error::new(
                    format!("these examples have no column for {}", &name[0]),
                    "add it, or mend the name",
                );
                return Err(error.at_line(&self.file, line));
            }
            for row in rows {
                let value = |name: &regex::Captures| {
                    header
                        .iter()
                        .zip(row)
                        .find(|(column, _)| **column == name[1])
                        .map_or(&name[0], |(_, value)| value)
                        .to_owned()
                };
                let fill = |text: &str| placeholder.replace_all(text, value).into_owned();
                let title = Some(fill(&scenario.name)).filter(|title| *title != scenario.name);
                let title =
                    title.unwrap_or_else(|| format!("{} ({})", scenario.name, row.join(", ")));
                self.add(
                    &title,
                    &[&tags[..], &examples.tags].concat(),
                    steps(&fill),
                    scenario.position.line,
                )?;
            }
        }
        Ok(())
    }

    /// Gherkin takes any line that it does not know for a description, a mistyped step too.
    fn check_description(&self, description: &Option<String>, line: usize) -> Result<()> {
        let is_step = |text: &&str| {
            let first = words(text).next().unwrap_or_default();
            first == "then"
                || ["given", "when"]
                    .iter()
                    .any(|keyword| strsim::osa_distance(keyword, &first) <= 1)
        };
        let Some(text) = description.iter().flat_map(|text| text.lines()).find(is_step) else {
            return Ok(());
        };
        let message = format!("\"{}\" would be taken for a description, not a step", text.trim());
        let remedy = "check the spelling of the keywords here, or start the line otherwise";
        Err(Error::new(message, remedy).at_line(&self.file, line))
    }

    fn add(&mut self, title: &str, tags: &[String], steps: Vec<Step>, line: usize) -> Result<()> {
        let place = format!("{}:{line}", self.file);
        let (mut positions, mut other_tags) = (Vec::new(), Vec::new());
        for tag in tags {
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

        let title = Some(one_line(title))
            .filter(|title| !title.is_empty())
            .unwrap_or_else(|| "scenario".to_owned());
        let group = positions
            .first()
            .map_or(&self.group, |&first| &self.plan.entries[first].requirement.id);
        let mut test = Test {
            tags: other_tags,
            written_at: Some(place.clone()),
            ..Test::named(group, &title, steps)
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
            entry.gaps.retain(|gap| !matches!(gap, Gap::Untested(_)));
            test.requirements.push(id);
            test.discharges.push(obligation);
        }
        self.plan.tests.push(test);
        Ok(())
    }
}

fn step(written: &gherkin::Step, fill: &dyn Fn(&str) -> String) -> Step {
    let keyword = match written.ty {
        StepType::Given => Keyword::Given,
        StepType::When => Keyword::When,
        StepType::Then => Keyword::Then,
    };
    let rows = written.table.iter().flat_map(|table| &table.rows);
    Step {
        table: rows.map(|row| row.iter().map(|cell| fill(cell)).collect()).collect(),
        docstring: written.docstring.as_deref().map(fill),
        ..Step::new(keyword, &fill(&written.value))
    }
}
