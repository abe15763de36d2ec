//! Taking a command line apart. Each flag and key must be taken by someone, so none is ignored.

use std::str::FromStr;

use counterweight::input::{Diagnostic, Result};

use crate::arena::MatchRunner;

const UNDERSTOOD: &str = "-engine -each -quick -rounds -games -repeat -noswap -reverse -tournament \
    -seeds -variant -concurrency -force-concurrency -wait -sprt -openings -srand -bookmode -draw \
    -resign -maxmoves -tb -tbpieces -tbignore50 -tbadjudicate -pgnout -epdout -event -site -log \
    -debug -output -report -ratinginterval -scoreinterval -recover -autosaveinterval -testEnv \
    -startup-ms -ucinewgame-ms -ping-ms";

/// Each with what to do in its place.
const REFUSED: [(&str, &str); 10] = [
    ("-config", "to resume a run, give the same line again"),
    ("-use-affinity", "to keep to some cores, start this under taskset"),
    ("-crc32", "the run's digest identifies its games"),
    ("-check-mate-pvs", "principal variations are not checked"),
    ("-show-latency", "-log file=FILE engine=true has the time of each line"),
    ("-strict", "warnings go to standard error"),
    ("-outcomeinterval", "the endings are counted at the end, and in report.html"),
    ("-resultformat", "`tuner table` and --json give other forms"),
    ("-engines", "they are in engines.json"),
    ("--compliance", "engines are checked only by playing"),
];

pub(super) struct Line {
    flags: Vec<Flag>,
    /// Those with two dashes, and their values.
    pub(super) ours: Vec<String>,
}

#[derive(Clone)]
pub(super) struct Flag {
    name: String,
    pub(super) words: Vec<String>,
}

impl Line {
    pub(super) fn read(words: &[String]) -> Result<Self> {
        let is_flag = |word: &String| {
            let name = word.strip_prefix('-').map(|rest| rest.trim_start_matches('-'));
            name.is_some_and(|name| name.starts_with(char::is_alphabetic))
        };
        let is_understood = |name: &str| UNDERSTOOD.split(' ').any(|it| it == name);
        let mut line = Self { flags: Vec::new(), ours: Vec::new() };
        for group in words.chunk_by(|_, next| !is_flag(next)) {
            let flag = Flag { name: group[0].clone(), words: group[1..].to_vec() };
            let name = &flag.name[..];
            if let Some((_, cure)) = REFUSED.iter().find(|it| it.0 == name) {
                let cause = format!("`{name}` is not supported");
                return Err(Diagnostic::new(cause, format!("leave it out; {cure}")));
            } else if name.starts_with("--") {
                if is_understood(&name[1..]) && !["--sprt", "--reverse"].contains(&name) {
                    let cure = format!("write it with one dash, as {}", &name[1..]);
                    return Err(Diagnostic::new(format!("`{name}` has two dashes"), cure));
                }
                line.ours.extend_from_slice(group);
            } else if name == "-quick" {
                line.flags.extend(Self::read(&flag.expand_quick()?)?.flags);
            } else if is_understood(name) {
                line.flags.push(flag);
            } else {
                return Err(Diagnostic::unknown("flag", name, UNDERSTOOD.split(' ')));
            }
        }
        Ok(line)
    }

    /// What shows it to be for cutechess-cli, if anything does and nothing speaks against it.
    pub(super) fn sign_of_cutechess(&self) -> Option<String> {
        let signs = self.flags.iter().flat_map(Flag::signs);
        let (cutechess, fastchess): (Vec<_>, Vec<_>) =
            signs.partition(|sign| sign.0 == MatchRunner::Cutechess);
        cutechess.into_iter().next().filter(|_| fastchess.is_empty()).map(|sign| sign.1)
    }

    /// Of those that are still there.
    pub(super) fn place_of(&self, name: &str) -> Option<usize> {
        self.flags.iter().rposition(|flag| flag.name == name)
    }

    pub(super) fn take_each(&mut self, name: &str) -> Vec<Flag> {
        self.flags.extract_if(.., |flag| flag.name == name).collect()
    }

    /// A flag of `key=value` words. If it is given twice, they add up.
    pub(super) fn take(&mut self, name: &str) -> Option<Flag> {
        self.take_each(name).into_iter().reduce(Flag::joined)
    }

    /// A flag of one word. If it is given twice, the last counts.
    pub(super) fn take_value<T: FromStr>(&mut self, name: &str) -> Result<Option<T>> {
        self.take_each(name).pop().map(|flag| flag.value()).transpose()
    }

    /// Such a flag, with the meaning of its word.
    pub(super) fn take_choice<T: Copy>(
        &mut self,
        name: &str,
        choices: &[(&str, T)],
    ) -> Result<Option<T>> {
        let word: Option<String> = self.take_value(name)?;
        word.map(|word| choose(&format!("{name} {word}"), &word, choices)).transpose()
    }

    pub(super) fn take_switch(&mut self, name: &str) -> Result<bool> {
        self.take(name).map_or(Ok(false), |flag| flag.finish().map(|()| true))
    }

    pub(super) fn finish(self) -> Result<()> {
        self.flags.first().map_or(Ok(()), |Flag { name, .. }| {
            let cause = format!("`{name}` would have no effect on this line");
            Err(Diagnostic::new(cause, "leave it out, or add the flag that it belongs to"))
        })
    }
}

