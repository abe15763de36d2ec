//! Heuristic sets: a choice of terms, their weights, and the settings of the search.

pub(crate) mod built_in;
mod cost;
mod hybrid;
mod load;
mod read;
mod read_custom;
mod read_term;
mod write;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::{Arc, OnceLock};

pub use load::ReadFile;

use crate::catalogue::custom::{Native, Program, Rule};
use crate::catalogue::{
    CATALOGUE_SLOTS, Effect, Entry, Layout, PhaseFormula, Shape, TERM_COUNT, Term, TermSet,
};
use crate::edition::Edition;
use crate::settings::{Field, Settings};

/// The version of the file format that this release writes.
const FORMAT: u32 = 1;
/// The largest weight, in centipawns. The evaluator's sums have room for over 1,600 counts of it.
pub(crate) const LARGEST_WEIGHT: f64 = 10_000.0;
const PHASES: [&str; 2] = ["opening", "ending"];

/// All that makes one player differ from another. The default has no terms at all.
#[derive(Clone, Debug, PartialEq)]
pub struct Set {
    origin: Origin,
    description: String,
    points_per_pawn: f64,
    pub(crate) has_mating_routine: bool,
    pub(crate) phase: PhaseFormula,
    pub(crate) search: Settings,
    /// By the term's index; `None` for a term that is off.
    choices: Vec<Option<Choice>>,
    customs: Vec<Custom>,
    /// Expressions that custom terms can use by name.
    definitions: BTreeMap<String, String>,
    /// The custom terms, compiled.
    pub(crate) program: Program,
    native: SharedNative,
}

/// A program's machine code. It is made when it is first needed, and serves every copy of the set,
/// whatever its weights.
#[derive(Clone, Default)]
struct SharedNative(Arc<OnceLock<Option<Arc<Native>>>>);

impl PartialEq for SharedNative {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl std::fmt::Debug for SharedNative {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("SharedNative").finish_non_exhaustive()
    }
}

/// What a set started from. The set holds every value itself, so this takes no part in comparisons.
#[derive(Clone, Debug)]
struct Origin {
    /// Of its defaults.
    edition: Edition,
    /// What its `extends` says, and that set.
    base: Option<(String, Arc<Set>)>,
}

impl PartialEq for Origin {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// A term that the set defines.
#[derive(Clone, Debug, PartialEq)]
struct Custom {
    /// Its name after `custom.`.
    key: String,
    description: String,
    rule: Rule,
    choice: Choice,
}

/// A term that is on.
#[derive(Clone, Debug, PartialEq)]
struct Choice {
    /// One table for the whole game, or one for each of the [`PHASES`].
    tables: Vec<Vec<f64>>,
    is_fixed: bool,
}

/// One number in a set.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Weight {
    /// Its path, such as `material.pawn` or `king.square.ending.d4`.
    pub name: String,
    /// The name of its term.
    pub term: String,
    /// In the set's points.
    pub value: f64,
    /// Whether a fit must leave it alone.
    pub is_fixed: bool,
}

/// A setting of the search that is a number or a switch.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Setting {
    /// Its path, such as `search.futility_margin`.
    pub name: String,
    /// What it does.
    pub description: &'static str,
    /// 0 or 1 for a switch.
    pub value: i32,
    /// The values that it may have, or `None` for a switch.
    pub range: Option<RangeInclusive<i32>>,
}

/// One thing that a set counts.
pub(crate) struct Slot {
    pub(crate) number: usize,
    /// The indices of its opening and its ending weight.
    pub(crate) weights: [usize; 2],
    pub(crate) effect: Effect,
}

impl Default for Set {
    fn default() -> Self {
        Self::empty(Edition::NEWEST)
    }
}

fn layout(shape: Shape, table: &[f64]) -> Layout {
    shape.layout(table.len()).expect("a table's length is checked when it is read")
}

impl Set {
    /// No terms, and the defaults of `edition`.
    pub(crate) fn empty(edition: Edition) -> Self {
        Self {
            origin: Origin { edition, base: None },
            description: String::new(),
            points_per_pawn: 100.0,
            has_mating_routine: false,
            phase: PhaseFormula::default(),
            search: Settings::of(edition),
            choices: vec![None; TERM_COUNT],
            customs: Vec::new(),
            definitions: BTreeMap::new(),
            program: Program::default(),
            native: SharedNative::default(),
        }
    }

    /// What the set is, in a line.
    pub fn description(&self) -> &str {
        &self.description
    }

    /// The set that this one's file extends, with its name or path as that file has it.
    pub fn base(&self) -> Option<(&str, &Self)> {
        self.origin.base.as_ref().map(|(name, set)| (&name[..], &**set))
    }

    /// What one of the set's points is worth.
    pub fn centipawns_per_point(&self) -> f64 {
        100.0 / self.points_per_pawn
    }

    /// The terms that are on, in the catalogue's order, and then the set's own.
    pub fn terms(&self) -> Vec<Term> {
        self.chosen().map(|(term, _)| term).collect()
    }

    /// Those of the catalogue.
    pub(crate) fn entries(&self) -> TermSet {
        Entry::all().filter(|entry| self.choices[entry.index()].is_some()).collect()
    }

    fn chosen(&self) -> impl Iterator<Item = (Term, &Choice)> {
        let built_in = Term::all()
            .zip(&self.choices)
            .filter_map(|(term, choice)| Some((term, choice.as_ref()?)));
        let mut next_slot = CATALOGUE_SLOTS;
        built_in.chain(self.customs.iter().map(move |custom| {
            let Custom { key, description, rule, choice } = custom;
            let description =
                if description.is_empty() { rule.summary() } else { description.clone() };
            let term = Term::custom(key, description, rule.shape, rule.group.effect(), next_slot);
            next_slot = term.slots().end;
            (term, choice)
        }))
    }

