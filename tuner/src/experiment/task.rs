//! The kinds of step, and what each reads and makes.

use counterweight::input::Result;
use serde::Serialize;

use super::keys::{FromKeys, Keys};
use super::{
    Ablating, Fitting, FittingStudy, Games, Importing, Improving, PlayerSpec, Study, Sweeping,
    Tuning,
};

/// Declares the kinds, each with its settings and its name in files and on the command line.
macro_rules! kinds {
    ($($variant:ident($settings:ty) = $name:literal),* $(,)?) => {
        #[derive(Clone, Debug, PartialEq, Serialize)]
        #[serde(tag = "kind")]
        pub(crate) enum Task {
            $(#[serde(rename = $name)] $variant($settings),)*
        }

        impl Task {
            pub(crate) const KINDS: &[&str] = &[$($name),*];

            pub(crate) fn kind(&self) -> &'static str {
                match self {
                    $(Self::$variant(_) => $name,)*
                }
            }

            /// There is none if the `kind` is unknown.
            pub(super) fn read(kind: &str, keys: &mut Keys<'_, '_>) -> Option<Result<Self>> {
                match kind {
                    $($name => Some(<$settings>::from_keys(keys).map(Self::$variant)),)*
                    _ => None,
                }
            }
        }
    };
}

kinds! {
    Selfplay(Games) = "selfplay",
    Match(Games) = "match",
    Tournament(Games) = "tournament",
    Fit(Fitting) = "fit",
    Import(Importing) = "import",
    Improve(Box<Improving>) = "improve",
    Spsa(Study<Tuning>) = "spsa",
    Ablate(Box<FittingStudy<Ablating>>) = "ablate",
    Sweep(Study<Sweeping>) = "sweep",
}

/// The settings that several kinds have, borrowed as `$task` is.
macro_rules! shared_settings {
    ($task:expr, $($mutably:tt)?) => {
        match $task {
            Task::Selfplay(games) | Task::Match(games) | Task::Tournament(games) => (Some(games), None, None),
            Task::Fit(fitting) => (None, Some(fitting), None),
            Task::Import(importing) => (None, None, Some(&$($mutably)? importing.files[..])),
            Task::Improve(it) => (Some(&$($mutably)? it.games), Some(&$($mutably)? it.fitting), None),
            Task::Ablate(it) => (Some(&$($mutably)? it.games), Some(&$($mutably)? it.fitting), None),
            Task::Sweep(it) => (Some(&$($mutably)? it.games), None, None),
            Task::Spsa(it) => (Some(&$($mutably)? it.games), None, Some(shared_settings!(@slice it.own.parameters, $($mutably)?))),
        }
    };
    (@slice $option:expr, mut) => { $option.as_mut_slice() };
    (@slice $option:expr,) => { $option.as_slice() };
}

impl Task {
    pub(crate) fn games(&self) -> Option<&Games> {
        shared_settings!(self,).0
    }

    pub(super) fn games_mut(&mut self) -> Option<&mut Games> {
        shared_settings!(self, mut).0
    }

    pub(super) fn fitting(&self) -> Option<&Fitting> {
        shared_settings!(self,).1
    }

    pub(super) fn fitting_mut(&mut self) -> Option<&mut Fitting> {
        shared_settings!(self, mut).1
    }

    /// Whether it is just games, none of which depends on another. They can then be shared out among
    /// machines, and more can be added.
    pub(crate) fn is_divisible(&self) -> bool {
        matches!(self, Self::Selfplay(_) | Self::Match(_) | Self::Tournament(_))
    }

    /// Whether later steps can name it as their data.
    pub(crate) fn makes_log(&self) -> bool {
        self.is_divisible() || matches!(self, Self::Import(_) | Self::Spsa(_))
    }

    /// Whether later steps can name it as a set.
    pub(crate) fn makes_set(&self) -> bool {
        matches!(self, Self::Fit(_) | Self::Improve(_) | Self::Spsa(_)) && !self.sets().is_empty()
    }

    /// The paths of its input files, or the names of earlier steps, each with its key.
    pub(super) fn inputs_mut(&mut self) -> Vec<(&'static str, &mut String)> {
        let files_key = if matches!(self, Self::Import(_)) { "files" } else { "parameters" };
        let (games, fitting, files) = shared_settings!(self, mut);
        let mut inputs: Vec<_> =
            files.into_iter().flatten().map(|file| (files_key, file)).collect();
        if let Some(Games { players, book, .. }) = games {
            inputs.extend(
                players.iter_mut().filter_map(|player| Some(("players", player.book.as_mut()?))),
            );
            inputs.extend(book.as_mut().map(|book| ("book", book)));
        }
        if let Some(Fitting { data, features, .. }) = fitting {
            inputs.extend(data.iter_mut().map(|source| ("data", &mut source.path)));
            inputs.extend(features.iter_mut().map(|source| ("features", &mut source.path)));
        }
        inputs
    }

    pub(super) fn players(&self) -> impl Iterator<Item = &PlayerSpec> {
        self.games().into_iter().flat_map(|games| &games.players)
    }

    /// The names or paths of the sets that it uses.
    pub(crate) fn sets(&self) -> Vec<&str> {
        let players = self.players().filter(|player| player.command().is_none());
        let fitted = self.fitting().and_then(|fitting| fitting.set.as_deref());
        fitted.into_iter().chain(players.map(|player| player.set.as_str())).collect()
    }
}
