//! What several terms need to know. Each fact is worked out once, and only if a term needs it.

mod attacks;
mod siege;
mod structure;
mod trouble;
mod xrays;

use std::ops::{Deref, Index, IndexMut};

pub(super) use attacks::Attacks;
pub(super) use siege::Siege;
pub(super) use structure::Structure;
pub(super) use xrays::Xrays;

use crate::board::Board;
use crate::chess::geometry::Geometry;
use crate::chess::{BitBoard, Color, Piece, Square};

bitflags::bitflags! {
    /// The facts that a term reads. Each includes those that it is built on.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Needs: u8 {
        /// Where the men stand.
        const MEN = 0;
        /// [`Structure`].
        const STRUCTURE = 1;
        /// Nothing but the pawns and their structure, so the pawn table can keep the score.
        const ONLY_PAWNS = 2 | Self::STRUCTURE.bits();
        /// Nothing but the pawns, their structure and the kings, which have a table too.
        const KINGS_AND_PAWNS = 32 | Self::STRUCTURE.bits();
        /// [`Attacks`].
        const ATTACKS = 4;
        /// [`Siege`].
        const SIEGE = 64 | Self::ATTACKS.bits();
        /// [`Xrays`].
        const XRAYS = 8 | Self::ATTACKS.bits();
        /// The count of hung, pinned and trapped men.
        const TROUBLE = 16 | Self::XRAYS.bits();
    }
}

/// Squares for each square, such as those that the piece on it attacks.
#[derive(Clone)]
pub(super) struct BySquare([BitBoard; Square::NUM]);

impl Default for BySquare {
    fn default() -> Self {
        Self([BitBoard::EMPTY; Square::NUM])
    }
}

impl Index<Square> for BySquare {
    type Output = BitBoard;
    #[inline(always)]
    fn index(&self, square: Square) -> &BitBoard {
        &self.0[square as usize]
    }
}

impl IndexMut<Square> for BySquare {
    #[inline(always)]
    fn index_mut(&mut self, square: Square) -> &mut BitBoard {
        &mut self.0[square as usize]
    }
}

/// The facts of both sides. They are written over from one position to the next, never cleared.
#[derive(Clone, Default)]
pub(crate) struct Facts([Known; 2]);

/// What is known of one side.
#[derive(Clone)]
pub(crate) struct Known {
    pub(super) men: BitBoard,
    pub(super) pawns: BitBoard,
    pub(super) knights: BitBoard,
    pub(super) bishops: BitBoard,
    pub(super) rooks: BitBoard,
    pub(super) queens: BitBoard,
    pub(super) king: Square,
    pub(super) structure: Structure,
    pub(super) attacks: Attacks,
    pub(super) siege: Siege,
    pub(super) xrays: Xrays,
    /// Its hung, pinned and trapped men.
    pub(super) trouble: u32,
}

impl Default for Known {
    fn default() -> Self {
        let [men, pawns, knights, bishops, rooks, queens] = [BitBoard::EMPTY; 6];
        let (structure, attacks, siege, xrays, trouble) = Default::default();
        Self {
            men,
            pawns,
            knights,
            bishops,
            rooks,
            queens,
            king: Square::A1,
            structure,
            attacks,
            siege,
            xrays,
            trouble,
        }
    }
}

impl Known {
    /// Whether it has the force to endanger a king: a queen, or three pieces.
    #[inline(always)]
    pub(super) fn can_attack(&self) -> bool {
        !self.queens.is_empty() | ((self.men ^ self.pawns).len() > 3)
    }

    #[inline(always)]
    fn place_men(&mut self, board: &Board, side: Color) {
        let men = |kind| board.colored_pieces(side, kind);
        (self.men, self.king) = (board.colors(side), board.king(side));
        (self.pawns, self.knights, self.bishops) =
            (men(Piece::Pawn), men(Piece::Knight), men(Piece::Bishop));
        (self.rooks, self.queens, self.trouble) = (men(Piece::Rook), men(Piece::Queen), 0);
    }
}

