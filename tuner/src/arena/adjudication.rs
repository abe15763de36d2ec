//! Ending a game early when both players agree on how it stands.

use std::{fmt, str::FromStr};

use counterweight::Score;
use counterweight::chess::Color;
use counterweight::input::{Diagnostic, Result};

use crate::games::record::Outcome;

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

/// The verdict on a game at `move_number`, whose moves so far had these `scores` for White.
pub(super) fn adjudicate(
    resign: ResignRule,
    draw: DrawRule,
    move_number: u16,
    scores: &[Option<Score>],
) -> Option<Outcome> {
    // A move by each side, so that one player's opinion is never enough.
    let agreed = |moves: u16, holds: &dyn Fn(Score) -> bool| {
        let start = scores.len().checked_sub(2 * usize::from(moves));
        start
            .is_some_and(|start| scores[start..].iter().rev().all(|score| score.is_some_and(holds)))
    };
    if let Some([least, moves]) = resign.0 {
        let least = Score::from_centipawns(least.max(1).into());
        let wins = |&side: &Color| agreed(moves, &|score| score.relative_to(side) >= least);
        if let Some(winner) = Color::ALL.into_iter().find(wins) {
            return Some(Outcome::won_by(Some(winner)));
        }
    }
    let [most, moves, from] = draw.0?;
    let is_level = |score: Score| score.raw().unsigned_abs() <= most;
    (move_number >= from && agreed(moves, &is_level)).then_some(Outcome::Draw)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn verdict(rules: (&str, &str), move_number: u16, for_white: &[i32]) -> Option<Outcome> {
        let scores: Vec<_> = for_white.iter().map(|&cp| Some(Score::from_centipawns(cp))).collect();
        adjudicate(rules.0.parse().unwrap(), rules.1.parse().unwrap(), move_number, &scores)
    }

    #[test]
    fn both_sides_must_agree_for_long_enough() {
        let on = ("500,2", "10,2,30");
        assert_eq!(verdict(on, 9, &[0, -500, -600, -700, -800]), Some(Outcome::BlackWins));
        assert_eq!(verdict(on, 9, &[0, 499, 600, 700, 800]), None);
        assert_eq!(verdict(on, 30, &[99, 10, -10, 0, 3]), Some(Outcome::Draw));
        assert_eq!(verdict(on, 29, &[0; 8]), None);
        assert_eq!(verdict(("off", "off"), 99, &[0; 99]), None);
        assert_eq!(verdict(("off", "off"), 99, &[999; 99]), None);
    }

    #[test]
    fn two_players_who_both_feel_lost_play_on() {
        assert_eq!(verdict(("500,2", "off"), 50, &[-900, 900, -900, 900, -900, 900]), None);
    }
}
