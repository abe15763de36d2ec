//! Ending a game early: by tablebases, by the players' scores, or by its length.

use std::{fmt, str::FromStr};

use counterweight::Score;
use counterweight::chess::{Color, Game};
use counterweight::input::{Diagnostic, Result};

use super::{MatchRunner, Tablebases};
use crate::games::record::{ADJUDICATION, MOVE_CAP, Outcome, TABLEBASE};

/// `N` numbers separated by commas, or `off`, the default. The first is a score and the second a run of moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Rule<const N: usize>(pub(crate) Option<[u16; N]>);

/// The least score and the moves.
pub(crate) type ResignRule = Rule<2>;
/// The greatest score, the moves, and the first move number at which it applies.
pub(crate) type DrawRule = Rule<3>;

impl<const N: usize> Rule<N> {
    pub(crate) fn of(numbers: [u16; N]) -> Self {
        Self(Some(numbers))
    }
}

impl<const N: usize> FromStr for Rule<N> {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Self> {
        if text.eq_ignore_ascii_case("off") {
            return Ok(Self(None));
        }
        let numbers: Option<Vec<u16>> =
            text.split(',').map(|part| part.trim().parse::<u16>().ok()).collect();
        match numbers.and_then(|numbers| <[u16; N]>::try_from(numbers).ok()) {
            Some(numbers) if numbers[1] > 0 => Ok(Self(Some(numbers))),
            _ => {
                let form = ["SCORE", "MOVES", "FROM"][..N].join(",");
                let cure = format!("write {form} as whole numbers, with MOVES above 0, or `off`");
                Err(Diagnostic::new(format!("`{text}` is not a rule"), cure))
            }
        }
    }
}

impl<const N: usize> fmt::Display for Rule<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Some(numbers) => f.write_str(&numbers.map(|number| number.to_string()).join(",")),
            None => f.write_str("off"),
        }
    }
}

crate::base::serde_as_text!(ResignRule);
crate::base::serde_as_text!(DrawRule);

#[derive(Clone, Default)]
pub(crate) struct Adjudication {
    pub(crate) tablebases: Option<Tablebases>,
    pub(crate) resign: ResignRule,
    /// Whether the loser's own scores are enough.
    pub(crate) is_resign_one_sided: bool,
    pub(crate) draw: DrawRule,
    pub(crate) max_moves: Option<u16>,
    /// Whose way of counting to follow.
    pub(crate) runner: Option<MatchRunner>,
}

impl Adjudication {
    /// The result and termination of a `game`, if it is to end here. `scores` are those of the plies
    /// since its opening, for White.
    pub(super) fn verdict(
        &self,
        game: &Game,
        scores: &[Option<Score>],
    ) -> Option<(Outcome, &'static str)> {
        if let Some(known) = self.tablebases.as_ref().and_then(|it| it.probe(game.position())) {
            return Some((known, TABLEBASE));
        }
        let winner = self.winner(!game.position().side_to_move(), scores);
        if winner.is_some() || self.is_drawn(game, scores) {
            return Some((Outcome::won_by(winner), ADJUDICATION));
        }
        let plies = match self.runner {
            Some(MatchRunner::Cutechess) => game.moves().len(),
            Some(MatchRunner::Fastchess) | None => scores.len(),
        };
        (plies >= 2 * usize::from(self.max_moves?)).then_some((Outcome::Draw, MOVE_CAP))
    }

    /// `mover` has just moved.
    fn winner(&self, mover: Color, scores: &[Option<Score>]) -> Option<Color> {
        let [least, moves] = self.resign.0?;
        let margin = Score::from_centipawns(least.max(1).into());
        let is_won = |score: Score, side: Color| score.relative_to(side) >= margin;
        let agree_on = |&side: &Color| both_say(scores, moves, |score| is_won(score, side));
        let has_given_up = || {
            let own = scores.iter().rev().step_by(2);
            own.take_while(|it| it.is_some_and(|it| is_won(it, !mover))).nth(usize::from(moves) - 1)
        };
        let mover_loses = match self.runner {
            _ if self.is_resign_one_sided => has_given_up().is_some(),
            None => return Color::ALL.into_iter().find(agree_on),
            Some(MatchRunner::Cutechess) => agree_on(&!mover),
            // It asks only that the scores be large, and that the last be the loser's.
            Some(MatchRunner::Fastchess) => {
                both_say(scores, moves, |score| score.raw().unsigned_abs() >= least)
                    && scores.last()?.is_some_and(|last| last.relative_to(mover).raw() < 0)
            }
        };
        mover_loses.then_some(!mover)
    }

