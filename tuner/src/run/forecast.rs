//! How long an experiment would take, from a moment's trial of its games.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::path::Path;
use std::time::{Duration, Instant};

use counterweight::input::Result;
use serde::Serialize;

use super::check::{self, Piece};
use super::{Destination, Means, Plan};
use crate::arena::{self, Rules, TimeControl};
use crate::experiment::{DataSpec, Draft, Experiment, Fitting, Task};
use crate::store::{self, Folder};
use crate::ui;

/// A trial searches no further than this, and its time is scaled up.
const TRIAL_NODES: u64 = 1000;
const TRIAL_DEPTH: u32 = 4;
const GROWTH_BY_PLY: f64 = 1.75;
const SHORTEST_TRIAL: Duration = Duration::from_millis(500);
const LONGEST_TRIAL: Duration = Duration::from_secs(5);
const TRIAL_GAMES_PER_THREAD: u32 = 4;

/// A typical game.
const MOVES: f64 = 55.0;
const QUIET_POSITIONS: f64 = 75.0;
const BYTES_PER_POSITION: f64 = 65.0;
/// What a fit takes on one thread, for each position and for each of its terms.
const SECONDS_PER_POSITION: f64 = 5e-6;
const SECONDS_PER_TERM: f64 = 3e-7;
const IMPORTED_BYTES_PER_SECOND: f64 = 30e6;

#[derive(Serialize)]
pub(crate) struct Forecast {
    pub(crate) steps: Vec<Cost>,
    pub(crate) games: u64,
    pub(crate) seconds: f64,
    pub(crate) folder: String,
    pub(crate) notes: Vec<String>,
}

#[derive(Serialize)]
pub(crate) struct Cost {
    pub(crate) name: String,
    pub(crate) kind: &'static str,
    pub(crate) games: u64,
    pub(crate) seconds: f64,
}

struct Forecaster<'a> {
    means: &'a Means,
    steps: Vec<Cost>,
    /// Seconds for each game, by step and limits.
    trials: HashMap<(usize, String), f64>,
    /// Of the last piece that played any.
    latest_games: f64,
    has_test: bool,
}

/// Checks `draft` as a run would, and writes nothing.
pub(crate) fn forecast(
    draft: &Draft,
    destination: Destination<'_>,
    means: &Means,
) -> Result<Forecast> {
    let experiment = draft.resolve()?;
    let cost = |step: &crate::experiment::Step| Cost {
        name: step.name.clone(),
        kind: step.task.kind(),
        games: 0,
        seconds: 0.0,
    };
    let steps = experiment.steps.iter().map(cost).collect();
    let mut forecaster =
        Forecaster { means, steps, trials: HashMap::new(), latest_games: 0.0, has_test: false };
    let path = destination.path(&experiment);
    Folder::check_owner(&path, &experiment)?;
    check::check(draft, &experiment, means, &mut |piece| forecaster.add(&piece))?
        .iter()
        .for_each(ui::warn);
    let notes = [
        (
            forecaster.has_test,
            "A sequential test is counted as if it were a close call. A clear one ends sooner.",
        ),
        (
            path.join(store::EXPERIMENT).exists(),
            "The folder holds this experiment already, so what is done will not be done again.",
        ),
    ];
    let steps = forecaster.steps;
    Ok(Forecast {
        games: steps.iter().map(|step| step.games).sum(),
        seconds: steps.iter().map(|step| step.seconds).sum(),
        steps,
        folder: path.display().to_string(),
        notes: notes.into_iter().filter(|note| note.0).map(|note| note.1.into()).collect(),
    })
}

