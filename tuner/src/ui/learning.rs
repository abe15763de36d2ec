//! The results of `improve` and `spsa`, in words.

use super::games::short_elo;
use super::{Table, count, heading, item, notes, plural};
use crate::stats::Verdict;
use crate::summary::{Improvement, Round, Tuned};

fn fate(round: &Round) -> &'static str {
    match round.rating.test.as_ref().map(|test| test.verdict) {
        Some(Verdict::H1) => "passed",
        Some(Verdict::H0) => "failed",
        _ => "undecided",
    }
}

/// A line for when it has just ended.
pub(crate) fn describe_round(round: &Round) -> String {
    format!(
        "Round {}: the challenger scored {} Elo in {}: {}",
        round.round,
        short_elo(&round.rating.estimate),
        plural(round.test_games, "game"),
        fate(round)
    )
}

pub(crate) fn rounds_table(found: &Improvement) -> Table {
    let mut table = Table::new(&[
        ">Round",
        ">Positions",
        ">Scale",
        ">Test games",
        ">Elo",
        "Challenger",
        ">Sum",
    ]);
    for round in &found.rounds {
        table.add([
            round.round.to_string(),
            count(round.positions),
            format!("{:.5}", round.scale),
            count(round.test_games),
            short_elo(&round.rating.estimate),
            fate(round).to_owned(),
            format!("{:+.0} ± {:.0}", round.total_elo, round.total_margin),
        ]);
    }
    table
}

pub(super) fn describe_improvement(found: &Improvement) -> String {
    let title = format!(
        "{}: {} of {} passed",
        found.set,
        found.kept(),
        plural(found.rounds.len() as u64, "challenger")
    );
    let note = match found.kept() {
        0 => "The set is unchanged. More games, in self-play or in the test, may find a gain.",
        _ => "A test stops when luck is on its side, so the sum tends to overstate the gain.",
    };
    format!("\n{}{}{}", heading(&title), rounds_table(found).text(), item("Note", note))
}

pub(crate) fn parameters_table(tuned: &Tuned) -> Table {
    const MOST_SHOWN: usize = 60;
    let mut table =
        Table::new(&["Parameter", ">Before", ">After", ">Step", "Path", ">Higher against lower"]);
    for parameter in tuned.parameters.iter().take(MOST_SHOWN) {
        let decimals = (1.0 - parameter.c_end.log10()).ceil().clamp(0.0, 9.0) as usize;
        let number =
            |value: f64| format!("{value:.*}", if value.fract() == 0.0 { 0 } else { decimals });
        table.add([
            parameter.name.clone(),
            number(parameter.before),
            number(parameter.value),
            number(parameter.c_end),
            sparkline(&parameter.path, parameter.c_end),
            short_elo(&parameter.higher_against_lower),
        ]);
    }
    table
}

pub(super) fn describe_tuning(tuned: &Tuned) -> String {
    let title = format!(
        "{}, tuned by {} in {}",
        tuned.player,
        plural(tuned.games, "game"),
        plural(tuned.iterations.into(), "iteration")
    );
    let mut remarks = tuned.notes.clone();
    remarks.push("The values have no intervals, since SPSA gives none. The last column, in Elo, shows which of them the games could feel; path.csv has every path in full.".into());
    heading(&title) + &parameters_table(tuned).text() + &notes(&remarks)
}

/// A path as a row of bars, whose full height is at least `least_span`.
fn sparkline(path: &[f64], least_span: f64) -> String {
    const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
    const WIDTH: usize = 13;
    let (low, high) =
        path.iter().fold((f64::MAX, f64::MIN), |(low, high), &it| (low.min(it), high.max(it)));
    let bar = |at: usize| {
        let value = path[at * (path.len() - 1) / (WIDTH - 1)];
        BARS[(3.5 + 7.0 * (value - (low + high) / 2.0) / (high - low).max(least_span)).round()
            as usize]
    };
    (0..WIDTH).filter(|_| !path.is_empty()).map(bar).collect()
}
