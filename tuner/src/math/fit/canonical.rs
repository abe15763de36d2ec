//! Identifiability constraints, so that two fits can be compared.
//!
//! Fifty more on every square of the knight's table and fifty less for a knight is the same
//! evaluation. So each such table is centred on 0 over the data, and the material weight is the
//! piece's whole value. Likewise all weights can grow as the scale shrinks, so the pawn is fixed.

use std::collections::BTreeMap;

use super::counts::Counts;
use super::data::Chunk;
use super::{Model, is_impossible};
use crate::math::matrix::{Symmetric, dot};

const MOST_PROBES: usize = 20_000;
/// Real counts are written with a few digits, which leaves this share of their squares unexplained.
const ROUNDING: f64 = 1e-6;

/// A linear form of weights, and the value at which it is held.
pub(super) type Equation = (Vec<(usize, f64)>, f64);

pub(super) struct Canonical {
    /// The start in canonical form.
    pub(super) starts: Vec<f64>,
    /// The factor that brought the pawn to its fixed value.
    pub(super) rescaling: f64,
    pub(super) equations: Vec<Equation>,
    pub(super) holds_pawn: bool,
}

impl Canonical {
    /// `probes` show which tables count every piece of a kind. Weights that the user has `pinned`
    /// in some way are left as they are.
    pub(super) fn new(
        model: &Model,
        seen: &[Counts],
        probes: &[Chunk],
        pinned: &[bool],
        may_hold_pawn: bool,
    ) -> Self {
        let mut canonical = Self {
            starts: model.starts(),
            rescaling: 1.0,
            equations: Vec::new(),
            holds_pawn: false,
        };
        for CollinearTable { columns, piece_values } in collinear_tables(model, probes) {
            let is_tapered = |column: &[usize; 2]| column[0] != column[1];
            let is_by_phase =
                columns.iter().chain(piece_values.iter().map(|it| &it.0)).all(is_tapered);
            for phases in [0, 1].chunks(if is_by_phase { 1 } else { 2 }) {
                let of_phases =
                    |column: &[usize; 2]| phases.iter().map(|&it| column[it]).collect::<Vec<_>>();
                let cells: BTreeMap<usize, f64> = columns
                    .iter()
                    .flat_map(of_phases)
                    .map(|it| (it, seen[it].total_count))
                    .collect();
                let piece_values: BTreeMap<usize, f64> = piece_values
                    .iter()
                    .flat_map(|(column, share)| {
                        of_phases(column).into_iter().map(|it| (it, *share))
                    })
                    .collect();
                let is_free =
                    cells.keys().chain(piece_values.keys()).all(|&it| model.weights[it].is_free);
                if is_free && cells.keys().all(|&it| !pinned[it]) {
                    canonical.centre(model, &cells, &piece_values);
                }
            }
        }
        if may_hold_pawn {
            canonical.hold_pawn(model, seen, pinned);
        }
        canonical
    }

    /// Moves the mean of `cells`, weighted by their total counts, into `piece_values`.
    fn centre(
        &mut self,
        model: &Model,
        cells: &BTreeMap<usize, f64>,
        piece_values: &BTreeMap<usize, f64>,
    ) {
        let total: f64 = cells.values().sum();
        if total == 0.0 {
            return;
        }
        let form: Vec<(usize, f64)> =
            cells.iter().map(|(&cell, total_count)| (cell, total_count / total)).collect();
        let mean: f64 = form.iter().map(|&(cell, share)| share * self.starts[cell]).sum();
        for (&cell, &total_count) in cells {
            if total_count > 0.0 || !is_impossible(&model.weights[cell].name) {
                self.starts[cell] -= mean;
            }
        }
        piece_values
            .iter()
            .for_each(|(&piece_value, share)| self.starts[piece_value] += share * mean);
        self.equations.push((form, 0.0));
    }

