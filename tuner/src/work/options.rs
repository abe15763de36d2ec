//! The options of every step that plays games. Each is a flag and a TOML key.

use clap::ValueEnum;
use clap::builder::PossibleValue;
use counterweight::Edition;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::arena::{
    DrawRule, Limit, MatchRunner, PlayerSpec, Probed, ResignRule, SharedSettings, TimeControl,
};
use crate::base::count;
use crate::math::stats::{Bounds, ErrorRate, Model, Sprt};

/// The keys that say how games get played, and not what they are.
pub(crate) const MEANS: [&str; 2] = ["timeout", "syzygy"];

const OPENINGS: &str = "Openings";
const ADJUDICATION: &str = "Adjudication";

#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema, clap::Args)]
#[serde(default)]
pub(crate) struct GameOptions {
    /// How many games to play, for each pairing
    #[arg(long, value_name = "N", value_parser = count::parse::<u32>)]
    #[serde(deserialize_with = "count::in_toml")]
    #[schemars(with = "Option<count::Typed>")]
    pub(crate) games: Option<u32>,

    /// Nodes for each move
    #[arg(long, value_name = "N", value_parser = count::parse::<u64>)]
    #[serde(deserialize_with = "count::in_toml")]
    #[schemars(with = "Option<count::Typed>")]
    pub(crate) nodes: Option<u64>,

    /// Nodes for each move on average, spent like a clock. Only a set can have this limit
    #[arg(long, value_name = "N", value_parser = count::parse::<u64>)]
    #[serde(deserialize_with = "count::in_toml", skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<count::Typed>")]
    pub(crate) soft_nodes: Option<u64>,

    /// Plies for each move
    #[arg(long, value_name = "N")]
    pub(crate) depth: Option<u32>,

    /// A clock in seconds, such as 10+0.1, 40/60 or 0.5/move. Such games do not repeat exactly
    #[arg(long, value_name = "CLOCK")]
    pub(crate) tc: Option<TimeControl>,

    /// How far a player may overstep its clock [default: 50]
    #[arg(long, value_name = "MS")]
    pub(crate) time_margin: Option<u32>,

    /// Settings for every player that lacks its own, such as option.Hash=16. May be repeated
    #[arg(long, value_name = "SETTINGS")]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) for_all: Vec<SharedSettings>,

    /// Deal openings, start clocks and adjudicate as this program does
    #[arg(long, value_name = "PROGRAM", value_enum)]
    pub(crate) referee: Option<MatchRunner>,

    /// Start from the positions in this EPD, PGN, Polyglot or Rogers book, and not from generated openings.
    /// `theory` is a built-in book of main lines
    #[arg(long, value_name = "FILE", help_heading = OPENINGS)]
    pub(crate) book: Option<String>,

    /// Or start from this position, with a few random moves after it so that the games differ
    #[arg(long, value_name = "FEN", conflicts_with = "book", help_heading = OPENINGS)]
    pub(crate) start: Option<String>,

    /// The order in which the book is used [default: shuffled]
    #[arg(long, value_name = "ORDER", value_enum, help_heading = OPENINGS)]
    pub(crate) book_order: Option<BookOrder>,

    /// Take at most this many plies of each of the book's lines; 0 plays from the start itself
    #[arg(long, value_name = "N", help_heading = OPENINGS)]
    pub(crate) book_plies: Option<u16>,

    /// Begin with the book's Nth opening, once it is in order
    #[arg(long, value_name = "N", requires = "book", help_heading = OPENINGS)]
    pub(crate) book_start: Option<u32>,

    /// Use no more than this many of its openings
    #[arg(long, value_name = "N", requires = "book", help_heading = OPENINGS)]
    pub(crate) book_lines: Option<u32>,

    /// Add this many random plies to each opening, so that a small book does not run out
    #[arg(long, value_name = "N", help_heading = OPENINGS)]
    pub(crate) random_plies: Option<u8>,

    /// Play Chess960
    #[arg(long, help_heading = OPENINGS)]
    pub(crate) chess960: bool,

    /// A game is lost once both sides have scored it at least SCORE centipawns for MOVES moves
    /// [default: 700,4, or off at odds]
    #[arg(long, value_name = "SCORE,MOVES|off", help_heading = ADJUDICATION)]
    pub(crate) resign: Option<ResignRule>,

