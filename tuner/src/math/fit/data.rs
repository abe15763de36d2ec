//! The positions of a fit, as sparse features: 16 bytes each, and mostly 2 for each feature.
//!
//! Ending scales and real counts are kept apart, so that only data that has them pays for them.

use std::borrow::Cow;

use counterweight::eval::Feature;
use rayon::prelude::*;

use super::packed::Packed;

/// Stands for the score of a position that has none.
pub(crate) const NO_SCORE: i16 = i16::MIN;

const ROWS_PER_CHUNK: usize = 8192;

/// One position, apart from its features.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Row {
    /// White's points from 0 to 1: the result, until another label replaces it.
    pub(crate) label: f32,
    pub(crate) ending_share: f32,
    /// The part of the evaluation that is not being fitted.
    pub(crate) offset: f32,
    /// The search's centipawns for White.
    pub(crate) score: i16,
    /// How many features are its own.
    pub(crate) features: u16,
}

/// A feature whose count is no small whole number, or that goes into a curve.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct RealFeature {
    pub(crate) column: u16,
    pub(crate) count: f32,
}

/// All that the weights of one position are multiplied by. No column comes twice.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Features<'a> {
    /// In order of column.
    pub(crate) whole: &'a [Feature],
    /// In order of curve, and then of column.
    pub(crate) real: &'a [RealFeature],
    /// Multiplies the ending score.
    pub(crate) ending_scale: f32,
}

impl<'a> Features<'a> {
    pub(crate) fn of(whole: &'a [Feature]) -> Self {
        Self { whole, real: &[], ending_scale: 1.0 }
    }

    /// Visits each column with its count.
    #[inline(always)]
    pub(super) fn for_each_count(self, mut visit: impl FnMut(usize, f64)) {
        for feature in self.whole {
            visit(feature.column.into(), feature.count.into());
        }
        for feature in self.real {
            visit(feature.column.into(), feature.count.into());
        }
    }
}

/// What a row has beyond whole counts.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Extra {
    ending_scale: f32,
    real_features: u16,
}

const NO_EXTRA: Extra = Extra { ending_scale: 1.0, real_features: 0 };

/// The unit of parallel work. Sums run over each chunk and then over the chunks in order, so the
/// number of threads changes no bit of them.
#[derive(Clone, Debug)]
pub(crate) struct Chunk {
    pub(super) rows: Vec<Row>,
    features: Vec<Feature>,
    /// They move here once the chunk is complete.
    packed: Option<Packed>,
    /// By row, as far as the last that has any.
    extras: Vec<Extra>,
    real_features: Vec<RealFeature>,
    /// The row at which each game ends. Without any, each row stands alone.
    game_ends: Vec<u32>,
    /// Whether the rows of a game may be out of the order of play.
    pub(super) is_shuffled: bool,
    /// How much each of its rows counts.
    pub(super) weight: f64,
}

impl Chunk {
    pub(crate) fn new(weight: f64) -> Self {
        Self {
            rows: Vec::new(),
            features: Vec::new(),
            packed: None,
            extras: Vec::new(),
            real_features: Vec::new(),
            game_ends: Vec::new(),
            is_shuffled: false,
            weight,
        }
    }

    pub(crate) fn push(&mut self, row: Row, features: Features<'_>) {
        let Features { whole, real, ending_scale } = features;
        let extra = Extra { ending_scale, real_features: real.len() as u16 };
        if extra != NO_EXTRA {
            self.extras.resize(self.rows.len(), NO_EXTRA);
            self.extras.push(extra);
            self.real_features.extend_from_slice(real);
        }
        self.rows.push(Row { features: whole.len() as u16, ..row });
        self.features.extend_from_slice(whole);
    }

    /// Makes one game of the rows since the last.
    pub(crate) fn end_game(&mut self) {
        if self.rows.len() as u32 > self.game_ends.last().copied().unwrap_or(0) {
            self.game_ends.push(self.rows.len() as u32);
        }
    }

