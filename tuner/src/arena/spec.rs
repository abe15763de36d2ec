//! How a player is written: `gnu1987`, or `my.toml,name=Mine,nodes=500,option.null_move=false`.

use std::{fmt, path::Path, str::FromStr};

use counterweight::Set;
use counterweight::input::{Diagnostic, Result};

use super::limit::Limit;
use super::outside::Command;
use crate::base::choice::{choice, suffix};
use crate::base::count;
use crate::games::scores::View;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct PlayerSpec {
    /// A built-in name, a path, the name of an earlier step, or an outside engine's command.
    pub(crate) set: String,
    pub(crate) name: Option<String>,
    pub(crate) limit: Limit,
    pub(crate) book: Option<String>,
    /// How an outside engine reports them.
    pub(crate) scores: Option<View>,
    /// An outside engine's working folder.
    pub(crate) dir: Option<String>,
    /// Whether an outside engine gets a fresh process for each game.
    pub(crate) restart: Option<bool>,
    /// In milliseconds.
    pub(crate) time_margin: Option<u32>,
    pub(crate) options: Vec<(String, String)>,
}

/// What `--for-all` gives every player: `option.Hash=16,restart=on`.
#[derive(Clone, Debug)]
pub(crate) struct SharedSettings(pub(crate) PlayerSpec);

impl PlayerSpec {
    /// The `set` as it is.
    pub(crate) fn of(set: &str) -> Self {
        Self { set: set.to_owned(), ..Self::default() }
    }

    /// This player under another `name`.
    pub(crate) fn named(&self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self.clone() }
    }

    /// What it is called when there is no other player to tell it from.
    pub(crate) fn plain_name(&self) -> String {
        self.name.clone().unwrap_or_else(|| self.short_name())
    }

    /// The name to use if it was given none.
    pub(crate) fn short_name(&self) -> String {
        self.command().map_or_else(|| Self::short_name_of(&self.set), |command| command.name())
    }

    pub(crate) fn command(&self) -> Option<Command> {
        Command::parse(&self.set)
    }

    /// The value that it gives the option of this `name`.
    pub(crate) fn option(&self, name: &str) -> Option<&str> {
        self.options.iter().rfind(|it| it.0.eq_ignore_ascii_case(name)).map(|it| &it.1[..])
    }

    /// Its `set` with its options.
    pub(crate) fn configure(&self, set: &Set) -> Result<Set> {
        let mut set = set.clone();
        self.options.iter().try_for_each(|(key, value)| set.set_option(key, value)).map(|()| set)
    }

    pub(crate) fn short_name_of(set: &str) -> String {
        let path = Path::new(set);
        // Every fit writes a weights.toml, so its folder says more.
        let folder =
            path.parent().and_then(Path::file_name).filter(|_| path.ends_with("weights.toml"));
        let file = set.rsplit(['/', '\\']).next().unwrap_or_default();
        let stem = file.strip_suffix(".toml").unwrap_or(file);
        folder.map_or(stem.into(), |folder| folder.to_string_lossy().into_owned())
    }

    /// Takes those of the `shared` settings that suit it, unless it has its own.
    pub(crate) fn inherit(&mut self, SharedSettings(shared): &SharedSettings) {
        self.book = self.book.take().or_else(|| shared.book.clone());
        self.time_margin = self.time_margin.or(shared.time_margin);
        if self.command().is_some() {
            self.scores = self.scores.or(shared.scores);
            self.dir = self.dir.take().or_else(|| shared.dir.clone());
            self.restart = self.restart.or(shared.restart);
        }
        let mut options = shared.options.clone();
        // A set has one thread, and no option to say so.
        let goes_without_saying = |(name, value): &(String, String)| {
            self.command().is_none() && name.eq_ignore_ascii_case("Threads") && value == "1"
        };
        options.retain(|option| self.option(&option.0).is_none() && !goes_without_saying(option));
        self.options.splice(..0, options);
    }

    /// Its limits and options, each as it is written after the name.
    pub(super) fn settings(&self) -> Vec<String> {
        let Limit { nodes, soft_nodes, depth, tc } = self.limit;
        let limits = [
            nodes.map(|nodes| format!(",nodes={nodes}")),
            soft_nodes.map(|nodes| format!(",soft_nodes={nodes}")),
            depth.map(|depth| format!(",depth={depth}")),
            tc.map(|tc| format!(",tc={tc}")),
            suffix("scores", self.scores),
            self.time_margin.map(|margin| format!(",timemargin={margin}")),
            self.dir.as_ref().map(|dir| format!(",dir={dir}")),
            self.restart.map(|is_on| format!(",restart={}", if is_on { "on" } else { "off" })),
        ];
        let options = self.options.iter().map(|(name, value)| format!(",option.{name}={value}"));
        limits.into_iter().flatten().chain(options).collect()
    }
}

