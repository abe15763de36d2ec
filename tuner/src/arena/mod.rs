//! Playing games. Under node and depth limits a game is a pure function of its number, so threads
//! and interruptions change nothing.

mod adjudication;
mod book;
mod clock;
mod conduct;
mod entrant;
mod handicap;
mod limit;
mod names;
mod openings;
mod outside;
mod player;
mod pool;
mod referee;
mod runner;
mod schedule;
mod shard;
mod spec;
mod syzygy;

pub(crate) use adjudication::{Adjudication, DrawRule, ResignRule};
pub(crate) use book::Book;
pub(crate) use clock::{RunningClock, TimeControl};
pub(crate) use conduct::Conduct;
pub(crate) use entrant::Entrant;
pub(crate) use handicap::{Handicap, Material};
pub(crate) use limit::Limit;
pub(crate) use openings::{Openings, Source};
pub(crate) use outside::{Command, Engines, Patience, Protocol, Transcript};
pub(crate) use player::{Player, Start};
pub(crate) use pool::play_all;
pub(crate) use referee::{Rules, Variation};
pub(crate) use runner::MatchRunner;
pub(crate) use schedule::{Fixture, Schedule};
pub(crate) use shard::Shard;
pub(crate) use spec::{PlayerSpec, SharedSettings};
pub(crate) use syzygy::{Probed, TableFiles, Tablebases};
