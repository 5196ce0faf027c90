//! Gives each scenario tests of its own for what is near, and chains what is far into long ones.

use std::sync::Arc;

use super::{Duty, Fate, Goal, Journey, Leg, Luck, Purpose, Suite};
use crate::pickles::model::{Model, Move};
use crate::pickles::search::{Aim, LONGEST_WAY, Limits, Reach, Searcher};
use crate::pickles::specification::Criticality;

/// For a scenario's own tests.
pub const NEAR: Limits = Limits { depth: 24, patience: 1500, work: 10_000 };
/// A long test ends here, unless that would waste a long way to its state.
const LONG_TEST: usize = 200;
/// The most scenarios in all long tests together.
const MOST_MOVES: usize = 200_000;
/// How many open goals are weighed for being the next.
const WEIGHED: usize = 400;
/// The least and the most work for one attempt at a far goal.
const SHARE: (usize, usize) = (300, 150_000);

pub struct Planner<'m> {
    pub model: &'m Model,
    pub searcher: Searcher<'m>,
    pub goals: Vec<Goal>,
    pub fates: Vec<Fate>,
    pub journeys: Vec<Journey>,
    /// For each goal.
    needs: Vec<Vec<usize>>,
    /// For each scenario, its goals that are not impossible.
    by_scenario: Vec<Vec<usize>>,
    /// For each scenario, whether it was too far for a test of its own.
    awaits_probe: Vec<bool>,
    pub shown: Vec<Vec<usize>>,
    budget: usize,
}

impl<'m> Planner<'m> {
    pub fn new(model: &'m Model, goals: Vec<Goal>, budget: usize) -> Self {
        let mut searcher = Searcher::new(model);
        let needs: Vec<_> = goals.iter().map(|goal| searcher.needs_of(&goal.aim)).collect();
        let mut by_scenario = vec![Vec::new(); model.transitions.len()];
        for (at, goal) in goals.iter().enumerate().filter(|&(at, _)| needs[at].is_some()) {
            by_scenario[goal.aim.scenario()].push(at);
        }
        let fates = needs
            .iter()
            .map(|own| if own.is_some() { Fate::Open } else { Fate::Impossible })
            .collect();
        let needs = needs.into_iter().map(Option::unwrap_or_default).collect();
        let (awaits_probe, shown) = (vec![false; by_scenario.len()], super::probes::shown(model));
        Self {
            model,
            searcher,
            goals,
            fates,
            journeys: Vec::new(),
            needs,
            by_scenario,
            awaits_probe,
            shown,
            budget,
        }
    }

    pub fn cover(&mut self) {
        for &scenario in &self.model.active {
            let rounds = match self.model.specification.scenarios[scenario].criticality {
                Criticality::Critical => 3,
                Criticality::High => 2,
                Criticality::Medium | Criticality::Low => 1,
            };
            (0..rounds).for_each(|round| self.cover_near(scenario, round));
        }
        self.cover_far(&|_, goal| goal.duty == Duty::Owed);
        self.cover_far(&|own, goal| {
            goal.duty == Duty::IfNear && own.searcher.spent < own.budget / 2
        });
    }

    pub fn finish(mut self) -> Suite {
        let (model, worst) = (self.model, Luck::worst(self.model));
        for (goal, fate) in self.goals.iter().zip(&mut self.fates) {
            if matches!(fate, Fate::Open | Fate::TooFar) && is_by_chance(model, goal, &worst) {
                *fate = Fate::ByChance;
            }
        }
        let criticality = |journey: &Journey| {
            let goals = journey.legs.iter().filter_map(|leg| leg.goal);
            goals
                .map(|own| {
                    model.specification.scenarios[self.goals[own].aim.scenario()].criticality
                })
                .min()
        };
        self.journeys.sort_by_cached_key(criticality);
        Suite { goals: self.goals, fates: self.fates, journeys: self.journeys, is_settled: true }
    }

