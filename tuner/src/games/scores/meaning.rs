//! Noticing numbers that are no evaluations: a column of zeros, of sizes without signs, or of times.

use counterweight::Score;

/// In pawns.
const LEAST_LEAD: i32 = 2;
const FEWEST_LEADS: f64 = 30.0;
/// Between the mean signs of the scores with White and with Black ahead, which would be 2 at best.
const LEAST_GAP: f64 = 0.4;

/// With Black and with White ahead in material: the scores below, at and above 0.
#[derive(Clone, Copy, Default)]
pub(super) struct Signs([[u64; 3]; 2]);

impl Signs {
    pub(super) fn observe(&mut self, lead: i32, score: Score) {
        let sign = (score.raw().signum() + 1) as usize;
        self.0[usize::from(lead > 0)][sign] += u64::from(lead.abs() >= LEAST_LEAD);
    }

    pub(super) fn add(&mut self, other: &Self) {
        super::add_counts(self.0.as_flattened_mut(), other.0.as_flattened());
    }

    /// Whether the gap is significantly too small.
    pub(super) fn say_nothing(&self) -> bool {
        let mean_and_its_variance = |counts: [u64; 3]| {
            let [below, level, above] = counts.map(|it| it as f64);
            let all = below + level + above;
            let mean = (above - below) / all;
            (all >= FEWEST_LEADS).then(|| (mean, ((above + below) / all - mean * mean) / all))
        };
        let [Some(black), Some(white)] = self.0.map(mean_and_its_variance) else { return false };
        white.0 - black.0 + 3.0 * (white.1 + black.1).sqrt() < LEAST_GAP
    }
}
