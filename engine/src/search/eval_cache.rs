//! The static evaluations of recent positions. One in seven comes again after the transposition table has
//! lost it, or was never told of it because the node was pruned.

use super::entry::Evaluation;
use crate::cpu::prefetch;
use crate::score::Score;
use crate::tables::filled;

const ENTRIES: usize = 1 << 14;
/// An entry has a score and a flag in these low bits, and a key in the rest. With the bits of its place, that
/// is 61 bits of the key, so the cache changes no search.
const VALUE: u64 = (1 << 17) - 1;

pub(super) struct EvalCache(Box<[u64; ENTRIES]>);

impl Default for EvalCache {
    fn default() -> Self {
        Self(filled(0))
    }
}

impl EvalCache {
    #[inline(always)]
    pub(super) fn prefetch(&self, key: u64) {
        prefetch(&self.0[key as usize % ENTRIES]);
    }

    /// That of the position with this `key`, from `evaluate` if it is not known.
    #[inline(always)]
    pub(super) fn get(&mut self, key: u64, evaluate: impl FnOnce() -> Evaluation) -> Evaluation {
        let entry = &mut self.0[key as usize % ENTRIES];
        if *entry ^ key <= VALUE {
            let score = Score::from_raw(*entry as i16);
            return Evaluation { score, is_threatened: *entry & 1 << 16 != 0 };
        }
        let found = evaluate();
        let value =
            u64::from(found.is_threatened) << 16 | u64::from(found.score.raw().cast_unsigned());
        *entry = key & !VALUE | value;
        found
    }
}
