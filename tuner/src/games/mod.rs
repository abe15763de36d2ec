//! A game's record, the file formats that hold games and positions, and the log of a run.

pub(crate) mod formats;
pub(crate) mod log;
pub(crate) mod parquet;
pub(crate) mod playback;
pub(crate) mod record;
pub(crate) mod scores;
