//! What people wrote in place of generated tests, and which sentence each of them stands for.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use indexmap::IndexSet;

use super::topics::Topics;
use crate::error::{Error, Result};
use crate::plan::{Basis, Entry, Gap, Keyword, MOST_REASONS, Plan, Step, Test};
use crate::requirement::{Requirement, Scenario, Span, Subject};
use crate::statements::{Statement, is_remark, statements};
use crate::text::{digest, shortened};

/// A hand-written scenario, a scenario below the prose, or the part of a model that has the ID.
struct StandIn {
    /// The positions of the sentences of which it may stand for one.
    candidates: Vec<usize>,
    /// A tag or its place says more than the bare ID does.
    is_placed: bool,
    /// Its Then steps.
    checks: Vec<String>,
    /// Its title and its other steps.
    setting: String,
    /// What a message calls it.
    name: String,
}

pub struct StandIns {
    /// For each entry of the plan.
    accounts: Vec<Account>,
    /// The names of the tests that come from the sentences themselves.
    from_prose: HashSet<String>,
}

struct Account {
    sentences: Vec<String>,
    has_tests_from_prose: bool,
    stand_ins: Vec<StandIn>,
}

impl StandIns {
    /// For a plan that so far has only the tests which these sentences give.
    pub fn new(plan: &Plan, sentences: impl Iterator<Item = Vec<String>>) -> Self {
        let account = |(entry, sentences): (&Entry, _)| Account {
            sentences,
            has_tests_from_prose: !entry.obligations.is_empty(),
            stand_ins: Vec::new(),
        };
        Self {
            accounts: plan.entries.iter().zip(sentences).map(account).collect(),
            from_prose: plan.tests.iter().map(|test| test.name.clone()).collect(),
        }
    }

    /// Adds the scenarios that requirements have beside their prose, and the models that carry the
    /// IDs in `modelled`. The plan has no hand-written scenario yet.
    pub fn add_models(&mut self, plan: &Plan, modelled: &[String]) -> Result<()> {
        let mut drawn = HashMap::new();
        let modelled: HashSet<_> = modelled.iter().collect();
        for (position, (entry, account)) in plan.entries.iter().zip(&mut self.accounts).enumerate()
        {
            let requirement = &entry.requirement;
            let has_prose = !account.sentences.is_empty();
            for Scenario { steps, subjects, .. } in
                requirement.scenarios.iter().filter(|_| has_prose)
            {
                for subject in subjects {
                    let candidates =
                        account.candidates(subject, &requirement.id, &requirement.span)?;
                    account.add(
                        (subject, candidates),
                        "a scenario of its state graph".to_owned(),
                        "",
                        steps,
                    );
                }
            }
            if modelled.contains(&requirement.id) && account.stand_ins.is_empty() {
                drawn.insert(&requirement.id, position);
            }
        }
        let mut steps = BTreeMap::<usize, IndexSet<(Keyword, &str)>>::new();
        let is_of_model = |test: &&Test| !drawn.is_empty() && !self.from_prose.contains(&test.name);
        for test in plan.tests.iter().filter(is_of_model) {
            for step in &test.steps {
                let is_for_all = step.requirements.is_empty();
                let ids = if is_for_all { &test.requirements } else { &step.requirements };
                for &position in ids.iter().filter_map(|id| drawn.get(id)) {
                    steps.entry(position).or_default().insert((step.keyword, &step.text));
                }
            }
        }
        for (position, steps) in steps {
            let steps =
                Vec::from_iter(steps.iter().map(|&(keyword, text)| Step::new(keyword, text)));
            let account = &mut self.accounts[position];
            let all = (0..account.sentences.len()).collect();
            account.add(
                (&Subject::AnySentence, all),
                "its part of the model".to_owned(),
                "",
                &steps,
            );
        }
        Ok(())
    }

