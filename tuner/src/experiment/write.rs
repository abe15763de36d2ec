//! Writing an experiment so that it needs nothing but its run folder.

use std::collections::BTreeMap;

use counterweight::bench::SIGNATURE;
use serde::Serialize;

use super::{Experiment, FORMAT, Shard, Step};

#[derive(Serialize)]
struct Stored<'a> {
    format: u32,
    #[serde(skip_serializing_if = "str::is_empty")]
    description: &'a str,
    seed: u64,
    signature: u64,
    shard: Option<Shard>,
    step: &'a [Step],
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    inputs: BTreeMap<&'a str, &'a str>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    programs: &'a BTreeMap<String, String>,
}

impl Experiment {
    pub(crate) fn to_toml(&self) -> String {
        let stored = Stored {
            format: FORMAT,
            description: &self.description,
            seed: self.seed,
            signature: SIGNATURE,
            shard: Some(self.shard).filter(|&shard| shard != Shard::WHOLE),
            programs: &self.programs,
            step: &self.steps,
            inputs: self.inputs.iter().map(|(key, input)| (&key[..], &input.hash[..])).collect(),
        };
        let mut text = toml::to_string(&stored).expect("an experiment has a TOML form");
        for (name, set) in &self.sets {
            text.extend(["\n", &set.to_toml(&["sets", name])]);
        }
        text
    }
}
