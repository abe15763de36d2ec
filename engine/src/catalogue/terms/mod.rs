//! The terms, one module for each table of a set's file.
//!
//! A term is stated for one side, `own`, and ranks count from that side's edge. A *piece* is a
//! knight, bishop, rook or queen, and *piece or pawn* means anything on the board, the king
//! included.

pub(super) mod bishop;
pub(super) mod danger;
pub(super) mod king;
pub(super) mod knight;
pub(super) mod material;
pub(super) mod men;
pub(super) mod passer;
pub(super) mod pawn;
mod pieces;
pub(super) mod queen;
pub(super) mod rook;
pub(super) mod scale;
mod sliders;
pub(super) mod threat;

use super::facts::Army;
use super::sink::Tally;
use crate::chess::geometry::{
    CENTRE, Geometry, QUEENSIDE, WIDE_CENTRE, centre_pawn_homes, distance, files_at, ranks,
    taxicab, within_two,
};
