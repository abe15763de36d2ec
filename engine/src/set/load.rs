//! Finding a set by name or path, and following `extends`.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use toml::de::DeTable;

use super::read::as_table;
use super::write::quote_key;
use super::{Set, built_in};
use crate::edition::Edition;
use crate::input::{Diagnostic, Result, Source};

/// How the library gets at a file, since it opens none itself.
pub type ReadFile<'a> = &'a dyn Fn(&Path) -> Result<Source>;

/// The longest chain of `extends`.
const DEEPEST_EXTENDS: usize = 32;

fn no_files(path: &Path) -> Result<Source> {
    Err(Diagnostic::new(format!("cannot read {} here", path.display()), "name a built-in set"))
}

impl Set {
    /// The names of the sets that are compiled in.
    pub fn built_in_names() -> impl Iterator<Item = &'static str> {
        built_in::names(Edition::NEWEST)
    }

    /// The built-in set of this name. `modern@1` is `modern` as edition 1 had it.
    pub fn built_in(name: &str) -> Result<Self> {
        Self::load(name, Path::new(""), &no_files)
    }

    /// [`load_in`](Self::load_in) the newest edition.
    pub fn load(reference: &str, folder: &Path, read: ReadFile<'_>) -> Result<Self> {
        Self::load_in(Edition::NEWEST, reference, folder, read)
    }

    /// The set that `reference` names: a built-in one, as `NAME` or `NAME@EDITION`, or a file whose
    /// path starts from `folder`.
    ///
    /// `edition` applies to a bare name, and to a file that has neither `edition` nor `format`.
    pub fn load_in(
        edition: Edition,
        reference: &str,
        folder: &Path,
        read: ReadFile<'_>,
    ) -> Result<Self> {
        Loader::new(edition, read).load(reference, folder)
    }

    /// The set that is the whole of `source`, in the newest edition unless it has its own.
    pub fn parse(source: &Source, read: ReadFile<'_>) -> Result<Self> {
        Loader::new(Edition::NEWEST, read).parse(source, source.parse()?.get_ref())
    }

    /// [`parse_each_in`](Self::parse_each_in) the newest edition.
    pub fn parse_each(
        source: &Source,
        key: &str,
        read: ReadFile<'_>,
    ) -> Result<BTreeMap<String, Self>> {
        Self::parse_each_in(Edition::NEWEST, source, key, read)
    }

    /// The sets in the tables `[key.NAME]` of `source`, by name. `edition` applies to each table
    /// that has neither `edition` nor `format`. A set may extend an earlier one, unless that has a
    /// built-in set's name.
    pub fn parse_each_in(
        edition: Edition,
        source: &Source,
        key: &str,
        read: ReadFile<'_>,
    ) -> Result<BTreeMap<String, Self>> {
        let document = source.parse()?;
        let Some(sets) = document.get_ref().get(key) else { return Ok(BTreeMap::new()) };
        let mut parsed = BTreeMap::new();
        for (name, set) in as_table(source, &format!("{key}.NAME"), sets)? {
            let table = as_table(source, &format!("{key}.{}", name.get_ref()), set)?;
            let loader = Loader { siblings: Some(&parsed), ..Loader::new(edition, read) };
            let set = loader.parse(source, table)?;
            parsed.insert(name.get_ref().to_string(), set);
        }
        Ok(parsed)
    }

    /// Changes one value, as the line `key = value` would in a set that extends this one. A key
    /// without a dot is a setting of the search. An error may leave the set half changed.
    pub fn set_option(&mut self, key: &str, value: &str) -> Result<()> {
        let key = match key {
            _ if key.eq_ignore_ascii_case("hash") => "search.hash_mb".to_owned(),
            _ if key.contains('.') || key == "mating_routine" => key.to_owned(),
            _ => format!("search.{key}"),
        };
        let key = key.split('.').map(|part| quote_key(part.trim())).collect::<Vec<_>>().join(".");
        let value = value.parse().unwrap_or_else(|_| toml::Value::from(value));
        let source = Source::new("option", &format!("{key} = {value}"));
        self.overlay(&source, source.parse()?.get_ref())
    }
}

struct Loader<'a> {
    /// The edition of a set that does not have its own.
    edition: Edition,
    read: ReadFile<'a>,
    depth: usize,
    /// The sets that came earlier in the same file.
    siblings: Option<&'a BTreeMap<String, Set>>,
}

impl<'a> Loader<'a> {
    fn new(edition: Edition, read: ReadFile<'a>) -> Self {
        Self { edition, read, depth: 0, siblings: None }
    }

    fn load(&self, reference: &str, folder: &Path) -> Result<Set> {
        let source = match reference.contains(['.', '/', '\\']) {
            true => (self.read)(&folder.join(reference))?,
            false => built_in::source(self.edition, reference)?,
        };
        let document = source.parse()?;
        if document.get_ref().is_empty() {
            let cure = "start it with `extends = \"gnu1987\"`, or a `[material]` table";
            return Err(Diagnostic::new(format!("the set {} is empty", source.name()), cure));
        }
        self.parse(&source, document.get_ref())
    }

    fn parse(&self, source: &Source, table: &DeTable<'_>) -> Result<Set> {
        if let Some(format) = table.get("format") {
            source.check_format(format, super::FORMAT)?;
        }
        let edition = match table.get("edition") {
            Some(edition) => source.get(edition)?,
            // Release 1 wrote `format`, and knew no editions.
            None if table.contains_key("format") => Edition::FIRST,
            None => self.edition,
        };
        let mut set = match table.get("extends") {
            Some(base) => Self { edition, ..*self }
                .load_base(&source.get::<String>(base)?, source)
                .map_err(|fault| source.blame(base.span(), fault))?,
            None => Set::empty(edition),
        };
        set.overlay(source, table)?;
        Ok(set)
    }

    fn load_base(&self, reference: &str, heir: &Source) -> Result<Set> {
        if self.depth == DEEPEST_EXTENDS {
            let cause = format!("`extends` goes in a circle, or over {DEEPEST_EXTENDS} files deep");
            return Err(Diagnostic::new(cause, "end the chain at a built-in set"));
        }
        let folder = Path::new(heir.name()).parent().unwrap_or(Path::new(""));
        let loader = Loader { depth: self.depth + 1, siblings: None, ..*self };
        let sibling = self.siblings.and_then(|sets| sets.get(reference));
        let mut set =
            loader.load(reference, folder).or_else(|fault| sibling.cloned().ok_or(fault))?;
        set.origin.base = Some((reference.to_owned(), Arc::new(set.clone())));
        Ok(set)
    }
}
