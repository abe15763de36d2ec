//! One step: what a kind of step implements, and what it works with.

pub(crate) mod checksums;
mod claim;
mod collector;
pub(crate) mod corrections;
pub(crate) mod difference;
mod entrants;
pub(crate) mod files;
mod folder;
mod job;
mod keys;
mod kind;
mod options;
mod plan;
mod players;
mod rehearsal;
mod stamp;
mod step;
mod summary;
pub(crate) mod tally;
mod task;
mod trial;

pub(crate) use claim::Claim;
pub(crate) use collector::Collector;
pub(crate) use entrants::entrants;
pub(crate) use folder::Folder;
pub(crate) use job::{Fill, Host, Job, Ledger, Product};
pub(crate) use keys::{Keys, SHARED_IN_RELEASE_1};
pub(crate) use kind::{Kind, Traits, Uses};
pub(crate) use options::{GameOptions, TestOptions};
pub(crate) use plan::{Design, Pairings, Plan, Play};
pub(crate) use players::{OnePlayer, PLAYERS_HELP, TwoPlayers};
pub(crate) use rehearsal::{Bill, Cost, Rehearsal};
pub(crate) use stamp::values_of;
pub(crate) use step::{Outputs, Setup, Step};
pub(crate) use summary::{Findings, Summary};
pub(crate) use task::Task;