    /// A goal gets a test of its own only where that is much shorter than going on.
    fn cover_near(&mut self, scenario: usize, round: usize) {
        let mut own: Vec<Journey> = Vec::new();
        for (turn, goal) in self.by_scenario[scenario].clone().into_iter().enumerate() {
            if self.goals[goal].purpose == Purpose::Pair
                || own.iter().any(|own| own.hits.contains(&goal))
            {
                continue;
            }
            self.searcher.flavour = turn + 5 * round;
            own.push(Journey::new(self.model, Some(scenario)));
            let distance = |at: usize| {
                let distance = self.searcher.advice(&own[at].end, &self.needs[goal]).distance;
                (distance + if at + 1 == own.len() { 4.0 } else { 0.0 }, at)
            };
            let mut choices: Vec<_> =
                [0, own.len().saturating_sub(2), own.len() - 1].map(distance).into();
            choices.dedup();
            choices.sort_by(|one, other| one.0.total_cmp(&other.0));
            choices.into_iter().any(|(_, at)| self.pursue(&mut own[at], goal, self.near()));
            own.retain(|own| !own.legs.is_empty());
        }
        match own.first_mut() {
            Some(first) => self.probe(first, scenario),
            None => self.awaits_probe[scenario] = true,
        }
        self.journeys.append(&mut own);
    }

    /// Once the budget is spent, only what is right at hand is found.
    pub fn near(&self) -> Limits {
        if self.searcher.spent < self.budget { NEAR } else { Limits { patience: SHARE.0, ..NEAR } }
    }

    /// Decides each open goal that is wanted, as far as the budget goes.
    pub fn cover_far(&mut self, is_wanted: &dyn Fn(&Self, &Goal) -> bool) {
        let mut open: Vec<_> = (0..self.goals.len()).collect();
        let (mut journey, mut moves) = (Journey::new(self.model, None), 0);
        loop {
            open.retain(|&own| self.fates[own] == Fate::Open && is_wanted(self, &self.goals[own]));
            let Some(goal) = self.take_nearest(&mut open, &journey) else { break };
            let left = self.budget.saturating_sub(self.searcher.spent);
            let share = (left / (open.len() + 1) / 2).clamp(SHARE.0, SHARE.1);
            let depth = LONGEST_WAY.min(MOST_MOVES.saturating_sub(moves)).max(NEAR.depth);
            let far = match self.goals[goal].duty {
                Duty::Owed => Limits { depth, patience: share, work: left.max(NEAR.work) },
                Duty::IfNear => Limits { patience: share.min(NEAR.work), ..NEAR },
            };
            let (mut fresh, before) = (Journey::new(self.model, None), journey.length());
            let longest = journey.legs.iter().map(|own| own.moves.len()).max().unwrap_or(0);
            let may_go_on = (1..LONG_TEST.max(10 * longest)).contains(&before);
            if may_go_on
                && self.pursue(
                    &mut journey,
                    goal,
                    Limits { patience: share.min(NEAR.patience), ..far },
                )
            {
                moves += journey.length() - before;
            } else if self.decide(&mut fresh, goal, far) {
                moves += fresh.length();
                self.keep(std::mem::replace(&mut journey, fresh));
            } else {
                continue;
            }
            self.round_off(&mut journey, self.goals[goal].aim.scenario());
        }
        self.keep(journey);
    }

    /// Does for a far scenario what the near ones have in their own tests.
    fn round_off(&mut self, journey: &mut Journey, scenario: usize) {
        if std::mem::take(&mut self.awaits_probe[scenario]) {
            for goal in self.by_scenario[scenario].clone() {
                if self.goals[goal].duty == Duty::IfNear && self.fates[goal] == Fate::Open {
                    self.pursue(journey, goal, self.near());
                }
            }
            self.probe(journey, scenario);
        }
    }

    pub fn is_taken(&self, scenario: usize) -> bool {
        self.by_scenario[scenario].iter().any(|&own| self.fates[own] == Fate::Planned)
    }

    pub fn keep(&mut self, journey: Journey) {
        self.journeys.extend(Some(journey).filter(|own| !own.legs.is_empty()));
    }

