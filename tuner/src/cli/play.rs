//! `play`.

use std::io::BufRead;

use clap::{Args, ValueEnum};
use counterweight::chess::{Color, Game, Position};
use counterweight::input::Result;
use serde_json::json;

use super::Output;
use super::keyboard::HumanGame;
use crate::arena::Limit;
use crate::arena::PlayerSpec;
use crate::cli::lone_player;
use crate::cli::screen;

const USUAL_NODES: u64 = 500_000;

#[derive(Clone, Copy, ValueEnum)]
enum Side {
    White,
    Black,
}

/// Play against a set in the terminal
#[derive(Args)]
#[command(
    after_help = "Without a limit, the engine searches 500k nodes a move.\n\nExample:\n  tuner play rogers --depth 1 --side black"
)]
pub(super) struct Play {
    /// A set, or any other player
    player: PlayerSpec,

    /// The side that you play [default: the one to move]
    #[arg(long, value_enum, ignore_case = true)]
    side: Option<Side>,

    /// Where to begin [default: the start]
    #[arg(long)]
    fen: Option<Position>,

    /// Decides the choices from the player's book [default: by the time of day]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    #[command(flatten)]
    limit: Limit,
}

impl Play {
    pub(super) fn run(self, output: Output) -> Result<()> {
        let entrant =
            lone_player::entrant(&self.player, self.limit.or_nodes(USUAL_NODES), output.edition())?;
        let start = self.fen.unwrap_or_else(Position::start);
        let person = self.side.map_or(start.side_to_move(), |side| Color::ALL[side as usize]);
        let seed = self
            .seed
            .unwrap_or(std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros() as u64);
        let say = if output.is_json { screen::complain } else { screen::print };
        let lines = std::io::stdin().lock().split(b'\n').map_while(std::io::Result::ok);
        let lines = lines.map(|line| String::from_utf8_lossy(&line).into_owned());
        let record = HumanGame::new(&entrant, Game::new(start), person, seed, say)?.play(lines)?;
        if output.is_json {
            let (fen, result) = (record.replay()?.position().to_string(), record.result.text());
            let game = json!({ "start_fen": record.start_fen, "moves": record.moves, "fen": fen, "result": result, "termination": record.termination });
            output.show(&game, String::new);
        }
        Ok(())
    }
}
