//! One position, drawn without a script.

use counterweight::chess::{BitBoard, Color, Square, side_name};
use maud::{Markup, PreEscaped, html};

use crate::view::Diagram;

const PIECES: &str = include_str!("pieces.svg");
const SQUARE: usize = 45;

/// The shapes that every board of a page refers to.
pub(super) fn pieces() -> Markup {
    html! { svg.pieces aria-hidden="true" { (PreEscaped(PIECES)) } }
}

pub(super) fn markup(Diagram { title, caption, lines, position, marked }: &Diagram) -> Markup {
    let place =
        |square: Square| (SQUARE * square.file() as usize, SQUARE * (7 - square.rank() as usize));
    let shade = |square: Square| if BitBoard::DARK_SQUARES.has(square) { "dark" } else { "light" };
    let outline = |squares: BitBoard| -> String {
        squares
            .iter()
            .map(place)
            .map(|(x, y)| format!("M{x} {y}h{SQUARE}v{SQUARE}h-{SQUARE}z"))
            .collect()
    };
    html! {
        figure.diagram {
            figcaption { b { (title) } }
            svg.board viewBox="0 0 360 360" role="img" aria-label=(position) {
                rect.light width="360" height="360" {}
                path.dark d=(outline(BitBoard::DARK_SQUARES)) {}
                @for square in *marked { path.moved.(shade(square)) d=(outline(square.bitboard())) {} }
                @for square in Square::ALL {
                    @if let Some((side, piece)) = position.man_on(square) {
                        @let (x, y) = place(square);
                        use href={ "#man-" (char::from(piece)) } x=(x) y=(y) class=(if side == Color::White { "white" } else { "black" }) {}
                    }
                }
            }
            p.caption { (side_name(position.side_to_move())) " to move. " (caption) }
            pre { (lines.trim_end()) }
        }
    }
}
