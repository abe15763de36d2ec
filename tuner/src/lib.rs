//! Plays heuristic sets against each other, rates them and fits their weights.
//!
//! The command line is the interface. Data flows one way: experiment, games, Parquet, ratings and
//! fits, summary, report. `docs/architecture.md` is the map.

mod arena;
mod cell;
mod cli;
mod count;
mod experiment;
mod fit;
mod formats;
mod hash;
mod input;
mod interrupt;
mod keyboard;
mod matrix;
mod memory;
mod pattern;
mod random;
mod record;
mod report;
mod run;
mod stats;
mod store;
mod summary;
#[cfg(test)]
#[path = "../../engine/tests/fuzzing/mod.rs"]
mod testing;
mod training;
mod ui;
mod wide;

pub use cli::main;
