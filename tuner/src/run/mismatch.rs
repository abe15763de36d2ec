//! How a stored file differs from what a run would write now. Words and comments may differ, since
//! releases change those.

use std::cell::RefCell;
use std::path::Path;

use counterweight::Edition;
use counterweight::input::Result;
use serde_json::{Map, Value, json};

use super::stored;
use crate::base::input;
use crate::games::formats::weights::Weights;
use crate::work::corrections::Correction;
use crate::work::difference::{Difference, is_no_figure};
use crate::work::files::SUMMARY;
use crate::work::{Product, Summary, values_of};

/// The keys that a summary of release 1 may lack, beside those that a correction adds. A later
/// summary has checksums, which show a lost key.
const ADDED_SINCE_RELEASE_1: [&str; 1] = ["edition"];

/// The first figure in `folder` that is now another, and the corrections that have changed figures
/// before it. `signature` is that of its experiment.
pub(super) fn in_summary(
    folder: &Path,
    again: &Summary,
    signature: Option<u64>,
    has_checksum: bool,
) -> Result<(Option<String>, Vec<&'static Correction>)> {
    stored::summary(folder)?;
    let (mut before, mut now) = (Summary::json_in(folder)?, json!(again));
    let (corrections, applied) = (Correction::since(&before), RefCell::new(Vec::new()));
    if !corrections.is_empty() {
        [&mut before, &mut now].into_iter().for_each(sort_ablations);
    }
    let correction_of =
        |key: &str, now: &Value| corrections.iter().find(|it| it.explains(key, now));
    let may_differ =
        |keys: &Map<String, Value>, key: &str, now: &Value| match correction_of(key, now) {
            Some(correction) => {
                applied.borrow_mut().extend((keys[key] != *now).then_some(correction));
                true
            }
            None if key == "signature" => keys[key].as_u64() == signature,
            None => is_no_figure(key),
        };
    let may_lack = |keys: &Map<String, Value>, key: &str, _: &Value| {
        has_checksum
            || is_no_figure(key)
            || ADDED_SINCE_RELEASE_1.contains(&key)
            || correction_of(key, &keys[key]).is_some()
    };
    let changed =
        Difference::first(&before, &now, &may_differ).map(|Difference { path, before, now }| {
            let (key, before, now) = (path.join("."), before.to_string(), now.to_string());
            format!("`{key}` in {SUMMARY} was {before:.80}, and is now {now:.80}")
        });
    let lost = || {
        let lost = Difference::first(&now, &before, &may_lack)?;
        Some(format!("{SUMMARY} lacks `{}`", lost.path.join(".")))
    };
    Ok((changed.or_else(lost), applied.take()))
}

/// Puts them in order of name, since a correction may change their order of worth.
fn sort_ablations(summary: &mut Value) {
    let steps = summary.get_mut("steps").and_then(Value::as_array_mut);
    steps.into_iter().flatten().for_each(sort_ablations);
    if let Some(ablations) = summary.get_mut("ablations").and_then(Value::as_array_mut) {
        ablations.sort_by_key(|ablation| ablation["name"].to_string());
    }
}

pub(super) fn in_product(file: &Path, product: Product<'_>) -> Result<Option<String>> {
    let (path, name) = (file.to_string_lossy(), file.file_name().unwrap_or_default().display());
    Ok(match product {
        Product::Set(set) => {
            let stored = input::set(&path, Edition::FIRST)?;
            let other = || {
                (values_of(&stored) != values_of(set))
                    .then(|| format!("{name} has other terms or settings"))
            };
            in_weights(&Weights::of(&stored), &Weights::of(set)).or_else(other)
        }
        Product::Weights(weights) => in_weights(&Weights::load(&path, Edition::FIRST)?, weights),
        Product::Text(text) => {
            let (mut stored, mut again) = (input::lines(file)?, text.lines());
            while let Some(line) = stored.next_line()? {
                let now = again.next();
                if now != Some(line.text) {
                    let (number, before, now) = (line.number, line.text, now.unwrap_or_default());
                    return Ok(Some(format!(
                        "line {number} of {name} was `{before:.80}`, and is now `{now:.80}`"
                    )));
                }
            }
            again.next().map(|_| format!("{name} lacks its last lines"))
        }
    })
}

fn in_weights(Weights(stored): &Weights, Weights(again): &Weights) -> Option<String> {
    let at = (0..stored.len().max(again.len())).find(|&at| stored.get(at) != again.get(at))?;
    Some(match (stored.get(at), again.get(at)) {
        (Some((name, before)), Some((same, now))) if name == same => {
            format!("the weight {name} was {before}, and is now {now}")
        }
        (_, Some((name, _))) => format!("the weight {name} is missing from its place"),
        (_, None) => format!("the weight {} is stored, but is not the run's", stored[at].0),
    })
}
