//! Turning positions into rows of features, and leaving out those that would mislead a fit.

use counterweight::Score;
use counterweight::chess::{Game, Position};
use counterweight::eval::{Extractor, Feature};
use counterweight::search::is_quiet;

use super::audit::{Audit, Dropped};
use super::label_check::LabelCheck;
use super::selection::{self, Condition, Subject};
use super::{Features, FitOptions, Request, sample};
use crate::base::bad_lines::BadLines;
use crate::base::random::Stream;
use crate::games::formats::features;
use crate::games::formats::labelled::Labelled;
use crate::games::record::Record;
use crate::games::scores::Conventions;
use crate::math::fit::{self, Chunk, Model, NO_SCORE, RealFeature, Row, Taper};

/// Random games for [`Filter::probes`], and their plies.
const PROBE_GAMES: u64 = 24;
const PROBE_PLIES: usize = 160;

/// What is the same for every batch of a fit.
pub(super) struct Filter<'a> {
    pub(super) model: &'a Model,
    pub(super) features: &'a Features,
    pub(super) options: &'a FitOptions,
    pub(super) recipe: fit::Recipe,
    salt: u64,
}

/// Filters one batch, and extracts its features.
pub(super) struct BatchBuilder<'a> {
    filter: &'a Filter<'a>,
    extractor: Option<Box<Extractor>>,
    kept: Vec<Feature>,
    kept_real: Vec<RealFeature>,
    pub(super) batch: Batch,
}

pub(super) struct Batch {
    /// To fit on, and to hold out.
    pub(super) chunks: [Chunk; 2],
    /// For each of their rows, the id of its game, if the file gives ids.
    pub(super) games: [Vec<u64>; 2],
    /// How many of those ids only stand in for a missing one.
    pub(super) missing_ids: u64,
    /// The labelled positions with White to move, and with Black.
    pub(super) movers: [u64; 2],
    /// Whether the features of some row do not add up to its `eval=`.
    pub(super) has_mismatch: bool,
    pub(super) audit: Audit,
    pub(super) labels: LabelCheck,
    pub(super) bad_lines: BadLines,
}

impl<'a> Filter<'a> {
    pub(super) fn new(model: &'a Model, features: &'a Features, request: &Request<'a>) -> Self {
        Self {
            model,
            features,
            options: request.options,
            recipe: fit::Recipe::of(request.edition),
            salt: Stream::new(request.seed, "holdout", 0).below(usize::MAX) as u64,
        }
    }

    pub(super) fn builder(&self, weight: f64) -> BatchBuilder<'_> {
        let extractor = match self.features {
            Features::FromSet(extractor) | Features::Fen(extractor) => Some(extractor.clone()),
            Features::FromFile(_) => None,
        };
        let batch = Batch {
            chunks: [Chunk::new(weight), Chunk::new(weight)],
            games: Default::default(),
            missing_ids: 0,
            movers: [0; 2],
            has_mismatch: false,
            audit: Audit::default(),
            labels: LabelCheck::default(),
            bad_lines: BadLines::default(),
        };
        BatchBuilder { filter: self, extractor, kept: Vec::new(), kept_real: Vec::new(), batch }
    }

    /// Positions with every kind of imbalance, whatever the data has, if we can score positions.
    pub(super) fn probes(&self) -> Option<Chunk> {
        let mut builder = Some(self.builder(1.0)).filter(|builder| builder.extractor.is_some())?;
        for game in 0..PROBE_GAMES {
            let (mut stream, mut position) = (Stream::new(0, "probes", game), Position::start());
            for _ in 0..PROBE_PLIES {
                let Some(mv) = stream.choose(&position.legal_moves()) else { break };
                position = position.after(mv);
                builder.keep(0, &position, 0.5, None);
            }
        }
        builder.batch.chunks.into_iter().next()
    }

    /// The split of the game or position with this `identity`: 0 for training, 1 for held out, and
    /// none if it is outside the share.
    fn split_of(&self, identity: u64) -> Option<usize> {
        // The odd constant spreads every bit into the top ones, which decide.
        let uniform = ((identity ^ self.salt).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 11) as f64
            / (1_u64 << 53) as f64;
        let share = self.options.share.unwrap_or(1.0);
        (uniform < share).then_some(usize::from(uniform < share * self.options.holdout()))
    }
}

