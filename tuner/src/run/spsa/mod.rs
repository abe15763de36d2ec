//! A step that tunes by games. Each iteration's players follow from the results before it, so the
//! log alone gives the whole path.

mod parameters;

use std::ops::ControlFlow;
use std::sync::Arc;

use counterweight::Set;
use counterweight::input::Result;

use super::parts::Parts;
use super::plan::Plan;
use crate::arena::{self, Entrant, Fixture, Rules};
use crate::experiment::{AtKey, Experiment, Fault, Games, PlayerSpec, Study, Task, Tuning};
use crate::record::Record;
use crate::stats::spsa::{Parameter, Walk, tidy};
use crate::store::{self, Log};
use crate::summary::{GamesSummary, Tuned, TunedParameter};

const MOST_PAIRS: u32 = 10_000;
/// The points of each path that the summary keeps, beside its start.
const PATH_POINTS: u64 = 50;

pub(super) struct Spsa {
    parameters: Vec<Parameter>,
    games_per_iteration: u32,
}

/// What a finished step leaves beside its games.
pub(super) struct Outcome {
    /// There is none for an outside engine.
    pub(super) set: Option<Set>,
    /// Lines from which to go on tuning.
    pub(super) parameters: String,
    pub(super) summary: Tuned,
}

/// The games of `study` as those of a match between its player and itself.
pub(super) fn as_match(study: &Study<Tuning>) -> Games {
    let named =
        |name: &str| PlayerSpec { name: Some(name.into()), ..study.games.players[0].clone() };
    Games { players: vec![named("plus"), named("minus")], ..study.games.clone() }
}

impl Spsa {
    pub(super) fn new(
        experiment: &Experiment,
        tuning: &Tuning,
        plan: &Plan,
    ) -> Result<Self, Fault> {
        if !(1..=MOST_PAIRS).contains(&tuning.pairs) {
            let cause = format!("an iteration cannot have {} pairs", tuning.pairs);
            return Err(Fault::new("pairs", cause, format!("use 1 to {MOST_PAIRS}")));
        }
        let (set, games) = (plan.rules.entrants[0].set(), plan.schedule.games());
        let parameters = parameters::choose(experiment, tuning, set, games)?;
        Ok(Self { parameters, games_per_iteration: 2 * tuning.pairs })
    }

    /// Sees that an outside engine takes each parameter at both ends of its range.
    pub(super) fn rehearse(&self, rules: &Rules) -> Result<(), Fault> {
        for end in [
            |it: &Parameter| it.min,
            |it: &Parameter| it.max,
            |it: &Parameter| it.settled(it.start + (it.c_end / 3.0).min(it.max - it.start)),
        ] {
            let values: Vec<f64> = self.parameters.iter().map(end).collect();
            let entrant = rules.entrants[0].with_options(&self.options(&values)).at_key("tune")?;
            entrant.take_seat(rules.variant, &Arc::default()).at_key("tune")?;
        }
        Ok(())
    }

    fn options(&self, values: &[f64]) -> Vec<(String, String)> {
        self.parameters
            .iter()
            .zip(values)
            .map(|(it, value)| (it.name.clone(), value.to_string()))
            .collect()
    }

