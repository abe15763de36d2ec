//! The `tuner` command, used as people use it. One program, since each would link polars again.

#[cfg(unix)]
mod engines;
mod experiments;
mod fits;
mod formats;
mod keyboard;
mod learning;
mod matches;
mod positions;
mod reference;
mod resume;
mod sandbox;
mod slurm;
mod studies;
mod training;
