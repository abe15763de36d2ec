//! One quantity against another.

use maud::{Markup, html};

use super::axis::Axis;
use super::{Chart, LINE_HEIGHT, Mark, colour, cut, legend, width_of};

#[derive(Default)]
pub(crate) struct Plot {
    pub(crate) x_title: String,
    pub(crate) y_title: String,
    pub(crate) series: Vec<Series>,
    /// The heights of dashed lines.
    pub(crate) guides: Vec<f64>,
    /// A range of x to set off.
    pub(crate) shade: Option<[f64; 2]>,
    pub(crate) has_whole_x: bool,
}

pub(crate) struct Series {
    pub(crate) name: String,
    pub(crate) line: Line,
    pub(crate) points: Vec<(f64, Mark)>,
}

/// How intervals are shown: for many points, or for a few.
#[derive(Clone, Copy)]
pub(crate) enum Line {
    Band,
    Whiskers,
}

impl Series {
    pub(crate) fn of(line: Line, points: impl Iterator<Item = (f64, Mark)>) -> Self {
        Self { name: String::new(), line, points: points.collect() }
    }

    fn draw(&self, x: &Axis, y: &Axis) -> Markup {
        let trace = |height: fn(&Mark) -> f64| -> Vec<String> {
            self.points
                .iter()
                .map(|(at, it)| format!("{} {}", x.at(*at), y.at(height(it))))
                .collect()
        };
        html! {
            @match self.line {
                Line::Band if self.points.iter().any(|(_, it)| it.low < it.high) => {
                    @let outline: Vec<String> = trace(|it| it.low).into_iter().chain(trace(|it| it.high).into_iter().rev()).collect();
                    path.band d={ "M" (outline.join("L")) "z" } {}
                }
                Line::Band => {}
                Line::Whiskers => {
                    @for (at, mark) in &self.points {
                        path.line d={ "M" (x.at(*at)) " " (y.at(mark.low)) "V" (y.at(mark.high)) } {}
                        circle.solid cx=(x.at(*at)) cy=(y.at(mark.value)) r="3" {}
                    }
                }
            }
            @if !self.points.is_empty() { path.line d={ "M" (trace(|it| it.value).join("L")) } {} }
        }
    }
}

impl Plot {
    pub(crate) fn of(x_title: &str, y_title: &str, series: Series) -> Self {
        Self {
            x_title: x_title.into(),
            y_title: y_title.into(),
            series: vec![series],
            ..Self::default()
        }
    }

    fn points(&self) -> impl Iterator<Item = &(f64, Mark)> {
        self.series.iter().flat_map(|series| &series.points)
    }
}

impl Chart for Plot {
    fn is_empty(&self) -> bool {
        self.series.iter().all(|series| series.points.len() < 2)
    }

    fn draw(&self, width: f64) -> (Markup, f64) {
        let room_for = |title: &str| if title.is_empty() { 0.0 } else { LINE_HEIGHT };
        let (legend, top) = legend(self.series.iter().map(|it| it.name.as_str()), width);
        let top = top + room_for(&self.y_title) + 6.0;
        let bottom =
            top + (width / 5.0).round() + if self.y_title.is_empty() { 50.0 } else { 100.0 };
        let heights = self.points().flat_map(|it| it.1.extent()).chain(self.guides.iter().copied());
        let y = Axis::holding(heights, [bottom - 6.0, top], 26.0);
        let left = y.ticks().map(|tick| width_of(&tick.1)).fold(14.0, f64::max) + 6.0;
        let x = Axis::holding(self.points().map(|it| it.0), [left + 8.0, width - 18.0], 44.0);
        let x = if self.has_whole_x { x.with_whole_ticks() } else { x };
        let shapes = html! {
            (legend)
            @if let Some([from, to]) = self.shade.map(|range| range.map(|it| x.at(it))) {
                path.band.s2 d={ "M" (from - 1.0) " " (top) "H" (to + 1.0) "V" (bottom) "H" (from - 1.0) "z" } {}
            }
            text.faint y=(top - 12.0) { (self.y_title) }
            @for (y, label) in y.ticks() {
                path.grid d={ "M" (left) " " (y) "H" (width) } {}
                text.faint x=(left - 5.0) y=(y.round() + 4.0) text-anchor="end" { (label) }
            }
            @for (x, label) in x.ticks() {
                path.grid d={ "M" (x) " " (bottom - 2.0) "v5" } {}
                text.faint x=(x) y=(bottom + 15.0) text-anchor="middle" { (label) }
            }
            text.faint x=((left + width) / 2.0) y=(bottom + 15.0 + LINE_HEIGHT) text-anchor="middle" { (cut(&self.x_title, width - left)) }
            @for guide in &self.guides { path.guide d={ "M" (left) " " (y.at(*guide)) "H" (width) } {} }
            @for (number, series) in self.series.iter().enumerate().rev() { g class=(colour(number)) { (series.draw(&x, &y)) } }
        };
        (shapes, bottom + 20.0 + room_for(&self.x_title))
    }
}
