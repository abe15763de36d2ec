//! Labelled positions, in the line formats that tuners and data generators use.

mod header;
mod layout;
pub(crate) mod table;
mod write;

use clap::ValueEnum;
use counterweight::Score;
use counterweight::chess::{Color, Position};
pub(crate) use layout::{Layout, PlainRecord, Scale, result, score};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
pub(crate) use write::Style;

/// Whose point of view a result or a score takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum View {
    White,
    /// The side to move
    Mover,
}

/// The views that the user has named, which overrule those of the format.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Views {
    pub(crate) results: Option<View>,
    pub(crate) scores: Option<View>,
}

pub(crate) struct Labelled {
    pub(crate) position: Position,
    /// Points from 0 to 1.
    pub(crate) result: f32,
    pub(crate) score: Option<Score>,
    pub(crate) game: Option<u64>,
    /// Those of the result and the score.
    pub(crate) views: [View; 2],
}

impl Labelled {
    /// The result and the score, for White.
    pub(crate) fn for_white(&self, named: Views) -> (f32, Option<Score>) {
        let is_turned =
            |view: View| view == View::Mover && self.position.side_to_move() == Color::Black;
        let result = if is_turned(named.results.unwrap_or(self.views[0])) {
            1.0 - self.result
        } else {
            self.result
        };
        (
            result,
            self.score.map(|score| {
                if is_turned(named.scores.unwrap_or(self.views[1])) { -score } else { score }
            }),
        )
    }
}

/// A number that stands for any text, such as a game's id.
pub(crate) fn identity(text: &str) -> u64 {
    crate::base::hash::short(&[text.as_bytes()])
}

#[cfg(test)]
mod tests {
    use super::*;

    const F4: &str = "4k3/8/8/8/8/6p1/2P5/4K3 b - -";

    fn read(text: &str) -> counterweight::input::Result<(f32, Option<i16>)> {
        let text = text.replace("F6", "F4 3 40").replace("F4", F4);
        let lines: Vec<&str> = text.lines().collect();
        let (result, score) = Layout::detect(&lines)?
            .parser()
            .parse(lines[lines.len() - 1])?
            .for_white(Views::default());
        Ok((result, score.map(Score::raw)))
    }

    #[test]
    fn every_format_says_that_white_wins_and_is_120_ahead() {
        for text in [
            "F6 [1.0]",
            "F6; [1.0]",
            "F6; [1-0]",
            "F4 c9 \"1-0\";",
            "F4 c9 1-0",
            "F6 | 1.0",
            "F4 1–0",
            "F6;w",
            "F6 [1,0]",
            "F6 1",
            "\"F6\",1.0",
            "F4 id \"a 0-1\"; c9 \"1-0\"; c1 0",
            "fen,result\nF6,1-0",
            "F6,-1\nF6,1",
        ] {
            assert_eq!(read(text), Ok((1.0, None)), "{text}");
        }
        for text in [
            "F6 | 120 | 1.0",
            "F6 1.0 -120",
            "F6,-120,0",
            "F6 [1.0] 120",
            "F6,120,1.0",
            "F6 \t 120 \t 1.0",
            "Game;Eval;FEN;Outcome\n7;120;\"F6\";1,0",
            "note, score, fen, result\n \"a, b\", 120, \"F6\", 1",
            "note,score,fen,result\n\"a \"\"b\"\", c\",120,F6,\"1,0\",,",
            "result\tscore\tfen\n1\t120\tF6",
        ] {
            assert_eq!(read(text), Ok((1.0, Some(120))), "{text}");
        }
    }

    #[test]
    fn a_result_is_never_taken_from_the_board_or_the_score() {
        assert_eq!(read("F4 c9 \"0-1\";"), Ok((0.0, None)));
        assert_eq!(read("F6 | 31.05 | 0.0"), Ok((0.0, Some(31))));
        assert_eq!(read("F6; [0.83]"), Ok((0.83, None)));
        for text in [
            "F6",
            "F6 [3]",
            "F6 [nan]",
            "F6 [*]",
            "F6 | 1 | 2 | 1.0",
            "F6 | x | 1.0",
            "F6 | 1,102 | 1.0",
            "fen,move\nF6,e2e4",
        ] {
            assert!(read(text).is_err(), "{text}");
        }
    }
}
