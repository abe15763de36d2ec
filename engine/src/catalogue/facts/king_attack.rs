use cozy_chess::{get_bishop_moves, get_king_moves, get_knight_moves, get_rook_moves};

use super::SideFacts;
use crate::chess::BitBoard;
use crate::chess::geometry::king_zone;

/// One side's attack on the enemy king. It is worked out only if that side can attack.
#[derive(Clone, Copy, Default)]
pub(in crate::catalogue) struct KingAttack {
    /// The nine squares around that king.
    pub(in crate::catalogue) zone: BitBoard,
    /// Squares that are attacked, and defended by the king or queen alone if at all.
    pub(in crate::catalogue) weak: BitBoard,
    /// Squares that are not defended, or are weak and attacked twice.
    pub(in crate::catalogue) safe: BitBoard,
    /// For knights, bishops, rooks and queens, the squares that they can reach and give check from.
    pub(in crate::catalogue) checks: [BitBoard; 4],
}

impl KingAttack {
    #[inline(always)]
    pub(super) fn of(own: &SideFacts, enemy: &SideFacts) -> Self {
        let (occupied, by, defence) = (own.occupied | enemy.occupied, &own.attacks, &enemy.attacks);
        let diagonals = get_bishop_moves(enemy.king, occupied) - own.occupied;
        let lines = get_rook_moves(enemy.king, occupied) - own.occupied;
        let leaps = get_knight_moves(enemy.king) - own.occupied;
        let weak =
            (by.all - defence.twice) & (!defence.all | get_king_moves(enemy.king) | defence.queens);
        Self {
            zone: king_zone(enemy.king),
            weak,
            safe: !defence.all | weak & by.twice,
            checks: [
                leaps & by.knights,
                diagonals & by.bishops,
                lines & by.rooks,
                (diagonals | lines) & by.queens,
            ],
        }
    }
}
