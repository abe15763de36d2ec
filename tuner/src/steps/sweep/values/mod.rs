//! Several values of one thing, each against the player as it is.

mod findings;

use counterweight::input::Result;
pub(super) use findings::Findings;
use findings::Point;

use super::Settings;
use crate::base::fault::Fault;
use crate::math::stats::peak;
use crate::steps::r#match;
use crate::steps::randomised::Knob;
use crate::work::files::part_name;
use crate::work::tally::Played;
use crate::work::{Job, Rehearsal};

const MOST_VALUES: usize = 99;

pub(super) fn rehearse(sweep: &Settings, rehearsal: &mut Rehearsal<'_>) -> Result<(), Fault> {
    let knob = sweep.knob(sweep.varied(), rehearsal.setup, "vary")?;
    matches(sweep, &knob)?.into_iter().try_for_each(|(_, duel)| rehearsal.parts(1, duel))
}

pub(super) fn perform(sweep: &Settings, job: &mut Job<'_>) -> Result<Findings> {
    let (knob, mut points) = (sweep.knob(sweep.varied(), job.setup, "vary")?, Vec::new());
    for (number, (value, duel)) in (1..).zip(matches(sweep, &knob)?) {
        let played = Played::of(job.part(&part_name(number, &value.to_string()), duel)?.findings);
        job.announce(&played.announcement(&format!("{} {value}", sweep.varied())));
        points.push(Point { value, played });
    }
    let limits = points.first().and_then(|point| point.played.limits.clone());
    let mut notes = Played::shared_notes(points.iter().map(|point| &point.played));
    if let Some(value) = knob.own_value() {
        points.insert(points.partition_point(|point| point.value < value), Point::level(value));
    }
    let best = peak::find(&Point::curve(&points));
    if peak::ends(&Point::curve(&points), best.value).contains(&None) {
        notes.push(
            "The interval reaches an end of the range, so the best value may lie beyond it.".into(),
        );
    }
    Ok(Findings {
        player: sweep.player_name(),
        vary: sweep.varied().to_owned(),
        scale: sweep.scale,
        own_value: knob.own_value(),
        limits,
        points,
        best,
        notes,
    })
}

/// Each value that changes anything, in order, with its match.
fn matches(sweep: &Settings, knob: &Knob) -> Result<Vec<(f64, r#match::Settings)>, Fault> {
    let mut values = sweep.values.clone();
    values.sort_by(f64::total_cmp);
    values.dedup();
    if !(1..=MOST_VALUES).contains(&values.len()) || values.iter().any(|it| !it.is_finite()) {
        let cure = format!("give 1 to {MOST_VALUES} numbers");
        return Err(Fault::new("values", "these values cannot be swept", cure));
    }
    values.retain(|&value| Some(value) != knob.own_value());
    let base = &sweep.player.player;
    let duel = |value: f64| {
        let mut player = base.named(format!("{} {value}", sweep.varied()));
        player.options.extend(knob.options(value));
        r#match::Settings::new([player, base.clone()], sweep.games.clone()).with_test(sweep.test)
    };
    Ok(values.into_iter().map(|value| (value, duel(value))).collect())
}
