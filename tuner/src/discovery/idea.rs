//! A term that could be added to a set.

use counterweight::Set;
use counterweight::eval::Term;
use counterweight::input::Result;
use serde::{Deserialize, Serialize};

const CUSTOM: &str = "custom.";

#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub(crate) struct Idea {
    /// Its path in a set.
    pub(crate) name: String,
    /// What it counts, in a sentence.
    pub(crate) description: String,
    /// The keys of a custom term, as the inside of an inline table, or else the name of the catalogue's.
    pub(crate) definition: String,
}

impl Idea {
    /// `keys` are TOML keys with their text.
    pub(super) fn custom(key: &str, description: String, keys: &[(&str, &str)]) -> Self {
        let keys: Vec<String> =
            keys.iter().map(|(key, text)| format!("{key} = \"{text}\"")).collect();
        Self { name: format!("{CUSTOM}{key}"), description, definition: keys.join(", ") }
    }

    pub(super) fn of_catalogue(term: &Term) -> Self {
        let (name, description) = (term.name().to_owned(), term.description().to_owned());
        Self { definition: name.clone(), name, description }
    }

    pub(crate) fn is_custom(&self) -> bool {
        self.name.starts_with(CUSTOM)
    }

    /// As a set's file has it, apart from its weights.
    pub(crate) fn to_toml(&self) -> String {
        match self.is_custom() {
            true => format!("[{}]\n{}", self.name, self.definition.replace("\", ", "\"\n")),
            false => self.name.clone(),
        }
    }

    /// This idea under a name that `set` does not have.
    pub(super) fn named_apart_from(&self, set: &Set) -> Self {
        let (taken, numbered) =
            (set.terms(), (2..).map(|number| format!("{}_{number}", self.name)));
        let mut names = std::iter::once(self.name.clone()).chain(numbered);
        let name = names.find(|name| taken.iter().all(|term| term.name() != name));
        Self { name: name.expect("some number is free"), ..self.clone() }
    }

    /// It is tapered, with a weight of 0 for each cell. That fails if the set is at a limit.
    pub(crate) fn add_to(&self, set: &mut Set) -> Result<()> {
        let cells = |term: Term| term.cells().last().cloned();
        // A board or a row of files is mirrored, unless the term has flipped it already.
        let last_cell = Term::all().find(|term| term.name() == self.name).and_then(cells);
        let is_mirrored =
            last_cell.is_some_and(|it| it.starts_with('h')) && !self.name.ends_with("_king");
        let mut keys = format!(
            "opening = 0, ending = 0, cells = '{}'",
            if is_mirrored { "mirrored" } else { "each" }
        );
        if self.is_custom() {
            keys += &format!(
                ", {}, description = {}",
                self.definition,
                toml::Value::from(&self.description[..])
            );
        }
        set.set_option(&self.name, &format!("{{ {keys} }}"))
    }
}

/// `set` without the term of this `name`.
pub(crate) fn without(set: &Set, name: &str) -> Set {
    let mut set = set.clone();
    if !set.centipawns(name).is_empty() {
        set.set_option(name, "off").expect("a term can be taken off");
    }
    set
}

/// The weights of the term of this `name`: the opening's, and then the ending's.
pub(crate) fn centipawns_of(set: &Set, name: &str) -> Vec<f64> {
    let own = set.weights().into_iter().filter(|weight| weight.term == name);
    own.map(|weight| weight.value * set.centipawns_per_point()).collect()
}
