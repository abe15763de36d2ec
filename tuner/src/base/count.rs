//! Counts as people write them.

use counterweight::input::{Diagnostic, Result};
use serde::{Deserialize, Deserializer, de::Error};

/// Reads a count such as `5000`, `5_000`, `5k` or `1.5M`.
pub(crate) fn parse<T: TryFrom<u64>>(text: &str) -> Result<T> {
    let digits = text.trim().replace('_', "");
    let scaled = |number: &str, scale: f64| {
        let value = number.parse::<f64>().ok()? * scale;
        let is_whole = (value - value.round()).abs() < 1e-6 && (0.0..1e18).contains(&value);
        is_whole.then_some(value.round() as u64)
    };
    let number = match digits.strip_suffix(['k', 'K']) {
        Some(thousands) => scaled(thousands, 1e3),
        None => digits.strip_suffix(['m', 'M']).map_or(digits.parse().ok(), |m| scaled(m, 1e6)),
    };
    let number = number.ok_or_else(|| {
        Diagnostic::new(
            format!("`{text}` is not a count"),
            "write a whole number such as 500 or 10k",
        )
    })?;
    T::try_from(number).map_err(|_| Diagnostic::new(format!("{text} is too large"), "use less"))
}

/// The same in TOML, where `10k` needs quotes.
pub(crate) fn in_toml<'de, D: Deserializer<'de>, T: TryFrom<u64>>(
    from: D,
) -> Result<Option<T>, D::Error> {
    let text = match toml::Value::deserialize(from)? {
        toml::Value::String(text) => text,
        other => other.to_string(),
    };
    parse(&text).map(Some).map_err(D::Error::custom)
}

// What `in_toml` reads, as a schema describes it.
#[derive(schemars::JsonSchema)]
#[schemars(untagged, inline)]
#[allow(dead_code, reason = "only its schema is used")]
pub(crate) enum Typed {
    Number(u64),
    Abbreviated(#[schemars(regex(pattern = "^[0-9][0-9_.]*[kKmM]?$"))] String),
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_may_be_abbreviated() {
        assert_eq!(
            ["7", "1_000", "10k", "1.1M"].map(parse),
            [7_u32, 1000, 10_000, 1_100_000].map(Ok)
        );
        for text in ["", "-1", "1.5", "1.0001k", "nank", "5000M"] {
            assert!(parse::<u32>(text).is_err(), "{text}");
        }
    }
}
