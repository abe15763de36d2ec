//! Reading each kind of training file, in batches that are filtered in parallel.

use std::collections::HashSet;
use std::fmt::Display;
use std::path::Path;

use counterweight::input::{Diagnostic, Line, Result, plain_punctuation};
use rayon::prelude::*;

use super::Features;
use super::audit::Dropped;
use super::filter::{Batch, BatchBuilder, Filter};
use crate::base::{input, observer};
use crate::games::formats::labelled::{self, Labelled, Layout, PlainRecord, table};
use crate::games::formats::pgn::Unscored;
use crate::games::formats::{Format, features, games};
use crate::games::parquet;
use crate::games::record::Record;
use crate::games::scores::Conventions;

const LINES_PER_BATCH: usize = 8192;
const GAMES_PER_BATCH: usize = 128;
/// The rows of a table that tell whether it has game ids.
const ROWS_TO_DETECT: usize = 2000;

type Gather<'a> = &'a mut dyn FnMut(Batch) -> Result<()>;
/// A line or a row, with its number.
type Numbered<T = String> = (usize, T);

pub(super) struct Source<'a> {
    pub(super) path: &'a Path,
    pub(super) filter: &'a Filter<'a>,
    pub(super) weight: f64,
    pub(super) named: Conventions,
    /// Whether its scores need no audit.
    pub(super) is_trusted: bool,
}