    pub fn add_scenario(
        &mut self,
        (position, id): (usize, &str),
        subject: &Subject,
        (title, place): (&str, &Span),
        steps: &[Step],
    ) -> Result<()> {
        let account = &mut self.accounts[position];
        let candidates = account.candidates(subject, id, place)?;
        account.add((subject, candidates), format!("the scenario at {place}"), title, steps);
        Ok(())
    }

    /// The position of each stand-in's requirement, and a digest that changes with its steps.
    pub fn digests(&self) -> Vec<(usize, String)> {
        let of = |stand_in: &StandIn| digest(&(stand_in.checks.join("\n") + &stand_in.setting));
        let accounts = self.accounts.iter().enumerate();
        accounts
            .flat_map(|(at, account)| account.stand_ins.iter().map(move |each| (at, of(each))))
            .collect()
    }

    /// Closes the gaps of the sentences that something stands for, and gives each entry its basis.
    pub fn settle(&self, plan: &mut Plan) {
        let (mut written, mut generated) = (HashSet::new(), HashSet::new());
        for test in &plan.tests {
            let ids = if test.written_at.is_some() { &mut written } else { &mut generated };
            ids.extend(&test.requirements);
        }
        for (entry, account) in plan.entries.iter_mut().zip(&self.accounts) {
            let (id, scenarios) = (&entry.requirement.id, &entry.requirement.scenarios);
            // Walks through a person's scenarios for the prose run only that person's steps.
            let only_walks_stand_ins = !account.has_tests_from_prose
                && !account.sentences.is_empty()
                && !scenarios.is_empty()
                && scenarios.iter().all(|scenario| !scenario.subjects.is_empty());
            let is_generated = generated.contains(id) && !only_walks_stand_ins;
            let is_written =
                written.contains(id) || generated.contains(id) && !account.stand_ins.is_empty();
            entry.basis = match (is_generated, is_written) {
                (true, true) => Some(Basis::Both),
                (true, false) => Some(Basis::Generated),
                (false, true) => Some(Basis::Written),
                (false, false) => None,
            };
            account.settle(entry);
        }
    }
}

impl Account {
    fn add(
        &mut self,
        (subject, candidates): (&Subject, Vec<usize>),
        name: String,
        title: &str,
        steps: &[Step],
    ) {
        let (checks, others): (Vec<_>, Vec<_>) =
            steps.iter().partition(|step| step.keyword == Keyword::Then);
        let others = others.iter().map(|step| step.text.as_str());
        self.stand_ins.push(StandIn {
            candidates,
            is_placed: *subject != Subject::AnySentence,
            checks: checks.iter().map(|step| step.text.clone()).collect(),
            setting: Vec::from_iter([title].into_iter().chain(others)).join("\n"),
            name,
        });
    }

    fn candidates(&self, subject: &Subject, id: &str, place: &Span) -> Result<Vec<usize>> {
        let all = 0..self.sentences.len();
        match subject {
            Subject::AnySentence => Ok(all.collect()),
            Subject::OneOf(prose) => {
                let above: HashSet<_> = statements(prose).iter().map(|each| each.text()).collect();
                Ok(all.filter(|&at| above.contains(&self.sentences[at])).collect())
            }
            &Subject::Sentence(number) if (1..=all.end).contains(&number) => Ok(vec![number - 1]),
            Subject::Sentence(number) => {
                let tags = all.map(|at| format!(", or @{id}:{} for {}", at + 1, self.quoted(at)));
                let remedy =
                    format!("write @{id}{}", String::from_iter(tags.take(2 * MOST_REASONS)));
                let message = format!("{id} has no sentence {number} for a scenario to stand for");
                Err(Error::new(message, remedy).at(place))
            }
        }
    }

    fn quoted(&self, sentence: usize) -> String {
        format!("\"{}\"", shortened(&self.sentences[sentence], 60))
    }