    /// Puts rows that stand alone in order of their length. A pass then mispredicts almost no loop.
    pub(crate) fn sort_lone_rows(&mut self) {
        if self.has_games() {
            return;
        }
        let (opened, mut sorted) = (self.open(), Self::new(self.weight));
        let mut by_length: Vec<Vec<_>> = Vec::new();
        for position @ (row, _) in opened.positions() {
            by_length.resize(by_length.len().max(usize::from(row.features) + 1), Vec::new());
            by_length[usize::from(row.features)].push(position);
        }
        sorted.rows.reserve_exact(self.rows.len());
        sorted.features.reserve_exact(opened.features.len());
        by_length.iter().flatten().for_each(|&(row, features)| sorted.push(*row, features));
        *self = sorted;
    }

    /// Gives back all the memory that it can. No row may be added after this.
    pub(crate) fn seal(&mut self) {
        if let Some(packed) = Packed::of(&self.features) {
            (self.packed, self.features) = (Some(packed), Vec::new());
        }
        self.rows.shrink_to_fit();
        self.features.shrink_to_fit();
        self.extras.shrink_to_fit();
        self.real_features.shrink_to_fit();
    }

    pub(crate) fn open(&self) -> Opened<'_> {
        let unpacked = self.packed.as_ref().map(Packed::unpack);
        Opened { chunk: self, features: unpacked.map_or(Cow::Borrowed(&self.features), Cow::Owned) }
    }

    pub(crate) fn len(&self) -> usize {
        self.rows.len()
    }

    /// Its features, and one more for each row.
    pub(crate) fn entries(&self) -> usize {
        self.packed.as_ref().map_or(self.features.len(), Packed::len)
            + self.real_features.len()
            + self.rows.len()
    }

    pub(super) fn has_games(&self) -> bool {
        !self.game_ends.is_empty()
    }

    /// Whether most of its rows stand alone, as they also do if their ids only number them.
    pub(super) fn lacks_games(&self) -> bool {
        !self.has_games() || 2 * self.game_ends.len() > self.rows.len()
    }

    /// The number of rows in each game, or in each row that stands alone.
    pub(super) fn game_lengths(&self) -> Vec<usize> {
        let length =
            |start: &mut u32, &end: &u32| Some((end - std::mem::replace(start, end)) as usize);
        if self.has_games() {
            self.game_ends.iter().scan(0, length).collect()
        } else {
            vec![1; self.rows.len()]
        }
    }
}

/// A chunk whose features can be read.
pub(crate) struct Opened<'a> {
    pub(super) chunk: &'a Chunk,
    features: Cow<'a, [Feature]>,
}

impl Opened<'_> {
    #[inline(always)]
    pub(crate) fn positions(&self) -> impl Iterator<Item = (&Row, Features<'_>)> {
        let (mut whole, mut real) = (&self.features[..], &self.chunk.real_features[..]);
        let mut extras = self.chunk.extras.iter();
        self.chunk.rows.iter().map(move |row| {
            let mut own = Features::of(&[]);
            (own.whole, whole) = whole.split_at(row.features.into());
            if let Some(extra) = extras.next() {
                (own.real, real) = real.split_at(extra.real_features.into());
                own.ending_scale = extra.ending_scale;
            }
            (row, own)
        })
    }

    /// Each position, after the number of its game in this chunk.
    pub(super) fn positions_by_game(&self) -> impl Iterator<Item = (usize, &Row, Features<'_>)> {
        let lengths = self.chunk.game_lengths().into_iter().enumerate();
        let games = lengths.flat_map(|(game, length)| std::iter::repeat_n(game, length));
        games.zip(self.positions()).map(|(game, (row, features))| (game, row, features))
    }
}

#[derive(Default)]
pub(crate) struct Dataset {
    pub(super) training: Vec<Chunk>,
    pub(super) held_out: Vec<Chunk>,
}

impl Dataset {
    /// Adds a chunk to fit on, and one to hold out.
    pub(crate) fn extend(&mut self, chunks: [Chunk; 2]) {
        chunks.into_iter().enumerate().for_each(|(split, chunk)| self.add(split, chunk));
    }

