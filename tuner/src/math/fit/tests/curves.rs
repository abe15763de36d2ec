//! Fits through curves, from a start of all zeros, against the known truth and against a placebo.

use counterweight::chess::Color;
use rayon::prelude::*;

use super::*;

const SCALE: f64 = 0.006;
/// Of the one weight outside the curve, whose counts are real.
const LINEAR: [f64; 2] = [40.0, 70.0];

/// A king's safety, as some engine has it.
struct Safety {
    formulas: [Formula; 2],
    /// The same curves, written apart from the fit's code.
    truths: [fn(f64) -> f64; 2],
    /// Each weight's one or two values. The first counts once for each side that is attacked.
    arguments: Vec<Vec<f64>>,
    /// One of them counts for each side. The first is fixed.
    multipliers: Vec<f64>,
}

fn times(a: Formula, b: Formula) -> Formula {
    Formula::binary(Operator::Multiply, a, b)
}

fn over(formula: Formula, divisor: f64) -> Formula {
    times(formula, Formula::Number(1.0 / divisor))
}

fn square_and_line() -> Safety {
    let positive = || Formula::binary(Operator::Max, Formula::Number(0.0), Formula::X);
    Safety {
        formulas: [over(times(Formula::X, positive()), -720.0), over(positive(), -20.0)],
        truths: [|x| -x * x.max(0.0) / 720.0, |x| -x.max(0.0) / 20.0],
        arguments: vec![
            vec![80.0, 300.0],
            vec![110.0, 900.0],
            vec![60.0, 500.0],
            vec![-90.0, -400.0],
        ],
        multipliers: Vec::new(),
    }
}

fn threshold() -> Safety {
    let past = |it| times(Formula::binary(Operator::Above, Formula::X, Formula::Number(100.0)), it);
    Safety {
        formulas: [
            over(past(times(Formula::X, Formula::X)), -4096.0),
            over(past(Formula::X), -16.0),
        ],
        truths: [
            |x| if x > 100.0 { -x * x / 4096.0 } else { 0.0 },
            |x| if x > 100.0 { -x / 16.0 } else { 0.0 },
        ],
        arguments: vec![vec![130.0], vec![420.0], vec![180.0], vec![-250.0]],
        multipliers: Vec::new(),
    }
}

fn product() -> Safety {
    Safety {
        formulas: [over(Formula::X, -128.0), Formula::Number(0.0)],
        truths: [|x| -x / 128.0, |_| 0.0],
        arguments: vec![vec![-30.0], vec![90.0], vec![60.0], vec![40.0]],
        multipliers: vec![128.0, 60.0, 100.0],
    }
}

fn table() -> Safety {
    let entry = |at: i32| f64::from((at - 2).clamp(0, 20).pow(2));
    let formula = Formula::Table(Box::new(Formula::X), (0..30).map(entry).collect());
    Safety {
        formulas: [formula.clone(), formula],
        truths: [|x| (x - 2.0).clamp(0.0, 20.0).powi(2); 2],
        arguments: vec![vec![3.0], vec![5.0], vec![2.0], vec![-2.0]],
        multipliers: Vec::new(),
    }
}

impl Safety {
    fn members(&self) -> impl Iterator<Item = (Part, &[f64])> {
        let arguments = self.arguments.iter().map(|it| (Part::Argument, &it[..]));
        arguments.chain(self.multipliers.chunks(1).map(|it| (Part::Multiplier, it)))
    }

    /// The model, and the truth of each of its free weights.
    fn model(&self) -> (Model, Vec<f64>) {
        let weight = |term: String, start: Option<f64>| Weight {
            name: term.clone(),
            term,
            start: start.unwrap_or(0.0),
            is_free: start.is_none(),
        };
        let (mut weights, mut truth) = (vec![weight("linear".into(), None); 2], LINEAR.to_vec());
        let (mut columns, mut inputs) = (vec![[0, 1]], vec![None]);
        for (at, (part, values)) in self.members().enumerate() {
            let fixed = (at == self.arguments.len()).then_some(values[0]);
            columns.extend([[weights.len(), weights.len() + values.len() - 1]; 2]);
            inputs.extend(Color::ALL.map(|side| Some(Input { curve: 0, side, part })));
            weights.extend(values.iter().map(|_| weight(format!("safety{at}"), fixed)));
            truth.extend(values.iter().filter(|_| fixed.is_none()));
        }
        let has_multipliers = !self.multipliers.is_empty();
        let list = vec![Curve { formulas: self.formulas.clone(), has_multipliers }];
        (Model::with_curves(weights, &columns, &[], &Curves { list, inputs }, 100.0), truth)
    }

