//! Test suites in EPD: best moves, moves to avoid, mates, and the points of the Strategic Test Suite.

use std::path::Path;

use counterweight::Score;
use counterweight::chess::{Move, Position};
use counterweight::input::{Diagnostic, Result};

use super::epd;
use crate::base::observer;

pub(crate) struct Problem {
    pub(crate) id: String,
    pub(crate) position: Position,
    pub(crate) best: Vec<Move>,
    pub(crate) avoid: Vec<Move>,
    /// In moves; negative for the side that is mated.
    pub(crate) mate: Option<i32>,
    pub(crate) points: Vec<(Move, u32)>,
}

impl Problem {
    /// A mate must be seen by the search, and be no longer than the known one.
    pub(crate) fn is_solved_by(&self, mv: Move, score: Option<Score>) -> bool {
        let found = score.and_then(Score::mate_in);
        let is_short_enough = |known: i32| {
            found.is_some_and(|it| it.signum() == known.signum() && it.abs() <= known.abs())
        };
        (self.best.is_empty() || self.best.contains(&mv))
            && !self.avoid.contains(&mv)
            && self.mate.is_none_or(is_short_enough)
    }

    pub(crate) fn points_for(&self, mv: Move) -> u32 {
        self.points.iter().find(|it| it.0 == mv).map_or(0, |it| it.1)
    }

    pub(crate) fn most_points(&self) -> u32 {
        self.points.iter().map(|it| it.1).max().unwrap_or(0)
    }
}

/// The problems, and the number of bad lines.
pub(crate) fn read(path: &Path) -> Result<(Vec<Problem>, u64)> {
    let mut problems = Vec::new();
    let skipped = epd::for_each_position(path, |position, operations, line| {
        problems.push(problem(position, operations, line.number)?);
        Ok(())
    })?;
    skipped.warnings.iter().for_each(observer::warn);
    if problems.is_empty() { Err(epd::no_position(path)) } else { Ok((problems, skipped.lines)) }
}

fn problem(position: Position, operations: &str, line: usize) -> Result<Problem> {
    if !position.has_legal_move() {
        return Err(Diagnostic::new("the game is over in this position", "remove the line"));
    }
    let operand = |code: &str| epd::operand(operations, code).filter(|it| !it.is_empty());
    let words = |text: Option<&'_ str>| -> Vec<String> {
        text.unwrap_or_default()
            .split([' ', '\t', ','])
            .filter(|it| it.contains(char::is_alphanumeric))
            .map(String::from)
            .collect()
    };
    let moves = |text: Option<&str>| {
        let without_number = |word: &'_ String| match word.split_once('.') {
            Some(("1", rest)) => position.parse_move(rest.trim_start_matches('.')),
            _ => position.parse_move(word),
        };
        words(text)
            .iter()
            .filter(|word| word.trim_end_matches('.') != "1")
            .map(without_number)
            .collect::<Result<Vec<_>>>()
    };

    let mate = operand("bm").and_then(|best| best.strip_prefix('#')).or(operand("dm"));
    let length = |text: &str| {
        text.parse::<i16>()
            .map(i32::from)
            .map_err(|_| Diagnostic::new(format!("`{text}` is no length of mate"), "write `bm #3`"))
    };
    let worths: Option<Vec<u32>> =
        words(operand("c8")).iter().map(|word| word.parse::<u16>().ok().map(u32::from)).collect();
    let points = match worths.filter(|worths| !worths.is_empty()) {
        Some(worths) => moves(operand("c9").or(operand("c7")))?.into_iter().zip(worths).collect(),
        None => {
            let worth = |pair: &String| {
                pair.rsplit_once('=').and_then(|(mv, it)| {
                    Some((position.parse_move(mv).ok()?, it.parse::<u16>().ok()?.into()))
                })
            };
            words(operand("c0")).iter().filter_map(worth).collect()
        }
    };
    let problem = Problem {
        id: operand("id").map_or(format!("line {line}"), String::from),
        best: moves(operand("bm").filter(|best| !best.starts_with('#')))?,
        avoid: moves(operand("am"))?,
        mate: mate.map(length).transpose()?,
        points,
        position: position.clone(),
    };
    if problem.best.is_empty() && problem.avoid.is_empty() && problem.mate.is_none() {
        return Err(Diagnostic::new(
            "this position has no answer",
            "add `bm MOVE;`, `am MOVE;` or `bm #3;`",
        ));
    }
    Ok(problem)
}
