//! Who plays whom from where, by game number.

use super::Openings;
use super::openings::Opening;
use super::shard::Shard;

/// Games are numbered round by round. In a round, every pairing plays the same opening with both
/// colours. Self-play has one game a round, since the second would be the same.
pub(crate) struct Schedule {
    /// The entrants, by index, who have White and Black in each game of a round.
    pub(crate) seats: Vec<[usize; 2]>,
    /// With 1, the players of a pairing change colours from one round to the next, if they `alternate`.
    pub(crate) games_per_pair: u32,
    pub(crate) alternate: bool,
    /// Then each pair takes the next opening, and colours go by the game's number.
    pub(crate) deals_as_fastchess: bool,
    pub(crate) rounds: u32,
    pub(crate) openings: Openings,
    /// The rounds to play here.
    pub(crate) shard: Shard,
}

/// One game to play.
pub(crate) struct Fixture {
    pub(crate) game: u32,
    pub(crate) pair: u32,
    pub(super) seats: [usize; 2],
    pub(super) opening: Opening,
}

impl Schedule {
    pub(crate) fn games_per_round(&self) -> u32 {
        self.seats.len() as u32
    }

    pub(crate) fn pairings(&self) -> u32 {
        self.games_per_round() / self.games_per_pair
    }

    /// The games of all shards together.
    pub(crate) fn games(&self) -> u32 {
        self.rounds * self.games_per_round()
    }

    /// Whether this shard plays the game of that number.
    pub(crate) fn has(&self, game: u32) -> bool {
        game < self.games() && self.shard.has(game / self.games_per_round())
    }

    /// The numbers of this shard's games, in order.
    pub(crate) fn numbers(&self) -> impl Iterator<Item = u32> + use<> {
        let (shard, per_round) = (self.shard, self.games_per_round());
        (0..self.games()).filter(move |game| shard.has(game / per_round))
    }

    /// This shard's games, in order.
    pub(crate) fn fixtures(&self) -> impl Iterator<Item = Fixture> + Send {
        let games_each =
            if self.deals_as_fastchess { self.games_per_pair } else { self.games_per_round() };
        let firsts = (0..self.games()).step_by(games_each as usize).zip(self.openings.iter());
        firsts.filter(|it| self.has(it.0)).flat_map(move |(first, opening)| {
            (first..first + games_each).map(move |game| Fixture {
                game,
                pair: game / self.games_per_pair,
                seats: self.seats_in(game),
                opening: opening.clone(),
            })
        })
    }

    fn seats_in(&self, game: u32) -> [usize; 2] {
        let (round, place) = (game / self.games_per_round(), game % self.games_per_round());
        let turn = if self.deals_as_fastchess { game } else { round + place };
        let [white, black] = self.seats[place as usize];
        if self.alternate && turn % 2 == 1 { [black, white] } else { [white, black] }
    }
}
