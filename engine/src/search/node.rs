//! One node of the principal variation search, in numbered steps. Steps 5 to 7 are in
//! `forward_pruning`, and steps 9 to 15 in `move_loop`.

use super::correction::CorrectionKeys;
use super::entry::{Bound, Entry};
use super::static_eval::StaticEval;
use super::table::Address;
use super::tree::{Query, Searched, Tree};
use crate::board::{Board, BoardMove};
use crate::cpu::{Cpu, compiled_for};
use crate::score::{MAX_PLY, Score};

#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    pub(super) board: &'a Board,
    pub(super) query: Query,
    /// From the transposition table.
    pub(super) tt_entry: Option<Entry>,
    /// After correction history. In check it means nothing.
    pub(super) static_eval: Score,
    /// Whether the evaluation is higher than at the mover's last turn. See `improving_at_beta` too.
    pub(super) is_improving: bool,
    /// Whether this is a PV node, or was one in an earlier search.
    pub(super) was_pv: bool,
    /// The move that a singular search leaves out.
    pub(super) excluded: BoardMove,
    /// The move to try first. The move loop sets it.
    pub(super) hash_move: BoardMove,
}

impl<C: Cpu> Tree<'_, C> {
    /// The score of `board`, or a bound on it if it lies outside the window.
    #[inline(always)]
    pub(super) fn search(&mut self, board: &Board, query: Query) -> Searched {
        if query.depth <= 0 || query.ply >= MAX_PLY - 1 {
            self.quiesce(board, query)
        } else {
            self.search_inner(board, query, None)
        }
    }

    /// `extended` is the static evaluation of a leaf that `trouble_extension` gives one more ply.
    pub(super) fn search_inner(
        &mut self,
        board: &Board,
        query: Query,
        extended: Option<StaticEval>,
    ) -> Searched {
        compiled_for!(self.cpu, self.visit(board, query, extended))
    }

    #[inline(always)]
    fn visit(&mut self, board: &Board, mut query: Query, extended: Option<StaticEval>) -> Searched {
        let Query { beta, depth, ply, .. } = query;
        if ply > 0 {
            self.memory.pv.clear(ply);
            // Step 1. Draws by rule, and a draw that the mover has in hand.
            if self.is_drawn(board, ply) {
                return Ok(Score::ZERO);
            }
            if query.alpha < Score::ZERO && self.can_repeat(board, ply) {
                if beta <= Score::ZERO {
                    return Ok(Score::ZERO);
                }
                query.alpha = Score::from_centipawns(-1);
            }
            // Step 2. Mate distance pruning: no mate from here can beat one that is already known.
            if query.alpha >= -Score::mated_at(ply + 1) {
                return Ok(query.alpha);
            }
            if beta <= Score::mated_at(ply) {
                return Ok(beta);
            }
        }

        // Step 3. Transposition table probe and cutoff.
        let (address, alpha) = (Address::of(board), query.alpha);
        let tt_entry = self.memory.table.probe(address, ply, depth);
        // Near the fifty-move limit, a score from another path may promise a win that is not there.
        if let Some(tt_entry) = tt_entry
            && !query.is_pv()
            && tt_entry.depth >= depth
            && tt_entry.cuts_off(alpha, beta)
            && board.halfmove_clock() < 90
        {
            return Ok(tt_entry.score);
        }

        // Step 4. Static evaluation, and the history update and the hindsight that follow from it.
        let keys = CorrectionKeys::of(board, self.stack.last_moves(ply, 0));
        let eval = match extended {
            None if !board.in_check() => {
                self.static_eval(board, tt_entry.map(|it| it.evaluation), keys)
            }
            _ => extended.unwrap_or_default(),
        };
        let mut node = self.open(board, query, tt_entry, eval.corrected);
        if extended.is_none() {
            self.update_gain_history(&node);
            node.query.depth += self.hindsight_extension(&node);
            // Steps 5 to 7. Forward pruning.
            if let Some(score) = self.prune_forward(&node)? {
                return Ok(score);
            }
        }

        // Step 8. Internal iterative reduction.
        node.query.depth -= self.internal_reduction(&node);

        // Steps 9 to 15. The move loop.
        let (best, depth) = (self.search_moves(node)?, node.query.depth);

        // Step 16. Update the histories, and store the table entry.
        let (bound, evaluation) = (Bound::of(best.score, alpha, beta), eval.raw);
        self.update_after_search(&node, best, bound, keys);
        let (score, packed_move) = (best.score, best.mv.packed());
        let entry = Entry { packed_move, score, evaluation, bound, depth, was_pv: node.was_pv };
        self.memory.table.store(address, ply, entry);
        Ok(score)
    }

    /// Puts the node on the stack.
    #[inline(always)]
    fn open<'p>(
        &mut self,
        board: &'p Board,
        query: Query,
        tt_entry: Option<Entry>,
        static_eval: Score,
    ) -> Node<'p> {
        let (stack, ply) = (&mut self.stack, query.ply);
        let earlier = stack.before(ply, 2).static_eval.or(stack.before(ply, 4).static_eval);
        stack[ply].static_eval = (!board.in_check()).then_some(static_eval);
        (stack[ply + 1].killer, stack[ply + 2].cutoffs) = (BoardMove::NONE, 0);
        let is_improving = earlier.is_none_or(|it| static_eval > it)
            | (self.memory.settings.improving_at_beta & (static_eval >= query.beta));
        Node {
            board,
            query,
            tt_entry,
            static_eval,
            is_improving: is_improving && !board.in_check(),
            was_pv: query.is_pv() || tt_entry.is_some_and(|it| it.was_pv),
            excluded: BoardMove::NONE,
            hash_move: BoardMove::NONE,
        }
    }
}
