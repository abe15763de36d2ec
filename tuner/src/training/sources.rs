//! Reading each kind of training file, in batches that are filtered in parallel.

use std::collections::HashSet;
use std::fmt::Display;
use std::path::Path;

use counterweight::input::{Diagnostic, Line, Result};

use super::Features;
use super::audit::Dropped;
use super::batches::in_batches;
use super::filter::{Batch, BatchBuilder, Filter};
use crate::base::input::{self, Numbered, numbered};
use crate::games::formats::labelled;
use crate::games::formats::pgn::Unscored;
use crate::games::formats::{features, games};
use crate::games::parquet;
use crate::games::record::Record;
use crate::games::scores::Conventions;

const LINES_PER_BATCH: usize = 8192;
const GAMES_PER_BATCH: usize = 128;

type Gather<'a> = &'a mut dyn FnMut(Batch) -> Result<()>;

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
            Features::FromSet(_) | Features::Fen(_) => match labelled::File::open(self.path)? {
                Some(file) => self.read_labelled(&file, gather),
                None => return self.read_games(games, gather),
            },
        };
        read.map(|()| Unscored::default())
    }

    fn lines(&self) -> Result<impl Iterator<Item = Result<Numbered>> + use<>> {
        input::lines_that_count(self.path)
    }

    fn read_labelled(&self, file: &labelled::File<'_>, gather: Gather<'_>) -> Result<()> {
        let mut named = self.named;
        if !file.has_colours() {
            // Its labels can only be the mover's, whatever is said of other files.
            (named.results, named.scores) = (None, None);
            if self.filter.options.white_advantage {
                let cause = format!("{} does not say who was White", self.path.display());
                return Err(Diagnostic::new(cause, "leave out --white-advantage"));
            }
        }
        let add = |builder: &mut BatchBuilder<'_>,
                   parser: &mut labelled::Parser<'_>,
                   row: &labelled::Row| {
            let Some(mut labelled) = parser.parse(row)? else {
                builder.batch.audit.drop(Dropped::NoResult, 1);
                return Ok(None);
            };
            // Either all of a file's rows have a game or none has, so one that lacks it is a game by itself.
            let own_game = || labelled.game.unwrap_or_else(|| labelled.position.key());
            labelled.game = file.has_games.then(own_game);
            builder.add_labelled(&labelled, named);
            Ok(labelled.warning)
        };
        self.add_rows(file.rows()?, || file.parser(named).with_lasting_colours(), add, gather)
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
    fn add_feature_rows<T: Display + Send>(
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
    fn add_rows<T: Display + Send, Parser>(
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
        let read = |push: &mut dyn FnMut(_) -> Result<()>| rows.try_for_each(|row| push(row?));
        in_batches(LINES_PER_BATCH, read, |rows| self.batch(rows, add), gather)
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
        let mut reader = games::Reader::with(self.named).timeless();
        let read = |push: &mut dyn FnMut(_) -> Result<()>| {
            reader.read(self.path, |record| {
                let is_new = seen.insert(record.fingerprint());
                push((record, is_new))
            })
        };
        let build =
            |games: &[_]| self.batch(games, add).map_err(|it| it.within(self.path.display()));
        in_batches(GAMES_PER_BATCH, read, build, gather).map(|()| reader.unscored)
    }

    fn batch<T>(
        &self,
        items: &[T],
        add: impl Fn(&mut BatchBuilder<'_>, &[T]) -> Result<()>,
    ) -> Result<Batch> {
        let mut builder = self.filter.builder(self.weight);
        add(&mut builder, items).map(|()| builder.finish())
    }
}
