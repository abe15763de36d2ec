//! Dealing the keys of one step among several structs. Serde can flatten them when it writes, but
//! not when it must also refuse unknown keys and remember where each value stood.

use counterweight::input::{Diagnostic, Result, Source};
use serde::de::value::Error;
use serde::de::{DeserializeOwned, Deserializer, Error as _, Visitor};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{FittingStudy, Study};

pub(super) struct Keys<'a, 'i> {
    source: &'a Source,
    left: Spanned<DeTable<'i>>,
    known: Vec<&'static str>,
}

impl<'a, 'i> Keys<'a, 'i> {
    pub(super) fn of(source: &'a Source, step: &Spanned<DeValue<'i>>) -> Self {
        let table = step.get_ref().as_table().cloned().unwrap_or_default();
        Self { source, left: Spanned::new(step.span(), table), known: Vec::new() }
    }

    pub(super) fn take_one<T: DeserializeOwned>(&mut self, key: &'static str) -> Result<Option<T>> {
        self.known.push(key);
        self.left.get_mut().remove(key).map(|value| self.source.get(&value)).transpose()
    }

    /// Reads a struct from those of the keys that it has. A key that is misspelt so that the struct
    /// lacks it is named by [`finish`](Self::finish), so its fields should have defaults.
    pub(super) fn take<T: DeserializeOwned>(&mut self) -> Result<T> {
        let (mut fields, mut own) = (&[][..], DeTable::new());
        _ = T::deserialize(FieldsOf(&mut fields));
        for (key, value) in fields.iter().filter_map(|&key| self.left.get_mut().remove_entry(key)) {
            own.insert(key, value);
        }
        self.known.extend(fields);
        self.source.get(&Spanned::new(self.left.span(), DeValue::Table(own)))
    }

    /// Refuses any key that was not taken.
    pub(super) fn finish(self) -> Result<()> {
        self.left.get_ref().keys().next().map_or(Ok(()), |key| {
            Err(self
                .source
                .blame(key.span(), Diagnostic::unknown("key", key.get_ref(), &self.known)))
        })
    }
}

/// The settings of one kind of step.
pub(super) trait FromKeys: Sized {
    fn from_keys(keys: &mut Keys<'_, '_>) -> Result<Self>;
}

impl<T: DeserializeOwned> FromKeys for T {
    fn from_keys(keys: &mut Keys<'_, '_>) -> Result<Self> {
        keys.take()
    }
}

impl<T: DeserializeOwned> FromKeys for Study<T> {
    fn from_keys(keys: &mut Keys<'_, '_>) -> Result<Self> {
        Ok(Self { own: keys.take()?, games: keys.take()? })
    }
}

impl<T: DeserializeOwned + clap::Args> FromKeys for Box<FittingStudy<T>> {
    fn from_keys(keys: &mut Keys<'_, '_>) -> Result<Self> {
        Ok(Box::new(FittingStudy { own: keys.take()?, games: keys.take()?, fitting: keys.take()? }))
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
