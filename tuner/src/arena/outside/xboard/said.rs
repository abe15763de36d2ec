//! What a line from an XBoard engine means.

use counterweight::Score;
use counterweight::chess::looks_like_move;

use crate::games::record::Outcome;
use crate::games::scores::{counted_down, mate_in_moves};

/// By the protocol's convention, a mate in N moves scores N more than this.
const MATE: i64 = 100_000;

#[derive(Debug, PartialEq)]
pub(super) enum Said<'a> {
    Move(Form, &'a str),
    Thought(Thought),
    Resignation,
    Claim(Outcome),
    /// Of a move or a position.
    Refusal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    /// `move e2e4`
    Usual,
    /// `1. ... e2e4`
    Numbered,
    /// `My move is : e2e4`
    Spoken,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Thought {
    pub(super) depth: u32,
    pub(super) score: Score,
    pub(super) nodes: u64,
    pub(super) is_bound: bool,
}

impl<'a> Said<'a> {
    pub(super) fn read(line: &'a str) -> Option<Self> {
        let mut words = line.split_whitespace();
        let is_number = |word: &str| word.trim_end_matches('.').parse::<u32>().is_ok();
        Some(match [(); 4].map(|()| words.next().unwrap_or_default()) {
            ["move", text, ..] => Self::Move(Form::Usual, text),
            [number, "...", text, ""] if is_number(number) => Self::Move(Form::Numbered, text),
            ["My", "move", "is" | "is:", _] => {
                Self::Move(Form::Spoken, line.rsplit([' ', ':']).next()?)
            }
            ["resign", ..] | ["White" | "Black" | "computer", "resigns", ..] => Self::Resignation,
            [result @ ("1-0" | "0-1" | "1/2-1/2"), ..] => Self::Claim(Outcome::parse(result)?),
            ["tellusererror", "Illegal", "position" | "position:", _] => Self::Refusal,
            // Engines also call any command that they do not know an illegal move.
            ["Illegal" | "illegal" | "Invalid", "move" | "move:", ..] => {
                line.rsplit(' ').next().is_some_and(looks_like_move).then_some(Self::Refusal)?
            }
            numbers => Self::Thought(Thought::read(numbers, line)?),
        })
    }
}

impl Thought {
    fn read(numbers: [&str; 4], line: &str) -> Option<Self> {
        let [depth, score, time, nodes] =
            numbers.map(|word| word.trim_end_matches(['.', '&', '+', '-']).parse::<i64>().ok());
        let (score, nodes) = (time.and(score)?, nodes?.unsigned_abs());
        let score = match score.unsigned_abs().checked_sub(MATE as u64) {
            Some(moves @ 1..900) => mate_in_moves(moves as i64 * score.signum()),
            _ => counted_down(score),
        };
        // A book move comes with a depth of 0, and a score that means nothing.
        let depth = depth?.try_into().ok().filter(|&depth| depth > 0)?;
        Some(Self { depth, score, nodes, is_bound: line.ends_with(['!', '?']) })
    }
}

/// Whether `line` says that `command` is not known.
pub(super) fn refuses(line: &str, command: &str) -> bool {
    let line = line.to_lowercase();
    ["error", "illegal", "invalid", "unknown"].iter().any(|it| line.contains(it))
        && line.split(|c: char| !c.is_alphanumeric()).any(|word| word == command)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mates_are_known_however_an_engine_counts_them() {
        for (score, raw) in [
            (9997, 31_997),
            (100_002, 31_997),
            (-100_002, -31_996),
            (-999_996, -31_996),
            (950, 950),
        ] {
            let line = format!("4. {score} 1 99 e4");
            assert!(
                matches!(Said::read(&line), Some(Said::Thought(it)) if it.score.raw() == raw),
                "{line}"
            );
        }
    }

    #[test]
    fn each_kind_of_line_is_told_from_chatter() {
        for (line, said) in [
            ("move e2e4", Some(Said::Move(Form::Usual, "e2e4"))),
            ("12. ... Nf6", Some(Said::Move(Form::Numbered, "Nf6"))),
            ("My move is: e2e4", Some(Said::Move(Form::Spoken, "e2e4"))),
            ("1/2-1/2 {Draw by repetition}", Some(Said::Claim(Outcome::Draw))),
            ("Illegal move (in check): e1g1", Some(Said::Refusal)),
            ("Illegal move: sd 3", None),
            ("1. e2e4", None),
            ("0 0 0 0 (e2-e4, book1)", None),
            ("# move e2e4", None),
        ] {
            assert_eq!(Said::read(line), said, "{line}");
        }
    }
}
