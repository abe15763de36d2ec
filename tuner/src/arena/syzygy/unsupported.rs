//! For systems that pyrrhic-rs does not serve.

use counterweight::chess::Position;
use counterweight::input::{Diagnostic, Result};

use crate::games::record::Outcome;

#[derive(Clone)]
pub(super) enum Prober {}

impl Prober {
    pub(super) fn open(_: &str) -> Result<Self> {
        Err(Diagnostic::new("tablebases cannot be read on this system", "leave out --syzygy"))
    }

    pub(super) fn probe(&self, _: &Position, _: bool) -> Option<Outcome> {
        match *self {}
    }
}
