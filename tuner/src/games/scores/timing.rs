//! Noticing scores that belong to the position before or after the one that they stand at.
//!
//! Two events fix the time. In the middle of an even exchange, a static evaluation has a spike. When
//! a piece is left hanging for no reason, a search sees that in the very next position, and a static
//! evaluation one later.
//!
//! Sound play has neither. But a move can only spoil a position, so a lasting step in a good search's
//! scores favours the side that moves next. A shift by a ply in either direction reverses that.

use counterweight::chess::Game;
use counterweight::search::is_quiet;

use super::{Ply, add_counts};

/// In pawns, and in centipawns for each of them.
const LEAST_CAPTURE: i32 = 3;
const LEAST_JUMP: i32 = 40;
/// A side that is this far behind gives pieces away on purpose.
const LOST: i32 = 700;
const FEWEST_EVENTS: u64 = 10;
/// With under one blunder to this many exchanges, the few that there are may be sacrifices.
const EXCHANGES_PER_BLUNDER: u64 = 8;
/// In centipawns: a step, and the largest score from which it still says something.
const LEAST_STEP: i32 = 150;
const STILL_OPEN: i32 = 400;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shift {
    /// Each score is that of the next position.
    Early,
    Late,
    EitherWay,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Jumps {
    /// By whether the spike was early, on time or late.
    exchanges: Events<3>,
    /// By the plies from the blunder's own position to the first that was scored as lost.
    blunders: Events<4>,
    /// Those that favour the side to move, and those that go against it.
    steps: [u64; 2],
}

#[derive(Clone, Copy)]
struct Events<const N: usize> {
    all: u64,
    by_ply: [u64; N],
}

impl<const N: usize> Default for Events<N> {
    fn default() -> Self {
        Self { all: 0, by_ply: [0; N] }
    }
}

impl<const N: usize> Events<N> {
    /// An event has a ply if just one stands out.
    fn observe(&mut self, stands_out: impl Fn(&usize) -> bool) {
        let mut plies = (0..N).filter(stands_out);
        self.all += 1;
        if let (Some(ply), None) = (plies.next(), plies.next()) {
            self.by_ply[ply] += 1;
        }
    }

    fn add(&mut self, other: &Self) {
        self.all += other.all;
        add_counts(&mut self.by_ply, &other.by_ply);
    }

    /// The ply that a large part of the events have, and twice as many as all other plies.
    fn usual_ply(&self) -> Option<usize> {
        let placed: u64 = self.by_ply.iter().sum();
        let is_usual = |&events: &u64| {
            events >= FEWEST_EVENTS && 5 * events > 2 * self.all && 3 * events > 2 * placed
        };
        self.by_ply.iter().position(is_usual)
    }
}

impl Jumps {
    /// Five positions in a row, with White's `leads` in material.
    pub(super) fn observe(&mut self, plies: &[Ply<'_>; 5], leads: [i32; 5]) {
        self.observe_step(plies);
        self.observe_capture(plies, leads);
    }

    /// Both players must agree on a step, or it could be the swing between odd and even plies.
    fn observe_step(&mut self, plies: &[Ply<'_>; 5]) -> Option<()> {
        let side = plies[2].position.side_to_move();
        let score = |at: usize| Some(i32::from(plies[at].score?.relative_to(side).raw()));
        let (a, b, c, d) =
            (score(0)?, score(1).filter(|it| it.abs() <= STILL_OPEN)?, score(2)?, score(3)?);
        self.steps[0] += u64::from(c.min(d) - a.max(b) > LEAST_STEP);
        self.steps[1] += u64::from(a.min(b) - c.max(d) > LEAST_STEP);
        Some(())
    }

    fn observe_capture(&mut self, plies: &[Ply<'_>; 5], leads: [i32; 5]) -> Option<()> {
        let (is_exchange, gain) = match leads.map(|lead| lead - leads[0]) {
            [_, 0, gain, 0, 0] => (true, gain),
            [_, 0, 0, gain, kept] if kept == gain => (false, gain),
            _ => return None,
        };
        let mut for_gainer = [0; 5];
        for (score, ply) in for_gainer.iter_mut().zip(plies) {
            *score = gain.signum() * i32::from(ply.score.filter(|it| !it.is_mate())?.raw());
        }
        let rises =
            |from: usize, to: usize| for_gainer[to] - for_gainer[from] >= LEAST_JUMP * gain.abs();
        let is_unthreatened = || {
            let mut game = Game::new(plies[1].position.clone());
            game.pass() && is_quiet(game.position())
        };
        match () {
            () if gain.abs() < LEAST_CAPTURE => {}
            () if is_exchange => {
                self.exchanges.observe(|&ply| rises(ply, ply + 1) && rises(ply + 2, ply + 1))
            }
            () if for_gainer[0].abs() < LOST && is_unthreatened() => {
                self.blunders.observe(|&ply| rises(ply, ply + 1))
            }
            () => {}
        }
        Some(())
    }

    pub(super) fn add(&mut self, other: &Self) {
        self.exchanges.add(&other.exchanges);
        self.blunders.add(&other.blunders);
        add_counts(&mut self.steps, &other.steps);
    }

    /// Whether significantly over two steps in three go against the side to move. Even a shallow
    /// search without quiescence stays short of that.
    fn are_steps_reversed(&self) -> bool {
        let [favour, against] = self.steps.map(|it| it as f64);
        against - 2.0 * favour > 2.5 * (2.0 * (favour + against)).sqrt()
    }

    pub(super) fn shift(&self) -> Option<Shift> {
        let Self { exchanges, blunders, .. } = self;
        let is_search = exchanges.all >= FEWEST_EVENTS && 3 * exchanges.by_ply[1] < exchanges.all;
        let are_common = blunders.all * EXCHANGES_PER_BLUNDER >= exchanges.all;
        match (exchanges.usual_ply(), blunders.usual_ply().filter(|_| are_common)) {
            (Some(0), _) | (_, Some(0)) => Some(Shift::Early),
            (Some(2), _) | (_, Some(3)) => Some(Shift::Late),
            (_, Some(2)) if is_search => Some(Shift::Late),
            _ => (is_search && self.are_steps_reversed()).then_some(Shift::EitherWay),
        }
    }
}