    fn take_nearest(&mut self, open: &mut Vec<usize>, journey: &Journey) -> Option<usize> {
        let last = journey.moves().next_back().map(|own| own.scenario);
        let weighed = if self.searcher.spent < self.budget { WEIGHED } else { 1 };
        let mut nearest = (f64::INFINITY, 0);
        for (at, &goal) in open.iter().enumerate().take(weighed) {
            let detour = self.goals[goal].aim.after.is_some_and(|own| Some(own) != last);
            let distance = self.searcher.rough_distance(&journey.end, &self.needs[goal])
                + f64::from(detour) / 2.0;
            if distance < nearest.0 {
                nearest = (distance, at);
            }
            if distance < 1.0 {
                break;
            }
        }
        (!open.is_empty()).then(|| open.remove(nearest.1))
    }

    /// From the start, by every means. Returns whether the journey now hits the goal.
    fn decide(&mut self, journey: &mut Journey, goal: usize, limits: Limits) -> bool {
        let (aim, needs) = (self.goals[goal].aim.clone(), self.needs[goal].clone());
        if self.searcher.is_plainly_unreachable(&aim, &needs, limits.patience.min(NEAR.patience)) {
            self.fates[goal] = Fate::Unreachable;
            return false;
        } else if self.pursue(journey, goal, limits) {
            return true;
        }
        if self.fates[goal] == Fate::Open {
            match self.searcher.reach(&aim, &needs, limits.patience) {
                Reach::Moves(moves) => return self.append(journey, goal, moves),
                Reach::Unreachable => self.fates[goal] = Fate::Unreachable,
                Reach::Undecided => {
                    let distance = self.searcher.advice(&journey.end, &needs).distance;
                    if distance.is_finite() && distance > limits.depth as f64 {
                        self.fates[goal] = Fate::TooFar;
                    }
                }
            }
        }
        false
    }

    /// Returns whether the journey now hits the goal.
    fn pursue(&mut self, journey: &mut Journey, goal: usize, limits: Limits) -> bool {
        let found =
            self.searcher.seek(&journey.end, &self.goals[goal].aim, &self.needs[goal], limits);
        found.is_some_and(|moves| self.append(journey, goal, moves))
    }

    fn append(&mut self, journey: &mut Journey, goal: usize, moves: Vec<Move>) -> bool {
        let mut luck = journey.luck.clone();
        moves[..moves.len() - 1].iter().for_each(|own| luck.advance(self.model, own.scenario));
        if is_by_chance(self.model, &self.goals[goal], &luck) {
            if journey.legs.is_empty() && self.fates[goal] == Fate::Open {
                self.fates[goal] = Fate::ByChance;
            }
            return false;
        }
        self.walk(
            journey,
            Leg { aim: Arc::new(self.goals[goal].aim.clone()), goal: Some(goal), moves },
        );
        true
    }

    /// Adds a leg that is no goal's, if its aim is near.
    pub fn try_for(&mut self, journey: &mut Journey, aim: Aim) -> bool {
        let needs = self.searcher.needs_of(&aim);
        let found =
            needs.and_then(|needs| self.searcher.seek(&journey.end, &aim, &needs, self.near()));
        found
            .map(|moves| self.walk(journey, Leg { aim: Arc::new(aim), goal: None, moves }))
            .is_some()
    }

    /// Adds the leg, and counts each goal that it hits on the way.
    pub fn walk(&mut self, journey: &mut Journey, leg: Leg) {
        let mut last = journey.moves().next_back().map(|own| own.scenario);
        for made in &leg.moves {
            journey.start.settle(made);
            journey.end.settle(made);
            for &at in &self.by_scenario[made.scenario] {
                let goal = &self.goals[at];
                // What a way hits only with the system's help is not counted on.
                let is_sure = leg.goal == Some(at) || journey.luck.is_sure(self.model, &goal.aim);
                if is_sure
                    && !journey.hits.contains(&at)
                    && goal.aim.is_hit(last, &journey.end, made)
                {
                    journey.hits.push(at);
                    self.fates[at] = Fate::Planned;
                }
            }
            journey.end.advance(self.model, made);
            journey.luck.advance(self.model, made.scenario);
            last = Some(made.scenario);
        }
        journey.legs.push(leg);
    }
}

fn is_by_chance(model: &Model, goal: &Goal, luck: &Luck) -> bool {
    matches!(&goal.purpose, Purpose::Boundary(edge) if luck.decides(model, goal.aim.scenario(), edge))
}
