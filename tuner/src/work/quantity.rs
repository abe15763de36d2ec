//! A figure that can be set beside the same figure of other steps, or averaged with it.

use serde::{Deserialize, Serialize};

use crate::math::stats::Estimate;
use crate::view::chart::{Mark, Row};
use crate::view::comparison::{Measure, Shape};
use crate::view::interval_text;

pub(crate) const ELO: &str = "Elo";
pub(super) const GAIN: &str = "Elo over the start";

/// If it has no value, one end of its 95% interval may still be known, or a range in which it is flat.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Quantity {
    pub(crate) name: String,
    pub(crate) unit: String,
    pub(crate) value: Option<f64>,
    pub(crate) low: Option<f64>,
    pub(crate) high: Option<f64>,
}

impl Quantity {
    pub(crate) fn new(
        name: impl Into<String>,
        unit: &str,
        Mark { value, low, high }: Mark,
    ) -> Self {
        let [value, low, high] = [value, low, high].map(Some);
        Self { name: name.into(), unit: unit.into(), value, low, high }
    }

    pub(crate) fn of_elo(name: impl Into<String>, estimate: &Estimate) -> Self {
        let &Estimate { elo: value, elo_low: low, elo_high: high, .. } = estimate;
        Self { name: name.into(), unit: ELO.into(), value, low, high }
    }

    /// The gain of a step that ends with the set that it began with.
    pub(crate) fn no_gain() -> Self {
        Self::new(GAIN, ELO, Mark::exact(0.0))
    }

    pub(crate) fn all_in(Measure { unit, shape, .. }: Measure) -> Vec<Self> {
        let of_row = |row: Row| Some(Self::new(row.label, unit, (*row.marks.first()?)?));
        match shape {
            Shape::One(row) => of_row(Row { label: unit.into(), ..row }).into_iter().collect(),
            Shape::Rows(rows) => rows.into_iter().filter_map(of_row).collect(),
            Shape::Curve(name, series) => {
                let of_point = |(at, mark)| Self::new(format!("{name} {at}"), unit, mark);
                series.points.into_iter().map(of_point).collect()
            }
        }
    }

    pub(crate) fn mark(&self) -> Option<Mark> {
        Some(Mark { value: self.value?, low: self.low?, high: self.high? })
    }

    pub(crate) fn is_elo(&self) -> bool {
        self.unit.starts_with(ELO)
    }

    /// Its name, with its unit if the name does not say that.
    pub(crate) fn title(&self) -> String {
        let Self { name, unit, .. } = self;
        let unit = if self.is_elo() { ELO.into() } else { unit.to_lowercase() };
        if name.contains(&unit) { name.clone() } else { format!("{name} ({unit})") }
    }

    /// With as many decimals as its interval warrants.
    pub(crate) fn text(&self) -> String {
        if let (None, Some(low), Some(high)) = (self.value, self.low, self.high) {
            return format!("flat from {low} to {high}");
        }
        let margin = self.mark().map_or(0.0, |mark| (mark.high - mark.low) / 2.0);
        let decimals =
            if margin > 0.0 { (1.0 - margin.log10().floor()).clamp(0.0, 4.0) } else { 0.0 };
        // Rounded here, so that nothing shows as -0.
        let scale = libm::pow(10.0, decimals);
        let value = self.value.map(|it| if (it * scale).round() == 0.0 { 0.0 } else { it });
        interval_text([value, self.low, self.high], decimals as usize, self.is_elo())
    }
}
