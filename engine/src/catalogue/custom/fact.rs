//! What a custom term can read of a position.

use std::mem::offset_of;

use crate::catalogue::facts::{Army, Needs, SideFacts};
use crate::chess::geometry::king_zone;
use crate::chess::{BitBoard, Color};

macro_rules! facts {
    (
        stored { $($name:ident, $needs:ident, $most:literal: $($field:ident).+;)* }
        derived |$army:ident| { $($(#[$doc:meta])* $derived:ident, $derived_most:literal: $value:expr;)* }
    ) => {
        /// Some squares of one side.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(super) enum Fact {
            $($(#[$doc])* $derived,)*
            $($name,)*
        }

        const DERIVED: usize = [$(Fact::$derived),*].len();

        impl Fact {
            pub(super) fn needs(self) -> Needs {
                match self {
                    $(Self::$name => Needs::$needs,)*
                    _ => Needs::PLACEMENT,
                }
            }

            /// The most squares that it has in any valid position.
            pub(super) fn most_squares(self) -> i64 {
                [$($derived_most,)* $($most),*][self as usize]
            }

            #[inline(always)]
            pub(super) fn of(self, $army: &Army<'_>) -> BitBoard {
                match self {
                    $(Self::$derived => $value,)*
                    $(Self::$name => $army.$($field).+,)*
                }
            }

            pub(super) fn address(self, side: Color) -> Address {
                let side = side as usize;
                match self {
                    $(Self::$name => Address::Stored(side * size_of::<SideFacts>() + offset_of!(SideFacts, $($field).+)),)*
                    _ => Address::Derived((side * DERIVED + self as usize) * size_of::<BitBoard>()),
                }
            }
        }

        impl Derived {
            #[inline(always)]
            pub(super) fn of([white, black]: &[Army<'_>; 2]) -> Self {
                Self([[$(Fact::$derived.of(white)),*], [$(Fact::$derived.of(black)),*]])
            }
        }
    };
}

facts! {
    stored {
        Occupied, PLACEMENT, 16: occupied;
        Pawns, PLACEMENT, 8: pawns;
        Knights, PLACEMENT, 15: knights;
        Bishops, PLACEMENT, 15: bishops;
        Rooks, PLACEMENT, 15: rooks;
        Queens, PLACEMENT, 15: queens;
        Passed, STRUCTURE, 8: structure.passed;
        Backward, STRUCTURE, 8: structure.backward;
        KnightAttacks, ATTACKS, 64: attacks.knights;
        BishopAttacks, ATTACKS, 64: attacks.bishops;
        RookAttacks, ATTACKS, 64: attacks.rooks;
        QueenAttacks, ATTACKS, 64: attacks.queens;
        Attacks, ATTACKS, 64: attacks.all;
        DoubleAttacks, ATTACKS, 64: attacks.twice;
    }
    derived |army| {
        King, 1: army.king.bitboard();
        KingZone, 9: king_zone(army.king);
        CastlingRooks, 2: army.board.castling_rooks(army.side);
        /// Every square if it is to move, and else none.
        Turn, 64: BitBoard(u64::from(army.board.side_to_move() == army.side).wrapping_neg());
    }
}

/// For both sides, the facts that are not stored as bitboards. To work them all out is quicker than to
/// choose.
#[repr(transparent)]
pub(super) struct Derived([[BitBoard; DERIVED]; 2]);

/// Where machine code finds a fact, in bytes.
pub(super) enum Address {
    /// From the start of the [`Facts`](crate::catalogue::Facts).
    Stored(usize),
    /// From the start of the [`Derived`] ones.
    Derived(usize),
}
