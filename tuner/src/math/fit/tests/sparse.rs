//! The sparse method, against the known truth, a placebo and the dense method.

use rayon::prelude::*;

use super::*;

const TABLES: usize = 6;
const CELLS: usize = 20;
const SCALE: f64 = 0.005;

/// Neighbouring cells are alike, and the last table is a placebo.
fn truth(at: usize) -> f64 {
    if at / CELLS == TABLES - 1 { 0.0 } else { 60.0 * (at as f64 / 3.0).sin() }
}

fn model_of_tables() -> Model {
    let weight = |at: usize| {
        let term = format!("table{}", at / CELLS);
        Weight { name: format!("{term}.{}", at % CELLS), term, start: 0.0, is_free: true }
    };
    let columns: Vec<[usize; 2]> = (0..TABLES * CELLS).map(|at| [at, at]).collect();
    Model::new((0..TABLES * CELLS).map(weight).collect(), &columns, &[], 100.0)
}

/// A game has three positions that are the same, and so are correlated. So are the tables: each mostly
/// shows the same cell as the one before, and with the same sign.
fn games(seed: u64) -> Dataset {
    let (mut stream, mut chunk) = (Stream::new(seed, "games", 0), Chunk::new(1.0));
    for _ in 0..6000 {
        let (mut features, mut cell, mut count) = (Vec::new(), 0, 0);
        for table in 0..TABLES {
            if table == 0 || stream.below(3) == 0 {
                (cell, count) = (stream.below(CELLS), 2 * stream.below(2) as i16 - 1);
            }
            features.push(Feature { column: (table * CELLS + cell) as u16, count });
        }
        let score: f64 =
            features.iter().map(|it| f64::from(it.count) * truth(it.column.into())).sum();
        let label = f32::from(stream.fraction() < sigmoid(SCALE * score));
        let row = Row { label, ending_share: 0.0, offset: 0.0, score: NO_SCORE, features: 0 };
        (0..3).for_each(|_| chunk.push(row, Features::of(&features)));
        chunk.end_game();
    }
    let mut data = Dataset::default();
    data.extend([chunk, Chunk::new(1.0)]);
    data
}

fn fitted(seed: u64, method: Method, prior: Option<f64>) -> Vec<Estimate> {
    let settings = Settings { method: Some(method), prior, scale: Some(SCALE), ..settings() };
    let found = fit(&model_of_tables(), games(seed), &[], &settings).unwrap();
    assert!(found.converged);
    found.weights
}

#[test]
fn simulated_intervals_cover_the_truth_and_pass_a_placebo() {
    for (prior, most) in [(Some(0.0), 0.975), (None, 1.0)] {
        let fits: Vec<_> =
            (0..24).into_par_iter().map(|seed| fitted(seed, Method::Sparse, prior)).collect();
        let coverage = |weights: std::ops::Range<usize>| {
            let covers = |fit: &Vec<Estimate>| {
                let holds = |&at: &usize| {
                    (fit[at].value - truth(at)).abs() <= Z_95 * fit[at].stderr.unwrap()
                };
                weights.clone().filter(holds).count()
            };
            fits.iter().map(covers).sum::<usize>() as f64 / (fits.len() * weights.len()) as f64
        };
        let first_placebo = (TABLES - 1) * CELLS;
        for share in [coverage(0..first_placebo), coverage(first_placebo..TABLES * CELLS)] {
            assert!((0.93..=most).contains(&share), "{prior:?}: {share}");
        }
    }
}

#[test]
fn both_methods_find_the_same_weights_and_nearly_the_same_errors() {
    for (prior, slack) in [(Some(0.0), 0.1), (None, 0.3)] {
        let [dense, sparse] = [Method::Dense, Method::Sparse].map(|it| fitted(1, it, prior));
        let mut sum = 0.0;
        for (exact, simulated) in dense.iter().zip(&sparse) {
            let stderr = exact.stderr.unwrap();
            let ratio = simulated.stderr.unwrap() / stderr;
            assert!(
                (simulated.value - exact.value).abs() < slack * stderr,
                "{exact:?} {simulated:?}"
            );
            assert!((0.7..1.35).contains(&ratio), "{exact:?} {simulated:?}");
            sum += ratio;
        }
        assert!((0.98..1.07).contains(&(sum / dense.len() as f64)), "{sum}");
    }
}

#[test]
fn the_sparse_method_keeps_to_constraints_and_names_what_it_cannot_tell() {
    let constraints = Constraints {
        bounds: vec![(2, [0.0, 400.0])],
        ties: vec![vec![3, 4]],
        ..Constraints::default()
    };
    let model = model(START, true);
    let [dense, sparse] = [Method::Dense, Method::Sparse].map(|method| {
        let settings =
            Settings { method: Some(method), constraints: constraints.clone(), ..settings() };
        fit(&model, data(&model, 1, 4000, 3), &[], &settings).unwrap().weights
    });
    assert_eq!((sparse[2].status, sparse[7].status), (Status::Bounded, Status::Inseparable));
    for (exact, found) in dense.iter().zip(&sparse) {
        assert_eq!(exact.status, found.status, "{}", exact.name);
        assert!((exact.value - found.value).abs() < 1.0, "{exact:?} {found:?}");
    }
}
