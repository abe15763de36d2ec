//! Moves to be taken best first. Most nodes ask for few, so a scan for each beats sorting.

use std::mem::MaybeUninit;

use crate::board::BoardMove;

/// No position of a game has more than 218. As a power of two, this makes any key's low bits a
/// valid index.
const MOST_MOVES: usize = 256;
/// The keys that one vector instruction compares.
const LANES: usize = 8;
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
    keys: &'a mut [MaybeUninit<i32>; MOST_MOVES + LANES],
    moves: &'a mut [MaybeUninit<BoardMove>; MOST_MOVES],
    added: usize,
}

impl Adder<'_> {
    /// `rank` must be within four million, either way.
    #[inline(always)]
    pub(super) fn add(&mut self, mv: BoardMove, rank: i32) {
        let index = self.added % MOST_MOVES;
        self.keys[index].write(rank * MOST_MOVES as i32 + index as i32);
        self.moves[index].write(mv);
        self.added = index + 1;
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

    /// Replaces the moves by those that `find` adds.
    #[inline(always)]
    pub(super) fn fill(&mut self, find: impl FnOnce(&mut Adder<'_>)) {
        let mut adder = Adder { keys: &mut self.keys, moves: &mut self.moves, added: 0 };
        find(&mut adder);
        (self.added, self.left) = (adder.added, adder.added);
        self.keys[self.added..][..LANES].fill(MaybeUninit::new(TAKEN));
    }

    #[inline(always)]
    pub(super) fn take_best(&mut self) -> Option<BoardMove> {
        self.left = self.left.checked_sub(1)?;
        let mut index = 0;
        if self.added > 1 {
            // SAFETY: `fill` wrote the keys that were added, and a vector's worth after them.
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
