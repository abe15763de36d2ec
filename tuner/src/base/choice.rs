//! Choices in suffixes such as `,scores=white`, spelt as on the command line.

use clap::ValueEnum;
use counterweight::input::{Diagnostic, Result};

pub(crate) fn name_of(value: &impl ValueEnum) -> Option<String> {
    Some(value.to_possible_value()?.get_name().to_owned())
}

/// `kind` is what an error calls it.
pub(crate) fn choice<T: ValueEnum>(kind: &str, text: &str) -> Result<T> {
    T::from_str(text.trim(), true).map_err(|_| {
        Diagnostic::unknown(kind, text, T::value_variants().iter().filter_map(name_of))
    })
}

pub(crate) fn suffix(key: &str, value: Option<impl ValueEnum>) -> Option<String> {
    Some(format!(",{key}={}", name_of(&value?)?))
}
