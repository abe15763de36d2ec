//! One result or score, from its text.

use counterweight::Score;
use counterweight::input::{Diagnostic, Result};

use super::Scale;
use crate::base::notation::{Notation, with_either_mark};
use crate::games::record::Outcome;
use crate::games::scores::{self, Conventions, Unit};

/// Points from 0 to 1.
pub(crate) fn result(text: &str, scale: Scale) -> Result<f32> {
    let points = match with_either_mark(text) {
        Some(number) => scale.points(number),
        None => match &text.to_lowercase()[..] {
            "w" | "white" => Some(1.0),
            "d" | "draw" | "½" => Some(0.5),
            "b" | "black" => Some(0.0),
            _ => Outcome::parse(text)
                .and_then(Outcome::half_points)
                .map(|halves| halves as f32 / 2.0),
        },
    };
    let fault = || {
        Diagnostic::new(
            format!("`{text}` is not a result"),
            "write White's points from 0 to 1, or 1-0, 1/2-1/2 or 0-1; if it is another column, \
             name them all in a first line, such as fen,score,result",
        )
    };
    points.ok_or_else(fault)
}

/// A score of which nothing is known but its text.
pub(crate) fn score(named: Conventions, text: &str) -> Result<Score> {
    score_in(if text.contains(',') { Notation::default() } else { Notation::PLAIN }, named, text)
}

/// Other programs have many ways to write a mate, and all are large or have a `#` or an `M`.
pub(super) fn score_in(notation: Notation, named: Conventions, text: &str) -> Result<Score> {
    let has_mark = text.contains('#') || text.trim_start_matches(['+', '-']).starts_with('M');
    // `#DIV/0!` and `Missing` are no mates.
    let letters = || text.trim_start_matches(['+', '-', '#', 'M']).to_lowercase();
    let is_mate = has_mark && !letters().trim_start_matches("ate").starts_with(char::is_alphabetic);
    let number = if is_mate {
        Some(if text.contains('-') { -1e9 } else { 1e9 })
    } else {
        notation.read(text)?
    };
    number
        .map(|number| score_of(named, number))
        .ok_or_else(|| Diagnostic::new(format!("`{text}` is not a score"), "write centipawns"))
}

pub(super) fn score_of(named: Conventions, number: f64) -> Score {
    scores::from_centipawns(named.centipawns(number, Unit::Centipawns))
}
