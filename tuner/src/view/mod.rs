//! Findings as people see them. A [`Section`] describes them once, in sentences, tables and charts;
//! [`terminal`] and [`page`] draw it. Nothing here prints.

pub(crate) mod board;
pub(crate) mod chart;
pub(crate) mod comparison;
pub(crate) mod page;
mod section;
mod table;
pub(crate) mod terminal;

pub(crate) use section::{Diagram, Gallery, Panel, Section};
pub(crate) use table::Table;

use crate::math::stats::Estimate;

/// As `+12.3 ± 4.5`, or else with the ends or the one end that it has.
pub(crate) fn short_elo(estimate: &Estimate) -> String {
    elo_text(estimate, 1)
}

fn elo_text(estimate: &Estimate, decimals: usize) -> String {
    match *estimate {
        Estimate { elo: Some(value), elo_low: Some(low), elo_high: Some(high), .. } => {
            chart::Mark { value, low, high }.text(decimals, true)
        }
        Estimate { elo: Some(value), .. } => format!("{value:+.decimals$} ± ?"),
        Estimate { elo_low: Some(low), .. } => format!("above {low:+.decimals$}"),
        Estimate { elo_high: Some(high), .. } => format!("below {high:+.decimals$}"),
        Estimate { .. } => "?".to_owned(),
    }
}
