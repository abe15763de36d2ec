//! What several terms need to know. Each fact is worked out once, and only if a term needs it.

mod attacks;
mod structure;
mod trouble;
mod xrays;

use std::ops::{Index, IndexMut};

pub(super) use attacks::Attacks;
pub(super) use structure::Structure;
pub(super) use xrays::Xrays;

use crate::chess::{BitBoard, Color, Piece, Position, Square};

bitflags::bitflags! {
    /// The facts that a term reads. Each includes those that it is built on.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(super) struct Needs: u8 {
        /// Where the men stand.
        const MEN = 0;
        /// [`Structure`].
        const STRUCTURE = 1;
        /// Nothing but the pawns and their structure, so the pawn table can keep the score.
        const ONLY_PAWNS = 2 | Self::STRUCTURE.bits();
        /// [`Attacks`].
        const ATTACKS = 4;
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
pub(super) struct Facts {
    structure: [Structure; 2],
    attacks: [Attacks; 2],
    xrays: [Xrays; 2],
    pub(super) trouble: [u32; 2],
}

impl Facts {
    /// Works out all that `needs` names.
    #[inline(always)]
    pub(super) fn gather(&mut self, position: &Position, needs: Needs) {
        if needs.contains(Needs::STRUCTURE) {
            self.structure =
                [Structure::of(position, Color::White), Structure::of(position, Color::Black)];
        }
        if needs.contains(Needs::ATTACKS) {
            self.attacks[0].gather(position, Color::White);
            self.attacks[1].gather(position, Color::Black);
        }
        if needs.contains(Needs::XRAYS) {
            self.xrays[0].gather(position, Color::White, &self.attacks);
            self.xrays[1].gather(position, Color::Black, &self.attacks);
        }
        if needs.contains(Needs::TROUBLE) {
            let [white, black] = &self.armies(position);
            self.trouble = [trouble::count(white, black), trouble::count(black, white)];
        }
    }

    /// White's army and Black's.
    #[inline(always)]
    pub(super) fn armies<'a>(&'a self, position: &'a Position) -> [Army<'a>; 2] {
        [self.army(position, Color::White), self.army(position, Color::Black)]
    }

    #[inline(always)]
    fn army<'a>(&'a self, position: &'a Position, side: Color) -> Army<'a> {
        let men = |kind| position.board().colored_pieces(side, kind);
        Army {
            position,
            side,
            men: position.board().colors(side),
            pawns: men(Piece::Pawn),
            knights: men(Piece::Knight),
            bishops: men(Piece::Bishop),
            rooks: men(Piece::Rook),
            queens: men(Piece::Queen),
            king: position.board().king(side),
            structure: &self.structure[side as usize],
            attacks: &self.attacks[side as usize],
            xrays: &self.xrays[side as usize],
            trouble: self.trouble[side as usize],
        }
    }
}

/// One side, as terms see it.
pub(super) struct Army<'a> {
    pub(super) position: &'a Position,
    pub(super) side: Color,
    pub(super) men: BitBoard,
    pub(super) pawns: BitBoard,
    pub(super) knights: BitBoard,
    pub(super) bishops: BitBoard,
    pub(super) rooks: BitBoard,
    pub(super) queens: BitBoard,
    pub(super) king: Square,
    pub(super) structure: &'a Structure,
    pub(super) attacks: &'a Attacks,
    pub(super) xrays: &'a Xrays,
    /// Its hung, pinned and trapped men.
    pub(super) trouble: u32,
}

impl Army<'_> {
    /// The squares that each of its `pieces` attacks and none of its men stands on, summed.
    #[inline(always)]
    pub(super) fn moves_of(&self, pieces: BitBoard) -> u32 {
        let mut moves = 0;
        for piece in pieces {
            moves += (self.attacks.from[piece] - self.men).len();
        }
        moves
    }

    /// Its knights, bishops, rooks and queens.
    #[inline(always)]
    pub(super) fn pieces(&self) -> BitBoard {
        self.knights | self.bishops | self.rooks | self.queens
    }
}