    fn add(&mut self, split: usize, mut chunk: Chunk) {
        if !chunk.rows.is_empty() {
            chunk.seal();
            [&mut self.training, &mut self.held_out][split].push(chunk);
        }
    }

    /// Adds `rows` to one `split`, gathered by the id that `games` has for each.
    pub(crate) fn add_by_game(
        &mut self,
        split: usize,
        rows: &Chunk,
        games: &[u64],
        is_shuffled: bool,
    ) {
        let weight = rows.weight;
        let blank = || Chunk { is_shuffled, ..Chunk::new(weight) };
        let rows = rows.open();
        let mut positions: Vec<_> = games.iter().zip(rows.positions()).collect();
        positions.sort_by_key(|position| position.0);
        let mut chunk = blank();
        for game in positions.chunk_by(|a, b| a.0 == b.0) {
            game.iter().for_each(|(_, (row, features))| chunk.push(**row, *features));
            chunk.end_game();
            if chunk.rows.len() >= ROWS_PER_CHUNK {
                self.add(split, std::mem::replace(&mut chunk, blank()));
            }
        }
        self.add(split, chunk);
    }

    /// The positions to fit on, and those held out.
    pub(crate) fn positions(&self) -> [usize; 2] {
        [&self.training, &self.held_out].map(|chunks| chunks.iter().map(|it| it.rows.len()).sum())
    }

    /// The features of the positions to fit on, and one more for each.
    pub(crate) fn entries(&self) -> usize {
        total_entries(&self.training)
    }

    /// Visits each position of a `split`, after the number of its game and its weight.
    pub(crate) fn for_each_row(
        &self,
        split: usize,
        mut visit: impl FnMut(u32, f64, &Row, &[Feature]),
    ) {
        let mut first_game = 0;
        for chunk in [&self.training, &self.held_out][split] {
            for (game, row, features) in chunk.open().positions_by_game() {
                visit((first_game + game) as u32, chunk.weight, row, features.whole);
            }
            first_game += chunk.game_lengths().len();
        }
    }

    /// Whether over a tenth of the positions do not say which game they are from.
    pub(crate) fn lacks_games(&self) -> bool {
        let lone: usize = self.chunks().filter(|it| it.lacks_games()).map(|it| it.rows.len()).sum();
        10 * lone > self.positions().iter().sum()
    }

    pub(super) fn chunks(&self) -> impl Iterator<Item = &Chunk> {
        self.training.iter().chain(&self.held_out)
    }

    pub(super) fn labels(&self) -> Vec<f32> {
        self.chunks().flat_map(|chunk| &chunk.rows).map(|row| row.label).collect()
    }

    pub(super) fn set_labels(&mut self, labels: Vec<f32>) {
        let chunks = self.training.iter_mut().chain(&mut self.held_out);
        chunks.flat_map(|chunk| &mut chunk.rows).zip(labels).for_each(|(row, it)| row.label = it);
    }
}

pub(super) fn total_entries(chunks: &[Chunk]) -> usize {
    chunks.iter().map(Chunk::entries).sum()
}

/// The positions in `chunks`, each counted by its weight.
pub(super) fn total_weight(chunks: &[Chunk]) -> f64 {
    chunks.iter().map(|chunk| chunk.weight * chunk.rows.len() as f64).sum()
}

/// Works out `part` of each chunk in parallel, and hands the parts to `gather` in order.
pub(super) fn in_order<'a, C: Sync, T: Send>(
    chunks: &'a [C],
    part: impl Fn(&'a C) -> T + Sync,
    mut gather: impl FnMut(T),
) {
    for batch in chunks.chunks(32 * rayon::current_num_threads()) {
        batch.par_iter().map(&part).collect::<Vec<T>>().into_iter().for_each(&mut gather);
    }
}

/// How much the opening and the ending weights count in this position.
#[inline(always)]
pub(super) fn shares(row: &Row, features: Features<'_>) -> [f64; 2] {
    let ending = f64::from(row.ending_share);
    [1.0 - ending, ending * f64::from(features.ending_scale)]
}