    /// A pawn that is fitted without any other piece is measured against them, and stays free.
    fn hold_pawn(&mut self, model: &Model, seen: &[Counts], pinned: &[bool]) {
        let indices = || 0..model.weights.len();
        let is_fitted = |at: usize| model.weights[at].is_free && seen[at].games > 0;
        let pawns: Vec<usize> = indices().filter(|&at| model.weights[at].is_pawn()).collect();
        let is_piece = |at: usize| model.weights[at].is_material() && !pawns.contains(&at);
        self.holds_pawn = pawns.iter().all(|&at| model.weights[at].is_free && !pinned[at])
            && pawns.iter().any(|&at| is_fitted(at))
            && indices()
                .filter(|&at| is_piece(at))
                .all(|at| model.weights[at].is_free || self.starts[at] == 0.0);
        if !self.holds_pawn {
            return;
        }
        let pawns: Vec<usize> = pawns.into_iter().filter(|&at| is_fitted(at)).collect();
        let share = 1.0 / pawns.len() as f64;
        let pawn: f64 = pawns.iter().map(|&at| share * self.starts[at]).sum();
        if pawn > 0.0 {
            self.rescaling = model.pawn / pawn;
            let is_linear = model.linear_weights();
            indices()
                .filter(|&at| is_fitted(at) && is_linear[at])
                .for_each(|at| self.starts[at] *= self.rescaling);
        } else {
            pawns.iter().for_each(|&at| self.starts[at] = model.pawn);
        }
        self.equations.push((pawns.into_iter().map(|at| (at, share)).collect(), model.pawn));
    }
}

/// A term that is collinear with material: its counts always add up to those of some material
/// columns, or to 0.
struct CollinearTable {
    columns: Vec<[usize; 2]>,
    /// Those material columns, each with its regression coefficient.
    piece_values: Vec<([usize; 2], f64)>,
}

/// Regresses each term's total count on the material counts, and keeps those that fit exactly.
fn collinear_tables(model: &Model, probes: &[Chunk]) -> Vec<CollinearTable> {
    let weight_of = |column: usize| &model.weights[model.columns[column][0]];
    let (material, others): (Vec<usize>, Vec<usize>) =
        (0..model.columns.len()).partition(|&it| weight_of(it).is_material());
    let mut terms: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    others
        .into_iter()
        .for_each(|column| terms.entry(&weight_of(column).term).or_default().push(column));
    let mut variable_of = vec![0; model.columns.len()];
    for (variable, columns) in
        material.chunks(1).chain(terms.values().map(Vec::as_slice)).enumerate()
    {
        columns.iter().for_each(|&column| variable_of[column] = variable);
    }

    let (kinds, variables) = (material.len(), material.len() + terms.len());
    // For each variable: its products with the material counts, and then its own square.
    let mut products = vec![vec![0.0; kinds + 1]; variables];
    let mut is_seen = vec![false; variables];
    let (mut real_squares, mut counts) = (vec![0.0; variables], vec![0.0; kinds]);
    let (mut totals, mut touched, mut left) = (vec![0.0; variables], Vec::new(), MOST_PROBES);
    for chunk in probes {
        if left == 0 {
            break;
        }
        for (_, features) in chunk.open().positions().take(left) {
            left -= 1;
            features.for_each_count(|column, count| {
                if model.curves.input(column).is_none() {
                    totals[variable_of[column]] += count;
                    is_seen[variable_of[column]] = true;
                    touched.push(variable_of[column]);
                }
            });
            for feature in features.real {
                real_squares[variable_of[usize::from(feature.column)]] +=
                    f64::from(feature.count).powi(2);
            }
            counts.copy_from_slice(&totals[..kinds]);
            for variable in touched.drain(..) {
                let total = std::mem::take(&mut totals[variable]);
                let sums = products[variable].iter_mut().zip(counts.iter().chain([&total]));
                sums.for_each(|(sum, other)| *sum += total * other);
            }
        }
    }
    let mut gram = Symmetric::zeros(kinds);
    (0..kinds)
        .for_each(|row| (0..=row).for_each(|column| gram.add(row, column, products[row][column])));
    let factor = gram.factor(|_| 1e-6);

    let table = |(columns, variable): (Vec<usize>, usize)| {
        let sums = &products[variable];
        let shares: Vec<f64> = factor.solve(&sums[..kinds]).into_iter().map(f64::round).collect();
        let fitted: Vec<f64> = (0..kinds).map(|it| dot(&products[it][..kinds], &shares)).collect();
        let residual = sums[kinds] - 2.0 * dot(&shares, &sums[..kinds]) + dot(&shares, &fitted);
        let is_exact = residual <= ROUNDING * real_squares[variable];
        let piece_values = material.iter().zip(shares).filter(|it| it.1 != 0.0);
        (is_exact && is_seen[variable]).then(|| CollinearTable {
            columns: columns.into_iter().map(|column| model.columns[column]).collect(),
            piece_values: piece_values
                .map(|(&column, share)| (model.columns[column], share))
                .collect(),
        })
    };
    terms.into_values().zip(kinds..).filter_map(table).collect()
}
