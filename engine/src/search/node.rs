//! One node of the principal variation search: what is known before its moves are tried, and what
//! is learned from them.

use super::appraisal::Appraisal;
use super::correction::Likeness;
use super::entry::{Bound, Entry};
use super::table::Address;
use super::tree::{Query, Searched, Tree};
use crate::board::{Board, Step};
use crate::cpu::{Cpu, compiled_for};
use crate::score::{MAX_PLY, Score};

#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    pub(super) board: &'a Board,
    pub(super) query: Query,
    /// What the table has.
    pub(super) known: Option<Entry>,
    /// The evaluation, corrected. In check it means nothing.
    pub(super) static_score: Score,
    /// Whether that is higher than at the mover's last turn.
    pub(super) is_improving: bool,
    /// Whether the position is, or once was, on the best line.
    pub(super) was_principal: bool,
    /// The move to leave out, to see whether any other comes near it.
    pub(super) excluded: Step,
    /// The move to try first, once the moves are being tried.
    pub(super) remembered: Step,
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

    /// `doubted` is the appraisal of a position at the horizon that gets one more ply because it
    /// cannot be trusted.
    pub(super) fn search_inner(
        &mut self,
        board: &Board,
        query: Query,
        doubted: Option<Appraisal>,
    ) -> Searched {
        compiled_for!(self.cpu, self.visit(board, query, doubted))
    }

    #[inline(always)]
    fn visit(&mut self, board: &Board, query: Query, doubted: Option<Appraisal>) -> Searched {
        let Query { alpha, beta, depth, ply, .. } = query;
        if ply > 0 {
            self.memory.lines.clear(ply);
            if self.is_drawn(board, ply) {
                return Ok(Score::ZERO);
            }
            // No mate from here can beat one that is already known.
            if alpha >= -Score::mated_at(ply + 1) {
                return Ok(alpha);
            }
            if beta <= Score::mated_at(ply) {
                return Ok(beta);
            }
        }

        let address = Address::of(board);
        let known = self.memory.table.probe(address, ply, depth);
        // Near the fifty-move limit, a score from another path may promise a win that is not there.
        if let Some(known) = known
            && !query.is_principal()
            && known.depth >= depth
            && known.settles(alpha, beta)
            && board.halfmove_clock() < 90
        {
            return Ok(known.score);
        }

        let likeness = Likeness::of(board, self.stack.last_moves(ply, 0));
        let Appraisal { evaluation, static_score } = match doubted {
            None if !board.in_check() => {
                self.appraise(board, known.map(|it| it.evaluation), likeness)
            }
            _ => doubted.unwrap_or_default(),
        };
        let mut node = self.open(board, query, known, static_score);
        if doubted.is_none() {
            self.learn_from_gain(&node);
            if let Some(score) = self.try_shortcuts(&node)? {
                return Ok(score);
            }
        }
        node.query.depth -= self.internal_reduction(&node);

        let best = self.search_moves(&mut node)?;
        let (bound, depth) = (Bound::of(best.score, alpha, beta), node.query.depth);
        self.learn_from_result(&node, best, bound, likeness);
        let (score, packed_move) = (best.score, best.step.packed());
        let entry = Entry {
            packed_move,
            score,
            evaluation,
            bound,
            depth,
            was_principal: node.was_principal,
        };
        self.memory.table.store(address, ply, entry);
        Ok(score)
    }

    /// Puts the node on the stack.
    #[inline(always)]
    fn open<'p>(
        &mut self,
        board: &'p Board,
        query: Query,
        known: Option<Entry>,
        static_score: Score,
    ) -> Node<'p> {
        let (stack, ply) = (&mut self.stack, query.ply);
        let earlier = stack.before(ply, 2).static_score.or(stack.before(ply, 4).static_score);
        stack[ply].static_score = (!board.in_check()).then_some(static_score);
        (stack[ply + 1].killer, stack[ply + 2].cutoffs) = (Step::NONE, 0);
        Node {
            board,
            query,
            known,
            static_score,
            is_improving: !board.in_check() && earlier.is_none_or(|it| static_score > it),
            was_principal: query.is_principal() || known.is_some_and(|it| it.was_principal),
            excluded: Step::NONE,
            remembered: Step::NONE,
        }
    }
}
