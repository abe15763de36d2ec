//! Gathering batches into one dataset, and stopping when the data is unusable.

use std::collections::HashSet;

use counterweight::input::{Diagnostic, Result};

use super::audit::Audit;
use super::filter::{Batch, Filter};
use super::label_check::LabelCheck;
use super::{Features, sources};
use crate::base::bad_lines::BadLines;
use crate::base::hashed_file::HashedFile;
use crate::base::{memory, observer, words};
use crate::games::scores::Conventions;
use crate::math::fit::{Chunk, Dataset};

/// Rows whose games are scattered through a file are hashed by game into this many buckets.
const BUCKETS: usize = 64;
/// Beside what the fit's matrices need: the batches that are in hand, and room to spare.
const SPARE_BYTES: u64 = 64 << 20;
const BATCHES_PER_CHECK: u32 = 8;
/// So many positions do not all have White to move by chance.
const MANY_POSITIONS: u64 = 200;

pub(super) struct Loader<'a> {
    filter: &'a Filter<'a>,
    needs_scores: bool,
    data: Dataset,
    audit: Audit,
    /// The fingerprints of the games so far.
    games: HashSet<u64>,
    empty_files: Vec<String>,
}

/// What is known of the file that is being read.
struct Reading {
    labels: LabelCheck,
    bad_lines: BadLines,
    /// Whether kept or not.
    positions: u64,
    has_games: bool,
    movers: [u64; 2],
    /// The rows that name their game.
    rows_with_ids: u64,
    /// Runs of rows from one game, and the game of the last row in each split.
    runs: u64,
    last_games: [Option<u64>; 2],
    /// To fit on and to hold out: rows, and the id of each one's game.
    buckets: Vec<[(Chunk, Vec<u64>); 2]>,
}

impl<'a> Loader<'a> {
    pub(super) fn new(filter: &'a Filter<'a>, needs_scores: bool) -> Self {
        Self {
            filter,
            needs_scores,
            data: Dataset::default(),
            audit: Audit::default(),
            games: HashSet::new(),
            empty_files: Vec::new(),
        }
    }

    pub(super) fn read(
        &mut self,
        file: &HashedFile,
        weight: f64,
        named: Conventions,
    ) -> Result<()> {
        let buckets = vec![[(); 2].map(|()| (Chunk::new(weight), Vec::new())); BUCKETS];
        let mut reading = Reading {
            labels: LabelCheck::default(),
            bad_lines: BadLines::default(),
            positions: 0,
            has_games: false,
            movers: [0; 2],
            rows_with_ids: 0,
            runs: 0,
            last_games: [None; 2],
            buckets,
        };
        let Self { filter, data, audit, games, .. } = self;
        let (path, name) = (&file.path, &file.path.display().to_string());
        let source =
            sources::Source { path, filter, weight, named, is_trusted: file.is_played_by_sets };
        let mut batches = 0;
        let unscored = source.read(games, &mut |batch| {
            if let (true, Features::FromFile(schema)) = (batch.has_mismatch, filter.features) {
                return Err(schema.explain_mismatch(path)?);
            }
            reading.take(batch, data, audit);
            reading.bad_lines.check_so_far(name)?;
            batches += 1;
            // Asking takes longer than a batch does.
            if batches % BATCHES_PER_CHECK != 1 {
                return Ok(());
            }
            let size = filter.model.size(data.entries() + reading.entries(), filter.recipe);
            check_room(size.working_bytes() + SPARE_BYTES + 4 * audit.positions, audit.positions)
        })?;
        reading.bad_lines.finish(name)?.iter().for_each(observer::warn);
        // A few remarks are usual, and the data's summary counts those too.
        if let Some(comments) =
            unscored.describe().filter(|_| 10 * unscored.count > reading.positions)
        {
            let cure = "docs/scores.md lists the styles of scores that are read";
            observer::warn(&Diagnostic::new(format!("{name} has {comments}"), cure));
        }
        audit.unscored_comments += unscored.count;
        // If colours were swapped to make it so, the residuals of a game cancel, and hide the design effect.
        if matches!(reading.movers, [(MANY_POSITIONS..), 0]) && !reading.has_games {
            observer::warn(&Diagnostic::new(
                format!("every position in {name} has White to move, and none names its game"),
                "if colours were swapped, as in bulletformat, the intervals may be several times too \
                 narrow: fit the games, or the binary file",
            ));
        }
        if reading.positions == 0 {
            self.empty_files.push(name.clone());
        }
        reading.labels.judge(
            path,
            named,
            filter.options.label,
            reading.has_games,
            self.needs_scores,
        )?;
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
        if !self.empty_files.is_empty() {
            let cause = format!("there is no position in {}", words::list(&self.empty_files, 3));
            let fault = Diagnostic::new(cause, "check that it is the right file");
            if self.audit.positions == 0 {
                return Err(fault.within("too few positions to fit"));
            }
            observer::warn(&fault);
        }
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
    /// Those of the rows that wait for the rest of their games.
    fn entries(&self) -> usize {
        self.buckets.iter().flatten().map(|bucket| bucket.0.entries()).sum()
    }

    fn take(&mut self, mut batch: Batch, data: &mut Dataset, audit: &mut Audit) {
        self.labels.add(&batch.labels);
        self.bad_lines.add(batch.bad_lines);
        self.movers = [0, 1].map(|side| self.movers[side] + batch.movers[side]);
        self.positions += batch.audit.positions + batch.audit.skipped;
        self.has_games |= batch.audit.games > 0 || batch.games.iter().any(|ids| !ids.is_empty());
        self.rows_with_ids +=
            batch.games.iter().map(Vec::len).sum::<usize>() as u64 - batch.missing_ids;
        audit.add(batch.audit);
        for (split, games) in batch.games.iter().enumerate().filter(|it| !it.1.is_empty()) {
            let rows = std::mem::replace(&mut batch.chunks[split], Chunk::new(0.0));
            for ((row, features), &game) in rows.open().positions().zip(games) {
                let (bucket, ids) = &mut self.buckets[game as usize % BUCKETS][split];
                bucket.push(*row, features);
                ids.push(game);
                self.runs += u64::from(self.last_games[split].replace(game) != Some(game));
            }
        }
        data.extend(batch.chunks);
    }
}
