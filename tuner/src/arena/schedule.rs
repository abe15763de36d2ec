//! Who plays whom from where, by game number.

use super::Openings;
use super::openings::Opening;
use super::shard::Shard;

/// Games are numbered round by round. In a round, every pairing plays the same opening with both
/// colours. Self-play has one game a round, since the second would be the same.
pub(crate) struct Schedule {
    /// The entrants, by index, who have White and Black in each game of a round.
    pub(crate) seats: Vec<[usize; 2]>,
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
        let games_per_pair = self.games_per_round().min(2);
        let rounds = (0..self.rounds).zip(self.openings.iter()).filter(|it| self.shard.has(it.0));
        rounds.flat_map(move |(round, opening)| {
            let fixture = move |(game, &seats)| Fixture {
                game,
                pair: game / games_per_pair,
                seats,
                opening: opening.clone(),
            };
            (round * self.games_per_round()..).zip(&self.seats).map(fixture)
        })
    }
}
