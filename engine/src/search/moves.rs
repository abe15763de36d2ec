//! The loop over a node's moves.

use arrayvec::ArrayVec;

use super::history::Trace;
use super::node::Node;
use super::picker::Picker;
use super::tree::{Outcome, Query, Searched, Tree, without_moves};
use crate::board::{Board, Step};
use crate::cpu::{Cpu, compiled_for};
use crate::score::Score;

/// The best score among a node's moves, and its move if that beat alpha.
#[derive(Clone, Copy)]
pub(super) struct Best {
    pub(super) score: Score,
    pub(super) step: Step,
}

/// A move whose turn has come.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub(super) trace: Trace,
    /// Its place in the order, from 1.
    pub(super) number: i32,
    /// What history says of it.
    pub(super) merit: i32,
}

impl<C: Cpu> Tree<'_, C> {
    /// Raises the node's alpha as it goes.
    pub(super) fn search_moves(&mut self, node: &mut Node<'_>) -> Outcome<Best> {
        compiled_for!(self.cpu, self.try_moves(node))
    }

    #[inline(always)]
    fn try_moves(&mut self, node: &mut Node<'_>) -> Outcome<Best> {
        let (board, ply, is_principal) = (node.board, node.query.ply, node.query.is_principal());
        node.remembered = Step::unpack(board, self.first_to_try(node));
        let (clues, allows_pruning) = (self.clues(board, ply), node.allows_pruning());
        let mut picker = Picker::of_all(node.remembered, &clues);
        let mut failed = ArrayVec::<Trace, 32>::new();
        let (mut best, mut number) = (Best { score: -Score::INFINITE, step: Step::NONE }, 0);

        loop {
            // Asked beforehand, so that quiet moves which nobody wants are never found and ranked.
            if allows_pruning
                && picker.has_quiets_to_come()
                && let Some(ceiling) = self.ceiling_of_quiets(node, number + 1, best.score)
            {
                best.score = best.score.max(ceiling);
                picker.skip_quiets();
            }
            let Some(step) = picker.next(board, &self.memory.history) else { break };
            if step == node.excluded || ply == 0 && !self.may_play_at_root(step) {
                continue;
            }
            self.memory.table.prefetch_after(board, step, node.query.depth - 1);
            number += 1;
            let (trace, history) = (Trace::of(step, clues.threats.all), &self.memory.history);
            let merit = if step.is_noisy() {
                history.of_noisy(step)
            } else {
                history.after(clues.context).of_quiet(trace)
            };
            let candidate = Candidate { trace, number, merit };
            if allows_pruning
                && !picker.is_among_winners()
                && self.is_hopeless(node, &candidate, best.score)
            {
                continue;
            }
            let extension = match self.singular_extension(node, step)? {
                Ok(plies) => plies,
                Err(score) => return Ok(Best { score, step: Step::NONE }),
            };

            let nodes_before = self.budget.nodes;
            let score = self.search_move(node, &candidate, extension)?;
            best.score = best.score.max(score);
            if score <= node.query.alpha {
                _ = failed.try_push(trace);
                continue;
            }
            best.step = step;
            if is_principal {
                self.memory.lines.lead_with(ply, step.mv());
            }
            if ply == 0 {
                (self.root_score, self.effort_on_best) = (score, self.budget.nodes - nodes_before);
            }
            if score >= node.query.beta {
                self.learn_from_cutoff(node, trace, &failed);
                break;
            }
            node.query.alpha = score;
        }
        if best.score == -Score::INFINITE {
            best.score = if node.excluded == Step::NONE {
                without_moves(board, ply)
            } else {
                node.query.alpha
            };
        }
        Ok(best)
    }

    /// The table's move, packed. At the root, that of the depth before is surer to be there.
    #[inline(always)]
    fn first_to_try(&self, node: &Node<'_>) -> u16 {
        if node.query.ply == 0
            && let Some(&mv) = self.memory.lines.root().first()
        {
            return Step::of(node.board, mv).packed();
        }
        node.known.map_or(0, |known| known.packed_move)
    }

    #[inline(always)]
    fn search_move(&mut self, node: &Node<'_>, candidate: &Candidate, extension: i32) -> Searched {
        let (query, mut child) = (node.query, node.board.clone());
        child.play(candidate.trace.step);
        self.enter(&child, query.ply, candidate.trace)?;
        let extension =
            if extension == 0 { self.check_extension(&child, query.ply) } else { extension };
        let depth = query.depth - 1 + extension;
        let score = match candidate.number {
            1 => -self.search(&child, query.reply(depth))?,
            _ => self.search_late_move(node, candidate, &child, depth)?,
        };
        self.leave();
        Ok(score)
    }

    /// A move after the first must show, cheaply, that it may be better before it gets full effort.
    #[inline(always)]
    fn search_late_move(
        &mut self,
        node: &Node<'_>,
        candidate: &Candidate,
        child: &Board,
        depth: i32,
    ) -> Searched {
        let Query { alpha, beta, ply, .. } = node.query;
        let scout = node.query.above(alpha);
        let reduced =
            if depth > 1 { (depth - self.reduction(node, candidate, child)).max(1) } else { depth };
        let expects_cutoff = reduced < depth || !node.query.expects_cutoff;
        let mut score =
            -self.search(child, scout.reply(reduced).expecting_cutoff(expects_cutoff))?;
        if score > alpha && reduced < depth {
            score = -self.search(child, scout.reply(depth))?;
        }
        if score > alpha && (score < beta || ply == 0) {
            score = -self.search(child, node.query.reply(depth))?;
        }
        Ok(score)
    }

    fn may_play_at_root(&self, step: Step) -> bool {
        let allowed = &self.budget.limits.root_moves;
        allowed.is_empty() || allowed.contains(&step.mv())
    }
}
