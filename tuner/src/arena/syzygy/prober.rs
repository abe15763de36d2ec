//! Probing the tables, through pyrrhic-rs.

use std::sync::Mutex;

use counterweight::chess::{BitBoard, Color, Piece, Position, Square};
use counterweight::input::{Diagnostic, Result};
use pyrrhic_rs::{EngineAdapter, TableBases, WdlProbeResult};

use crate::base::sync::lock;
use crate::games::record::Outcome;

/// The library has one set of tables for the whole process. These are they, with their folders.
static OPEN: Mutex<Option<(String, Prober)>> = Mutex::new(None);

#[derive(Clone)]
pub(super) struct Prober(TableBases<Attacks>);

impl Prober {
    pub(super) fn open(folders: &str) -> Result<Self> {
        let mut open = lock(&OPEN);
        open.take_if(|(before, _)| before != folders);
        if let Some((_, prober)) = &*open {
            return Ok(prober.clone());
        }
        let tables = TableBases::new(folders).map_err(|error| {
            let cause = format!("cannot open the tablebases in {folders} ({error:?})");
            Diagnostic::new(cause, "check the files")
        })?;
        Ok(open.insert((folders.to_owned(), Self(tables))).1.clone())
    }

    pub(super) fn probe(&self, position: &Position, ignores_fifty_moves: bool) -> Option<Outcome> {
        let (mut sides, mut kinds) = ([0; Color::NUM], [0; Piece::NUM]);
        for square in Square::ALL {
            if let Some((side, kind)) = position.man_on(square) {
                sides[side as usize] |= square.bitboard().0;
                kinds[kind as usize] |= square.bitboard().0;
            }
        }
        let ([white, black], [pawns, knights, bishops, rooks, queens, kings]) = (sides, kinds);
        let (mover, en_passant) = (position.side_to_move(), position.skipped_square());
        let found = self.0.probe_wdl(
            white,
            black,
            kings,
            queens,
            rooks,
            bishops,
            knights,
            pawns,
            en_passant.map_or(0, |square| square as u32),
            mover == Color::White,
        );
        Some(Outcome::won_by(match found.ok()? {
            WdlProbeResult::Win => Some(mover),
            WdlProbeResult::CursedWin => ignores_fifty_moves.then_some(mover),
            WdlProbeResult::Draw => None,
            WdlProbeResult::BlessedLoss => ignores_fifty_moves.then_some(!mover),
            WdlProbeResult::Loss => Some(!mover),
        }))
    }
}

#[derive(Clone)]
struct Attacks;

impl EngineAdapter for Attacks {
    fn pawn_attacks(side: pyrrhic_rs::Color, square: u64) -> u64 {
        let side = if side == pyrrhic_rs::Color::White { Color::White } else { Color::Black };
        cozy_chess::get_pawn_attacks(Square::index(square as usize), side).0
    }

    fn knight_attacks(square: u64) -> u64 {
        cozy_chess::get_knight_moves(Square::index(square as usize)).0
    }

    fn bishop_attacks(square: u64, occupied: u64) -> u64 {
        cozy_chess::get_bishop_moves(Square::index(square as usize), BitBoard(occupied)).0
    }

    fn rook_attacks(square: u64, occupied: u64) -> u64 {
        cozy_chess::get_rook_moves(Square::index(square as usize), BitBoard(occupied)).0
    }

    fn queen_attacks(square: u64, occupied: u64) -> u64 {
        Self::bishop_attacks(square, occupied) | Self::rook_attacks(square, occupied)
    }

    fn king_attacks(square: u64) -> u64 {
        cozy_chess::get_king_moves(Square::index(square as usize)).0
    }
}
