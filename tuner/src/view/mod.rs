//! Findings as people see them. A [`Section`] describes them once, in sentences, tables and charts;
//! [`terminal`] and [`page`] draw it. Nothing here prints.

pub(crate) mod board;
pub(crate) mod chart;
pub(crate) mod comparison;
pub(crate) mod page;
mod section;
pub(crate) mod sheet;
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
    interval_text([estimate.elo, estimate.elo_low, estimate.elo_high], decimals, true)
}

/// Of a value and the ends of its interval, as far as they are known.
pub(crate) fn interval_text(known: [Option<f64>; 3], decimals: usize, is_signed: bool) -> String {
    let number = |value: f64| chart::Mark::exact(value).text(decimals, is_signed);
    match known {
        [Some(value), Some(low), Some(high)] => {
            chart::Mark { value, low, high }.text(decimals, is_signed)
        }
        [Some(value), ..] => format!("{} ± ?", number(value)),
        [_, Some(low), _] => format!("above {}", number(low)),
        [_, _, Some(high)] => format!("below {}", number(high)),
        _ => "?".to_owned(),
    }
}
