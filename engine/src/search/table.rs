//! The transposition table.
//!
//! Most nodes are near the leaves, and what they find is soon of no use. They have a small tier of
//! their own, which forgets freely. A byte of each of its tags is kept apart, where it stays in the
//! CPU's cache, so most misses wait for no memory. Only deeper nodes do, and choose what to replace.

use bytemuck::{Pod, Zeroable};

use super::entry::{AGES, Entry, Packed};
use super::pages::Pages;
use crate::board::{Board, BoardMove};
use crate::chess::BitBoard;
use crate::cpu::prefetch;

/// The near tier has this much, unless that is over half of the table or under a 64th.
const NEAR_BYTES: u64 = 1 << 20;
/// The least depth that goes in the far tier too.
const FAR_DEPTH: i32 = 3;
const ENTRIES_PER_BUCKET: usize = 5;

/// Where a position's entry is. The bucket depends only on the squares that each side holds, which
/// are known before a move is made, so its cache line can be prefetched that much sooner.
#[derive(Clone, Copy)]
pub(super) struct Address {
    hash: u32,
    /// Half of the position's key, with the last bit set so that none is 0.
    tag: u32,
}

impl Address {
    #[inline(always)]
    pub(super) fn of(board: &Board) -> Self {
        let side = board.side_to_move();
        Self { hash: hash(board.colors(side), board.colors(!side)), tag: board.key() as u32 | 1 }
    }
}

#[inline(always)]
fn hash(movers: BitBoard, waiters: BitBoard) -> u32 {
    // Multiplying carries a bit only upward, so the halves of the product are folded.
    let spread = |pieces: BitBoard, odd: u64| {
        let product = u128::from(pieces.0) * u128::from(odd);
        (product >> 64) as u64 ^ product as u64
    };
    ((spread(movers, 0x9e37_79b9_7f4a_7c15) ^ spread(waiters, 0xd1b5_4a32_d192_ed03)) >> 32) as u32
}

/// A place in the near tier. One from another game counts as empty, which makes clearing free.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(16))]
struct Slot {
    game: u32,
    tag: u32,
    entry: Packed,
}

/// A cache line of the far tier.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Bucket {
    game: u32,
    tags: [u32; ENTRIES_PER_BUCKET],
    entries: [Packed; ENTRIES_PER_BUCKET],
}

pub(super) struct Table {
    near: Pages<Slot>,
    /// For each of those, the [`mark`] of its tag.
    marks: Pages<u8>,
    far: Pages<Bucket>,
    game: u32,
    age: u8,
}

impl Table {
    pub(super) fn new(bytes: u64) -> Self {
        let near = NEAR_BYTES.clamp(bytes / 64, bytes / 2);
        let (near, far) = (Pages::<Slot>::of_bytes(near), Pages::of_bytes(bytes - near));
        Self { marks: Pages::of_bytes(near.len() as u64), near, far, game: 0, age: 0 }
    }

    pub(super) fn clear(&mut self) {
        (self.game, self.age) = (self.game.wrapping_add(1), 0);
        if self.game == 0 {
            self.near.fill(Slot::zeroed());
            self.far.fill(Bucket::zeroed());
        }
    }

    pub(super) fn start_search(&mut self) {
        self.age = (self.age + 1) % AGES;
    }

    /// Prefetches what a search of `depth` plies will probe after `mv`, which may be null. For
    /// castling and en passant it is the wrong place, which costs only time.
    #[inline(always)]
    pub(super) fn prefetch_after(&self, board: &Board, mv: BoardMove, depth: i32) {
        let side = board.side_to_move();
        let moved = board.colors(side) ^ mv.from().bitboard() ^ mv.to().bitboard();
        let hash = hash(board.colors(!side) - moved, moved);
        prefetch(self.marks.at(hash));
        prefetch(self.near.at(hash));
        if depth >= FAR_DEPTH {
            prefetch(self.far.at(hash));
        }
    }

    /// The entry for a search of `depth` plies at `ply` plies from the root.
    #[inline(always)]
    pub(super) fn probe(
        &self,
        Address { hash, tag }: Address,
        ply: usize,
        depth: i32,
    ) -> Option<Entry> {
        let mut found = self.is_near(hash, tag).then(|| self.near.at(hash).entry);
        if depth >= FAR_DEPTH && found.is_none_or(|near| near.depth() < depth) {
            let bucket = self.far.at(hash);
            let place = bucket.find(tag).filter(|_| bucket.game == self.game);
            found = place.map(|place| bucket.entries[place]).or(found);
        }
        Some(found?.unpack(ply))
    }

    #[inline(always)]
    pub(super) fn store(&mut self, Address { hash, tag }: Address, ply: usize, entry: Entry) {
        let (game, entry) = (self.game, Packed::new(entry, ply, self.age));
        let (is_near, slot) = (self.is_near(hash, tag), self.near.at_mut(hash));
        if is_near {
            slot.entry.update(entry);
        } else {
            *slot = Slot { game, tag, entry };
            *self.marks.at_mut(hash) = mark(tag);
        }
        if entry.depth() >= FAR_DEPTH {
            self.far.at_mut(hash).store(game, tag, slot.entry);
        }
    }

    /// Whether the near tier has this position.
    #[inline(always)]
    fn is_near(&self, hash: u32, tag: u32) -> bool {
        let slot = self.near.at(hash);
        *self.marks.at(hash) == mark(tag) && (slot.tag == tag) & (slot.game == self.game)
    }
}

#[inline(always)]
fn mark(tag: u32) -> u8 {
    (tag >> 24) as u8
}

impl Bucket {
    #[inline(always)]
    fn find(&self, tag: u32) -> Option<usize> {
        self.tags.iter().position(|&stored| stored == tag)
    }

    fn store(&mut self, game: u32, tag: u32, entry: Packed) {
        if self.game != game {
            *self = Self { game, ..Self::zeroed() };
        }
        if let Some(same) = self.find(tag) {
            return self.entries[same].update(entry);
        }
        // An empty entry goes first, or else the shallowest, where each search since costs four
        // plies.
        let worth = |&at: &usize| {
            let searches_ago = entry.age().wrapping_sub(self.entries[at].age()) % AGES;
            (self.tags[at] != 0, self.entries[at].depth() - 4 * i32::from(searches_ago))
        };
        let place = (0..ENTRIES_PER_BUCKET).min_by_key(worth).unwrap_or_default();
        (self.tags[place], self.entries[place]) = (tag, entry);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::score::Score;
    use crate::search::entry::{Bound, Evaluation};

    #[test]
    fn an_entry_comes_back_with_its_mate_moved_until_the_next_game() {
        let entry = Entry {
            packed_move: 0x1e31,
            score: -Score::mated_at(7),
            bound: Bound::Lower,
            depth: 9,
            evaluation: Evaluation { score: Score::from_centipawns(-40), is_threatened: true },
            was_pv: true,
        };
        for bytes in [4096, 4 << 20] {
            let mut table = Table::new(bytes);
            let [here, there] = [2, 4].map(|tag| Address { hash: 0xdead_beef, tag });
            table.store(here, 4, entry);
            let found = table.probe(here, 2, 9);
            assert_eq!(found, Some(Entry { score: -Score::mated_at(5), ..entry }));
            assert_eq!(table.probe(there, 2, 9), None);
            table.clear();
            assert_eq!(table.probe(here, 2, 9), None);
        }
    }
}
