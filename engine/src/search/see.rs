//! Static exchange evaluation (SEE): what a sequence of captures on one square wins.

use cozy_chess::{get_bishop_moves, get_rook_moves};

use super::ranking::MOST_MOVES;
use crate::board::{Board, BoardMove};
use crate::chess::geometry::Geometry;
use crate::chess::{BitBoard, Piece, Position, Square};
use crate::cpu::{compiled_for, on_best_cpu};

/// Fixed values, so that a set's weights do not change which captures it searches.
const SEE_VALUES: [i32; 8] = [100, 325, 325, 500, 975, 0, 0, 0];

/// What a capture or promotion wins before any reply.
#[inline(always)]
pub(super) fn gain(mv: BoardMove) -> i32 {
    SEE_VALUES[mv.victim()] + SEE_VALUES[mv.promotion()] - SEE_VALUES[Piece::Pawn as usize]
}

/// Whether `mv` wins at least `threshold` if both sides recapture cheapest first while it pays.
#[inline(always)]
pub(super) fn see_at_least(board: &Board, mv: BoardMove, threshold: i32) -> bool {
    let to = mv.to();
    // The mover's lead over the threshold, should the exchange stop now.
    let mut lead = gain(mv) - threshold;
    let mut at_stake = SEE_VALUES[mv.kind() | mv.promotion()];
    if lead < 0 || lead >= at_stake {
        return lead >= 0;
    }

    let diagonal = board.pieces(Piece::Bishop) | board.pieces(Piece::Queen);
    let straight = board.pieces(Piece::Rook) | board.pieces(Piece::Queen);
    let mut occupied = board.occupied() - mv.from().bitboard();
    let mut attackers = board.attackers(to, occupied) & occupied;
    let mover = board.side_to_move();
    let mut side = !mover;
    // `side` is behind, and must capture to catch up.
    loop {
        let own = attackers & board.colors(side);
        let Some((kind, from)) = cheapest(board, own) else { return side != mover };
        if kind == Piece::King {
            return (side == mover) == attackers.is_subset(own);
        }
        lead += if side == mover { at_stake } else { -at_stake };
        at_stake = SEE_VALUES[kind as usize];
        let is_safe_from_reply = if side == mover { lead >= at_stake } else { lead < -at_stake };
        if is_safe_from_reply {
            return side == mover;
        }
        occupied ^= from.bitboard();
        attackers |= get_bishop_moves(to, occupied) & diagonal;
        attackers |= get_rook_moves(to, occupied) & straight;
        attackers &= occupied;
        side = !side;
    }
}

#[inline(always)]
fn cheapest(board: &Board, pieces: BitBoard) -> Option<(Piece, Square)> {
    pieces.next_square()?;
    for &kind in &Piece::ALL {
        if let Some(square) = (pieces & board.pieces(kind)).next_square() {
            return Some((kind, square));
        }
    }
    None
}

/// Whether a static evaluation can be trusted here: the side to move is not in check, and has no
/// capture or promotion that wins material by SEE.
pub fn is_quiet(position: &Position) -> bool {
    !position.in_check()
        && on_best_cpu!(|cpu| compiled_for!(cpu, !has_winning_capture(&Board::from(position))))
}

#[inline(always)]
fn has_winning_capture(board: &Board) -> bool {
    let (enemy, mut moves, mut count) = (!board.side_to_move(), [BoardMove::NONE; MOST_MOVES], 0);
    let guarded = board.colored_pieces(enemy, Piece::Pawn).forward(enemy).beside();
    board.for_each_noisy(
        true,
        #[inline(always)]
        |mv| {
            // Most captures lose so much to a pawn that taking the pawn cannot make up for it.
            let at_best = gain(mv) - SEE_VALUES[mv.kind() | mv.promotion()] + SEE_VALUES[0];
            moves[count % MOST_MOVES] = mv;
            count += usize::from(!guarded.has(mv.to()) | (at_best > 0));
        },
    );
    for &mv in moves.iter().take(count) {
        if see_at_least(board, mv, 1) && board.is_safe(mv) {
            return true;
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exchanges_have_their_exact_value() {
        for (fen, mv, value) in [
            ("4k3/8/8/3q4/4P3/8/8/4K3 w - -", "e4d5", 975),
            ("4k3/8/2p5/3p4/8/8/8/3RK3 w - -", "d1d5", -400),
            ("3rk3/8/8/3p4/8/8/3R4/3RK3 w - -", "d2d5", 100),
            ("3rk3/3r4/8/3p4/8/8/3R4/3RK3 w - -", "d2d5", -400),
            ("4k3/8/2p5/3n4/8/4N3/8/3RK3 w - -", "e3d5", 100),
            ("4k3/3p4/8/8/8/8/8/3RK3 w - -", "d1d7", -400),
            ("4k3/3p4/8/8/8/7B/8/3RK3 w - -", "d1d7", 100),
            ("r3k3/1P6/8/8/8/8/8/4K3 w - -", "b7b8q", -100),
            ("4k3/8/8/3pP3/8/8/8/4K3 w - d6", "e5d6", 100),
        ] {
            let position: Position = fen.parse().unwrap();
            let (mv, position) = (position.parse_uci(mv).unwrap(), Board::from(&position));
            let mv = BoardMove::of(&position, mv);
            assert!(see_at_least(&position, mv, value), "{fen}");
            assert!(!see_at_least(&position, mv, value + 1), "{fen}");
        }
    }

    #[test]
    fn a_position_with_a_winning_capture_is_not_quiet() {
        let quiet = |fen: &str| is_quiet(&fen.parse().unwrap());
        assert!(!quiet("4k3/8/8/3q4/4P3/8/8/4K3 w - -"));
        assert!(!quiet("4k3/P7/8/8/8/8/8/4K3 w - -"));
        assert!(!quiet("4k3/4r3/8/8/8/8/8/4K3 w - -"));
        assert!(quiet("4k3/8/2p5/3p4/4P3/8/8/4K3 w - -"));
    }
}
