//! Which reversible move changes a key in a given way: Marcel van Kervinck's cuckoo table.

use cozy_chess::{
    get_between_rays, get_bishop_rays, get_king_moves, get_knight_moves, get_rook_rays,
};

use super::{Board, key};
use crate::chess::{BitBoard, Color, Piece, Square};

/// There are 3,668 such moves, if a move and its reverse count as one.
const SLOTS: usize = 8192;

#[derive(Clone, Copy)]
struct Slot {
    /// The top of the change in the key, or 0.
    check: u32,
    ends: [Square; 2],
}

const fn places(change: u32) -> [usize; 2] {
    [change as usize % SLOTS, (change >> 16) as usize % SLOTS]
}

const fn check(change: u64) -> u32 {
    (change >> 32) as u32
}

const fn reach(kind: Piece, from: Square) -> BitBoard {
    match kind {
        Piece::Pawn => BitBoard::EMPTY,
        Piece::Knight => get_knight_moves(from),
        Piece::Bishop => get_bishop_rays(from),
        Piece::Rook => get_rook_rays(from),
        Piece::Queen => BitBoard(get_bishop_rays(from).0 | get_rook_rays(from).0),
        Piece::King => get_king_moves(from),
    }
}

static TABLE: [Slot; SLOTS] = {
    let (mut table, mut index) = ([Slot { check: 0, ends: [Square::A1; 2] }; SLOTS], 0);
    while index < Color::NUM * Piece::NUM * Square::NUM {
        let (side, kind) = (Color::ALL[index / 64 % 2], index / 128);
        let from = Square::ALL[index % 64];
        let mut targets = reach(Piece::ALL[kind], from).0 & u64::MAX << from as u32;
        while targets != 0 {
            let to = Square::ALL[targets.trailing_zeros() as usize];
            let change = key::of_piece(side, kind, from) ^ key::of_piece(side, kind, to);
            let mut slot = Slot { check: check(change ^ key::BLACK_TO_MOVE), ends: [from, to] };
            let mut place = places(slot.check)[0];
            while slot.check != 0 {
                std::mem::swap(&mut table[place], &mut slot);
                place ^= places(slot.check)[0] ^ places(slot.check)[1];
            }
            targets &= targets - 1;
        }
        index += 1;
    }
    table
};

impl Board {
    /// Whether one reversible move of the side to move leads to the position that has the `earlier`
    /// key. Pins and checks are ignored.
    #[inline(always)]
    pub(crate) fn is_one_move_from(&self, earlier: u64) -> bool {
        let wanted = check(self.key ^ earlier);
        places(wanted).into_iter().any(|place| {
            let Slot { check, ends: [a, b] } = TABLE[place];
            check == wanted
                && get_between_rays(a, b).is_disjoint(self.occupied())
                && !self.colors(self.side).is_disjoint(a.bitboard() | b.bitboard())
        })
    }
}
