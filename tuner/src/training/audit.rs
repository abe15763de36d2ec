//! What the data of a fit holds, and what was left out of it.

use std::collections::BTreeMap;

use counterweight::input::{Diagnostic, Result};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::math::fit::{Dataset, Row};

const FEWEST_POSITIONS: u64 = 10;

/// Why a position was left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Dropped {
    InCheck,
    NotQuiet,
    MateFound,
    MatingRoutine,
    NoResult,
    Forfeit,
    RepeatedGame,
    BadLine,
    NotInShare,
    NotChosen,
    NoTag,
    OnePer,
}

impl Dropped {
    pub(crate) fn describe(self) -> &'static str {
        match self {
            Self::InCheck => "in check",
            Self::NotQuiet => "with a capture or promotion that wins material",
            Self::MateFound => "with a mate found",
            Self::MatingRoutine => "that the mating routine scores",
            Self::NoResult => "from games without a result",
            Self::Forfeit => "from forfeited games",
            Self::RepeatedGame => "from games that were read before",
            Self::BadLine => "on bad lines",
            Self::NotInShare => "outside the share",
            Self::NotChosen => "that fail --where",
            Self::NoTag => "from games without a tag that --where can compare",
            Self::OnePer => "left out by --one-per",
        }
    }
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub(crate) struct Audit {
    /// Those that were kept, whether fitted on or held out.
    pub(crate) positions: u64,
    pub(crate) held_out: u64,
    pub(crate) skipped: u64,
    pub(crate) dropped: BTreeMap<Dropped, u64>,
    /// 0 if the data does not say which positions share a game.
    pub(crate) games: u64,
    /// The positions that White won, drew and lost.
    pub(crate) results: [u64; 3],
    /// The positions in each third of the way from opening to ending.
    #[serde(rename = "stages")]
    pub(crate) phases: [u64; 3],
    /// The positions that repeat an earlier one. They are kept.
    pub(crate) duplicates: u64,
    /// In PGN, those that hold no score that we know.
    #[serde(default)]
    pub(crate) unscored_comments: u64,
    /// The positions whose features were found to add up to their `eval=`.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub(crate) evals_checked: u64,
    #[serde(skip)]
    keys: Vec<u64>,
    /// Those of the batches that were added, each in order. One list of them all would be a second copy.
    #[serde(skip)]
    more_keys: Vec<Box<[u64]>>,
    #[serde(skip)]
    first_label: Option<f32>,
    #[serde(skip)]
    labels_differ: bool,
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}

/// Duplicates are looked for in one slice of the keys at a time.
fn slice_of(key: u64) -> u8 {
    (key >> 58) as u8
}

fn duplicates(lists: &[Box<[u64]>]) -> u64 {
    let in_slice = |slice: u8| {
        let own = |keys: &'_ [u64]| {
            keys.partition_point(|&it| slice_of(it) < slice)
                ..keys.partition_point(|&it| slice_of(it) <= slice)
        };
        let mut keys: Vec<u64> = lists.iter().map(|it| &it[own(it)]).collect::<Vec<_>>().concat();
        keys.sort_unstable();
        keys.array_windows().filter(|[a, b]| a == b).count() as u64
    };
    (0..=slice_of(u64::MAX)).into_par_iter().map(in_slice).sum()
}

/// Which third of the way from 0 to 1 this `share` lies in.
pub(super) fn third(share: f32) -> usize {
    ((share * 3.0) as usize).min(2)
}

impl Audit {
    pub(super) fn count(&mut self, row: &Row, key: u64) {
        self.positions += 1;
        self.results[2 - third(row.label)] += 1;
        self.phases[third(row.ending_share)] += 1;
        self.keys.push(key);
        self.see_label(row.label);
    }

    fn see_label(&mut self, label: f32) {
        self.labels_differ |= *self.first_label.get_or_insert(label) != label;
    }

    pub(super) fn drop(&mut self, reason: Dropped, positions: u64) {
        self.skipped += positions;
        *self.dropped.entry(reason).or_default() += positions;
    }

    /// Makes it ready to be added to another.
    pub(super) fn seal(&mut self) {
        self.keys.sort_unstable_by_key(|&key| slice_of(key));
        self.keys.shrink_to_fit();
    }

    pub(super) fn add(&mut self, other: Self) {
        self.positions += other.positions;
        self.games += other.games;
        self.evals_checked += other.evals_checked;
        other.dropped.into_iter().for_each(|(reason, count)| self.drop(reason, count));
        for at in 0..3 {
            self.results[at] += other.results[at];
            self.phases[at] += other.phases[at];
        }
        self.more_keys.push(other.keys.into());
        self.labels_differ |= other.labels_differ;
        other.first_label.inspect(|&label| self.see_label(label));
    }

    /// Finishes the counts, and refuses data from which nothing can be learnt.
    pub(super) fn finish(&mut self, data: &Dataset) -> Result<()> {
        self.duplicates = duplicates(&std::mem::take(&mut self.more_keys));
        let [fitted, held_out] = data.positions();
        self.held_out = held_out as u64;

        if self.positions - self.duplicates < FEWEST_POSITIONS {
            let distinct = self.positions - self.duplicates;
            let cause = format!(
                "too few positions to fit: {distinct} distinct, and {} skipped",
                self.skipped
            );
            let cure = match [Dropped::NoTag, Dropped::NotChosen].map(|it| self.dropped.get(&it)) {
                [None, None] => "give it thousands; `tuner selfplay` makes them",
                [Some(_), None] => {
                    "--where can compare none of the games' tags with its value: check both"
                }
                _ => "few or none meet --where: loosen it",
            };
            return Err(Diagnostic::new(cause, cure));
        }
        if !self.labels_differ {
            let same =
                if self.first_label == Some(0.5) { "is a draw" } else { "has the same result" };
            let cure =
                "a fit needs both wins and losses: give it more games, or less balanced ones";
            return Err(Diagnostic::new(format!("every position {same}"), cure));
        }
        if fitted == 0 {
            return Err(Diagnostic::new(
                "every game was held out",
                "give more games, or use --holdout 0",
            ));
        }
        Ok(())
    }
}
