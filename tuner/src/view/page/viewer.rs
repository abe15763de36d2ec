//! A few games to step through. The script only draws: every board is worked out here.

use counterweight::chess::{Color, LooseBoard, Square};
use maud::{Markup, PreEscaped, html};
use serde::Serialize;

use crate::games::playback::Playback;

const SCRIPT: &str = include_str!("viewer.js");

#[derive(Serialize)]
struct Shown {
    title: String,
    /// The start, and then one for each move.
    frames: Vec<Frame>,
}

/// The move, the squares that changed with their new pieces, and the score in pawns with its text.
#[derive(Serialize)]
struct Frame(String, Vec<(u8, char)>, Option<(f64, String)>);

fn show(playback: &Playback) -> Shown {
    let mut last = [' '; 64];
    let frames = playback.frames.iter().map(|frame| {
        let now = letters(&frame.board);
        let changes =
            (0..).zip(now).filter(|&(at, piece)| last[usize::from(at)] != piece).collect();
        last = now;
        let score = frame.score.map(|score| (f64::from(score.raw()) / 100.0, score.to_string()));
        Frame(frame.label.clone(), changes, score)
    });
    Shown { title: playback.title.clone(), frames: frames.collect() }
}

/// As in FEN, from a1.
fn letters(board: &LooseBoard) -> [char; 64] {
    Square::ALL.map(|square| match board.man_on(square) {
        Some((Color::White, piece)) => char::from(piece).to_ascii_uppercase(),
        Some((Color::Black, piece)) => char::from(piece),
        None => ' ',
    })
}

pub(super) fn markup(games: &[Playback]) -> Markup {
    let games: Vec<Shown> = games.iter().map(show).collect();
    // With no `<` in it, no name can end the script element.
    let data =
        serde_json::to_string(&games).expect("games have a JSON form").replace('<', "\\u003c");
    let buttons = [
        ("first", "«", "Start"),
        ("back", "‹", "Back"),
        ("next", "›", "Forward"),
        ("last", "»", "End"),
    ];
    html! {
        noscript { p { "These need JavaScript. " code { "tuner replay" } " shows them in a terminal." } }
        div #viewer hidden {
            select #game aria-label="Game" { @for game in &games { option { (game.title) } } }
            svg #board .board viewBox="0 0 360 360" role="img" aria-label="The board" tabindex="0" {
                g #squares {}
            }
            div {
                div.buttons {
                    @for (id, sign, label) in buttons { button id=(id) aria-label=(label) { (sign) } }
                }
                p #move aria-live="polite" {}
                svg #scores viewBox="0 0 360 110" role="img" aria-label="The score after each move" {
                    rect width="360" height="110" {} path #curve {} path.even d="M0 55H360" {} path #cursor {}
                }
                p.caption { "The players' own scores, for White. Touch the graph, or use the arrow keys." }
            }
        }
        script #games type="application/json" { (PreEscaped(data)) }
        script { (PreEscaped(SCRIPT)) }
    }
}
