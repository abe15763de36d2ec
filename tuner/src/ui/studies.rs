//! The results of `ablate` and `sweep`, in words.

use super::games::short_elo;
use super::{Table, count, heading, item, notes, plural};
use crate::stats::Z_95;
use crate::summary::{Ablated, Ablation, Played, Sweep};

/// A line for when one match of a study has just ended.
pub(crate) fn describe_played(name: &str, played: &Played) -> String {
    super::printable(&format!(
        "{name}: {} Elo in {}",
        short_elo(&played.estimate),
        plural(played.games, "game")
    ))
}

pub(super) fn describe_ablation(ablation: &Ablation) -> String {
    let Ablation { set, holdout_loss, limits, ablations, .. } = ablation;
    let columns = [
        (true, "Term"),
        (holdout_loss.is_some(), ">Loss, %"),
        (limits.is_some(), ">Elo"),
        (limits.is_some(), "In games"),
    ];
    let mut table =
        Table::new(&columns.iter().filter(|it| it.0).map(|it| it.1).collect::<Vec<_>>());
    for Ablated { name, loss_change, loss_stderr, played, .. } in ablations {
        let percent = |loss: &Option<f64>| Some(100.0 * (*loss)? / (*holdout_loss)?);
        let loss = percent(loss_change)
            .zip(percent(loss_stderr))
            .map(|(change, error)| format!("{change:+.2} ± {:.2}", Z_95 * error));
        let verdict = match played.estimate.sign() {
            Some(true) => "helps",
            Some(false) => "hurts",
            None => "",
        };
        let cells =
            [name.clone(), loss.unwrap_or_default(), short_elo(&played.estimate), verdict.into()];
        table.add(cells.into_iter().zip(columns).filter(|it| it.1.0).map(|it| it.0));
    }
    let by_loss = "How much worse the held-out games are predicted without it, once the rest are fitted again.";
    let by_games = |limits| {
        format!(
            "The set against itself without it, nothing refitted: {} each at {limits}.",
            plural(ablations[0].played.games, "game")
        )
    };
    let in_games = limits
        .as_ref()
        .map_or("Add --games 1000 --nodes 2000 to measure it in games.".into(), by_games);
    let legend =
        holdout_loss.map(|_| item("Loss", by_loss)).unwrap_or_default() + &item("Elo", &in_games);
    format!(
        "\n{}{}{legend}{}",
        heading(&format!("What the terms of {set} are worth")),
        table.text(),
        notes(&ablation.notes)
    )
}

pub(crate) fn sweep_table(sweep: &Sweep) -> Table {
    let mut table = Table::new(&[if sweep.scale { ">Scale" } else { ">Value" }, ">Elo", ">Games"]);
    for point in &sweep.points {
        let [elo, games] = match point.played.games {
            0 => ["0".into(), "its own".into()],
            games => [short_elo(&point.played.estimate), count(games)],
        };
        table.add([point.value.to_string(), elo, games]);
    }
    table
}

/// With its interval.
pub(crate) fn best_value(sweep: &Sweep) -> String {
    let ends = sweep.points.first().zip(sweep.points.last());
    let span = ends.map_or(1.0, |(first, last)| last.value - first.value);
    let decimals = (2.0 - span.log10()).floor().clamp(0.0, 6.0) as usize;
    let [best, low, high] =
        [sweep.best.value, sweep.best.low, sweep.best.high].map(|it| format!("{it:.decimals$}"));
    format!("{best} (95% interval {low} to {high})")
}

pub(super) fn describe_sweep(sweep: &Sweep) -> String {
    let title = format!("{} of {}: best at {}", sweep.vary, sweep.player, best_value(sweep));
    format!("\n{}{}{}", heading(&title), sweep_table(sweep).text(), notes(&sweep.notes))
}
