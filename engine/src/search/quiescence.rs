//! The horizon: captures and check evasions are played out until the static score can be trusted.

use super::picker::Picker;
use super::table::{Bound, Entry};
use super::tree::{Query, Searched, Tree, without_moves};
use crate::Score;
use crate::chess::Position;
use crate::cpu::{Cpu, compiled_for};
use crate::score::MAX_PLY;

/// Past this many plies beyond the horizon, only the likeliest capture is tried. No game needs
/// more, and a board full of queens would otherwise never finish its first ply.
const WIDE_PLIES: i32 = 8;

impl<C: Cpu> Tree<'_, C> {
    pub(super) fn quiesce(&mut self, position: &Position, query: Query) -> Searched {
        compiled_for!(self.cpu, self.visit_horizon(position, query))
    }

    #[inline(always)]
    fn visit_horizon(&mut self, position: &Position, query: Query) -> Searched {
        let Query { alpha, beta, ply, .. } = query;
        self.memory.lines.clear(ply);
        self.longest_line = self.longest_line.max(ply);
        if self.is_drawn(position, ply) {
            return Ok(Score::ZERO);
        }
        let in_check = position.in_check();
        let is_last = !self.memory.settings.quiescence || ply >= MAX_PLY - 1;
        // A bare king is stalemated too often to leave that to the next depth.
        if (is_last || position.has_bare_king(position.side_to_move()))
            && !position.has_legal_move()
        {
            return Ok(without_moves(position, ply));
        }

        // Out of check, the side to move may decline every capture.
        let is_forced = in_check && !is_last;
        let mut best = if is_forced { Score::mated_at(ply) } else { self.evaluate(position) };
        if query.may_extend
            && best >= alpha
            && !is_forced
            && self.memory.evaluator.saw_trouble(position.side_to_move())
            && ply < MAX_PLY - 1
        {
            return self.search_trouble(position, query, best);
        }
        if best >= beta || is_last {
            return Ok(best);
        }
        let known = self.memory.table.probe(self.key(), ply);
        if let Some(known) =
            known.filter(|known| !query.is_principal() && known.settles(alpha, beta))
        {
            return Ok(known.score);
        }

        let wants_losing = in_check || !self.memory.settings.exchange_pruning;
        let mut picker =
            Picker::new(known.and_then(|known| known.best_move), in_check, wants_losing);
        let mut best_move = None;
        while let Some(mv) = picker.next(position, &self.memory.history, ply) {
            let child = position.after(mv);
            self.enter(&child)?;
            let rest = Query { alpha: alpha.max(best), may_extend: false, ..query };
            let score = -self.quiesce(&child, rest.reply(query.depth.min(0) - 1))?;
            self.leave();
            if score > rest.alpha {
                best_move = Some(mv);
            }
            best = best.max(score);
            if best >= beta || !best.is_mate() && query.depth <= -WIDE_PLIES {
                break;
            }
        }
        let bound = Bound::of(best, alpha, beta);
        let entry = Entry { best_move, score: best, bound, depth: 0 };
        self.memory.table.store(self.key(), ply, entry);
        Ok(best)
    }
}
