//! The `tuner` command, used as people use it. One program, since each would link polars again.

#[cfg(unix)]
mod engines;
mod experiments;
mod fits;
mod formats;
mod habits;
mod keyboard;
mod learning;
mod limits;
#[cfg(unix)]
mod manual;
mod matches;
mod positions;
mod reference;
mod report;
mod resume;
mod sandbox;
mod slurm;
mod stored;
mod studies;
mod training;
mod trust;
