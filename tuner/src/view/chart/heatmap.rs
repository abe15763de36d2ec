//! A board with a value on each square.

use counterweight::chess::Square;
use maud::{Markup, Render, html};

use super::Mark;

pub(crate) struct Heatmap {
    pub(crate) title: String,
    /// From a1.
    pub(crate) squares: [Option<Mark>; 64],
    /// The size of value that has the deepest colour.
    pub(crate) full_scale: f64,
}

impl Render for Heatmap {
    fn render(&self) -> Markup {
        let cell = |at: usize, mark: Mark| {
            let colour = if mark.value < 0.0 { "loss" } else { "gain" };
            let depth = 60.0 * mark.value.abs() / self.full_scale;
            let tint = format!("--c:var(--{colour});--a:{depth:.0}%");
            let hint = format!("{}: {}", Square::index(at), mark.text(1, true));
            let holds_zero = mark.low < mark.high && mark.sign().is_none();
            html! { i.unsure[holds_zero] style=(tint) title=(hint) { (mark.value.round() + 0.0) } }
        };
        html! {
            figure {
                figcaption { b { (self.title) } }
                div.squares {
                    @for at in (0..64).map(|at| at ^ 56) {
                        @match self.squares[at] { Some(mark) => (cell(at, mark)), None => i {} }
                    }
                }
            }
        }
    }
}
