//! A few games to step through. The script only draws: every board is worked out here.

use counterweight::chess::{Color, LooseBoard, Square};
use counterweight::input::Result;
use maud::{Markup, PreEscaped, html};
use serde::Serialize;

use super::run::Step;
use super::section::Section;
use crate::keyboard::Story;
use crate::record::Record;
use crate::store;

const SCRIPT: &str = include_str!("viewer.js");
const PIECES: &str = include_str!("pieces.svg");
const GAMES_LOOKED_AT: usize = 200;
const GAMES_OF_EACH_RESULT: usize = 2;
const MOST_PLIES: usize = 600;

#[derive(Serialize)]
struct Shown {
    title: String,
    /// The start, and then one for each move.
    frames: Vec<Frame>,
}

/// The move, the squares that changed with their new men, and the score in pawns with its text.
#[derive(Serialize)]
struct Frame(String, Vec<(u8, char)>, Option<(f64, String)>);

/// Of the first of `steps` that has any games.
pub(super) fn section(steps: &[&Step]) -> Result<Option<Section>> {
    let logs = steps.iter().filter_map(|step| store::folders_with_games(&step.folder).ok()?.pop());
    let Some(log) = logs.into_iter().next() else { return Ok(None) };
    let mut chosen: Vec<Record> = Vec::new();
    for record in store::read_games(&log)?.take(GAMES_LOOKED_AT) {
        let record = record?;
        let alike = chosen.iter().filter(|other| other.result == record.result).count();
        if alike < GAMES_OF_EACH_RESULT && (1..=MOST_PLIES).contains(&record.plies()) {
            chosen.push(record);
        }
    }
    let games: Vec<Shown> = chosen.iter().map(show).collect::<Result<_>>()?;
    let mut section = Section::new("Some of the games");
    section.add(markup(&games));
    Ok((!games.is_empty()).then_some(section))
}

fn show(record: &Record) -> Result<Shown> {
    let Record { game, white, black, result, termination, .. } = record;
    let title = format!("{game}: {white} – {black}, {} {termination}", result.text());
    let story = Story::of(&record.replay()?, record, title);
    let mut last = [' '; 64];
    let frames = story.frames.into_iter().map(|frame| {
        let now = letters(&frame.board);
        let changes = (0..).zip(now).filter(|&(at, man)| last[usize::from(at)] != man).collect();
        last = now;
        let score = frame.score.map(|score| (f64::from(score.raw()) / 100.0, score.to_string()));
        Frame(frame.label, changes, score)
    });
    Ok(Shown { title: story.title, frames: frames.collect() })
}

/// As in FEN, from a1.
fn letters(board: &LooseBoard) -> [char; 64] {
    Square::ALL.map(|square| match board.man_on(square) {
        Some((Color::White, piece)) => char::from(piece).to_ascii_uppercase(),
        Some((Color::Black, piece)) => char::from(piece),
        None => ' ',
    })
}

fn markup(games: &[Shown]) -> Markup {
    // With no `<` in it, no name can end the script element.
    let data =
        serde_json::to_string(games).expect("games have a JSON form").replace('<', "\\u003c");
    let buttons = [
        ("first", "«", "Start"),
        ("back", "‹", "Back"),
        ("next", "›", "Forward"),
        ("last", "»", "End"),
    ];
    html! {
        noscript { p { "These need JavaScript. " code { "tuner replay" } " shows them in a terminal." } }
        div #viewer hidden {
            select #game aria-label="Game" { @for game in games { option { (game.title) } } }
            svg #board viewBox="0 0 360 360" role="img" aria-label="The board" tabindex="0" {
                (PreEscaped(PIECES)) g #squares {}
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