impl Source<'_> {
    /// `games` are the fingerprints of those that have been read, which are not read again.
    pub(super) fn read(&self, games: &mut HashSet<u64>, gather: Gather<'_>) -> Result<Unscored> {
        let read = match self.filter.features {
            Features::FromFile(schema) => self.read_features(schema, gather),
            Features::FromSet(_) | Features::Fen(_) => match Format::of(self.path)? {
                Format::Log if table::has_positions(self.path)? => self.read_table(gather),
                Format::Positions => self.read_lines(gather),
                _ => return self.read_games(games, gather),
            },
        };
        read.map(|()| Unscored::default())
    }

    fn warn(&self, warning: Option<Diagnostic>) {
        warning.map(|it| it.within(self.path.display())).inspect(observer::warn);
    }

    fn lines(&self) -> Result<impl Iterator<Item = Result<Numbered>> + use<>> {
        let mut lines = input::lines(self.path)?;
        let all = std::iter::from_fn(move || {
            lines.next_line().map(|line| line.map(|it| (it.number, it.text.to_owned()))).transpose()
        });
        Ok(all.filter(|line| !line.as_ref().is_ok_and(|line| input::says_nothing(&line.1))))
    }

    fn read_lines(&self, gather: Gather<'_>) -> Result<()> {
        let layout = Layout::detect(self.lines()?.map_while(Result::ok))
            .map_err(|it| it.within(self.path.display()))?;
        self.warn(layout.warning());
        if layout.is_plain {
            let add = |builder: &mut BatchBuilder<'_>, (): &mut (), text: &String| {
                Ok(self.add_labelled(
                    builder,
                    PlainRecord(&plain_punctuation(text)).parse(self.named)?,
                    false,
                ))
            };
            return self.add_rows(plain_records(self.lines()?), || (), add, gather);
        }
        let (mut paragraph, mut last) = (0, 0);
        let mut in_paragraph = |(number, text): Numbered| {
            paragraph += usize::from(std::mem::replace(&mut last, number) + 1 != number);
            (number, TextRow { text, paragraph })
        };
        let lines =
            self.lines()?.filter(|line| !line.as_ref().is_ok_and(|line| layout.is_header(&line.1)));
        self.add_rows(
            lines.map(|line| line.map(&mut in_paragraph)),
            || layout.parser(self.named),
            |builder, parser, row| {
                let Some(mut labelled) = parser.parse(&row.text)? else {
                    builder.batch.audit.drop(Dropped::NoResult, 1);
                    return Ok(None);
                };
                if layout.has_paragraphs {
                    labelled.game = Some(labelled::identity(&row.paragraph.to_string()));
                }
                Ok(self.add_labelled(builder, labelled, layout.has_games()))
            },
            gather,
        )
    }

    fn read_table(&self, gather: Gather<'_>) -> Result<()> {
        let (mut rows, scale) = (table::rows(self.path)?, table::scale_of(self.path)?);
        self.warn(table::warning(self.path)?);
        let first: Vec<_> = rows.by_ref().take(ROWS_TO_DETECT).collect::<Result<_>>()?;
        let has_ids = first.iter().any(table::Row::has_game);
        let add = |builder: &mut BatchBuilder<'_>, (): &mut (), row: &table::Row| {
            Ok(self.add_labelled(builder, row.labelled(scale, self.named)?, has_ids))
        };
        self.add_rows(numbered(first.into_iter().map(Ok).chain(rows)), || (), add, gather)
    }

    /// Returns its warning. Either all of a file's rows have a game or none has, so one that lacks it
    /// is a game by itself.
    fn add_labelled(
        &self,
        builder: &mut BatchBuilder<'_>,
        mut labelled: Labelled,
        has_ids: bool,
    ) -> Option<Diagnostic> {
        labelled.game = has_ids.then(|| labelled.game.unwrap_or_else(|| labelled.position.key()));
        builder.add_labelled(&labelled, self.named);
        labelled.warning
    }

    fn read_features(&self, schema: &features::Schema, gather: Gather<'_>) -> Result<()> {
        if parquet::is_parquet(self.path) {
            let rows = numbered(features::table::rows(self.path)?);
            return self.add_feature_rows(rows, |row| row.read(schema), gather);
        }
        let lines = self
            .lines()?
            .filter(|line| !line.as_ref().is_ok_and(|line| features::is_declaration(&line.1)));
        self.add_feature_rows(lines, |text| schema.parse(text), gather)
    }

    /// A row displays as its line in the text format.
    fn add_feature_rows<T: Display + Sync>(
        &self,
        rows: impl Iterator<Item = Result<Numbered<T>>>,
        read: impl Fn(&T) -> Result<features::Row> + Sync,
        gather: Gather<'_>,
    ) -> Result<()> {
        let mut rows = rows.peekable();
        let has_ids =
            matches!(rows.peek(), Some(Ok((_, row))) if row.to_string().contains("game="));
        let add = |builder: &mut BatchBuilder<'_>, (): &mut (), given: &T| {
            let mut row = read(given)?;
            if row.game.is_some() && !has_ids {
                return Err(Diagnostic::new(
                    "this row has a game, and the first has none",
                    "give every row its game",
                ));
            }
            let own_id = || labelled::identity(&given.to_string());
            row.game = has_ids.then(|| row.game.unwrap_or_else(own_id));
            builder.add_features(&row, row.key());
            Ok(None)
        };
        self.add_rows(rows, || (), add, gather)
    }

    /// `add` may refuse a row, or keep it with a warning. Each batch has its own parser.
    fn add_rows<T: Display + Sync, Parser>(
        &self,
        mut rows: impl Iterator<Item = Result<Numbered<T>>>,
        new_parser: impl Fn() -> Parser + Sync,
        add: impl Fn(&mut BatchBuilder<'_>, &mut Parser, &T) -> Result<Option<Diagnostic>> + Sync,
        gather: Gather<'_>,
    ) -> Result<()> {
        let file = &self.path.display().to_string();
        let add = |builder: &mut BatchBuilder<'_>, rows: &[Numbered<T>]| {
            let mut parser = new_parser();
            for (number, row) in rows {
                let outcome = add(builder, &mut parser, row);
                if outcome.is_err() {
                    builder.batch.audit.drop(Dropped::BadLine, 1);
                }
                let place =
                    |fault| Line { file, number: *number, text: &row.to_string() }.blame(fault);
                builder.batch.bad_lines.note(outcome, place);
            }
            builder.batch.labels.end_rows();
            Ok(())
        };
        let mut batches =
            Batches { source: self, size: LINES_PER_BATCH, waiting: Vec::new(), add, gather };
        rows.try_for_each(|row| batches.push(row?))?;
        batches.flush()
    }

    fn read_games(&self, seen: &mut HashSet<u64>, gather: Gather<'_>) -> Result<Unscored> {
        let add_game = |builder: &mut BatchBuilder<'_>, (record, is_new): &(Record, bool)| {
            let reason = match record.result.half_points() {
                None => Dropped::NoResult,
                Some(_) if record.is_forfeit() => Dropped::Forfeit,
                Some(_) if !is_new => Dropped::RepeatedGame,
                Some(halves) => {
                    let game = record.replay()?;
                    if !self.is_trusted {
                        builder.batch.labels.scores.observe_game(record, &game);
                    }
                    builder.add_game(record, &game, halves as f32 / 2.0);
                    return Ok(());
                }
            };
            builder.batch.audit.drop(reason, record.plies() as u64);
            Ok(())
        };
        let add = |builder: &mut BatchBuilder<'_>, games: &[(Record, bool)]| {
            games.iter().try_for_each(|game| add_game(builder, game))
        };
        let mut batches =
            Batches { source: self, size: GAMES_PER_BATCH, waiting: Vec::new(), add, gather };
        let mut reader = games::Reader::with(self.named);
        reader.read(self.path, |record| {
            let is_new = seen.insert(record.fingerprint());
            batches.push((record, is_new))
        })?;
        batches.flush().map_err(|fault: Diagnostic| fault.within(self.path.display()))?;
        Ok(reader.unscored)
    }
}

/// A line, and how many breaks in the text come before it.
struct TextRow {
    text: String,
    paragraph: usize,
}

impl Display for TextRow {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.text)
    }
}

fn numbered<T>(rows: impl Iterator<Item = Result<T>>) -> impl Iterator<Item = Result<Numbered<T>>> {
    (1..).zip(rows).map(|(number, row)| Ok((number, row?)))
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

/// Builds a few batches at a time. Their bounds do not depend on the threads.
struct Batches<'a, 'g, T, Add> {
    source: &'a Source<'a>,
    size: usize,
    waiting: Vec<T>,
    add: Add,
    gather: Gather<'g>,
}

impl<T: Sync, Add: Fn(&mut BatchBuilder<'_>, &[T]) -> Result<()> + Sync> Batches<'_, '_, T, Add> {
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
        let build = |items: &[T]| {
            let mut builder = source.filter.builder(source.weight);
            add(&mut builder, items).map(|()| builder.batch)
        };
        let batches: Vec<Result<Batch>> = self.waiting.par_chunks(self.size).map(build).collect();
        self.waiting.clear();
        batches.into_iter().try_for_each(|batch| (self.gather)(batch?))
    }
}
