//! A fixed number of players: arguments on the command line, and a list in TOML.

use counterweight::input::{Diagnostic, Result};
use schemars::JsonSchema;
use serde::Serialize;

use super::Keys;
use crate::arena::PlayerSpec;

pub(crate) const PLAYERS_HELP: &str = "\
A player is a built-in set, a .toml file, uci:COMMAND or xboard:COMMAND, then any of
  ,name=X  ,nodes=N  ,soft_nodes=N  ,depth=N  ,tc=CLOCK  ,timemargin=MS  ,book=FILE
  ,option.NAME=VALUE
and for an outside engine
  ,dir=FOLDER  ,restart=on  ,scores=white";

#[derive(Clone, Debug, Default, Serialize, JsonSchema, clap::Args)]
#[serde(into = "Listed")]
#[schemars(with = "Listed")]
pub(crate) struct OnePlayer {
    /// A set or an outside engine, as described below
    pub(crate) player: PlayerSpec,
}

#[derive(Clone, Debug, Serialize, JsonSchema, clap::Args)]
#[serde(into = "Listed")]
#[schemars(with = "Listed")]
pub(crate) struct TwoPlayers {
    /// The player whom the figures are for
    pub(crate) a: PlayerSpec,
    /// Its opponent
    pub(crate) b: PlayerSpec,
}

#[derive(Serialize, JsonSchema)]
struct Listed {
    /// Sets, earlier steps, uci:COMMAND or xboard:COMMAND, each with any of ,name=X ,nodes=N and so on
    players: Vec<PlayerSpec>,
}

impl OnePlayer {
    pub(crate) fn read(keys: &mut Keys<'_, '_>) -> Result<Self> {
        read_exactly(keys, "one player", "[\"gnu1987\"]").map(|[player]| Self { player })
    }
}

impl TwoPlayers {
    pub(crate) fn read(keys: &mut Keys<'_, '_>) -> Result<Self> {
        read_exactly(keys, "two players", "[\"gnu1987\", \"pst\"]").map(|[a, b]| Self { a, b })
    }
}

fn read_exactly<const N: usize>(
    keys: &mut Keys<'_, '_>,
    wanted: &str,
    example: &str,
) -> Result<[PlayerSpec; N]> {
    keys.take_checked(
        "players",
        std::array::from_fn(|_| PlayerSpec::default()),
        |players: Option<Vec<PlayerSpec>>| {
            players.unwrap_or_default().try_into().map_err(|given: Vec<_>| {
                let cause = format!("this step takes {wanted}, and has {}", given.len());
                Diagnostic::new(cause, format!("list them as in `players = {example}`"))
            })
        },
    )
}

impl From<OnePlayer> for Listed {
    fn from(OnePlayer { player }: OnePlayer) -> Self {
        Self { players: vec![player] }
    }
}

impl From<TwoPlayers> for Listed {
    fn from(TwoPlayers { a, b }: TwoPlayers) -> Self {
        Self { players: vec![a, b] }
    }
}
