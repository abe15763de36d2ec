//! Faults in a step's settings, which remember the key that they are about.

use std::fmt::Display;
use std::ops::RangeInclusive;

use counterweight::input::{Diagnostic, Result};

pub(crate) struct Fault {
    pub(crate) key: &'static str,
    pub(crate) diagnostic: Diagnostic,
}

impl Fault {
    /// Refuses a `value` of `key` that lies outside its `range`.
    pub(crate) fn unless_within<T: PartialOrd + Display>(
        key: &'static str,
        value: Option<T>,
        range: RangeInclusive<T>,
    ) -> Result<(), Self> {
        value.filter(|value| !range.contains(value)).map_or(Ok(()), |value| {
            let cure = format!("use {} to {}", range.start(), range.end());
            Err(Self::new(key, format!("`{key}` cannot be {value}"), cure))
        })
    }

    pub(crate) fn new(
        key: &'static str,
        cause: impl Into<String>,
        cure: impl Into<String>,
    ) -> Self {
        Self { key, diagnostic: Diagnostic::new(cause, cure) }
    }
}

impl From<Fault> for Diagnostic {
    fn from(fault: Fault) -> Self {
        fault.diagnostic
    }
}

pub(crate) trait AtKey<T> {
    fn at_key(self, key: &'static str) -> Result<T, Fault>;
}

impl<T> AtKey<T> for Result<T> {
    fn at_key(self, key: &'static str) -> Result<T, Fault> {
        self.map_err(|diagnostic| Fault { key, diagnostic })
    }
}
