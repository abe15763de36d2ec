//! A chess engine whose evaluation is data.
//!
//! A [`Set`] chooses terms from one catalogue, and gives them weights and a search. The library
//! opens no files, starts no threads and keeps no global state.
//!
//! ```
//! use counterweight::Set;
//! use counterweight::chess::Game;
//! use counterweight::search::{Limits, Searcher};
//!
//! let game = Game::new("6k1/5ppp/8/8/8/8/8/R3K3 w - -".parse()?);
//! let mut searcher = Searcher::new(&Set::built_in("gnu1987")?);
//! let found = searcher.search(&game, &Limits::default().with_depth(3));
//! assert_eq!(found.score.mate_in(), Some(1));
//! # Ok::<(), counterweight::input::Diagnostic>(())
//! ```

pub mod bench;
mod board;
mod catalogue;
pub mod chess;
mod cpu;
mod edition;
pub mod eval;
pub mod input;
mod score;
pub mod search;
mod set;
mod settings;
mod tables;

pub use cpu::code_path;
pub use edition::Edition;
pub use score::Score;
pub use set::{ReadFile, Set, Setting, Weight};

#[cfg(test)]
#[path = "../tests/fuzzing/mod.rs"]
mod fuzzing;
#[cfg(test)]
mod testing;
