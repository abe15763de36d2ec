//! How near a fit must come to one that another release made, whose arithmetic may differ.

use serde_json::{Map, Value, json};

use super::Findings;
use crate::math::stats::Z_95;
use crate::work::corrections::FIT_ERRORS;
use crate::work::difference::{Difference, Excuse, is_no_figure};

pub(super) const EXPLANATION: &str = "another release made this fit, and this one brings each weight \
    back within a tenth of its standard error, but not exactly; later steps are checked from the \
    stored weights";

const OF_STANDARD_ERROR: f64 = 0.1;
/// Relative, for losses and scales, and for what is itself only a rough estimate.
const FINE: f64 = 1e-3;
const ROUGH: f64 = 0.1;
/// Absolute, for a standard error that is 0 but for rounding, and for its figure.
const ROUNDING: f64 = 1e-6;

pub(super) enum Agreement {
    Exact,
    Close,
    None,
}

pub(super) fn compare(stored: &Findings, again: &Findings) -> Agreement {
    let is_outdated = stored.errors_from.is_none();
    let is_corrected = |key: &str, now: &Value| is_outdated && FIT_ERRORS.explains(key, now);
    let (stored, again) = (json!(stored), json!(again));
    let agree = |excuse: Excuse<'_>| {
        let excuse = |keys: &Map<_, _>, key: &str, now: &Value| {
            is_corrected(key, now) || excuse(keys, key, now)
        };
        Difference::first(&stored, &again, &excuse).is_none()
    };
    if agree(&|_, key, _| is_no_figure(key)) {
        Agreement::Exact
    } else if agree(&is_close) {
        Agreement::Close
    } else {
        Agreement::None
    }
}

fn is_close(stored: &Map<String, Value>, key: &str, again: &Value) -> bool {
    let Some((before, now)) = stored[key].as_f64().zip(again.as_f64()) else {
        return is_no_figure(key);
    };
    let stderr = stored.get("stderr").and_then(Value::as_f64);
    let room = match (key, stderr) {
        ("passes", _) => f64::INFINITY,
        // The `positions` beside an error are those of a calibration bin.
        ("stderr" | "prior" | "sd" | "design_effect", _) | ("positions", Some(_)) => {
            ROUGH * before.abs()
        }
        ("value" | "loss_change" | "predicted" | "observed", Some(it)) => OF_STANDARD_ERROR * it,
        ("pawns" | "low" | "high", _) => OF_STANDARD_ERROR * stderr_of_ratio(stored),
        _ if stored[key].is_f64() => FINE * before.abs(),
        _ => 0.0,
    };
    (before - now).abs() <= room.max(ROUNDING)
}

/// Of a piece's value in pawns. One that has no interval could be anything.
fn stderr_of_ratio(value: &Map<String, Value>) -> f64 {
    let end = |key: &str| value.get(key)?.as_f64();
    end("low").zip(end("high")).map_or(f64::INFINITY, |(low, high)| (high - low) / (2.0 * Z_95))
}
