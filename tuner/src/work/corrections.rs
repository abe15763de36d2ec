//! Wrong results of earlier releases, which are put right in every edition. A summary records how many
//! of these its release knew, so the list only grows at its end.

use serde_json::Value;

pub(crate) struct Correction {
    pub(crate) name: &'static str,
    pub(crate) explanation: &'static str,
    /// The keys of a summary that it changes or adds.
    keys: &'static [&'static str],
    /// Those that it can only change to 0.
    zeroed_keys: &'static [&'static str],
}

pub(crate) const CORRECTIONS: [Correction; 3] = [SHORT_MATCHES, BEST_VALUES, FIT_ERRORS];

const SHORT_MATCHES: Correction = Correction {
    name: "short matches",
    explanation: "intervals and LOS now hold for any number of pairs",
    keys: &["elo_low", "elo_high", "los", "lead", "total_elo", "total_margin"],
    zeroed_keys: &[],
};

const BEST_VALUES: Correction = Correction {
    name: "best values",
    explanation: "a sweep's interval now holds whatever the shape of its curve",
    keys: &["best"],
    zeroed_keys: &[],
};

pub(crate) const FIT_ERRORS: Correction = Correction {
    name: "errors of fits",
    explanation: "they now come from the games' results, and allow for missing game ids",
    keys: &[
        "stderr",
        "status",
        "omissions",
        "piece_values",
        "result_loss",
        "result_gain",
        "design_effect",
        "errors_from",
        "loss_change",
        "loss_stderr",
    ],
    // An empty column of game ids made a game of each position.
    zeroed_keys: &["games"],
};

/// It changes weights and not just derived figures, so a fit that needed it does not reproduce.
pub(crate) const INSEPARABLE_WEIGHTS: &str = "the correction \"inseparable weights\" may be why this fit \
    differs from the stored one: such weights now keep their starting split";

impl Correction {
    /// Those that came after the summary `json`.
    pub(crate) fn since(json: &Value) -> &'static [Self] {
        let known = json["corrections"].as_u64().unwrap_or(0);
        CORRECTIONS.get(known as usize..).unwrap_or_default()
    }

    /// Whether it is why `key` has the value that it has `now`.
    pub(crate) fn explains(&self, key: &str, now: &Value) -> bool {
        self.keys.contains(&key) || self.zeroed_keys.contains(&key) && *now == 0
    }
}
