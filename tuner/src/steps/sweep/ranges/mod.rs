//! Several things at once, each drawn from its range, in stages that close in on the best.

mod findings;

use counterweight::input::{Diagnostic, Result};
pub(super) use findings::Findings;
use findings::{Direction, Optimum};

use super::Settings;
use crate::base::fault::{AtKey, Fault};
use crate::base::observer;
use crate::math::stats::{Axis, Best, Response};
use crate::steps::r#match;
use crate::steps::randomised::{self, Knob, Range};
use crate::work::files::{VERIFY, part_name};
use crate::work::tally::Played;
use crate::work::{GameOptions, Job, Rehearsal, Setup};

/// The surface has a coefficient for each two of them.
const MOST_RANGES: usize = 12;
const MOST_GAMES: u32 = 1_000_000;

struct Parameter<'a> {
    name: &'a str,
    knob: Knob,
    axis: Axis,
    /// The player's own value, if it is known.
    own: Option<f64>,
}

pub(super) fn rehearse(sweep: &Settings, rehearsal: &mut Rehearsal<'_>) -> Result<(), Fault> {
    let parameters = parameters(sweep, rehearsal.setup)?;
    for Parameter { name, axis, own, .. } in &parameters {
        if let Some(own) = own.filter(|it| !(axis.low..=axis.high).contains(it)) {
            let cause = format!("the player's own {name}, {own}, lies outside its range");
            observer::warn(&Diagnostic::new(
                cause,
                "only the last match can show whether that is better",
            ));
        }
    }
    let axes: Vec<Axis> = parameters.iter().map(|it| it.axis).collect();
    for games in stages(sweep)? {
        rehearsal.parts(1, stage(sweep, &axes, games))?;
    }
    verification(sweep, Vec::new()).map_or(Ok(()), |it| rehearsal.parts(1, it))
}

pub(super) fn perform(sweep: &Settings, job: &mut Job<'_>) -> Result<Findings> {
    let parameters = parameters(sweep, job.setup)?;
    let whole: Vec<Axis> = parameters.iter().map(|it| it.axis).collect();
    let start: Vec<f64> = parameters.iter().map(Parameter::start).collect();
    let (mut trials, mut played, mut response) = (Vec::new(), Vec::new(), None);
    for (number, games) in (1..).zip(stages(sweep)?) {
        let axes = response.as_ref().map_or(whole.clone(), Response::next_axes);
        let found = job.part(&part_name(number, "stage"), stage(sweep, &axes, games))?.findings;
        played.push(found.played());
        trials.extend(found.trials);
        response = Some(Response::fit(&trials, &axes, &whole, &start));
    }
    let Response { bests, flat_directions, trials, .. } = response.expect("there is a stage");

    let moved = parameters.iter().zip(&bests).filter(|it| !it.1.is_flat);
    let options: Vec<_> = moved.flat_map(|(it, best)| it.knob.options(best.value)).collect();
    let mut best = sweep.player.player.clone();
    best.options.extend(options.clone());
    if let Some(set) = job.setup.sets.get(&best.set) {
        job.keep_set(best.configure(set)?)?;
    }
    let verify = verification(sweep, options).map(|it| job.part(VERIFY, it)).transpose()?;
    Ok(Findings {
        player: sweep.player_name(),
        scale: sweep.scale,
        games: played.iter().map(|it| it.games).sum(),
        games_fitted: 2 * trials as u64,
        limits: played[0].limits.clone(),
        flat_directions: flat_directions.iter().map(|it| direction(&parameters, it)).collect(),
        optimum: parameters.iter().zip(bests).map(|(it, best)| it.optimum(best)).collect(),
        notes: Played::shared_notes(played.iter()),
        verify,
    })
}

impl Parameter<'_> {
    fn start(&self) -> f64 {
        let middle = self.axis.rounded(self.axis.low + self.axis.width() / 2.0);
        self.own.or(self.knob.mean_weight()).unwrap_or(middle)
    }

    fn optimum(&self, best: Best) -> Optimum {
        Optimum::new(self.name, self.own, [self.axis.low, self.axis.high], best)
    }
}

/// Its largest step is upward, and it leaves out what hardly moves.
fn direction(parameters: &[Parameter<'_>], steps: &[f64]) -> Direction {
    const LEAST_SHARE: f64 = 0.25;
    let shares = || parameters.iter().zip(steps).map(|(it, step)| step / it.axis.width());
    let largest = shares().max_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap_or(1.0);
    let step = |(it, share): (&Parameter<'_>, f64)| {
        let around_zero = Axis { low: -it.axis.width(), high: it.axis.width(), ..it.axis };
        let step = around_zero.rounded(share / largest * it.axis.width() / 4.0);
        ((share / largest).abs() >= LEAST_SHARE).then(|| (it.name.to_owned(), step.into()))
    };
    parameters.iter().zip(shares()).filter_map(step).collect()
}

fn parameters<'a>(sweep: &'a Settings, setup: &Setup) -> Result<Vec<Parameter<'a>>, Fault> {
    if sweep.range.len() > MOST_RANGES {
        let cause = format!("{} ranges are over the limit of {MOST_RANGES}", sweep.range.len());
        return Err(Fault::new("range", cause, "sweep fewer at once, or use `tuner spsa`"));
    }
    let (mut parameters, mut taken) = (Vec::new(), Vec::<String>::new());
    for Range { name, axis } in &sweep.range {
        let knob = sweep.knob(name, setup, "range")?;
        for (changed, _) in knob.options(axis.low) {
            if taken.iter().any(|it| it.eq_ignore_ascii_case(&changed)) {
                return Err(Fault::new("range", format!("`{changed}` has two ranges"), "keep one"));
            }
            taken.push(changed);
        }
        let player = &sweep.player.player;
        let given = || player.command().and(player.option(name))?.parse().ok();
        let (own, axis) = (knob.own_value().or_else(given), knob.axis(*axis).at_key("range")?);
        parameters.push(Parameter { name, knob, axis, own });
    }
    Ok(parameters)
}

/// The games of each: a quarter, a quarter and a half.
fn stages(sweep: &Settings) -> Result<Vec<Option<u32>>, Fault> {
    Fault::unless_within("games", sweep.games.games, 1..=MOST_GAMES)?;
    let Some(games) = sweep.games.games else { return Ok(vec![None]) };
    let quarter = games / 8 * 2;
    Ok([quarter, quarter, games - 2 * quarter].into_iter().filter(|&it| it > 0).map(Some).collect())
}

fn stage(sweep: &Settings, axes: &[Axis], games: Option<u32>) -> randomised::Settings {
    let ranges = sweep.range.iter().zip(axes).map(|(it, &axis)| Range { axis, ..it.clone() });
    let games = GameOptions { games, ..sweep.games.clone() };
    randomised::Settings::of_values(&sweep.player.player, ranges.collect(), sweep.scale, games)
}

/// The player with these `options` against itself as it is.
fn verification(sweep: &Settings, options: Vec<(String, String)>) -> Option<r#match::Settings> {
    let [mut best, start] = ["best", "start"].map(|name| sweep.player.player.named(name));
    best.options.extend(options);
    let games = GameOptions { games: sweep.verify_games, ..sweep.games.clone() };
    (sweep.verify_games != Some(0)).then(|| r#match::Settings::new([best, start], games))
}
