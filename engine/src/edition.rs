//! Editions, which pin behaviour so that old experiments repeat.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, de};

use crate::input::{Diagnostic, Result};

/// A numbered version of every default and built-in set. A released edition never changes.
///
/// It is written as a bare number, in text and with serde alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(transparent)]
pub struct Edition(u32);

impl Edition {
    /// The behaviour of release 1.
    pub const FIRST: Self = Self(1);
    /// The newest edition that this release has.
    pub const NEWEST: Self = Self(2);

    /// Its number, from 1.
    pub const fn number(self) -> u32 {
        self.0
    }

    /// Its place in a table that has a row for each edition.
    pub(crate) const fn index(self) -> usize {
        self.0 as usize - 1
    }

    fn numbered(number: i64) -> Result<Self> {
        let newest = Self::NEWEST;
        match u32::try_from(number) {
            Ok(number @ 1..) if number <= newest.0 => Ok(Self(number)),
            _ if number < 1 => {
                Err(Diagnostic::new(format!("there is no edition {number}"), choices()))
            }
            _ => Err(Diagnostic::new(
                format!("edition {number} is newer than this release, whose newest is {newest}"),
                format!("{}, or a newer Counterweight", choices()),
            )),
        }
    }
}

/// The length of a table that has a row for each edition.
pub(crate) const EDITIONS: usize = Edition::NEWEST.index() + 1;

fn choices() -> String {
    format!("use a number from {} to {}", Edition::FIRST, Edition::NEWEST)
}

impl fmt::Display for Edition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for Edition {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Self> {
        let no_number = |_| Diagnostic::new(format!("`{text}` is not an edition"), choices());
        Self::numbered(text.trim().parse().map_err(no_number)?)
    }
}

impl<'de> Deserialize<'de> for Edition {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::numbered(i64::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}
