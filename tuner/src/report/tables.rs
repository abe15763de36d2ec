//! A fit's tables of weights: boards for those by square, and small charts for the rest.

use std::collections::BTreeMap;

use counterweight::chess::Square;
use maud::{Markup, html};

use super::chart::{Figure, Line, Mark, Plot, Series};
use crate::cell::Cell;
use crate::fit::{Estimate, is_impossible};
use crate::stats::Z_95;

/// The most cells that are drawn, so that the page stays small for any engine's features.
const MOST_CELLS: usize = 4000;
const FEWEST_CELLS: usize = 3;
/// With more tables than this, they start folded away.
const MOST_UNFOLDED: usize = 16;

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

pub(super) fn draw(weights: &[Estimate]) -> Markup {
    let (mut tables, mut drawn) = (tables(weights), 0);
    let all = tables.len();
    tables.retain(|(_, cells)| {
        drawn += cells.len();
        drawn <= MOST_CELLS
    });
    let left_out = all - tables.len();
    let (boards, others): (Vec<_>, Vec<_>) =
        tables.into_iter().partition(|(_, cells)| matches!(cells[0].0, Cell::Square(_)));
    html! {
        @if !boards.is_empty() {
            details open[boards.len() <= MOST_UNFOLDED] {
                summary { "Tables by square" }
                p.caption {
                    "For White, in the set's own points. Blue is a gain and orange a loss. A number \
                     is pale if its interval holds 0."
                }
                div.gallery { @for (name, cells) in &boards { (before_and_after(name, cells)) } }
            }
        }
        @if !others.is_empty() {
            details open[others.len() <= MOST_UNFOLDED] {
                summary { "Tables by rank, file, distance or count" }
                p.caption { "In the set's own points. Blue is after the fit, and orange before." }
                div.gallery { @for (name, cells) in &others { (curve(name, cells).small()) } }
            }
        }
        @if left_out > 0 { p.note { (left_out) " more tables are in summary.json." } }
    }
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

fn before_and_after(name: &str, cells: &Cells<'_>) -> Markup {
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
    let reach =
        shown().map(|it| it.value.abs().max(it.canonical_before.abs())).fold(1e-9, f64::max);
    let starts: Vec<f64> = shown().map(|weight| weight.canonical_before).collect();
    html! {
        @if starts.windows(2).any(|pair| (pair[0] - pair[1]).abs() > 0.5) {
            (board(&format!("{name}, before"), squares.map(|it| it.map(before)), reach))
        }
        (board(name, squares.map(|it| it.map(after)), reach))
    }
}

/// `reach` is the size of value that has the deepest colour.
fn board(title: &str, squares: [Option<Mark>; 64], reach: f64) -> Markup {
    let cell = |at: usize, mark: Mark| {
        let colour = if mark.value < 0.0 { "loss" } else { "gain" };
        let tint = format!("--c:var(--{colour});--a:{:.0}%", 60.0 * mark.value.abs() / reach);
        let hint = format!("{}: {}", Square::index(at), mark.text(1, true));
        html! { i.unsure[mark.low < mark.high && mark.sign().is_none()] style=(tint) title=(hint) { (mark.value.round() + 0.0) } }
    };
    html! {
        figure {
            figcaption { b { (title) } }
            div.squares {
                @for at in (0..64).map(|at| at ^ 56) {
                    @match squares[at] { Some(mark) => (cell(at, mark)), None => i {} }
                }
            }
        }
    }
}
