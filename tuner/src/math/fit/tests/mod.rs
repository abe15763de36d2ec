//! Fits of data that was drawn from known weights.

mod claims;
mod curves;
mod sparse;

use counterweight::eval::Feature;

use super::loss::sigmoid;
use super::objective::Objective;
use super::parameters::Parameters;
use super::*;
use crate::base::random::Stream;
use crate::math::matrix::dot;
use crate::math::stats::Z_95;

/// Columns 0 to 2 are material, and the knight stands in one of the four cells of a table.
const NAMES: [&str; 10] = [
    "material.pawn",
    "material.knight",
    "material.rook",
    "knight.place.0",
    "knight.place.1",
    "knight.place.2",
    "knight.place.3",
    "other.often",
    "other.twin",
    "other.rare",
];
const TRUTH: [f64; 10] = [100.0, 320.0, 480.0, -30.0, -10.0, 10.0, 30.0, 25.0, 0.0, 0.0];
const START: [f64; 10] = [100.0, 300.0, 500.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 7.0];

fn model(starts: [f64; 10], twin_is_free: bool) -> Model {
    let weight = |(name, start): (&str, f64)| Weight {
        name: name.into(),
        term: name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.').into(),
        start,
        is_free: twin_is_free || name != "other.twin",
    };
    let columns: Vec<[usize; 2]> = (0..10).map(|at| [at, at]).collect();
    Model::new(NAMES.into_iter().zip(starts).map(weight).collect(), &columns, &[], 100.0)
}

/// What the games' positions come with.
#[derive(Clone, Copy)]
struct Source {
    /// The weights by which the player scored them.
    beliefs: Option<[f64; 10]>,
    has_ids: bool,
}

fn data(model: &Model, seed: u64, games: usize, rare_games: usize) -> Dataset {
    data_from(Source { beliefs: None, has_ids: true }, model, seed, games, rare_games)
}

/// Games of eight positions that share their features and result, so that they are no more
/// evidence than one. The first `rare_games` show `other.rare`, and White wins them.
fn data_from(source: Source, model: &Model, seed: u64, games: usize, rare_games: usize) -> Dataset {
    let (mut stream, mut data) = (Stream::new(seed, "games", 0), Dataset::default());
    let (mut chunks, mut kept) = ([Chunk::new(1.0), Chunk::new(1.0)], Vec::new());
    for game in 0..games {
        let mut counts = [0_i16; 10];
        (counts[0], counts[2], counts[7]) =
            [5, 3, 7].map(|span| stream.below(span) as i16 - span as i16 / 2).into();
        for sign in [1, -1] {
            let knights = sign * stream.below(2) as i16;
            counts[1] += knights;
            counts[3 + stream.below(4)] += knights;
        }
        (counts[8], counts[9]) = (counts[7], i16::from(game < rare_games));
        let score_by = |weights: [f64; 10]| dot(&counts.map(f64::from), &weights);
        let label =
            f32::from(stream.fraction() < sigmoid(0.005 * score_by(TRUTH)) || game < rare_games);
        let score = source.beliefs.map_or(NO_SCORE, |beliefs| score_by(beliefs) as i16);
        let all: Vec<Feature> = (0..)
            .zip(counts)
            .filter(|it| it.1 != 0)
            .map(|(column, count)| Feature { column, count })
            .collect();
        let offset = model.narrow(&all, Taper::unscaled(0.0), &mut kept) as f32;
        let chunk = &mut chunks[usize::from(game % 10 == 9)];
        let row =
            Row { label, ending_share: (game % 24) as f32 / 24.0, offset, score, features: 0 };
        (0..8).for_each(|_| chunk.push(row, Features::of(&kept)));
        if source.has_ids {
            chunk.end_game();
        }
        if game % 500 == 499 {
            data.extend(std::mem::replace(&mut chunks, [Chunk::new(1.0), Chunk::new(1.0)]));
        }
    }
    data
}

fn settings() -> Settings {
    let constraints = Constraints::default();
    Settings {
        is_any_size: false,
        label: None,
        recipe: Recipe::of(counterweight::Edition::NEWEST),
        method: None,
        mix: None,
        loss: Loss::Squared,
        prior: None,
        scale: None,
        omitted: Vec::new(),
        most_passes: 300,
        constraints,
    }
}

fn run(starts: [f64; 10], settings: &Settings) -> Fit {
    let model = model(starts, false);
    fit(&model, data(&model, 1, 4000, 0), &[], settings).unwrap()
}

fn values(fit: &Fit) -> Vec<f64> {
    fit.weights.iter().map(|weight| weight.value).collect()
}

#[test]
fn intervals_cover_the_truth_about_95_times_in_100() {
    let model = model(START, false);
    for (loss, prior) in
        [(Loss::Squared, None), (Loss::Squared, Some(0.0)), (Loss::CrossEntropy, None)]
    {
        let mut covered = 0;
        for seed in 0..100 {
            let found = fit(
                &model,
                data(&model, seed, 2000, 0),
                &[],
                &Settings { loss, prior, ..settings() },
            )
            .unwrap();
            assert!(found.converged);
            let covers = |&at: &usize| {
                (found.weights[at].value - TRUTH[at]).abs()
                    <= Z_95 * found.weights[at].stderr.unwrap()
            };
            covered += (1..8).filter(covers).count();
        }
        let share = covered as f64 / 700.0;
        // A prior that is right makes the intervals err on the wide side.
        let most = if prior.is_some() { 0.975 } else { 0.995 };
        assert!((0.925..most).contains(&share), "{loss:?} {prior:?}: {share}");
    }
}

