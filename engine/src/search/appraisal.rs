//! The static score as the search uses it.

use super::correction::Likeness;
use super::entry::Evaluation;
use super::tree::Tree;
use crate::board::Board;
use crate::cpu::Cpu;
use crate::score::Score;

/// For the side to move.
#[derive(Clone, Copy, Default)]
pub(super) struct Appraisal {
    pub(super) evaluation: Evaluation,
    /// Its score, mended by correction history.
    pub(super) static_score: Score,
}

impl<C: Cpu> Tree<'_, C> {
    /// `known` is the table's evaluation, if it will serve.
    #[inline(always)]
    pub(super) fn appraise(
        &mut self,
        board: &Board,
        known: Option<Evaluation>,
        likeness: Likeness,
    ) -> Appraisal {
        let memory = &mut *self.memory;
        memory.corrections.prefetch(likeness);
        let side = board.side_to_move();
        let evaluation = known.unwrap_or_else(
            #[inline(always)]
            || Evaluation {
                score: memory.evaluator.evaluate_on(self.cpu, board).relative_to(side),
                is_troubled: memory.evaluator.saw_trouble(side),
            },
        );
        // A one-ply search shows the set as it is.
        if self.root_depth == 1 {
            return Appraisal { evaluation, static_score: evaluation.score };
        }
        let correction = memory.corrections.centipawns(likeness, memory.settings.correction_limit);
        Appraisal {
            evaluation,
            static_score: Score::from_centipawns(i32::from(evaluation.score.raw()) + correction),
        }
    }
}
