//! A board with a value on each square.

use counterweight::chess::Square;
use maud::{Markup, html};

use super::{Chart, Mark, colour};

const LARGEST_SQUARE: f64 = 50.0;

pub(crate) struct Heatmap {
    /// From a1.
    pub(crate) squares: [Option<Mark>; 64],
    /// The size of value that has the deepest colour.
    pub(crate) full_scale: f64,
}

impl Chart for Heatmap {
    fn is_empty(&self) -> bool {
        self.squares.iter().all(Option::is_none)
    }

    fn draw(&self, width: f64) -> (Markup, f64) {
        let side = (width / 8.0).floor().min(LARGEST_SQUARE);
        let cell = |square: Square, mark: Mark| {
            let [x, y] =
                [square.file() as u8, 7 - square.rank() as u8].map(|it| side * f64::from(it));
            let depth = format!("{:.2}", 0.6 * mark.value.abs() / self.full_scale);
            let holds_zero = mark.low < mark.high && mark.sign().is_none();
            html! {
                rect class=(colour(usize::from(mark.value < 0.0))) x=(x) y=(y) width=(side) height=(side) opacity=(depth) {
                    title { (square) ": " (mark.text(1, true)) }
                }
                text.unsure[holds_zero] x=(x + side / 2.0) y=(y + side / 2.0 + 5.0) { (mark.value.round() + 0.0) }
            }
        };
        let size = 8.0 * side;
        let lines = (0..=8).map(|it| format!("M{0} 0V{size}M0 {0}H{size}", side * f64::from(it)));
        let shapes = html! {
            g.squares {
                @for (square, mark) in Square::ALL.into_iter().zip(self.squares) { @if let Some(mark) = mark { (cell(square, mark)) } }
                path.grid d=(lines.collect::<String>()) {}
            }
        };
        (shapes, size)
    }
}
