//! The sets that are compiled in, as each edition has them.

use crate::edition::{EDITIONS, Edition};
use crate::input::{Diagnostic, Result, Source};

macro_rules! sets {
    ($folder:literal: $($name:literal)*) => {
        &[$(($name, include_str!(concat!("../../../configs/", $folder, "/", $name, ".toml")))),*]
    };
}

/// Each edition's sets, by name and text. `configs/sets` holds the newest, and the rest are frozen.
const BY_EDITION: [&[(&str, &str)]; EDITIONS] = [
    sets!("editions/1":
        "gnu1987" "chessmate" "chessmate-printed" "rogers" "rival" "textbook" "pst" "gnu1987-tuned"
        "modern"
    ),
    sets!("sets":
        "gnu1987" "chessmate" "chessmate-printed" "rogers" "rival" "textbook" "pst" "gnu1987-tuned"
        "modern"
    ),
];

pub(crate) fn names(edition: Edition) -> impl Iterator<Item = &'static str> {
    BY_EDITION[edition.index()].iter().map(|&(name, _)| name)
}

/// The text of the set `NAME` in `edition`, or of `NAME@N` in edition N.
pub(super) fn source(edition: Edition, reference: &str) -> Result<Source> {
    let (name, number) =
        reference.split_once('@').map_or((reference, None), |it| (it.0, Some(it.1)));
    let named = number.map(str::parse).transpose();
    let edition = named.map_err(|fault: Diagnostic| fault.within(reference))?.unwrap_or(edition);
    let is_it = |known: &str| known.eq_ignore_ascii_case(name);
    match BY_EDITION[edition.index()].iter().find(|(known, _)| is_it(known)) {
        Some((name, text)) => Ok(Source::new(name, text)),
        None if names(Edition::NEWEST).any(is_it) => Err(Diagnostic::new(
            format!("edition {edition} has no set `{name}`"),
            format!("write `{name}@{}`", Edition::NEWEST),
        )),
        None => Err(Diagnostic::unknown("set", name, names(edition))
            .advise("(a set of your own is a path that ends in .toml)")),
    }
}
