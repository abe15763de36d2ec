//! Playing games. Under node and depth limits a game is a pure function of its number, so threads
//! and interruptions change nothing.

mod adjudication;
mod book;
mod clock;
mod conduct;
mod entrant;
mod handicap;
mod limit;
mod openings;
mod outside;
mod player;
mod pool;
mod referee;
mod schedule;
mod shard;
mod spec;

pub(crate) use adjudication::{DrawRule, ResignRule};
pub(crate) use book::Book;
pub(crate) use clock::{RunningClock, TimeControl};
pub(crate) use conduct::Conduct;
pub(crate) use entrant::Entrant;
pub(crate) use handicap::{Handicap, Material};
pub(crate) use limit::Limit;
pub(crate) use openings::{Openings, Source};
pub(crate) use outside::{Command, Engines, Transcript};
pub(crate) use player::{Player, Start};
pub(crate) use pool::play_all;
pub(crate) use referee::{Rules, Variation};
pub(crate) use schedule::{Fixture, Schedule};
pub(crate) use shard::Shard;
pub(crate) use spec::PlayerSpec;
