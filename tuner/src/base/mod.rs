//! What every layer needs: files, counts, hashes, random numbers, and a way to warn.

pub(crate) mod archive;
pub(crate) mod atomic;
pub(crate) mod bad_lines;
pub(crate) mod cell;
pub(crate) mod choice;
pub(crate) mod compression;
pub(crate) mod count;
pub(crate) mod fault;
pub(crate) mod hash;
pub(crate) mod hashed_file;
pub(crate) mod input;
pub(crate) mod interrupt;
pub(crate) mod memory;
pub(crate) mod notation;
pub(crate) mod observer;
pub(crate) mod pattern;
pub(crate) mod random;
pub(crate) mod stopwatch;
pub(crate) mod sync;
pub(crate) mod words;

/// Gives a type that has `FromStr` and `Display` the same form in TOML as on the command line.
macro_rules! serde_as_text {
    ($type:ty) => {
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(
                &self,
                to: S,
            ) -> std::result::Result<S::Ok, S::Error> {
                to.collect_str(self)
            }
        }

        impl schemars::JsonSchema for $type {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($type).into()
            }

            fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
                String::json_schema(generator)
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(
                from: D,
            ) -> std::result::Result<Self, D::Error> {
                String::deserialize(from)?.parse().map_err(serde::de::Error::custom)
            }
        }
    };
}
pub(crate) use serde_as_text;
