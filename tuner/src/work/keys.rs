//! Dealing the keys of one step among several structs. Serde can flatten them when it writes, but
//! not when it must also refuse unknown keys and remember where each value stood.

use counterweight::input::{Diagnostic, Result, Source};
use serde::de::value::Error;
use serde::de::{DeserializeOwned, Deserializer, Error as _, Visitor};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::training::FitOptions;

/// Release 1 took these keys in steps of any kind, and wrote some, so long as they were empty.
pub(crate) const SHARED_IN_RELEASE_1: [&str; 5] =
    ["players", "features", "verify", "gauntlet", "anchor"];

pub(crate) struct Keys<'a, 'i> {
    source: &'a Source,
    left: Spanned<DeTable<'i>>,
    known: Vec<&'static str>,
    fault: Option<Diagnostic>,
}

impl<'a, 'i> Keys<'a, 'i> {
    pub(crate) fn of(source: &'a Source, step: &Spanned<DeValue<'i>>) -> Self {
        let table = step.get_ref().as_table().cloned().unwrap_or_default();
        Self { source, left: Spanned::new(step.span(), table), known: Vec::new(), fault: None }
    }

    pub(crate) fn take_one<T: DeserializeOwned>(&mut self, key: &'static str) -> Result<Option<T>> {
        self.known.push(key);
        self.left.get_mut().remove(key).map(|value| self.source.get(&value)).transpose()
    }

    /// As [`take_one`](Self::take_one), through `check`. If that finds a fault, `stand_in` serves
    /// until [`finish`](Self::finish) reports it, since a misspelt key may be the real cause.
    pub(crate) fn take_checked<T: DeserializeOwned, U>(
        &mut self,
        key: &'static str,
        stand_in: U,
        check: impl FnOnce(Option<T>) -> Result<U>,
    ) -> Result<U> {
        let span = self.left.get_ref().get(key).map_or(self.left.span(), Spanned::span);
        Ok(check(self.take_one(key)?).unwrap_or_else(|fault| {
            self.fault.get_or_insert(self.source.blame(span, fault));
            stand_in
        }))
    }

    /// The `set` of a step that starts from one.
    pub(crate) fn take_set<T: DeserializeOwned + Default>(&mut self) -> Result<T> {
        let missing =
            || Diagnostic::new("this step takes one set", "name it as in `set = \"gnu1987\"`");
        self.take_checked("set", T::default(), |set| set.ok_or_else(missing))
    }

    pub(crate) fn take_fit_options(&mut self) -> Result<FitOptions> {
        Ok(FitOptions { scores: self.take()?, ..self.take()? })
    }

    /// Reads a struct from those of the keys that it has. A key that is misspelt so that the struct
    /// lacks it is named by [`finish`](Self::finish), so its fields should have defaults.
    pub(crate) fn take<T: DeserializeOwned>(&mut self) -> Result<T> {
        let (mut fields, mut own) = (&[][..], DeTable::new());
        _ = T::deserialize(FieldsOf(&mut fields));
        for (key, value) in fields.iter().filter_map(|&key| self.left.get_mut().remove_entry(key)) {
            own.insert(key, value);
        }
        self.known.extend(fields);
        self.source.get(&Spanned::new(self.left.span(), DeValue::Table(own)))
    }

    /// Refuses any key that was not taken.
    pub(crate) fn finish(self) -> Result<()> {
        let is_empty = |value: &DeValue<'_>| {
            value.as_bool() == Some(false) || value.as_array().is_some_and(|it| it.is_empty())
        };
        let mut unknown = self.left.get_ref().iter().filter(|(key, value)| {
            !(SHARED_IN_RELEASE_1.contains(&key.get_ref().as_ref()) && is_empty(value.get_ref()))
        });
        unknown.next().map_or(self.fault.map_or(Ok(()), Err), |(key, _)| {
            Err(self
                .source
                .blame(key.span(), Diagnostic::unknown("key", key.get_ref(), &self.known)))
        })
    }
}

/// Learns the names of a struct's fields, and then fails.
struct FieldsOf<'a>(&'a mut &'static [&'static str]);

impl<'de> Deserializer<'de> for FieldsOf<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> std::result::Result<V::Value, Error> {
        Err(Error::custom("only the names are wanted"))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> std::result::Result<V::Value, Error> {
        *self.0 = fields;
        self.deserialize_any(visitor)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}
