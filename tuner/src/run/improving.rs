//! A step that improves a set: rounds of self-play, a fit, and a test against the champion.

use counterweight::Set;
use counterweight::input::Result;

use super::Means;
use super::parts::{Parts, Rehearsal};
use crate::experiment::{Fault, Fitting, Games, Improving, PlayerSpec, Task};
use crate::store::part_name;
use crate::summary::{Improvement, Round};
use crate::ui;

const MOST_ROUNDS: u32 = 99;
const CHAMPION: &str = "champion";
const CHALLENGER: &str = "challenger";
const START: &str = "start";

/// Refuses settings that make no sense for it, and returns what to check like any other step.
pub(super) fn rehearsal(improving: &Improving, set: Option<&Set>) -> Result<Rehearsal, Fault> {
    let rounds = &improving.own;
    for (key, value) in [("rounds", rounds.rounds), ("window", rounds.window)] {
        if let Some(value) = value.filter(|value| !(1..=MOST_ROUNDS).contains(value)) {
            return Err(Fault::new(
                key,
                format!("`{key}` cannot be {value}"),
                format!("use 1 to {MOST_ROUNDS}"),
            ));
        }
    }
    improving.one_set(set)?;
    let times = rounds.rounds.unwrap_or_default();
    let each_round = [selfplay(improving), fit(improving, times / 2 + 1), test(improving)]
        .map(|task| (times, task));
    Ok(Rehearsal {
        tasks: each_round.into_iter().chain(last_match(improving).map(|task| (1, task))).collect(),
        set_names: &[CHAMPION, CHALLENGER, START],
    })
}

/// The last champion, and how it came to be that.
pub(super) fn improve(
    improving: &Improving,
    parts: &mut Parts<'_>,
    means: &Means,
) -> Result<(Set, Improvement)> {
    let reference = improving.fitting.set.as_deref().unwrap_or_default();
    let (start, rounds) = (&parts.whole.sets[reference], improving.own.rounds.unwrap_or_default());
    let mut found = Improvement::of(PlayerSpec::short_name_of(reference));
    parts.provide(START, start.clone());
    parts.provide(CHAMPION, start.clone());
    for number in 1..=rounds {
        let played = parts.perform(&part_name(number, "selfplay"), selfplay(improving))?;
        let fitted = parts.perform(&part_name(number, "fit"), fit(improving, number))?;
        let challenger = parts.outputs.sets[&part_name(number, "fit")].clone();
        parts.provide(CHALLENGER, challenger.clone());
        let tested = parts.perform(&part_name(number, "test"), test(improving))?;
        let round = Round::new(number, &played, &fitted, &tested, found.rounds.last());
        if round.kept {
            parts.provide(CHAMPION, challenger);
        }
        means.announce.inspect(|announce| announce(&ui::describe_round(&round)));
        found.rounds.push(round);
    }
    // A test stops when luck is on its side, so the rounds overstate the gain. This match does not.
    if let Some(task) = last_match(improving).filter(|_| found.kept() > 0) {
        found.verify = Some(parts.perform(&part_name(rounds, "verify"), task)?);
    }
    let champion = &parts.outputs.sets[CHAMPION];
    let values: Vec<f64> = champion.weights().iter().map(|weight| weight.value).collect();
    let description =
        format!("{}, after {} of improvement", found.set, ui::plural(rounds.into(), "round"));
    Ok((champion.with_weights(&description, &values), found))
}

fn selfplay(improving: &Improving) -> Task {
    let players = vec![PlayerSpec::of(CHAMPION)];
    Task::Selfplay(Games { players, sprt: None, model: None, ..improving.games.clone() })
}

/// It starts from the champion, but measures in pawns afresh, so the scale cannot drift.
fn fit(improving: &Improving, round: u32) -> Task {
    let first = round.saturating_sub(improving.own.window.unwrap_or_default()) + 1;
    let mut fitting = Fitting {
        from_nothing: improving.fitting.from_nothing && round == 1,
        ..improving.fitting.for_part(CHAMPION)
    };
    // The latest games come first, since a large fit takes its first steps on the start of its data.
    fitting
        .data
        .splice(..0, (first..=round).rev().map(|round| part_name(round, "selfplay").into()));
    Task::Fit(fitting)
}

fn test(improving: &Improving) -> Task {
    Task::Match(Games {
        games: improving.own.test_games,
        ..duel(improving, [CHALLENGER, CHAMPION])
    })
}

fn last_match(improving: &Improving) -> Option<Task> {
    let (mut games, fitting) = (duel(improving, [CHAMPION, START]), &improving.fitting);
    games.limit_by_nodes(fitting.verify_nodes);
    let task = Task::Match(Games { games: fitting.verify_games, sprt: None, model: None, ..games });
    (fitting.verify_games != Some(0)).then_some(task)
}

fn duel(improving: &Improving, sets: [&str; 2]) -> Games {
    let mut games = Games { players: sets.map(PlayerSpec::of).into(), ..improving.games.clone() };
    games.limit_by_nodes(improving.own.test_nodes);
    games
}
