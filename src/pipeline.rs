//! From documents to the plan. This is the one place that knows every technique.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use crate::conditionals::{self, ModelUse, Sentence, Specification};
use crate::config::Config;
use crate::documents::{self, Index};
use crate::error::{Error, Result};
use crate::features::hand_written;
use crate::lock::Lock;
use crate::plan::{Gap, Plan};
use crate::project::Project;
use crate::requirement::Requirement;
use crate::state_graphs::{self, running::Folder};

#[derive(Clone, Default)]
pub struct Options {
    /// Documents to take in place of the project's.
    pub files: Vec<PathBuf>,
    /// They are taken besides the project's instead.
    pub adds_files: bool,
    /// A folder with what CI may not write beside the sources: a second lock, and saved failures.
    pub spare: Option<PathBuf>,
    pub model: ModelUse,
    /// Sees each requirement's readings before they are planned, which a new one may make fail.
    pub on_reading: Option<Watcher>,
}

type Watcher = fn(&Requirement, &[Sentence]) -> Result<()>;

pub struct Prepared {
    pub plan: Plan,
    /// As it should be today.
    pub lock: Lock,
    /// For each entry of the plan.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub sentences: Vec<Vec<Sentence>>,
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub conditionals: Arc<Specification>,
}

/// Writes nothing.
pub fn prepare(project: &Project, options: &Options) -> Result<Prepared> {
    let config = &project.config;
    let is_whole = options.files.is_empty() || options.adds_files;
    let load = if options.adds_files { documents::load_besides } else { documents::load };
    let mut documents = load(project, &options.files)?;
    #[cfg(feature = "pickles")]
    let models = crate::pickles::read(&mut documents, config)?;
    let graphs =
        state_graphs::read(&mut documents, config, &state_graphs::Options::of(config, is_whole))?;
    #[cfg(feature = "statistics")]
    let suites = crate::causal::read(&mut documents, config, is_whole)?;
    let requirements = documents.requirements;
    let index = Index::new(&requirements);
    if is_whole {
        refuse_unknown_ids(config, &requirements, &index)?;
    }

    let stored = Lock::load(&project.root)?;
    let spare = options.spare.as_deref().map(Lock::load).transpose()?.unwrap_or_default();
    let sentences =
        conditionals::read_all(&requirements, project, &[&stored, &spare], options.model)?;
    if let Some(watch) = options.on_reading {
        requirements.iter().zip(&sentences).try_for_each(|(own, read)| watch(own, read))?;
    }

    let mut plan = Plan { warnings: documents.warnings, ..Plan::of(&requirements, config) };
    let conditionals = Arc::new(Specification::new(&requirements, &sentences, config, is_whole)?);
    conditionals::extend(&mut plan, &conditionals, &sentences, config)?;
    let folders = [&project.root].into_iter().chain(&options.spare).filter(|_| is_whole);
    let folders: Vec<_> = folders.map(|parent| Folder::below(parent, project)).collect();
    let modelled = state_graphs::running::extend(&mut plan, graphs, config, &folders)?;
    #[cfg(feature = "pickles")]
    let modelled = [modelled, crate::pickles::extend(&mut plan, models, &config.pickles)].concat();
    #[cfg(feature = "statistics")]
    let modelled = [modelled, crate::causal::extend(&mut plan, suites, project)].concat();
    hand_written::extend(&mut plan, project, &index, is_whole)?;
    if !is_whole {
        plan.tests.retain(|test| !test.requirements.is_empty());
    }
    plan.settle();

    let locked = requirements
        .iter()
        .zip(&sentences)
        .flat_map(|(own, sentences)| sentences.iter().map(|sentence| sentence.locked(&own.id)));
    let mut lock = Lock::new(locked.collect());
    lock.texts = texts_with_scenarios(&plan);
    lock.reworded = mark_reworded(&mut plan, &modelled, &stored, &lock);
    Ok(Prepared { plan, lock, sentences, conditionals })
}

/// Each ID in reqwalk.toml must be the whole ID of a requirement.
pub fn refuse_unknown_ids(
    config: &Config,
    requirements: &[Requirement],
    index: &Index,
) -> Result<()> {
    for id in config.ids() {
        let position = index.get(id.get_ref()).map_err(|error| config.locate(error, &id))?;
        let full = &requirements[position].id;
        if full != id.get_ref() {
            let error = Error::new(
                format!("{id} is not the requirement's whole ID"),
                format!("write \"{full}\""),
            );
            return Err(config.locate(error, &id));
        }
    }
    Ok(())
}

/// Given-When-Then is in no sentence of the lock, and can be reworded too.
fn texts_with_scenarios(plan: &Plan) -> BTreeMap<String, String> {
    let hand_written = plan.tests.iter().filter(|test| test.written_at.is_some());
    let ids: HashSet<_> = hand_written.flat_map(|test| &test.requirements).collect();
    let requirements = plan.entries.iter().map(|entry| &entry.requirement);
    let chosen = requirements.filter(|own| !own.scenarios.is_empty() && ids.contains(&own.id));
    chosen.map(|own| (own.id.clone(), own.text.clone())).collect()
}

/// A hand-written scenario or a model says nothing about a wording that it was not written for.
fn mark_reworded(
    plan: &mut Plan,
    modelled: &[String],
    stored: &Lock,
    today: &Lock,
) -> BTreeMap<String, String> {
    let hand_written = plan.tests.iter().filter(|test| test.written_at.is_some());
    let ids: HashSet<_> =
        hand_written.flat_map(|test| &test.requirements).chain(modelled).collect();
    let (mut before, mut now) = (stored.wordings(), today.wordings());
    for (id, (old, new)) in
        stored.texts.iter().filter_map(|(id, old)| Some((id, (old, today.texts.get(id)?))))
    {
        before.insert(id, old.clone());
        now.insert(id, new.clone());
    }
    let written_for = |id: &str| stored.reworded.get(id).or(before.get(id));
    let mut reworded = BTreeMap::new();
    // A tag may outlive its requirement, which may come back with other words.
    for tag in plan.tests.iter().flat_map(|test| &test.tags) {
        reworded.extend(written_for(tag).map(|old| (tag.clone(), old.clone())));
    }
    for entry in plan.entries.iter_mut().filter(|entry| ids.contains(&entry.requirement.id)) {
        let id = entry.requirement.id.clone();
        if let Some(old) = written_for(&id).filter(|&old| Some(old) != now.get(id.as_str())) {
            entry.add_gap(Gap::ToReview(
                "it was reworded after its hand-written scenarios were written, so they are suspect".to_owned(),
            ));
            entry.is_reworded = true;
            reworded.insert(id, old.clone());
        }
    }
    reworded
}
