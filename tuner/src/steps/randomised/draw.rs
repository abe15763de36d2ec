//! The two players of each pair of games, as a function of the seed and the pair's number.

use super::Knob;
use crate::arena::{Entrant, Variation};
use crate::base::random::Stream;
use crate::math::stats::Axis;

pub(super) struct Draw {
    pub(super) seed: u64,
    pub(super) factors: Factors,
}

pub(super) enum Factors {
    /// Groups of parts. Each goes, as the second entrant has it, to one player with this chance, or
    /// to the other with the same chance, and never to both.
    Parts(Vec<Vec<String>>, f64),
    /// Each player gets its own value of each.
    Values(Vec<(String, Knob, Axis)>),
}

impl Draw {
    /// The level of each factor, in each player.
    pub(super) fn levels(&self, pair: u32) -> [Vec<f64>; 2] {
        let mut stream = Stream::new(self.seed, "levels", pair.into());
        loop {
            let levels: [Vec<f64>; 2] = match &self.factors {
                Factors::Parts(groups, chance) => {
                    let holder = |_| (stream.fraction() / chance).floor();
                    let holders: Vec<f64> = groups.iter().map(holder).collect();
                    [0.0, 1.0].map(|it| holders.iter().map(|&to| f64::from(to == it)).collect())
                }
                Factors::Values(knobs) => {
                    [(); 2].map(|()| knobs.iter().map(|it| it.2.draw(&mut stream)).collect())
                }
            };
            // Equal players would teach nothing.
            if levels[0] != levels[1] {
                return levels;
            }
        }
    }
}

impl Variation for Draw {
    fn players(&self, entrants: &[Entrant], pair: u32) -> [(Entrant, String); 2] {
        let levels = self.levels(pair);
        [0, 1].map(|seat| {
            let (player, changes) = match &self.factors {
                Factors::Parts(groups, _) => {
                    let held = groups.iter().zip(&levels[seat]).filter(|it| *it.1 > 0.0);
                    let parts: Vec<&str> = held.flat_map(|it| it.0).map(String::as_str).collect();
                    (entrants[0].with_parts_of(&entrants[1], &parts), parts.join(", "))
                }
                Factors::Values(knobs) => {
                    let values = || knobs.iter().zip(&levels[seat]);
                    let options: Vec<_> = values().flat_map(|(it, &at)| it.1.options(at)).collect();
                    let words: Vec<_> = values().map(|(it, at)| format!("{}={at}", it.0)).collect();
                    let player = entrants[0].with_options(&options);
                    (player.expect("it took both ends of each range"), words.join(", "))
                }
            };
            (Entrant { backend: player.backend, ..entrants[seat].clone() }, changes)
        })
    }
}
