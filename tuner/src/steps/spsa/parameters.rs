//! What a step tunes, from its patterns, lines and file.

use std::collections::BTreeSet;
use std::path::Path;

use counterweight::eval::Evaluator;
use counterweight::input::{Diagnostic, Result};
use counterweight::{Edition, Set, bench};

use crate::base::fault::{AtKey, Fault};
use crate::base::pattern::matching;
use crate::games::formats::parameters;
use crate::math::stats::spsa::{Parameter, USUAL_R_END, tidy};
use crate::steps::randomised::Knob;

const MOST_PARAMETERS: usize = 2000;
/// Fishtest's usual rate suits a run of this many games. A shorter one must take longer steps.
const USUAL_GAMES: f64 = 100_000.0;
/// A lone weight is tried this far from its value, at the most, and so that a typical score moves
/// by about the second. Both are in centipawns.
const WIDEST_STEP: f64 = 50.0;
const SCORE_STEP: f64 = 40.0;

/// `set` is the player's, unless that is an outside engine.
pub(super) fn choose(
    file: Option<&Path>,
    tune: &[String],
    set: Option<&Set>,
    games: u32,
    edition: Edition,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Vec<Parameter>, Fault> {
    let check = |parameter: &Parameter| set.map_or(Ok(()), |set| check_against(set, parameter));
    let mut chosen = Vec::new();
    if let Some(file) = file {
        let skipped;
        (chosen, skipped) = parameters::read(file, check).at_key("parameters")?;
        warnings.extend(skipped);
    }
    let (lines, patterns): (Vec<_>, Vec<_>) =
        tune.iter().partition(|text| text.contains(',') && !text.contains('{'));
    for line in lines {
        let parameter = parameters::parse(line).at_key("tune")?;
        chosen.push(check(&parameter).map(|()| parameter).at_key("tune")?);
    }
    match (set, patterns.first()) {
        (Some(set), _) => {
            chosen.extend(by_patterns(set, &patterns, games, edition).at_key("tune")?)
        }
        (None, Some(name)) => {
            let cure = format!("write it as in '{name}, int, 100, 0, 200, 10, 0.002'");
            return Err(Fault::new(
                "tune",
                "an outside engine's option needs its start, range and steps",
                cure,
            ));
        }
        (None, None) => {}
    }
    if !(1..=MOST_PARAMETERS).contains(&chosen.len()) {
        let cure = format!("name 1 to {MOST_PARAMETERS}, with --tune or --parameters");
        return Err(Fault::new("tune", format!("cannot tune {} parameters", chosen.len()), cure));
    }
    if chosen.iter().all(|it| it.c_end == 0.0) {
        return Err(Fault::new(
            "tune",
            "every parameter is held, by a step of 0",
            "make some C_END above 0",
        ));
    }
    Ok(chosen)
}

/// What each of the `parameters` changes. No two may change the same thing.
pub(super) fn knobs(parameters: &[Parameter], set: Option<&Set>) -> Result<Vec<Knob>, Fault> {
    let knobs = parameters
        .iter()
        .map(|it| knob(&it.name, set))
        .collect::<Result<Vec<_>>>()
        .at_key("tune")?;
    let mut seen = BTreeSet::new();
    let mut names = knobs.iter().flat_map(|knob| knob.options(1.0)).map(|(name, _)| name);
    match names.find(|name| !seen.insert(name.to_lowercase())) {
        Some(name) => Err(Fault::new("tune", format!("`{name}` is named twice"), "name it once")),
        None => Ok(knobs),
    }
}

/// For a set, a name with `*` multiplies those of its weights that are not fixed.
fn knob(name: &str, set: Option<&Set>) -> Result<Knob> {
    let Some(set) = set.filter(|_| name.contains('*')) else {
        return Ok(Knob::Option(name.to_owned(), None));
    };
    let weights: Vec<_> = set.weights().into_iter().filter(|it| !it.is_fixed).collect();
    let names: Vec<&String> = weights.iter().map(|it| &it.name).collect();
    let matched = matching(name, "free weight", &names)?.into_iter().map(|at| &weights[at]);
    Ok(Knob::Scale(matched.map(|it| (it.name.clone(), it.value)).collect()))
}

fn check_against(set: &Set, parameter: &Parameter) -> Result<()> {
    let is_setting = |name: &str| {
        name == parameter.name || name.strip_prefix("search.") == Some(&parameter.name)
    };
    if !parameter.is_integer && set.settings().iter().any(|setting| is_setting(&setting.name)) {
        return Err(Diagnostic::new(
            format!("`{}` takes whole numbers", parameter.name),
            "make its type `int`",
        ));
    }
    let (knob, mut set) = (knob(&parameter.name, Some(set))?, set.clone());
    let mut at_ends = [parameter.min, parameter.max].into_iter().flat_map(|end| knob.options(end));
    at_ends.try_for_each(|(name, value)| set.set_option(&name, &value))
}

fn by_patterns(
    set: &Set,
    patterns: &[&String],
    games: u32,
    edition: Edition,
) -> Result<Vec<Parameter>> {
    let (weights, settings) = (set.weights(), set.settings_in(edition));
    let names: Vec<&String> =
        weights.iter().map(|it| &it.name).chain(settings.iter().map(|it| &it.name)).collect();
    let mut matched = BTreeSet::new();
    for pattern in patterns {
        let found = matching(pattern, "weight or setting", &names);
        let found = found.or_else(|fault| {
            matching(&format!("search.{pattern}"), "", &names).map_err(|_| fault)
        })?;
        // A wide pattern passes over what a set has fixed, and over switches, hash size and move overhead.
        let is_fit = |at: usize| match at.checked_sub(weights.len()).map(|at| &settings[at]) {
            Some(it) => {
                it.range.is_some() && !it.name.ends_with("_mb") && !it.name.ends_with("_ms")
            }
            None => !weights[at].is_fixed && !crate::math::fit::is_impossible(&weights[at].name),
        };
        matched.extend(found.iter().filter(|&&at| found.len() == 1 || is_fit(at)));
    }
    let r_end = rough(USUAL_R_END * (USUAL_GAMES / f64::from(games)).sqrt());
    let crowding = (matched.len() as f64).sqrt().sqrt();
    let parameter = |at: usize| {
        let (is_integer, start, [min, max], c_end) = match at
            .checked_sub(weights.len())
            .map(|at| &settings[at])
        {
            Some(setting) => {
                let range =
                    setting.range.clone().map_or([0, 1], |range| [*range.start(), *range.end()]);
                let start = f64::from(setting.value);
                (true, start, range.map(f64::from), (start / 4.0).max(0.5))
            }
            None => {
                let step = (SCORE_STEP / crowding / typical_count(set, at)).min(WIDEST_STEP);
                let pawn = 100.0 / set.centipawns_per_point();
                (false, weights[at].value, [-100.0 * pawn, 100.0 * pawn], step * pawn / 100.0)
            }
        };
        Parameter {
            name: names[at].clone(),
            is_integer,
            start,
            min,
            max,
            c_end: rough(c_end),
            r_end,
        }
    };
    Ok(matched.into_iter().map(parameter).collect())
}

/// How much of a change in one weight shows in the score of a typical position.
fn typical_count(set: &Set, weight: usize) -> f64 {
    const CHANGE: f64 = 50.0;
    let mut values: Vec<f64> = set.weights().iter().map(|weight| weight.value).collect();
    values[weight] -= CHANGE.copysign(values[weight]) / set.centipawns_per_point();
    let (mut before, mut after) =
        (Evaluator::new(set), Evaluator::new(&set.with_weights("", &values)));
    let changes: Vec<i32> =
        bench::positions().map(|it| after.evaluate(&it) - before.evaluate(&it)).collect();
    (changes.iter().map(|&it| f64::from(it).powi(2)).sum::<f64>() / changes.len() as f64).sqrt()
        / CHANGE
}

/// To two figures.
fn rough(value: f64) -> f64 {
    tidy(format!("{value:.1e}").parse().unwrap_or(value))
}
