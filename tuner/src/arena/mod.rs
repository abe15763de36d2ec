//! Playing games. Under node and depth limits a game is a pure function of its number, so threads
//! and interruptions change nothing.

mod adjudication;
mod book;
mod clock;
mod openings;
mod player;
mod pool;
mod referee;
mod schedule;

pub(crate) use adjudication::{DrawRule, ResignRule};
pub(crate) use book::Book;
pub(crate) use clock::TimeControl;
pub(crate) use openings::Openings;
pub(crate) use player::Entrant;
pub(crate) use pool::play_all;
pub(crate) use referee::Rules;
pub(crate) use schedule::Schedule;
