//! The options of a match in which the players keep their colours.

use counterweight::chess::Color;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, de::Error};

use crate::arena::Material;
use crate::base::choice::choice;
use crate::work::Odds;

const HEADING: &str = "Odds";

#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize, JsonSchema, clap::Args)]
#[serde(default)]
pub(super) struct OddsOptions {
    /// The first player always has White, or the side that is named
    #[arg(long, value_name = "SIDE", value_enum, ignore_case = true, help_heading = HEADING)]
    #[arg(num_args = 0..=1, default_missing_value = "white")]
    #[serde(deserialize_with = "side_in_toml")]
    #[schemars(with = "Option<Typed>")]
    odds: Option<Side>,

    /// The first player plays without these, such as knight or 'rook + 2 pawns'. Implies --odds
    #[arg(long, value_name = "PIECES", help_heading = HEADING)]
    give: Option<Material>,

    /// Its opponent plays without these. Implies --odds
    #[arg(long, value_name = "PIECES", help_heading = HEADING)]
    get: Option<Material>,
}

#[derive(Clone, Copy, Debug, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
enum Side {
    White,
    Black,
}

// In a file, `odds = true` is the bare flag.
#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "this is no side; write true, \"white\" or \"black\"")]
#[schemars(inline)]
enum Typed {
    Flag(bool),
    Named(#[schemars(regex(pattern = "^(white|black)$"))] String),
}

fn side_in_toml<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Side>, D::Error> {
    match Typed::deserialize(from)? {
        Typed::Flag(is_set) => Ok(is_set.then_some(Side::White)),
        Typed::Named(name) => choice("side", &name).map(Some).map_err(D::Error::custom),
    }
}

impl OddsOptions {
    pub(super) fn complete(&mut self) {
        self.odds = self.odds.or(self.give.or(self.get).map(|_| Side::White));
    }

    pub(super) fn odds(self) -> Option<Odds> {
        let [give, get] = [self.give, self.get].map(Option::unwrap_or_default);
        Some(Odds { side: Color::index(self.odds? as usize), give, get })
    }
}
