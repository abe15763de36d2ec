//! The formats that `export` writes, and which of them a command asks for.

use std::path::Path;

use clap::ValueEnum;
use clap::builder::PossibleValue;
use counterweight::input::{Diagnostic, Result};

use super::target::Target;
use crate::base::input::last_extension;
use crate::base::{archive, input, observer};
use crate::games::formats::labelled::Style;
use crate::games::formats::weights::Language;
use crate::games::formats::{BULLETFORMAT_EXTENSIONS, VIRIFORMAT_EXTENSIONS};

/// People give these to more than one binary format.
const AMBIGUOUS_EXTENSIONS: [&str; 3] = ["bin", "data", "binpack"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Writes {
    Pgn,
    GamesCsv,
    Parquet,
    Viriformat,
    Positions(Style),
    Weights(Language),
    Rogers,
}

#[derive(Clone, Copy)]
pub(super) struct Format {
    name: &'static str,
    pub(super) writes: Writes,
    /// Those that choose it without `--format`.
    extensions: &'static [&'static str],
    help: &'static str,
}

#[rustfmt::skip]
const FORMATS: &[Format] = {
    use Style::*;
    use Writes::*;
    const fn row(name: &'static str, writes: Writes, extensions: &'static [&'static str], help: &'static str) -> Format {
        Format { name, writes, extensions, help }
    }
    &[
        row("pgn", Pgn, &["pgn"], "Games"),
        row("games-csv", GamesCsv, &["csv"], "Games, one to a row"),
        row("parquet", Parquet, &["parquet"], "Games, as a run stores them"),
        row("viriformat", Viriformat, &VIRIFORMAT_EXTENSIONS, "Games with their scores, in binary"),
        row("bulletformat", Positions(Bulletformat), &BULLETFORMAT_EXTENSIONS, "Positions, in 32 bytes each"),
        row("ethereal", Positions(Ethereal), &["epd", "txt", "book", "fen"], "FEN [1.0]"),
        row("texel-tuner", Positions(TexelTuner), &[], "FEN; [1.0]"),
        row("zurichess", Positions(Zurichess), &[], "EPD c9 \"1-0\";"),
        row("bullet", Positions(Bullet), &[], "FEN | score | 1.0"),
        row("stash", Positions(Stash), &[], "FEN 1.0 score"),
        row("clockwork", Positions(Clockwork), &[], "FEN;w"),
        row("c-chess-cli", Positions(CChessCli), &[], "FEN,score,2"),
        row("plain", Positions(Plain), &["plain"], "Stockfish's records of six lines"),
        row("csv", Positions(Csv), &[], "fen,result,score,game"),
        row("c", Weights(Language::C), &["c", "h"], "Weights, as arrays"),
        row("rust", Weights(Language::Rust), &["rs"], "Weights, as arrays"),
        row("json", Weights(Language::Json), &["json"], "Weights, by name"),
        row("rogers", Rogers, &["bas"], "Rogers' book"),
    ]
};

impl ValueEnum for Format {
    fn value_variants<'a>() -> &'a [Self] {
        FORMATS
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name).help(self.help))
    }
}

impl Format {
    /// The one that is `named`, or else that of the extension of `to`, which may be followed by one
    /// for compression.
    pub(super) fn choose(named: Option<Self>, to: &Path) -> Result<Self> {
        let refuse = |cause: &str, cure: &str| {
            Err(Diagnostic::new(format!("cannot write {}: {cause}", to.display()), cure))
        };
        let (target, last) = (Target(to), last_extension(to));
        if archive::EXTENSIONS.contains(&&last[..])
            || last_extension(&to.with_extension("")) == "tar"
        {
            let cure = "to compress, end the name in .gz, .zst, .xz or .bz2";
            return refuse("archives are only read", cure);
        }
        let extension = if target.is_screen() {
            String::new()
        } else {
            input::extension(&to.to_string_lossy())
        };
        let is_ambiguous = AMBIGUOUS_EXTENSIONS.contains(&&extension[..]);
        let implied = FORMATS.iter().copied().find(|it| it.extensions.contains(&&extension[..]));
        let format = match named.or(implied) {
            Some(format) => format,
            None if target.is_screen() => FORMATS[0],
            None if is_ambiguous => {
                let cure = "add --format bulletformat or --format viriformat";
                return refuse(
                    &format!("more than one format has the extension .{extension}"),
                    cure,
                );
            }
            None => {
                let known = FORMATS.iter().flat_map(|it| it.extensions);
                let fault = Diagnostic::unknown("extension", &extension, known);
                return Err(fault.advise("(or name a format with --format)"));
            }
        };
        match implied.filter(|it| it.writes != format.writes) {
            Some(it)
                if matches!(it.writes, Writes::Pgn | Writes::Parquet)
                    || it.is_binary() && format.is_binary() =>
            {
                let cause =
                    format!("this name is for {}, and --format says {}", it.name, format.name);
                return refuse(&cause, "change one of them");
            }
            other
                if !format.is_binary() && (is_ambiguous || other.is_some_and(Self::is_binary)) =>
            {
                let cause = format!("--format {} writes text to {}", format.name, to.display());
                let cure = "for binary, use --format bulletformat or --format viriformat";
                observer::warn(&Diagnostic::new(cause, cure));
            }
            _ => {}
        }
        if format.writes == Writes::Parquet && target.is_compressed() {
            return refuse("Parquet is compressed already", "end the name in .parquet");
        }
        if format.is_binary() && target.is_terminal() {
            let cause = format!("{} is binary, and is not written to a terminal", format.name);
            return Err(Diagnostic::new(cause, "pipe it to a program, or give a file to --to"));
        }
        Ok(format)
    }

    fn is_binary(self) -> bool {
        use Writes::*;
        matches!(self.writes, Parquet | Viriformat | Positions(Style::Bulletformat))
    }
}
