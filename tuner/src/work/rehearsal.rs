//! Going through a step without doing its work, to find what is wrong and what it would cost.

use std::collections::HashMap;
use std::path::Path;

use counterweight::Set;
use counterweight::input::Diagnostic;
use serde::Serialize;

use super::{Kind, Outputs, Plan, Setup, Step, Task, trial};
use crate::arena::Engines;
use crate::base::fault::Fault;
use crate::base::hashed_file::HashedFile;
use crate::training::FitOptions;

/// What the steps of an experiment add up to.
#[derive(Default)]
pub(crate) struct Bill {
    /// Whether games are timed by a moment's trial. If not, they count as taking no time.
    pub(crate) is_timed: bool,
    /// The CPUs of the cluster that would play the games.
    pub(crate) cluster_cpus: Option<f64>,
    pub(crate) steps: Vec<Cost>,
    pub(crate) warnings: Vec<Diagnostic>,
    pub(crate) has_test: bool,
    /// Seconds for each game of the latest step or grid, by its limits.
    trials: HashMap<String, f64>,
    /// The files that each import reads, by its name.
    imports: HashMap<String, Vec<HashedFile>>,
    /// Of the last step or part that played any.
    latest_games: f64,
}

#[derive(Serialize)]
pub(crate) struct Cost {
    pub(crate) name: String,
    pub(crate) kind: &'static str,
    pub(crate) games: u64,
    pub(crate) seconds: f64,
}

pub(crate) struct Rehearsal<'a> {
    pub(crate) setup: &'a Setup,
    pub(crate) engines: &'a Engines,
    bill: &'a mut Bill,
    /// How many like it the step stands for.
    times: u32,
    stand_ins: Outputs,
}

impl Bill {
    pub(crate) fn new(is_timed: bool, cluster_cpus: Option<f64>) -> Self {
        Self { is_timed, cluster_cpus, ..Self::default() }
    }

    /// The next step may have other players, so its games are timed afresh.
    pub(crate) fn forget_trials(&mut self) {
        self.trials.clear();
    }

    /// Checks `step`, and adds its cost.
    pub(crate) fn add(&mut self, step: &Step, engines: &Engines) -> Result<(), Fault> {
        let (name, kind) = (step.name.clone(), step.task.traits().name);
        self.steps.push(Cost { name, kind, games: 0, seconds: 0.0 });
        self.rehearse(step, engines, 1)
    }

    fn rehearse(&mut self, step: &Step, engines: &Engines, times: u32) -> Result<(), Fault> {
        let (setup, stand_ins) = (&step.setup, Outputs::default());
        step.task.rehearse(&mut Rehearsal { setup, engines, bill: self, times, stand_ins })
    }
}

impl Rehearsal<'_> {
    /// Whether anyone will look at the seconds.
    pub(crate) fn is_timed(&self) -> bool {
        self.bill.is_timed
    }

    pub(crate) fn is_on_cluster(&self) -> bool {
        self.bill.cluster_cpus.is_some()
    }

    /// Each warning is given once, before any work begins.
    pub(crate) fn warn(&mut self, warning: &Diagnostic) {
        if !self.bill.warnings.contains(warning) {
            self.bill.warnings.push(warning.clone());
        }
    }

    /// Sees that the players of `plan` can take their seats, and counts its games.
    pub(crate) fn play(&mut self, plan: &Plan) -> Result<(), Fault> {
        plan.check_players()?;
        plan.warnings.iter().for_each(|warning| self.warn(warning));
        let bill = &mut *self.bill;
        let planned = f64::from(plan.schedule.games().div_ceil(plan.schedule.shard.count));
        let games = planned.min(plan.sprt.map_or(planned, |sprt| sprt.most_expected_games()));
        (bill.latest_games, bill.has_test) = (games, bill.has_test || plan.sprt.is_some());
        let trial = || if bill.is_timed { trial::seconds_per_game(plan) } else { 0.0 };
        let each = *bill.trials.entry(plan.describe_limits()).or_insert_with(trial);
        let share = bill.cluster_cpus.map_or(1.0, |cpus| trial::threads() / cpus);
        self.charge(games as u64, games * each * share);
        Ok(())
    }

    /// Counts work that takes this many `seconds` on this machine.
    pub(crate) fn spend(&mut self, seconds: f64) {
        self.charge(0, seconds);
    }

    /// The games in the log at `path`, which an earlier step or part has yet to write.
    pub(crate) fn games_in(&self, path: &str) -> f64 {
        let step = self.bill.steps.iter().find(|step| path.split('/').any(|it| it == step.name));
        step.map_or(self.bill.latest_games, |step| step.games as f64)
    }

    /// Notes that the step's log will hold the games of its inputs.
    pub(crate) fn import(&mut self) {
        let name = self.bill.steps.last().expect("a step is being rehearsed").name.clone();
        self.bill.imports.insert(name, self.setup.inputs.values().cloned().collect());
    }

    /// Sees that the data of a fit has what its `options` choose by.
    pub(crate) fn check_selection(&self, options: &FitOptions) -> Result<(), Fault> {
        let (mut files, mut has_played) = (Vec::<&Path>::new(), false);
        for source in &options.data {
            let import = source.path.split('/').find_map(|name| self.bill.imports.get(name));
            match (self.setup.inputs.get(&source.path), import) {
                (Some(file), _) => files.push(&file.path),
                (None, Some(imported)) => files.extend(imported.iter().map(|it| &*it.path)),
                (None, None) => has_played = true,
            }
        }
        options.check_selection(&files, has_played)
    }

    /// Whether an earlier step has this `name`, so that its set is only a stand-in.
    pub(crate) fn is_step(&self, name: &str) -> bool {
        self.bill.steps.iter().rev().skip(1).any(|step| step.name == name)
    }

    /// Lets parts use `set` in place of those of these `names`, which have yet to be made.
    pub(crate) fn stand_in(&mut self, names: &[&str], set: &Set) {
        self.stand_ins.sets.extend(names.iter().map(|&name| (name.to_owned(), set.clone())));
    }

    /// Rehearses a smaller step, of which there will be this many.
    pub(crate) fn parts(&mut self, times: u32, settings: impl Kind) -> Result<(), Fault> {
        let part = self.setup.part("part", Task::new(settings), &self.stand_ins);
        self.bill.rehearse(&part, self.engines, self.times * times)
    }

    fn charge(&mut self, games: u64, seconds: f64) {
        let cost = self.bill.steps.last_mut().expect("a step is being rehearsed");
        cost.games += u64::from(self.times) * games;
        cost.seconds += f64::from(self.times) * seconds;
    }
}
