//! `perft` and `bench`.

use std::time::Instant;

use clap::Args;
use counterweight::bench::{self, Speed};
use counterweight::chess::{Position, perft};
use counterweight::input::Result;
use rayon::prelude::*;
use serde_json::json;

use super::Output;
use crate::base::input;
use crate::base::words;

/// With the signature of the edition, if that was measured.
fn show(speed: Speed, signature: Option<u64>, output: Output) {
    let (nodes, nps, seconds) = (speed.nodes, speed.nps(), speed.elapsed.as_secs_f64());
    let (code_path, edition) = (counterweight::code_path(), output.edition());
    let mut json =
        json!({ "nodes": nodes, "nps": nps, "seconds": seconds, "code_path": code_path });
    let mut text =
        format!("{nodes} nodes in {seconds:.2} s: {} a second ({code_path})", words::count(nps));
    if let Some(signature) = signature {
        (json["edition"], json["signature"]) = (json!(edition), signature.into());
        text += &format!("\nThe signature of edition {edition} is {signature}");
    }
    output.show(&json, || text);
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
        show(Speed { nodes, elapsed: started.elapsed() }, None, output);
        Ok(())
    }
}

/// Measure the search's speed on one thread, and work out the edition's signature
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
        let speed = bench::run(&input::set(&self.set, output.edition())?, self.depth);
        show(speed, Some(bench::signature(output.edition())), output);
        Ok(())
    }
}
