//! What the referee asks of a player.

use std::sync::atomic::AtomicBool;

use counterweight::chess::{Game, Move};
use counterweight::search::{Limits, Searcher};
use counterweight::{Score, Set};

use crate::experiment::Limit;

/// A player as the experiment describes it. Each thread makes its own [`Player`] of it.
pub(crate) struct Entrant {
    pub(crate) name: String,
    pub(crate) set: Set,
    pub(crate) limit: Limit,
}

impl Entrant {
    /// Its limits, apart from the clock.
    pub(super) fn fixed_limits(&self) -> Limits {
        let mut limits = Limits::default();
        (limits.nodes, limits.depth) = (self.limit.nodes, self.limit.depth);
        limits
    }

    pub(super) fn take_seat(&self) -> Player {
        Player { searcher: Searcher::for_limits(&self.set, &self.fixed_limits()) }
    }
}

/// A move, and what the mover thinks of its own position.
pub(super) struct Choice {
    pub(super) mv: Move,
    pub(super) score: Option<Score>,
}

pub(super) struct Player {
    searcher: Searcher,
}

impl Player {
    pub(super) fn new_game(&mut self) {
        self.searcher.new_game();
    }

    pub(super) fn choose(&mut self, game: &Game, limits: &Limits, stop: &AtomicBool) -> Choice {
        let found = self.searcher.search_until(game, limits, stop, &mut |_| {});
        Choice { mv: found.best_move().expect("the game is not over"), score: Some(found.score) }
    }
}
