//! How a log knows its experiment: a hash of all that decides its games.
//!
//! It must come out the same in every later release. So it leaves out words and paths, and whatever
//! a later release may add to an old step: keys that are off, and search settings as in edition 1.

use counterweight::Set;
use counterweight::input::Source;
use serde_json::{Value, json};

use super::{MEANS, Step, Task};
use crate::base::input;
use crate::games::log::Stamp;

impl Step {
    /// The same for all shards of a run, and after it has been extended. A continuation adds to it.
    pub(crate) fn stamp(&self) -> Stamp {
        let mut settings: Vec<String> = self.task.history().map(|it| self.hash_of(it)).collect();
        settings.reverse();
        let players = self.task.players();
        let builds: Vec<&String> =
            players.iter().filter_map(|player| self.setup.builds.get(&player.set)).collect();
        Stamp {
            settings: settings.join(Stamp::CONTINUED),
            builds: (!builds.is_empty()).then(|| hash(json!(builds))),
        }
    }

    fn hash_of(&self, mut task: Task) -> String {
        let setup = &self.setup;
        for (_, path) in task.uses().inputs() {
            *path = setup.inputs.get(path).map(|file| file.hash.clone()).unwrap_or_default();
        }
        let mut keys = json!(task);
        retain(&mut keys, |key, value| {
            let is_off = [json!(null), json!(false), json!([])].contains(value);
            !is_off && !MEANS.contains(&key) && Some(key) != task.traits().grows_by
        });
        let sets = task.sets().into_iter().map(|name| setup.sets.get(&name).map(values_of));
        hash(json!({
            "edition": setup.edition,
            "seed": setup.seed,
            "step": keys,
            "sets": sets.collect::<Vec<_>>(),
        }))
    }
}

fn hash(mut values: Value) -> String {
    values.sort_all_objects();
    blake3::hash(values.to_string().as_bytes()).to_hex()[..32].to_owned()
}

/// All that a set says which bears on its play.
pub(crate) fn values_of(set: &Set) -> Value {
    let written = |set: &Set| -> Value {
        toml::from_str(&set.to_toml(&[])).expect("a set is written as TOML")
    };
    let first = Set::parse(&Source::new("", "edition = 1"), &input::source).expect("it is a set");
    let (mut values, first) = (written(set), written(&first));
    retain(&mut values, |key, _| !["format", "edition", "description"].contains(&key));
    retain(&mut values["search"], |key, value| first["search"][key] != *value);
    values
}

fn retain(table: &mut Value, is_kept: impl Fn(&str, &Value) -> bool) {
    table.as_object_mut().into_iter().for_each(|it| it.retain(|key, value| is_kept(key, value)));
}
