//! One node of the principal variation search.

use arrayvec::ArrayVec;

use super::picker::Picker;
use super::table::{Bound, Entry};
use super::tree::{Query, Searched, Tree, without_moves};
use crate::Score;
use crate::chess::{Move, Position};
use crate::cpu::{Cpu, compiled_for};
use crate::score::MAX_PLY;

impl<C: Cpu> Tree<'_, C> {
    /// The score of `position`, or a bound on it if it lies outside the window.
    #[inline(always)]
    pub(super) fn search(&mut self, position: &Position, query: Query) -> Searched {
        if query.depth <= 0 || query.ply >= MAX_PLY - 1 {
            self.quiesce(position, query)
        } else {
            self.search_inner(position, query)
        }
    }

    fn search_inner(&mut self, position: &Position, query: Query) -> Searched {
        compiled_for!(self.cpu, self.visit(position, query))
    }

    /// One more ply at the horizon, where the static score cannot be trusted to cut it short.
    pub(super) fn search_trouble(
        &mut self,
        position: &Position,
        query: Query,
        static_score: Score,
    ) -> Searched {
        let query = Query { depth: 1, may_extend: false, ..query };
        compiled_for!(self.cpu, self.expand(position, query, static_score))
    }

    #[inline(always)]
    fn visit(&mut self, position: &Position, query: Query) -> Searched {
        let Query { alpha, beta, ply, .. } = query;
        if ply > 0 {
            self.memory.lines.clear(ply);
            if self.is_drawn(position, ply) {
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

        // Evaluating again is cheaper than waiting for the table's cache line, and hides the wait.
        // Nothing is pruned in check, so no score is needed there.
        let static_score = if position.in_check() { Score::ZERO } else { self.evaluate(position) };
        if self.is_far_above_beta(position, query, static_score) {
            return Ok(static_score);
        }
        self.expand(position, query, static_score)
    }

    /// The score from the table, from a pass, or else from the moves.
    #[inline(always)]
    fn expand(&mut self, position: &Position, query: Query, static_score: Score) -> Searched {
        let Query { alpha, beta, depth, ply, .. } = query;
        let known = self.memory.table.probe(self.key(), ply);
        // Near the fifty-move limit, a score from another path may promise a win that is not there.
        if let Some(known) = known
            && !query.is_principal()
            && known.depth >= depth
            && known.settles(alpha, beta)
            && position.halfmove_clock() < 90
        {
            return Ok(known.score);
        }

        if let Some(score) = self.try_null_move(position, query, static_score)? {
            return Ok(score);
        }

        let first = self.memory.lines.root().first().copied().filter(|_| ply == 0);
        let first = first.or(known.and_then(|known| known.best_move));
        let (score, best_move) = self.try_moves(position, query, static_score, first)?;
        let bound = Bound::of(score, alpha, beta);
        let entry = Entry { best_move, score, bound, depth };
        self.memory.table.store(self.key(), ply, entry);
        Ok(score)
    }

    /// The best score among the moves, and its move if that beat alpha.
    #[inline(always)]
    fn try_moves(
        &mut self,
        position: &Position,
        mut query: Query,
        static_score: Score,
        first: Option<Move>,
    ) -> Result<(Score, Option<Move>), super::budget::Spent> {
        let Query { depth, ply, .. } = query;
        let is_principal = query.is_principal();
        let mut picker = Picker::new(first, true, true);
        let mut failed_quiets = ArrayVec::<Move, 32>::new();
        let (mut best, mut best_move) = (-Score::INFINITE, None);
        let mut tried = 0;
        while let Some(mv) = picker.next(position, &self.memory.history, ply) {
            if ply == 0 && !self.may_play_at_root(mv) {
                continue;
            }
            let is_quiet = !position.is_noisy(mv);
            if is_quiet && self.are_quiets_futile(position, query, static_score, best) {
                picker.skip_quiets();
                continue;
            }

            let child = position.after(mv);
            self.enter(&child)?;
            let child_depth = depth - 1 + self.extension(&child, ply);
            let score = if tried == 0 {
                -self.search(&child, query.reply(child_depth))?
            } else {
                let may_reduce = is_quiet && !position.in_check() && !child.in_check();
                let reduction =
                    if may_reduce { self.reduction(position, query, mv, tried) } else { 0 };
                self.search_late_move(&child, query, child_depth, reduction)?
            };
            self.leave();
            tried += 1;

            best = best.max(score);
            if score > query.alpha {
                best_move = Some(mv);
                if is_principal {
                    self.memory.lines.lead_with(ply, mv);
                }
                if ply == 0 {
                    self.root_score = score;
                }
                if score >= query.beta {
                    if is_quiet {
                        let side = position.side_to_move();
                        self.memory.history.learn(side, ply, depth, mv, &failed_quiets);
                    }
                    break;
                }
                query.alpha = score;
            }
            if is_quiet && !failed_quiets.is_full() {
                failed_quiets.push(mv);
            }
        }
        Ok((if tried == 0 { without_moves(position, ply) } else { best }, best_move))
    }

    /// A move after the first must show, cheaply, that it may be better before it gets full effort.
    #[inline(always)]
    fn search_late_move(
        &mut self,
        child: &Position,
        query: Query,
        depth: i32,
        reduction: i32,
    ) -> Searched {
        let scout = query.above(query.alpha);
        let reduced = (depth - reduction).max(depth.min(1));
        let mut score = -self.search(child, scout.reply(reduced))?;
        if score > query.alpha && reduced < depth {
            score = -self.search(child, scout.reply(depth))?;
        }
        if score > query.alpha && score < query.beta {
            score = -self.search(child, query.reply(depth))?;
        }
        Ok(score)
    }

    /// A one-ply search stays one ply, and no line more than doubles its length.
    #[inline(always)]
    fn extension(&self, child: &Position, ply: usize) -> i32 {
        let has_room = (ply as i32) < 2 * (self.root_depth - 1);
        i32::from(self.memory.settings.check_extension && child.in_check() && has_room)
    }

    fn may_play_at_root(&self, mv: Move) -> bool {
        let allowed = &self.budget.limits.root_moves;
        allowed.is_empty() || allowed.contains(&mv)
    }
}
