//! `run`, and the commands that are shorthand for an experiment of one step.

use std::path::{Path, PathBuf};

use clap::Args;
use counterweight::input::Result;
use serde::Serialize;

use super::Output;
use crate::experiment::{DEFAULT_SEED, Draft, Fitting, Games, PlayerSpec, Task};
use crate::run::{self, Destination};
use crate::summary::{Findings, Summary};
use crate::ui;

const PLAYERS: &str = "\
A player is a built-in set or a .toml file, then any of
  ,name=X  ,nodes=N  ,depth=N  ,tc=CLOCK  ,option.NAME=VALUE";

#[derive(Args)]
struct Common {
    /// Where the run goes, or goes on [default: a folder under results/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// Decides the openings, and which games are held out [default: 1, or the experiment's own]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(..=i64::MAX as u64))]
    seed: Option<u64>,
}

#[derive(Serialize)]
struct InFolder<'a> {
    #[serde(flatten)]
    summary: &'a Summary,
    folder: String,
}

impl Common {
    fn run(&self, mut draft: Draft, name: &str, output: Output) -> Result<(Summary, PathBuf)> {
        draft.experiment.seed = self.seed.unwrap_or(draft.experiment.seed);
        let destination = self.out.as_deref().map_or(Destination::Named(name), Destination::Chosen);
        run::run(&draft, destination, &mut |step| output.remark(&(ui::describe(step) + " ")))
    }

    fn run_task(&self, task: Task, output: Output) -> Result<()> {
        let name = task.kind();
        let (summary, folder) = self.run(Draft::of_one_step(task, DEFAULT_SEED), name, output)?;
        show_saved(&summary, &folder, output);
        Ok(())
    }
}

fn show_saved(summary: &Summary, folder: &Path, output: Output) {
    let folder = folder.display().to_string();
    output.show(&InFolder { summary, folder: folder.clone() }, || format!("Saved in {folder}"));
}

/// Run an experiment, or go on with one that was stopped
#[derive(Args)]
#[command(
    after_help = "Examples:\n  tuner run quickstart\n  tuner run my-experiment.toml --out results/mine"
)]
pub(super) struct Run {
    /// A built-in name such as quickstart, a .toml file, or a run folder
    experiment: String,

    #[command(flatten)]
    common: Common,
}

impl Run {
    pub(super) fn run(mut self, output: Output) -> Result<()> {
        let (draft, path) = (Draft::load(&self.experiment)?, Path::new(&self.experiment));
        if path.is_dir() && draft.experiment.signature.is_some() && self.common.seed.is_none() {
            self.common.out.get_or_insert_with(|| path.to_owned());
        }
        let name = path.file_stem().map_or("run".into(), |name| name.to_string_lossy());
        let (mut summary, folder) = self.common.run(draft, &name, output)?;
        if !matches!(summary.findings, Findings::Steps { .. }) {
            summary = Summary::new(&name, "experiment", Findings::Steps { steps: vec![summary] });
        }
        show_saved(&summary, &folder, output);
        Ok(())
    }
}

/// Have a player play itself, to make games for a fit
#[derive(Args)]
#[command(after_help = format!("{PLAYERS}\n\nExample:\n  tuner selfplay gnu1987 --games 2000 --nodes 1000 --out results/games"))]
pub(super) struct Selfplay {
    player: PlayerSpec,

    #[command(flatten)]
    games: Games,

    #[command(flatten)]
    common: Common,
}

impl Selfplay {
    pub(super) fn run(self, output: Output) -> Result<()> {
        self.common
            .run_task(Task::Selfplay(Games { players: vec![self.player], ..self.games }), output)
    }
}

/// Play two players against each other, and rate the first
#[derive(Args)]
#[command(after_help = format!("{PLAYERS}\n\nExample:\n  tuner match gnu1987 pst --games 1000 --nodes 3000"))]
pub(super) struct Match {
    /// The player whom the figures are for
    a: PlayerSpec,
    /// Its opponent
    b: PlayerSpec,

    #[command(flatten)]
    games: Games,

    #[command(flatten)]
    common: Common,
}

impl Match {
    pub(super) fn run(self, output: Output) -> Result<()> {
        self.common
            .run_task(Task::Match(Games { players: vec![self.a, self.b], ..self.games }), output)
    }
}

/// Fit a set's weights to games or labelled positions
#[derive(Args)]
#[command(
    after_help = "Example:\n  tuner fit gnu1987 --data results/games --only 'material.*' --label result"
)]
pub(super) struct Fit {
    #[command(flatten)]
    common: Common,

    #[command(flatten)]
    fitting: Fitting,
}

impl Fit {
    pub(super) fn run(self, output: Output) -> Result<()> {
        self.common.run_task(Task::Fit(self.fitting), output)
    }
}
