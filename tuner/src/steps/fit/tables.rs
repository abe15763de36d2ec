//! A fit's tables of weights: boards for those by square, and small charts for the rest.

use std::collections::BTreeMap;

use crate::base::cell::Cell;
use crate::math::fit::{Estimate, is_impossible};
use crate::math::stats::Z_95;
use crate::view::chart::{Figure, Heatmap, Line, Mark, Plot, Series};
use crate::view::{Gallery, Panel, Section};

/// The most cells that are drawn, so that the page stays small for any engine's features.
const MOST_CELLS: usize = 4000;
const FEWEST_CELLS: usize = 3;

type Cells<'a> = Vec<(Cell, &'a Estimate)>;

/// The tables that are worth a picture, in the order in which they come.
fn tables(weights: &[Estimate]) -> Vec<(&str, Cells<'_>)> {
    let (mut numbers, mut tables) = (BTreeMap::new(), Vec::new());
    for (weight, (table, place)) in weights.iter().filter_map(|it| Some((it, Cell::of(&it.name)?)))
    {
        let number = *numbers.entry(table).or_insert_with(|| {
            tables.push((table, Cells::new()));
            tables.len() - 1
        });
        tables[number].1.push((place, weight));
    }
    tables.retain(|(_, cells)| cells.len() >= FEWEST_CELLS);
    tables
}

/// The weights that are in none of the tables.
pub(super) fn singles(weights: &[Estimate]) -> Vec<&Estimate> {
    let tables: BTreeMap<&str, Cells<'_>> = tables(weights).into_iter().collect();
    let is_cell =
        |it: &Estimate| Cell::of(&it.name).is_some_and(|(name, _)| tables.contains_key(name));
    weights.iter().filter(|weight| !is_cell(weight)).collect()
}

pub(super) fn add(weights: &[Estimate], section: &mut Section) {
    let (mut tables, mut drawn) = (tables(weights), 0);
    let all = tables.len();
    tables.retain(|(_, cells)| {
        drawn += cells.len();
        drawn <= MOST_CELLS
    });
    let left_out = all - tables.len();
    let (boards, others): (Vec<_>, Vec<_>) =
        tables.into_iter().partition(|(_, cells)| matches!(cells[0].0, Cell::Square(_)));
    let cut_short = if left_out > 0 { " More tables are in summary.json." } else { "" };
    section.gallery(Gallery {
        title: "Tables by square".into(),
        caption: format!(
            "For White, in the set's own points. Blue is a gain and orange a loss. A number is \
             pale if its interval includes 0.{cut_short}"
        ),
        panels: boards.iter().flat_map(|(name, cells)| before_and_after(name, cells)).collect(),
    });
    section.gallery(Gallery {
        title: "Tables by rank, file, distance or count".into(),
        caption: format!(
            "In the set's own points. Blue is after the fit, and orange before.{cut_short}"
        ),
        panels: others.iter().map(|(name, cells)| Panel::Chart(curve(name, cells))).collect(),
    });
}

fn after(weight: &Estimate) -> Mark {
    Mark::around(weight.value, Z_95 * weight.stderr.unwrap_or(0.0))
}

fn before(weight: &Estimate) -> Mark {
    Mark::exact(weight.canonical_before)
}

fn curve(name: &str, cells: &Cells<'_>) -> Figure {
    let is_by_file = matches!(cells[0].0, Cell::File(_));
    let series = |line, mark: fn(&Estimate) -> Mark| {
        let seen = cells.iter().filter(|it| it.1.games > 0);
        let points = seen
            .map(|(cell, weight)| ((cell.index() + usize::from(is_by_file)) as f64, mark(weight)));
        Series::of(line, points)
    };

    let mut plot =
        Plot::of(if is_by_file { "File, from a" } else { "" }, "", series(Line::Whiskers, after));
    plot.series.push(series(Line::Band, before));
    Figure::new(name, "", Plot { has_whole_x: true, ..plot })
}

fn before_and_after(name: &str, cells: &Cells<'_>) -> Vec<Panel> {
    let mut squares: [Option<&Estimate>; 64] = [None; 64];
    for &(place, weight) in cells.iter().filter(|it| !is_impossible(&it.1.name)) {
        if let Cell::Square(square) = place {
            squares[square as usize] = Some(weight);
        }
    }
    let is_mirrored =
        cells.len() == 32 && squares.chunks(8).all(|rank| rank[4..].iter().all(Option::is_none));
    if is_mirrored {
        (0..64).filter(|at| at % 8 >= 4).for_each(|at| squares[at] = squares[at ^ 7]);
    }
    let shown = || squares.iter().flatten();
    let full_scale =
        shown().map(|it| it.value.abs().max(it.canonical_before.abs())).fold(1e-9, f64::max);
    let starts: Vec<f64> = shown().map(|weight| weight.canonical_before).collect();
    let board = |title: String, mark: fn(&Estimate) -> Mark| {
        Panel::Chart(Figure::new(
            title,
            "",
            Heatmap { squares: squares.map(|it| it.map(mark)), full_scale },
        ))
    };
    let had_shape = starts.windows(2).any(|pair| (pair[0] - pair[1]).abs() > 0.5);
    let first = had_shape.then(|| board(format!("{name}, before"), before));
    first.into_iter().chain([board(name.to_owned(), after)]).collect()
}
