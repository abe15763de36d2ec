//! Comparing what was stored with what is so now.

use serde_json::{Map, Value};

/// Where two JSON values first differ.
pub(crate) struct Difference<'a> {
    /// The keys and indices that lead there.
    pub(crate) path: Vec<String>,
    pub(crate) before: &'a Value,
    pub(crate) now: &'a Value,
}

/// Whether the stored value of a key, in its stored object, may differ from this new value.
pub(crate) type Excuse<'a> = &'a dyn Fn(&Map<String, Value>, &str, &Value) -> bool;

impl<'a> Difference<'a> {
    /// Keys that only `now` has are no difference, since later releases add some.
    pub(crate) fn first(before: &'a Value, now: &'a Value, excuse: Excuse<'_>) -> Option<Self> {
        let under = |step: String, mut difference: Self| {
            difference.path.insert(0, step);
            difference
        };
        match (before, now) {
            (Value::Object(keys), Value::Object(_)) => {
                keys.iter().filter(|(key, _)| !excuse(keys, key, &now[key])).find_map(
                    |(key, it)| Some(under(key.clone(), Self::first(it, &now[key], excuse)?)),
                )
            }
            (Value::Array(items), Value::Array(others)) if items.len() == others.len() => {
                let first = |at: usize| Self::first(&items[at], &others[at], excuse);
                (0..items.len()).find_map(|at| Some(under(at.to_string(), first(at)?)))
            }
            _ => (before != now).then(|| Self { path: Vec::new(), before, now }),
        }
    }
}

/// Whether a key of a summary holds words or a version, which may change, and not a figure.
pub(crate) fn is_no_figure(key: &str) -> bool {
    ["signature", "release", "corrections", "notes", "note", "resources"].contains(&key)
}
