//! The order of quiet moves: by history, with escapes and safe checks early and moves into an attack late.

#[cfg(target_arch = "x86_64")]
mod avx512;

use super::history::{History, HistoryMove, PieceHistory};
use super::picker::OrderingHints;
use super::ranking::{Adder, Ranking};
use super::threats::Checks;
use crate::board::{Board, BoardMove};
use crate::chess::geometry::Geometry;
use crate::chess::{BitBoard, Piece, Square};
use crate::cpu::{Cpu, compiled_for};

/// What a quiet move gets for leaving the reach of a cheaper piece, by the kind that moves.
const ESCAPE: [i32; Piece::NUM] = [0, 8000, 8000, 12_000, 16_000, 0];
/// And for giving check from a square that is not attacked.
const SAFE_CHECK: i32 = 8000;

/// The quiet moves of one piece, and all that ranks them.
struct PieceMoves<'a> {
    /// Its move to a1.
    first: BoardMove,
    targets: BitBoard,
    history: PieceHistory<'a>,
    /// What all of them get.
    base: i32,
    /// Squares, and what a move to one of them gets.
    bonuses: [(BitBoard, i32); 2],
}

pub(super) fn rank_quiets(
    cpu: impl Cpu,
    ranking: &mut Ranking,
    board: &Board,
    history: &History,
    hints: &OrderingHints,
) {
    #[cfg(target_arch = "x86_64")]
    if let Some(cpu) = cpu.avx512() {
        return compiled_for!(
            cpu,
            rank_by(
                ranking,
                board,
                history,
                hints,
                #[inline(always)]
                |moves, adder| avx512::add(cpu, moves, adder)
            )
        );
    }
    compiled_for!(cpu, rank_by(ranking, board, history, hints, add_one_by_one))
}

/// Ranks only the checks that lose no material, of which most positions have none.
pub(super) fn rank_checks(
    cpu: impl Cpu,
    ranking: &mut Ranking,
    board: &Board,
    history: &History,
    hints: &OrderingHints,
) {
    compiled_for!(cpu, {
        let (checks, attacked, mut adder) =
            (Checks::of(board), hints.threats.all, ranking.refill());
        board.for_each_quiet(
            attacked,
            #[inline(always)]
            |kind, from, targets| {
                for to in (targets & checks.0[kind as usize]).squares() {
                    let mv = BoardMove::quiet(board.side_to_move(), kind, from, to);
                    if checks.is_safe_check(board, mv) {
                        let tracked = HistoryMove::of(mv, attacked);
                        adder.add(mv, history.after(hints.context).of_quiet(tracked));
                    }
                }
            },
        );
        adder.finish();
    })
}

#[inline(always)]
fn rank_by(
    ranking: &mut Ranking,
    board: &Board,
    history: &History,
    hints: &OrderingHints,
    add: impl Fn(&PieceMoves<'_>, &mut Adder<'_>),
) {
    let (side, threats, mut adder) = (board.side_to_move(), &hints.threats, ranking.refill());
    let history = history.after(hints.context);
    let (Checks(checks), weight) = (Checks::of(board), i32::from(hints.ranks_by_threats));
    board.for_each_quiet(
        threats.all,
        #[inline(always)]
        |kind, from, targets| {
            let unsafe_squares = threats.by_cheaper[kind as usize];
            let (escape, checking) = (weight * ESCAPE[kind as usize], checks[kind as usize]);
            let moves = PieceMoves {
                first: BoardMove::quiet(side, kind, from, Square::A1),
                targets,
                history: history.of_piece(side, kind, from, threats.all),
                base: i32::from(unsafe_squares.has(from)) * escape,
                bonuses: [(unsafe_squares, -escape), (checking - threats.all, weight * SAFE_CHECK)],
            };
            // A pawn has too few moves to fill a vector.
            if kind == Piece::Pawn {
                add_one_by_one(&moves, &mut adder)
            } else {
                add(&moves, &mut adder)
            }
        },
    );
    adder.finish();
}

#[inline(always)]
fn add_one_by_one(moves: &PieceMoves<'_>, adder: &mut Adder<'_>) {
    for to in moves.targets.squares() {
        let mut rank = moves.base + moves.history.to(to);
        for (squares, bonus) in moves.bonuses {
            rank += if squares.has(to) { bonus } else { 0 };
        }
        adder.add(moves.first.towards(to), rank);
    }
}
