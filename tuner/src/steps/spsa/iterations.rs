//! The games of an SPSA, one iteration after another.

use std::ops::{ControlFlow, Range};
use std::path::Path;
use std::sync::Arc;

use counterweight::input::Result;

use super::PathFile;
use crate::arena::{self, Entrant, Fixture, Rules};
use crate::base::fault::{AtKey, Fault};
use crate::games::log::Log;
use crate::games::record::{Detail, Record};
use crate::math::stats::spsa::{Optimiser, Parameter};
use crate::steps::randomised::Knob;
use crate::work::{Plan, Play};

pub(super) struct Iterations {
    pub(super) plan: Plan,
    /// The first run's, and one for each continuation.
    pub(super) schedules: Vec<GainSchedule>,
    /// What each parameter changes.
    pub(super) knobs: Vec<Knob>,
    pub(super) games_each: u32,
    /// The least step of an integer.
    pub(super) floor: f64,
}

pub(super) struct GainSchedule {
    /// The numbers of the games that it is for.
    pub(super) games: Range<u32>,
    /// Only their default rates differ from one schedule to the next.
    pub(super) parameters: Vec<Parameter>,
}

impl Play for Iterations {
    fn plan(&self) -> &Plan {
        &self.plan
    }

    fn play(
        &self,
        log: &Log,
        fixtures: &mut (dyn Iterator<Item = Fixture> + Send),
        on_turn: &mut dyn FnMut(Option<Record>) -> ControlFlow<()>,
        folder: Option<&Path>,
    ) -> Result<()> {
        let mut path = folder.map(|it| PathFile::create(it, self.parameters())).transpose()?;
        let mut on_values =
            |games, values: &[f64]| path.iter_mut().try_for_each(|it| it.add(games, values));
        self.walk(log, fixtures, on_turn, &mut on_values).map(drop)
    }
}

impl Iterations {
    pub(super) fn parameters(&self) -> &[Parameter] {
        &self.schedules.last().expect("a run has a schedule").parameters
    }

    /// Sees that an outside engine takes each parameter at both ends of its range.
    pub(super) fn check_ranges(&self) -> Result<(), Fault> {
        let rules = &self.plan.rules;
        for end in [
            |it: &Parameter| it.min,
            |it: &Parameter| it.max,
            |it: &Parameter| it.settled(it.start + (it.c_end / 3.0).min(it.max - it.start)),
        ] {
            let values: Vec<f64> = self.parameters().iter().map(end).collect();
            let entrant = rules.entrants[0].with_options(&self.options(&values)).at_key("tune")?;
            entrant.start_player(rules.variant, &Arc::default()).at_key("tune")?;
        }
        Ok(())
    }

    pub(super) fn options(&self, values: &[f64]) -> Vec<(String, String)> {
        self.knobs.iter().zip(values).flat_map(|(knob, &value)| knob.options(value)).collect()
    }

    /// As a player takes them: integers are rounded.
    pub(super) fn settled(&self, values: &[f64]) -> Vec<f64> {
        self.parameters().iter().zip(values).map(|(it, &value)| it.settled(value)).collect()
    }

    /// Works the path out of the finished `log`.
    pub(super) fn retrace(
        &self,
        log: &Log,
        on_values: &mut dyn FnMut(u32, &[f64]) -> Result<()>,
    ) -> Result<Optimiser<'_>> {
        self.walk(log, std::iter::empty(), &mut |_| ControlFlow::Continue(()), on_values)
    }

    /// `on_values` gets the games so far and the values, at the start and after each iteration.
    fn walk(
        &self,
        log: &Log,
        fixtures: impl Iterator<Item = Fixture>,
        on_turn: &mut dyn FnMut(Option<Record>) -> ControlFlow<()>,
        on_values: &mut dyn FnMut(u32, &[f64]) -> Result<()>,
    ) -> Result<Optimiser<'_>> {
        let plan = &self.plan;
        let (games, mut fixtures) = (plan.schedule.games(), fixtures.peekable());
        let mut leads = vec![0_i8; games as usize];
        let note = |leads: &mut [i8], record: &Record| {
            let for_white = record.result.half_points().map_or(0, |halves| halves as i8 - 1);
            if let Some(lead) = leads.get_mut(record.game as usize) {
                *lead = if record.game.is_multiple_of(2) { for_white } else { -for_white };
            }
        };
        log.read(Detail::Timeless)?
            .try_for_each(|record| record.map(|record| note(&mut leads, &record)))?;

        let mut walk = Optimiser::new(self.parameters(), 0, plan.rules.seed).with_floor(self.floor);
        on_values(0, &walk.values)?;
        let iterations = self.schedules.iter().flat_map(|schedule| {
            schedule.games.clone().step_by(self.games_each as usize).map(move |it| (schedule, it))
        });
        for (schedule, first) in iterations {
            walk.plan(&schedule.parameters, (schedule.games.end - first).div_ceil(self.games_each));
            let end = schedule.games.end.min(first + self.games_each);
            let perturbation = walk.perturbation();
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
                    .zip(&perturbation.players)
                    .map(entrant)
                    .collect::<Result<_>>()?;
                let (mut owed, mut flow) = (batch.len(), ControlFlow::Continue(()));
                arena::play_all(
                    &Rules { entrants, ..plan.rules.clone() },
                    batch.into_iter(),
                    |record| {
                        record.as_ref().inspect(|record| note(&mut leads, record));
                        owed -= usize::from(record.is_some());
                        flow = on_turn(record);
                        flow
                    },
                );
                if owed > 0 || flow.is_break() && end < games {
                    break;
                }
            }
            let lead =
                leads[first as usize..end as usize].iter().map(|&lead| i32::from(lead)).sum();
            walk.step(&perturbation, lead, end - first);
            on_values(end, &walk.values)?;
        }
        Ok(walk)
    }
}
