//! Reading each kind of training file, in batches that are sifted in parallel.

use std::collections::HashSet;
use std::path::Path;

use counterweight::input::{Diagnostic, Line, Result};
use rayon::prelude::*;

use super::Features;
use super::audit::Dropped;
use super::filter::{Batch, BatchBuilder, Filter};
use crate::base::input;
use crate::games::formats::labelled::{
    self, FEN_TITLES, GAME_TITLES, Labelled, Layout, PlainRecord, RESULT_TITLES, SCORE_TITLES,
    Scale, View, Views,
};
use crate::games::formats::{Format, features, games};
use crate::games::parquet;
use crate::games::record::Record;

const LINES_PER_BATCH: usize = 8192;
const GAMES_PER_BATCH: usize = 128;
/// The lines from which a file's layout is told.
const LINES_TO_DETECT: usize = 2000;
/// The bad lines of a file that are shown. The rest are counted.
pub(super) const MOST_NAMED: usize = 5;

type Gather<'a> = &'a mut dyn FnMut(Batch) -> Result<()>;
/// A line or a row, with its number.
type Numbered = (usize, String);

pub(super) struct Source<'a> {
    pub(super) path: &'a Path,
    pub(super) filter: &'a Filter<'a>,
    pub(super) weight: f64,
    pub(super) views: Views,
}

impl Source<'_> {
    /// `games` are the fingerprints of those that have been read, which are not read again.
    pub(super) fn read(&self, games: &mut HashSet<u64>, gather: Gather<'_>) -> Result<()> {
        if let Features::FromFile(schema) = self.filter.features {
            return self.read_features(schema, gather);
        }
        match Format::of(self.path)? {
            Format::Log if parquet::has_column(self.path, FEN_TITLES)? => self.read_table(gather),
            Format::Positions => self.read_lines(gather),
            _ => self.read_games(games, gather),
        }
    }

    fn lines(&self) -> Result<impl Iterator<Item = Result<Numbered>> + use<>> {
        let mut lines = input::lines(self.path)?;
        let all = std::iter::from_fn(move || {
            lines.next_line().map(|line| line.map(|it| (it.number, it.text.to_owned()))).transpose()
        });
        Ok(all.filter(|line| !line.as_ref().is_ok_and(|line| input::says_nothing(&line.1))))
    }

    fn read_lines(&self, gather: Gather<'_>) -> Result<()> {
        let mut lines = self.lines()?;
        let first: Vec<Numbered> = lines.by_ref().take(LINES_TO_DETECT).collect::<Result<_>>()?;
        let layout = Layout::detect(&first.iter().map(|line| &line.1[..]).collect::<Vec<_>>())
            .map_err(|it| it.within(self.path.display()))?;
        let is_plain = first.iter().take(10).any(|line| PlainRecord::begins(&line.1));
        let lines = first.into_iter().map(Ok).chain(lines);
        let add = |builder: &mut BatchBuilder<'_>, labelled: Result<Labelled>| {
            labelled.map(|it| builder.add_labelled(&it, self.views))
        };
        if is_plain {
            return self.add_lines(
                plain_records(lines),
                |builder, text| add(builder, PlainRecord(text).parse()),
                gather,
            );
        }
        let lines = lines.filter(|line| !line.as_ref().is_ok_and(|line| layout.is_header(&line.1)));
        self.add_lines(
            lines,
            |builder, text| {
                add(builder, layout.parse(text).map(|it| with_id(it, layout.has_games())))
            },
            gather,
        )
    }

    fn read_table(&self, gather: Gather<'_>) -> Result<()> {
        let mut rows = parquet::read_cells(
            self.path,
            [FEN_TITLES, RESULT_TITLES, SCORE_TITLES, GAME_TITLES],
            2,
        )?;
        let first: Vec<_> = rows.by_ref().take(LINES_TO_DETECT).collect::<Result<_>>()?;
        let scale =
            Scale::of(&first.iter().filter_map(|row| row[1].as_deref()).collect::<Vec<_>>());
        let has_ids = first.iter().any(|row| row[3].is_some());
        let joined = (1..)
            .zip(first.into_iter().map(Ok).chain(rows))
            .map(|(number, row)| Ok((number, row?.map(Option::unwrap_or_default).join("\t"))));
        let add = |builder: &mut BatchBuilder<'_>, text: &str| {
            let mut cells = text.split('\t');
            let [fen, result, score, game] =
                [(); 4].map(|()| cells.next().filter(|cell| !cell.is_empty()));
            let (position, result) = (
                fen.unwrap_or_default().parse()?,
                labelled::result(result.unwrap_or_default(), scale)?,
            );
            let (score, game) = (
                score.filter(|&it| it != "NaN").map(labelled::score).transpose()?,
                game.map(labelled::identity),
            );
            builder.add_labelled(
                &with_id(
                    Labelled { position, result, score, game, views: [View::White; 2] },
                    has_ids,
                ),
                self.views,
            );
            Ok(())
        };
        self.add_lines(joined, add, gather)
    }

    fn read_features(&self, schema: &features::Schema, gather: Gather<'_>) -> Result<()> {
        let lines: Box<dyn Iterator<Item = Result<Numbered>>> =
            match parquet::is_parquet(self.path) {
                true => Box::new(
                    (1..)
                        .zip(features::parquet_lines(self.path)?)
                        .map(|(number, line)| Ok((number, line?))),
                ),
                false => Box::new(self.lines()?.filter(|line| {
                    !line.as_ref().is_ok_and(|line| features::is_declaration(&line.1))
                })),
            };
        let mut lines = lines.peekable();
        let has_ids = lines
            .peek()
            .is_some_and(|line| line.as_ref().is_ok_and(|line| line.1.contains("game=")));
        let add = |builder: &mut BatchBuilder<'_>, text: &str| {
            let mut row = schema.parse(text)?;
            if row.game.is_some() && !has_ids {
                return Err(Diagnostic::new(
                    "this row has a game, and the first has none",
                    "give every row its game",
                ));
            }
            row.game = has_ids.then(|| row.game.unwrap_or_else(|| labelled::identity(text)));
            builder.add_features(&row, row.key());
            Ok(())
        };
        self.add_lines(lines, add, gather)
    }

    fn add_lines(
        &self,
        lines: impl Iterator<Item = Result<Numbered>>,
        add: impl Fn(&mut BatchBuilder<'_>, &str) -> Result<()> + Sync,
        gather: Gather<'_>,
    ) -> Result<()> {
        let file = &self.path.display().to_string();
        let add_line = |builder: &mut BatchBuilder<'_>, (number, text): &Numbered| {
            if let Err(fault) = add(builder, text) {
                builder.batch.audit.drop(Dropped::BadLine, 1);
                if builder.batch.bad_lines.len() < MOST_NAMED {
                    builder.batch.bad_lines.push(Line { file, number: *number, text }.blame(fault));
                }
            }
            Ok(())
        };
        let mut batches = Batches {
            source: self,
            size: LINES_PER_BATCH,
            waiting: Vec::new(),
            add: add_line,
            gather,
        };
        lines.into_iter().try_for_each(|line| batches.push(line?))?;
        batches.flush()
    }

    fn read_games(&self, seen: &mut HashSet<u64>, gather: Gather<'_>) -> Result<()> {
        let add = |builder: &mut BatchBuilder<'_>, (record, is_new): &(Record, bool)| {
            let reason = match record.result.half_points() {
                None => Dropped::NoResult,
                Some(_) if record.is_forfeit() => Dropped::Forfeit,
                Some(_) if !is_new => Dropped::RepeatedGame,
                Some(halves) => {
                    return record
                        .replay()
                        .map(|game| builder.add_game(record, &game, halves as f32 / 2.0));
                }
            };
            builder.batch.audit.drop(reason, record.plies() as u64);
            Ok(())
        };
        let mut batches =
            Batches { source: self, size: GAMES_PER_BATCH, waiting: Vec::new(), add, gather };
        games::Reader::default().read(self.path, |record| {
            let is_new = seen.insert(record.fingerprint());
            batches.push((record, is_new))
        })?;
        batches.flush().map_err(|fault: Diagnostic| fault.within(self.path.display()))
    }
}

