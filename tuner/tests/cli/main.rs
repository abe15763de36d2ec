//! The `tuner` command, used as people use it. One program, since each would be linked apart.

#[cfg(unix)]
mod arena;
mod binary;
#[cfg(unix)]
mod builds;
mod claims;
mod continuation;
mod corrections;
mod discovery;
mod editions;
mod edits;
#[cfg(unix)]
mod engines;
mod experiments;
mod exports;
#[cfg(unix)]
mod fastchess;
mod features;
mod fits;
mod formats;
mod grids;
mod habits;
mod ideas;
mod keyboard;
#[path = "../../../engine/tests/layering/mod.rs"]
mod layering;
mod layers;
mod learning;
mod limits;
mod listing;
#[cfg(unix)]
mod live;
#[cfg(unix)]
mod manual;
mod matches;
mod odds;
mod other_programs;
mod ownership;
mod positions;
mod reference;
mod report;
mod resume;
mod sandbox;
mod scores;
mod selection;
#[cfg(target_os = "linux")]
mod signals;
mod slurm;
#[cfg(unix)]
mod slurm_faults;
mod stored;
mod studies;
#[cfg(unix)]
mod syzygy;
mod tables;
mod together;
mod training;
mod trust;
mod variants;
#[cfg(unix)]
mod xboard;