impl BatchBuilder<'_> {
    pub(super) fn add_labelled(&mut self, labelled: &Labelled, named: Conventions) {
        let ((result, score), position) = (labelled.for_white(named), &labelled.position);
        self.batch.labels.observe_row(position, result, score);
        self.batch.movers[position.side_to_move() as usize] += 1;
        let split = self.filter.split_of(labelled.game.unwrap_or_else(|| position.key()));
        if let Some(split) = self.admit(split, None, position, score) {
            self.keep(split, position, result, score);
            self.batch.games[split].extend(labelled.game);
            self.batch.missing_ids += u64::from(labelled.game == Some(position.key()));
        }
    }

    pub(super) fn finish(self) -> Batch {
        let Self { filter, mut batch, .. } = self;
        let may_sort = filter.recipe.sorts_rows && !matches!(filter.features, Features::Fen(_));
        for (chunk, _) in batch.chunks.iter_mut().zip(&batch.games).filter(|it| it.1.is_empty()) {
            if may_sort {
                chunk.sort_lone_rows();
            }
            chunk.seal();
        }
        batch.audit.seal();
        batch
    }

    /// Adds the position before each move.
    pub(super) fn add_game(&mut self, record: &Record, game: &Game, result: f32) {
        let (fingerprint, filter) = (record.fingerprint(), self.filter);
        let (split, positions) = (filter.split_of(fingerprint), game.plies().map(|ply| ply.0));
        let mut chosen: Vec<(usize, &Position)> = positions.enumerate().collect();
        chosen
            .retain(|&(ply, it)| self.admit(split, Some(record), it, record.score(ply)).is_some());
        let Some(split) = split.filter(|_| !chosen.is_empty()) else { return };
        if let Some(unit) = filter.options.one_per {
            let admitted = chosen.len();
            chosen = unit.thin(&chosen, Stream::new(filter.salt, "one-per", fingerprint));
            self.batch.audit.drop(Dropped::OnePer, (admitted - chosen.len()) as u64);
        }
        chosen.into_iter().for_each(|(ply, it)| self.keep(split, it, result, record.score(ply)));
        self.batch.chunks[split].end_game();
        self.batch.audit.games += 1;
    }

    /// Adds a row that another engine wrote. `key` is the same for rows that say the same.
    pub(super) fn add_features(&mut self, given: &features::Row, key: u64) {
        let Some(split) = self.filter.split_of(given.game.unwrap_or(key)) else {
            return self.batch.audit.drop(Dropped::NotInShare, 1);
        };
        if let Features::FromFile(schema) = self.filter.features
            && let Some(adds_up) = schema.adds_up(given)
        {
            self.batch.audit.evals_checked += 1;
            self.batch.has_mismatch |= !adds_up;
        }
        let (model, taper) = (self.filter.model, given.taper());
        let offset = given.offset
            + model.narrow(&given.features, taper, &mut self.kept)
            + model.narrow_real(&given.real_features, taper, &mut self.kept_real);
        self.push(split, key, given.result, taper, offset, given.score);
        self.batch.games[split].extend(given.game);
    }

    /// The split that the position may go to, or none once it has counted why not.
    fn admit(
        &mut self,
        split: Option<usize>,
        game: Option<&Record>,
        position: &Position,
        score: Option<Score>,
    ) -> Option<usize> {
        let dropped = match () {
            () if split.is_none() => Some(Dropped::NotInShare),
            () if let Some(reason) = self.objection(game, position) => Some(reason),
            () if self.extractor.as_ref().is_some_and(|it| !it.explains(position)) => {
                Some(Dropped::MatingRoutine)
            }
            () if self.filter.options.no_filter => None,
            () if position.in_check() => Some(Dropped::InCheck),
            () if score.is_some_and(Score::is_mate) => Some(Dropped::MateFound),
            () if !is_quiet(position) => Some(Dropped::NotQuiet),
            () => None,
        };
        dropped.inspect(|&reason| self.batch.audit.drop(reason, 1));
        split.filter(|_| dropped.is_none())
    }

    fn objection(&mut self, game: Option<&Record>, position: &Position) -> Option<Dropped> {
        let conditions = Some(&self.filter.options.conditions).filter(|it| !it.is_empty())?;
        // Only the phase needs the features, which cost far more than any other test.
        let needs_phase = conditions.iter().any(Condition::asks_phase);
        let extractor = self.extractor.as_mut().filter(|_| needs_phase);
        let ending_share = extractor.map_or(0.0, |it| it.extract(position).ending_share);
        selection::objection(conditions, &Subject { game, position, ending_share })
    }

    fn keep(&mut self, split: usize, position: &Position, result: f32, score: Option<Score>) {
        let features =
            self.extractor.as_mut().expect("only a set is given positions").extract(position);
        let (taper, mut offset) = (Taper::unscaled(features.ending_share), 0.0);
        match self.filter.features {
            Features::Fen(_) => self.kept = sample::packed(position),
            _ => offset = self.filter.model.narrow(&features.counts, taper, &mut self.kept),
        }
        self.push(split, position.key(), result, taper, offset, score);
    }

    fn push(
        &mut self,
        split: usize,
        key: u64,
        label: f32,
        taper: Taper,
        offset: f64,
        score: Option<Score>,
    ) {
        let (ending_share, offset, score) =
            (taper.ending_share as f32, offset as f32, score.map_or(NO_SCORE, Score::raw));
        let row = Row { label, ending_share, offset, score, features: 0 };
        self.batch.audit.count(&row, key);
        let (whole, real, ending_scale) = (&self.kept, &self.kept_real, taper.ending_scale as f32);
        self.batch.chunks[split].push(row, fit::Features { whole, real, ending_scale });
    }
}
