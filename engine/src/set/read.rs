//! Laying the tables of a file over a set.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::Set;
use super::read_term::TermReader;
use crate::catalogue::{Entry, PhaseFormula};
use crate::input::{Diagnostic, Result, Source};
use crate::settings::Field;

pub(super) type Value<'a> = Spanned<DeValue<'a>>;

const TOP_KEYS: [&str; 10] = [
    "custom",
    "define",
    "format",
    "edition",
    "extends",
    "description",
    "points_per_pawn",
    "mating_routine",
    "stage",
    "search",
];

impl Set {
    pub(super) fn overlay(&mut self, source: &Source, table: &DeTable<'_>) -> Result<()> {
        // First, because it sets the unit and the limit of the weights.
        if let Some(value) = table.get("points_per_pawn") {
            self.change_unit(source.get(value)?)
                .map_err(|fault| source.blame(value.span(), fault))?;
        }
        if table.contains_key("extends") {
            self.description.clear();
        }
        for (key, value) in table {
            match key.get_ref().as_ref() {
                "format" | "edition" | "extends" | "points_per_pawn" => {}
                "description" => self.description = source.get(value)?,
                "mating_routine" => self.has_mating_routine = source.get(value)?,
                "stage" => self.phase = read_phase(source, value, self.phase)?,
                "search" => self.overlay_search(source, as_table(source, "search", value)?)?,
                "define" => self.overlay_definitions(source, as_table(source, "define", value)?)?,
                "custom" => self.overlay_customs(source, as_table(source, "custom", value)?)?,
                group if groups().any(|known| known == group) => {
                    self.overlay_terms(source, group, as_table(source, group, value)?)?;
                }
                unknown => {
                    let fault = Diagnostic::unknown("key", unknown, groups().chain(TOP_KEYS));
                    return Err(source.blame(key.span(), fault));
                }
            }
        }
        if ["define", "custom", "stage"].iter().any(|&key| table.contains_key(key)) {
            self.compile_customs(source, table)?;
        }
        Ok(())
    }

    /// Inherited weights keep their worth in pawns.
    pub(super) fn change_unit(&mut self, points_per_pawn: f64) -> Result<()> {
        if !(0.001..=1e6).contains(&points_per_pawn) {
            let cure = "use a number from 0.001 to 1000000; 100 makes the weights centipawns";
            return Err(Diagnostic::new(
                format!("a pawn cannot be {points_per_pawn} points"),
                cure,
            ));
        }
        let factor = points_per_pawn / self.points_per_pawn;
        self.points_per_pawn = points_per_pawn;
        // Rounding must not take a weight past the limit, or the set could not be read back.
        let largest = self.largest_weight();
        self.values_mut().for_each(|value| *value = (*value * factor).clamp(-largest, largest));
        Ok(())
    }

    fn overlay_terms(&mut self, source: &Source, group: &str, table: &DeTable<'_>) -> Result<()> {
        for (key, value) in table {
            let name = format!("{group}.{}", key.get_ref());
            if TOP_KEYS.contains(&key.get_ref().as_ref()) {
                let fault = Diagnostic::new(
                    format!("`{}` is not a term", key.get_ref()),
                    "move it above the first table",
                );
                return Err(source.blame(key.span(), fault));
            }
            let entry = Entry::named(&name).ok_or_else(|| {
                let fault = Diagnostic::unknown("term", &name, Entry::all().map(Entry::name));
                source.blame(key.span(), fault.advise("(`tuner terms` lists them all)"))
            })?;
            let reader = TermReader {
                source,
                term: &entry.term(),
                largest: self.largest_weight(),
                other_keys: &[],
                edition: self.origin.edition,
            };
            let choice = &mut self.choices[entry.index()];
            *choice = reader.read(value, choice.take())?;
        }
        Ok(())
    }

    fn overlay_search(&mut self, source: &Source, table: &DeTable<'_>) -> Result<()> {
        let mut settings = self.search.fields();
        let names: Vec<&str> = settings.iter().map(|setting| setting.name).collect();
        for (key, value) in table {
            let name = key.get_ref();
            let Some(setting) = settings.iter_mut().find(|setting| setting.name == name) else {
                return Err(source.blame(key.span(), Diagnostic::unknown("setting", name, names)));
            };
            match &mut setting.field {
                // A tuner knows only numbers.
                Field::Switch(switch) if let Ok(bit @ 0..=1) = source.get::<u8>(value) => {
                    **switch = bit == 1
                }
                Field::Switch(switch) => **switch = source.get(value)?,
                Field::Clock(policy) => **policy = source.get(value)?,
                Field::Number(number, range) => {
                    **number = source.get(value)?;
                    if !range.contains(number) {
                        let cure = format!("use {} to {}", range.start(), range.end());
                        let fault = Diagnostic::new(format!("`{name}` cannot be {number}"), cure);
                        return Err(source.blame(value.span(), fault));
                    }
                }
            }
        }
        Ok(())
    }
}

fn groups() -> impl Iterator<Item = &'static str> {
    let mut groups: Vec<&str> =
        Entry::all().filter_map(|entry| entry.name().split('.').next()).collect();
    groups.dedup();
    groups.into_iter()
}

pub(super) fn as_table<'a, 'i>(
    source: &Source,
    key: &str,
    value: &'a Value<'i>,
) -> Result<&'a DeTable<'i>> {
    value.get_ref().as_table().ok_or_else(|| {
        let cure = format!("write `[{key}]` on a line of its own, with its keys below");
        source.blame(value.span(), Diagnostic::new(format!("`{key}` is not a table"), cure))
    })
}

fn read_phase(source: &Source, value: &Value<'_>, mut phase: PhaseFormula) -> Result<PhaseFormula> {
    let PhaseFormula { knight, bishop, rook, queen, opening, ending, steps } = &mut phase;
    let names = ["knight", "bishop", "rook", "queen", "opening", "ending", "steps"];
    let fields = [knight, bishop, rook, queen, opening, ending, steps];
    for (key, number) in as_table(source, "stage", value)? {
        let unknown = || source.blame(key.span(), Diagnostic::unknown("key", key.get_ref(), names));
        *fields[names.iter().position(|name| name == key.get_ref()).ok_or_else(unknown)?] =
            source.get(number)?;
    }
    if phase.opening > phase.ending && (1..=256).contains(&phase.steps) {
        return Ok(phase);
    }
    let cure = "make `opening` greater than `ending`, and `steps` from 1 to 256";
    Err(source.blame(value.span(), Diagnostic::new("this formula gives no game phases", cure)))
}
