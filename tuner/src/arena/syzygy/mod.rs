//! Adjudication by Syzygy tablebases.

mod files;
#[cfg_attr(
    not(all(unix, any(target_arch = "x86_64", target_vendor = "apple"))),
    path = "unsupported.rs"
)]
mod prober;

use counterweight::chess::{Position, Square};
use counterweight::input::Result;
pub(crate) use files::TableFiles;
use prober::Prober;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::games::record::Outcome;

/// The results that are taken from the tables, if not all.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema, clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Probed {
    Wins,
    Draws,
}

/// Every table of up to so many `pieces`. Games then depend on that number, and not on which files
/// a machine happens to have.
#[derive(Clone)]
pub(crate) struct Tablebases {
    prober: Prober,
    pieces: u8,
    ignores_fifty_moves: bool,
    only: Option<Probed>,
}

impl Tablebases {
    pub(crate) fn open(
        files: &TableFiles,
        pieces: u8,
        ignores_fifty_moves: bool,
        only: Option<Probed>,
    ) -> Result<Self> {
        files.check_complete(pieces)?;
        Ok(Self { prober: Prober::open(&files.folders)?, pieces, ignores_fifty_moves, only })
    }

    /// A table of wins, draws and losses holds only just after a capture or a pawn move.
    pub(super) fn probe(&self, position: &Position) -> Option<Outcome> {
        let pieces = || Square::ALL.into_iter().filter_map(|at| position.man_on(at)).count();
        if position.halfmove_clock() > 0
            || position.has_castling_rights()
            || pieces() > self.pieces.into()
        {
            return None;
        }
        let outcome = self.prober.probe(position, self.ignores_fifty_moves)?;
        let kind = if outcome == Outcome::Draw { Probed::Draws } else { Probed::Wins };
        self.only.is_none_or(|only| only == kind).then_some(outcome)
    }
}
