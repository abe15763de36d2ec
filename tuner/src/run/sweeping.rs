//! A step that plays several values of one thing against the player as it is.

use counterweight::Set;
use counterweight::input::{Diagnostic, Result};

use super::Means;
use super::parts::Parts;
use crate::experiment::{AtKey, Experiment, Fault, Games, PlayerSpec, Study, Sweeping, Task};
use crate::pattern::matching;
use crate::stats::peak::{self, Point};
use crate::stats::spsa::tidy;
use crate::stats::{Estimate, Z_95};
use crate::store::part_name;
use crate::summary::{Played, Sweep, SweepPoint};
use crate::ui;

const MOST_VALUES: usize = 99;
/// Stands for the error of a match so one-sided that its interval is open.
const OPEN_ERROR: f64 = 200.0;

/// What the sweep changes.
enum Knob {
    /// By name, with their own values.
    Weights(Vec<(String, f64)>),
    /// A search setting with its own value, or an outside engine's option.
    Option(String, Option<f64>),
}

pub(super) struct Course<'a> {
    study: &'a Study<Sweeping>,
    knob: Knob,
    /// In order, and each once.
    values: Vec<f64>,
}

impl<'a> Course<'a> {
    pub(super) fn new(experiment: &Experiment, study: &'a Study<Sweeping>) -> Result<Self, Fault> {
        let [player] = &study.games.players[..] else {
            return Err(Fault::new(
                "players",
                "a sweep step takes one player",
                "name it as in `players = [\"gnu1987\"]`",
            ));
        };
        let mut values = study.own.values.clone();
        values.sort_by(f64::total_cmp);
        values.dedup();
        if !(1..=MOST_VALUES).contains(&values.len())
            || values.iter().any(|value| !value.is_finite())
        {
            return Err(Fault::new(
                "values",
                "these values cannot be swept",
                format!("give 1 to {MOST_VALUES} numbers"),
            ));
        }
        let set = experiment
            .sets
            .get(&player.set)
            .map(|set| player.configure(set))
            .transpose()
            .at_key("players")?;
        let knob = set
            .map_or(Ok(Knob::Option(study.own.vary.clone(), None)), |set| {
                knob(&set, &study.own.vary)
            })
            .at_key("vary")?;
        if study.own.scale && matches!(knob, Knob::Option(..)) {
            return Err(Fault::new("scale", "only weights can be scaled", "leave out --scale"));
        }
        Ok(Self { study, knob, values })
    }

    /// The value at which nothing changes, if there is one.
    fn own_value(&self) -> Option<f64> {
        match &self.knob {
            _ if self.study.own.scale => Some(1.0),
            Knob::Weights(weights) => {
                Some(weights[0].1).filter(|&first| weights.iter().all(|it| it.1 == first))
            }
            Knob::Option(_, own) => *own,
        }
    }

    /// Each value that changes anything, with its match.
    pub(super) fn matches(&self) -> impl Iterator<Item = (f64, Task)> {
        self.values.iter().filter(|&&value| Some(value) != self.own_value()).map(|&value| {
            let base = &self.study.games.players[0];
            let mut player = PlayerSpec {
                name: Some(format!("{} {value}", self.study.own.vary)),
                ..base.clone()
            };
            match &self.knob {
                Knob::Option(name, _) => player.options.push((name.clone(), value.to_string())),
                Knob::Weights(weights) => {
                    player.options.extend(weights.iter().map(|(name, own)| {
                        (
                            name.clone(),
                            if self.study.own.scale { tidy(own * value) } else { value }
                                .to_string(),
                        )
                    }))
                }
            }
            (
                value,
                Task::Match(Games {
                    players: vec![player, base.clone()],
                    ..self.study.games.clone()
                }),
            )
        })
    }

    pub(super) fn sweep(&self, parts: &mut Parts<'_>, means: &Means) -> Result<Sweep> {
        let (Sweeping { vary, scale, .. }, mut points) = (&self.study.own, Vec::new());
        for (value, task) in self.matches() {
            let played = Played::of(
                parts.perform(&part_name(points.len() as u32 + 1, &value.to_string()), task)?,
            );
            means.announce.inspect(|announce| {
                announce(&ui::describe_played(&format!("{vary} {value}"), &played))
            });
            points.push(SweepPoint { value, played });
        }
        let limits = points.first().and_then(|point| point.played.limits.clone());
        let mut notes = Played::shared_notes(points.iter().map(|point| &point.played));
        if let Some(value) = self.own_value() {
            let level = Estimate {
                elo: Some(0.0),
                elo_low: Some(0.0),
                elo_high: Some(0.0),
                ..Estimate::default()
            };
            let place = points.partition_point(|point| point.value < value);
            points.insert(
                place,
                SweepPoint { value, played: Played { estimate: level, ..Played::default() } },
            );
        }
        let best = peak::find(&points.iter().map(as_point).collect::<Vec<_>>());
        if best.low <= points[0].value || best.high >= points[points.len() - 1].value {
            notes.push(
                "The interval reaches an end of the range, so the best value may lie beyond it."
                    .into(),
            );
        }
        let player = self.study.games.names().remove(0);
        Ok(Sweep {
            player,
            vary: vary.clone(),
            scale: *scale,
            own_value: self.own_value(),
            limits,
            points,
            best,
            notes,
        })
    }
}

fn knob(set: &Set, name: &str) -> Result<Knob, Diagnostic> {
    let is_named = |full: &str| {
        full.eq_ignore_ascii_case(name) || full.eq_ignore_ascii_case(&format!("search.{name}"))
    };
    let (weights, settings) = (set.weights(), set.settings());
    if let Some(setting) = settings.iter().find(|setting| is_named(&setting.name)) {
        return Ok(Knob::Option(setting.name.clone(), Some(setting.value.into())));
    }
    let names: Vec<&String> =
        weights.iter().map(|it| &it.name).chain(settings.iter().map(|it| &it.name)).collect();
    let chosen = matching(name, "weight or setting", &names)?.into_iter();
    let chosen = chosen.map(|at| weights.get(at).map(|weight| (weight.name.clone(), weight.value)));
    let several = || {
        Diagnostic::new(format!("`{name}` is a pattern of settings"), "name one setting in full")
    };
    chosen.collect::<Option<_>>().map(Knob::Weights).ok_or_else(several)
}

fn as_point(point: &SweepPoint) -> Point {
    let estimate = &point.played.estimate;
    let error = estimate
        .elo_low
        .zip(estimate.elo_high)
        .map_or(OPEN_ERROR, |(low, high)| (high - low) / (2.0 * Z_95));
    Point { x: point.value, y: estimate.central().unwrap_or_default(), error }
}
