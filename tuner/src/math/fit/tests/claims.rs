//! What a fit claims, against the known truth and against a placebo.

use rayon::prelude::*;

use counterweight::Edition;

use super::*;

/// The knight and the rook are swapped.
const BELIEFS: [f64; 10] = [100.0, 480.0, 320.0, -30.0, -10.0, 10.0, 30.0, 25.0, 0.0, 0.0];
const BELIEVER: Source = Source { beliefs: Some(BELIEFS), has_ids: true };

fn fits(source: Source, starts: [f64; 10], settings: &Settings) -> Vec<Fit> {
    let model = model(starts, false);
    let of_seed = |seed| fit(&model, data_from(source, &model, seed, 2000, 0), &[], settings);
    (0..100).into_par_iter().map(|seed| of_seed(seed).unwrap()).collect()
}

/// The share of the intervals of these `weights` that hold the truth.
fn coverage(fits: &[Fit], weights: std::ops::Range<usize>) -> f64 {
    let covers = |(fit, at): &(&Fit, usize)| {
        (fit.weights[*at].value - TRUTH[*at]).abs() <= Z_95 * fit.weights[*at].stderr.unwrap()
    };
    let all: Vec<_> =
        fits.iter().flat_map(|fit| weights.clone().map(move |at| (fit, at))).collect();
    all.iter().copied().filter(covers).count() as f64 / all.len() as f64
}

#[test]
fn intervals_cover_whatever_the_player_believed() {
    for label in [Label::TdResult, Label::Td, Label::Blend, Label::Result] {
        for recipe in [Edition::NEWEST, Edition::FIRST].map(Recipe::of) {
            let found =
                fits(BELIEVER, BELIEFS, &Settings { label: Some(label), recipe, ..settings() });
            let [pieces, rest] = [1..3, 3..8].map(|weights| coverage(&found, weights));
            assert!(pieces >= 0.93 && rest >= 0.93, "{label:?}: {pieces} {rest}");
            let holds = |fit: &&Fit| {
                fit.piece_values[1].low <= Some(4.8) && fit.piece_values[1].high >= Some(4.8)
            };
            assert!(found.iter().filter(holds).count() >= 90, "{label:?}");
        }
    }
}

#[test]
fn the_default_follows_the_results_only_where_they_contradict_the_scores() {
    let error = |fits: &[Fit], weights: &[usize]| {
        let misses = |fit: &Fit| {
            weights.iter().map(|&at| (fit.weights[at].value - TRUTH[at]).abs()).sum::<f64>()
        };
        fits.iter().map(misses).sum::<f64>()
    };
    let with = |label| {
        fits(BELIEVER, BELIEFS, &Settings { label, mix: Some(0.5), prior: Some(0.0), ..settings() })
    };
    let [default, td, result] = [None, Some(Label::Td), Some(Label::Result)].map(with);
    assert!(default.iter().filter(|fit| fit.weights[2].value > fit.weights[1].value).count() >= 95);
    assert!(error(&default, &[1, 2]) < 0.6 * error(&td, &[1, 2]));
    assert!(error(&default, &[3, 4, 5, 6]) < 0.9 * error(&result, &[3, 4, 5, 6]));
}

#[test]
fn intervals_cover_without_game_ids() {
    let found = fits(Source { beliefs: None, has_ids: false }, START, &settings());
    let effect = found.iter().map(|fit| fit.design_effect.unwrap()).sum::<f64>() / 100.0;
    assert!((7.0..9.0).contains(&effect) && coverage(&found, 1..8) >= 0.93, "{effect}");
}

#[test]
fn inseparable_weights_keep_their_split_under_any_prior() {
    let mut starts = START;
    (starts[7], starts[8]) = (-70.0, 40.0);
    let model = model(starts, true);
    for prior in [None, Some(0.0), Some(0.001), Some(50.0)] {
        for source in [BELIEVER, Source { beliefs: None, has_ids: false }] {
            let data = data_from(source, &model, 1, 4000, 0);
            let values =
                values(&fit(&model, data, &[], &Settings { prior, ..settings() }).unwrap());
            assert!((values[8] - values[7] - 110.0).abs() < 0.1, "{prior:?}: {values:?}");
            assert!((values[7] + values[8] - 25.0).abs() < 12.0, "{prior:?}: {values:?}");
        }
    }
}

