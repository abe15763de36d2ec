use super::super::simulation::trial;
use super::*;
use crate::base::random::Stream;

const PIECE: Axis = Axis { low: 200.0, high: 450.0, is_whole: false };

/// In three stages, as a sweep plays them.
fn search(whole: &[Axis], start: &[f64], elo: &dyn Fn(&[f64]) -> f64, seed: u64) -> Response {
    let (mut stream, mut trials, mut axes) = (Stream::new(seed, "", 0), Vec::new(), whole.to_vec());
    let stages = [500, 500, 1000].map(|pairs| {
        for _ in 0..pairs {
            let levels = [(); 2].map(|()| axes.iter().map(|it| it.draw(&mut stream)).collect());
            trials.push(trial(levels, elo, &mut stream));
        }
        let response = Response::fit(&trials, &axes, whole, start);
        axes = response.next_axes();
        response
    });
    stages.into_iter().next_back().unwrap()
}

fn holds([low, high]: [f64; 2], truth: f64) -> bool {
    low <= truth && truth <= high
}

#[test]
fn the_interval_holds_the_top_of_curves_of_many_shapes() {
    type Shape = (Axis, fn(f64) -> f64);
    let shapes: [Shape; 5] = [
        (PIECE, |off| -off * off / 200.0),
        (PIECE, |off| -off * off / if off < 0.0 { 100.0 } else { 400.0 }),
        (PIECE, |off| -0.8 * off.abs()),
        (Axis { low: 0.0, high: 2000.0, ..PIECE }, |off| -400.0 * off * off / (9e4 + off * off)),
        (Axis { low: 298.0, high: 303.0, is_whole: true }, |off| -15.0 * off * off),
    ];
    for (number, (axis, shape)) in shapes.into_iter().enumerate() {
        let elo = |levels: &[f64]| shape(levels[0] - 300.0);
        let found = (0..60).map(|seed| search(&[axis], &[axis.high], &elo, seed).bests.remove(0));
        let found: Vec<Best> = found.collect();
        let held = found.iter().filter(|it| holds(it.interval, 300.0)).count();
        let regret = -found.iter().map(|it| elo(&[it.value])).sum::<f64>() / 60.0;
        assert!(held >= 53 && regret < 12.0, "{number}: {held} {regret}");
    }
}

#[test]
fn a_plateau_has_no_peak() {
    let elo = |levels: &[f64]| -2.0 * (260.0 - levels[0]).max(0.0);
    let found = (0..60).map(|seed| search(&[PIECE], &[200.0], &elo, seed).bests.remove(0));
    let is_wide = |it: &Best| it.value > 275.0 && it.interval[1] - it.interval[0] > 90.0;
    assert!(found.filter(is_wide).count() >= 52);
}

#[test]
fn what_does_nothing_is_flat_and_stays_at_its_start() {
    let elo = |levels: &[f64]| -(levels[0] - 300.0).powi(2) / 200.0;
    let found = (0..60).map(|seed| search(&[PIECE; 2], &[400.0, 222.0], &elo, seed));
    let is_right = |Response { bests, .. }: &Response| {
        !bests[0].is_flat && bests[1].value == 222.0 && bests[1].interval == [200.0, 450.0]
    };
    assert!(found.filter(is_right).count() >= 54);
}

#[test]
fn on_a_ridge_the_nearest_point_is_chosen_and_its_direction_is_named() {
    let elo = |levels: &[f64]| -(levels[0] - levels[1]).powi(2) / 300.0;
    let found = (0..40).map(|seed| search(&[PIECE; 2], &[220.0, 340.0], &elo, seed));
    let is_right = |Response { bests, flat_directions, .. }: &Response| {
        matches!(&flat_directions[..], [both] if (both[0] / both[1] - 1.0).abs() < 0.4)
            && bests.iter().all(|it| (it.value - 280.0).abs() < 35.0)
            && bests.iter().all(|it| it.held[1] - it.held[0] < it.interval[1] - it.interval[0])
    };
    assert!(found.filter(is_right).count() >= 33);
}

#[test]
fn a_curve_that_only_rises_is_best_at_its_end() {
    let switch = Axis { low: 0.0, high: 1.0, is_whole: true };
    let found = search(&[PIECE, switch], &[300.0, 0.0], &|it| it[0] + 50.0 * it[1], 1).bests;
    assert!(found[0].value > 430.0 && found[0].interval[1] == 450.0);
    assert_eq!((found[1].value, found[1].interval), (1.0, [1.0, 1.0]));
}
