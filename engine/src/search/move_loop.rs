//! The loop over a node's moves.

use arrayvec::ArrayVec;

use super::history::HistoryMove;
use super::node::Node;
use super::picker::Picker;
use super::tree::{Outcome, Query, Searched, Tree, without_moves};
use crate::board::{Board, BoardMove};
use crate::cpu::{Cpu, compiled_for};
use crate::score::Score;

/// The best score among a node's moves, and its move if that beat alpha.
#[derive(Clone, Copy)]
pub(super) struct Best {
    pub(super) score: Score,
    pub(super) mv: BoardMove,
}

/// A move that is about to be searched.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub(super) tracked: HistoryMove,
    /// Its place in the order, from 1.
    pub(super) number: i32,
    pub(super) history_score: i32,
    /// The best score of the moves before it.
    pub(super) best: Score,
}

impl<C: Cpu> Tree<'_, C> {
    pub(super) fn search_moves(&mut self, mut node: Node<'_>) -> Outcome<Best> {
        let node = &mut node;
        compiled_for!(self.cpu, self.try_moves(node))
    }

    /// Raises the node's alpha as it goes, and may change its depth.
    #[inline(always)]
    fn try_moves(&mut self, node: &mut Node<'_>) -> Outcome<Best> {
        let (board, ply, is_pv) = (node.board, node.query.ply, node.query.is_pv());
        node.hash_move = BoardMove::unpack(board, self.packed_hash_move(node));
        let (hints, allows_pruning) = (self.hints(board, ply), node.allows_pruning());
        let mut picker = Picker::of_all(node.hash_move, &hints);
        let mut failed = ArrayVec::<HistoryMove, 32>::new();
        let (mut best, mut number) = (Best { score: -Score::INFINITE, mv: BoardMove::NONE }, 0);

        loop {
            // Step 9. Late move pruning and futility pruning. They come before the picker, so that
            // pruned quiet moves are never generated.
            if allows_pruning
                && picker.has_quiets_to_come()
                && let Some(ceiling) = self.prune_quiets(node, number + 1, best.score)
            {
                best.score = best.score.max(ceiling);
                if self.memory.settings.spare_checks && !board.in_check() {
                    picker.skip_quiets_but_checks(board);
                } else {
                    picker.skip_quiets();
                }
            }
            let Some(mv) = picker.next(self.cpu, board, &self.memory.history) else { break };
            if mv == node.excluded || ply == 0 && !self.may_play_at_root(mv) {
                continue;
            }
            number += 1;
            let (tracked, history) = (HistoryMove::of(mv, hints.threats.all), &self.memory.history);
            let history_score = if mv.is_noisy() {
                history.of_noisy(mv)
            } else {
                history.after(hints.context).of_quiet(tracked)
            };
            let candidate = Candidate { tracked, number, history_score, best: best.score };

            // Step 10. History pruning, futility pruning by history, and SEE pruning.
            if allows_pruning && !picker.is_good_capture() && self.is_pruned(node, &candidate) {
                continue;
            }

            self.memory.table.prefetch_after(board, mv, node.query.depth - 1);

            // Step 11. Singular extension and multi-cut.
            let extension = match self.singular_extension(node, mv)? {
                Ok(plies) => plies,
                Err(score) => return Ok(Best { score, mv: BoardMove::NONE }),
            };

            // Steps 12 and 13. Search the move.
            let nodes_before = self.budget.nodes;
            let score = self.search_move(node, &candidate, extension)?;
            node.query.depth += self.singular_deepening(node, extension);

            // Step 14. Check for a new best move, and for a beta cutoff.
            best.score = best.score.max(score);
            if score <= node.query.alpha {
                _ = failed.try_push(tracked);
                continue;
            }
            best.mv = mv;
            if is_pv {
                self.memory.pv.lead_with(ply, mv.into_move());
            }
            if ply == 0 {
                (self.root_score, self.best_move_nodes) = (score, self.budget.nodes - nodes_before);
            }
            if score >= node.query.beta {
                self.update_after_cutoff(node, tracked, &failed);
                break;
            }
            node.query.alpha = score;
            // With a good move in hand, a better one is less likely.
            if self.memory.settings.alpha_reduction
                && ply > 0
                && node.query.depth > 2
                && !score.is_mate()
            {
                node.query.depth -= 1;
            }
        }

        // Step 15. Mate and stalemate.
        if best.score == -Score::INFINITE {
            best.score = if node.excluded == BoardMove::NONE {
                without_moves(board, ply)
            } else {
                node.query.alpha
            };
        }
        Ok(best)
    }

    /// At the root, the last iteration's best move serves, since the table may have lost it.
    #[inline(always)]
    fn packed_hash_move(&self, node: &Node<'_>) -> u16 {
        if node.query.ply == 0
            && let Some(&mv) = self.memory.pv.root().first()
        {
            return BoardMove::of(node.board, mv).packed();
        }
        node.tt_entry.map_or(0, |tt_entry| tt_entry.packed_move)
    }

    #[inline(always)]
    fn search_move(&mut self, node: &Node<'_>, candidate: &Candidate, extension: i32) -> Searched {
        let query = node.query;
        let mut child = *node.board;
        child.play(candidate.tracked.mv);
        self.enter(&child, query.ply, candidate.tracked)?;
        // Step 12. Check extension.
        let extension =
            if extension == 0 { self.check_extension(&child, query.ply) } else { extension };
        let depth = query.depth - 1 + extension;
        // Step 13. Principal variation search, with late move reductions.
        let score = match candidate.number {
            1 => -self.search(&child, query.reply(depth))?,
            _ => self.search_late_move(node, candidate, &child, depth)?,
        };
        self.leave();
        Ok(score)
    }

    /// A move after the first gets a reduced null-window search. While it beats alpha, it is
    /// searched again: at full depth, and then with the full window.
    #[inline(always)]
    fn search_late_move(
        &mut self,
        node: &Node<'_>,
        candidate: &Candidate,
        child: &Board,
        mut depth: i32,
    ) -> Searched {
        let Query { alpha, beta, ply, .. } = node.query;
        let null_window = node.query.null_window_at(alpha);
        let reduced =
            if depth > 1 { (depth - self.reduction(node, candidate, child)).max(1) } else { depth };
        let is_cut_node = reduced < depth || !node.query.is_cut_node;
        self.stack[ply].reduction = depth - reduced;
        let mut score =
            -self.search(child, null_window.reply(reduced).with_cut_node(is_cut_node))?;
        self.stack[ply].reduction = 0;
        if score > alpha && reduced < depth {
            // A move that is far ahead of the best deserves a ply more, and one that is barely so a ply less.
            let margin = self.memory.settings.deeper_search_margin;
            if margin > 0 && ply > 0 {
                depth += i32::from(score > candidate.best + margin + 2 * depth)
                    - i32::from(score < candidate.best + margin / 5);
            }
            if reduced < depth {
                score = -self.search(child, null_window.reply(depth))?;
            }
            self.update_after_research(node, candidate.tracked.mv, score);
        }
        if score > alpha && (score < beta || ply == 0) {
            score = -self.search(child, node.query.reply(depth))?;
        }
        Ok(score)
    }

    fn may_play_at_root(&self, mv: BoardMove) -> bool {
        let allowed = &self.budget.limits.root_moves;
        allowed.is_empty() || allowed.contains(&mv.into_move())
    }
}
