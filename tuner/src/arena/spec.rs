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
    pub(crate) options: Vec<(String, String)>,
}

impl PlayerSpec {
    /// The `set` as it is.
    pub(crate) fn of(set: &str) -> Self {
        Self { set: set.to_owned(), ..Self::default() }
    }

    /// This player under another `name`.
    pub(crate) fn named(&self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self.clone() }
    }

    /// A different name for each of `players`, as short as can be.
    pub(crate) fn names_of(players: &[Self]) -> Vec<String> {
        let plain = |player: &Self| player.name.clone().unwrap_or_else(|| player.short_name());
        let mut names: Vec<String> = Vec::new();
        for player in players {
            let is_shared =
                players.iter().filter(|other| plain(other) == plain(player)).count() > 1;
            let settings =
                if is_shared && player.name.is_none() { player.settings() } else { String::new() };
            let wanted = plain(player) + &settings;
            let mut choices = std::iter::once(wanted.clone())
                .chain((2..).map(|number| format!("{wanted} #{number}")));
            names.extend(choices.find(|name| !names.contains(name)));
        }
        names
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

    /// Its limits and options, as they are written after the name.
    pub(crate) fn settings(&self) -> String {
        let Limit { nodes, depth, tc } = self.limit;
        let limits = [
            nodes.map(|nodes| format!(",nodes={nodes}")),
            depth.map(|depth| format!(",depth={depth}")),
            tc.map(|tc| format!(",tc={tc}")),
            suffix("scores", self.scores),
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
                ("depth", depth) => player.limit.depth = Some(count::parse(depth)?),
                ("book", path) => player.book = Some(path.to_owned()),
                ("tc", tc) => player.limit.tc = Some(tc.parse()?),
                ("scores", _) if player.command().is_none() => {
                    return Err(Diagnostic::new(
                        "only an outside engine's scores have a point of view to name",
                        "leave `scores=` out",
                    ));
                }
                ("scores", side) => player.scores = Some(choice("side", side)?),
                (key, value) if let Some(option) = key.strip_prefix("option.") => {
                    player.options.push((option.to_owned(), value.to_owned()));
                }
                (key, _) => {
                    let known = ["name", "nodes", "depth", "tc", "book", "scores", "option.NAME"];
                    return Err(Diagnostic::unknown("player setting", key, known));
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
        write!(f, "{}{name}{book}{}", self.set, self.settings())
    }
}

crate::base::serde_as_text!(PlayerSpec);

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
}
