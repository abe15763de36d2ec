//! The transposition table.

use bytemuck::{Pod, Zeroable};

use super::pages::Pages;
use crate::Score;
use crate::chess::{Move, Piece, Square};
use crate::cpu::prefetch;

const ENTRIES_PER_BUCKET: usize = 6;
/// Searches are told apart modulo this.
const AGES: u8 = 32;

/// What a stored score says of the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bound {
    AtLeast = 1,
    AtMost = 2,
    Exact = 3,
}

impl Bound {
    /// The bound that a search of the window from `alpha` to `beta` has put on `score`.
    #[inline(always)]
    pub(super) fn of(score: Score, alpha: Score, beta: Score) -> Self {
        match () {
            () if score >= beta => Self::AtLeast,
            () if score > alpha => Self::Exact,
            () => Self::AtMost,
        }
    }
}

/// What is known of one position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Entry {
    pub(super) best_move: Option<Move>,
    pub(super) score: Score,
    pub(super) bound: Bound,
    pub(super) depth: i32,
}

impl Entry {
    /// Whether the score settles a search of this window.
    #[inline(always)]
    pub(super) fn settles(&self, alpha: Score, beta: Score) -> bool {
        match self.bound {
            Bound::AtLeast => self.score >= beta,
            Bound::AtMost => self.score <= alpha,
            Bound::Exact => true,
        }
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Packed {
    best_move: u16,
    score: i16,
    depth: u8,
    /// The age above two bits of bound. An empty entry has bound 0.
    age_and_bound: u8,
}

/// One cache line.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Bucket {
    /// A bucket from another game counts as empty, which makes clearing the table free.
    game: u32,
    /// The low half of each key, with the last bit set so that none is 0.
    tags: [u32; ENTRIES_PER_BUCKET],
    entries: [Packed; ENTRIES_PER_BUCKET],
}

pub(super) struct Table {
    buckets: Pages<Bucket>,
    game: u32,
    age: u8,
}

impl Table {
    pub(super) fn new(bytes: u64) -> Self {
        let buckets = (bytes as usize / size_of::<Bucket>()).max(1);
        Self { buckets: Pages::zeroed(buckets), game: 0, age: 0 }
    }

    pub(super) fn clear(&mut self) {
        self.age = 0;
        self.game = self.game.wrapping_add(1);
        if self.game == 0 {
            self.buckets.fill(Bucket::zeroed());
        }
    }

    pub(super) fn start_search(&mut self) {
        self.age = (self.age + 1) % AGES;
    }

    #[inline(always)]
    fn locate(&self, key: u64) -> (usize, u32) {
        ((((key >> 32) * self.buckets.len() as u64) >> 32) as usize, key as u32 | 1)
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, key: u64) {
        prefetch(&self.buckets[self.locate(key).0]);
    }

    /// Mates are stored as seen from the position, and returned as seen from `ply` plies above it.
    #[inline(always)]
    pub(super) fn probe(&self, key: u64, ply: usize) -> Option<Entry> {
        let (index, tag) = self.locate(key);
        let bucket = &self.buckets[index];
        let found = bucket.find(tag).filter(|_| bucket.game == self.game)?;
        let packed = bucket.entries[found];
        Some(Entry {
            best_move: unpack_move(packed.best_move),
            score: Score::from_raw(packed.score).delayed(ply as i32),
            bound: match packed.age_and_bound & 3 {
                1 => Bound::AtLeast,
                2 => Bound::AtMost,
                _ => Bound::Exact,
            },
            depth: packed.depth.into(),
        })
    }

    #[inline(always)]
    pub(super) fn store(&mut self, key: u64, ply: usize, entry: Entry) {
        let (index, tag) = self.locate(key);
        let bucket = &mut self.buckets[index];
        if bucket.game != self.game {
            *bucket = Bucket { game: self.game, ..Bucket::zeroed() };
        }
        let mut best_move = entry.best_move.map_or(0, pack_move);
        let place = match bucket.find(tag) {
            Some(same) => {
                let old = bucket.entries[same];
                let is_much_deeper = i32::from(old.depth) > entry.depth + 3;
                if is_much_deeper
                    && old.age_and_bound >> 2 == self.age
                    && entry.bound != Bound::Exact
                {
                    return;
                }
                if best_move == 0 {
                    best_move = old.best_move;
                }
                same
            }
            None => bucket.least_valuable(self.age),
        };
        bucket.tags[place] = tag;
        bucket.entries[place] = Packed {
            best_move,
            score: entry.score.delayed(-(ply as i32)).raw(),
            depth: entry.depth as u8,
            age_and_bound: self.age << 2 | entry.bound as u8,
        };
    }
}

impl Bucket {
    #[inline(always)]
    fn find(&self, tag: u32) -> Option<usize> {
        let matches = (0..ENTRIES_PER_BUCKET).map(|at| u32::from(self.tags[at] == tag) << at);
        let first = matches.fold(0, |all, one| all | one).trailing_zeros() as usize;
        (first < ENTRIES_PER_BUCKET).then_some(first)
    }

    /// An empty entry, or else the shallowest, where each search since its own costs four plies.
    #[inline(always)]
    fn least_valuable(&self, age: u8) -> usize {
        let mut least_with_index = usize::MAX;
        for (at, entry) in self.entries.iter().enumerate() {
            let searches_ago = age.wrapping_sub(entry.age_and_bound >> 2) % AGES;
            let worth = usize::from(entry.depth) + 4 * usize::from(AGES - searches_ago);
            let worth = if self.tags[at] == 0 { 0 } else { worth };
            least_with_index = least_with_index.min(worth << 3 | at);
        }
        least_with_index & 7
    }
}

/// No move goes from a1 to a1, so 0 is free to mean none.
#[inline(always)]
pub(super) fn pack_move(mv: Move) -> u16 {
    mv.from as u16 | (mv.to as u16) << 6 | mv.promotion.map_or(0, |piece| piece as u16) << 12
}

#[inline(always)]
pub(super) fn unpack_move(bits: u16) -> Option<Move> {
    let bits = usize::from(bits);
    let promotion = if bits >> 12 == 0 { None } else { Piece::try_index(bits >> 12) };
    let mv = Move { from: Square::index(bits & 63), to: Square::index(bits >> 6 & 63), promotion };
    (bits != 0).then_some(mv)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_comes_back_with_its_mate_moved_until_the_next_game() {
        let entry = Entry {
            best_move: "b7a8n".parse().ok(),
            score: -Score::mated_at(7),
            bound: Bound::AtLeast,
            depth: 9,
        };
        let mut table = Table::new(4096);
        table.store(0xdead_beef_0000_0002, 4, entry);
        let found = table.probe(0xdead_beef_0000_0002, 2);
        assert_eq!(found, Some(Entry { score: -Score::mated_at(5), ..entry }));
        assert_eq!(table.probe(0xdead_beef_0000_0004, 2), None);
        table.clear();
        assert_eq!(table.probe(0xdead_beef_0000_0002, 2), None);
    }
}
