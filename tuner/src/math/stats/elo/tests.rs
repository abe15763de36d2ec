use rayon::prelude::*;

use super::*;
use crate::base::random::Stream;
use crate::math::stats::{Z_95, score_at};

fn estimate(pairs: [u64; 5]) -> Estimate {
    Results { pairs, ..Results::default() }.estimate()
}

fn scores(estimate: &Estimate) -> [f64; 2] {
    [estimate.elo_low.map_or(0.0, score_at), estimate.elo_high.map_or(1.0, score_at)]
}

/// Every way to share `pairs` among these `outcomes`.
fn every_result(pairs: u64, outcomes: &[usize]) -> Vec<[u64; 5]> {
    let [first, rest @ ..] = outcomes else { return vec![[0; 5]] };
    let with = |count: u64| {
        every_result(pairs - count, rest).into_iter().map(move |mut result| {
            result[*first] = count;
            result
        })
    };
    (if rest.is_empty() { pairs } else { 0 }..=pairs).flat_map(with).collect()
}

/// The lowest exact coverage over true distributions on these `outcomes`, many of them lopsided.
fn worst_coverage(pairs: u64, outcomes: &[usize], truths: u64) -> f64 {
    let log_factorial = |count: u64| libm::lgamma(count as f64 + 1.0);
    let describe = |result: [u64; 5]| {
        let ways = log_factorial(pairs) - result.map(log_factorial).iter().sum::<f64>();
        (result, ways, scores(&estimate(result)))
    };
    let results: Vec<_> = every_result(pairs, outcomes).into_par_iter().map(describe).collect();
    let coverage = |seed: u64| {
        let (mut stream, mut chances) = (Stream::new(seed, "truth", pairs), [0.0; 5]);
        let power = 1 + stream.below(5) as i32;
        outcomes.iter().for_each(|&at| chances[at] = stream.fraction().powi(power));
        let total: f64 = chances.iter().sum();
        let score: f64 = (0..5).map(|at| chances[at] / total * at as f64 / 4.0).sum();
        let logs = chances.map(|chance| (chance / total).ln());
        let covering = results.iter().filter(|(.., [low, high])| (*low..=*high).contains(&score));
        let chance = |(result, ways, _): &([u64; 5], f64, _)| {
            (ways + outcomes.iter().map(|&at| result[at] as f64 * logs[at]).sum::<f64>()).exp()
        };
        covering.map(chance).sum::<f64>()
    };
    (0..truths).into_par_iter().map(coverage).reduce(|| 1.0, f64::min)
}

#[test]
fn intervals_cover_at_least_93_times_in_100_by_exact_enumeration() {
    let all_five = (1..=16).map(|pairs| (pairs, &[0, 1, 2, 3, 4][..]));
    let threes = [[0, 2, 4], [1, 2, 3], [2, 3, 4], [0, 3, 4]];
    let of_three = threes.iter().flat_map(|it| [25, 50, 100].map(|pairs| (pairs, &it[..])));
    let twos = [[0, 4], [0, 3], [0, 2], [1, 2], [3, 4]];
    let sizes = || (1..=60).chain([80, 100, 150, 200, 300, 500, 1000]);
    let of_two = twos.iter().flat_map(|it| sizes().map(|pairs| (pairs, &it[..])));
    for (pairs, outcomes) in all_five.chain(of_three).chain(of_two) {
        let worst = worst_coverage(pairs, outcomes, 500);
        assert!(worst >= 0.93, "{worst} with {pairs} pairs of {outcomes:?}");
    }
}

#[test]
fn a_better_result_never_lowers_an_end_or_the_los() {
    let small = (1..=9).flat_map(|pairs| every_result(pairs, &[0, 1, 2, 3, 4]));
    let large = [[480, 19, 0, 1, 0], [0, 0, 500, 0, 0], [0, 0, 0, 1, 499], [9, 90, 300, 90, 11]];
    for result in small.chain(large) {
        let before = estimate(result);
        for at in (0..4).filter(|&at| result[at] > 0) {
            let mut better = result;
            (better[at], better[at + 1]) = (better[at] - 1, better[at + 1] + 1);
            let after = estimate(better);
            assert!(scores(&after)[0] > scores(&before)[0], "{result:?} {at}");
            assert!(scores(&after)[1] > scores(&before)[1], "{result:?} {at}");
            assert!(after.los >= before.los, "{result:?} {at}");
        }
    }
}

#[test]
fn the_los_is_beyond_97_and_a_half_just_when_the_interval_excludes_0() {
    for result in (1..=12).flat_map(|pairs| every_result(pairs, &[0, 1, 2, 3, 4])) {
        let found = estimate(result);
        assert_eq!(found.sign().is_some(), found.p_value() < 0.05, "{result:?}");
    }
}

#[test]
fn long_matches_agree_with_the_normal_approximation() {
    for pairs in [
        [25, 110, 230, 110, 25],
        [5, 40, 150, 200, 105],
        [1, 60, 370, 68, 1],
        [0, 20, 460, 20, 0],
        [2, 10, 60, 130, 298],
        [500_000, 12_000_000, 25_000_000, 12_000_100, 500_000],
    ] {
        let (results, found) = (Results { pairs, ..Results::default() }, estimate(pairs));
        let score = results.points() / results.games();
        let stderr = results.sum_of_squared_residuals(score).sqrt() / results.games();
        let [low, high] = [-Z_95, Z_95].map(|z| elo_of(score + z * stderr).unwrap());
        for (end, expected) in [(found.elo_low, low), (found.elo_high, high)] {
            assert!((end.unwrap() - expected).abs() < 0.03 * (high - low), "{found:?}");
        }
        assert!((found.los.unwrap() - normal_cdf((score - 0.5) / stderr)).abs() < 0.01);
    }
}

#[test]
fn a_small_match_has_the_figures_worked_out_by_hand() {
    // The mean is 0.6 and the variance 0.04.
    let found = estimate([0, 20, 20, 60, 0]);
    assert!(
        (found.elo.unwrap() - 70.44).abs() < 0.01 && (found.nelo.unwrap() - 122.84).abs() < 0.01
    );
    // Six won pairs, at the largest stake: 12 ln(1 + 0.47 (1 / score - 1)) = 1.5 × 1.96².
    let lowest = 1.0 / (1.0 + (1.5 * Z_95 * Z_95 / 12.0).exp_m1() / 0.47);
    assert!((scores(&estimate([0, 0, 0, 0, 6]))[0] - lowest).abs() < 1e-9);
}

#[test]
fn extreme_results_get_a_bound_and_a_sentence() {
    let perfect = estimate([0, 0, 0, 0, 50]);
    assert!(perfect.elo.is_none() && perfect.elo_high.is_none() && perfect.elo_low > Some(400.0));
    let level = estimate([0, 0, 50, 0, 0]);
    assert!(level.elo == Some(0.0) && level.elo_low < Some(-10.0) && level.elo_high > Some(10.0));
    for found in [perfect, level, estimate([0; 5]), estimate([u32::MAX.into(), 0, 0, 0, 0])] {
        assert!(found.note.is_some());
        let figures = [found.elo, found.elo_low, found.elo_high, found.nelo, found.los];
        assert!(figures.into_iter().flatten().all(f64::is_finite), "{found:?}");
    }
}
