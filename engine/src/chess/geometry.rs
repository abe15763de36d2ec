//! Directions, spans and distances on the board.

use super::{BitBoard, Color, File, Rank, Square};

/// d4, e4, d5 and e5.
pub(crate) const CENTRE: BitBoard = BitBoard(0x0000_0018_1800_0000);
/// The square from c3 to f6.
pub(crate) const WIDE_CENTRE: BitBoard = BitBoard(0x0000_3c3c_3c3c_0000);

/// Moves whole sets of squares about. "Forward" and "ahead" are as `side`'s pawns move.
pub(crate) trait Geometry {
    /// One step forward.
    fn forward(self, side: Color) -> Self;
    /// One step toward the a-file.
    fn west(self) -> Self;
    /// One step toward the h-file.
    fn east(self) -> Self;
    /// One step to either side.
    fn beside(self) -> Self;
    /// All squares ahead on the same file.
    fn ahead(self, side: Color) -> Self;
    /// All squares of the same file.
    fn files(self) -> Self;
    /// How many files hold one of the squares.
    fn file_count(self) -> u32;
}

impl Geometry for BitBoard {
    #[inline(always)]
    fn forward(self, side: Color) -> Self {
        Self(if side == Color::White { self.0 << 8 } else { self.0 >> 8 })
    }

    #[inline(always)]
    fn west(self) -> Self {
        Self((self - File::A.bitboard()).0 >> 1)
    }

    #[inline(always)]
    fn east(self) -> Self {
        Self((self - File::H.bitboard()).0 << 1)
    }

    #[inline(always)]
    fn beside(self) -> Self {
        self.west() | self.east()
    }

    #[inline(always)]
    fn ahead(self, side: Color) -> Self {
        let mut span = self.forward(side).0;
        for bits in [8, 16, 32] {
            span |= if side == Color::White { span << bits } else { span >> bits };
        }
        Self(span)
    }

    #[inline(always)]
    fn files(self) -> Self {
        self | self.ahead(Color::White) | self.ahead(Color::Black)
    }

    #[inline(always)]
    fn file_count(self) -> u32 {
        self.files().len() / 8
    }
}

/// The d- and e-pawns' squares at the start.
#[inline(always)]
pub(crate) fn centre_pawn_homes(side: Color) -> BitBoard {
    (File::D.bitboard() | File::E.bitboard()) & Rank::Second.relative_to(side).bitboard()
}

/// The king steps from one square to another.
#[inline(always)]
pub(crate) fn distance(a: Square, b: Square) -> u32 {
    static DISTANCES: [[u8; 64]; 64] = distances(false);
    DISTANCES[a as usize][b as usize].into()
}

/// The files plus the ranks from one square to another.
#[inline(always)]
pub(crate) fn taxicab(a: Square, b: Square) -> u32 {
    static DISTANCES: [[u8; 64]; 64] = distances(true);
    DISTANCES[a as usize][b as usize].into()
}

const fn distances(is_taxicab: bool) -> [[u8; 64]; 64] {
    let mut table = [[0; 64]; 64];
    let mut pair = 0_usize;
    while pair < 64 * 64 {
        let (a, b) = (pair / 64, pair % 64);
        let (files, ranks) = ((a % 8).abs_diff(b % 8) as u8, (a / 8).abs_diff(b / 8) as u8);
        let longer = if files > ranks { files } else { ranks };
        table[a][b] = if is_taxicab { files + ranks } else { longer };
        pair += 1;
    }
    table
}

/// The squares at most two king steps from `square`.
#[inline(always)]
pub(crate) fn within_two(square: Square) -> BitBoard {
    static ZONES: [u64; 64] = {
        let (mut zones, steps) = ([0; 64], distances(false));
        let mut pair = 0;
        while pair < 64 * 64 {
            zones[pair / 64] |= ((steps[pair / 64][pair % 64] <= 2) as u64) << (pair % 64);
            pair += 1;
        }
        zones
    };
    BitBoard(ZONES[square as usize])
}
