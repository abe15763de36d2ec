//! `ablate` and `sweep`.

use clap::Args;
use counterweight::input::Result;

use super::Output;
use super::launch::{Common, PLAYERS, Playing, hide};
use crate::experiment::{Ablating, FittingStudy, Games, PlayerSpec, Study, Sweeping, Task};

/// Find what each of a set's terms is worth: quickly by a fit's loss, and properly by games
#[derive(Args)]
#[command(
    after_help = "Examples:\n  tuner ablate gnu1987\n  tuner ablate gnu1987 --each 'king.*' --group pawn --games 1000 --nodes 2000",
    mut_arg("set", |set| set.required(true).help_heading(None)),
    mut_arg("games", |games| games.help("Play the set against itself without each, this many games")),
    mut_args(hide(&["features", "omit", "verify", "verify_games", "verify_nodes", "shard"]))
)]
pub(super) struct Ablate {
    #[command(flatten)]
    common: Common,

    #[command(flatten)]
    playing: Playing,

    #[command(flatten)]
    study: FittingStudy<Ablating>,
}

impl Ablate {
    pub(super) fn run(self, output: Output) -> Result<()> {
        self.common.run_task(Task::Ablate(Box::new(self.study)), self.playing, output)
    }
}

/// Find the best value of a weight, a table's scale or a setting, by games
#[derive(Args)]
#[command(
    after_help = format!("{PLAYERS}\n\nExamples:\n  tuner sweep gnu1987 material.knight --values 250,290,370,410 --games 1000 --nodes 1000\n  tuner sweep rogers men.square --scale --values 0,2,4,8 --games 1000 --depth 2"),
    mut_arg("games", |games| games.help("How many games each value plays against the player as it is")),
    mut_args(hide(&["shard"]))
)]
pub(super) struct Sweep {
    player: PlayerSpec,

    #[command(flatten)]
    sweeping: Sweeping,

    #[command(flatten)]
    games: Games,

    #[command(flatten)]
    common: Common,

    #[command(flatten)]
    playing: Playing,
}

impl Sweep {
    pub(super) fn run(self, output: Output) -> Result<()> {
        let games = Games { players: vec![self.player], ..self.games };
        self.common.run_task(Task::Sweep(Study { own: self.sweeping, games }), self.playing, output)
    }
}
