//! `eval`.

use std::path::PathBuf;

use clap::Args;
use counterweight::chess::{BitBoard, Color, Position, side_name};
use counterweight::eval::{Breakdown, Evaluator};
use counterweight::input::Result;
use serde_json::{Map, Value, json};

use super::Output;
use crate::base::input;
use crate::base::words;
use crate::games::formats::epd;
use crate::view::board;
use crate::view::terminal;

/// Show what a set makes of a position, term by term
#[derive(Args)]
#[command(after_help = "Example:\n  tuner eval gnu1987 --fen '4k3/8/8/3P4/8/2N5/8/4K3 w - -'")]
pub(super) struct Eval {
    /// A built-in name or a .toml file
    set: String,

    /// The position [default: the start]
    #[arg(long)]
    fen: Option<Position>,

    /// A file with a FEN or EPD on each line
    #[arg(long, value_name = "FILE", conflicts_with = "fen")]
    positions: Option<PathBuf>,
}

impl Eval {
    pub(super) fn run(self, output: Output) -> Result<()> {
        let set = input::set(&self.set, output.edition())?;
        let positions = match &self.positions {
            Some(path) => epd::positions(path)?,
            None => vec![self.fen.unwrap_or_else(Position::start)],
        };
        let mut evaluator = Evaluator::new(&set);
        let mut explained = Vec::new();
        for position in &positions {
            let (score, breakdown) =
                (evaluator.evaluate(position).raw(), Breakdown::new(&set, position));
            if output.is_json {
                explained.push(to_json(position, score, &breakdown));
            } else {
                output.remark(&describe(position, score, &breakdown));
            }
        }
        if output.is_json {
            output.show(&json!({ "positions": explained }), String::new);
        }
        Ok(())
    }
}

fn to_json(position: &Position, score: i16, breakdown: &Breakdown) -> Value {
    let tidy = |centipawns: f64| (centipawns * 1e4).round() / 1e4 + 0.0;
    let by_term = |part: fn(&counterweight::eval::TermScore) -> f64| -> Map<String, Value> {
        breakdown.terms.iter().map(|term| (term.name.clone(), tidy(part(term)).into())).collect()
    };
    json!({
        "fen": position.to_string(),
        "score": score,
        "ending_share": breakdown.ending_share,
        "terms": by_term(|term| term.net()),
        "white": by_term(|term| term.white),
        "black": by_term(|term| term.black),
        "squares": marked(breakdown).map(|(name, [white, black])| {
            (name.to_owned(), json!({ "white": square_names(white), "black": square_names(black) }))
        }).collect::<Map<_, _>>(),
    })
}

/// The squares that each custom term counts, for White and for Black.
fn marked(breakdown: &Breakdown) -> impl Iterator<Item = (&str, [BitBoard; 2])> {
    breakdown.terms.iter().filter_map(|term| Some((&term.name[..], term.squares?)))
}

fn square_names(squares: BitBoard) -> Vec<String> {
    squares.iter().map(|square| square.to_string()).collect()
}

fn describe_squares(position: &Position, name: &str, squares: [BitBoard; 2]) -> String {
    if squares == [BitBoard::EMPTY; 2] {
        return format!("{name} counts no square here.\n");
    }
    let [white, black] = Color::ALL.map(|side| {
        let board = board::diagram(&position.into(), squares[side as usize], Color::White);
        format!(
            "  For {}: {}\n{board}",
            side_name(side),
            words::plural(squares[side as usize].len().into(), "square")
        )
    });
    format!("{}{}\n", terminal::heading(name), board::side_by_side(&white, &black))
}

fn describe(position: &Position, score: i16, breakdown: &Breakdown) -> String {
    let board = board::diagram(&position.into(), BitBoard::EMPTY, Color::White);
    let (mover, ending) = (side_name(position.side_to_move()), 100.0 * breakdown.ending_share);
    let board = format!(
        "{board}\n  {mover} to move\n  {ending:.0}% ending\n  {score:+} centipawns for White\n"
    );
    let marked: String = marked(breakdown)
        .map(|(name, squares)| describe_squares(position, name, squares))
        .collect();
    format!(
        "{position}\n\n{}\n{marked}",
        board::side_by_side(&board, &board::breakdown_table("Term", breakdown, usize::MAX))
    )
}
