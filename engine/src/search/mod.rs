//! The search: iterative deepening over a principal variation search.
//!
//! It uses integers only, so under node and depth limits the same games give the same moves on
//! every machine. `node` and `quiescence` go through a node in numbered steps.

mod budget;
mod clock;
mod correction;
mod entry;
mod eval_cache;
mod extensions;
mod forward_pruning;
mod history;
mod history_updates;
mod limits;
mod move_loop;
mod move_pruning;
mod node;
mod node_clock;
mod pages;
mod picker;
mod pv;
mod quiescence;
mod quiet_order;
mod ranking;
mod reductions;
mod root;
mod see;
mod stack;
mod static_eval;
mod table;
mod threats;
mod tree;

use std::sync::atomic::AtomicBool;
use std::time::Duration;

pub use clock::Clock;
pub(crate) use clock::{Stability, TimeLimits};
pub use limits::Limits;
pub use see::is_quiet;

use crate::board::Board;
use crate::chess::{Game, Move};
use crate::cpu::on_best_cpu;
use crate::eval::Evaluator;
use crate::score::Score;
use crate::set::Set;
use crate::settings::Settings;

/// What a search has found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// The principal variation. It is empty only when there is no legal move.
    pub line: Vec<Move>,
    /// For the side to move.
    pub score: Score,
    /// The plies searched in full.
    pub depth: u32,
    /// The plies of the longest line searched.
    pub selective_depth: u32,
    /// The moves made, null moves included.
    pub nodes: u64,
    /// The time taken.
    pub elapsed: Duration,
}

impl Finding {
    /// The move to play.
    pub fn best_move(&self) -> Option<Move> {
        self.line.first().copied()
    }
}

/// Plays by one [`Set`], and remembers what it learns from move to move.
pub struct Searcher {
    /// Those of the present search. They are the usual ones unless `plain_mating` applies.
    settings: Settings,
    usual_settings: Settings,
    evaluator: Evaluator,
    evaluations: eval_cache::EvalCache,
    table: table::Table,
    history: history::History,
    corrections: correction::Corrections,
    reductions: reductions::Reductions,
    pv: pv::PvTable,
    /// The keys of the positions that led to the one being searched, and its own.
    path: Vec<u64>,
    node_clock: node_clock::NodeClock,
    stability: Stability,
}

impl Searcher {
    /// A searcher with the set's whole hash table.
    pub fn new(set: &Set) -> Self {
        Self::for_limits(set, &Limits::default())
    }

    /// A searcher whose hash table is no larger than searches within `limits` can use. Short
    /// searches then run from the CPU's own cache, and threads do not compete for the shared one.
    pub fn for_limits(set: &Set, limits: &Limits) -> Self {
        let settings = set.search.in_effect();
        Self {
            evaluator: Evaluator::new(set),
            evaluations: eval_cache::EvalCache::default(),
            table: table::Table::new(Self::table_bytes(set, limits)),
            history: history::History::new(&settings),
            corrections: correction::Corrections::default(),
            reductions: reductions::Reductions::new(&settings),
            pv: pv::PvTable::default(),
            path: Vec::with_capacity(256),
            node_clock: node_clock::NodeClock::default(),
            stability: Stability::default(),
            usual_settings: settings.clone(),
            settings,
        }
    }

    /// The size of the hash table that [`for_limits`](Self::for_limits) would make.
    pub fn table_bytes(set: &Set, limits: &Limits) -> u64 {
        const BYTES_PER_NODE: u64 = 256;
        let nodes =
            limits.nodes.or(limits.soft_nodes).or(limits.depth.map(|depth| 256 << depth.min(20)));
        let useful = nodes.map_or(u64::MAX, |nodes| nodes.saturating_mul(BYTES_PER_NODE));
        useful.min((set.search.hash_mb as u64) << 20)
    }

    /// Forgets everything, in a time that does not depend on the size of the hash table.
    pub fn new_game(&mut self) {
        self.table.clear();
        self.history.clear();
        self.corrections.clear();
        self.node_clock = node_clock::NodeClock::default();
    }

    /// Searches the present position of `game` until a limit is reached.
    pub fn search(&mut self, game: &Game, limits: &Limits) -> Finding {
        self.search_until(game, limits, &AtomicBool::new(false), &mut |_| {})
    }

    /// Like [`search`](Self::search), but also ends once `stop` is set, and tells `on_depth` of
    /// each depth that it finishes.
    pub fn search_until(
        &mut self,
        game: &Game,
        limits: &Limits,
        stop: &AtomicBool,
        on_depth: &mut dyn FnMut(&Finding),
    ) -> Finding {
        let root = Board::from(game.position()).keyed();
        self.prepare(game, &root);
        let budget = budget::Budget::new(limits, game.position(), self, stop);
        let found = on_best_cpu!(
            |cpu| tree::Tree::new(cpu, self, budget).iterative_deepening(&root, on_depth)
        );
        if let Some(average) = limits.soft_nodes {
            self.node_clock.charge(average, found.nodes);
        }
        found
    }

    /// The percentage of the usual time that the present or last search deserves.
    pub(crate) fn deserved_percent(&self) -> u32 {
        self.stability.percent(&self.settings)
    }

    /// Gets ready to search `root`, the present position of `game`.
    fn prepare(&mut self, game: &Game, root: &Board) {
        self.settings.clone_from(&self.usual_settings);
        if self.settings.plain_mating && self.evaluator.mops_up(root) {
            self.settings.plain = true;
            self.settings = self.settings.in_effect();
        }
        self.table.start_search();
        if self.settings.history_decay > 0 {
            self.history.decay(self.settings.history_decay);
        }
        self.stability = Stability::default();
        self.pv.clear(0);
        self.path.clear();
        self.path.extend(game.repeatable().iter().map(|it| Board::from(it).keyed().key()));
    }
}

#[cfg(test)]
mod tests;
