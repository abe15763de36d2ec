//! What a sweep changes.

use counterweight::Set;
use counterweight::input::{Diagnostic, Result};

use crate::base::fault::{AtKey, Fault};
use crate::base::pattern::matching;
use crate::math::stats::Axis;
use crate::math::stats::spsa::tidy;

pub(in crate::steps) enum Knob {
    /// Weights that all take the value. Each has its name and its own value.
    Weights(Vec<(String, f64)>),
    /// Weights that the value multiplies.
    Scale(Vec<(String, f64)>),
    /// A search setting with its own value, or an outside engine's option.
    Option(String, Option<f64>),
}

impl Knob {
    /// `set` is the player's, unless that is an outside engine. `key` is where the name stands.
    pub(in crate::steps) fn named(
        name: &str,
        scales: bool,
        set: Option<&Set>,
        key: &'static str,
    ) -> Result<Self, Fault> {
        let outside = Ok(Self::Option(name.to_owned(), None));
        match set.map_or(outside, |set| Self::of_set(set, name)).at_key(key)? {
            knob if !scales => Ok(knob),
            Self::Weights(weights) | Self::Scale(weights) => Ok(Self::Scale(weights)),
            Self::Option(..) => {
                Err(Fault::new("scale", "only weights can be scaled", "leave out --scale"))
            }
        }
    }

    fn of_set(set: &Set, name: &str) -> Result<Self> {
        let is_named = |full: &str| {
            full.eq_ignore_ascii_case(name) || full.eq_ignore_ascii_case(&format!("search.{name}"))
        };
        let (weights, settings) = (set.weights(), set.settings());
        if let Some(setting) = settings.iter().find(|setting| is_named(&setting.name)) {
            return Ok(Self::Option(setting.name.clone(), Some(setting.value.into())));
        }
        let names: Vec<&String> =
            weights.iter().map(|it| &it.name).chain(settings.iter().map(|it| &it.name)).collect();
        let chosen = matching(name, "weight or setting", &names)?.into_iter();
        let chosen =
            chosen.map(|at| weights.get(at).map(|weight| (weight.name.clone(), weight.value)));
        let several = || {
            Diagnostic::new(
                format!("`{name}` is a pattern of settings"),
                "name one setting in full",
            )
        };
        chosen.collect::<Option<_>>().map(Self::Weights).ok_or_else(several)
    }

    /// The value at which nothing changes, if there is one.
    pub(in crate::steps) fn own_value(&self) -> Option<f64> {
        match self {
            Self::Weights(weights) => {
                Some(weights[0].1).filter(|&first| weights.iter().all(|it| it.1 == first))
            }
            Self::Scale(_) => Some(1.0),
            Self::Option(_, own) => *own,
        }
    }

    /// Of weights that would all take one value.
    pub(in crate::steps) fn mean_weight(&self) -> Option<f64> {
        let Self::Weights(weights) = self else { return None };
        Some(tidy(weights.iter().map(|it| it.1).sum::<f64>() / weights.len() as f64))
    }

    /// What it can take of a range as it was `written`. A weight need not be whole, and a setting
    /// must.
    pub(in crate::steps) fn axis(&self, written: Axis) -> Result<Axis> {
        match self {
            Self::Weights(_) | Self::Scale(_) => Ok(Axis { is_whole: false, ..written }),
            Self::Option(name, Some(_)) if !written.is_whole => Err(Diagnostic::new(
                format!("`{name}` takes whole numbers"),
                "write its range without decimals",
            )),
            Self::Option(..) => Ok(written),
        }
    }

    /// The options that give a player this `value`.
    pub(in crate::steps) fn options(&self, value: f64) -> Vec<(String, String)> {
        let option = |name: &String, value: f64| (name.clone(), value.to_string());
        match self {
            Self::Weights(weights) => weights.iter().map(|(name, _)| option(name, value)).collect(),
            Self::Scale(weights) => {
                weights.iter().map(|(name, own)| option(name, tidy(own * value))).collect()
            }
            Self::Option(name, _) => vec![option(name, value)],
        }
    }
}
