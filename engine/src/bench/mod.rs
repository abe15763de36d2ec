//! Fixed amounts of work: [`run`] measures speed, and [`signature()`] notices any change in
//! behaviour.

mod evaluations;
mod hash;
mod playouts;
mod probe;
mod searches;
mod signature;

use std::time::Duration;

pub use signature::{recorded_signature, signature};

use crate::chess::{Game, Position};
use crate::search::{Limits, Searcher};
use crate::set::Set;

/// The nodes that [`run`] takes with `gnu1987@1` at [`DEPTH`], which release 1's runs recorded as
/// their signature. It covers only that set's terms; [`signature()`] covers them all.
pub const SIGNATURE: u64 = 2_840_347;

/// The usual depth.
pub const DEPTH: u32 = 14;

const POSITIONS: &str = include_str!("../../../data/bench.epd");

/// Work done, and the time that it took.
#[derive(Clone, Copy, Debug, Default)]
pub struct Speed {
    /// The moves made.
    pub nodes: u64,
    /// The time taken.
    pub elapsed: Duration,
}

impl Speed {
    /// Nodes a second.
    pub fn nps(&self) -> u64 {
        (self.nodes as f64 / self.elapsed.as_secs_f64().max(1e-6)) as u64
    }
}

/// Positions from every phase of the game.
pub fn positions() -> impl Iterator<Item = Position> {
    let fens = POSITIONS.lines().filter(|line| !line.starts_with('#'));
    fens.map(|fen| fen.parse().expect("the built-in positions are legal"))
}

/// Searches each of the [`positions`] afresh.
pub fn run(set: &Set, depth: u32) -> Speed {
    let mut searcher = Searcher::new(set);
    // Untimed, so that the system has handed over the tables' memory before the clock starts.
    searcher.search(&Game::new(Position::start()), &Limits::default().with_depth(depth.min(8)));
    let mut speed = Speed::default();
    for position in positions() {
        searcher.new_game();
        let found = searcher.search(&Game::new(position), &Limits::default().with_depth(depth));
        speed.nodes += found.nodes;
        speed.elapsed += found.elapsed;
    }
    speed
}

/// Those of the newest edition's signature.
#[cfg(test)]
pub(crate) fn probe_positions() -> Vec<Position> {
    playouts::of(&probe::Probe::of(crate::edition::Edition::NEWEST))
}

#[cfg(test)]
mod tests;
