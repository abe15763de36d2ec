use std::ops::Range;

use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeTable, DeValue, ValueDeserializer};

use super::{Diagnostic, Lines, Result, plain_punctuation};

/// The most bytes in a TOML file.
const LARGEST_FILE: usize = 16 << 20;
/// The most memory that the parser takes for a table, and for any other key or value.
const BYTES_PER_TABLE: usize = 1200;
const BYTES_PER_ITEM: usize = 400;

/// The text of a TOML file, kept so that messages can point into it.
#[derive(Clone, Debug)]
pub struct Source {
    name: String,
    text: String,
}

impl Source {
    /// `text`, which messages will call `name`.
    pub fn new(name: &str, text: &str) -> Self {
        // Only a file that is not TOML as it stands is mended, so that strings keep their dashes.
        let mended = plain_punctuation(text);
        let bad_line = |text: &str| {
            let start = DeTable::parse(text).err()?.span().unwrap_or_default().start;
            Some(text[..text.floor_char_boundary(start)].matches('\n').count())
        };
        // If mending breaks a sound line, the error must still point at the user's own.
        let is_damaged = mended != text
            && bad_line(text).is_some_and(|line| bad_line(&mended).is_none_or(|it| it >= line));
        Self { name: name.to_owned(), text: if is_damaged { &mended } else { text }.to_owned() }
    }

    /// Reads all of `lines`.
    pub fn read(mut lines: Lines<'_>) -> Result<Self> {
        let mut text = String::new();
        while let Some(line) = lines.next_line()? {
            text.extend([line.text, "\n"]);
            if text.len() > LARGEST_FILE {
                let cause = format!("{} is over the limit of 16 MiB for a TOML file", line.file);
                return Err(Diagnostic::new(cause, "check that it is the right file"));
            }
        }
        check_room(lines.name(), &text).map(|()| Self::new(lines.name(), &text))
    }

    /// The file's path, or a built-in name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The whole text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The top table.
    pub fn parse(&self) -> Result<Spanned<DeTable<'_>>> {
        DeTable::parse(&self.text).map_err(|error| {
            let span = error.span().unwrap_or_default();
            let value =
                self.text[self.text.floor_char_boundary(span.start)..].split_whitespace().next();
            let is_count = |it: &str| {
                it.starts_with(|c: char| c.is_ascii_digit()) && it.ends_with(['k', 'K', 'm', 'M'])
            };
            let cure = match value.filter(|it| is_count(it)) {
                Some(count) => format!("put it in quotes, as \"{count}\", or write the number out"),
                None => {
                    "write `key = value`, each key once, with text in quotes and decimals as 1.5"
                        .into()
                }
            };
            self.blame(span, Diagnostic::new(error.message(), cure))
        })
    }

    /// Reads a `value` of this file as a `T`.
    pub fn get<'a, T: Deserialize<'a>>(&self, value: &Spanned<DeValue<'a>>) -> Result<T> {
        T::deserialize(ValueDeserializer::from(value.clone())).map_err(|error| {
            self.blame(error.span().unwrap_or(value.span()), explain(error.message()))
        })
    }

    /// Refuses a `format` value that is newer than the version `known`.
    pub fn check_format(&self, format: &Spanned<DeValue<'_>>, known: u32) -> Result<()> {
        let found: u32 = self.get(format)?;
        if (1..=known).contains(&found) {
            return Ok(());
        }
        let cause = format!("this file has format {found}, and this version reads up to {known}");
        let cure = if found == 0 { "write `format = 1`" } else { "use a newer Counterweight" };
        Err(self.blame(format.span(), Diagnostic::new(cause, cure)))
    }

    /// Places `fault` at the bytes `span` of this file.
    pub fn blame(&self, span: Range<usize>, fault: Diagnostic) -> Diagnostic {
        let before = &self.text[..self.text.floor_char_boundary(span.start)];
        let start = before.rfind('\n').map_or(0, |newline| newline + 1);
        let text = self.text[start..].lines().next().unwrap_or_default();
        let line = before.matches('\n').count() + 1;
        fault.at(&self.name, line, text, span.start - start..span.end.saturating_sub(start))
    }
}

/// The parser would abort the process if it ran out of memory.
fn check_room(name: &str, text: &str) -> Result<()> {
    let cost = |byte: u8| match byte {
        b'[' | b'{' | b'.' => BYTES_PER_TABLE,
        b',' | b'=' | b'\n' => BYTES_PER_ITEM,
        _ => 4,
    };
    let (needed, mut trial) = (text.bytes().map(cost).sum(), Vec::<u8>::new());
    std::hint::black_box(&mut trial).try_reserve_exact(needed).map_err(|_| {
        let cause =
            format!("{name} may need {} MB of memory, which is more than is free", needed >> 20);
        Diagnostic::new(cause, "check that it is the right file, or allow more memory")
    })
}

/// Splits one of serde's messages into cause and cure.
fn explain(message: &str) -> Diagnostic {
    let mut quoted = message.split('`').skip(1).step_by(2);
    if message.starts_with("unknown field") {
        Diagnostic::unknown("key", quoted.next().unwrap_or_default(), quoted)
    } else if message.starts_with("unknown variant") {
        Diagnostic::unknown("choice", quoted.next().unwrap_or_default(), quoted)
    } else if message.starts_with("missing field") {
        let key = quoted.next().unwrap_or_default();
        Diagnostic::new(format!("`{key}` is missing"), format!("add `{key} = …` here"))
    } else if let Some((cause, wanted)) = message.rsplit_once(", expected ") {
        let wanted = match wanted {
            "u8" | "u16" | "u32" | "u64" | "usize" => "a whole number, not negative and not huge",
            "i32" | "i64" => "a whole number",
            "f64" => "a number",
            "a boolean" => "true or false",
            "a string" => "text in quotes",
            "a sequence" => "a list in square brackets",
            other => other,
        };
        Diagnostic::new(cause, format!("write {wanted}"))
    } else {
        let (cause, cure) = message.split_once("; ").unwrap_or((message, "correct this value"));
        Diagnostic::new(cause, cure)
    }
}
