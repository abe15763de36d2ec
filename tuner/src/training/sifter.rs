//! Turning positions into rows of features, and leaving out those that would mislead a fit.

use counterweight::Score;
use counterweight::chess::{Game, Position};
use counterweight::eval::{Extractor, Feature};
use counterweight::search::is_quiet;

use super::audit::{Audit, Dropped};
use crate::experiment::Fitting;
use crate::fit::{Chunk, Model, NO_SCORE, Row};
use crate::random::Stream;

/// Random games for [`Sifter::probes`], and their plies.
const PROBE_GAMES: u64 = 24;
const PROBE_PLIES: usize = 160;

/// What is the same for every batch of a fit.
pub(super) struct Sifter {
    extractor: Extractor,
    wants_quiet: bool,
    /// Games whose mixed identity is below this are held out.
    holdout: u64,
    salt: u64,
}

/// One batch, as it is sifted.
pub(super) struct Sieve<'a> {
    sifter: &'a Sifter,
    model: &'a Model,
    extractor: Extractor,
    kept: Vec<Feature>,
    pub(super) sifted: Sifted,
}

pub(super) struct Sifted {
    /// To fit on, and to hold out.
    pub(super) chunks: [Chunk; 2],
    pub(super) audit: Audit,
}

impl Sifter {
    pub(super) fn new(extractor: Extractor, fitting: &Fitting, seed: u64) -> Self {
        let salt = Stream::new(seed, "holdout", 0).below(usize::MAX) as u64;
        let holdout = (fitting.holdout * u64::MAX as f64) as u64;
        Self { extractor, wants_quiet: !fitting.no_filter, holdout, salt }
    }

    pub(super) fn sieve<'a>(&'a self, model: &'a Model, weight: f64) -> Sieve<'a> {
        let sifted =
            Sifted { chunks: [Chunk::new(weight), Chunk::new(weight)], audit: Audit::default() };
        Sieve { sifter: self, model, extractor: self.extractor.clone(), kept: Vec::new(), sifted }
    }

    /// Positions with every kind of imbalance, whatever the data has.
    pub(super) fn probes(&self, model: &Model) -> Chunk {
        let mut sieve = self.sieve(model, 1.0);
        for game in 0..PROBE_GAMES {
            let (mut stream, mut position) = (Stream::new(0, "probes", game), Position::start());
            for _ in 0..PROBE_PLIES {
                let Some(mv) = stream.choose(&position.legal_moves()) else { break };
                position = position.after(mv);
                sieve.keep(0, &position, 0.5, None);
            }
        }
        let [probes, _] = sieve.sifted.chunks;
        probes
    }

    /// Which of the two chunks takes the game or position with this `identity`.
    fn side_of(&self, identity: u64) -> usize {
        // The odd constant spreads every bit into the top ones, which decide.
        usize::from((identity ^ self.salt).wrapping_mul(0x9e37_79b9_7f4a_7c15) < self.holdout)
    }
}

impl Sieve<'_> {
    /// Adds a position that belongs to no known game. `result` and `score` are White's.
    pub(super) fn add_position(&mut self, position: &Position, result: f32, score: Option<Score>) {
        self.sift(self.sifter.side_of(position.key()), position, result, score);
    }

    /// Adds the position before each move.
    pub(super) fn add_game(
        &mut self,
        identity: u64,
        game: &Game,
        result: f32,
        scores: &[Option<i16>],
    ) {
        let side = self.sifter.side_of(identity);
        for (ply, (position, _)) in game.plies().enumerate() {
            self.sift(
                side,
                position,
                result,
                scores.get(ply).copied().flatten().map(Score::from_raw),
            );
        }
        self.sifted.chunks[side].end_game();
        self.sifted.audit.games += 1;
    }

    fn sift(&mut self, side: usize, position: &Position, result: f32, score: Option<Score>) {
        let dropped = match () {
            () if !self.extractor.explains(position) => Some(Dropped::MatingRoutine),
            () if !self.sifter.wants_quiet => None,
            () if position.in_check() => Some(Dropped::InCheck),
            () if score.is_some_and(Score::is_mate) => Some(Dropped::MateFound),
            () if !is_quiet(position) => Some(Dropped::NotQuiet),
            () => None,
        };
        match dropped {
            Some(reason) => self.sifted.audit.drop(reason, 1),
            None => self.keep(side, position, result, score),
        }
    }

    fn keep(&mut self, side: usize, position: &Position, result: f32, score: Option<Score>) {
        let features = self.extractor.extract(position);
        let row = Row {
            label: result,
            ending_share: features.ending_share as f32,
            offset: self.model.narrow(&features.counts, features.ending_share, &mut self.kept)
                as f32,
            score: score.map_or(NO_SCORE, Score::raw),
            features: 0,
        };
        self.sifted.audit.count(&row, position.key());
        self.sifted.chunks[side].push(row, &self.kept);
    }
}
