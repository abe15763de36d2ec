//! Sparse features that any engine wrote. `docs/features.md` describes the format.

mod formula;
mod mismatch;
mod row;
mod schema;
mod static_eval;
pub(crate) mod table;

pub(crate) use row::Row;
pub(crate) use schema::{Schema, is_declaration};

use crate::base::notation::with_either_mark;

/// The largest number that is read.
const LARGEST: f64 = 1e6;
const ROW: &str = "write the result, then any of phase=0.5 scale=0.8 game=7 score=30 offset=-12 \
    eval=25, then name:count";

fn number(text: &str) -> Option<f64> {
    with_either_mark(text).filter(|it| it.abs() <= LARGEST)
}
