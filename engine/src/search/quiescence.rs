//! The horizon: captures and check evasions are played out until the static score can be trusted.

use super::appraisal::Appraisal;
use super::correction::Likeness;
use super::entry::{Bound, Entry};
use super::history::Trace;
use super::picker::{Picker, Wanted};
use super::table::Address;
use super::tree::{Outcome, Query, Searched, Tree, without_moves};
use crate::board::{Board, Step};
use crate::chess::{BitBoard, Placement};
use crate::cpu::{Cpu, compiled_for};
use crate::score::{MAX_PLY, Score};

/// Past this many plies beyond the horizon, only the likeliest capture is tried. No game needs
/// more, and a board full of queens would otherwise never finish its first ply.
const WIDE_PLIES: i32 = 8;
/// The moves that a selective horizon tries in one position.
const MOST_TRIED: u32 = 2;

impl<C: Cpu> Tree<'_, C> {
    pub(super) fn quiesce(&mut self, board: &Board, query: Query) -> Searched {
        compiled_for!(self.cpu, self.visit_horizon(board, query))
    }

    #[inline(always)]
    fn visit_horizon(&mut self, board: &Board, query: Query) -> Searched {
        let Query { alpha, beta, ply, .. } = query;
        self.memory.lines.clear(ply);
        self.longest_line = self.longest_line.max(ply);
        if self.is_drawn(board, ply) {
            return Ok(Score::ZERO);
        }
        let in_check = board.in_check();
        let is_last = !self.memory.settings.quiescence || ply >= MAX_PLY - 1;
        // A bare king is stalemated too often to leave that to the next depth.
        if (is_last || board.has_bare_king(board.side_to_move())) && !board.has_legal_move() {
            return Ok(without_moves(board, ply));
        }

        // Out of check, the side to move may decline every capture.
        let is_forced = in_check && !is_last;
        let address = Address::of(board);
        let known = self.memory.table.probe(address, ply, 0);
        if let Some(known) =
            known.filter(|known| !query.is_principal() && known.settles(alpha, beta))
        {
            return Ok(known.score);
        }
        let appraisal = match is_forced {
            true => Appraisal { static_score: Score::mated_at(ply), ..Appraisal::default() },
            false => {
                let known = known.filter(|_| !in_check).map(|it| it.evaluation);
                self.appraise(board, known, Likeness::of(board, self.stack.last_moves(ply, 0)))
            }
        };
        let Appraisal { evaluation, static_score: standing } = appraisal;
        if query.may_extend && standing >= alpha && evaluation.is_troubled && ply < MAX_PLY - 1 {
            let query = Query { depth: 1, may_extend: false, ..query };
            return self.search_inner(board, query, Some(appraisal));
        }
        if is_last {
            return Ok(standing);
        }

        let (score, best) = match standing >= beta {
            true => (standing, Step::NONE),
            false => {
                let packed_move = known.map_or(0, |it| it.packed_move);
                compiled_for!(self.cpu, self.try_captures(board, query, standing, packed_move))?
            }
        };
        let (bound, was_principal) =
            (Bound::of(score, alpha, beta), known.is_some_and(|it| it.was_principal));
        let entry =
            Entry { packed_move: best.packed(), score, evaluation, bound, depth: 0, was_principal };
        self.memory.table.store(address, ply, entry);
        Ok(score)
    }

    /// The best of the `standing` score and those of the captures or evasions, and its move if that
    /// beat alpha.
    #[inline(always)]
    fn try_captures(
        &mut self,
        board: &Board,
        query: Query,
        standing: Score,
        packed_move: u16,
    ) -> Outcome<(Score, Step)> {
        let (settings, Query { alpha, beta, ply, .. }) = (&self.memory.settings, query);
        let is_selective = settings.horizon_pruning && self.root_depth > 1;
        let clues = board.in_check().then(
            #[inline(always)]
            || self.clues(board, ply),
        );
        let wanted = match () {
            () if board.in_check() => Wanted::All,
            () if !settings.exchange_pruning => Wanted::Noisy,
            // Far below alpha, an even trade will not do.
            () => Wanted::Winning(
                (is_selective && standing + settings.horizon_margin <= alpha).into(),
            ),
        };
        let attacked = clues.as_ref().map_or(BitBoard::EMPTY, |clues| clues.threats.all);
        let mut picker = Picker::new(wanted, Step::unpack(board, packed_move), clues.as_ref());
        let (mut best, mut best_move, mut tried) = (standing, Step::NONE, 0);
        while let Some(step) = picker.next(board, &self.memory.history) {
            self.memory.table.prefetch_after(board, step, 0);
            let mut child = board.clone();
            child.play(step);
            self.enter(&child, ply, Trace::of(step, attacked))?;
            let rest = Query { alpha: alpha.max(best), may_extend: false, ..query };
            let score = -self.quiesce(&child, rest.reply(query.depth.min(0) - 1))?;
            self.leave();
            tried += 1;
            if score > rest.alpha {
                best_move = step;
            }
            best = best.max(score);
            let is_enough = query.depth <= -WIDE_PLIES || is_selective && tried >= MOST_TRIED;
            if best >= beta || is_enough && !best.is_mate() {
                break;
            }
        }
        Ok((best, best_move))
    }
}
