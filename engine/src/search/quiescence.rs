//! Quiescence search: captures and check evasions are played out until the position is quiet.

use super::correction::CorrectionKeys;
use super::entry::{Bound, Entry};
use super::history::HistoryMove;
use super::picker::{Picker, Wanted};
use super::static_eval::StaticEval;
use super::table::Address;
use super::tree::{Outcome, Query, Searched, Tree, without_moves};
use crate::board::{Board, BoardMove};
use crate::chess::{BitBoard, Placement};
use crate::cpu::{Cpu, compiled_for};
use crate::score::{MAX_PLY, Score};

/// Past this many plies of quiescence search, only the first capture is tried. No game needs
/// more, and a board full of queens would otherwise never finish its first ply.
const WIDE_PLIES: i32 = 8;
/// The moves that `horizon_pruning` allows in one position.
const MOST_TRIED: u32 = 2;

impl<C: Cpu> Tree<'_, C> {
    pub(super) fn quiesce(&mut self, board: &Board, query: Query) -> Searched {
        compiled_for!(self.cpu, self.visit_quiescence(board, query))
    }

    #[inline(always)]
    fn visit_quiescence(&mut self, board: &Board, query: Query) -> Searched {
        let Query { alpha, beta, ply, .. } = query;
        self.memory.pv.clear(ply);
        self.selective_depth = self.selective_depth.max(ply);
        // Step 1. Draws by rule, and stalemate.
        if self.is_drawn(board, ply) {
            return Ok(Score::ZERO);
        }
        let in_check = board.in_check();
        let is_last = !self.memory.settings.quiescence || ply >= MAX_PLY - 1;
        // A bare king is stalemated too often to leave that to the next depth.
        if (is_last || board.has_bare_king(board.side_to_move())) && !board.has_legal_move() {
            return Ok(without_moves(board, ply));
        }

        // Step 2. Transposition table probe and cutoff.
        let address = Address::of(board);
        let tt_entry = self.memory.table.probe(address, ply, 0);
        if let Some(tt_entry) =
            tt_entry.filter(|tt_entry| !query.is_pv() && tt_entry.cuts_off(alpha, beta))
        {
            return Ok(tt_entry.score);
        }

        // Step 3. The stand-pat score. A side in check cannot stand pat.
        let eval = match in_check && !is_last {
            true => StaticEval { corrected: Score::mated_at(ply), ..StaticEval::default() },
            false => {
                let stored = tt_entry.filter(|_| !in_check).map(|it| it.evaluation);
                self.static_eval(
                    board,
                    stored,
                    CorrectionKeys::of(board, self.stack.last_moves(ply, 0)),
                )
            }
        };
        let StaticEval { raw: evaluation, corrected: stand_pat, .. } = eval;

        // Step 4. `trouble_extension`: one more full ply for a side under several threats.
        if query.may_extend && stand_pat >= alpha && evaluation.is_threatened && ply < MAX_PLY - 1 {
            let query = Query { depth: 1, may_extend: false, ..query };
            return self.search_inner(board, query, Some(eval));
        }
        if is_last {
            return Ok(stand_pat);
        }

        // Step 5. Stand pat, or search the captures and evasions.
        let stand_pat = tt_entry
            .filter(|_| self.memory.settings.stand_pat_by_table && !in_check)
            .map_or(stand_pat, |tt_entry| tt_entry.refine_eval(stand_pat));
        let (score, best) = match stand_pat >= beta {
            true => (stand_pat, BoardMove::NONE),
            false => {
                let packed_move = tt_entry.map_or(0, |it| it.packed_move);
                compiled_for!(self.cpu, self.try_captures(board, query, stand_pat, packed_move))?
            }
        };

        // Step 6. Store the table entry.
        let (bound, was_pv) = (Bound::of(score, alpha, beta), tt_entry.is_some_and(|it| it.was_pv));
        let entry =
            Entry { packed_move: best.packed(), score, evaluation, bound, depth: 0, was_pv };
        self.memory.table.store(address, ply, entry);
        Ok(score)
    }

    /// The best of the `stand_pat` score and those of the captures or evasions, and its move if
    /// that beat alpha.
    #[inline(always)]
    fn try_captures(
        &mut self,
        board: &Board,
        query: Query,
        stand_pat: Score,
        packed_move: u16,
    ) -> Outcome<(Score, BoardMove)> {
        let (settings, Query { alpha, beta, ply, .. }) = (&self.memory.settings, query);
        let is_selective = settings.horizon_pruning && self.root_depth > 1;
        let hints = board.in_check().then(
            #[inline(always)]
            || self.hints(board, ply),
        );
        let wanted = match () {
            () if board.in_check() => Wanted::All,
            () if !settings.exchange_pruning => Wanted::Noisy,
            // Far below alpha, an even trade will not do.
            () if is_selective && stand_pat + settings.horizon_margin <= alpha => {
                Wanted::Winning(1)
            }
            () => Wanted::Winning(0),
        };
        let attacked = hints.as_ref().map_or(BitBoard::EMPTY, |hints| hints.threats.all);
        let mut picker = Picker::new(wanted, BoardMove::unpack(board, packed_move), hints.as_ref());
        let (mut best, mut best_move, mut tried) = (stand_pat, BoardMove::NONE, 0);
        while let Some(mv) = picker.next(self.cpu, board, &self.memory.history) {
            self.memory.table.prefetch_after(board, mv, 0);
            let mut child = *board;
            child.play(mv);
            self.enter(&child, ply, HistoryMove::of(mv, attacked))?;
            let rest = Query { alpha: alpha.max(best), may_extend: false, ..query };
            let score = -self.quiesce(&child, rest.reply(query.depth.min(0) - 1))?;
            self.leave();
            tried += 1;
            if score > rest.alpha {
                best_move = mv;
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
