//! How a match's Elo and likelihood ratio went as its games came in.

use std::path::Path;

use counterweight::input::Result;

use super::{Duel, GamesSummary, Scoreboard};
use crate::games::log::{GAMES, Log};
use crate::math::stats::{Results, Sprt};
use crate::view::chart::{Figure, Line, Mark, Plot, Series};

/// However long the match, so that the page stays small.
const POINTS: u64 = 100;
/// Before this share of the games, the interval is so wide that it would flatten the rest.
const SETTLED: f64 = 0.1;

/// None if the games were not kept.
pub(super) fn figures(duel: &Duel, summary: &GamesSummary, folder: &Path) -> Result<Vec<Figure>> {
    if !folder.join(GAMES).exists() {
        return Ok(Vec::new());
    }
    let (course, games) = (follow(duel, summary, folder)?, summary.games);
    let elo =
        course.iter().filter(|it| it.0 >= SETTLED * games as f64).filter_map(|(games, it)| {
            let estimate = it.estimate();
            Some((
                *games,
                Mark { value: estimate.elo?, low: estimate.elo_low?, high: estimate.elo_high? },
            ))
        });
    let plot = Plot { guides: vec![0.0], ..Plot::of("Games", "Elo", Series::of(Line::Band, elo)) };
    let caption = format!("{} against {}, by the games so far.", duel.player_a, duel.player_b);
    let mut figures = vec![Figure::new("Elo over time", caption, plot)];
    if let Some(sprt) = duel.rating.test.as_ref().map(|test| test.sprt) {
        let ratios = course.iter().map(|(games, it)| (*games, Mark::exact(sprt.llr(it.pairs))));
        let series = Series::of(Line::Band, [(0.0, Mark::exact(0.0))].into_iter().chain(ratios));
        let guides = vec![-Sprt::LLR_BOUND, Sprt::LLR_BOUND];
        let ([h0, h1], model) = (sprt.bounds, sprt.model.name());
        let caption = format!(
            "The log-likelihood ratio of {h1} against {h0} {model} Elo. The test passes at the \
             upper line, and fails at the lower."
        );
        let plot = Plot { guides, ..Plot::of("Games", "LLR", series) };
        figures.push(Figure::new("The sequential test", caption, plot));
    }
    Ok(figures)
}

/// The results so far, after each of some numbers of games.
fn follow(duel: &Duel, summary: &GamesSummary, folder: &Path) -> Result<Vec<(f64, Results)>> {
    let games = summary.games;
    let mut board = Scoreboard::of([&duel.player_a[..], &duel.player_b[..]].into_iter());
    let (stride, mut course) = (games.div_ceil(2 * POINTS).max(1) * 2, Vec::new());
    for record in Log::in_folder(folder).read()? {
        board.count_result(&record?);
        if summary.odds.is_some() {
            board.end_log();
        }
        if board.games().is_multiple_of(stride) && board.games() < games {
            course.push((board.games() as f64, board.duel().results));
        }
    }
    board.end_log();
    course.push((board.games() as f64, board.duel().results));
    Ok(course)
}
