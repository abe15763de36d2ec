//! The games in any file that holds some.

use std::collections::HashMap;
use std::path::Path;

use counterweight::input::{Diagnostic, Result};
use rayon::prelude::*;

use super::chx::Magazine;
use super::labelled::table;
use super::{Format, binary, pgn};
use crate::base::{input, observer, words};
use crate::games::log;
use crate::games::record::{Detail, Record};
use crate::games::scores::{Conventions, ScoreAudit};

const GAMES_PER_BATCH: usize = 512;
/// Games that may wait for the other game of their pair.
const MOST_UNPAIRED: usize = 1 << 14;
/// Bad games beyond this many are only counted.
const MOST_WARNINGS: u64 = 20;

#[expect(clippy::large_enum_variant, reason = "nearly every entry is a game")]
enum Entry {
    /// With what it shares with the other game of its pair.
    Game(Record, Option<String>),
    Skipped(Diagnostic),
    /// The file cannot be read any further.
    Break(Diagnostic),
    Warning(Diagnostic),
    Unscored(pgn::Unscored),
}

/// Reads one file after another as one log: games and pairs are numbered afresh, and a bad game is
/// reported and skipped.
#[derive(Default)]
pub(crate) struct Reader {
    pub(crate) skipped: u64,
    pub(crate) unscored: pgn::Unscored,
    named: Conventions,
    detail: Detail,
    warnings: u64,
    games: u32,
    pairs: u32,
    /// The pair's number and its first game's White, by what its games share.
    unpaired: HashMap<String, (u32, String)>,
}

impl Reader {
    /// One that takes scores as the user has `named`.
    pub(crate) fn with(named: Conventions) -> Self {
        Self { named, ..Self::default() }
    }

    /// The same, for games whose timing is not needed.
    pub(crate) fn timeless(self) -> Self {
        Self { detail: Detail::Timeless, ..self }
    }

    pub(crate) fn read(
        &mut self,
        path: &Path,
        mut visit: impl FnMut(Record) -> Result<()>,
    ) -> Result<()> {
        let (games, skipped) = (self.games, self.skipped);
        self.unpaired.clear();
        let signs = self.named.scores.map(|_| audit_signs(path, self.named)).transpose()?;
        for entry in entries(path, self.named, self.detail)? {
            match entry? {
                Entry::Game(mut record, opening) => {
                    signs.as_ref().inspect(|it| it.correct_signs(&mut record));
                    visit(self.number(record, opening))?
                }
                Entry::Unscored(comments) => self.unscored.add(comments),
                Entry::Warning(warning) => self.warn(&warning),
                Entry::Skipped(fault) => {
                    self.skipped += 1;
                    self.warn(&fault.advise("(this game is skipped)"));
                }
                Entry::Break(fault) => {
                    self.skipped += 1;
                    observer::warn(&fault);
                }
            }
        }
        if (games, skipped) == (self.games, self.skipped) {
            observer::warn(&Diagnostic::new(
                format!("{} holds no game", path.display()),
                "check that it is the right file",
            ));
        } else if self.warnings > MOST_WARNINGS && self.skipped > skipped {
            let games = words::plural(self.skipped - skipped, "game");
            let cause = format!("{}: skipped {games} in all", path.display());
            observer::warn(&Diagnostic::new(cause, "correct them, if they matter"));
        }
        Ok(())
    }

    fn warn(&mut self, warning: &Diagnostic) {
        self.warnings += 1;
        if self.warnings <= MOST_WARNINGS {
            observer::warn(warning);
        }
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

/// The games that can be read from a file, without a word on the rest. There are none in a file of
/// labelled positions.
pub(crate) fn quietly(path: &Path) -> Result<Option<impl Iterator<Item = Record> + use<>>> {
    let entries = match Format::of(path)? {
        Format::Positions | Format::Bulletformat => return Ok(None),
        Format::Log if table::has_positions(path)? => return Ok(None),
        _ => entries(path, Conventions::default(), Detail::Timeless)?.map_while(Result::ok),
    };
    Ok(Some(
        entries.filter_map(|it| if let Entry::Game(record, _) = it { Some(record) } else { None }),
    ))
}

/// The players of one file may differ in their point of view, and a log does not say what its engines
/// reported. So once the user has raised the question, a first reading settles it for each.
fn audit_signs(path: &Path, named: Conventions) -> Result<ScoreAudit> {
    let mut audit = ScoreAudit::default();
    for entry in entries(path, named, Detail::Timeless)? {
        if let Entry::Game(record, _) = entry? {
            audit.observe_game(&record, &record.replay()?);
        }
    }
    let turned: Vec<&str> = audit.turned_players().collect();
    if !turned.is_empty() {
        let players = words::list(&turned, 5);
        let cause = format!("some scores of {players} in {} have the wrong sign", path.display());
        observer::warn(&Diagnostic::new(cause, "they are turned round"));
    }
    Ok(audit)
}

fn entries(
    path: &Path,
    named: Conventions,
    detail: Detail,
) -> Result<Box<dyn Iterator<Item = Result<Entry>>>> {
    Ok(match Format::of(path)? {
        Format::Log => Box::new(log::read_games(path, detail)?.map(move |record| {
            record.map(|mut record| {
                named.apply_to_log(&mut record.scores);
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
        Format::Pgn => Box::new(pgn_entries(path, named)?),
        Format::Viriformat => Box::new(binary::viri::games(path)?.map(move |record| {
            record.map(|mut record| {
                named.apply_to_log(&mut record.scores);
                Entry::Game(record, None)
            })
        })),
        Format::Polyglot => return Err(binary::refusal(path)),
        Format::Bulletformat => {
            let cause = format!("{} holds no games: it is bulletformat", path.display());
            let cure =
                "`fit --data` reads its positions, and `export` writes them in other formats";
            return Err(Diagnostic::new(cause, cure));
        }
        Format::Positions | Format::Rogers => {
            let cure = "give PGN, viriformat, a .chx file, a run folder or its games.parquet";
            return Err(Diagnostic::new(format!("{} holds no games", path.display()), cure));
        }
    })
}

/// A text that breaks off keeps its games so far. In an archive, whole files may follow the fault.
fn pgn_entries(
    path: &Path,
    named: Conventions,
) -> Result<impl Iterator<Item = Result<Entry>> + use<>> {
    let (mut texts, path) = (pgn::Splitter::new(input::lines(path)?), path.to_owned());
    let entries_of = move |text: Result<pgn::Text>| match text.map(|it| pgn::parse(&it, named)) {
        Ok(Ok(None)) => Vec::new(),
        Ok(Ok(Some(game))) => {
            let record = game.to_record();
            let opening = game.opening_id(&record);
            let found = [Entry::Unscored(game.unscored), Entry::Game(record, opening)];
            game.warning.map(Entry::Warning).into_iter().chain(found).map(Ok).collect()
        }
        Ok(Err(fault)) => vec![Ok(Entry::Skipped(fault))],
        Err(fault) if input::is_archive(&path) => vec![Err(fault)],
        Err(fault) => vec![Ok(Entry::Break(fault.advise("(the rest of the file is lost)")))],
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
        (!batch.is_empty())
            .then(|| batch.into_par_iter().flat_map_iter(&entries_of).collect::<Vec<_>>())
    };
    Ok(std::iter::from_fn(next_batch).flatten())
}
