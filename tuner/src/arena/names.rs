//! What players are called if they are given no name.

use std::path::Path;

use counterweight::Edition;

use super::PlayerSpec;

/// A name does not grow beyond this. A number then tells it from the others.
const LONGEST: usize = 40;

impl PlayerSpec {
    /// A different name for each of `players`, as short as can be.
    pub(crate) fn names_of(players: &[Self], edition: Edition) -> Vec<String> {
        let plain: Vec<String> = players.iter().map(Self::plain_name).collect();
        let mut names: Vec<String> = Vec::new();
        for (player, own) in players.iter().zip(&plain) {
            let namesakes: Vec<&Self> =
                players.iter().zip(&plain).filter(|it| it.1 == own).map(|it| it.0).collect();
            let wanted = match player.name {
                Some(_) => own.clone(),
                None if edition > Edition::FIRST => player.name_among(&namesakes),
                None if namesakes.len() > 1 => own.clone() + &player.settings().concat(),
                None => own.clone(),
            };
            let mut choices = std::iter::once(wanted.clone())
                .chain((2..).map(|number| format!("{wanted} #{number}")));
            names.extend(choices.find(|name| !names.contains(name)));
        }
        names
    }

    /// Its file's name, with just what sets it apart from its `namesakes`, of which it is one.
    fn name_among(&self, namesakes: &[&Self]) -> String {
        let unshared = |parts_of: fn(&Self) -> Vec<String>| {
            let is_shared = |part: &String| namesakes.iter().all(|it| parts_of(it).contains(part));
            parts_of(self).into_iter().filter(|part| !is_shared(part)).collect::<Vec<_>>()
        };
        let file = self.file_name();
        if namesakes.iter().filter(|it| it.file_name() == file).count() == 1 {
            return file;
        }
        let name = match unshared(Self::folders).pop() {
            Some(folder) => format!("{folder}/{file}"),
            None => file,
        };
        let arguments =
            unshared(Self::arguments).into_iter().map(|it| format!(" {}", last_part(&it)));
        let bears_on_play = |it: &String| !it.starts_with(",dir=") && !it.starts_with(",restart=");
        let settings = unshared(Self::settings).into_iter().filter(bears_on_play).map(|setting| {
            let (key, value) = setting.split_once('=').unwrap_or_default();
            let value = if Path::new(value).is_absolute() { last_part(value) } else { value };
            format!("{}={value}", key.replacen(",option.", ",", 1))
        });
        let whole: String = [name.clone()].into_iter().chain(arguments).chain(settings).collect();
        if whole.len() <= LONGEST { whole } else { name }
    }

    /// What follows the last dot in `stockfish-17.1` is no extension.
    fn file_name(&self) -> String {
        let file = self.file();
        let is_versioned =
            file.rsplit_once('.').is_some_and(|it| it.1.starts_with(char::is_numeric));
        if is_versioned { last_part(&file).to_owned() } else { self.short_name() }
    }

    fn file(&self) -> String {
        self.command().map_or(self.set.clone(), |command| command.file().display().to_string())
    }

    /// Those that lead to its file.
    fn folders(&self) -> Vec<String> {
        let file = self.file();
        let folders =
            file.split(['/', '\\']).rev().skip(1).filter(|it| !it.chars().all(|c| c == '.'));
        let mut folders: Vec<String> = folders.map(String::from).collect();
        folders.reverse();
        folders
    }

    fn arguments(&self) -> Vec<String> {
        let mut arguments = self.command().map(|command| command.arguments).unwrap_or_default();
        arguments.retain(|argument| *argument != self.file());
        arguments
    }
}

fn last_part(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(players: &str, edition: Edition) -> String {
        let players: Vec<PlayerSpec> = players.split(" | ").map(|it| it.parse().unwrap()).collect();
        PlayerSpec::names_of(&players, edition).join(" | ")
    }

    #[test]
    fn a_name_has_only_what_tells_players_apart() {
        for (players, expected) in [
            ("uci:/a/dev/src/e,option.Hash=8 | uci:/a/base/src/e,option.Hash=8", "dev/e | base/e"),
            ("uci:/a/e,option.Hash=8,option.X=1 | uci:/a/e,option.Hash=8", "e,X=1 | e"),
            (
                "uci:/a/e,option.Net=/n/1.bin | uci:/a/e,option.Net=/n/2.bin",
                "e,Net=1.bin | e,Net=2.bin",
            ),
            ("uci:/a/e-1.2 | uci:/b/e-1.3,nodes=5 | uci:/a/f.exe", "e-1.2 | e-1.3 | f"),
            ("uci:/a/e -q pst | uci:/a/e -q rogers", "e pst | e rogers"),
            ("uci:python3 /a/new/e.py | uci:python3 /a/old/e.py", "new/e | old/e"),
            (
                "pst,nodes=5 | pst | pst | a/x.toml | ../b/x.toml",
                "pst,nodes=5 | pst | pst #2 | a/x | b/x",
            ),
            ("pst,option.material.knight=300,option.material.bishop=300 | pst", "pst | pst #2"),
        ] {
            assert_eq!(names(players, Edition::NEWEST), expected);
        }
    }

    #[test]
    fn edition_1_keeps_its_names() {
        let players = "uci:/a/e,option.Hash=8 | uci:/b/e,option.Hash=8";
        assert_eq!(names(players, Edition::FIRST), "e,option.Hash=8 | e,option.Hash=8 #2");
    }
}
