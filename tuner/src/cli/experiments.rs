//! `run`, and the commands that are shorthand for an experiment of one step.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;
use counterweight::input::Result;

use super::Output;
use super::runs::{Trust, show_saved};
use crate::arena::Transcript;
use crate::experiment::{Draft, Fitting, Games, Importing, PlayerSpec, Shard, Task};
use crate::run::{self, Destination, Means, Slurm};
use crate::stats::{Anchor, Bounds, Model};
use crate::summary::{Findings, Summary};
use crate::ui;

pub(super) const PLAYERS: &str = "\
A player is a built-in set, a .toml file, uci:COMMAND or xboard:COMMAND, then any of
  ,name=X  ,nodes=N  ,depth=N  ,tc=CLOCK  ,book=FILE  ,option.NAME=VALUE";
const MACHINES: &str = "Many machines";

/// Keeps shared flags that mean nothing to a command out of its help.
pub(super) fn hide(flags: &'static [&str]) -> impl Fn(clap::Arg) -> clap::Arg {
    move |flag| if flags.contains(&flag.get_id().as_str()) { flag.hide(true) } else { flag }
}

#[derive(Args)]
pub(super) struct Common {
    /// Where the run goes, or goes on [default: a folder under results/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// Decides the openings, and which games are held out [default: 1, or the experiment's own]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(..=i64::MAX as u64))]
    seed: Option<u64>,
}

/// How games are played, which does not change them.
#[derive(Args, Default)]
pub(super) struct Playing {
    /// Add all that is said to and by outside engines to this file
    #[arg(long, value_name = "FILE", conflicts_with = "slurm")]
    engine_log: Option<PathBuf>,

    /// Play only the Ith of N shares of the games, for `merge` to join
    #[arg(long, value_name = "I/N", help_heading = MACHINES)]
    shard: Option<Shard>,

    /// Play the games as a Slurm job array, with --threads CPUs for each task
    #[arg(long, help_heading = MACHINES)]
    slurm: bool,

    /// The tasks in that array
    #[arg(long, value_name = "N", default_value_t = 8, requires = "slurm", help_heading = MACHINES)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(Shard::MOST)))]
    tasks: u32,

    /// An argument for sbatch, such as --sbatch=--partition=short. May be repeated
    #[arg(long, value_name = "ARGUMENT", allow_hyphen_values = true, requires = "slurm", help_heading = MACHINES)]
    sbatch: Vec<String>,
}

impl Common {
    fn run(
        &self,
        mut draft: Draft,
        name: &str,
        playing: Playing,
        output: Output,
    ) -> Result<(Summary, PathBuf)> {
        draft.experiment.seed = self.seed.unwrap_or(draft.experiment.seed);
        draft.experiment.shard = playing.shard.unwrap_or(draft.experiment.shard);
        let means = Means {
            announce: (!output.is_json).then_some(ui::print),
            transcript: playing
                .engine_log
                .as_deref()
                .map(Transcript::open)
                .transpose()?
                .map(Arc::new),
            slurm: playing.slurm.then_some(Slurm {
                tasks: playing.tasks,
                threads: output.threads,
                arguments: playing.sbatch,
            }),
        };
        let name =
            playing.shard.map_or(name.to_owned(), |shard| format!("{name}-shard-{}", shard.number));
        let destination =
            self.out.as_deref().map_or(Destination::Named(&name), Destination::Chosen);
        run::run(&draft, destination, &means, &mut |step| {
            output.remark(&(ui::describe(step) + "\n"))
        })
    }

    pub(super) fn run_task(&self, task: Task, playing: Playing, output: Output) -> Result<()> {
        let name = task.kind();
        let (summary, folder) = self.run(Draft::of_one_step(task), name, playing, output)?;
        show_saved(&summary, &folder, output);
        Ok(())
    }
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

    #[command(flatten)]
    trust: Trust,

    #[command(flatten)]
    playing: Playing,
}

