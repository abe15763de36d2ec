//! The runs and files that an export reads, as one series of games.

use std::path::{Path, PathBuf};

use counterweight::input::{Diagnostic, Result};

use crate::base::input::Spool;
use crate::base::observer;
use crate::games::formats::Format;
use crate::games::formats::games::Reader;
use crate::games::formats::labelled::table;
use crate::games::log;
use crate::games::record::{Detail, Record};
use crate::games::scores::{Conventions, ScoreAudit};
use crate::run::stored;

/// One log or file.
pub(super) struct Input {
    pub(super) path: PathBuf,
    _spool: Option<Spool>,
}

impl Input {
    /// A run stands for those of its steps that have games, and a table of positions for its parts.
    pub(super) fn all_in(typed: &[PathBuf]) -> Result<Vec<Self>> {
        let mut inputs = Vec::new();
        for path in typed {
            stored::warn_if_edited(path);
            if let Some(spool) = Spool::of(path)? {
                inputs.push(Self { path: spool.path.clone(), _spool: Some(spool) });
                continue;
            }
            let paths = match path.is_dir().then(|| log::table_in_parts(path)).transpose()? {
                None => vec![path.clone()],
                Some(Some(parts)) if table::has_positions(&parts[0])? => {
                    table::check_partitions(&parts).map(|()| parts)?
                }
                Some(_) => log::folders_with_games(path)?,
            };
            inputs.extend(paths.into_iter().map(|path| Self { path, _spool: None }));
        }
        Ok(inputs)
    }
}

/// Reads inputs one after another. Their games and pairs are numbered afresh, unless there is just one
/// log.
pub(super) struct Games {
    reader: Reader,
    named: Conventions,
    is_alone: bool,
    pub(super) count: u64,
}

impl Games {
    pub(super) fn of(inputs: &[Input], named: Conventions) -> Self {
        Self { reader: Reader::with(named), named, is_alone: inputs.len() == 1, count: 0 }
    }

    pub(super) fn read(
        &mut self,
        path: &Path,
        visit: &mut dyn FnMut(Record) -> Result<()>,
    ) -> Result<()> {
        let mut audit = ScoreAudit::default();
        let mut take = |record| {
            audit.sample_game(&record);
            self.count += 1;
            visit(record)
        };
        if self.is_alone && self.named == Conventions::default() && Format::of(path)? == Format::Log
        {
            log::read_games(path, Detail::Full)?.try_for_each(|record| take(record?))?;
        } else {
            self.reader.read(path, take)?;
        }
        warn_of_mismatches(&audit, path);
        Ok(())
    }
}

pub(super) fn warn_of_mismatches(audit: &ScoreAudit, path: &Path) {
    for mismatch in audit.mismatches() {
        let cause = mismatch.cause(&format!("in {}", path.display()));
        observer::warn(&Diagnostic::new(cause, mismatch.cure()));
    }
}