#[test]
fn starts_that_score_alike_give_one_answer() {
    let mut disguised = START.map(|start| 2.0 * start);
    disguised[1] -= 50.0;
    disguised[3..7].iter_mut().for_each(|cell| *cell += 50.0);
    let [plain, other] = [START, disguised].map(|starts| values(&run(starts, &settings())));
    assert_eq!(plain[0], 100.0);
    assert!(plain[..8].iter().zip(&other).all(|(a, b)| (a - b).abs() < 0.1), "{plain:?} {other:?}");
}

#[test]
fn starting_from_nothing_finds_the_same_weights() {
    let free = Settings { prior: Some(0.0), ..settings() };
    let [usual, bare] = [START, [0.0; 10]].map(|starts| values(&run(starts, &free)));
    assert!(usual[..8].iter().zip(&bare).all(|(a, b)| (a - b).abs() < 2.0), "{usual:?} {bare:?}");
}

#[test]
fn thin_unseen_and_inseparable_weights_are_named() {
    let model = model(START, true);
    for (rare_games, status) in [(0, Status::Unseen), (3, Status::Thin)] {
        let found = fit(&model, data(&model, 1, 4000, rare_games), &[], &settings()).unwrap();
        let statuses: Vec<Status> = found.weights.iter().map(|weight| weight.status).collect();
        assert_eq!(statuses[..2], [Status::Unit, Status::Fitted]);
        assert_eq!(
            statuses[6..],
            [Status::Fitted, Status::Inseparable, Status::Inseparable, status]
        );
        let rare = &found.weights[9];
        assert!(rare.games == rare_games as u64 && (rare.value - 7.0).abs() < 30.0, "{rare:?}");
    }
}

#[test]
fn bounds_ties_and_monotony_hold_exactly() {
    let constraints = Constraints {
        bounds: vec![(2, [0.0, 400.0]), (7, [0.0, 90.0])],
        ties: vec![vec![3, 4]],
        rising: vec![vec![6, 5]],
        ..Constraints::default()
    };
    let found = run(START, &Settings { constraints, prior: Some(0.0), ..settings() });
    let values = values(&found);
    assert!(found.converged && found.weights[2].status == Status::Bounded, "{found:?}");
    assert!(values[2] == 400.0 && values[3] == values[4] && values[6] <= values[5], "{values:?}");
    assert!(values[5] > values[4] + 10.0 && (values[7] - 22.0).abs() < 8.0, "{values:?}");
}

#[test]
fn smoothing_straightens_a_table() {
    let smooth = vec![([3, 4, 5], 1e7), ([4, 5, 6], 1e7)];
    let values = values(&run(
        START,
        &Settings { constraints: Constraints { smooth, ..Constraints::default() }, ..settings() },
    ));
    assert!(
        (values[3] + values[5] - 2.0 * values[4]).abs() < 0.1 && values[6] > values[3] + 20.0,
        "{values:?}"
    );
}

#[test]
fn a_fit_that_is_cut_short_says_so() {
    assert!(!run([0.0; 10], &Settings { most_passes: 2, ..settings() }).converged);
}

#[test]
fn the_gradient_through_danger_and_scale_is_the_finite_difference() {
    use counterweight::eval::Role;
    let roles =
        [Role::Worth, Role::WhiteDanger, Role::BlackDanger, Role::WhiteScale, Role::BlackScale];
    let starts = [200.0, 260.0, 60.0, -20.0, -90.0, -30.0];
    let weight = |start| Weight { name: "a.b".into(), term: "a.b".into(), start, is_free: true };
    let model = Model::new(
        starts.map(weight).into(),
        &[[0, 1], [2, 3], [2, 3], [4, 5], [4, 5]],
        &roles,
        256.0,
    );
    let (mut stream, mut chunk) = (Stream::new(1, "test", 0), Chunk::new(1.0));
    for _ in 0..500 {
        let counts = (0..5).map(|column| Feature {
            column,
            count: stream.below(5) as i16 - if column == 0 { 2 } else { 0 },
        });
        let features: Vec<Feature> = counts.filter(|feature| feature.count != 0).collect();
        let [label, ending_share] = [(); 2].map(|()| stream.fraction() as f32);
        chunk.push(
            Row { label, ending_share, offset: 7.0, score: 0, features: 0 },
            Features::of(&features),
        );
    }
    let parameters = Parameters::new(&model, &starts, &[], 0.002, true);
    let objective = Objective {
        model: &model,
        parameters: &parameters,
        loss: Loss::Squared,
        chunks: &[chunk],
        longest_strides: &[],
        method: Method::Dense,
    };
    for (at, slope) in
        objective.loss_and_gradient(&parameters.start).gradient.into_iter().enumerate()
    {
        let loss = |step: f64| {
            let mut point = parameters.start.clone();
            point[at] += step;
            objective.loss_and_gradient(&point).loss
        };
        let difference = (loss(1e-4) - loss(-1e-4)) / 2e-4;
        assert!(
            slope != 0.0 && (difference / slope - 1.0).abs() < 1e-4,
            "{at}: {difference} {slope}"
        );
    }
}
