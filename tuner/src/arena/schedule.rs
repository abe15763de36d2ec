//! Who plays whom from where, by game number.

use counterweight::chess::Position;

use super::Openings;

/// Games are numbered round by round. In a round, every pairing plays the same opening with both
/// colours. Self-play has one game a round, since the second would be the same.
pub(crate) struct Schedule {
    /// The entrants, by index, who have White and Black in each game of a round.
    pub(crate) seats: Vec<[usize; 2]>,
    pub(crate) rounds: u32,
    pub(crate) openings: Openings,
}

/// One game to play.
pub(crate) struct Fixture {
    pub(crate) game: u32,
    pub(crate) pair: u32,
    pub(crate) seats: [usize; 2],
    pub(crate) start: Position,
}

impl Schedule {
    pub(crate) fn games_per_round(&self) -> u32 {
        self.seats.len() as u32
    }

    pub(crate) fn games(&self) -> u32 {
        self.rounds * self.games_per_round()
    }

    /// Every game, in order.
    pub(crate) fn fixtures(&self) -> impl Iterator<Item = Fixture> + Send {
        let games_per_pair = self.games_per_round().min(2);
        (0..self.rounds).zip(self.openings.iter()).flat_map(move |(round, start)| {
            (round * self.games_per_round()..).zip(&self.seats).map(move |(game, &seats)| Fixture {
                game,
                pair: game / games_per_pair,
                seats,
                start: start.clone(),
            })
        })
    }
}
