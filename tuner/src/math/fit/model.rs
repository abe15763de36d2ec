//! What is fitted: named weights, and the columns of features that they multiply.

use counterweight::eval::{Feature, Role};

use super::Recipe;
use super::curve::Curves;
use super::data::RealFeature;
use super::method::Size;

/// A set can hold no larger weight.
pub(super) const MOST_PAWNS: f64 = 100.0;

/// One number of an evaluation.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Weight {
    pub(crate) name: String,
    /// The name that it shares with the rest of its table, in both phases.
    pub(crate) term: String,
    pub(crate) start: f64,
    pub(crate) is_free: bool,
}

impl Weight {
    pub(super) fn is_material(&self) -> bool {
        self.term.starts_with("material.")
    }

    /// The pawn is the unit of all the others.
    pub(crate) fn is_pawn(&self) -> bool {
        self.term == "material.pawn"
    }
}

/// Whether this is the weight of a pawn on the first or last rank, which only fills out a board.
pub(crate) fn is_impossible(name: &str) -> bool {
    name.starts_with("pawn.square.") && name.ends_with(['1', '8'])
}

/// An evaluation as weights and columns, so another engine's serves as well as ours.
#[derive(Clone, Debug)]
pub(crate) struct Model {
    pub(crate) weights: Vec<Weight>,
    /// The opening and ending weight of each column that has a free weight or is not linear. They
    /// are the same if it is not tapered.
    pub(super) columns: Vec<[usize; 2]>,
    /// Of each of those columns.
    pub(super) roles: Vec<Role>,
    pub(super) curves: Curves,
    /// What a pawn is worth.
    pub(crate) pawn: f64,
    /// What becomes of each column of the whole evaluation.
    mappings: Vec<Mapping>,
    /// Whether its first column is a constant, which every row counts once.
    has_intercept: bool,
}

#[derive(Clone, Copy, Debug)]
enum Mapping {
    Kept(u16),
    /// Its weights are fixed at these values, and go into the row's offset.
    Folded([f64; 2]),
}

/// How one position blends an opening and an ending score.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Taper {
    pub(crate) ending_share: f64,
    pub(crate) ending_scale: f64,
}

impl Taper {
    pub(crate) fn unscaled(ending_share: f64) -> Self {
        Self { ending_share, ending_scale: 1.0 }
    }

    pub(crate) fn blend(self, [opening, ending]: [f64; 2]) -> f64 {
        opening + (ending * self.ending_scale - opening) * self.ending_share
    }
}

impl Model {
    /// Columns past the end of `all_roles` are linear, and those that are not must come last.
    pub(crate) fn new(
        weights: Vec<Weight>,
        all_columns: &[[usize; 2]],
        all_roles: &[Role],
        pawn: f64,
    ) -> Self {
        Self::with_curves(weights, all_columns, all_roles, &Curves::default(), pawn)
    }

    /// An evaluation has roles or curves, and not both.
    pub(crate) fn with_curves(
        weights: Vec<Weight>,
        all_columns: &[[usize; 2]],
        all_roles: &[Role],
        all_curves: &Curves,
        pawn: f64,
    ) -> Self {
        let (mut columns, mut roles) = (Vec::new(), Vec::new());
        let mut curves = Curves { list: all_curves.list.clone(), inputs: Vec::new() };
        let mapping = |(at, &column): (usize, &[usize; 2])| {
            let role = all_roles.get(at).copied().unwrap_or(Role::Worth);
            let is_linear = role == Role::Worth && all_curves.input(at).is_none();
            if is_linear && column.iter().all(|&weight| !weights[weight].is_free) {
                return Mapping::Folded(column.map(|weight| weights[weight].start));
            }
            columns.push(column);
            roles.push(role);
            curves.inputs.push(all_curves.input(at));
            Mapping::Kept(columns.len() as u16 - 1)
        };
        let mappings = all_columns.iter().enumerate().map(mapping).collect();
        Self { weights, columns, roles, curves, pawn, mappings, has_intercept: false }
    }

    /// Makes its last weight, which no column has, a constant that is added to every score.
    pub(crate) fn add_intercept(&mut self) {
        self.columns.insert(0, [self.weights.len() - 1; 2]);
        self.roles.insert(0, Role::Worth);
        self.curves.inputs.insert(0, None);
        for mapping in &mut self.mappings {
            if let Mapping::Kept(column) = mapping {
                *column += 1;
            }
        }
        self.has_intercept = true;
    }

    /// Leaves in `kept` those of `all` features that have a free weight, and returns what the rest
    /// are worth. Fitting a few weights is then as quick as if there were no others.
    pub(crate) fn narrow(&self, all: &[Feature], taper: Taper, kept: &mut Vec<Feature>) -> f64 {
        kept.clear();
        kept.extend(self.has_intercept.then_some(Feature { column: 0, count: 1 }));
        if !self.has_intercept && self.columns.len() == self.mappings.len() {
            kept.extend_from_slice(all);
            return 0.0;
        }
        let mut offset = 0.0;
        for &Feature { column, count } in all {
            match self.mappings[usize::from(column)] {
                Mapping::Kept(column) => kept.push(Feature { column, count }),
                Mapping::Folded(weights) => offset += f64::from(count) * taper.blend(weights),
            }
        }
        offset
    }

    /// The same for real counts.
    pub(crate) fn narrow_real(
        &self,
        all: &[RealFeature],
        taper: Taper,
        kept: &mut Vec<RealFeature>,
    ) -> f64 {
        kept.clear();
        let mut offset = 0.0;
        for &RealFeature { column, count } in all {
            match self.mappings[usize::from(column)] {
                Mapping::Kept(column) => kept.push(RealFeature { column, count }),
                Mapping::Folded(weights) => offset += f64::from(count) * taper.blend(weights),
            }
        }
        offset
    }

    /// That of a fit to data with this many `entries`.
    pub(crate) fn size(&self, entries: usize, recipe: Recipe) -> Size {
        let free_weights = self.weights.iter().filter(|weight| weight.is_free).count();
        Size {
            free_weights,
            columns: self.columns.len(),
            entries,
            always_dense: recipe.always_dense,
        }
    }

    pub(crate) fn largest_weight(&self) -> f64 {
        MOST_PAWNS * self.pawn
    }

    pub(super) fn has_curves(&self) -> bool {
        !self.curves.list.is_empty()
    }

    /// Each column's opening and ending weight, given the `values` of all the weights.
    pub(super) fn by_column(&self, values: &[f64]) -> Vec<[f64; 2]> {
        self.columns.iter().map(|column| column.map(|weight| values[weight])).collect()
    }

    pub(super) fn starts(&self) -> Vec<f64> {
        self.weights.iter().map(|weight| weight.start).collect()
    }

    /// By weight: whether it only adds to the score, and so grows with the unit.
    pub(super) fn linear_weights(&self) -> Vec<bool> {
        let mut is_linear = vec![true; self.weights.len()];
        for (at, column) in self.columns.iter().enumerate() {
            if self.roles[at] != Role::Worth || self.curves.input(at).is_some() {
                column.iter().for_each(|&weight| is_linear[weight] = false);
            }
        }
        is_linear
    }
}

/// Rounds to about a ten-thousandth of a `pawn`, which is finer than the search can tell.
pub(super) fn rounded(value: f64, pawn: f64) -> f64 {
    let per_point = libm::pow(10.0, libm::ceil(4.0 - libm::log10(pawn) - 1e-9));
    (value * per_point).round() / per_point + 0.0
}
