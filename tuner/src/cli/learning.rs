//! `improve` and `spsa`.

use clap::Args;
use counterweight::input::Result;

use super::Output;
use super::launch::{Common, PLAYERS, Playing, hide};
use crate::experiment::{Games, Improving, PlayerSpec, Study, Task, Tuning};
use crate::stats::{Bounds, Model};

/// Make a set stronger by rounds of self-play, a fit, and a test against the champion
#[derive(Args)]
#[command(
    after_help = "Example:\n  tuner improve gnu1987 --rounds 3 --games 5000 --nodes 500",
    mut_arg("set", |set| set.required(true).help_heading(None)),
    mut_arg("games", |games| games.help("Games of self-play in each round [default: 6000]")),
    mut_arg("nodes", |nodes| nodes.help("Nodes for each move [default: 500]")),
    mut_arg("data", |data| data.help("More games or positions for every fit, as for `fit`")),
    mut_arg("verify_games", |games| games.help("The games of the last match, against the start; 0 for none [default: 1000]")),
    mut_arg("verify_nodes", |nodes| nodes.help("Its nodes for each move [default: as in the tests]")),
    mut_args(hide(&["features", "omit", "verify", "shard"]))
)]
pub(super) struct Improve {
    /// The bounds of each round's sequential test [default: 0,15]
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    sprt: Option<Bounds>,

    /// What they are measured in [default: normalized]
    #[arg(long, value_enum)]
    model: Option<Model>,

    #[command(flatten)]
    common: Common,

    #[command(flatten)]
    playing: Playing,

    #[command(flatten)]
    improving: Improving,
}

impl Improve {
    pub(super) fn run(mut self, output: Output) -> Result<()> {
        (self.improving.games.sprt, self.improving.games.model) = (self.sprt, self.model);
        self.common.run_task(Task::Improve(Box::new(self.improving)), self.playing, output)
    }
}

/// Tune weights, search settings or an outside engine's options by playing games
#[derive(Args)]
#[command(
    after_help = format!("{PLAYERS}\n\nExamples:\n  tuner spsa gnu1987 --tune 'material.{{knight,bishop}}' --games 4000 --nodes 1000\n  tuner spsa uci:./mine --parameters openbench.txt --games 30000 --tc 8+0.08"),
    mut_arg("games", |games| games.help("How many games to tune by")),
    mut_args(hide(&["shard", "slurm", "tasks", "sbatch"]))
)]
pub(super) struct Spsa {
    player: PlayerSpec,

    #[command(flatten)]
    tuning: Tuning,

    #[command(flatten)]
    games: Games,

    #[command(flatten)]
    common: Common,

    #[command(flatten)]
    playing: Playing,
}

impl Spsa {
    pub(super) fn run(self, output: Output) -> Result<()> {
        let games = Games { players: vec![self.player], ..self.games };
        self.common.run_task(Task::Spsa(Study { own: self.tuning, games }), self.playing, output)
    }
}
