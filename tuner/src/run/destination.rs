//! Where a run goes.

use std::path::{Path, PathBuf};

use counterweight::Edition;
use counterweight::input::Result;

use super::{Draft, Experiment, ownership};
use crate::work::{Folder, files};

#[derive(Clone, Copy)]
pub(crate) enum Destination<'a> {
    Chosen(&'a Path),
    /// The first of `results/NAME`, `results/NAME-2`, … that is free or holds the experiment.
    Named(&'a str),
}

impl Destination<'_> {
    /// The edition of the run here that `draft` would resume, or else the newest.
    pub(super) fn edition_for(self, draft: &Draft) -> Edition {
        let stored = match self {
            Self::Chosen(path) => Experiment::stored_in(path).ok(),
            Self::Named(name) => {
                let is_stopped =
                    |it: &PathBuf| !it.join(files::SUMMARY).exists() && !Folder::is_in_use(it);
                let stopped = numbered(name).take_while(|path| path.exists()).filter(is_stopped);
                stopped.filter_map(|path| Experiment::stored_in(&path).ok()).find(|stored| {
                    let edition = stored.setup.edition;
                    edition != Edition::NEWEST
                        && draft
                            .resolve_in(edition)
                            .is_ok_and(|it| it.conflict_with(stored).is_none())
                })
            }
        };
        stored.map_or(Edition::NEWEST, |stored| stored.setup.edition)
    }

    /// The folder that [`claim`](Self::claim) would take now.
    pub(super) fn preview(self, experiment: &Experiment) -> Result<PathBuf> {
        match self {
            Self::Chosen(path) => ownership::check(path, experiment).map(|()| path.to_owned()),
            Self::Named(name) => {
                let is_free = |path: &PathBuf| suits(path, experiment) && !Folder::is_in_use(path);
                Ok(numbered(name).find(is_free).expect("some number is free"))
            }
        }
    }

    pub(super) fn claim(self, experiment: &Experiment) -> Result<Folder> {
        match self {
            Self::Chosen(path) => ownership::claim(path, experiment),
            Self::Named(name) => {
                // The second look is in case another process came and went since the first.
                let locked = numbered(name)
                    .filter(|path| suits(path, experiment))
                    .map(|it| Folder::lock(&it));
                let mut folders = locked.filter_map(Result::transpose);
                let found =
                    folders.find(|it| it.as_ref().map_or(true, |it| suits(it.path(), experiment)));
                found.expect("some number is free")
            }
        }
    }
}

fn numbered(name: &str) -> impl Iterator<Item = PathBuf> {
    let names = std::iter::once(name.to_owned()).chain((2..).map(move |n| format!("{name}-{n}")));
    names.map(|name| Path::new(files::RESULTS).join(name))
}

/// A finished run serves again only if a new one could not differ from it.
fn suits(path: &Path, experiment: &Experiment) -> bool {
    let is_stale = path.join(files::SUMMARY).exists() && !experiment.is_repeatable();
    !path.is_symlink() && !is_stale && ownership::check(path, experiment).is_ok()
}
