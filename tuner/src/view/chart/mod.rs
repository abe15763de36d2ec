//! Charts as plain SVG. Each is drawn at two widths, so that its text is legible on a phone.

mod axis;
mod forest;
mod heatmap;
mod plot;

pub(crate) use forest::{Forest, Row, Style};
pub(crate) use heatmap::Heatmap;
use maud::{Markup, PreEscaped, Render, html};
pub(crate) use plot::{Line, Plot, Series};

use crate::base::words::printable;
use crate::math::stats::Estimate;

pub(super) const STYLE: &str = include_str!("style.css");
/// As many as there are colours.
pub(crate) const MOST_SERIES: usize = 6;
const WIDE: f64 = 680.0;
const NARROW: f64 = 340.0;
/// Generous, since the reader's font is unknown.
const LETTER: f64 = 7.0;
const LINE_HEIGHT: f64 = 18.0;
/// How far from the middle of its interval a value with ± may lie, as a share of the margin.
const LARGEST_SKEW: f64 = 0.1;

/// A value with its interval.
#[derive(Clone, Copy)]
pub(crate) struct Mark {
    pub(crate) value: f64,
    pub(crate) low: f64,
    pub(crate) high: f64,
}

impl Mark {
    pub(crate) fn exact(value: f64) -> Self {
        Self::around(value, 0.0)
    }

    pub(crate) fn around(value: f64, margin: f64) -> Self {
        Self { value, low: value - margin, high: value + margin }
    }

    /// Just the bound, if one side scored every point.
    pub(crate) fn of_elo(estimate: &Estimate) -> Option<Self> {
        let value = estimate.central()?;
        let [low, high] = [estimate.elo_low, estimate.elo_high].map(|it| it.unwrap_or(value));
        Some(Self { value, low, high })
    }

    /// Whether the interval lies above 0, or below.
    pub(super) fn sign(self) -> Option<bool> {
        (self.low > 0.0 || self.high < 0.0).then_some(self.low > 0.0)
    }

    /// With ± only if the interval lies evenly around the value, and that says the same of 0.
    pub(crate) fn text(self, decimals: usize, is_signed: bool) -> String {
        let number = |it: f64| {
            if is_signed { format!("{it:+.decimals$}") } else { format!("{it:.decimals$}") }
        };
        let (value, margin) = (number(self.value), (self.high - self.low) / 2.0);
        let misleads = Self::around(self.value, margin).sign() != self.sign();
        match (self.high - self.value - margin).abs() {
            _ if margin <= 0.0 => value,
            skew if skew <= LARGEST_SKEW * margin && !misleads => {
                format!("{value} ± {margin:.decimals$}")
            }
            _ => format!("{value} ({} to {})", number(self.low), number(self.high)),
        }
    }

    fn extent(self) -> [f64; 3] {
        [self.low, self.value, self.high]
    }
}

pub(crate) trait Chart {
    fn is_empty(&self) -> bool;

    /// Its shapes, and the height that they take.
    fn draw(&self, width: f64) -> (Markup, f64);
}

pub(crate) struct Figure {
    title: String,
    caption: String,
    chart: Box<dyn Chart>,
}

impl Figure {
    pub(crate) fn new(
        title: impl Into<String>,
        caption: impl Into<String>,
        chart: impl Chart + 'static,
    ) -> Self {
        Self { title: title.into(), caption: caption.into(), chart: Box::new(chart) }
    }

    pub(crate) fn title(&self) -> &str {
        &self.title
    }

    pub(super) fn is_empty(&self) -> bool {
        self.chart.is_empty()
    }

    /// For a gallery, where it is narrow on any screen.
    pub(super) fn small(&self) -> Markup {
        html! { @if !self.is_empty() { figure { figcaption { b { (self.title) } } (self.svg(NARROW, "")) } } }
    }

    /// A file that stands alone, with its title and caption inside.
    pub(crate) fn svg_file(&self) -> String {
        const MARGIN: f64 = 16.0;
        let (shapes, height) = self.chart.draw(WIDE);
        let mut lines = textwrap::wrap(&self.caption, (WIDE / LETTER * 1.1) as usize);
        lines.retain(|line| !line.is_empty());
        let top = MARGIN + LINE_HEIGHT * (lines.len() as f64 + 1.5);
        let (width, height) = (WIDE + 2.0 * MARGIN, top + height + MARGIN);
        let file = html! {
            svg.chart xmlns="http://www.w3.org/2000/svg" width=(width) height=(height) viewBox={ "0 0 " (width) " " (height) } {
                style { (PreEscaped(STYLE)) }
                rect.paper width=(width) height=(height) {}
                text.title x=(MARGIN) y=(MARGIN + 12.0) { (cut(&self.title, WIDE)) }
                @for (number, line) in (1..).zip(&lines) {
                    text.faint x=(MARGIN) y=(MARGIN + 13.0 + LINE_HEIGHT * f64::from(number)) { (printable(line)) }
                }
                g transform={ "translate(" (MARGIN) " " (top) ")" } { (shapes) }
            }
        };
        file.into_string() + "\n"
    }

    fn svg(&self, width: f64, class: &str) -> Markup {
        let (shapes, height) = self.chart.draw(width);
        html! { svg class={ "chart " (class) } viewBox={ "0 0 " (width) " " (height) } role="img" aria-label=(self.title) { (shapes) } }
    }
}

impl Render for Figure {
    fn render(&self) -> Markup {
        html! {
            figure {
                figcaption { b { (self.title) } (self.caption) }
                (self.svg(WIDE, "wide")) (self.svg(NARROW, "narrow"))
            }
        }
    }
}

fn width_of(text: &str) -> f64 {
    console::measure_text_width(text) as f64 * LETTER
}

/// As much of `text` as fits in `room`.
fn cut(text: &str, room: f64) -> String {
    let (text, letters) = (printable(text), (room / LETTER) as usize);
    if width_of(&text) <= room {
        text
    } else {
        console::truncate_str(&text, letters, "…").into_owned()
    }
}

fn colour(series: usize) -> String {
    format!("s{}", series % MOST_SERIES)
}

/// The names of the series beside their colours, and the height that they take.
fn legend<'a>(names: impl Iterator<Item = &'a str>, width: f64) -> (Markup, f64) {
    const INDENT: f64 = 14.0;
    let (mut x, mut y, mut entries) = (width, 0.0, Vec::new());
    for (series, name) in names.enumerate().filter(|it| !it.1.is_empty()) {
        let name = cut(name, width - INDENT);
        if x + INDENT + width_of(&name) > width {
            (x, y) = (0.0, y + LINE_HEIGHT);
        }
        entries.push(html! {
            circle class={ "solid " (colour(series)) } cx=(x + 5.0) cy=(y - 9.0) r="4" {}
            text x=(x + INDENT) y=(y - 5.0) { (name) }
        });
        x += 2.0 * INDENT + width_of(&name);
    }
    (html! { @for entry in entries { (entry) } }, if y > 0.0 { y + 6.0 } else { 0.0 })
}