    fn settle(&self, entry: &mut Entry) {
        let id = entry.requirement.id.clone();
        let (checking, idle): (Vec<_>, Vec<_>) =
            self.stand_ins.iter().partition(|stand_in| !stand_in.checks.is_empty());
        let mut open = BTreeSet::from_iter(entry.gaps.iter().filter_map(Gap::untested_sentence));
        let is_needed =
            checking.is_empty() && (!open.is_empty() || entry.basis == Some(Basis::Written));
        for StandIn { name, .. } in idle.iter().take(MOST_REASONS) {
            let why = format!("{name} has no Then, so it checks nothing");
            if is_needed { entry.add_gap(Gap::Unreached(why)) } else { entry.add_note(why) }
        }
        if checking.is_empty() && self.sentences.len() > 1 {
            for gap in &mut entry.gaps {
                if let Gap::Untested(sentence, why) = gap {
                    *why += &format!("; tag a scenario @{id}:{}", *sentence + 1);
                }
            }
        } else if self.sentences.len() == 1 && checking.is_empty() && !idle.is_empty() {
            // The missing Then is the reason, and no further tag would help.
            entry.close_untested();
        } else if !checking.is_empty() && !open.is_empty() {
            self.close(&mut open, &checking, &self.beside_prose(&entry.requirement));
            entry.close_untested();
            for sentence in open {
                let (number, text) = (sentence + 1, self.quoted(sentence));
                let why = format!("no scenario is tagged @{id}:{number}, for {text}");
                entry.add_gap(Gap::ToReview(why));
            }
        }
    }

    /// The parts of the text that another technique has read, and so has tests for.
    fn beside_prose(&self, requirement: &Requirement) -> Vec<String> {
        let demands = requirement.scenarios.iter().filter(|scenario| scenario.subjects.is_empty());
        let text = |scenario: &Scenario| {
            Vec::from_iter(scenario.steps.iter().map(|step| &*step.text)).join("\n")
        };
        let has_lost_prose =
            requirement.scenarios.is_empty() && requirement.prose != requirement.text;
        let all = statements(if has_lost_prose { &requirement.text } else { "" });
        let taken = all.iter().map(Statement::text).filter(|text| !self.sentences.contains(text));
        demands.map(text).chain(taken).collect()
    }

    /// All that have the same candidates together stand for one of them.
    fn close(&self, open: &mut BTreeSet<usize>, stand_ins: &[&StandIn], others: &[String]) {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for stand_in in stand_ins {
            // Those with the least choice choose first.
            let candidates = &stand_in.candidates;
            groups.entry((candidates.len(), candidates)).or_default().push(stand_in);
        }
        for ((_, candidates), group) in groups {
            let untested =
                Vec::from_iter(candidates.iter().copied().filter(|at| open.contains(at)));
            let sentences = candidates.iter().map(|&at| (at, self.sentences[at].as_str()));
            let mut rivals = Vec::from_iter(
                sentences.filter(|&(at, text)| open.contains(&at) || !is_remark(text)),
            );
            if !group.iter().any(|stand_in| stand_in.is_placed) {
                rivals.extend((self.sentences.len()..).zip(others.iter().map(String::as_str)));
            }
            let chosen = if rivals.len() < 2 || untested.is_empty() {
                untested.first().copied()
            } else {
                let topics = Topics::of(rivals);
                group.iter().filter_map(|stand_in| stand_in.choice(&topics, &untested)).min()
            };
            open.retain(|&sentence| Some(sentence) != chosen);
        }
    }
}

impl StandIn {
    /// Any of its checks, or all its words, may tell what it is about. If none does, it is for the only one left.
    fn choice(&self, topics: &Topics, untested: &[usize]) -> Option<usize> {
        let whole = self.checks.join("\n") + "\n" + &self.setting;
        let texts = self.checks.iter().chain([&whole]);
        let mut signs: Vec<_> = texts.filter_map(|text| topics.nearest(text)).collect();
        if signs.is_empty() {
            signs.push(untested.to_vec());
        }
        signs.iter().find_map(|nearest| match nearest[..] {
            [only] if untested.contains(&only) => Some(only),
            _ => None,
        })
    }
}