/// Forty terms that start at the truth, and then this many that start at 0 and are worth 40.
fn old_and_new(new: usize) -> Fit {
    let truth = |at: usize| if at < 40 { 10.0 + at as f64 } else { 40.0 };
    let weight = |at: usize| {
        let (name, start) = (format!("term{at}"), if at < 40 { truth(at) } else { 0.0 });
        Weight { term: name.clone(), name, start, is_free: true }
    };
    let columns: Vec<[usize; 2]> = (0..40 + new).map(|at| [at, at]).collect();
    let model = Model::new((0..40 + new).map(weight).collect(), &columns, &[], 100.0);
    let (mut stream, mut chunk) = (Stream::new(1, "test", 0), Chunk::new(1.0));
    for _ in 0..10_000 {
        let counts = (0..40 + new as u16)
            .map(|column| Feature { column, count: stream.below(3) as i16 - 1 });
        let features: Vec<Feature> = counts.filter(|feature| feature.count != 0).collect();
        let score: f64 =
            features.iter().map(|it| f64::from(it.count) * truth(it.column.into())).sum();
        let label = f32::from(stream.fraction() < sigmoid(0.005 * score));
        chunk.push(
            Row { label, ending_share: 0.0, offset: 0.0, score: NO_SCORE, features: 0 },
            Features::of(&features),
        );
    }
    let mut data = Dataset::default();
    data.extend([chunk, Chunk::new(1.0)]);
    fit(&model, data, &[], &Settings { scale: Some(0.005), ..settings() }).unwrap()
}

#[test]
fn new_terms_move_freely_while_well_tuned_ones_stay() {
    let found = old_and_new(24);
    let mean_change = |weights: &[Estimate]| {
        weights.iter().map(|it| (it.value - it.before).abs()).sum::<f64>() / weights.len() as f64
    };
    // Without a prior, each would move by about 5.
    assert!(mean_change(&found.weights[..40]) < 2.0, "{}", mean_change(&found.weights[..40]));
    assert!((mean_change(&found.weights[40..]) - 40.0).abs() < 4.0);
    assert!(found.prior > 50.0, "{}", found.prior);
}

#[test]
fn an_omission_finds_a_true_term_and_not_a_believed_one() {
    let omitted = vec![("pieces".into(), vec![1]), ("placebo".into(), vec![9])];
    let mut beliefs = TRUTH;
    beliefs[9] = 150.0;
    let model = model(beliefs, false);
    let claims = |seed: u64| {
        let mut data =
            data_from(Source { beliefs: Some(beliefs), has_ids: true }, &model, seed, 3000, 0);
        let mut stream = Stream::new(seed, "placebo", 0);
        for chunk in data.training.iter_mut().chain(&mut data.held_out) {
            *chunk = with_placebo(chunk, &mut stream);
        }
        let found =
            fit(&model, data, &[], &Settings { omitted: omitted.clone(), ..settings() }).unwrap();
        let placebo = found.weights.last().unwrap();
        let [real, believed] =
            [0, 1].map(|at| found.omissions[at].rise).map(|it| it.loss_change > Z_95 * it.stderr);
        [real, believed, placebo.value.abs() > Z_95 * placebo.stderr.unwrap()]
    };
    let found: Vec<[bool; 3]> = (0..100).into_par_iter().map(claims).collect();
    let [real, believed, weight] = [0, 1, 2].map(|at| found.iter().filter(|it| it[at]).count());
    assert!(real >= 75 && believed <= 6 && weight <= 8, "{real} {believed} {weight}");
}

/// The same games, in which the last column now varies at random and moves only the scores.
fn with_placebo(games: &Chunk, stream: &mut Stream) -> Chunk {
    let games = games.open();
    let (mut chunk, mut positions) = (Chunk::new(1.0), games.positions());
    for length in games.chunk.game_lengths() {
        let placebo = Feature { column: 8, count: 2 * stream.below(2) as i16 - 1 };
        for (row, features) in positions.by_ref().take(length) {
            let row = Row { score: row.score + 150 * placebo.count, ..*row };
            chunk.push(row, Features::of(&[features.whole, &[placebo]].concat()));
        }
        chunk.end_game();
    }
    chunk
}