impl Flag {
    pub(super) fn joined(mut self, later: Self) -> Self {
        self.words.extend(later.words);
        self
    }

    pub(super) fn value<T: FromStr>(&self) -> Result<T> {
        let typed = format!("{} {}", self.name, self.words.join(" "));
        match &self.words[..] {
            [word] => parse(&typed, word),
            _ => {
                let cause = format!("`{}` does not have one value", typed.trim_end());
                Err(Diagnostic::new(cause, format!("put exactly one after {}", self.name)))
            }
        }
    }

    /// Every `key=value` whose key `is_wanted`.
    pub(super) fn take_pairs(&mut self, is_wanted: impl Fn(&str) -> bool) -> Vec<(String, String)> {
        let split = |word: &str| word.split_once('=').map(|it| (it.0.to_owned(), it.1.to_owned()));
        let taken =
            self.words.extract_if(.., |word| split(word).is_some_and(|it| is_wanted(&it.0)));
        taken.filter_map(|word| split(&word)).collect()
    }

    /// The last value of this `key`.
    pub(super) fn take<T: FromStr>(&mut self, key: &str) -> Result<Option<T>> {
        let last = self.take_pairs(|it| it == key).pop();
        last.map(|(_, value)| parse(&format!("{} {key}={value}", self.name), &value)).transpose()
    }

    pub(super) fn require<T: FromStr>(&mut self, key: &str) -> Result<T> {
        let missing = Diagnostic::new(format!("`{}` lacks `{key}=`", self.name), "add it");
        self.take(key)?.ok_or(missing)
    }

    pub(super) fn take_choice<T: Copy>(
        &mut self,
        key: &str,
        choices: &[(&str, T)],
    ) -> Result<Option<T>> {
        let word: Option<String> = self.take(key)?;
        word.map(|word| choose(&format!("{} {key}={word}", self.name), &word, choices)).transpose()
    }

    /// Says whether this `word` stood there alone.
    pub(super) fn take_word(&mut self, word: &str) -> bool {
        self.words.extract_if(.., |it| it == word).count() > 0
    }

    /// Refuses any word that was not taken.
    pub(super) fn finish(self) -> Result<()> {
        self.words.first().map_or(Ok(()), |word| {
            let cause = format!("`{word}` in `{}` is not supported", self.name);
            Err(Diagnostic::new(cause, "check its spelling, or leave it out"))
        })
    }

    /// The words that `-quick` is short for.
    fn expand_quick(mut self) -> Result<Vec<String>> {
        const REST: &str = "order=random -rounds 25000 -concurrency -2 -output format=cutechess \
            -draw movenumber=30 movecount=8 score=8";
        let mut words = Vec::new();
        for (_, command) in self.take_pairs(|key| key == "cmd") {
            let settings =
                [format!("cmd={command}"), format!("name={command}"), "tc=10+0.1".into()];
            words.extend(["-engine".into()].into_iter().chain(settings));
        }
        words.extend(["-openings".into(), format!("file={}", self.require::<String>("book")?)]);
        words.extend(REST.split(' ').map(String::from));
        self.finish().map(|()| words)
    }

    /// What only one of the two programs would take.
    fn signs(&self) -> impl Iterator<Item = (MatchRunner, String)> {
        let first = self.words.first().map_or("", String::as_str);
        let of_flag = match &self.name[..] {
            "-pgnout" | "-epdout" if !first.is_empty() && !first.contains('=') => {
                Some(MatchRunner::Cutechess)
            }
            "-games" if first.parse().is_ok_and(|games: u64| games > 2) => {
                Some(MatchRunner::Cutechess)
            }
            "-tournament" if first == "round-robin" => Some(MatchRunner::Cutechess),
            "-debug" | "-bookmode" => Some(MatchRunner::Cutechess),
            "-pgnout" | "-epdout" | "-output" | "-log" | "-report" | "-tbadjudicate"
            | "-scoreinterval" | "-autosaveinterval" | "-force-concurrency" => {
                Some(MatchRunner::Fastchess)
            }
            _ => None,
        };
        let of_word = |word: &String| match word.split_once('=').unwrap_or((word, "")) {
            ("conf" | "arg" | "book" | "whitepov", _)
            | ("proto", "xboard")
            | ("restart", "auto")
            | ("policy", "default" | "encounter") => Some((MatchRunner::Cutechess, word.clone())),
            ("args" | "model", _) => Some((MatchRunner::Fastchess, word.clone())),
            _ => None,
        };
        let typed = format!("{} {first}", self.name).trim_end().to_owned();
        of_flag
            .map(|runner| (runner, typed))
            .into_iter()
            .chain(self.words.iter().filter_map(of_word))
    }
}

/// `typed` is the `word` in its place on the line.
fn parse<T: FromStr>(typed: &str, word: &str) -> Result<T> {
    word.parse().ok().filter(|_| !word.is_empty()).ok_or_else(|| {
        Diagnostic::new(format!("`{typed}` has a value that it cannot take"), "correct the value")
    })
}

fn choose<T: Copy>(typed: &str, word: &str, choices: &[(&str, T)]) -> Result<T> {
    choices.iter().find(|choice| choice.0 == word).map(|choice| choice.1).ok_or_else(|| {
        let names: Vec<&str> = choices.iter().map(|choice| choice.0).collect();
        Diagnostic::new(
            format!("`{typed}` is not supported"),
            format!("use {}", names.join(" or ")),
        )
    })
}
