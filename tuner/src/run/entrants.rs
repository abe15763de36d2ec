//! From players as they are written to players who can take a seat.

use std::sync::Arc;
use std::time::Duration;

use counterweight::input::{Diagnostic, Result};

use super::Means;
use crate::arena::{Brain, Entrant, Program};
use crate::experiment::{AtKey, Draft, Experiment, Fault, Games, Limit, PlayerSpec, Task};
use crate::formats::move_book::MoveBook;
use crate::ui;

const DEEPEST: u32 = 120;

/// The entrant for a command that plays no match, with its own limits or else `limit`.
pub(crate) fn lone_entrant(player: &PlayerSpec, limit: Limit) -> Result<Entrant> {
    let games = Games {
        players: vec![player.clone()],
        nodes: limit.nodes,
        depth: limit.depth,
        tc: limit.tc,
        ..Games::default()
    };
    let experiment = Draft::of_one_step(Task::Selfplay(games)).resolve()?;
    let games = experiment.steps[0].task.games().expect("self-play plays games");
    let mut warnings = Vec::new();
    let entrant = entrants(&experiment, games, &Means::default(), &mut warnings)?.remove(0);
    warnings.iter().for_each(ui::warn);
    Ok(entrant)
}

pub(super) fn entrants(
    experiment: &Experiment,
    games: &Games,
    means: &Means,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Vec<Entrant>, Fault> {
    let timeout = |seconds: f64| {
        let timeout =
            Duration::try_from_secs_f64(seconds).ok().filter(|_| (0.01..=1e6).contains(&seconds));
        timeout.ok_or_else(|| {
            Fault::new("timeout", format!("cannot wait {seconds} seconds"), "use 0.01 to 1000000")
        })
    };
    let timeout = games.timeout.map(timeout).transpose()?;
    let entrant = |(player, name): (&PlayerSpec, String)| {
        let brain = match player.command() {
            Some(command) => Brain::Program(Program {
                protocol: command.protocol,
                path: command.program,
                arguments: command.arguments,
                options: player.options.clone(),
                timeout,
                transcript: means.transcript.clone(),
            }),
            None => Brain::Set(Box::new(
                player
                    .configure(&experiment.sets[&player.set])
                    .map_err(|it| it.within(&name))
                    .at_key("players")?,
            )),
        };
        let book = player
            .book
            .as_ref()
            .map(|key| MoveBook::read(&experiment.inputs[key].path))
            .transpose()
            .at_key("players")?;
        let book = book.map(|(book, doubts)| {
            let new: Vec<_> =
                doubts.into_iter().filter(|doubt| !warnings.contains(doubt)).collect();
            warnings.extend(new);
            Arc::new(book)
        });
        Ok(Entrant {
            limit: checked(games.limit_of(player), &name)?,
            name,
            brain,
            book,
            conduct: Arc::default(),
        })
    };
    games.players.iter().zip(games.names()).map(entrant).collect()
}

fn checked(limit: Limit, name: &str) -> Result<Limit, Fault> {
    match limit {
        Limit { nodes: None, depth: None, tc: None } => {
            let cure = "give --nodes 1000, --depth 4 or --tc 10+0.1; in a file, `nodes = 1000`";
            Err(Fault::new("nodes", format!("nothing limits the search of {name}"), cure))
        }
        Limit { nodes: Some(0), .. } => {
            Err(Fault::new("nodes", "cannot search 0 nodes", "use 1 or more"))
        }
        Limit { depth: Some(depth), .. } if !(1..=DEEPEST).contains(&depth) => Err(Fault::new(
            "depth",
            format!("cannot search to depth {depth}"),
            format!("use 1 to {DEEPEST}"),
        )),
        _ => Ok(limit),
    }
}
