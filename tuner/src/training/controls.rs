//! Checking a fit's settings, and turning its patterns into constraints.

use counterweight::Edition;
use counterweight::input::{Diagnostic, Result};

use super::patterns::{WeightTable, select};
use super::{FitOptions, Request, WHITE_ADVANTAGE};
use crate::base::fault::{AtKey, Fault};
use crate::math::fit::{Constraints, Model, Settings, Weight};

const MOST_FREE_WEIGHTS: usize = 60_000;
const DEFAULT_SMOOTHING: f64 = 300.0;

/// Frees and fixes `weights` as the `request` asks, and returns the rest of what it asks.
pub(super) fn apply(request: &Request<'_>, weights: &mut [Weight]) -> Result<Settings, Fault> {
    let &Request { options, omit, edition, .. } = request;
    check_ranges(options)?;
    let is_chosen = !options.conditions.is_empty() || options.one_per.is_some();
    if request.set.is_none() && (is_chosen || options.white_advantage) {
        let cause =
            "--where, --one-per and --white-advantage need positions, and features are not that";
        return Err(Fault::new(
            "features",
            cause,
            "choose the rows, or add a constant, as you write them",
        ));
    }
    choose_free(options, weights)?;
    let constraints = constraints(options, weights, edition)?;
    let omitted = omit.iter().map(|pattern| omission(pattern, weights));
    let omitted: Vec<_> = omitted.collect::<Result<_>>().at_key("omit")?;
    if edition != Edition::FIRST {
        check_ties(&constraints.ties, &omitted, weights)?;
    }
    Ok(Settings {
        label: options.label,
        mix: options.mix,
        loss: options.loss.unwrap_or_default(),
        prior: options.prior,
        recipe: crate::math::fit::Recipe::of(edition),
        is_any_size: request.set.is_none() && edition != Edition::FIRST,
        method: None,
        scale: options.scale,
        most_passes: options.max_passes.unwrap_or_default(),
        constraints,
        omitted,
    })
}

pub(super) fn check_ranges(options: &FitOptions) -> Result<(), Fault> {
    for (key, value, range) in [
        ("holdout", options.holdout, 0.0..=0.9),
        ("mix", options.mix, 0.0..=1.0),
        ("share", options.share, 1e-6..=1.0),
        ("prior", options.prior, 0.0..=1e12),
        ("max_passes", options.max_passes.map(|passes| passes as f64), 1.0..=1e5),
    ] {
        Fault::unless_within(key, value, range)?;
    }
    Ok(())
}

/// Refuses a bound that no weight of a set could meet.
pub(super) fn check_bounds(constraints: &Constraints, model: &Model) -> Result<(), Fault> {
    let largest = model.largest_weight();
    let beyond =
        constraints.bounds.iter().find(|(_, [low, high])| *low > largest || *high < -largest);
    beyond.map_or(Ok(()), |&(at, _)| {
        let cause =
            format!("the bound on `{}` lies beyond what a set can hold", model.weights[at].name);
        Err(Fault::new(
            "bound",
            cause,
            format!("a weight is at most 100 pawns: stay within ±{largest}"),
        ))
    })
}

/// A bound moves only free weights, so a held one may stay outside it.
pub(super) fn unmet_bound(request: &Request<'_>, weights: &[Weight]) -> Option<Diagnostic> {
    let asked = request.options.bound.iter().flat_map(|it| bounds(it, weights, request.edition));
    let mut bounded = asked.flatten().map(|(at, [least, most])| (&weights[at], least..=most));
    let (held, _) = bounded.find(|(it, range)| !it.is_free && !range.contains(&it.start))?;
    Some(Diagnostic::new(
        format!("`{}` is held at {}, which is outside its bound", held.name, held.start),
        "free it, or leave it out of the bound",
    ))
}

fn choose_free(options: &FitOptions, weights: &mut [Weight]) -> Result<(), Fault> {
    let is_asked_for = |it: &Weight| options.white_advantage && it.name == WHITE_ADVANTAGE;
    let mut is_chosen: Vec<bool> =
        weights.iter().map(|it| options.only.is_empty() || is_asked_for(it)).collect();
    for (key, patterns, choice) in [("only", &options.only, true), ("fix", &options.fix, false)] {
        for pattern in patterns {
            select(pattern, weights).at_key(key)?.into_iter().for_each(|at| is_chosen[at] = choice);
        }
    }
    for (weight, is_chosen) in weights.iter_mut().zip(is_chosen) {
        weight.is_free &= is_chosen;
        if weight.is_free && options.from_nothing {
            weight.start = 0.0;
        }
    }
    match weights.iter().filter(|weight| weight.is_free).count() {
        0 => Err(Fault::new(
            "only",
            "no weight is free to be fitted",
            "fix fewer, here or in the set",
        )),
        1..=MOST_FREE_WEIGHTS => Ok(()),
        count => {
            let cause = format!("{count} weights are free, and the limit is {MOST_FREE_WEIGHTS}");
            Err(Fault::new("only", cause, "fit them in parts, with --only"))
        }
    }
}

