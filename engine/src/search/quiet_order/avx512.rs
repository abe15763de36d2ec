//! Ranking all the quiet moves of a piece at once, which spares a loop that is hard to predict.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::{PieceMoves, add_one_by_one};
use crate::board::BoardMove;
use crate::chess::{BitBoard, Square};
use crate::cpu::Avx512;
use crate::search::ranking::{Adder, BATCH};

const SQUARES: [u8; Square::NUM] = {
    let (mut squares, mut square) = ([0; _], 0);
    while square < Square::NUM {
        squares[square] = square as u8;
        square += 1;
    }
    squares
};

/// Adds just what [`add_one_by_one`] does.
#[inline(always)]
pub(super) fn add(cpu: Avx512, moves: &PieceMoves<'_>, adder: &mut Adder<'_>) {
    let count = moves.targets.len() as usize;
    if count > BATCH || !adder.has_room_for_batch() {
        return add_one_by_one(moves, adder);
    }
    let ((squares, ranks), mut batch) = (squares_and_ranks(cpu, moves), [BoardMove::NONE; BATCH]);
    for (mv, to) in batch.iter_mut().zip(squares) {
        *mv = moves.first.towards(Square::index(to as usize % Square::NUM));
    }
    adder.add_batch(&batch, &ranks, count);
}

/// Each target has a lane, in the order of the squares.
#[inline(always)]
fn squares_and_ranks(cpu: Avx512, moves: &PieceMoves<'_>) -> ([u32; BATCH], [i32; BATCH]) {
    let PieceMoves { targets: BitBoard(targets), ref history, base, bonuses, .. } = *moves;
    // SAFETY: the `Avx512` proves that the machine has these instructions. None of them touches memory,
    // and any bits are valid as integers.
    unsafe {
        let packed = _mm512_maskz_compress_epi8(targets, transmute::<[u8; 64], __m512i>(SQUARES));
        let squares = _mm512_cvtepu8_epi32(_mm512_castsi512_si128(packed));
        let mut ranks = _mm512_mask_blend_epi32(
            _pext_u64(history.attacked.0, targets) as u16,
            look_up(cpu, history.quiets[0], squares),
            look_up(cpu, history.quiets[1], squares),
        );
        for row in history.continuations {
            ranks = _mm512_add_epi32(ranks, look_up(cpu, row, squares));
        }
        for (BitBoard(some), bonus) in bonuses {
            let lanes = _pext_u64(some, targets) as u16;
            ranks = _mm512_mask_add_epi32(ranks, lanes, ranks, _mm512_set1_epi32(bonus));
        }
        ranks = _mm512_add_epi32(ranks, _mm512_set1_epi32(base));
        (transmute::<__m512i, [u32; BATCH]>(squares), transmute::<__m512i, [i32; BATCH]>(ranks))
    }
}

/// Each entry is looked up into the high half of its lane, and shifted down with its sign.
#[inline(always)]
fn look_up(_: Avx512, row: &[i16; Square::NUM], squares: __m512i) -> __m512i {
    // SAFETY: as above.
    unsafe {
        let [low, high] = transmute::<[i16; Square::NUM], [__m512i; 2]>(*row);
        let entries = _mm512_permutex2var_epi16(low, _mm512_slli_epi32::<16>(squares), high);
        _mm512_srai_epi32::<16>(entries)
    }
}
