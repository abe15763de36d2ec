//! What a sweep changes.

use counterweight::Set;
use counterweight::input::{Diagnostic, Result};

use crate::base::fault::{AtKey, Fault};
use crate::base::pattern::matching;
use crate::math::stats::spsa::tidy;

pub(super) enum Knob {
    /// Weights that all take the value. Each has its name and its own value.
    Weights(Vec<(String, f64)>),
    /// Weights that the value multiplies.
    Scale(Vec<(String, f64)>),
    /// A search setting with its own value, or an outside engine's option.
    Option(String, Option<f64>),
}

impl Knob {
    /// `set` is the player's, unless that is an outside engine.
    pub(super) fn named(name: &str, scales: bool, set: Option<&Set>) -> Result<Self, Fault> {
        let outside = Ok(Self::Option(name.to_owned(), None));
        match set.map_or(outside, |set| Self::of_set(set, name)).at_key("vary")? {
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
    pub(super) fn own_value(&self) -> Option<f64> {
        match self {
            Self::Weights(weights) => {
                Some(weights[0].1).filter(|&first| weights.iter().all(|it| it.1 == first))
            }
            Self::Scale(_) => Some(1.0),
            Self::Option(_, own) => *own,
        }
    }

    /// The options that give a player this `value`.
    pub(super) fn options(&self, value: f64) -> Vec<(String, String)> {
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
