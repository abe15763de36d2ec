//! The `tuner` command, used as people use it. One program, since each would link polars again.

mod experiments;
mod fits;
mod matches;
mod positions;
mod reference;
mod sandbox;
