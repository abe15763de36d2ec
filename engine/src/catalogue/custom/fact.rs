//! What a custom term can read of a position.

use crate::catalogue::facts::{Army, Needs};
use crate::chess::geometry::king_zone;
use crate::chess::{BitBoard, Color};

macro_rules! facts {
    (|$army:ident| $($(#[$doc:meta])* $name:ident, $needs:ident, $most:literal: $value:expr;)*) => {
        /// Some squares of one side.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(super) enum Fact {
            $($(#[$doc])* $name,)*
        }

        const FACTS: usize = [$(Fact::$name),*].len();

        impl Fact {
            pub(super) fn needs(self) -> Needs {
                [$(Needs::$needs),*][self as usize]
            }

            /// The most squares that it has in any valid position.
            pub(super) fn most_squares(self) -> i64 {
                [$($most),*][self as usize]
            }
        }

        #[inline(always)]
        fn of_side($army: &Army<'_>) -> [BitBoard; FACTS] {
            [$($value),*]
        }
    };
}

facts! {
    |army|
    Occupied, PLACEMENT, 16: army.occupied;
    Pawns, PLACEMENT, 8: army.pawns;
    Knights, PLACEMENT, 15: army.knights;
    Bishops, PLACEMENT, 15: army.bishops;
    Rooks, PLACEMENT, 15: army.rooks;
    Queens, PLACEMENT, 15: army.queens;
    King, PLACEMENT, 1: army.king.bitboard();
    KingZone, PLACEMENT, 9: king_zone(army.king);
    CastlingRooks, PLACEMENT, 2: army.board.castling_rooks(army.side);
    /// Every square if it is to move, and else none.
    Turn, PLACEMENT, 64: BitBoard(u64::from(army.board.side_to_move() == army.side).wrapping_neg());
    Passed, STRUCTURE, 8: army.structure.passed;
    Backward, STRUCTURE, 8: army.structure.backward;
    KnightAttacks, ATTACKS, 64: army.attacks.knights;
    BishopAttacks, ATTACKS, 64: army.attacks.bishops;
    RookAttacks, ATTACKS, 64: army.attacks.rooks;
    QueenAttacks, ATTACKS, 64: army.attacks.queens;
    Attacks, ATTACKS, 64: army.attacks.all;
    DoubleAttacks, ATTACKS, 64: army.attacks.twice;
}

/// Every fact of both sides. Copying them all is quicker than choosing. One that was not needed is
/// stale.
#[repr(transparent)]
pub(super) struct Inputs([[BitBoard; FACTS]; 2]);

impl Inputs {
    #[inline(always)]
    pub(super) fn of([white, black]: &[Army<'_>; 2]) -> Self {
        Self([of_side(white), of_side(black)])
    }

    #[inline(always)]
    pub(super) fn get(&self, fact: Fact, side: Color) -> u64 {
        self.0[side as usize][fact as usize].0
    }

    /// Where [`get`](Self::get) reads, in bytes.
    pub(super) fn offset(fact: Fact, side: Color) -> usize {
        (side as usize * FACTS + fact as usize) * size_of::<BitBoard>()
    }
}