impl Forecaster<'_> {
    fn add(&mut self, &Piece { step, times, alone, plan }: &Piece<'_>) {
        let (games, seconds) = match (plan, &alone.steps[0].task) {
            (Some(plan), task) => {
                let games = self.games_of(plan, task);
                let trial = self.trials.entry((step, plan.describe_limits()));
                let each = *trial.or_insert_with(|| seconds_per_game(plan));
                (games, games * each * self.share_of_time())
            }
            (None, Task::Fit(fitting)) => (0.0, self.fit_seconds(alone, fitting) / threads()),
            (None, _) => {
                let bytes: f64 =
                    alone.inputs.values().map(|input| unpacked_bytes(&input.path)).sum();
                (0.0, bytes / IMPORTED_BYTES_PER_SECOND)
            }
        };
        self.steps[step].games += u64::from(times) * games as u64;
        self.steps[step].seconds += f64::from(times) * seconds;
    }

    fn games_of(&mut self, plan: &Plan, task: &Task) -> f64 {
        let planned = f64::from(plan.schedule.games().div_ceil(plan.schedule.shard.count));
        self.has_test |= plan.sprt.is_some();
        self.latest_games = planned.min(plan.sprt.map_or(planned, |sprt| sprt.longest_mean()));
        let verifying = match task {
            Task::Spsa(study) => study.own.games_to_verify(plan.schedule.games()),
            _ => 0,
        };
        self.latest_games + f64::from(verifying)
    }

    /// What a cluster takes, of the time that this machine would.
    fn share_of_time(&self) -> f64 {
        let cpus =
            |slurm: &super::Slurm| f64::from(slurm.tasks) * slurm.threads.unwrap_or(1) as f64;
        self.means.slurm.as_ref().map_or(1.0, |slurm| threads() / cpus(slurm))
    }

    fn fit_seconds(&self, alone: &Experiment, fitting: &Fitting) -> f64 {
        let positions = |source: &DataSpec| match alone.inputs.get(&source.path) {
            Some(input) => unpacked_bytes(&input.path) / BYTES_PER_POSITION,
            None => {
                let step = self
                    .steps
                    .iter()
                    .find(|step| source.path.split('/').any(|part| part == step.name));
                QUIET_POSITIONS * step.map_or(self.latest_games, |step| step.games as f64)
            }
        };
        let positions: f64 = fitting.data.iter().chain(&fitting.features).map(positions).sum();
        let terms: usize = alone.sets.values().map(|set| set.terms().len()).sum();
        // Fitting again without a term starts near its answer.
        let fits = 1.0 + fitting.omit.len() as f64 / 8.0;
        positions
            * fitting.share.unwrap_or(1.0)
            * fits
            * (SECONDS_PER_POSITION + SECONDS_PER_TERM * terms as f64)
    }
}

fn threads() -> f64 {
    rayon::current_num_threads() as f64
}

/// As if it were positions in plain text.
fn unpacked_bytes(path: &Path) -> f64 {
    let ratio = match path.extension().and_then(|it| it.to_str()) {
        Some("parquet" | "gz" | "zst" | "xz") => 10.0,
        _ => 1.0,
    };
    ratio * path.metadata().map_or(0, |metadata| metadata.len()) as f64
}

/// With every thread at work.
fn seconds_per_game(plan: &Plan) -> f64 {
    let mut entrants = plan.rules.entrants.clone();
    let clocks: Vec<f64> =
        entrants.iter().filter_map(|it| it.limit.tc).map(thinking_time).collect();
    if !clocks.is_empty() {
        return 2.0 * mean(&clocks) / threads();
    }
    let mut scales = Vec::new();
    for limit in entrants.iter_mut().map(|entrant| &mut entrant.limit) {
        let by_nodes = limit.nodes.map(|nodes| nodes as f64 / TRIAL_NODES as f64);
        let by_depth =
            limit.depth.map(|depth| GROWTH_BY_PLY.powi(depth.saturating_sub(TRIAL_DEPTH) as i32));
        scales.push(by_nodes.into_iter().chain(by_depth).fold(f64::MAX, f64::min).max(1.0));
        limit.nodes = limit.nodes.map(|nodes| nodes.min(TRIAL_NODES));
        limit.depth = limit.depth.map(|depth| depth.min(TRIAL_DEPTH));
    }
    let (started, mut games) = (Instant::now(), 0);
    let enough = TRIAL_GAMES_PER_THREAD * rayon::current_num_threads() as u32;
    arena::play_all(&Rules { entrants, ..plan.rules }, plan.schedule.fixtures(), |record| {
        games += u32::from(record.is_some());
        let goes_on =
            started.elapsed() < if games < enough { LONGEST_TRIAL } else { SHORTEST_TRIAL };
        if goes_on { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    mean(&scales) * started.elapsed().as_secs_f64() / f64::from(games.max(1))
}

fn mean(numbers: &[f64]) -> f64 {
    numbers.iter().sum::<f64>() / numbers.len() as f64
}

/// The seconds that one player spends on a game.
fn thinking_time(control: TimeControl) -> f64 {
    match control {
        TimeControl::PerMove(time) => MOVES * time.as_secs_f64(),
        TimeControl::Periods { moves, time, increment } => {
            let periods = moves.map_or(0.85, |moves| MOVES / f64::from(moves));
            periods * time.as_secs_f64() + MOVES * increment.as_secs_f64()
        }
    }
}
