//! The history tables: butterfly, continuation, pawn and capture history.

use super::pages::Pages;
use crate::board::BoardMove;
use crate::chess::{BitBoard, Color, Piece, Square};
use crate::settings::Settings;
use crate::tables::filled;

/// Each table's entries stay within this, either way.
pub(super) const MAX_HISTORY: i32 = 1 << 14;

/// The last rows of the continuations would follow moves by kinds of piece that do not exist, so
/// they are given to this many pawn structures.
const STRUCTURES: usize = 255;
const ROWS: usize = BoardMove::PIECE_TO_INDICES;

/// What a quiet move's history score depends on.
#[derive(Clone, Copy)]
pub(super) struct Context {
    /// The last two moves, the opponent's first.
    pub(super) last: [BoardMove; 2],
    pub(super) pawns: BitBoard,
}

impl Context {
    /// Its rows of the continuations.
    #[inline(always)]
    fn rows(self) -> [usize; 3] {
        let hash = self.pawns.0.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
        let structure = ((hash * STRUCTURES as u64) >> 32) as usize;
        [self.last[0].piece_to(), self.last[1].piece_to(), ROWS - 1 - structure]
    }
}

/// A move, and whether the opponent attacks the squares that it leaves and enters.
#[derive(Clone, Copy)]
pub(super) struct HistoryMove {
    pub(super) mv: BoardMove,
    threatened: u8,
}

impl HistoryMove {
    pub(super) const NULL: Self = Self { mv: BoardMove::NONE, threatened: 0 };

    #[inline(always)]
    pub(super) fn of(mv: BoardMove, attacked: BitBoard) -> Self {
        Self {
            mv,
            threatened: u8::from(attacked.has(mv.from())) << 1 | u8::from(attacked.has(mv.to())),
        }
    }

    /// Whether it is a move, and neither captures nor promotes.
    #[inline(always)]
    pub(super) fn is_quiet(self) -> bool {
        !self.mv.is_noisy() && self.mv != BoardMove::NONE
    }

    /// Whether the piece may be lost where it lands. If neither square is attacked, it cannot be.
    #[inline(always)]
    pub(super) fn is_risky(self) -> bool {
        self.threatened != 0
    }
}

type ByPieceTo<T> = [T; BoardMove::PIECE_TO_INDICES];

pub(super) struct History {
    /// Butterfly history: by whether the two squares are attacked, and then by side and squares.
    quiets: Box<[[i16; BoardMove::BUTTERFLY_INDICES]; 4]>,
    /// By an earlier move, and then by this one.
    continuations: Pages<ByPieceTo<i16>>,
    /// By piece and destination, and then by victim.
    captures: Box<ByPieceTo<[i16; 8]>>,
    updates_rows: [bool; 3],
    updates_captures: bool,
}

/// The tables that score the quiet moves of one node.
#[derive(Clone, Copy)]
pub(super) struct QuietHistory<'a> {
    quiets: &'a [[i16; BoardMove::BUTTERFLY_INDICES]; 4],
    continuations: [&'a ByPieceTo<i16>; 3],
}

/// The same for one piece, by its destination.
pub(super) struct PieceHistory<'a> {
    /// By whether that is attacked.
    pub(super) quiets: [&'a [i16; Square::NUM]; 2],
    pub(super) attacked: BitBoard,
    pub(super) continuations: [&'a [i16; Square::NUM]; 3],
}

impl PieceHistory<'_> {
    #[inline(always)]
    pub(super) fn to(&self, to: Square) -> i32 {
        let [safe, attacked] = self.quiets;
        let alone =
            std::hint::select_unpredictable(self.attacked.has(to), attacked, safe)[to as usize];
        let after = |ago: usize| i32::from(self.continuations[ago][to as usize]);
        i32::from(alone) + after(0) + after(1) + after(2)
    }
}

