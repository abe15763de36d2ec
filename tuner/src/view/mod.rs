//! Findings as people see them. A [`Section`] describes them once, in sentences, tables and charts;
//! [`terminal`] and [`page`] draw it. Nothing here prints.

pub(crate) mod board;
pub(crate) mod chart;
pub(crate) mod comparison;
pub(crate) mod page;
mod section;
mod table;
pub(crate) mod terminal;

pub(crate) use section::{Gallery, Panel, Section};
pub(crate) use table::Table;

use crate::math::stats::Estimate;

/// As `+12.3 ± 4.5`.
pub(crate) fn short_elo(estimate: &Estimate) -> String {
    match (estimate.elo, estimate.elo_low.zip(estimate.elo_high)) {
        (Some(elo), Some((low, high))) => format!("{elo:+.1} ± {:.1}", (high - low) / 2.0),
        (Some(elo), None) => format!("{elo:+.1} ± ?"),
        (None, _) => "?".to_owned(),
    }
}
