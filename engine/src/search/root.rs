//! Iterative deepening, with aspiration windows.

use super::Finding;
use super::tree::{Query, Searched, Tree, without_moves};
use crate::Score;
use crate::chess::{Game, Position};
use crate::cpu::Cpu;
use crate::score::MAX_PLY;

/// Scores of shallower searches swing too much for a window to pay.
const FIRST_ASPIRATION_DEPTH: i32 = 4;

impl<C: Cpu> Tree<'_, C> {
    pub(super) fn deepen(mut self, game: &Game, on_depth: &mut dyn FnMut(&Finding)) -> Finding {
        let position = game.position();
        let mut found = Finding::default();
        self.memory.lines.clear(0);
        if !position.has_legal_move() {
            return Finding { score: without_moves(position, 0), ..found };
        }
        for depth in 1..MAX_PLY as i32 {
            self.root_depth = depth;
            let is_whole = self.aspire(position, found.score).is_ok();
            // A depth that was broken off still counts for any move that it proved better.
            self.memory.lines.root().clone_into(&mut found.line);
            found.score = self.root_score;
            found.depth += u32::from(is_whole);
            found.selective_depth = self.longest_line as u32;
            found.nodes = self.budget.nodes;
            found.elapsed = self.budget.elapsed();
            if !is_whole {
                break;
            }
            on_depth(&found);
            if !self.budget.allows_more(&found) {
                break;
            }
        }
        found
    }

    /// Searches a narrow window around the `expected` score, and widens it until the score fits.
    fn aspire(&mut self, position: &Position, expected: Score) -> Searched {
        let mut query = Query {
            alpha: -Score::INFINITE,
            beta: Score::INFINITE,
            depth: self.root_depth,
            ply: 0,
            // A one-ply search stays one ply.
            may_extend: self.memory.settings.trouble_extension && self.root_depth > 1,
        };
        let mut margin = self.memory.settings.aspiration_window;
        if margin > 0 && query.depth >= FIRST_ASPIRATION_DEPTH && !expected.is_mate() {
            (query.alpha, query.beta) = (expected - margin, expected + margin);
        }
        loop {
            let score = self.search(position, query)?;
            margin = margin.saturating_mul(2).min(1 << 16);
            if score <= query.alpha {
                query.alpha = (score - margin).max(-Score::INFINITE);
            } else if score >= query.beta {
                query.beta = (score + margin).min(Score::INFINITE);
            } else {
                return Ok(score);
            }
        }
    }
}