    /// The custom terms as machine code, if this machine can have that.
    pub(crate) fn native(&self) -> Option<Arc<Native>> {
        self.native.0.get_or_init(|| Native::new(&self.program).map(Arc::new)).clone()
    }

    /// Every weight, in the catalogue's order.
    pub fn weights(&self) -> Vec<Weight> {
        let mut weights = Vec::new();
        for (term, choice) in self.chosen() {
            for (table, phase) in choice.tables.iter().zip(PHASES) {
                let layout = layout(term.shape, table);
                for (index, &value) in table.iter().enumerate() {
                    let mut name = term.name().to_owned();
                    if choice.tables.len() > 1 {
                        name.extend([".", phase]);
                    }
                    if layout != Layout::Uniform {
                        name.extend([".", &term.shape.label(layout.slot_of(index))]);
                    }
                    let term = term.name().to_owned();
                    weights.push(Weight { name, term, value, is_fixed: choice.is_fixed });
                }
            }
        }
        weights
    }

    /// Every setting of the search that is a number or a switch.
    pub fn settings(&self) -> Vec<Setting> {
        self.settings_in(Edition::NEWEST)
    }

    /// Those of its [`settings`](Self::settings) that `edition` had. A pattern in an experiment must go on
    /// matching the same ones.
    pub fn settings_in(&self, edition: Edition) -> Vec<Setting> {
        let mut search = self.search.clone();
        let fields = search.fields().into_iter().filter(|it| it.first_edition <= edition.number());
        let settings = fields.filter_map(|setting| {
            let (value, range) = match setting.field {
                Field::Switch(switch) => (i32::from(*switch), None),
                Field::Number(number, range) => (*number, Some(range)),
                Field::Clock(_) => return None,
            };
            let name = format!("search.{}", setting.name);
            Some(Setting { name, description: setting.description.trim(), value, range })
        });
        settings.collect()
    }

    /// The search settings in which this set and `other` differ, by their keys in `[search]`, such
    /// as `null_move` or `clock`. A setting that `plain` overrules counts as off.
    pub fn search_differences(&self, other: &Self) -> Vec<String> {
        self.search.differences(&other.search).into_iter().map(str::to_owned).collect()
    }

    /// What each cell of the term of this `name` is worth in the opening and in the ending, under
    /// its label and with any mirroring spelt out. A term that is off has no cells.
    pub fn centipawns(&self, name: &str) -> Vec<(String, [f64; 2])> {
        let Some((term, _)) = self.chosen().find(|(term, _)| term.name() == name) else {
            return Vec::new();
        };
        let own = self.centipawns_by_slot().filter(|(slot, _)| term.slots().contains(slot));
        own.map(|(slot, worth)| (term.shape.label(slot - term.first_slot), worth)).collect()
    }

    /// This set with another `description` and other `values`, in the order of
    /// [`weights`](Self::weights). Each is held within the limit of 100 pawns.
    #[must_use]
    pub fn with_weights(&self, description: &str, values: &[f64]) -> Self {
        let mut set = Self { description: description.to_owned(), ..self.clone() };
        let largest = self.largest_weight();
        for (weight, value) in set.values_mut().zip(values) {
            *weight = value.clamp(-largest, largest);
        }
        set
    }

    fn largest_weight(&self) -> f64 {
        LARGEST_WEIGHT / 100.0 * self.points_per_pawn
    }

    fn values_mut(&mut self) -> impl Iterator<Item = &mut f64> {
        let customs = self.customs.iter_mut().map(|custom| &mut custom.choice);
        self.choices
            .iter_mut()
            .flatten()
            .chain(customs)
            .flat_map(|choice| choice.tables.iter_mut().flatten())
    }

    /// Each slot that is on.
    pub(crate) fn weights_by_slot(&self) -> Vec<Slot> {
        let mut slots = Vec::new();
        let mut first_weight = 0;
        for (term, Choice { tables, .. }) in self.chosen() {
            let index = |phase: usize, slot| {
                let earlier: usize = tables[..phase].iter().map(Vec::len).sum();
                first_weight + earlier + layout(term.shape, &tables[phase]).weight_of(slot)
            };
            slots.extend((0..term.shape.slots()).map(|slot| Slot {
                number: term.first_slot + slot,
                weights: [index(0, slot), index(tables.len() - 1, slot)],
                effect: term.effect,
            }));
            first_weight += tables.iter().map(Vec::len).sum::<usize>();
        }
        slots
    }

    /// Each slot that is on, with its worth in the opening and in the ending.
    pub(crate) fn centipawns_by_slot(&self) -> impl Iterator<Item = (usize, [f64; 2])> {
        let tables = self.chosen().flat_map(|(_, choice)| choice.tables.iter().flatten());
        let centipawns: Vec<f64> =
            tables.map(|value| value * self.centipawns_per_point()).collect();
        let slots = self.weights_by_slot().into_iter();
        slots.map(move |slot| (slot.number, slot.weights.map(|index| centipawns[index])))
    }
}

#[cfg(test)]
impl Set {
    /// Every term of the catalogue, tapered and with full tables, all 0.
    pub(crate) fn whole_catalogue() -> Self {
        let zeros = |term: Term| vec![vec![0.0; term.shape.slots()]; 2];
        let choices = Term::all().map(|term| Some(Choice { tables: zeros(term), is_fixed: false }));
        Self { choices: choices.collect(), ..Self::default() }
    }
}
