//! Which moves have been good lately: by themselves, after certain others, and as captures.

use super::Settings;
use super::pages::Pages;
use crate::board::Step;
use crate::chess::BitBoard;
use crate::tables::filled;

/// Each table's entries stay within this, either way.
const MOST_MERIT: i32 = 1 << 14;

/// The last rows of the continuations would follow moves by kinds of man that do not exist, so they
/// are given to this many pawn structures.
const STRUCTURES: usize = 255;
const ROWS: usize = Step::LANDINGS;

/// What a quiet move's merit depends on.
#[derive(Clone, Copy)]
pub(super) struct Context {
    /// The last two moves, the opponent's first.
    pub(super) last: [Step; 2],
    pub(super) pawns: BitBoard,
}

impl Context {
    /// Its rows of the continuations.
    #[inline(always)]
    fn rows(self) -> [usize; 3] {
        let hash = self.pawns.0.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
        let structure = ((hash * STRUCTURES as u64) >> 32) as usize;
        [self.last[0].landing(), self.last[1].landing(), ROWS - 1 - structure]
    }
}

/// A move, and whether the opponent attacks the squares that it leaves and enters.
#[derive(Clone, Copy)]
pub(super) struct Trace {
    pub(super) step: Step,
    peril: u8,
}

impl Trace {
    pub(super) const PASS: Self = Self { step: Step::NONE, peril: 0 };

    #[inline(always)]
    pub(super) fn of(step: Step, attacked: BitBoard) -> Self {
        Self {
            step,
            peril: u8::from(attacked.has(step.from())) << 1 | u8::from(attacked.has(step.to())),
        }
    }

    /// Whether it is a move, and neither captures nor promotes.
    #[inline(always)]
    pub(super) fn is_quiet(self) -> bool {
        !self.step.is_noisy() && self.step != Step::NONE
    }

    /// Whether the man may be lost where it lands. If neither square is attacked, it cannot be.
    #[inline(always)]
    pub(super) fn is_risky(self) -> bool {
        self.peril != 0
    }
}

type ByLanding<T> = [T; Step::LANDINGS];

pub(super) struct History {
    /// By peril and route.
    quiets: Box<[[i16; Step::ROUTES]; 4]>,
    /// By an earlier move, and then by this one.
    continuations: Pages<ByLanding<i16>>,
    /// Then by victim.
    captures: Box<ByLanding<[i16; 8]>>,
    learns_rows: [bool; 3],
    learns_captures: bool,
}

/// The histories as they bear on the moves of one node.
#[derive(Clone, Copy)]
pub(super) struct Merits<'a> {
    quiets: &'a [[i16; Step::ROUTES]; 4],
    sequels: [&'a ByLanding<i16>; 3],
}

impl Merits<'_> {
    #[inline(always)]
    pub(super) fn of_quiet(self, trace: Trace) -> i32 {
        let alone = self.quiets[usize::from(trace.peril) % 4][trace.step.route()];
        let after = |ago: usize| i32::from(self.sequels[ago][trace.step.landing()]);
        i32::from(alone) + after(0) + after(1) + after(2)
    }
}

impl History {
    pub(super) fn new(settings: &Settings) -> Self {
        Self {
            quiets: filled([0; _]),
            continuations: Pages::of_bytes((ROWS * size_of::<ByLanding<i16>>()) as u64),
            captures: filled([0; _]),
            learns_rows: [
                settings.continuation_history,
                settings.continuation_history,
                settings.pawn_history,
            ],
            learns_captures: settings.capture_history,
        }
    }

    pub(super) fn clear(&mut self) {
        self.quiets.as_flattened_mut().fill(0);
        self.continuations.as_flattened_mut().fill(0);
        self.captures.as_flattened_mut().fill(0);
    }

    #[inline(always)]
    pub(super) fn after(&self, context: Context) -> Merits<'_> {
        let [last, before, pawns] = context.rows();
        let sequels =
            [&self.continuations[last], &self.continuations[before], &self.continuations[pawns]];
        Merits { quiets: &self.quiets, sequels }
    }

    #[inline(always)]
    pub(super) fn of_noisy(&self, step: Step) -> i32 {
        self.captures[step.landing()][step.victim()].into()
    }

    /// Adds `bonus`, which may be negative, to the merit of a move that is no pass.
    #[inline(always)]
    pub(super) fn reward(&mut self, trace: Trace, context: Context, bonus: i32) {
        let step = trace.step;
        if !step.is_noisy() {
            self.reward_alone(trace, bonus);
            for (row, learns) in context.rows().into_iter().zip(self.learns_rows) {
                nudge(
                    &mut self.continuations[row][step.landing()],
                    bonus * i32::from(learns),
                    MOST_MERIT,
                );
            }
        } else if self.learns_captures {
            nudge(&mut self.captures[step.landing()][step.victim()], bonus, MOST_MERIT);
        }
    }

    /// Rewards a quiet move whatever came before it.
    #[inline(always)]
    pub(super) fn reward_alone(&mut self, trace: Trace, bonus: i32) {
        nudge(
            &mut self.quiets[usize::from(trace.peril) % 4][trace.step.route()],
            bonus,
            MOST_MERIT,
        );
    }
}

/// The nearer an entry is to its `limit`, the less it moves that way, so old lessons fade. `bonus`
/// must be within the limit.
#[inline(always)]
pub(super) fn nudge(entry: &mut i16, bonus: i32, limit: i32) {
    *entry += (bonus - i32::from(*entry) * bonus.abs() / limit) as i16;
}
