//! Moves to be taken best first. Most nodes ask for few, so a scan for each beats sorting.

use std::mem::MaybeUninit;

use crate::board::BoardMove;

/// No position of a game has more than 218. As a power of two, this makes any key's low bits a
/// valid index.
pub(super) const MOST_MOVES: usize = 256;
/// The keys that one vector instruction compares.
const LANES: usize = 8;
/// The most moves that can be added at once.
#[cfg(target_arch = "x86_64")]
pub(super) const BATCH: usize = 16;
const TAKEN: i32 = i32::MIN;

/// Nothing is initialised until it is added, since every node makes one of these.
pub(super) struct Ranking {
    /// A rank above an index, so that the greatest key says where it is.
    keys: [MaybeUninit<i32>; MOST_MOVES + LANES],
    moves: [MaybeUninit<BoardMove>; MOST_MOVES],
    /// This many moves are initialised, and this many keys and a vector's worth more, if any.
    added: usize,
    left: usize,
}

/// Adds to a [`Ranking`].
pub(super) struct Adder<'a> {
    ranking: &'a mut Ranking,
    added: usize,
}

impl Adder<'_> {
    /// `rank` must be within four million, either way.
    #[inline(always)]
    pub(super) fn add(&mut self, mv: BoardMove, rank: i32) {
        let index = self.added % MOST_MOVES;
        self.ranking.keys[index].write(rank * MOST_MOVES as i32 + index as i32);
        self.ranking.moves[index].write(mv);
        self.added = index + 1;
    }

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    pub(super) fn has_room_for_batch(&self) -> bool {
        self.added <= MOST_MOVES - BATCH
    }

    /// Adds the first `count` of these `moves`. It writes them all, which takes no branch.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    pub(super) fn add_batch(
        &mut self,
        moves: &[BoardMove; BATCH],
        ranks: &[i32; BATCH],
        count: usize,
    ) {
        let (first, mut keys) = (self.added, [0; BATCH]);
        for lane in 0..BATCH {
            keys[lane] = ranks[lane] * MOST_MOVES as i32 + first as i32 + lane as i32;
        }
        self.ranking.keys[first..][..BATCH].write_copy_of_slice(&keys);
        self.ranking.moves[first..][..BATCH].write_copy_of_slice(moves);
        self.added += count.min(BATCH);
    }

    #[inline(always)]
    pub(super) fn finish(self) {
        let Self { ranking, added } = self;
        (ranking.added, ranking.left) = (added, added);
        ranking.keys[added..][..LANES].fill(MaybeUninit::new(TAKEN));
    }
}

impl Ranking {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self {
            keys: [const { MaybeUninit::uninit() }; _],
            moves: [const { MaybeUninit::uninit() }; _],
            added: 0,
            left: 0,
        }
    }

    /// Drops the moves, and has those of the adder once that is finished.
    #[inline(always)]
    pub(super) fn refill(&mut self) -> Adder<'_> {
        self.left = 0;
        Adder { ranking: self, added: 0 }
    }

    /// Drops those of the moves left that it does not `keep`.
    #[inline(always)]
    pub(super) fn retain(&mut self, keep: impl Fn(BoardMove) -> bool) {
        let added = if std::mem::take(&mut self.left) > 0 { self.added } else { 0 };
        for (key, mv) in self.keys.iter_mut().zip(&self.moves[..added]) {
            // SAFETY: the adder wrote this many keys and moves.
            let (key, mv) = unsafe { (key.assume_init_mut(), mv.assume_init()) };
            if keep(mv) && *key != TAKEN {
                self.left += 1;
            } else {
                *key = TAKEN;
            }
        }
    }

    #[inline(always)]
    pub(super) fn take_best(&mut self) -> Option<BoardMove> {
        self.left = self.left.checked_sub(1)?;
        let mut index = 0;
        if self.added > 1 {
            // SAFETY: the adder wrote the keys that were added, and a vector's worth after them.
            let keys = unsafe { self.keys[..self.added + LANES - 1].assume_init_ref() };
            index = greatest(keys.as_chunks().0) as usize % MOST_MOVES;
            self.keys[index].write(TAKEN);
        }
        // SAFETY: a move was left, so the greatest key is one that was added, and holds its index.
        Some(unsafe { self.moves[index].assume_init() })
    }
}

#[inline(always)]
fn greatest(vectors: &[[i32; LANES]]) -> i32 {
    let mut best = [TAKEN; LANES];
    for keys in vectors {
        for lane in 0..LANES {
            best[lane] = best[lane].max(keys[lane]);
        }
        // Without this, the compiler vectorises across the vectors, which only pays for hundreds.
        std::hint::black_box(());
    }
    best.into_iter().fold(TAKEN, i32::max)
}
