use rayon::iter::{empty, once};

use super::*;
use crate::base::random::Stream;

const ROWS: usize = 20_000;
const SCALE: f64 = 0.005;
/// In the opening and in the ending. The third column is nearly the sum of the others, and does nothing.
const TRUTH: [[f64; 2]; 3] = [[40.0, 10.0], [-15.0, 30.0], [0.0, 0.0]];

/// Rows, and a regressor for each column of the truth.
fn simulated(seed: u64) -> (Vec<Observation>, [Regressor; 3]) {
    let mut stream = Stream::new(seed, "stepwise", 0);
    let mut regressors = [(); 3].map(|()| Regressor { columns: vec![[0, 1]], entries: Vec::new() });
    let row = |row: usize| {
        let [first, second, noise] = [(); 3].map(|()| stream.below(5) as f64 - 2.0);
        let (share, mut logit) = (stream.below(11) as f32 / 10.0, 0.0);
        for ((regressor, count), truth) in
            regressors.iter_mut().zip([first, second, first + second + noise]).zip(TRUTH)
        {
            let entry = Entry::new(row, 0, (SCALE * count) as f32);
            logit += regressor.effect(entry, &truth, share);
            regressor.entries.push(entry);
        }
        let label = f32::from((stream.below(10_000) as f64) < 1e4 / (1.0 + libm::exp(-logit)));
        Observation { label, ending_share: share, weight: 1.0, game: row as u32, offset: 0.0 }
    };
    ((0..ROWS).map(row).collect(), regressors)
}

fn empty_model() -> (Regression, [[Regressor; 3]; 2]) {
    let [(search, searched), (held_out, held)] = [1, 2].map(simulated);
    (Regression::new([search, held_out], &[]), [searched, held])
}

#[test]
fn a_promise_is_what_a_refit_then_gains() {
    let (mut regression, [searched, held]) = empty_model();
    let mut candidate = Candidate::new(&regression, searched[1].clone());
    regression.take([&searched[2], &held[2]], once(&mut candidate));
    let promise = candidate.promise(&regression);
    let afresh = Candidate::new(&regression, searched[1].clone()).promise(&regression);
    assert!((promise.gain / afresh.gain - 1.0).abs() < 1e-9);

    let trial = regression.try_out(&candidate, &promise, &held[1]);
    let before = [regression.search.loss / ROWS as f64, regression.held_out_loss()];
    regression.take([&searched[1], &held[1]], empty());
    assert!(((before[0] - regression.search.loss / ROWS as f64) / promise.gain - 1.0).abs() < 0.1);
    assert!(((before[1] - regression.held_out_loss()) / trial.gain.loss_change - 1.0).abs() < 0.1);
    assert!(trial.p_value < 1e-6 && trial.pooled_p_value < 1e-6);
}

#[test]
fn elimination_finds_the_idle_term_and_the_true_weights() {
    let (mut regression, [searched, held]) = empty_model();
    for at in [2, 0, 1] {
        regression.take([&searched[at], &held[at]], empty());
    }
    let mut elimination = Elimination::new(&regression, &[0.0; 6]);
    let losses = elimination.losses_without();
    assert!(10.0 * losses[0] < losses[1].min(losses[2]), "{losses:?}");
    elimination.remove(0);
    for (weight, truth) in elimination.weights().concat().into_iter().zip(TRUTH.concat()) {
        assert!((weight - truth).abs() < 12.0, "{weight} {truth}");
    }
}

#[test]
fn placebos_are_significant_no_more_often_than_they_should_be() {
    let (mut regression, [searched, held]) = empty_model();
    for at in [0, 1] {
        regression.take([&searched[at], &held[at]], empty());
    }
    let p_value = |seed: u64| {
        let [own, other] = [2 * seed, 2 * seed + 1].map(|seed| simulated(10 + seed).1[0].clone());
        let candidate = Candidate::new(&regression, own);
        regression.try_out(&candidate, &candidate.promise(&regression), &other).p_value
    };
    let passes = (0..200).filter(|&seed| p_value(seed) < 0.1).count();
    assert!((10..=30).contains(&passes), "{passes}");
}

#[test]
fn a_copy_of_a_known_term_is_not_new() {
    let (mut regression, [searched, held]) = empty_model();
    regression.take([&searched[0], &held[0]], empty());
    let [copy, other] = [0, 1].map(|at| Candidate::new(&regression, searched[at].clone()));
    assert!(!regression.is_new(&copy, &copy.promise(&regression).weights));
    assert!(regression.is_new(&other, &other.promise(&regression).weights));
}
