//! `run`, and the commands that are shorthand for an experiment of one step.

use std::path::Path;

use clap::Args;
use counterweight::input::Result;

use super::Output;
use super::launch::{Common, PLAYERS, Playing, Trust, hide, show_saved};
use crate::experiment::{Draft, Fitting, Games, Importing, PlayerSpec, Task};
use crate::stats::{Anchor, Bounds, Model};
use crate::summary::{Findings, Summary};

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
        self.trust.approve(&draft.commands())?;
        let is_changed = self.common.seed.is_some() || self.playing.shard.is_some();
        if path.is_dir() && draft.experiment.signature.is_some() && !is_changed {
            self.common.out.get_or_insert_with(|| path.to_owned());
        }
        let name = path.file_stem().map_or("run".into(), |name| name.to_string_lossy());
        let Some((mut summary, folder)) = self.common.run(draft, &name, self.playing, output)?
        else {
            return Ok(());
        };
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
#[command(after_help = "Example:\n  tuner import games.pgn more.pgn.gz --out results/imported", mut_args(hide(&["seed"])))]
pub(super) struct Import {
    #[command(flatten)]
    importing: Importing,
    #[command(flatten)]
    common: Common,
}

impl Import {
    pub(super) fn run(self, output: Output) -> Result<()> {
        self.common.run_task(Task::Import(self.importing), Playing::default(), output)
    }
}
