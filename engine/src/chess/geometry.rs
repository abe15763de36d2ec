//! Directions, spans and distances on the board.

use cozy_chess::{get_bishop_moves, get_rook_moves};

use super::{BitBoard, Color, File, Rank, Square};

/// d4, e4, d5 and e5.
pub(crate) const CENTRE: BitBoard = BitBoard(0x0000_0018_1800_0000);
/// The square from c3 to f6.
pub(crate) const WIDE_CENTRE: BitBoard = BitBoard(0x0000_3c3c_3c3c_0000);

/// Files a to d.
pub(crate) const QUEENSIDE: BitBoard = BitBoard(0x0f0f_0f0f_0f0f_0f0f);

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
    /// The squares, in fewer instructions than a bitboard's own iterator takes.
    fn squares(self) -> impl Iterator<Item = Square>;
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
        let mut bits = self.0;
        for shift in [32, 16, 8] {
            bits |= bits.rotate_left(shift);
        }
        Self(bits)
    }

    #[inline(always)]
    fn file_count(self) -> u32 {
        self.files().len() / 8
    }

    #[inline(always)]
    fn squares(self) -> impl Iterator<Item = Square> {
        Squares(self.0)
    }
}

struct Squares(u64);

impl Iterator for Squares {
    type Item = Square;

    #[inline(always)]
    fn next(&mut self) -> Option<Square> {
        let first = std::num::NonZero::new(self.0)?.trailing_zeros();
        self.0 &= self.0 - 1;
        Some(Square::index(first as usize))
    }
}

#[inline(always)]
pub(crate) fn queen_attacks(from: Square, occupied: BitBoard) -> BitBoard {
    get_bishop_moves(from, occupied) | get_rook_moves(from, occupied)
}

/// The d- and e-pawns' squares at the start.
#[inline(always)]
pub(crate) fn centre_pawn_homes(side: Color) -> BitBoard {
    (File::D.bitboard() | File::E.bitboard()) & Rank::Second.relative_to(side).bitboard()
}

/// The ranks from `first` to `last`, counted from 1 at `side`'s edge.
#[inline(always)]
pub(crate) fn ranks(side: Color, first: u32, last: u32) -> BitBoard {
    let for_white = BitBoard(u64::MAX << (8 * (first - 1)) & u64::MAX >> (8 * (8 - last)));
    if side == Color::White { for_white } else { for_white.flip_ranks() }
}

/// The three files of a king's zone.
#[inline(always)]
pub(crate) fn files_at(king: Square) -> BitBoard {
    const FIRST_FILES: [u8; 8] = [0, 0, 1, 2, 3, 4, 5, 5];
    BitBoard(0x0707_0707_0707_0707 << FIRST_FILES[king.file() as usize])
}

/// The nine squares around a king, moved inward where the edge would cut them off.
#[inline(always)]
pub(crate) fn king_zone(king: Square) -> BitBoard {
    static ZONES: [u64; 64] = {
        const fn first_line(line: usize) -> usize {
            if line > 6 { 5 } else { line.saturating_sub(1) }
        }
        let (mut zones, mut square) = ([0; 64], 0);
        while square < 64 {
            zones[square] = 0x07_0707 << (8 * first_line(square / 8) + first_line(square % 8));
            square += 1;
        }
        zones
    };
    BitBoard(ZONES[king as usize])
}

/// Where the king and the rook end, when the one on `king` castles with the one on `rook`.
#[inline(always)]
pub(crate) fn castling_ends(king: Square, rook: Square) -> [Square; 2] {
    let files = if rook > king { [File::G, File::F] } else { [File::C, File::D] };
    [Square::new(files[0], king.rank()), Square::new(files[1], king.rank())]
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