    /// Positions of a game each, whose results are drawn from their true scores.
    fn positions(&self, seed: u64, count: usize) -> Chunk {
        let (mut stream, mut chunk) = (Stream::new(seed, "safety", 0), Chunk::new(1.0));
        for _ in 0..count {
            let linear = (4.0 * stream.fraction() - 2.0) as f32;
            let mut real = vec![RealFeature { column: 0, count: linear }];
            let mut scores = LINEAR.map(|weight| weight * f64::from(linear));
            for (side, sign) in [(0, 1.0), (1, -1.0)] {
                if stream.below(3) == 0 {
                    continue;
                }
                let chosen = self.arguments.len() + stream.below(self.multipliers.len().max(1));
                let mut sums = [[0.0; 2], [f64::from(self.multipliers.is_empty()); 2]];
                for (at, (part, values)) in self.members().enumerate() {
                    let count = match part {
                        Part::Argument if at > 0 => stream.below(3) as f32,
                        _ => f32::from(at == 0 || at == chosen),
                    };
                    real.push(RealFeature { column: 1 + 2 * at as u16 + side, count });
                    for (phase, sum) in sums[part as usize].iter_mut().enumerate() {
                        *sum += f64::from(count) * values[phase % values.len()];
                    }
                }
                for (phase, score) in scores.iter_mut().enumerate() {
                    *score += sign * sums[1][phase] * self.truths[phase](sums[0][phase]);
                }
            }
            real.retain(|feature| feature.count != 0.0);
            real.sort_by_key(|feature| feature.column);
            let (phase, ending_scale) = (stream.fraction(), [1.0, 1.0, 0.4][stream.below(3)]);
            let score = (1.0 - phase) * scores[0] + phase * f64::from(ending_scale) * scores[1];
            let label = f32::from(stream.fraction() < sigmoid(SCALE * score));
            let row = Row {
                label,
                ending_share: phase as f32,
                offset: 0.0,
                score: NO_SCORE,
                features: 0,
            };
            chunk.push(row, Features { whole: &[], real: &real, ending_scale });
            chunk.end_game();
        }
        chunk
    }

    fn fit(&self, model: &Model, seed: u64, positions: usize, prior: Option<f64>) -> Fit {
        let mut data = Dataset::default();
        data.extend([self.positions(seed, positions), Chunk::new(1.0)]);
        let found = fit(model, data, &[], &Settings { scale: Some(SCALE), prior, ..settings() });
        found.ok().filter(|it| it.converged).expect("the fit converges")
    }

    /// Over some seeds: the miss and the standard error of each weight in the curve that has one.
    fn misses(&self, seeds: u64, positions: usize, prior: Option<f64>) -> Vec<(f64, f64)> {
        let (model, truth) = self.model();
        let of_seed = |seed| {
            let pairs = self.fit(&model, seed, positions, prior).weights.into_iter().zip(&truth);
            pairs.skip(LINEAR.len()).filter_map(|(it, truth)| Some((it.value - truth, it.stderr?)))
        };
        (0..seeds).into_par_iter().flat_map_iter(of_seed).collect()
    }
}

fn outside_their_intervals(misses: &[(f64, f64)]) -> f64 {
    misses.iter().filter(|(miss, stderr)| miss.abs() > Z_95 * stderr).count() as f64
}

#[test]
fn intervals_through_a_curve_cover_the_truth_and_are_not_much_too_wide() {
    for (at, safety) in [square_and_line(), threshold(), product(), table()].iter().enumerate() {
        for prior in [None, Some(0.0)] {
            let misses = safety.misses(60, 8000, prior);
            assert_eq!(misses.len(), 60 * (safety.model().1.len() - LINEAR.len()));
            let squares = misses.iter().map(|(miss, stderr)| (miss / stderr).powi(2));
            let (share, z) = (
                1.0 - outside_their_intervals(&misses) / misses.len() as f64,
                (squares.sum::<f64>() / misses.len() as f64).sqrt(),
            );
            assert!(share >= 0.93 && z > 0.65, "curve {at}, {prior:?}: {share} {z}");
        }
    }
}

#[test]
fn a_curve_that_does_nothing_is_seldom_significant() {
    let lone_square = Safety { arguments: vec![vec![0.0]], ..square_and_line() };
    let plain_product = Safety { multipliers: vec![128.0], ..product() };
    let all = [lone_square, square_and_line(), threshold(), plain_product, table()];
    for (at, mut safety) in all.into_iter().enumerate() {
        safety.arguments.iter_mut().flatten().for_each(|weight| *weight = 0.0);
        for prior in [None, Some(0.0)] {
            let weights = safety.arguments.concat().len();
            let misses = safety.misses((240 / weights) as u64, 2000, prior);
            let share = outside_their_intervals(&misses) / 240.0;
            assert!(share <= 0.07, "curve {at}, {prior:?}: {share}");
        }
    }
}

#[test]
fn a_product_with_nothing_fixed_is_fitted_but_inseparable() {
    let (safety, (mut model, _)) = (product(), product().model());
    for weight in &mut model.weights {
        (weight.start, weight.is_free) = (0.0, true);
    }
    for prior in [None, Some(0.0)] {
        let found = safety.fit(&model, 1, 30_000, prior);
        let [argument, multiplier] = [3, 6].map(|at| &found.weights[at]);
        assert!(
            (argument.value * multiplier.value / (90.0 * 128.0) - 1.0).abs() < 0.2,
            "{found:?}"
        );
        assert_eq!([argument.status, multiplier.status], [Status::Inseparable; 2]);
    }
}

#[test]
fn a_weight_is_unseen_where_its_curve_is_flat_or_the_sides_cancel() {
    for (formula, unseen) in [(Formula::Number(0.0), 4), (Formula::X, 1)] {
        let (mut model, _) = threshold().model();
        model.curves.list[0].formulas = [formula.clone(), formula];
        let (mut data, mut chunk) = (Dataset::default(), Chunk::new(1.0));
        for (row, features) in threshold().positions(1, 2000).open().positions() {
            if features.real.iter().filter(|it| [1, 2].contains(&it.column)).count() == 2 {
                chunk.push(*row, features);
            }
        }
        data.extend([chunk, Chunk::new(1.0)]);
        let found = fit(&model, data, &[], &settings()).unwrap().weights;
        let is_unseen = |it: &&Estimate| it.status == Status::Unseen && it.value.abs() < 0.1;
        assert!(found[..2].iter().all(|it| it.status == Status::Fitted), "{found:?}");
        assert_eq!(found.iter().filter(is_unseen).count(), unseen, "{found:?}");
    }
}
