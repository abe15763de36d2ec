//! Wrong results of earlier releases, which are put right in every edition. A summary records how many
//! of these its release knew, so the list only grows at its end.

use serde_json::Value;

use super::Step;

pub(crate) struct Correction {
    pub(crate) name: &'static str,
    pub(crate) explanation: &'static str,
    /// The keys of a summary that it changes or adds.
    keys: &'static [&'static str],
    /// Those that it can only change to 0.
    zeroed_keys: &'static [&'static str],
    /// Whether it may change the very games or weights of a step, which then does not reproduce.
    pub(crate) may_change: fn(&Step) -> bool,
}

pub(crate) const CORRECTIONS: [Correction; 5] =
    [SHORT_MATCHES, BEST_VALUES, FIT_ERRORS, READING_FILES, ENGINE_SCORES];

const SHORT_MATCHES: Correction = Correction {
    name: "short matches",
    explanation: "intervals and LOS now hold for any number of pairs",
    keys: &["elo_low", "elo_high", "los", "lead", "total_elo", "total_margin"],
    zeroed_keys: &[],
    may_change: |_| false,
};

const BEST_VALUES: Correction = Correction {
    name: "best values",
    explanation: "a sweep's interval now holds whatever the shape of its curve",
    keys: &["best"],
    zeroed_keys: &[],
    may_change: |_| false,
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
    may_change: |_| false,
};

const READING_FILES: Correction = Correction {
    name: "reading files",
    explanation: "scores, forfeits, missing cells, second headers, EPD's counters and Polyglot's keys \
        are now read as their writers mean them, and scores are audited",
    keys: &["unscored_comments"],
    zeroed_keys: &[],
    may_change: |step| step.setup.inputs.values().any(|input| !input.is_played_by_sets),
};

const ENGINE_SCORES: Correction = Correction {
    name: "outside engines",
    explanation: "a move's score is now the last exact one, XBoard's mates are known as such, and no \
        game inherits from the one before",
    keys: &[],
    zeroed_keys: &[],
    may_change: |step| step.task.players().iter().any(|player| player.command().is_some()),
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
