//! The games in any file that holds some.

use std::collections::HashMap;
use std::path::Path;

use counterweight::input::{Diagnostic, Result};
use rayon::prelude::*;

use super::chx::Magazine;
use super::{Format, pgn};
use crate::base::{input, observer};
use crate::games::log;
use crate::games::record::Record;

const GAMES_PER_BATCH: usize = 512;
/// Games that may wait for the other game of their pair.
const MOST_UNPAIRED: usize = 1 << 14;
/// Bad games beyond this many are only counted.
const MOST_WARNINGS: u64 = 20;

enum Entry {
    /// With what it shares with the other game of its pair.
    Game(Record, Option<String>),
    Skipped(Diagnostic),
    Warning(Diagnostic),
}

/// Reads one file after another as one log: games and pairs are numbered afresh, and a bad game is
/// reported and skipped.
#[derive(Default)]
pub(crate) struct Reader {
    pub(crate) skipped: u64,
    games: u32,
    pairs: u32,
    /// The pair's number and its first game's White, by what its games share.
    unpaired: HashMap<String, (u32, String)>,
}

impl Reader {
    pub(crate) fn read(
        &mut self,
        path: &Path,
        mut visit: impl FnMut(Record) -> Result<()>,
    ) -> Result<()> {
        let (games, skipped) = (self.games, self.skipped);
        self.unpaired.clear();
        for entry in entries(path)? {
            match entry? {
                Entry::Game(record, opening) => visit(self.number(record, opening))?,
                Entry::Warning(warning) => observer::warn(&warning),
                Entry::Skipped(fault) => {
                    self.skipped += 1;
                    if self.skipped <= MOST_WARNINGS {
                        observer::warn(&fault.advise("(this game is skipped)"));
                    }
                }
            }
        }
        if (games, skipped) == (self.games, self.skipped) {
            observer::warn(&Diagnostic::new(
                format!("{} holds no game", path.display()),
                "check that it is the right file",
            ));
        }
        Ok(())
    }

    fn number(&mut self, mut record: Record, opening: Option<String>) -> Record {
        let first = opening.as_ref().and_then(|opening| self.unpaired.remove(opening));
        record.pair = match first {
            Some((pair, white)) if white != record.white => pair,
            _ => {
                if self.unpaired.len() >= MOST_UNPAIRED {
                    self.unpaired
                        .retain(|_, (pair, _)| self.pairs - *pair < MOST_UNPAIRED as u32 / 2);
                }
                self.unpaired
                    .extend(opening.map(|opening| (opening, (self.pairs, record.white.clone()))));
                self.pairs += 1;
                self.pairs - 1
            }
        };
        record.game = self.games;
        self.games += 1;
        record
    }
}

fn entries(path: &Path) -> Result<Box<dyn Iterator<Item = Result<Entry>>>> {
    Ok(match Format::of(path)? {
        Format::Log => Box::new(log::read_games(path)?.map(|record| {
            record.map(|record| {
                let pair = record.pair.to_string();
                Entry::Game(record, Some(pair))
            })
        })),
        Format::Chx => {
            let (record, fault) = Magazine::read(input::lines(path)?)?.strictly();
            let kept = |fault: Diagnostic| {
                Entry::Warning(
                    fault.advise(format!("(the {} plies before it are kept)", record.plies())),
                )
            };
            Box::new(fault.map(kept).into_iter().chain([Entry::Game(record, None)]).map(Ok))
        }
        Format::Pgn => Box::new(pgn_entries(pgn::Splitter::new(input::lines(path)?)).map(Ok)),
        _ => {
            let cure = "give PGN, a .chx file, a run folder or its games.parquet";
            return Err(Diagnostic::new(format!("{} holds no games", path.display()), cure));
        }
    })
}

fn pgn_entries(mut texts: pgn::Splitter) -> impl Iterator<Item = Entry> {
    let entry = |text: Result<pgn::Text>| match text
        .map_err(|it| it.advise("(the rest of the file is lost)"))
        .and_then(|it| pgn::parse(&it))
    {
        Ok(game) => game.map(|game| {
            let record = game.to_record();
            let opening = game.opening_id(&record);
            Entry::Game(record, opening)
        }),
        Err(fault) => Some(Entry::Skipped(fault)),
    };
    let next_batch = move || {
        let mut bytes = 0;
        let mut batch = Vec::new();
        while batch.len() < GAMES_PER_BATCH
            && bytes < 16 << 20
            && let Some(text) = texts.next()
        {
            bytes += text.as_ref().map_or(0, pgn::Text::bytes);
            batch.push(text);
        }
        (!batch.is_empty()).then(|| batch.into_par_iter().filter_map(entry).collect::<Vec<_>>())
    };
    std::iter::from_fn(next_batch).flatten()
}
