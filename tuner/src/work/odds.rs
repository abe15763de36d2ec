//! The terms of a match whose sides are fixed.

use std::fmt;

use counterweight::chess::{Color, side_name};

use crate::arena::{Handicap, Material};

/// The tag of a game in such a match.
pub(super) const ODDS: &str = "FixedSides";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Odds {
    /// The first player's.
    pub(crate) side: Color,
    /// What the first player lacks, and what the second does.
    pub(crate) give: Material,
    pub(crate) get: Material,
}

impl Odds {
    pub(super) fn seats(self) -> [usize; 2] {
        if self.side == Color::White { [0, 1] } else { [1, 0] }
    }

    /// The same from White's side, so that whoever rates the games later knows.
    pub(super) fn tag(self) -> (String, String) {
        let [give, get] = self.handicap().unwrap_or_default().0;
        (ODDS.into(), Self { side: Color::White, give, get }.to_string())
    }

    /// There is none if the openings are played as they are.
    pub(super) fn handicap(self) -> Option<Handicap> {
        let handicap = Handicap(self.seats().map(|seat| [self.give, self.get][seat]));
        Some(handicap).filter(|&it| it != Handicap::default())
    }
}

/// As "White, giving knight, getting 2 pawns".
impl fmt::Display for Odds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(side_name(self.side))?;
        let mut terms = [("giving", self.give), ("getting", self.get)].into_iter();
        terms.try_for_each(|(verb, material)| match material == Material::default() {
            true => Ok(()),
            false => write!(f, ", {verb} {material}"),
        })
    }
}
