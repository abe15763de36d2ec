//! A few games to step through. The script only draws: every board is worked out here.

use counterweight::chess::{File, Rank};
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

/// The move, the FEN after it, and the score in pawns with its text.
#[derive(Serialize)]
struct Frame(String, String, Option<(f64, String)>);

fn show(playback: &Playback) -> Shown {
    let frames = playback.frames.iter().map(|frame| {
        let score = frame.score.map(|score| (f64::from(score.raw()) / 100.0, score.to_string()));
        Frame(frame.label.clone(), frame.fen.clone(), score)
    });
    Shown { title: playback.title.clone(), frames: frames.collect() }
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
                g #coordinates {
                    @for file in File::ALL { text x=(45 * file as usize + 38) y="358" { (file) } }
                    @for rank in Rank::ALL { text x="2" y=(325 - 45 * rank as usize) { (rank) } }
                }
            }
            div {
                div.buttons {
                    @for (id, sign, label) in buttons { button id=(id) aria-label=(label) { (sign) } }
                }
                p #move aria-live="polite" {}
                svg #scores viewBox="0 0 360 110" role="img" aria-label="The score after each move" {
                    rect width="360" height="110" {} path #curve {} path.even d="M0 55H360" {} path #cursor {}
                }
                p.caption { "The players' own scores, for White. Touch the graph or a move, or use the arrow keys." }
                p #moves aria-label="The moves" {}
            }
            code #fen aria-label="FEN" {}
        }
        script #games type="application/json" { (PreEscaped(data)) }
        script { (PreEscaped(SCRIPT)) }
    }
}