    /// The loser's own scores are enough for that
    #[arg(long, help_heading = ADJUDICATION)]
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) resign_one_sided: bool,

    /// From move FROM on, a game is drawn once both sides have scored it within SCORE for MOVES moves
    /// [default: 10,8,40]
    #[arg(long, value_name = "SCORE,MOVES,FROM|off", help_heading = ADJUDICATION)]
    pub(crate) draw: Option<DrawRule>,

    /// A game is drawn once each side has made this many moves after the opening
    #[arg(long, value_name = "N", help_heading = ADJUDICATION)]
    pub(crate) max_moves: Option<u16>,

    /// End games by the Syzygy tablebases in these folders, which are separated by colons
    #[arg(long, value_name = "DIRS", help_heading = ADJUDICATION)]
    pub(crate) syzygy: Option<String>,

    /// Only those of up to this many pieces, with the kings [default: the largest there]
    #[arg(long, value_name = "N", requires = "syzygy", help_heading = ADJUDICATION)]
    pub(crate) syzygy_pieces: Option<u8>,

    /// Only these results
    #[arg(long, value_name = "RESULTS", value_enum, requires = "syzygy", help_heading = ADJUDICATION)]
    pub(crate) syzygy_only: Option<Probed>,

    /// Also take a win that the fifty-move rule would spoil
    #[arg(long, requires = "syzygy", help_heading = ADJUDICATION)]
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) syzygy_ignore_50: bool,

    /// How long to wait for an outside engine that has no clock [default: 5, and more for long searches]
    #[arg(long, value_name = "SECONDS")]
    pub(crate) timeout: Option<f64>,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema, clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub(crate) enum BookOrder {
    /// Shuffled by the seed
    Shuffled,
    /// As in the file
    Sequential,
}

impl GameOptions {
    /// Fills in the defaults, which so far are the same in every edition.
    pub(crate) fn complete(&mut self, _: Edition) {
        self.book_order.get_or_insert(BookOrder::Shuffled);
        self.resign.get_or_insert(ResignRule::of([700, 4]));
        self.draw.get_or_insert(DrawRule::of([10, 8, 40]));
    }

    pub(crate) fn limit(&self) -> Limit {
        Limit { nodes: self.nodes, soft_nodes: self.soft_nodes, depth: self.depth, tc: self.tc }
    }

    /// A player's own limits, if it has any, stand in place of the step's.
    pub(crate) fn limit_of(&self, player: &PlayerSpec) -> Limit {
        if player.limit == Limit::default() { self.limit() } else { player.limit }
    }

    pub(crate) fn describe_limits(&self, players: &[PlayerSpec]) -> String {
        Limit::describe_all(players.iter().map(|player| self.limit_of(player)))
    }

    /// Limits each move to this many `nodes`, unless something else does. Edition 1 had only hard limits.
    pub(crate) fn default_to_nodes(&mut self, nodes: u64, edition: Edition) {
        if self.limit() == Limit::default() {
            *if edition == Edition::FIRST { &mut self.nodes } else { &mut self.soft_nodes } =
                Some(nodes);
        }
    }

    /// The default length of a match that checks what these games have tuned.
    pub(crate) fn games_to_verify(&self) -> Option<u32> {
        self.games.map(|games| games.min(1000).next_multiple_of(2))
    }

    /// Puts `nodes`, if there are any, in place of the step's limits.
    pub(crate) fn limit_by_nodes(&mut self, nodes: Option<u64>) {
        if nodes.is_some() {
            (self.nodes, self.soft_nodes, self.depth, self.tc) = (nodes, None, None, None);
        }
    }
}

#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize, JsonSchema, clap::Args)]
#[serde(default)]
pub(crate) struct TestOptions {
    /// Stop a match once an SPRT accepts one of these two differences
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    pub(crate) sprt: Option<Bounds>,

    /// The unit of those bounds [default: normalized]
    #[arg(long, value_enum)]
    pub(crate) model: Option<Model>,

    /// The chance that it accepts ELO1 if ELO0 is true [default: 0.05]
    #[arg(long, value_name = "P")]
    pub(crate) alpha: Option<ErrorRate>,

    /// The chance that it accepts ELO0 if ELO1 is true [default: 0.05]
    #[arg(long, value_name = "P")]
    pub(crate) beta: Option<ErrorRate>,
}

// Who has White, in a match or a tournament.
#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize, JsonSchema, clap::Args)]
#[serde(default)]
pub(crate) struct ColourOptions {
    /// Play each opening once, and not with both colours
    #[arg(long, help_heading = OPENINGS)]
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) unpaired: bool,

    /// The first player begins with Black
    #[arg(long, help_heading = OPENINGS)]
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) reverse: bool,
}

impl ValueEnum for Model {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Normalized, Self::Logistic]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let (name, help) = match self {
            Self::Normalized => {
                ("normalized", "Normalized Elo: a test's length does not depend on the draw rate")
            }
            Self::Logistic => ("logistic", "Ordinary Elo"),
        };
        Some(PossibleValue::new(name).help(help))
    }
}

impl TestOptions {
    pub(crate) fn complete(&mut self, _: Edition) {
        self.model = self.sprt.map(|_| self.model.unwrap_or(Model::Normalized));
    }

    pub(crate) fn sprt(self) -> Option<Sprt> {
        let [alpha, beta] = [self.alpha, self.beta].map(Option::unwrap_or_default);
        Some(Sprt { alpha, beta, ..Sprt::new(self.sprt?.0, self.model.unwrap_or_default()) })
    }
}
