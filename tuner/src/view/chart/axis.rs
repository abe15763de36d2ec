//! From values to pixels, with ticks at round numbers.

pub(super) struct Axis {
    values: [f64; 2],
    pixels: [f64; 2],
    step: f64,
}

impl Axis {
    /// Holds all of `values` between `pixels`, with ticks some `spacing` pixels apart.
    pub(super) fn holding(
        values: impl Iterator<Item = f64>,
        pixels: [f64; 2],
        spacing: f64,
    ) -> Self {
        let finite = values.filter(|value| value.is_finite());
        let span = finite.map(|it| [it, it]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
        let [low, high] = match span.unwrap_or_default() {
            [low, high] if high - low < 1e-9 * high.abs().max(1.0) => [low - 1.0, high + 1.0],
            span => span,
        };
        let least_step = (high - low) * spacing / (pixels[1] - pixels[0]).abs();
        let decade = libm::pow(10.0, libm::floor(libm::log10(least_step)));
        let step = [1.0, 2.0, 5.0].into_iter().find(|it| it * decade >= least_step).unwrap_or(10.0);
        Self { values: [low, high], pixels, step: step * decade }
    }

    pub(super) fn with_whole_ticks(self) -> Self {
        Self { step: self.step.max(1.0), ..self }
    }

    /// To a tenth of a pixel, which keeps the page small.
    pub(super) fn at(&self, value: f64) -> f64 {
        let ([low, high], [from, to]) = (self.values, self.pixels);
        let share = ((value - low) / (high - low)).clamp(0.0, 1.0);
        (10.0 * (from + share * (to - from))).round() / 10.0
    }

    /// The place and label of each.
    pub(super) fn ticks(&self) -> impl Iterator<Item = (f64, String)> {
        let [first, last] = [
            libm::ceil(self.values[0] / self.step - 1e-9),
            libm::floor(self.values[1] / self.step + 1e-9),
        ];
        (first as i64..=last as i64)
            .map(|number| number as f64 * self.step)
            .map(|it| (self.at(it), self.label(it)))
    }

    fn label(&self, value: f64) -> String {
        match self.step {
            _ if value == 0.0 => "0".into(),
            1e6.. => format!("{:.0}M", value / 1e6),
            1e3.. => format!("{:.0}k", value / 1e3),
            step => format!("{value:.*}", libm::ceil(-libm::log10(step) - 1e-9).max(0.0) as usize),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(values: &[f64]) -> String {
        let axis = Axis::holding(values.iter().copied(), [0.0, 300.0], 50.0);
        axis.ticks().map(|tick| tick.1).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn ticks_are_round_at_any_size() {
        assert_eq!(labels(&[-13.0, 41.0]), "-10 0 10 20 30 40");
        assert_eq!(labels(&[0.1, 0.3]), "0.10 0.15 0.20 0.25 0.30");
        assert_eq!(labels(&[0.0, 1e6]), "0 200k 400k 600k 800k 1000k");
    }

    #[test]
    fn values_without_a_span_still_make_an_axis() {
        assert_eq!(labels(&[7.0, f64::NAN, f64::INFINITY]), "6.0 6.5 7.0 7.5 8.0");
        assert_eq!(labels(&[]), "-1.0 -0.5 0 0.5 1.0");
    }
}
