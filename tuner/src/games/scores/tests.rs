//! The audit, against scores whose truth is known.

use counterweight::Set;
use counterweight::chess::{Color, Game, Position, Variant};
use counterweight::search::{Limits, Searcher};

use super::*;
use crate::base::random::Stream;
use crate::games::record::Record;

/// Games with a blunder now and then. Each position has White's score by a search, and by material.
fn games() -> Vec<(Game, [Vec<i16>; 2])> {
    let limits = Limits::default().with_depth(2);
    let mut searcher = Searcher::for_limits(&Set::built_in("gnu1987").unwrap(), &limits);
    let game = |number| {
        let (mut game, mut stream) = (Game::new(Position::start()), Stream::new(1, "", number));
        let mut scores = [Vec::new(), Vec::new()];
        while game.ending().is_none() && game.moves().len() < 80 {
            let (found, position) = (searcher.search(&game, &limits), game.position());
            scores[0].push(found.score.relative_to(position.side_to_move()).raw());
            scores[1].push(100 * position.material_lead() as i16);
            let random = stream.choose(&position.legal_moves()).filter(|_| stream.below(6) == 0);
            game.play(random.or(found.best_move()).unwrap());
        }
        (game, scores)
    };
    (0..120).map(game).collect()
}

#[test]
fn each_misreading_is_named_and_sound_scores_pass() {
    type Misread = fn(&[i16], usize) -> Option<i16>;
    let cases: [(Misread, Option<Aspect>); 10] = [
        (|_, _| Some(0), Some(Aspect::Meaningless)),
        (|all, ply| Some(all[ply].abs()), Some(Aspect::Meaningless)),
        (|all, ply| Some(all[ply]), None),
        (|all, ply| Some(all[ply].saturating_mul(2)), None),
        (
            |all, ply| Some(if ply % 2 == 1 { -all[ply] } else { all[ply] }),
            Some(Aspect::View(Disagreement::With(Color::Black))),
        ),
        (|all, ply| Some(-all[ply]), Some(Aspect::View(Disagreement::Always))),
        (|all, ply| Some(all[ply] / 100), Some(Aspect::TooSmall)),
        (|all, ply| Some(all[ply].clamp(-300, 300) * 100), Some(Aspect::TooLarge)),
        (|all, ply| all.get(ply + 1).copied(), Some(Aspect::Timing(Shift::Early))),
        (|all, ply| Some(all[ply.checked_sub(1)?]), Some(Aspect::Timing(Shift::Late))),
    ];
    let games = games();
    for (kind, (misread, expected)) in
        [0, 1].into_iter().flat_map(|kind| cases.map(|it| (kind, it)))
    {
        let mut audit = ScoreAudit::default();
        for (game, scores) in &games {
            let scores = (0..game.moves().len()).map(|ply| misread(&scores[kind], ply)).collect();
            audit.observe_game(&Record { scores, ..Record::of(game, Variant::Standard) }, game);
        }
        let found: Vec<Aspect> = audit.mismatches().iter().map(|it| it.aspect).collect();
        assert_eq!(found, Vec::from_iter(expected), "kind {kind}");
    }
}

#[test]
fn mates_are_counted_down_from_any_round_number() {
    for (number, raw) in
        [(9997, 31_997), (-99_998, -31_998), (32_764, 31_997), (9900, 9900), (40_000, 31_999)]
    {
        assert_eq!(counted_down(number).raw(), raw);
    }
}