impl Facts {
    /// Works out all that `needs` names.
    #[inline(always)]
    pub(crate) fn gather(&mut self, board: &Board, needs: Needs) {
        let [white, black] = &mut self.0;
        white.place_men(board, Color::White);
        black.place_men(board, Color::Black);
        if needs.contains(Needs::STRUCTURE) {
            white.structure = Structure::of(board, Color::White);
            black.structure = Structure::of(board, Color::Black);
        }
        if needs.contains(Needs::ATTACKS) {
            white.attacks.gather(board, Color::White);
            black.attacks.gather(board, Color::Black);
        }
        if needs.contains(Needs::SIEGE) && white.can_attack() {
            white.siege = Siege::of(white, black);
        }
        if needs.contains(Needs::SIEGE) && black.can_attack() {
            black.siege = Siege::of(black, white);
        }
        if needs.contains(Needs::XRAYS) {
            white.xrays.gather(board, Color::White, [&white.attacks, &black.attacks]);
            black.xrays.gather(board, Color::Black, [&white.attacks, &black.attacks]);
        }
        if needs.contains(Needs::TROUBLE) {
            let [white, black] = &self.armies(board);
            [self.0[0].trouble, self.0[1].trouble] =
                [trouble::count(white, black), trouble::count(black, white)];
        }
    }

    #[inline(always)]
    pub(crate) fn trouble(&self, side: Color) -> u32 {
        self.0[side as usize].trouble
    }

    /// White's army and Black's.
    #[inline(always)]
    pub(crate) fn armies<'a>(&'a self, board: &'a Board) -> [Army<'a>; 2] {
        let [white, black] = &self.0;
        [
            Army { board, side: Color::White, known: white },
            Army { board, side: Color::Black, known: black },
        ]
    }
}

/// One side, as terms see it. `side` is kept out of what is stored, so that it is a constant to the
/// compiler.
pub(crate) struct Army<'a> {
    pub(super) board: &'a Board,
    pub(super) side: Color,
    known: &'a Known,
}

impl Deref for Army<'_> {
    type Target = Known;
    #[inline(always)]
    fn deref(&self) -> &Known {
        self.known
    }
}

impl Army<'_> {
    /// The squares that each of its `pieces` attacks and none of its men stands on, summed.
    #[inline(always)]
    pub(super) fn moves_of(&self, pieces: BitBoard) -> u32 {
        let mut moves = 0;
        for piece in pieces.squares() {
            moves += (self.attacks.from[piece] - self.men).len();
        }
        moves
    }

    /// Its pawns that have an enemy pawn in front of them.
    #[inline(always)]
    pub(super) fn rammed_pawns(&self, enemy: &Self) -> BitBoard {
        self.pawns & enemy.pawns.forward(enemy.side)
    }

    /// The squares of the colours that its bishops stand on.
    #[inline(always)]
    pub(super) fn bishop_colours(&self) -> BitBoard {
        let if_used = |colour: BitBoard| colour.0 * u64::from(!self.bishops.is_disjoint(colour));
        BitBoard(if_used(BitBoard::DARK_SQUARES) | if_used(BitBoard::LIGHT_SQUARES))
    }

    /// The squares that it holds firmly: by a pawn, or by two men against at most one.
    #[inline(always)]
    pub(super) fn strongholds(&self, enemy: &Self) -> BitBoard {
        self.attacks.pawns | (self.attacks.twice - enemy.attacks.twice)
    }

    #[inline(always)]
    pub(super) fn minors(&self) -> BitBoard {
        self.knights | self.bishops
    }

    /// Its knights, bishops, rooks and queens.
    #[inline(always)]
    pub(super) fn pieces(&self) -> BitBoard {
        self.knights | self.bishops | self.rooks | self.queens
    }
}
