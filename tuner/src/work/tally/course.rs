//! How a match's Elo and likelihood ratio went as its games came in.

use std::path::Path;

use counterweight::input::Result;

use super::{Duel, GamesSummary, Scoreboard};
use crate::games::log::{GAMES, Log};
use crate::games::record::Detail;
use crate::math::stats::Results;
use crate::view::chart::{Figure, Line, Mark, Plot, Series};

/// However long the match, so that the page stays small.
const POINTS: usize = 100;
/// Before this share of the games, the interval is so wide that it would flatten the rest.
const SETTLED: f64 = 0.1;

/// The results so far, after evenly spaced numbers of games.
#[derive(Clone, Debug, Default)]
pub(super) struct Course {
    points: Vec<(u64, Results)>,
    /// The times that every other point has been dropped.
    thinnings: u32,
}

impl Course {
    /// To be called after each game.
    pub(super) fn note(&mut self, board: &Scoreboard) {
        let stride = 2 << self.thinnings;
        if board.games().is_multiple_of(stride) {
            self.points.push((board.games(), board.duel().results));
        }
        if self.points.len() == POINTS {
            self.points.retain(|point| point.0.is_multiple_of(2 * stride));
            self.thinnings += 1;
        }
    }

    pub(super) fn ending_with(mut self, board: &Scoreboard) -> Self {
        self.points.pop_if(|last| last.0 == board.games());
        self.points.push((board.games(), board.duel().results));
        self
    }

    fn of_log(duel: &Duel, folder: &Path) -> Result<Self> {
        let mut board = Scoreboard::of([&duel.player_a[..], &duel.player_b[..]].into_iter());
        let mut course = Self::default();
        for record in Log::in_folder(folder).read(Detail::Timeless)? {
            board.count_result(&record?);
            if duel.rating.pentanomial == [0; 5] {
                board.end_log();
            }
            course.note(&board);
        }
        board.end_log();
        Ok(course.ending_with(&board))
    }
}

/// None if the games were not kept.
pub(super) fn figures(duel: &Duel, summary: &GamesSummary, folder: &Path) -> Result<Vec<Figure>> {
    let course = match &summary.course {
        Some(course) => course.clone(),
        None if folder.join(GAMES).exists() => Course::of_log(duel, folder)?,
        None => return Ok(Vec::new()),
    };
    let course: Vec<_> = course.points.into_iter().map(|(games, it)| (games as f64, it)).collect();
    let games = summary.games;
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
        let guides = sprt.llr_bounds().to_vec();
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