impl<'a> QuietHistory<'a> {
    #[inline(always)]
    pub(super) fn of_piece(
        self,
        side: Color,
        kind: Piece,
        from: Square,
        attacked: BitBoard,
    ) -> PieceHistory<'a> {
        let (mv, leaves) =
            (BoardMove::quiet(side, kind, from, Square::A1), 2 * usize::from(attacked.has(from)));
        let quiets = |enters: usize| {
            &self.quiets[leaves + enters].as_chunks().0[mv.butterfly() / Square::NUM]
        };
        let after =
            |ago: usize| &self.continuations[ago].as_chunks().0[mv.piece_to() / Square::NUM];
        PieceHistory {
            quiets: [quiets(0), quiets(1)],
            attacked,
            continuations: [after(0), after(1), after(2)],
        }
    }

    #[inline(always)]
    pub(super) fn of_quiet(self, tracked: HistoryMove) -> i32 {
        let alone = self.quiets[usize::from(tracked.threatened) % 4][tracked.mv.butterfly()];
        let after = |ago: usize| i32::from(self.continuations[ago][tracked.mv.piece_to()]);
        i32::from(alone) + after(0) + after(1) + after(2)
    }
}

impl History {
    pub(super) fn new(settings: &Settings) -> Self {
        Self {
            quiets: filled([0; _]),
            continuations: Pages::of_bytes((ROWS * size_of::<ByPieceTo<i16>>()) as u64),
            captures: filled([0; _]),
            updates_rows: [
                settings.continuation_history,
                settings.continuation_history,
                settings.pawn_history,
            ],
            updates_captures: settings.capture_history,
        }
    }

    pub(super) fn clear(&mut self) {
        self.quiets.as_flattened_mut().fill(0);
        self.continuations.as_flattened_mut().fill(0);
        self.captures.as_flattened_mut().fill(0);
    }

    #[inline(always)]
    pub(super) fn after(&self, context: Context) -> QuietHistory<'_> {
        let ([last, before, pawns], rows) = (context.rows(), &*self.continuations);
        let continuations = [&rows[last], &rows[before], &rows[pawns]];
        QuietHistory { quiets: &self.quiets, continuations }
    }

    #[inline(always)]
    pub(super) fn of_noisy(&self, mv: BoardMove) -> i32 {
        self.captures[mv.piece_to()][mv.victim()].into()
    }

    /// Adds `bonus`, which may be negative, to the history score of a move other than the null
    /// move.
    #[inline(always)]
    pub(super) fn update(&mut self, tracked: HistoryMove, context: Context, bonus: i32) {
        let mv = tracked.mv;
        if !mv.is_noisy() {
            self.update_butterfly(tracked, bonus);
            self.update_continuations(mv, context, bonus);
        } else if self.updates_captures {
            apply_bonus(&mut self.captures[mv.piece_to()][mv.victim()], bonus, MAX_HISTORY);
        }
    }

    /// Updates all but the butterfly history of a quiet move.
    #[inline(always)]
    pub(super) fn update_continuations(&mut self, mv: BoardMove, context: Context, bonus: i32) {
        for (row, learns) in context.rows().into_iter().zip(self.updates_rows) {
            let entry = &mut self.continuations[row][mv.piece_to()];
            apply_bonus(entry, bonus * i32::from(learns), MAX_HISTORY);
        }
    }

    /// Forgets this `percent` of the butterfly history.
    pub(super) fn decay(&mut self, percent: i32) {
        // The high half of a 16-bit product is one instruction for a whole vector.
        let half_lost = (percent * (i32::from(i16::MAX) / 100)) as i16;
        for entry in self.quiets.as_flattened_mut() {
            *entry -= 2 * ((i32::from(*entry) * i32::from(half_lost)) >> 16) as i16;
        }
    }

    /// Updates only the butterfly history of a quiet move.
    #[inline(always)]
    pub(super) fn update_butterfly(&mut self, tracked: HistoryMove, bonus: i32) {
        apply_bonus(
            &mut self.quiets[usize::from(tracked.threatened) % 4][tracked.mv.butterfly()],
            bonus,
            MAX_HISTORY,
        );
    }
}

/// History gravity: the nearer an entry is to its `limit`, the less it moves that way, so old
/// updates fade. `bonus` must be within the limit.
#[inline(always)]
pub(super) fn apply_bonus(entry: &mut i16, bonus: i32, limit: i32) {
    *entry += (bonus - i32::from(*entry) * bonus.abs() / limit) as i16;
}
