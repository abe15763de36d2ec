//! What a kind of step is.

use std::fmt::Debug;

use counterweight::Edition;
use counterweight::input::Result;
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Findings, GameOptions, Job, Keys, Rehearsal};
use crate::arena::PlayerSpec;
use crate::base::fault::Fault;
use crate::math::stats::Sprt;
use crate::training::DataSpec;

/// The settings of one kind of step. The same fields are its command's flags, its keys in TOML and
/// its schema.
///
/// A key that is added later must be unset, `false` or empty in the editions before it, or the logs
/// of their runs would no longer match their [stamps](super::Step::stamp).
pub(crate) trait Kind:
    Clone + Debug + Serialize + JsonSchema + clap::Args + 'static
{
    const TRAITS: Traits;

    type Findings: Findings + DeserializeOwned;

    fn read(keys: &mut Keys<'_, '_>) -> Result<Self>;

    /// Fills in what was left unsaid. Every default is here, and a released edition's never changes.
    fn complete(&mut self, edition: Edition);

    fn uses(&mut self) -> Uses<'_>;

    /// Whether these settings make a set, if the kind ever does.
    fn makes_set(&self) -> bool {
        true
    }

    /// The test that may end its own games.
    fn sprt(&self) -> Option<Sprt> {
        None
    }

    /// For a kind whose games depend on how many are planned: notes that these settings go on from the
    /// `stored` ones, whose games are to be kept.
    fn continue_from(&mut self, _stored: &Self) {}

    /// The settings that these go on from, if any.
    fn predecessor(&self) -> Option<Self> {
        None
    }

    /// Finds what is wrong before any game is played, and tells the `rehearsal` what work lies ahead.
    fn rehearse(&self, rehearsal: &mut Rehearsal<'_>) -> Result<(), Fault>;

    /// Does the work. It need not know whether the `job` records a run or verifies one.
    fn perform(&self, job: &mut Job<'_>) -> Result<Self::Findings>;
}

/// What the rest of the program must know of a kind.
#[derive(Clone, Copy)]
pub(crate) struct Traits {
    /// In files and on the command line.
    pub(crate) name: &'static str,
    /// If not, it is only a part of other steps, or a step in a file.
    pub(crate) is_command: bool,
    pub(crate) plays_games: bool,
    /// Whether later steps can name it as their data.
    pub(crate) makes_log: bool,
    /// Whether later steps can name it as a set, if it starts from one.
    pub(crate) makes_set: bool,
    /// Whether it is just games, none of which depends on another, so that it can be sharded.
    pub(crate) is_divisible: bool,
    /// The key that can be raised to extend a finished run.
    pub(crate) grows_by: Option<&'static str>,
    /// Whether, as a part of a larger step, it takes that step's seed and not one of its own.
    pub(crate) shares_seed: bool,
    /// Whether it only makes games for other steps, and so is not what a report leads with.
    pub(crate) is_preparation: bool,
    /// Flags of every run that mean nothing to it, and stay out of its help.
    pub(crate) idle_flags: &'static [&'static str],
}

impl Traits {
    pub(crate) const fn named(name: &'static str) -> Self {
        Self {
            name,
            is_command: true,
            plays_games: false,
            makes_log: false,
            makes_set: false,
            is_divisible: false,
            grows_by: None,
            shares_seed: false,
            is_preparation: false,
            idle_flags: &[],
        }
    }

    /// Of a kind that is nothing but independent games.
    pub(crate) const fn of_games(name: &'static str) -> Self {
        Self {
            plays_games: true,
            makes_log: true,
            is_divisible: true,
            grows_by: Some("games"),
            ..Self::named(name)
        }
    }
}

/// All that a step's settings name outside themselves.
#[derive(Default)]
pub(crate) struct Uses<'a> {
    /// The set that it starts from.
    pub(crate) set: Option<&'a str>,
    /// The set that it compares that one with. If none is named, it is the one that that one extends.
    pub(crate) base: Option<&'a mut Option<String>>,
    pub(crate) players: Vec<&'a mut PlayerSpec>,
    pub(crate) games: Option<&'a mut GameOptions>,
    /// Files, run folders or earlier steps to fit to.
    pub(crate) data: Option<&'a mut Vec<DataSpec>>,
    /// Files of features, or folders of their parts.
    pub(crate) features: Option<&'a mut Vec<DataSpec>>,
    /// Its other files, each with its key.
    pub(crate) files: Vec<(&'static str, &'a mut String)>,
}

impl<'a> Uses<'a> {
    pub(crate) fn playing(
        players: impl IntoIterator<Item = &'a mut PlayerSpec>,
        games: &'a mut GameOptions,
    ) -> Self {
        Self { players: players.into_iter().collect(), games: Some(games), ..Self::default() }
    }

    /// The paths of its input files, or the names of earlier steps, each with its key.
    pub(crate) fn inputs(self) -> Vec<(&'static str, &'a mut String)> {
        let own_books = self.players.into_iter().filter_map(|player| player.book.as_mut());
        let book = self.games.and_then(|games| games.book.as_mut());
        let data = self.data.into_iter().flatten().map(|source| ("data", &mut source.path));
        let books = own_books.map(|it| ("players", it)).chain(book.map(|it| ("book", it)));
        let features = self.features.into_iter().flatten().map(|it| ("features", &mut it.path));
        self.files.into_iter().chain(features).chain(books).chain(data).collect()
    }
}
