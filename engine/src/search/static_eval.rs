//! The static evaluation as the search uses it.

use super::correction::CorrectionKeys;
use super::entry::Evaluation;
use super::tree::Tree;
use crate::board::Board;
use crate::cpu::Cpu;
use crate::score::Score;

/// For the side to move.
#[derive(Clone, Copy, Default)]
pub(super) struct StaticEval {
    pub(super) raw: Evaluation,
    /// Its score, adjusted by correction history and for the fifty-move rule.
    pub(super) corrected: Score,
}

impl<C: Cpu> Tree<'_, C> {
    /// `stored` is the raw evaluation from the table entry, if there is one.
    #[inline(always)]
    pub(super) fn static_eval(
        &mut self,
        board: &Board,
        stored: Option<Evaluation>,
        keys: CorrectionKeys,
    ) -> StaticEval {
        let memory = &mut *self.memory;
        memory.corrections.prefetch(keys);
        let side = board.side_to_move();
        let raw = match stored {
            Some(stored) => stored,
            None => memory.evaluations.get(
                board.key(),
                #[inline(always)]
                || Evaluation {
                    score: memory.evaluator.evaluate_on(self.cpu, board).relative_to(side),
                    is_threatened: memory.evaluator.is_threatened(side),
                },
            ),
        };
        // A one-ply search shows the set's own scores.
        if self.root_depth == 1 {
            return StaticEval { raw, corrected: raw.score };
        }
        let correction = memory.corrections.centipawns(keys, memory.settings.correction_limit);
        let mut score = i32::from(raw.score.raw());
        if memory.settings.fifty_move_damping {
            score -= score * i32::from(board.halfmove_clock().min(100)) / 200;
        }
        StaticEval { raw, corrected: Score::from_centipawns(score + correction) }
    }
}
