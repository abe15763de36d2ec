//! From players as they are written to players who can take a seat.

use std::sync::Arc;
use std::time::Duration;

use counterweight::input::Diagnostic;

use super::{GameOptions, Setup};
use crate::arena::{Engines, Entrant, Limit, PlayerSpec};
use crate::base::fault::{AtKey, Fault};
use crate::games::formats::move_book::MoveBook;

const DEEPEST: u32 = 120;

pub(crate) fn entrants(
    players: &[PlayerSpec],
    options: &GameOptions,
    setup: &Setup,
    engines: &Engines,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Vec<Entrant>, Fault> {
    let timeout = options.timeout.map(checked_timeout).transpose()?;
    let entrant = |(player, name): (&PlayerSpec, String)| {
        let (set, limit) = (setup.sets.get(&player.set), options.limit_of(player));
        let mut entrant =
            Entrant::new(player, name, set, limit, engines, timeout).at_key("players")?;
        let margin = player.time_margin.or(options.time_margin);
        entrant.time_margin = margin.map(|it| Duration::from_millis(it.into()));
        entrant.runner = options.referee;
        if let Some(key) = &player.book {
            let (book, doubts) =
                MoveBook::read(&setup.inputs[key].path, setup.edition).at_key("players")?;
            entrant.book = Some(Arc::new(book));
            warnings.extend(doubts);
        }
        check_limit(&entrant).map(|()| entrant)
    };
    players.iter().zip(PlayerSpec::names_of(players, setup.edition)).map(entrant).collect()
}

fn checked_timeout(seconds: f64) -> Result<Duration, Fault> {
    if (0.01..=1e6).contains(&seconds) {
        return Ok(Duration::from_secs_f64(seconds));
    }
    Err(Fault::new("timeout", format!("cannot wait {seconds} seconds"), "use 0.01 to 1000000"))
}

fn check_limit(entrant: &Entrant) -> Result<(), Fault> {
    let name = &entrant.name;
    match entrant.limit {
        Limit { nodes: None, soft_nodes: None, depth: None, tc: None } => {
            let cure = "give --nodes 1000, --soft-nodes 1000, --depth 4 or --tc 10+0.1; in a file, `nodes = 1000`";
            Err(Fault::new("nodes", format!("nothing limits the search of {name}"), cure))
        }
        Limit { nodes: Some(0), .. } => {
            Err(Fault::new("nodes", "cannot search 0 nodes", "use 1 or more"))
        }
        Limit { soft_nodes: Some(0), .. } => {
            Err(Fault::new("soft_nodes", "cannot search 0 nodes", "use 1 or more"))
        }
        Limit { soft_nodes: Some(_), .. } if entrant.set().is_none() => Err(Fault::new(
            "soft_nodes",
            format!("{name} is an outside engine, and no protocol has a soft node limit"),
            "use `nodes`, with the engine's own option if it has one",
        )),
        Limit { depth: Some(depth), .. } if !(1..=DEEPEST).contains(&depth) => Err(Fault::new(
            "depth",
            format!("cannot search to depth {depth}"),
            format!("use 1 to {DEEPEST}"),
        )),
        _ => Ok(()),
    }
}
