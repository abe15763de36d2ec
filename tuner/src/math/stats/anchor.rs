//! A rating that is given, not estimated.

use std::{fmt, str::FromStr};

use counterweight::input::{Diagnostic, Result};

/// `NAME=ELO`, or `NAME` for 0.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Anchor {
    pub(crate) name: String,
    pub(crate) elo: f64,
}

impl FromStr for Anchor {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Self> {
        let (name, elo) = text.rsplit_once('=').unwrap_or((text, "0"));
        let elo = elo.trim().parse().ok().filter(|elo: &f64| elo.abs() <= 10_000.0);
        let elo = elo.ok_or_else(|| {
            Diagnostic::new(
                format!("`{text}` is not an anchor"),
                "write NAME=ELO, within 10000 of zero",
            )
        })?;
        Ok(Self { name: name.trim().to_owned(), elo })
    }
}

impl fmt::Display for Anchor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.name, self.elo)
    }
}

crate::base::serde_as_text!(Anchor);
