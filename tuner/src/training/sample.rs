//! Positions with their labels, for a search that has yet to choose its features.

use counterweight::chess::Position;
use counterweight::eval::{Extractor, Feature};
use counterweight::input::Result;
use rayon::prelude::*;

use super::filter::Filter;
use super::{Audit, Features, FitOptions, Request, controls, explain, load};
use crate::base::fault::Fault;
use crate::math::fit::{Label, Model, NO_SCORE, Row};

pub(crate) struct Sampled {
    pub(crate) position: Position,
    /// White's points, from 0 to 1.
    pub(crate) label: f32,
    /// The data's centipawns for White.
    pub(crate) score: Option<i16>,
    pub(crate) weight: f32,
    /// A position that names no game is one by itself.
    pub(crate) game: u32,
}

pub(crate) struct Sample {
    /// To search on, and held out. The positions of a game stand together.
    pub(crate) splits: [Vec<Sampled>; 2],
    pub(crate) label: Label,
    /// Whether some of the data does not say which positions share a game.
    pub(crate) lacks_games: bool,
    pub(crate) audit: Audit,
}

impl Sample {
    pub(crate) fn check(options: &FitOptions) -> Result<(), Fault> {
        controls::check_ranges(options)
    }

    /// At most about this many `positions` of each split, spread evenly over the data. They are filtered,
    /// audited and labelled as for a fit, by the `label` if one is named.
    pub(crate) fn load(
        request: &Request<'_>,
        label: Option<Label>,
        positions: usize,
    ) -> Result<Self> {
        let extractor = Extractor::new(&request.set.cloned().unwrap_or_default());
        let (model, features) =
            (Model::new(Vec::new(), &[], &[], 100.0), Features::Fen(Box::new(extractor)));
        let (mut data, audit) = load(request, &Filter::new(&model, &features, request))?;
        let label = data.relabel(label, Label::Td, request.options.mix).map_err(explain)?;
        let split = |split: usize| {
            let (all, mut kept) = (data.positions()[split], Vec::new());
            let is_kept = |at: usize| at * positions / all != (at + 1) * positions / all;
            let mut places = 0..;
            data.for_each_row(split, |game, weight, row, fen| {
                kept.extend(
                    places
                        .next()
                        .filter(|&at| is_kept(at))
                        .map(|_| (game, weight, *row, fen.to_vec())),
                );
            });
            kept.into_par_iter()
                .map(|(game, weight, row, fen)| sampled(game, weight, &row, &fen))
                .collect()
        };
        Ok(Self { splits: [split(0), split(1)], label, lacks_games: data.lacks_games(), audit })
    }
}

fn sampled(game: u32, weight: f64, row: &Row, fen: &[Feature]) -> Sampled {
    let score = Some(row.score).filter(|&score| score != NO_SCORE);
    Sampled { position: unpacked(fen), label: row.label, score, weight: weight as f32, game }
}

/// The FEN of `position`, four letters to a feature, so that it goes wherever its row does.
pub(super) fn packed(position: &Position) -> Vec<Feature> {
    let fen = format!("{position}   ");
    let (words, _) = fen.as_bytes().as_chunks();
    let feature = |&[a, b, c, d]: &[u8; 4]| Feature {
        column: u16::from_le_bytes([a, b]),
        count: i16::from_le_bytes([c, d]),
    };
    words.iter().map(feature).collect()
}

fn unpacked(features: &[Feature]) -> Position {
    let letters =
        features.iter().flat_map(|it| [it.column.to_le_bytes(), it.count.to_le_bytes()]).flatten();
    letters.map(char::from).collect::<String>().parse().expect("a position reads its own FEN")
}
