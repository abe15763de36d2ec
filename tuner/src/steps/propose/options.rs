//! The options of a search for terms. Each is a flag and a TOML key.

use counterweight::Edition;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::arena::PlayerSpec;
use crate::base::count;
use crate::base::fault::Fault;
use crate::discovery::Baseline;
use crate::math::fit::Label;
use crate::training::{FitOptions, Sample};

/// As many as a set can have of its own.
pub(in crate::steps) const MOST_TERMS: u32 = 128;

#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema, clap::Args)]
#[serde(default)]
pub(in crate::steps) struct SearchOptions {
    /// The most terms to add [default: 48]
    #[arg(long, value_name = "N", value_parser = count::parse::<u32>)]
    pub(in crate::steps) terms: Option<u32>,

    /// Search the language of custom terms alone, and not the catalogue too
    #[arg(long)]
    pub(super) no_catalogue: bool,

    /// The evaluation whose gaps are sought [default: set, or scores with --engine]
    #[arg(long, value_enum)]
    baseline: Option<Baseline>,

    /// Ask this player, such as uci:./mine, for each position's score at one ply, and take those as the
    /// baseline
    #[arg(long, value_name = "PLAYER")]
    pub(in crate::steps) engine: Option<PlayerSpec>,
}

impl SearchOptions {
    /// Fills in the defaults, also those of its `data`.
    pub(in crate::steps) fn complete(&mut self, data: &mut FitOptions, edition: Edition) {
        self.terms.get_or_insert(48);
        self.baseline.get_or_insert(if self.engine.is_some() {
            Baseline::Scores
        } else {
            Baseline::Set
        });
        data.holdout.get_or_insert(0.4);
        if data.label != Some(Label::Blend) {
            // The label looks further ahead than a fit's does, since the player cannot see what it lacks.
            data.mix.get_or_insert(0.05);
        }
        data.complete(edition);
    }

    pub(in crate::steps) fn terms(&self) -> usize {
        self.terms.unwrap_or_default() as usize
    }

    pub(in crate::steps) fn baseline(&self) -> Baseline {
        self.baseline.unwrap_or_default()
    }

    /// What to call the evaluation whose gaps are sought.
    pub(in crate::steps) fn subject(&self, set: Option<&str>) -> String {
        match (&self.engine, set) {
            (Some(engine), _) => engine.plain_name(),
            (None, Some(set)) if self.baseline() == Baseline::Set => PlayerSpec::short_name_of(set),
            (None, _) => "the data's evaluation".to_owned(),
        }
    }

    pub(in crate::steps) fn check(&self, has_set: bool, data: &FitOptions) -> Result<(), Fault> {
        Fault::unless_within("terms", self.terms, 0..=MOST_TERMS)?;
        let (key, cause, cure) = match self.baseline() {
            _ if data.holdout == Some(0.0) => (
                "holdout",
                "a term must earn its place on held-out games",
                "hold some out, such as 0.4",
            ),
            Baseline::Set if self.engine.is_some() => (
                "baseline",
                "the baseline cannot be both the set and an engine",
                "leave out one of the two",
            ),
            Baseline::Set if !has_set => (
                "set",
                "there is no evaluation to improve",
                "name a set, or give --data with --engine or with --baseline scores",
            ),
            _ if data.data.is_empty() => (
                "data",
                "there are no positions to search",
                "give games or labelled positions with --data",
            ),
            _ => return Sample::check(data),
        };
        Err(Fault::new(key, cause, cure))
    }
}