impl Run {
    pub(super) fn run(mut self, output: Output) -> Result<()> {
        let (draft, path) = (Draft::load(&self.experiment)?, Path::new(&self.experiment));
        self.trust.approve(&draft.experiment)?;
        let is_changed = self.common.seed.is_some() || self.playing.shard.is_some();
        if path.is_dir() && draft.experiment.signature.is_some() && !is_changed {
            self.common.out.get_or_insert_with(|| path.to_owned());
        }
        let name = path.file_stem().map_or("run".into(), |name| name.to_string_lossy());
        let (mut summary, folder) = self.common.run(draft, &name, self.playing, output)?;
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

    #[command(flatten)]
    playing: Playing,
}

impl Selfplay {
    pub(super) fn run(self, output: Output) -> Result<()> {
        self.common.run_task(
            Task::Selfplay(Games { players: vec![self.player], ..self.games }),
            self.playing,
            output,
        )
    }
}

/// Play two players against each other, and rate the first
#[derive(Args)]
#[command(after_help = format!("{PLAYERS}\n\nExamples:\n  tuner match gnu1987 pst --games 1000 --nodes 3000\n  tuner match uci:./new uci:./old --tc 8+0.08 --sprt 0,5"))]
pub(super) struct Match {
    /// The player whom the figures are for
    a: PlayerSpec,
    /// Its opponent
    b: PlayerSpec,

    /// Stop once a sequential test accepts one of these two differences, with 5% errors
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    sprt: Option<Bounds>,

    /// What they are measured in [default: normalized]
    #[arg(long, value_enum, requires = "sprt")]
    model: Option<Model>,

    #[command(flatten)]
    games: Games,

    #[command(flatten)]
    common: Common,

    #[command(flatten)]
    playing: Playing,
}

impl Match {
    pub(super) fn run(self, output: Output) -> Result<()> {
        self.common.run_task(
            Task::Match(Games {
                players: vec![self.a, self.b],
                sprt: self.sprt,
                model: self.model,
                ..self.games
            }),
            self.playing,
            output,
        )
    }
}

/// Fit a set's weights to games or labelled positions
#[derive(Args)]
#[command(
    after_help = "Example:\n  tuner fit gnu1987 --data results/games --only 'material.*' --label result\n  tuner fit --features my-engine.txt",
    mut_arg("set", |set| set.required_unless_present("features")),
    mut_arg("data", |data| data.required_unless_present("features")),
    mut_arg("verify_games", |games| games.requires("verify")),
    mut_arg("verify_nodes", |nodes| nodes.requires("verify"))
)]
pub(super) struct Fit {
    #[command(flatten)]
    common: Common,

    #[command(flatten)]
    fitting: Fitting,
}

impl Fit {
    pub(super) fn run(self, output: Output) -> Result<()> {
        self.common.run_task(Task::Fit(self.fitting), Playing::default(), output)
    }
}

/// Play several players against each other, and rate them all
#[derive(Args)]
#[command(after_help = format!("{PLAYERS}\n\nExample:\n  tuner tournament gnu1987 chessmate rogers --games 200 --nodes 2000"))]
pub(super) struct Tournament {
    #[arg(value_name = "PLAYER", required = true, num_args = 2..)]
    players: Vec<PlayerSpec>,

    /// Only the first player meets each of the others
    #[arg(long)]
    gauntlet: bool,

    /// Give a player this rating, in place of a mean of 0. May be repeated
    #[arg(long, value_name = "NAME=ELO")]
    anchor: Vec<Anchor>,

    #[command(flatten)]
    games: Games,

    #[command(flatten)]
    common: Common,

    #[command(flatten)]
    playing: Playing,
}

impl Tournament {
    pub(super) fn run(self, output: Output) -> Result<()> {
        let games = Games {
            players: self.players,
            gauntlet: self.gauntlet,
            anchor: self.anchor,
            ..self.games
        };
        self.common.run_task(Task::Tournament(games), self.playing, output)
    }
}

/// Read games from PGN and magazine files into a run folder
#[derive(Args)]
#[command(after_help = "Example:\n  tuner import games.pgn more.pgn.gz --out results/imported")]
pub(super) struct Import {
    #[command(flatten)]
    importing: Importing,

    /// Where the log goes [default: a folder under results/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Import {
    pub(super) fn run(self, output: Output) -> Result<()> {
        Common { out: self.out, seed: None }.run_task(
            Task::Import(self.importing),
            Playing::default(),
            output,
        )
    }
}
