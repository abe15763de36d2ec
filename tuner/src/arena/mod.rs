//! Playing games. Under node and depth limits a game is a pure function of its number, so threads
//! and interruptions change nothing.

mod adjudication;
mod book;
mod clock;
mod entrant;
mod openings;
mod outside;
mod player;
mod pool;
mod referee;
mod schedule;

pub(crate) use adjudication::{DrawRule, ResignRule};
pub(crate) use book::Book;
pub(crate) use clock::{RunningClock, TimeControl};
pub(crate) use entrant::{Brain, Entrant};
pub(crate) use openings::{Openings, Source};
pub(crate) use outside::{Program, Transcript};
pub(crate) use player::{Player, Start};
pub(crate) use pool::play_all;
pub(crate) use referee::Rules;
pub(crate) use schedule::{Fixture, Schedule};
