//! Labelled positions, in the formats that tuners and data generators use.

mod file;
mod header;
mod layout;
mod plain;
mod scale;
pub(crate) mod table;
mod tail;
mod value;
mod write;

use counterweight::Score;
use counterweight::chess::{Color, Position};
use counterweight::input::Diagnostic;
pub(crate) use file::{File, Parser, Row};
pub(crate) use layout::Layout;
pub(crate) use plain::PlainRecord;
pub(crate) use scale::Scale;
pub(crate) use value::{result, score};
pub(crate) use write::{Entry, Style, Writer};

use crate::games::scores::{Conventions, View};

pub(crate) struct Labelled {
    pub(crate) position: Position,
    /// Points from 0 to 1.
    pub(crate) result: f32,
    pub(crate) score: Option<Score>,
    pub(crate) game: Option<u64>,
    /// Those of the result and the score.
    pub(crate) views: [View; 2],
    /// What had to be mended in its FEN.
    pub(crate) warning: Option<Diagnostic>,
}

impl Labelled {
    /// The result and the score, for White.
    pub(crate) fn for_white(&self, named: Conventions) -> (f32, Option<Score>) {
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
        let (named, numbered) =
            (Conventions::default(), lines.iter().map(|&it| it.into()).enumerate());
        let labelled = Layout::detect(numbered)?.parser(named).parse(lines[lines.len() - 1])?;
        let (result, score) = labelled.unwrap().for_white(named);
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
            "F4 c0 Ann, B.-Bob [x] 2002.02.23; c1 1-0;",
            "'F6', 1.0",
            "F6,-1\nF6,1",
        ] {
            assert_eq!(read(text), Ok((1.0, None)), "{text}");
        }
        for text in [
            "F6 | 120 | 1.0",
            "F6 1.0 -120",
            "F6,-120,0",
            "F6 [1.0] 120",
            "F6 | 120 | [1.0]",
            "F6 120 [1.0]",
            "F4 ce -120; c9 \"1-0\";",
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
    fn a_point_marks_thousands_where_commas_mark_decimals() {
        assert_eq!(read("fen;result;score\nF6;0,5;7\nF6;1,0;-1.034"), Ok((1.0, Some(-1034))));
    }

    #[test]
    fn the_scale_is_told_however_late_the_first_win_comes() {
        for rest in ["F6,0,2\n".repeat(9), "F6,0,2\n".into()] {
            let text = "F6,0,1\n".repeat(4500) + &rest;
            assert_eq!(read(&(text + "F6,0,1")), Ok((0.5, Some(0))));
        }
        assert_eq!(read(&("F6 [2]\n".to_owned() + &"F6 [1]\n".repeat(99))), Ok((1.0, None)));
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
            "F6 | 1,102 | 1",
            "F6 | 1.102 | 1.0",
            "fen,move\nF6,e2e4",
        ] {
            assert!(read(text).is_err(), "{text}");
        }
    }
}
