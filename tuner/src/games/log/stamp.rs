//! What each file of a log says of the experiment that it belongs to.

use std::fmt;
use std::path::Path;

use counterweight::input::Result;

use crate::games::parquet;

#[derive(Clone)]
pub(crate) struct Stamp {
    /// A hash of all that decides the games, apart from the builds; and one for each continuation.
    pub(crate) settings: String,
    /// A hash of the outside engines' builds. They are not known for games that release 1 played.
    pub(crate) builds: Option<String>,
}

impl Stamp {
    /// What stands before the hash of a continuation.
    pub(crate) const CONTINUED: &str = "+";

    /// Release 1 and `export` write none.
    pub(crate) fn of(file: &Path) -> Result<Option<Self>> {
        Ok(parquet::stamp_of(file)?.map(|text| {
            let mut hashes = text.split('-').map(String::from);
            Self { settings: hashes.next().unwrap_or_default(), builds: hashes.next() }
        }))
    }

    /// Whether the two are known to be of different experiments.
    pub(crate) fn conflicts_with(&self, other: &Self) -> bool {
        let [ours, theirs] = [self, other].map(|it| it.settings.split(Self::CONTINUED));
        ours.zip(theirs).any(|it| it.0 != it.1)
            || self.builds.as_ref().zip(other.builds.as_ref()).is_some_and(|it| it.0 != it.1)
    }
}

impl fmt::Display for Stamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.settings)?;
        self.builds.iter().try_for_each(|builds| write!(f, "-{builds}"))
    }
}
