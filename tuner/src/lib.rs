//! Plays heuristic sets against each other, rates them and fits their weights.
//!
//! The command line is the interface. The modules are layers, each of which imports only from
//! those above it here. `docs/architecture.md` is the map.

mod base;

mod math;

mod games;

mod arena;
mod training;

mod discovery;
mod view;

mod work;

mod steps;

mod run;

mod cli;

#[cfg(test)]
#[path = "../../engine/tests/fuzzing/mod.rs"]
mod testing;

pub use cli::main;
