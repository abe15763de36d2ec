//! How an experiment may differ from the one in a folder, and yet go on there.

use std::path::Path;

use serde_json::{Value, json};

use super::experiment::{NamedTask, describe_difference};
use super::{Destination, Experiment};
use crate::work::{MEANS, files};

impl Experiment {
    /// Lets each step note what it goes on from. That changes its games, so it happens only in a folder
    /// that the user has named.
    pub(super) fn continue_in(&mut self, destination: Destination<'_>) {
        let Destination::Chosen(folder) = destination else { return };
        let Ok(stored) = Self::stored_in(folder) else { return };
        for (old, at) in stored.steps.iter().zip(self.places_of(&stored).unwrap_or_default()) {
            self.steps[at].task.continue_from(&old.task);
        }
    }

    /// What keeps this from going on in the folder of `stored`, if anything does. It may have more
    /// steps and cells, more games or rounds in the last step, other [`MEANS`], and an earlier step's
    /// log written anew.
    pub(super) fn conflict_with(&self, stored: &Self) -> Option<String> {
        let (mut before, mut now) = (stored.values(), self.values());
        let kept = match self.places_of(stored) {
            Ok(kept) => kept,
            Err(lost) => return Some(self.describe_loss(lost)),
        };
        // The old steps are compared in full, so none of them can use what was added.
        for table in ["sets", "inputs", "programs", "builds"] {
            drop_additions(&mut now[table], &before[table]);
        }
        let last = (0..kept.len()).rfind(|&at| stored.begins_typed_step(at)).unwrap_or_default();
        let step = |(old, &at): (usize, &usize)| match old < last {
            true => json!(self.steps[at]),
            false => json!(self.steps[at].as_it_was_at(&stored.steps[old])),
        };
        now["step"] = kept.iter().enumerate().map(step).collect();
        for values in [&mut before, &mut now] {
            let inputs = values["inputs"].as_object_mut().into_iter().flatten();
            inputs.filter(|(key, _)| is_earlier_log(key)).for_each(|(_, hash)| *hash = Value::Null);
            let steps = values["step"].as_array_mut().into_iter().flatten();
            steps.for_each(|step| MEANS.iter().for_each(|&key| step[key] = Value::Null));
        }
        for (at, step) in stored.steps.iter().enumerate().skip(last) {
            let (before, now) = (&mut before["step"][at], &now["step"][at]);
            if let Some(key) = step.task.traits().grows_by
                && before[key].as_u64().zip(now[key].as_u64()).is_some_and(|it| it.0 < it.1)
            {
                before[key] = now[key].clone();
            }
        }
        // What follows from the number of games is not the difference to name.
        for at in 0..kept.len() {
            if before["step"][at]["games"] != now["step"][at]["games"] {
                for key in ["verify_games", "continued_from"] {
                    before["step"][at][key] = Value::Null;
                    now["step"][at][key] = Value::Null;
                }
            }
        }
        describe_difference(before, now).or_else(|| {
            let moved = (0..kept.len()).find(|&at| stored.seed_of(at) != self.seed_of(kept[at]))?;
            Some(format!(
                "`{}` in another place, which decides its seed (put a new step last, or give it a `seed`)",
                stored.steps[moved].name
            ))
        })
    }

    /// Where each step of `stored` is in this, or else one that is not.
    fn places_of<'a>(&self, stored: &'a Self) -> Result<Vec<usize>, &'a NamedTask> {
        if self.is_one_step() && stored.is_one_step() {
            return Ok(vec![0]);
        }
        let place =
            |old: &'a NamedTask| self.steps.iter().position(|it| it.name == old.name).ok_or(old);
        stored.steps.iter().map(place).collect()
    }

    fn describe_loss(&self, lost: &NamedTask) -> String {
        let axes = |step: &NamedTask| step.cell.as_ref().map_or(0, |cell| cell.values.len());
        let typed = lost.grid().unwrap_or(&lost.name);
        match self.steps.iter().any(|it| it.grid() == Some(typed) && axes(it) > axes(lost)) {
            true => format!(
                "fewer keys in the grid of `{typed}` (a finished grid can gain values, but no keys)"
            ),
            false => format!("a step `{}`, which this one lacks", lost.name),
        }
    }
}

impl NamedTask {
    /// This step without the continuations that came after `stored`.
    fn as_it_was_at(&self, stored: &Self) -> Self {
        let later = self.task.history().count().saturating_sub(stored.task.history().count());
        let task = self.task.history().nth(later).expect("a history has its own task");
        Self { task, ..self.clone() }
    }
}

fn drop_additions(now: &mut Value, before: &Value) {
    match (now.as_object_mut(), before.as_object()) {
        (Some(now), Some(before)) => now.retain(|key, _| before.contains_key(key)),
        (_, None) => *now = before.clone(),
        (None, Some(_)) => {}
    }
}

/// Whether the input of this `key` is neither a copy nor a file outside the run.
fn is_earlier_log(key: &str) -> bool {
    let path = Path::new(key);
    path.starts_with("..") && path.iter().all(|part| part != files::INPUTS)
}
