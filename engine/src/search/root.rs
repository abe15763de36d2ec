//! Iterative deepening, with aspiration windows.

use super::Finding;
use super::tree::{Query, Searched, Tree, without_moves};
use crate::board::Board;
use crate::cpu::Cpu;
use crate::score::{MAX_PLY, Score};

/// Scores of shallower searches swing too much for a window to pay.
const FIRST_ASPIRATION_DEPTH: i32 = 4;

impl<C: Cpu> Tree<'_, C> {
    pub(super) fn iterative_deepening(
        mut self,
        board: &Board,
        on_depth: &mut dyn FnMut(&Finding),
    ) -> Finding {
        let mut found = Finding::default();
        if !board.has_legal_move() {
            return Finding { score: without_moves(board, 0), ..found };
        }
        for depth in 1..MAX_PLY as i32 {
            self.root_depth = depth;
            let (before, nodes_before) = ((found.best_move(), found.score), self.budget.nodes);
            let is_whole = self.aspiration_search(board, found.score).is_ok();
            // An unfinished iteration still counts for any move that it proved better.
            self.memory.pv.root().clone_into(&mut found.line);
            found.score = self.root_score;
            found.depth += u32::from(is_whole);
            found.selective_depth = self.selective_depth as u32;
            found.nodes = self.budget.nodes;
            found.elapsed = self.budget.elapsed();
            if !is_whole {
                break;
            }
            on_depth(&found);
            let share = 100 * self.best_move_nodes / (found.nodes - nodes_before).max(1);
            let (is_same_move, fall) = (before.0 == found.best_move(), before.1 - found.score);
            self.memory.stability.observe(is_same_move, fall, share as i32);
            let adapts = self.memory.settings.adaptive_time;
            let percent = if adapts { self.memory.deserved_percent() } else { 100 };
            if !self.budget.allows_more(&found, percent) {
                break;
            }
        }
        found
    }

    /// Searches a narrow window around the `expected` score, and widens it until the score fits.
    fn aspiration_search(&mut self, board: &Board, expected: Score) -> Searched {
        let mut query = Query {
            alpha: -Score::INFINITE,
            beta: Score::INFINITE,
            depth: self.root_depth,
            ply: 0,
            // A one-ply search stays one ply.
            may_extend: self.memory.settings.trouble_extension && self.root_depth > 1,
            is_cut_node: false,
        };
        let mut margin = self.memory.settings.aspiration_window;
        if margin > 0 && query.depth >= FIRST_ASPIRATION_DEPTH && !expected.is_mate() {
            (query.alpha, query.beta) = (expected - margin, expected + margin);
        }
        loop {
            let score = self.search(board, query)?;
            margin = (margin + margin / 2 + 1).min(1 << 16);
            if score <= query.alpha {
                (query.alpha, query.depth) =
                    ((score - margin).max(-Score::INFINITE), self.root_depth);
            } else if score >= query.beta {
                query.beta = (score + margin).min(Score::INFINITE);
                // After a fail high the move is known to be good, so search it less deeply.
                let reduces = self.memory.settings.late_move_reductions && !score.is_mate();
                query.depth = (query.depth - i32::from(reduces)).max(self.root_depth - 3).max(1);
            } else {
                return Ok(score);
            }
        }
    }
}
