//! Named rows along one axis: values with their intervals, or bars.

use maud::{Markup, html};

use super::axis::Axis;
use super::{Chart, LINE_HEIGHT, MOST_SERIES, Mark, colour, cut, legend, width_of};
use crate::math::stats::Estimate;
use crate::view::elo_text;

/// Between the marks of one row.
const LANE: f64 = 9.0;
const GAP: f64 = 12.0;

#[derive(Default)]
pub(crate) struct Forest {
    pub(crate) unit: String,
    pub(crate) rows: Vec<Row>,
    /// The names of each row's marks, if it has several.
    pub(crate) series: Vec<String>,
    pub(crate) style: Style,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Style {
    #[default]
    Intervals,
    /// Intervals, coloured by the side of 0 that they lie on.
    Verdicts,
    Bars,
}

#[derive(Default)]
pub(crate) struct Row {
    pub(crate) label: String,
    pub(crate) marks: Vec<Option<Mark>>,
    /// An earlier value, drawn as a ring.
    pub(crate) before: Option<f64>,
    /// What stands at its right.
    pub(crate) text: String,
}

impl Row {
    pub(crate) fn new(label: impl Into<String>, mark: Mark, decimals: usize) -> Self {
        Self {
            label: label.into(),
            marks: vec![Some(mark)],
            before: None,
            text: mark.text(decimals, false),
        }
    }

    pub(crate) fn signed(label: impl Into<String>, mark: Mark, decimals: usize) -> Self {
        Self { text: mark.text(decimals, true), ..Self::new(label, mark, decimals) }
    }

    pub(crate) fn of_elo(label: impl Into<String>, estimate: &Estimate) -> Option<Self> {
        Some(Self { text: elo_text(estimate, 0), ..Self::new(label, Mark::of_elo(estimate)?, 0) })
    }
}

impl Forest {
    pub(crate) fn of(unit: &str, rows: Vec<Row>) -> Self {
        Self { unit: unit.into(), rows, ..Self::default() }
    }

    fn axis(&self, pixels: [f64; 2]) -> Axis {
        let marks = self.rows.iter().flat_map(|row| row.marks.iter().flatten());
        let befores = self.rows.iter().filter_map(|row| row.before);
        let axis = Axis::holding(
            marks.flat_map(|it| it.extent()).chain(befores).chain([0.0]),
            pixels,
            44.0,
        );
        if self.style == Style::Bars { axis.with_whole_ticks() } else { axis }
    }

    /// `y` is the height of its first mark.
    fn marks(&self, row: &Row, axis: &Axis, y: f64) -> Markup {
        let draw = |series: usize, mark: Mark| {
            let y = y + LANE * series as f64;
            let [low, value, high] = mark.extent().map(|it| axis.at(it));
            let shade = match (self.style, mark.sign()) {
                (Style::Verdicts, Some(is_gain)) => usize::from(!is_gain),
                (Style::Verdicts, None) => MOST_SERIES - 1,
                _ => series,
            };
            html! {
                g class=(colour(shade)) {
                    @if self.style == Style::Bars {
                        path.solid d={ "M" (axis.at(0.0)) " " (y - 6.0) "H" (value) "v12H" (axis.at(0.0)) "z" } {}
                    } @else {
                        path.line d={ "M" (low) " " (y) "H" (high) } {}
                        circle.solid cx=(value) cy=(y) r="3.5" { @if row.text.is_empty() { title { (mark.text(2, false)) } } }
                    }
                }
            }
        };
        html! {
            @if let Some(before) = row.before { circle.ring cx=(axis.at(before)) cy=(y) r="4" {} }
            @for (series, mark) in row.marks.iter().enumerate() { @if let Some(mark) = mark { (draw(series, *mark)) } }
        }
    }
}

impl Chart for Forest {
    fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    fn draw(&self, width: f64) -> (Markup, f64) {
        let widest = |text: fn(&Row) -> &str| {
            self.rows.iter().map(|row| width_of(text(row))).fold(0.0, f64::max)
        };
        let (labels, texts) = (widest(|row| &row.label), widest(|row| &row.text));
        // Where words would leave the marks too little room, they get a line of their own.
        let is_stacked = labels + texts > 0.5 * width;
        let (left, right, drop) = if is_stacked { (0.0, 0.0, 15.0) } else { (labels, texts, 0.0) };
        let axis = self.axis([left + GAP, width - right - GAP]);
        let (legend, top) = legend(self.series.iter().map(String::as_str), width);
        let lanes = LANE * self.series.len().saturating_sub(1) as f64;
        let pitch = 22.0 + drop + lanes;
        let bottom = top + pitch * self.rows.len() as f64;
        let rows = || (0..).map(|number| top + pitch * f64::from(number)).zip(&self.rows);
        let shapes = html! {
            (legend)
            @for (y, _) in rows().step_by(2) { rect.panel y=(y) width=(width) height=(pitch) {} }
            @for (x, label) in axis.ticks() {
                path class=(if label == "0" { "guide" } else { "grid" }) d={ "M" (x) " " (top) "V" (bottom) } {}
                text.faint x=(x) y=(bottom + 14.0) text-anchor="middle" { (label) }
            }
            text.faint x=((left + width - right) / 2.0) y=(bottom + 14.0 + LINE_HEIGHT) text-anchor="middle" { (self.unit) }
            @for (y, row) in rows() {
                @let baseline = y + 15.0 + if is_stacked { 0.0 } else { lanes / 2.0 };
                text x="4" y=(baseline) { (cut(&row.label, width - width_of(&row.text) - GAP)) }
                text x=(width - 4.0) y=(baseline) text-anchor="end" { (row.text) }
                (self.marks(row, &axis, y + 11.0 + drop))
            }
        };
        (shapes, bottom + 2.0 * LINE_HEIGHT + 2.0)
    }
}
