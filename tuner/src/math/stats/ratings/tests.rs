use super::*;
use crate::base::random::Stream;
use crate::math::stats::simulation;

const ROUND_ROBIN: [[usize; 2]; 6] = [[0, 1], [0, 2], [0, 3], [1, 2], [1, 3], [2, 3]];

fn singles(players: [usize; 2], singles: [u64; 3]) -> HeadToHead {
    (players, Results { singles, ..Results::default() })
}

fn tournament(truth: [f64; 4], meetings: &[[usize; 2]], pairs: u64, seed: u64) -> Vec<HeadToHead> {
    let mut stream = Stream::new(seed, "", pairs);
    let meet =
        |&[a, b]: &[usize; 2]| ([a, b], simulation::play(truth[a] - truth[b], pairs, &mut stream));
    meetings.iter().map(meet).collect()
}

#[test]
fn two_players_are_rated_as_in_a_match() {
    for pairs in [[50, 200, 400, 260, 90], [0, 0, 0, 1, 4]] {
        let results = Results { pairs, ..Results::default() };
        let rated = Ratings::new(2, &[([0, 1], results)], &[(1, 1500.0)].into()).players;
        let (duel, [first, anchor]) = (results.estimate(), [0, 1].map(|it| rated[it].unwrap()));
        let alike = [(first.elo, duel.elo), (first.low, duel.elo_low), (first.high, duel.elo_high)];
        assert!(alike.iter().all(|(it, duel)| (it - 1500.0 - duel.unwrap()).abs() < 1e-5));
        assert!(anchor.low == 1500.0 && anchor.high == 1500.0);
    }
}

#[test]
fn pools_that_never_met_and_a_player_without_points_are_kept_apart() {
    let pairings =
        [singles([0, 1], [1, 0, 3]), singles([2, 3], [1, 1, 1]), singles([1, 4], [0, 0, 9])];
    let rated = Ratings::new(5, &pairings, &BTreeMap::new()).players;
    assert_eq!(
        rated.iter().map(|it| it.map(|it| it.group)).collect::<Vec<_>>(),
        [Some(0), Some(0), Some(1), Some(1), None]
    );
    assert!((rated[0].unwrap().elo - 95.42).abs() < 0.01 && rated[2].unwrap().elo == 0.0);
}

#[test]
fn intervals_cover_the_truth_with_any_number_of_pairs() {
    let ladder = [[0, 1], [1, 2], [2, 3]];
    for truth in [[-90.0, -10.0, 30.0, 70.0], [-400.0, -50.0, 100.0, 350.0]] {
        for meetings in [&ROUND_ROBIN[..], &ROUND_ROBIN[..3], &ladder] {
            for pairs in [1, 2, 5, 20, 300] {
                let (mut covered, mut rated) = (0, 0);
                for seed in 0..300 {
                    let games = tournament(truth, meetings, pairs, seed);
                    let ratings = Ratings::new(4, &games, &BTreeMap::new());
                    let players = ratings.players.iter().flatten().zip(truth);
                    for (player, truth) in players.filter(|_| ratings.lead.is_some()) {
                        covered += u32::from((player.low..=player.high).contains(&truth));
                        rated += 1;
                    }
                }
                let share = f64::from(covered) / f64::from(rated.max(1));
                let most = if pairs == 300 && truth[0] > -100.0 { 0.975 } else { 1.0 };
                assert!(
                    rated < 100 || (0.93..=most).contains(&share),
                    "{share} of {rated}: {truth:?} {meetings:?} {pairs}"
                );
            }
        }
    }
}

#[test]
fn a_better_result_all_but_never_lowers_the_lower_end() {
    let mut rises = Vec::new();
    let designs = [&ROUND_ROBIN[..], &ROUND_ROBIN[..3], &[[0, 1], [1, 2], [2, 3]]];
    for (seed, pairs) in (0..3000).zip([1, 2, 3, 5, 10, 20, 40].into_iter().cycle()) {
        let mut stream = Stream::new(seed, "truth", 0);
        let truth = [(); 4].map(|()| 170.0 * stream.normal());
        let games = tournament(truth, designs[seed as usize % 3], pairs, seed);
        let lowest = |games: &[HeadToHead]| {
            let ratings = Ratings::new(4, games, &BTreeMap::new());
            ratings.lead.and(ratings.players[0]).map(|first| first.low)
        };
        for at in (0..4).filter(|&at| games[0].1.pairs[at] > 0) {
            let mut better = games.clone();
            better[0].1.pairs[at] -= 1;
            better[0].1.pairs[at + 1] += 1;
            let ends = lowest(&games).zip(lowest(&better));
            rises.extend(ends.filter(|(before, _)| before.is_finite()).map(|it| it.1 - it.0));
        }
    }
    let falls: Vec<f64> = rises.iter().copied().filter(|&rise| rise < 0.0).collect();
    assert!(500 * falls.len() < rises.len() && falls.iter().all(|&it| it > -5.0), "{falls:?}");
}

#[test]
fn a_leader_is_seldom_named_among_equals_and_usually_when_there_is_one() {
    let named = |truth: [f64; 4]| {
        let lead =
            |seed| Ratings::new(4, &tournament(truth, &ROUND_ROBIN, 50, seed), &[].into()).lead;
        (0..400).filter_map(lead).filter(|lead| lead.1.sign() == Some(true)).count()
    };
    assert!(named([0.0; 4]) <= 20 && named([0.0, 0.0, -300.0, -300.0]) <= 28);
    assert!(named([100.0, 0.0, 0.0, 0.0]) >= 360);
}

#[test]
fn intervals_cover_in_a_wide_field_of_single_games() {
    let (mut covered, mut rated) = (0, 0);
    for seed in 0..40 {
        let mut stream = Stream::new(seed, "field", 0);
        let truth: Vec<f64> = (0..40).map(|at| 20.0 * (f64::from(at) - 19.5)).collect();
        let meetings = (0..40).flat_map(|a| (a + 1..40).map(move |b| [a, b]));
        let play = |[a, b]: [usize; 2]| {
            let has_won = stream.fraction() < crate::math::stats::score_at(truth[a] - truth[b]);
            singles([a, b], [u64::from(!has_won), 0, u64::from(has_won)])
        };
        let games: Vec<HeadToHead> = meetings.filter(|[a, b]| (a + b) % 3 > 0).map(play).collect();
        let ratings = Ratings::new(40, &games, &BTreeMap::new());
        for (player, truth) in
            ratings.players.iter().flatten().zip(&truth).filter(|_| ratings.lead.is_some())
        {
            covered += u32::from((player.low..=player.high).contains(truth));
            rated += 1;
        }
    }
    assert!(rated > 800 && 100 * covered >= 93 * rated, "{covered} of {rated}");
}