fn constraints(
    options: &FitOptions,
    weights: &[Weight],
    edition: Edition,
) -> Result<Constraints, Fault> {
    let mut constraints = Constraints::default();
    for text in &options.bound {
        let bounds = bounds(text, weights, edition).at_key("bound")?;
        constraints.bounds.extend(bounds.into_iter().filter(|&(at, _)| weights[at].is_free));
    }
    for pattern in &options.tie {
        constraints.ties.push(tie(pattern, weights).at_key("tie")?);
    }
    for pattern in &options.mirror {
        let tables = WeightTable::select(pattern, weights).at_key("mirror")?;
        let mut pairs = tables.iter().flat_map(WeightTable::mirror_pairs).peekable();
        if pairs.peek().is_none() && edition != Edition::FIRST {
            let cause = format!("`{pattern}` has no cells that mirror each other");
            return Err(Fault::new(
                "mirror",
                cause,
                "name its cells by square or by file, as `.d4` or `.d`",
            ));
        }
        constraints.ties.extend(pairs.filter(|pair| pair.iter().all(|&at| weights[at].is_free)));
    }
    for text in &options.smooth {
        constraints.smooth.extend(smoothing(text, weights).at_key("smooth")?);
    }
    for text in &options.monotone {
        constraints.rising.extend(rising_runs(text, weights).at_key("monotone")?);
    }
    if edition != Edition::FIRST {
        constraints.leave_out_impossible_cells(weights);
    }
    if let Some(weight) = constraints.contradiction(weights) {
        let cause = format!("no value of `{}` meets all that is asked of it", weights[weight].name);
        return Err(Fault::new("bound", cause, "loosen a bound, a tie or a monotone table"));
    }
    Ok(constraints)
}

fn omission(pattern: &str, weights: &[Weight]) -> Result<(String, Vec<usize>)> {
    let omitted = select(pattern, weights)?;
    match omitted.iter().map(|&at| &weights[at]).find(|it| !it.is_free || it.is_pawn()) {
        Some(held) => {
            let cause =
                format!("`{}` is held at its value, so a fit cannot do without it", held.name);
            Err(Diagnostic::new(
                cause,
                "omit only free weights, and not the pawn, which is the unit",
            ))
        }
        None => Ok((pattern.to_owned(), omitted)),
    }
}

/// Refuses to omit a weight that is tied to one that stays, since both would be held at 0.
fn check_ties(
    ties: &[Vec<usize>],
    omitted: &[(String, Vec<usize>)],
    weights: &[Weight],
) -> Result<(), Fault> {
    for (pattern, omitted) in omitted {
        let touched = ties.iter().filter(|tie| tie.iter().any(|at| omitted.contains(at)));
        if let Some(&stays) = touched.flatten().find(|at| !omitted.contains(at)) {
            let cause =
                format!("`{pattern}` is tied to `{}`, which is not omitted", weights[stays].name);
            return Err(Fault::new("omit", cause, "omit them together, or untie them"));
        }
    }
    Ok(())
}

fn bounds(text: &str, weights: &[Weight], edition: Edition) -> Result<Vec<(usize, [f64; 2])>> {
    let end = |text: &str, open: f64| {
        if text.trim().is_empty() { Some(open) } else { text.trim().parse().ok() }
    };
    let read = || {
        let (pattern, range) = text.split_once('=')?;
        // Edition 1 read `0...500` as ending at 0.5.
        let (least, most) = range
            .split_once("..")
            .filter(|it| !it.1.starts_with('.') || edition == Edition::FIRST)?;
        let range = [end(least, f64::NEG_INFINITY)?, end(most, f64::INFINITY)?];
        (range[0] <= range[1] && range[0] < 1e12 && range[1] > -1e12).then_some((pattern, range))
    };
    let (pattern, range) = read().ok_or_else(|| {
        Diagnostic::new(
            format!("`{text}` is not a bound"),
            "write PATTERN=LOW..HIGH; one end may be left out",
        )
    })?;
    Ok(select(pattern, weights)?.into_iter().map(|at| (at, range)).collect())
}

fn tie(pattern: &str, weights: &[Weight]) -> Result<Vec<usize>> {
    let tied = select(pattern, weights)?;
    if let Some(&fixed) = tied.iter().find(|&&at| !weights[at].is_free) {
        let cause = format!("`{}` is tied, but is not being fitted", weights[fixed].name);
        return Err(Diagnostic::new(cause, "free it, or leave it out of the tie"));
    }
    if tied.len() < 2 {
        let cure = "match two or more, as 'material.{knight,bishop}' does";
        return Err(Diagnostic::new(format!("`{pattern}` matches only one weight"), cure));
    }
    Ok(tied)
}

fn smoothing(text: &str, weights: &[Weight]) -> Result<Vec<([usize; 3], f64)>> {
    let (pattern, strength) = match text.split_once('=') {
        Some((pattern, strength)) => (pattern, strength.trim().parse().unwrap_or(f64::NAN)),
        None => (text, DEFAULT_SMOOTHING),
    };
    if !(0.0..=1e9).contains(&strength) {
        return Err(Diagnostic::new(
            format!("`{text}` has no strength"),
            "write PATTERN=300, from 0 to 1e9",
        ));
    }
    let tables = WeightTable::select(pattern, weights)?;
    let lines: Vec<Vec<usize>> =
        tables.iter().flat_map(|table| table.columns().chain(table.rows())).collect();
    Ok(lines.iter().flat_map(|line| line.array_windows()).map(|&three| (three, strength)).collect())
}

fn rising_runs(text: &str, weights: &[Weight]) -> Result<Vec<Vec<usize>>> {
    let (pattern, direction) = text.split_once('=').unwrap_or((text, "up"));
    let mut runs: Vec<Vec<usize>> =
        WeightTable::select(pattern, weights)?.iter().flat_map(WeightTable::columns).collect();
    match direction.trim() {
        "up" => {}
        "down" => runs.iter_mut().for_each(|run| run.reverse()),
        other => return Err(Diagnostic::unknown("direction", other, ["up", "down"])),
    }
    Ok(runs)
}
