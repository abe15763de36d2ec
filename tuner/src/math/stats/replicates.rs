//! The mean of one figure over runs that differ only in their seeds.

use super::significance::t_95;

/// How the runs are related.
#[derive(Clone, Copy)]
pub(crate) struct Replicates {
    /// Whether each has its own evidence, and no bias. Only then do their errors average out.
    pub(crate) are_independent: bool,
    /// Whether each measures something of its own, such as a set that it fitted.
    pub(crate) may_differ: bool,
}

impl Replicates {
    /// Each figure is a value, and the two ends of its 95% interval.
    pub(crate) fn mean(self, figures: &[[f64; 3]]) -> [f64; 3] {
        let runs = figures.len() as f64;
        let mean = figures.iter().map(|it| it[0]).sum::<f64>() / runs;
        let scatter = figures.iter().map(|it| (it[0] - mean).powi(2)).sum::<f64>() / (runs - 1.0);
        let between = match self.may_differ && figures.len() > 1 {
            true => t_95(runs - 1.0) * (scatter / runs).sqrt(),
            false => 0.0,
        };
        // A few runs may agree by chance, so their own intervals set a floor.
        let margin = |end: usize| {
            let margins = figures.iter().map(|it| (it[end] - it[0]).abs() / runs);
            let within = match self.are_independent {
                true => margins.map(|it| it * it).sum::<f64>().sqrt(),
                false => margins.sum(),
            };
            within.max(between)
        };
        [mean, mean - margin(1), mean + margin(2)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Stream;
    use crate::math::stats::Z_95;

    #[test]
    fn the_interval_holds_the_mean_however_the_runs_are_related() {
        let mut stream = Stream::new(1, "replicates", 0);
        for (runs, spread, are_independent) in
            [(2, 0.0, true), (5, 0.0, false), (2, 1.0, true), (3, 5.0, true), (8, 5.0, true)]
        {
            let replicates = Replicates { are_independent, may_differ: spread > 0.0 };
            let holds = |_: &usize| {
                let shared = stream.normal();
                let run = |_| {
                    let error = if are_independent { stream.normal() } else { shared };
                    let value = error + spread * stream.normal();
                    [value, value - Z_95, value + Z_95]
                };
                let [_, low, high] = replicates.mean(&(0..runs).map(run).collect::<Vec<_>>());
                low <= 0.0 && 0.0 <= high
            };
            let held = (0..4000).filter(holds).count();
            assert!((3760..3990).contains(&held), "{runs} runs, {spread}: {held}");
        }
    }
}