    fn is_drawn(&self, game: &Game, scores: &[Option<Score>]) -> bool {
        let Some([most, moves, from]) = self.draw.0 else { return false };
        let move_number = match self.runner {
            Some(MatchRunner::Cutechess) => game.moves().len() / 2 + 1,
            Some(MatchRunner::Fastchess) | None => game.position().move_number().into(),
        };
        // Those programs begin to count again with each capture or pawn move.
        let is_too_soon = self.runner.is_some()
            && usize::from(game.position().halfmove_clock()) + 1 < 2 * usize::from(moves);
        move_number >= from.into()
            && !is_too_soon
            && both_say(scores, moves, |score| score.raw().unsigned_abs() <= most)
    }
}

/// Whether it `holds` of the last `moves` scores of each side.
fn both_say(scores: &[Option<Score>], moves: u16, holds: impl Fn(Score) -> bool) -> bool {
    let start = scores.len().checked_sub(2 * usize::from(moves));
    start.is_some_and(|start| scores[start..].iter().rev().all(|score| score.is_some_and(&holds)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rules(resign: &str, draw: &str) -> Adjudication {
        let (resign, draw) = (resign.parse().unwrap(), draw.parse().unwrap());
        Adjudication { resign, draw, ..Adjudication::default() }
    }

    /// `state` is the side to move and the two counters of a FEN.
    fn verdict(
        rules: &Adjudication,
        state: (char, u16, u16),
        for_white: &[i32],
    ) -> Option<Outcome> {
        let fen = format!("4k2r/8/8/8/8/8/8/R3K3 {} - - {} {}", state.0, state.1, state.2);
        let scores: Vec<_> = for_white.iter().map(|&cp| Some(Score::from_centipawns(cp))).collect();
        rules.verdict(&Game::new(fen.parse().unwrap()), &scores).map(|it| it.0)
    }

    #[test]
    fn both_sides_must_agree_for_long_enough() {
        let (on, off) = (rules("500,2", "10,2,30"), rules("off", "off"));
        let lost = [0, -500, -600, -700, -800];
        assert_eq!(verdict(&on, ('w', 0, 9), &lost), Some(Outcome::BlackWins));
        assert_eq!(verdict(&on, ('w', 0, 9), &[0, 499, 600, 700, 800]), None);
        assert_eq!(verdict(&on, ('w', 0, 30), &[99, 10, -10, 0, 3]), Some(Outcome::Draw));
        assert_eq!(verdict(&on, ('w', 0, 29), &[0; 8]), None);
        assert_eq!(verdict(&off, ('w', 0, 99), &[0; 99]), None);
        assert_eq!(verdict(&off, ('w', 0, 99), &[999; 99]), None);
    }

    #[test]
    fn two_players_who_both_feel_lost_play_on() {
        let scores = [-900, 900, -900, 900, -900, 900];
        assert_eq!(verdict(&rules("500,2", "off"), ('w', 0, 50), &scores), None);
    }

    #[test]
    fn a_one_sided_resignation_needs_only_the_losers_scores() {
        let alone = Adjudication { is_resign_one_sided: true, ..rules("500,2", "off") };
        assert_eq!(verdict(&alone, ('b', 0, 9), &[-500, 0, -500]), Some(Outcome::BlackWins));
        assert_eq!(verdict(&alone, ('w', 0, 9), &[-500, 0, -500]), None);
        assert_eq!(verdict(&alone, ('b', 0, 9), &[-499, -900, -500]), None);
    }

    #[test]
    fn other_runners_wait_for_the_losers_move_and_for_reversible_ones() {
        let like = |runner| Adjudication { runner: Some(runner), ..rules("500,2", "10,2,1") };
        for rules in [MatchRunner::Fastchess, MatchRunner::Cutechess].map(like) {
            assert_eq!(verdict(&rules, ('w', 0, 9), &[600; 4]), Some(Outcome::WhiteWins));
            assert_eq!(verdict(&rules, ('b', 0, 9), &[600; 4]), None);
            assert_eq!(verdict(&rules, ('w', 3, 9), &[0; 9]), Some(Outcome::Draw));
            assert_eq!(verdict(&rules, ('w', 2, 9), &[0; 9]), None);
        }
    }

    #[test]
    fn the_move_cap_counts_moves_of_both_sides() {
        let capped = Adjudication { max_moves: Some(2), ..Adjudication::default() };
        assert_eq!(verdict(&capped, ('b', 0, 80), &[900; 3]), None);
        assert_eq!(verdict(&capped, ('w', 0, 80), &[900; 4]), Some(Outcome::Draw));
    }
}