/// Either all of a file's rows have a game or none has. One that lacks it is a game by itself.
fn with_id(labelled: Labelled, has_ids: bool) -> Labelled {
    Labelled {
        game: has_ids.then(|| labelled.game.unwrap_or_else(|| labelled.position.key())),
        ..labelled
    }
}

/// Joins the lines of each record.
fn plain_records(
    mut lines: impl Iterator<Item = Result<Numbered>>,
) -> impl Iterator<Item = Result<Numbered>> {
    const MOST_LINES: usize = 16;
    std::iter::from_fn(move || {
        let first = lines.next()?;
        let mut rest = lines.by_ref().take(MOST_LINES).take_while(|line| {
            !line.as_ref().is_ok_and(|it| it.1.trim() == PlainRecord::LAST_LINE)
        });
        Some(first.and_then(|first| {
            rest.try_fold(first, |(number, text), line| {
                Ok((number, format!("{text}{}{}", PlainRecord::JOINT, line?.1)))
            })
        }))
    })
}

/// Sifts items a few batches at a time. The bounds of the batches do not depend on the threads.
struct Batches<'a, 'g, T, Add> {
    source: &'a Source<'a>,
    size: usize,
    waiting: Vec<T>,
    add: Add,
    gather: Gather<'g>,
}

impl<T: Sync, Add: Fn(&mut BatchBuilder<'_>, &T) -> Result<()> + Sync> Batches<'_, '_, T, Add> {
    fn push(&mut self, item: T) -> Result<()> {
        self.waiting.push(item);
        if self.waiting.len() == self.size * rayon::current_num_threads().min(32) {
            self.flush()
        } else {
            Ok(())
        }
    }

    fn flush(&mut self) -> Result<()> {
        let (source, add) = (self.source, &self.add);
        let add_position = |batch: &[T]| {
            let mut builder = source.filter.builder(source.weight);
            batch.iter().try_for_each(|item| add(&mut builder, item)).map(|()| builder.batch)
        };
        let batch: Vec<Result<Batch>> =
            self.waiting.par_chunks(self.size).map(add_position).collect();
        self.waiting.clear();
        batch.into_iter().try_for_each(|batch| (self.gather)(batch?))
    }
}
