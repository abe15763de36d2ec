//! What several terms need to know. Each fact is worked out once, and only if a term needs it.

mod attacks;
mod king_attack;
mod structure;
mod threatened;
mod xrays;

use std::ops::{Deref, Index, IndexMut};

pub(super) use attacks::Attacks;
pub(super) use king_attack::KingAttack;
pub(super) use structure::Structure;
pub(crate) use structure::Structures;
pub(super) use xrays::Xrays;

use crate::board::Board;
use crate::chess::geometry::Geometry;
use crate::chess::{BitBoard, Color, Piece, Square};

bitflags::bitflags! {
    /// The facts that a term reads. Each includes those that it is built on.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Needs: u8 {
        /// Where the pieces and pawns stand.
        const PLACEMENT = 0;
        /// Nothing but how many there are, and the bishops' colours, so the material table can keep the score.
        const ONLY_MATERIAL = 128;
        /// [`Structure`].
        const STRUCTURE = 1;
        /// Nothing but the pawns and their structure, so the pawn table can keep the score.
        const ONLY_PAWNS = 2 | Self::STRUCTURE.bits();
        /// Nothing but the pawns, their structure and the kings, which have a table too.
        const KINGS_AND_PAWNS = 32 | Self::STRUCTURE.bits();
        /// [`Attacks`].
        const ATTACKS = 4;
        /// [`KingAttack`].
        const KING_ATTACK = 64 | Self::ATTACKS.bits();
        /// [`Xrays`].
        const XRAYS = 8 | Self::ATTACKS.bits();
        /// The count of hanging, pinned and trapped pieces.
        const THREATENED = 16 | Self::XRAYS.bits();
    }
}

impl Needs {
    /// Whether a table keeps the score of a term that needs no more.
    pub(super) const fn is_cached(self) -> bool {
        self.contains(Self::ONLY_MATERIAL)
            || self.contains(Self::ONLY_PAWNS)
            || self.contains(Self::KINGS_AND_PAWNS)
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
#[repr(transparent)]
pub(crate) struct Facts([SideFacts; 2]);

/// What is known of one side.
#[derive(Clone)]
pub(crate) struct SideFacts {
    pub(super) occupied: BitBoard,
    pub(super) pawns: BitBoard,
    pub(super) knights: BitBoard,
    pub(super) bishops: BitBoard,
    pub(super) rooks: BitBoard,
    pub(super) queens: BitBoard,
    pub(super) king: Square,
    pub(super) structure: Structure,
    pub(super) attacks: Attacks,
    pub(super) king_attack: KingAttack,
    pub(super) xrays: Xrays,
    /// How many of its pieces and pawns are hanging, pinned or trapped.
    pub(super) threatened: u32,
}

impl Default for SideFacts {
    fn default() -> Self {
        let [occupied, pawns, knights, bishops, rooks, queens] = [BitBoard::EMPTY; 6];
        let (structure, attacks, king_attack, xrays, threatened) = Default::default();
        Self {
            occupied,
            pawns,
            knights,
            bishops,
            rooks,
            queens,
            king: Square::A1,
            structure,
            attacks,
            king_attack,
            xrays,
            threatened,
        }
    }
}

impl SideFacts {
    /// Whether it has the force to endanger a king: a queen, or three pieces.
    #[inline(always)]
    pub(super) fn can_attack(&self) -> bool {
        !self.queens.is_empty() | ((self.occupied ^ self.pawns).len() > 3)
    }

    #[inline(always)]
    fn place_pieces(&mut self, board: &Board, side: Color) {
        let pieces = |kind| board.colored_pieces(side, kind);
        (self.occupied, self.king) = (board.colors(side), board.king(side));
        (self.pawns, self.knights, self.bishops) =
            (pieces(Piece::Pawn), pieces(Piece::Knight), pieces(Piece::Bishop));
        (self.rooks, self.queens, self.threatened) = (pieces(Piece::Rook), pieces(Piece::Queen), 0);
    }
}

impl Facts {
    /// Works out all that `needs` names.
    #[inline(always)]
    pub(crate) fn gather(&mut self, board: &Board, needs: Needs) {
        let [white, black] = &mut self.0;
        white.place_pieces(board, Color::White);
        black.place_pieces(board, Color::Black);
        if needs.contains(Needs::STRUCTURE) {
            [white.structure, black.structure] = Structures::of(board).0;
        }
        if needs.contains(Needs::ATTACKS) {
            white.attacks.gather(board, Color::White);
            black.attacks.gather(board, Color::Black);
        }
        if needs.contains(Needs::KING_ATTACK) && white.can_attack() {
            white.king_attack = KingAttack::of(white, black);
        }
        if needs.contains(Needs::KING_ATTACK) && black.can_attack() {
            black.king_attack = KingAttack::of(black, white);
        }
        if needs.contains(Needs::XRAYS) {
            white.xrays.gather(board, Color::White, [&white.attacks, &black.attacks]);
            black.xrays.gather(board, Color::Black, [&white.attacks, &black.attacks]);
        }
        if needs.contains(Needs::THREATENED) {
            let [white, black] = &self.armies(board);
            [self.0[0].threatened, self.0[1].threatened] =
                [threatened::count(white, black), threatened::count(black, white)];
        }
    }

    #[inline(always)]
    pub(crate) fn can_attack(&self, side: Color) -> bool {
        self.0[side as usize].can_attack()
    }

    /// In place of gathering them.
    #[inline(always)]
    pub(crate) fn set_structures(&mut self, structures: &Structures) {
        self.0[0].structure = structures.0[0];
        self.0[1].structure = structures.0[1];
    }

    #[inline(always)]
    pub(crate) fn threatened(&self, side: Color) -> u32 {
        self.0[side as usize].threatened
    }

    /// White's army and Black's.
    #[inline(always)]
    pub(crate) fn armies<'a>(&'a self, board: &'a Board) -> [Army<'a>; 2] {
        let [white, black] = &self.0;
        [
            Army { board, side: Color::White, facts: white },
            Army { board, side: Color::Black, facts: black },
        ]
    }
}

/// One side, as terms see it. `side` is kept out of what is stored, so that it is a constant to the
/// compiler.
pub(crate) struct Army<'a> {
    pub(super) board: &'a Board,
    pub(super) side: Color,
    facts: &'a SideFacts,
}

impl Deref for Army<'_> {
    type Target = SideFacts;
    #[inline(always)]
    fn deref(&self) -> &SideFacts {
        self.facts
    }
}

impl Army<'_> {
    /// The squares that each of its `pieces` attacks and it does not occupy, summed.
    #[inline(always)]
    pub(super) fn moves_of(&self, pieces: BitBoard) -> u32 {
        let mut moves = 0;
        for piece in pieces.squares() {
            moves += (self.attacks.from[piece] - self.occupied).len();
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

    /// The squares that it strongly protects: by a pawn, or by two attackers against at most one.
    #[inline(always)]
    pub(super) fn strongly_protected(&self, enemy: &Self) -> BitBoard {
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
