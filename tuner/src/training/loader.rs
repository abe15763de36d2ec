//! Gathering batches into one dataset, and stopping when the data is unusable.

use std::collections::HashSet;
use std::path::Path;

use counterweight::input::{Diagnostic, Result};

use super::audit::{Audit, Dropped};
use super::filter::{Batch, Filter};
use super::sources::{self, MOST_NAMED};
use super::viewpoint::Viewpoint;
use crate::base::{memory, observer, words};
use crate::games::formats::labelled::Views;
use crate::math::fit::{Chunk, Dataset};

/// Rows whose games are scattered through a file are hashed by game into this many buckets.
const BUCKETS: usize = 64;
/// Beside what the fit's matrices need: the batches that are in hand, and room to spare.
const SPARE_BYTES: u64 = 32 << 20;

pub(super) struct Loader<'a> {
    filter: &'a Filter<'a>,
    data: Dataset,
    audit: Audit,
    /// The fingerprints of the games so far.
    games: HashSet<u64>,
}

/// What is known of the file that is being read.
struct Reading {
    viewpoint: Viewpoint,
    lines: u64,
    bad_lines: u64,
    named: Vec<Diagnostic>,
    /// The rows that name their game.
    rows_with_ids: u64,
    /// Runs of rows from one game, and the game of the last row in each split.
    runs: u64,
    last_games: [Option<u64>; 2],
    /// To fit on and to hold out: rows, and the id of each one's game.
    buckets: Vec<[(Chunk, Vec<u64>); 2]>,
}

impl<'a> Loader<'a> {
    pub(super) fn new(filter: &'a Filter<'a>) -> Self {
        Self { filter, data: Dataset::default(), audit: Audit::default(), games: HashSet::new() }
    }

    pub(super) fn read(&mut self, path: &Path, weight: f64, views: Views) -> Result<()> {
        let buckets = vec![[(); 2].map(|()| (Chunk::new(weight), Vec::new())); BUCKETS];
        let mut reading = Reading {
            viewpoint: Viewpoint::default(),
            lines: 0,
            bad_lines: 0,
            named: Vec::new(),
            rows_with_ids: 0,
            runs: 0,
            last_games: [None; 2],
            buckets,
        };
        let Self { filter, data, audit, games } = self;
        let source = sources::Source { path, filter, weight, views };
        source.read(games, &mut |batch| {
            reading.take(batch, data, audit);
            reading.check_lines(path, 4)?;
            // Sorting the keys for duplicates takes a second copy of them.
            check_room(
                filter.model.working_bytes() + SPARE_BYTES + 8 * audit.positions,
                audit.positions,
            )
        })?;
        reading.check_lines(path, 50)?;
        reading
            .named
            .iter()
            .for_each(|fault| observer::warn(&fault.clone().advise("(this line is skipped)")));
        reading.check_viewpoint(path, views)?;
        let distinct =
            |(_, ids): &(Chunk, Vec<u64>)| ids.iter().collect::<HashSet<_>>().len() as u64;
        let games: u64 = reading.buckets.iter().flatten().map(distinct).sum();
        self.audit.games += if reading.rows_with_ids > 0 { games } else { 0 };
        for (split, (rows, ids)) in
            reading.buckets.into_iter().flat_map(|bucket| bucket.into_iter().enumerate())
        {
            self.data.add_by_game(split, &rows, &ids, reading.runs > games);
        }
        Ok(())
    }

    pub(super) fn finish(mut self) -> Result<(Dataset, Audit)> {
        self.audit.finish(&self.data).map(|()| (self.data, self.audit))
    }
}

fn check_room(needed: u64, positions: u64) -> Result<()> {
    if memory::room() >= needed {
        return Ok(());
    }
    let cause = format!(
        "the data does not fit in memory, which is full after {} positions",
        words::count(positions)
    );
    Err(Diagnostic::new(
        cause,
        "use a part of it with --share 0.5, or fit fewer weights at once with --only",
    ))
}

impl Reading {
    fn take(&mut self, mut batch: Batch, data: &mut Dataset, audit: &mut Audit) {
        self.viewpoint.add(&batch.viewpoint);
        self.lines += batch.audit.positions + batch.audit.skipped;
        self.bad_lines += batch.audit.dropped.get(&Dropped::BadLine).unwrap_or(&0);
        self.named.extend(batch.bad_lines.into_iter().take(MOST_NAMED - self.named.len()));
        self.rows_with_ids +=
            batch.games.iter().map(Vec::len).sum::<usize>() as u64 - batch.missing_ids;
        audit.add(batch.audit);
        for (split, games) in batch.games.iter().enumerate().filter(|it| !it.1.is_empty()) {
            let rows = std::mem::replace(&mut batch.chunks[split], Chunk::new(0.0));
            for ((row, features), &game) in rows.positions().zip(games) {
                let (bucket, ids) = &mut self.buckets[game as usize % BUCKETS][split];
                bucket.push(*row, features);
                ids.push(game);
                self.runs += u64::from(self.last_games[split].replace(game) != Some(game));
            }
        }
        data.extend(batch.chunks);
    }

    /// Refuses a file of which more than a few lines, and over one in `one_in`, are bad.
    fn check_lines(&self, path: &Path, one_in: u64) -> Result<()> {
        let is_many = self.bad_lines > MOST_NAMED as u64 && self.bad_lines * one_in > self.lines
            || self.bad_lines == self.lines;
        let context = format!(
            "{} of the first {} lines of {} are bad, as this is",
            self.bad_lines,
            self.lines,
            path.display()
        );
        self.named
            .first()
            .filter(|_| is_many)
            .map_or(Ok(()), |first| Err(first.clone().within(context)))
    }

    /// It is an error, unless the user has named the point of view.
    fn check_viewpoint(&self, path: &Path, views: Views) -> Result<()> {
        if self.viewpoint.is_backward() {
            let cause = format!(
                "the results in {} favour the side with less material, whoever is to move",
                path.display()
            );
            return Err(Diagnostic::new(cause, "they seem to be Black's: give White's"));
        }
        let kinds = [("results", views.results), ("scores", views.scores)];
        for ((what, named), _) in kinds.into_iter().zip(self.viewpoint.is_wrong()).filter(|it| it.1)
        {
            let cause = format!(
                "the {what} in {} are read from the wrong point of view: with Black to move, they favour the side with less material",
                path.display()
            );
            let fault = Diagnostic::new(
                cause,
                format!(
                    "if they are for the side to move, give --{what}-for mover; if for White, --{what}-for white"
                ),
            );
            named.map(|_| observer::warn(&fault)).ok_or(fault)?;
        }
        Ok(())
    }
}