impl FromStr for PlayerSpec {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Self> {
        // A comma that no `key=` follows belongs to a path, a name or a value.
        let mut parts: Vec<String> = Vec::new();
        for piece in text.split(',') {
            match parts.last_mut() {
                Some(last) if !piece.contains('=') => last.extend([",", piece]),
                _ => parts.push(piece.to_owned()),
            }
        }
        let mut player = Self { set: parts[0].trim().to_owned(), ..Self::default() };
        for (key, value) in parts[1..].iter().filter_map(|part| part.split_once('=')) {
            match (key.trim(), value.trim()) {
                ("name", "") => {
                    return Err(Diagnostic::new("the name is empty", "leave `name=` out"));
                }
                ("name", name) => player.name = Some(name.to_owned()),
                ("nodes", nodes) => player.limit.nodes = Some(count::parse(nodes)?),
                ("soft_nodes", nodes) => player.limit.soft_nodes = Some(count::parse(nodes)?),
                ("depth", depth) => player.limit.depth = Some(count::parse(depth)?),
                ("book", path) => player.book = Some(path.to_owned()),
                ("tc", tc) => player.limit.tc = Some(tc.parse()?),
                (key @ ("scores" | "dir" | "restart"), _) if player.command().is_none() => {
                    let cause = format!("only an outside engine takes `{key}=`");
                    return Err(Diagnostic::new(cause, "leave it out"));
                }
                ("dir", folder) => player.dir = Some(folder.to_owned()),
                ("restart", "on" | "true") => player.restart = Some(true),
                ("restart", "off" | "false") => player.restart = Some(false),
                ("restart", other) => {
                    return Err(Diagnostic::unknown("way to restart", other, ["on", "off"]));
                }
                ("timemargin", margin) => player.time_margin = Some(count::parse(margin)?),
                ("scores", side) => player.scores = Some(choice("side", side)?),
                (key, value) if let Some(option) = key.strip_prefix("option.") => {
                    player.options.push((option.to_owned(), value.to_owned()));
                }
                (key, _) => {
                    let known = "name nodes soft_nodes depth tc book scores timemargin dir restart option.NAME";
                    return Err(Diagnostic::unknown("player setting", key, known.split(' ')));
                }
            }
        }
        Ok(player)
    }
}

impl fmt::Display for PlayerSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.name.as_ref().map(|name| format!(",name={name}")).unwrap_or_default();
        let book = self.book.as_ref().map(|book| format!(",book={book}")).unwrap_or_default();
        write!(f, "{}{name}{book}{}", self.set, self.settings().concat())
    }
}

impl FromStr for SharedSettings {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Self> {
        let engine: PlayerSpec = format!("uci:any,{}", text.trim_start_matches(',')).parse()?;
        if engine.set != "uci:any" || engine.name.is_some() {
            let cause = format!("every player cannot have `{text}`");
            return Err(Diagnostic::new(cause, "write settings as in option.Hash=16,restart=on"));
        }
        if engine.limit != Limit::default() {
            let cure = "give it with --nodes, --soft-nodes, --depth or --tc";
            return Err(Diagnostic::new("a limit for every player has a flag of its own", cure));
        }
        Ok(Self(PlayerSpec { set: String::new(), ..engine }))
    }
}

impl fmt::Display for SharedSettings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.to_string().trim_start_matches(','))
    }
}

crate::base::serde_as_text!(PlayerSpec);
crate::base::serde_as_text!(SharedSettings);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_player_reads_back_with_its_commas() {
        let text = "a, b/my.toml,name=Stanback, J.,nodes=500,tc=40/60+0.1,option.null_move=false";
        let player: PlayerSpec = text.parse().unwrap();
        assert_eq!(
            (player.set.as_str(), player.name.as_deref()),
            ("a, b/my.toml", Some("Stanback, J."))
        );
        assert_eq!((player.to_string().as_str(), player.short_name().as_str()), (text, "my"));
        assert!("pst,node=5".parse::<PlayerSpec>().unwrap_err().to_string().contains("`nodes`?"));
    }

    #[test]
    fn a_players_own_settings_come_before_shared_ones() {
        let shared = "option.Hash=16,option.Threads=1,restart=on".parse().unwrap();
        let inherited = |text: &str| {
            let mut player: PlayerSpec = text.parse().unwrap();
            player.inherit(&shared);
            player.to_string()
        };
        assert_eq!(
            inherited("uci:a,option.hash=8"),
            "uci:a,restart=on,option.Threads=1,option.hash=8"
        );
        assert_eq!(inherited("pst"), "pst,option.Hash=16");
        assert!(
            ["Hash", "Hash=1", "name=a"].iter().all(|it| it.parse::<SharedSettings>().is_err())
        );
    }
}
