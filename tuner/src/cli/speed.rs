//! `perft` and `bench`.

use std::time::Instant;

use clap::Args;
use counterweight::bench::{self, Speed};
use counterweight::chess::{Position, perft};
use counterweight::input::Result;
use rayon::prelude::*;
use serde_json::json;

use super::Output;
use crate::{input, ui};

fn show(speed: Speed, output: Output) {
    let (nodes, nps, seconds) = (speed.nodes, speed.nps(), speed.elapsed.as_secs_f64());
    let code_path = counterweight::code_path();
    output.show(
        &json!({ "nodes": nodes, "nps": nps, "seconds": seconds, "code_path": code_path }),
        || format!("{nodes} nodes in {seconds:.2} s: {} a second ({code_path})", ui::count(nps)),
    );
}

/// Count the move sequences of some length, to check the move generator
#[derive(Args)]
#[command(after_help = "Example:\n  tuner perft --depth 5")]
pub(super) struct Perft {
    /// The position [default: the start]
    #[arg(long)]
    fen: Option<Position>,

    /// Their length in plies
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(..=20))]
    depth: u8,
}

impl Perft {
    pub(super) fn run(self, output: Output) -> Result<()> {
        let (position, started) = (self.fen.unwrap_or_else(Position::start), Instant::now());
        let nodes = match self.depth.checked_sub(1) {
            Some(rest) => {
                position.legal_moves().par_iter().map(|&mv| perft(&position.after(mv), rest)).sum()
            }
            None => 1,
        };
        show(Speed { nodes, elapsed: started.elapsed() }, output);
        Ok(())
    }
}

/// Search fixed positions on one thread. The nodes are the engine's signature
#[derive(Args)]
#[command(after_help = "Example:\n  tuner bench gnu1987")]
pub(super) struct Bench {
    /// A built-in name or a .toml file
    #[arg(default_value = "gnu1987")]
    set: String,

    /// Plies for each position
    #[arg(long, value_name = "N", default_value_t = bench::DEPTH, value_parser = clap::value_parser!(u32).range(1..=60))]
    depth: u32,
}

impl Bench {
    pub(super) fn run(self, output: Output) -> Result<()> {
        show(bench::run(&input::set(&self.set)?, self.depth), output);
        Ok(())
    }
}
