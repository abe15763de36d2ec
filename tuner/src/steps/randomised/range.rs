//! How a range is written: `material.knight=200..450`.

use std::{fmt, str::FromStr};

use counterweight::input::{Diagnostic, Result, plain_punctuation};

use crate::math::stats::Axis;

/// Seven figures are kept of a value, so a range must be wider than that can tell.
const LARGEST_END: f64 = 1e7;
const LEAST_RELATIVE_WIDTH: f64 = 1e-5;

#[derive(Clone, Debug, PartialEq)]
pub(in crate::steps) struct Range {
    pub(in crate::steps) name: String,
    /// It is whole if neither end was written with a decimal point.
    pub(in crate::steps) axis: Axis,
}

impl FromStr for Range {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Self> {
        let plain = plain_punctuation(text).replace('…', "..").replace("...", "..");
        let read = || {
            let (name, ends) = plain.trim().trim_matches(['\'', '"']).rsplit_once('=')?;
            let (low, high) = ends.split_once("..")?;
            let is_whole = [low, high].iter().all(|end| end.trim().parse::<i64>().is_ok());
            let end = |end: &str| end.trim().parse().ok().filter(|it: &f64| it.abs() < LARGEST_END);
            let axis = Axis { low: end(low)?, high: end(high)?, is_whole };
            Some(Self { name: name.trim().to_owned(), axis })
        };
        let range = read().ok_or_else(|| {
            let cure =
                "write NAME=LOW..HIGH, as in material.knight=200..450, with ends below ten million";
            Diagnostic::new(format!("`{text}` is not a range"), cure)
        })?;
        let Axis { low, high, is_whole } = range.axis;
        if high - low <= if is_whole { 0.0 } else { LEAST_RELATIVE_WIDTH * high.abs().max(1e-9) } {
            let cause = format!("the range of {} from {low} to {high} is empty", range.name);
            return Err(Diagnostic::new(
                cause,
                "write the lower end first, and a higher one after",
            ));
        }
        Ok(range)
    }
}

impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.axis {
            Axis { low, high, is_whole: true } => write!(f, "{}={low}..{high}", self.name),
            Axis { low, high, .. } => write!(f, "{}={low:?}..{high:?}", self.name),
        }
    }
}

crate::base::serde_as_text!(Range);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_reads_back_and_an_empty_one_is_refused() {
        for (typed, written) in
            [("a.b = −5 .. 7", "a.b=-5..7"), ("Skill Level=0…2.0", "Skill Level=0.0..2.0")]
        {
            assert_eq!(typed.parse::<Range>().unwrap().to_string(), written);
        }
        for typed in ["a=5..5", "a=7..5", "a=..5", "a=1-5", "1..5", "a=0..inf", "a=nan..1"] {
            assert!(typed.parse::<Range>().is_err(), "{typed}");
        }
    }
}