    /// Plays `fixtures`, which must be in order, as [`arena::play_all`] does. `log` has the other
    /// games before them. `on_values` gets the games so far and the values, at the start and after
    /// each iteration.
    pub(super) fn play<'a>(
        &'a self,
        plan: &Plan,
        log: &Log,
        fixtures: impl Iterator<Item = Fixture>,
        on_turn: &mut dyn FnMut(Option<Record>) -> ControlFlow<()>,
        on_values: &mut dyn FnMut(u32, &[f64]) -> Result<()>,
    ) -> Result<Walk<'a>> {
        let (games, mut fixtures) = (plan.schedule.games(), fixtures.peekable());
        let mut leads = vec![0_i8; games as usize];
        let note = |leads: &mut [i8], record: &Record| {
            let for_white = record.result.half_points().map_or(0, |halves| halves as i8 - 1);
            if let Some(lead) = leads.get_mut(record.game as usize) {
                *lead = if record.game.is_multiple_of(2) { for_white } else { -for_white };
            }
        };
        log.read()?.try_for_each(|record| record.map(|record| note(&mut leads, &record)))?;

        let mut walk =
            Walk::new(&self.parameters, games.div_ceil(self.games_per_iteration), plan.rules.seed);
        on_values(0, &walk.values)?;
        for first in (0..games).step_by(self.games_per_iteration as usize) {
            let (probe, end) = (walk.probe(), games.min(first + self.games_per_iteration));
            let batch: Vec<Fixture> =
                std::iter::from_fn(|| fixtures.next_if(|it| it.game < end)).collect();
            if !batch.is_empty() {
                let entrant = |(base, values): (&Entrant, &Vec<f64>)| {
                    base.with_options(&self.options(values))
                };
                let entrants = plan
                    .rules
                    .entrants
                    .iter()
                    .zip(&probe.players)
                    .map(entrant)
                    .collect::<Result<_>>()?;
                let (mut owed, mut flow) = (batch.len(), ControlFlow::Continue(()));
                arena::play_all(&Rules { entrants, ..plan.rules }, batch.into_iter(), |record| {
                    record.as_ref().inspect(|record| note(&mut leads, record));
                    owed -= usize::from(record.is_some());
                    flow = on_turn(record);
                    flow
                });
                if owed > 0 || flow.is_break() && end < games {
                    break;
                }
            }
            let lead =
                leads[first as usize..end as usize].iter().map(|&lead| i32::from(lead)).sum();
            walk.step(&probe, lead, end - first);
            on_values(end, &walk.values)?;
        }
        Ok(walk)
    }

    pub(super) fn path_titles(&self) -> Vec<String> {
        std::iter::once("games")
            .chain(self.parameters.iter().map(|it| &it.name[..]))
            .map(String::from)
            .collect()
    }

    /// Works the result out of the finished `log`, and plays it against the start.
    pub(super) fn conclude(
        &self,
        study: &Study<Tuning>,
        plan: &Plan,
        (log, games): (&Log, GamesSummary),
        parts: &mut Parts<'_>,
    ) -> Result<Outcome> {
        let (total, mut path) = (u64::from(plan.schedule.games()), Vec::<(u32, Vec<f64>)>::new());
        let walk = self.play(
            plan,
            log,
            std::iter::empty(),
            &mut |_| ControlFlow::Continue(()),
            &mut |games, values| {
                if u64::from(games) * PATH_POINTS >= path.len() as u64 * total
                    || u64::from(games) == total
                {
                    path.push((games, values.to_vec()));
                }
                Ok(())
            },
        )?;
        let settled = |values: &[f64]| {
            self.parameters
                .iter()
                .zip(values)
                .map(|(it, &value)| it.settled(value))
                .collect::<Vec<_>>()
        };
        let (start, result) = (settled(&path[0].1), settled(&walk.values));
        let player = |name: &str, values: &[f64]| {
            let mut player =
                PlayerSpec { name: Some(name.into()), ..study.games.players[0].clone() };
            player.options.extend(self.options(values));
            player
        };
        let verification = Games {
            players: vec![player("tuned", &result), player("start", &start)],
            games: Some(study.own.games_to_verify(plan.schedule.games())),
            ..study.games.clone()
        };
        let verify = (verification.games != Some(0))
            .then(|| parts.perform(store::VERIFY, Task::Match(verification)));

        let describe = |(at, parameter): (usize, &Parameter)| TunedParameter {
            name: parameter.name.clone(),
            before: parameter.start,
            value: result[at],
            min: parameter.min,
            max: parameter.max,
            c_end: parameter.c_end,
            r_end: parameter.r_end,
            higher_against_lower: walk.higher_against_lower(at),
            path: path.iter().map(|(_, values)| tidy(values[at])).collect(),
        };
        let line = |(parameter, &value): (&Parameter, &f64)| {
            crate::formats::parameters::write(&Parameter {
                start: tidy(value),
                ..parameter.clone()
            })
        };
        Ok(Outcome {
            set: plan.rules.entrants[0].with_options(&self.options(&result))?.set().cloned(),
            parameters: self.parameters.iter().zip(&walk.values).map(line).collect(),
            summary: Tuned {
                player: study.games.players[0].short_name(),
                iterations: walk.done,
                parameters: self.parameters.iter().enumerate().map(describe).collect(),
                path_games: path.iter().map(|point| point.0).collect(),
                verify: verify.transpose()?,
                games: games.games,
                forfeits: games.forfeits,
                digest: games.digest,
                notes: games.notes,
            },
        })
    }
}
