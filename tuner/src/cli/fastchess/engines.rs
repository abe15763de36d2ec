//! `-engine` and `-each`, as our players.

use std::path::Path;

use counterweight::input::{Diagnostic, Result};

use super::configured;
use super::line::{Flag, Line};
use crate::arena::{Command, Limit, MatchRunner, PlayerSpec, Protocol, TimeControl};
use crate::games::scores::View;

pub(super) fn take_players(line: &mut Line, runner: MatchRunner) -> Result<Vec<PlayerSpec>> {
    let shared = line.take("-each");
    // In both programs, `-each` overrules an engine's own settings.
    let engines = line.take_each("-engine").into_iter();
    let engines = engines.map(|own| shared.iter().cloned().fold(own, Flag::joined));
    let mut players: Vec<PlayerSpec> =
        engines.map(|it| player(it, runner)).collect::<Result<_>>()?;
    if players.len() < 2 {
        let cure = "give each as in -engine cmd=./new name=new";
        return Err(Diagnostic::new("a match needs at least two engines", cure));
    }
    let names: Vec<Option<String>> = players.iter().map(|player| player.name.clone()).collect();
    for (at, player) in players.iter_mut().enumerate() {
        let namesakes = names[..at].iter().filter(|name| **name == player.name).count();
        if let Some(name) = player.name.as_mut().filter(|_| namesakes > 0) {
            *name += &format!("_{}", namesakes + 1);
        }
    }
    Ok(players)
}

fn player(mut flag: Flag, runner: MatchRunner) -> Result<PlayerSpec> {
    if let Some(name) = flag.take::<String>("conf")? {
        flag.words.splice(..0, configured::settings_of(&name)?);
    }
    let (program, dir): (String, Option<String>) = (flag.require("cmd")?, flag.take("dir")?);
    let stem = Path::new(&program).file_stem().map(|stem| stem.display().to_string());
    let restarts = [("on", Some(true)), ("off", None), ("auto", None)];
    let player = PlayerSpec {
        set: command(&program, dir.as_deref(), &mut flag)?.text(),
        name: flag.take("name")?.or(stem.filter(|_| runner == MatchRunner::Fastchess)),
        limit: limit(&mut flag)?,
        book: flag.take("book")?,
        scores: flag.take_word("whitepov").then_some(View::White),
        dir,
        restart: flag.take_choice("restart", &restarts)?.flatten(),
        time_margin: flag.take("timemargin")?,
        options: options(&mut flag),
    };
    if let Some(word) = flag.words.first() {
        let cure = "check its spelling, or leave it out; a UCI option is written as option.Hash=16";
        return Err(Diagnostic::new(format!("the engine setting `{word}` is not supported"), cure));
    }
    if player.limit == Limit::default() {
        let cause = format!("nothing limits the search of {program}");
        return Err(Diagnostic::new(cause, "give it tc=, st=, nodes= or depth="));
    }
    if player.to_string().parse::<PlayerSpec>().ok().as_ref() != Some(&player) {
        let cause = format!("a setting of {program} cannot be told from the next in `{player}`");
        return Err(Diagnostic::new(
            cause,
            "avoid a value with a comma and then `=`, or with outer spaces",
        ));
    }
    Ok(player)
}

fn command(program: &str, dir: Option<&str>, flag: &mut Flag) -> Result<Command> {
    let split = |text: &str| {
        shlex::split(text)
            .ok_or_else(|| Diagnostic::new(format!("`{text}` has an open quote"), "close it"))
    };
    let folder = Path::new(dir.unwrap_or_default());
    let mut words =
        if folder.join(program).is_file() { vec![program.into()] } else { split(program)? };
    for (key, value) in flag.take_pairs(|key| key == "arg" || key == "args") {
        words.extend(if key == "arg" { vec![value] } else { split(&value)? });
    }
    let mut words = words.into_iter();
    let program = words.next().unwrap_or_default();
    // A bare name would be looked for on the PATH first.
    let is_in_dir = dir.is_some() && !program.contains('/') && folder.join(&program).is_file();
    let protocols = [("uci", Protocol::Uci), ("xboard", Protocol::Xboard)];
    Ok(Command {
        protocol: flag.take_choice("proto", &protocols)?.unwrap_or(Protocol::Uci),
        program: if is_in_dir { Path::new(".").join(program) } else { program.into() },
        arguments: words.collect(),
    })
}

/// To both programs, 0 is no limit.
fn limit(flag: &mut Flag) -> Result<Limit> {
    let is_limit = |text: &String| !["inf", "infinite", "0", "0+0"].contains(&&text[..]);
    let control = |key: &str, text: String| {
        let plain = text.trim_start_matches("infinite/").trim_start_matches("inf/");
        // Seconds may have their unit.
        let plain = plain.replace("s+", "+").replace("s/", "/");
        plain
            .trim_end_matches('s')
            .parse::<TimeControl>()
            .map_err(|fault| fault.within(format!("{key}=")))
    };
    let periods = flag.take("tc")?.filter(is_limit).map(|it| control("tc", it)).transpose()?;
    let per_move =
        flag.take("st")?.filter(is_limit).map(|it| control("st", it + "/move")).transpose()?;
    if periods.is_some() && per_move.is_some() {
        return Err(Diagnostic::new("an engine has both `tc=` and `st=`", "keep one"));
    }
    let (nodes, depth) = (flag.take("nodes")?, flag.take("plies")?.or(flag.take("depth")?));
    Ok(Limit {
        nodes: nodes.filter(|&it| it > 0),
        soft_nodes: None,
        depth: depth.filter(|&it| it > 0),
        tc: periods.or(per_move),
    })
}

/// The last value of each. Threads come first, since they may be what clears the hash table.
fn options(flag: &mut Flag) -> Vec<(String, String)> {
    let mut options: Vec<(String, String)> = Vec::new();
    for (key, value) in flag.take_pairs(|key| key.starts_with("option.")) {
        let name = &key["option.".len()..];
        options.retain(|option| option.0 != name);
        options.push((name.to_owned(), value));
    }
    options.sort_by_key(|option| option.0 != "Threads");
    options
}
