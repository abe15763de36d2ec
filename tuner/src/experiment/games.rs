//! The settings of a step that plays games. Its keys in TOML are its flags on the command line.

use serde::{Deserialize, Serialize};

use super::{Limit, PlayerSpec};
use crate::arena::{DrawRule, ResignRule, TimeControl};
use crate::count;
use crate::stats::{Anchor, Bounds, Model};

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, clap::Args)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Games {
    #[arg(skip)]
    pub(crate) players: Vec<PlayerSpec>,

    /// How many games to play, for each pairing
    #[arg(long, value_name = "N", value_parser = count::parse::<u32>)]
    #[serde(default, deserialize_with = "count::in_toml")]
    pub(crate) games: Option<u32>,

    /// Nodes for each move
    #[arg(long, value_name = "N", value_parser = count::parse::<u64>)]
    #[serde(default, deserialize_with = "count::in_toml")]
    pub(crate) nodes: Option<u64>,

    /// Plies for each move
    #[arg(long, value_name = "N")]
    pub(crate) depth: Option<u32>,

    /// A clock in seconds, such as 10+0.1, 40/60 or 0.5/move. Such games do not repeat exactly
    #[arg(long, value_name = "CLOCK")]
    pub(crate) tc: Option<TimeControl>,

    /// Start from the positions in this EPD, PGN, Polyglot or Rogers book, and not from generated openings
    #[arg(long, value_name = "FILE")]
    pub(crate) book: Option<String>,

    /// The order in which the book is used
    #[arg(long, value_name = "ORDER", value_enum, default_value_t)]
    pub(crate) book_order: BookOrder,

    /// Take at most this many plies of each of the book's lines; 0 plays from the usual start
    #[arg(long, value_name = "N")]
    pub(crate) book_plies: Option<u16>,

    /// Play Chess960
    #[arg(long)]
    pub(crate) chess960: bool,

    /// A game is lost once both sides have scored it at least SCORE centipawns for MOVES moves
    #[arg(long, value_name = "SCORE,MOVES|off", default_value_t)]
    pub(crate) resign: ResignRule,

    /// From move FROM on, a game is drawn once both sides have scored it within SCORE for MOVES moves
    #[arg(long, value_name = "SCORE,MOVES,FROM|off", default_value_t)]
    pub(crate) draw: DrawRule,

    /// How long to wait for an outside engine that has no clock [default: 5, and more for long searches]
    #[arg(long, value_name = "SECONDS")]
    pub(crate) timeout: Option<f64>,

    #[arg(skip)]
    pub(crate) sprt: Option<Bounds>,
    #[arg(skip)]
    pub(crate) model: Option<Model>,
    #[arg(skip)]
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) gauntlet: bool,
    #[arg(skip)]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) anchor: Vec<Anchor>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum BookOrder {
    /// Shuffled by the seed
    #[default]
    Shuffled,
    /// As in the file
    Sequential,
}

impl Games {
    /// A different name for each player, as short as can be.
    pub(crate) fn names(&self) -> Vec<String> {
        let plain =
            |player: &PlayerSpec| player.name.clone().unwrap_or_else(|| player.short_name());
        let mut names: Vec<String> = Vec::new();
        for player in &self.players {
            let is_shared =
                self.players.iter().filter(|other| plain(other) == plain(player)).count() > 1;
            let settings =
                if is_shared && player.name.is_none() { player.settings() } else { String::new() };
            let wanted = plain(player) + &settings;
            let mut choices = std::iter::once(wanted.clone())
                .chain((2..).map(|number| format!("{wanted} #{number}")));
            names.extend(choices.find(|name| !names.contains(name)));
        }
        names
    }

    /// Puts `nodes`, if there are any, in place of the step's limits.
    pub(crate) fn limit_by_nodes(&mut self, nodes: Option<u64>) {
        if nodes.is_some() {
            (self.nodes, self.depth, self.tc) = (nodes, None, None);
        }
    }

    /// A player's own limits, if it has any, stand in place of the step's.
    pub(crate) fn limit_of(&self, player: &PlayerSpec) -> Limit {
        let shared = Limit { nodes: self.nodes, depth: self.depth, tc: self.tc };
        if player.limit == Limit::default() { shared } else { player.limit }
    }
}
