//! From a step with a `grid` to one step for each of its cells. A step that names a grid follows it,
//! and so has cells too.

use counterweight::input::{Diagnostic, Result, Source};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{LONGEST_NAME, MOST_STEPS};
use crate::run::experiment::{Cell, SEED};

type Typed<'i> = Spanned<DeValue<'i>>;

/// The keys in which a step can name an earlier one.
const REFERENCES: [&str; 4] = ["set", "base", "players", "data"];
const FIXED_KEYS: [&str; 4] = ["kind", "name", "grid", "cell"];

/// Where a cell lies on one axis.
#[derive(Clone)]
struct Coordinate<'i> {
    key: String,
    /// The step whose `grid` has the axis.
    origin: String,
    typed: Typed<'i>,
    value: toml::Value,
}

type Place<'i> = Vec<Coordinate<'i>>;

/// One cell, with the keys that it would have as a step typed by itself.
pub(super) struct Expanded<'i> {
    pub(super) name: String,
    pub(super) cell: Cell,
    pub(super) keys: Typed<'i>,
}

/// The grids so far, each with its name, and the name and place of each cell.
pub(super) struct Grids<'a, 'i> {
    source: &'a Source,
    known: Vec<(String, Vec<(String, Place<'i>)>)>,
}

impl<'a, 'i> Grids<'a, 'i> {
    pub(super) fn new(source: &'a Source) -> Self {
        Self { source, known: Vec::new() }
    }

    /// The cells of the `step` of this `name`. It has none if it neither has a grid nor follows one.
    pub(super) fn expand(&mut self, name: &str, step: &Typed<'i>) -> Result<Vec<Expanded<'i>>> {
        let mut shared = step.get_ref().as_table().cloned().unwrap_or_default();
        let grid = shared.remove("grid");
        let own_places = grid.map_or(Ok(vec![Vec::new()]), |grid| self.places(name, &grid))?;
        let at_step = |fault| self.source.blame(step.span(), fault);
        let (mut cells, mut places) = (Vec::new(), Vec::new());
        for own in own_places {
            let keys = self.with_values(shared.clone(), &own)?;
            for (place, mut keys) in self.followed(name, own, keys).map_err(at_step)? {
                if place.is_empty() {
                    return Ok(Vec::new());
                }
                for it in &place {
                    fill_in(&mut keys, &format!("{}.{}", it.origin, it.key), it);
                    fill_in(&mut keys, &it.key, it);
                }
                let cell = Cell { grid: name.to_owned(), values: labelled(name, &place, &shared) };
                places.push((cell_name(&cell), place));
                let keys = Spanned::new(step.span(), DeValue::Table(keys));
                cells.push(Expanded { name: cell_name(&cell), cell, keys });
            }
            check_size(cells.len()).map_err(at_step)?;
        }
        if cells.is_empty() {
            return Err(at_step(Diagnostic::new(
                "the grids that this step follows share a key, but no value of it",
                "give them the same values; to try every combination, vary a `{word}` of its own in each",
            )));
        }
        self.known.push((name.to_owned(), places));
        Ok(cells)
    }

    /// Each combination of the values in `grid`. The last key changes fastest.
    fn places(&self, origin: &str, grid: &Typed<'i>) -> Result<Vec<Place<'i>>> {
        let axes = grid.get_ref().as_table().filter(|axes| !axes.is_empty()).ok_or_else(|| {
            let cure = "write lists by key, as in `grid = { nodes = [100, 300], seed = [1, 2] }`";
            self.source.blame(grid.span(), Diagnostic::new("this grid varies nothing", cure))
        })?;
        let length = |values: &Typed<'_>| values.get_ref().as_array().map_or(1, |it| it.len());
        let size = axes.values().map(length).fold(1, usize::saturating_mul);
        check_size(size).map_err(|fault| self.source.blame(grid.span(), fault))?;
        let axes = axes.iter().map(|(key, values)| self.axis(origin, key.get_ref(), values));
        let mut places = vec![Vec::new()];
        for axis in axes.collect::<Result<Vec<_>>>()? {
            let further = |place: Place<'i>| {
                axis.iter().map(move |it| [&place[..], std::slice::from_ref(it)].concat())
            };
            places = places.into_iter().flat_map(further).collect();
        }
        Ok(places)
    }

    fn axis(&self, origin: &str, key: &str, list: &Typed<'i>) -> Result<Vec<Coordinate<'i>>> {
        let refuse = |at: &Typed<'_>, cause: String, cure: &str| {
            Err(self.source.blame(at.span(), Diagnostic::new(cause, cure)))
        };
        let Some(items) =
            list.get_ref().as_array().filter(|it| (1..=MOST_STEPS).contains(&it.len()))
        else {
            let cause = format!("the grid has no list of values for `{key}`, or an empty one");
            return refuse(list, cause, "list one or more in square brackets");
        };
        if FIXED_KEYS.contains(&key) {
            return refuse(list, format!("`{key}` cannot vary"), "write a step for each");
        }
        let values: Vec<toml::Value> = self.source.get(list)?;
        if let Some(at) = (0..values.len()).find(|&at| values[..at].contains(&values[at])) {
            return refuse(&items[at], format!("`{key}` has this value twice"), "list it once");
        }
        let coordinate = |(typed, value): (&Typed<'i>, _)| Coordinate {
            key: key.to_owned(),
            origin: origin.to_owned(),
            typed: typed.clone(),
            value,
        };
        Ok(items.iter().zip(values).map(coordinate).collect())
    }

    /// The step's `keys` at one `place` of its own grid. A key of the grid that stands in the text as
    /// `{key}` goes there, and any other is a setting.
    fn with_values(&self, mut keys: DeTable<'i>, place: &Place<'i>) -> Result<DeTable<'i>> {
        for it @ Coordinate { key, typed, .. } in place {
            let setting = Spanned::new(typed.span(), key.clone().into());
            if !fill_in(&mut keys, key, it)
                && let Some(twin) = keys.insert(setting, typed.clone())
            {
                let cause = format!("`{key}` is given both here and in the grid");
                return Err(self.source.blame(twin.span(), Diagnostic::new(cause, "keep one")));
            }
        }
        Ok(keys)
    }

    /// The `keys` of the step of this `name`, once for each matching cell of the grids that they name.
    fn followed(
        &self,
        name: &str,
        own: Place<'i>,
        keys: DeTable<'i>,
    ) -> Result<Vec<(Place<'i>, DeTable<'i>)>> {
        let mut cells = vec![(own, keys.clone())];
        for (grid, parents) in self.known.iter().filter(|it| redirect(&mut keys.clone(), &it.0, ""))
        {
            let mut further = Vec::new();
            for (place, keys) in &cells {
                for (parent, inherited) in parents {
                    let Some(place) = joined(name, place, inherited) else { continue };
                    let mut keys = keys.clone();
                    redirect(&mut keys, grid, parent);
                    further.push((place, keys));
                }
                check_size(further.len())?;
            }
            cells = further;
        }
        Ok(cells)
    }
}

fn check_size(cells: usize) -> Result<()> {
    let cause =
        || format!("this grid is over the limit of {MOST_STEPS} steps, with {cells} or more");
    (cells <= MOST_STEPS).then_some(()).ok_or_else(|| Diagnostic::new(cause(), "vary less"))
}

/// A `place` of the step of this `name`, with what it inherits, unless the two disagree on an axis.
/// Inherited axes of one key go side by side. Of the step's own, only its seeds do.
fn joined<'i>(name: &str, place: &Place<'i>, inherited: &Place<'i>) -> Option<Place<'i>> {
    let is_same = |a: &Coordinate<'_>, b: &Coordinate<'_>| a.origin == b.origin && a.key == b.key;
    let mut added = Vec::new();
    for new in inherited {
        let is_parallel = |old: &&Coordinate<'_>| {
            old.key == new.key
                && (old.origin != name || old.key == SEED)
                && inherited.iter().all(|it| !is_same(old, it))
        };
        match place.iter().find(|old| is_same(old, new)).or(place.iter().find(is_parallel)) {
            Some(old) if old.value != new.value => return None,
            Some(_) => {}
            None => added.push(new),
        }
    }
    Some(place.iter().chain(added).cloned().collect())
}

/// The values of `place` by key. An inherited key comes after its origin's name if the step of this
/// `name` means something else by it: another axis, or one of the `keys` that it has typed.
fn labelled(name: &str, place: &Place<'_>, keys: &DeTable<'_>) -> toml::Table {
    let labelled = |(at, Coordinate { key, origin, value, .. }): (usize, &Coordinate<'_>)| {
        let is_other = |own: &Typed<'_>| own.get_ref().as_str() != Some(&format!("{{{key}}}"));
        let is_taken =
            place[..at].iter().any(|it| it.key == *key) || keys.get(&key[..]).is_some_and(is_other);
        let label =
            if is_taken && origin != name { format!("{origin}.{key}") } else { key.clone() };
        (label, value.clone())
    };
    place.iter().enumerate().map(labelled).collect()
}

/// Calls `change` on each text in `value`, and says whether it changed any.
fn change_texts<'i>(value: &mut Typed<'i>, change: &dyn Fn(&str) -> Option<DeValue<'i>>) -> bool {
    match value.get_mut() {
        DeValue::Array(items) => {
            items.iter_mut().filter_map(|it| change_texts(it, change).then_some(())).count() > 0
        }
        DeValue::String(text) => change(text).map(|changed| *value.get_mut() = changed).is_some(),
        _ => false,
    }
}

/// Puts the value of `coordinate` wherever `{label}` stands, and says whether it stood anywhere.
fn fill_in<'i>(keys: &mut DeTable<'i>, label: &str, coordinate: &Coordinate<'i>) -> bool {
    let (gap, value) = (format!("{{{label}}}"), Cell::text_of(&coordinate.value, ","));
    let change = |text: &str| match text == gap {
        true => Some(coordinate.typed.get_ref().clone()),
        false => text.contains(&gap).then(|| DeValue::String(text.replace(&gap, &value).into())),
    };
    keys.iter_mut().filter_map(|(_, value)| change_texts(value, &change).then_some(())).count() > 0
}

/// Makes the `keys` name that `cell` wherever they name its `grid`, and says whether they did. A
/// player keeps the grid's name, so that it is the same in every cell.
fn redirect(keys: &mut DeTable<'_>, grid: &str, cell: &str) -> bool {
    let redirect_in = |key: &str| {
        let change = |text: &str| {
            let rest =
                text.trim().strip_prefix(grid).filter(|it| it.is_empty() || it.starts_with(','))?;
            let name =
                (key == "players" && !rest.contains(",name=")).then(|| format!(",name={grid}"));
            Some(DeValue::String(format!("{cell}{rest}{}", name.unwrap_or_default()).into()))
        };
        keys.get_mut(key).is_some_and(|value| change_texts(value, &change)).then_some(())
    };
    REFERENCES.into_iter().filter_map(redirect_in).count() > 0
}

/// It depends on no other cell, nor on the order of the keys, so that a grid can grow.
fn cell_name(Cell { grid, values }: &Cell) -> String {
    const HASH_DIGITS: usize = 6;
    let mut parts: Vec<String> =
        values.iter().map(|(key, value)| format!("_{key}-{}", Cell::text_of(value, "-"))).collect();
    parts.sort();
    let whole = format!("{grid}{}", parts.concat());
    let plain = |c: char| if c.is_ascii_alphanumeric() || c == '-' { c } else { '_' };
    let mut name: String = whole.chars().map(plain).collect();
    // Some file systems take no heed of letter case.
    if name != whole.replace(['.', ' '], "_").to_lowercase() || name.len() > LONGEST_NAME {
        name.truncate(LONGEST_NAME - HASH_DIGITS - 1);
        name += &format!("_{}", &blake3::hash(whole.as_bytes()).to_hex()[..HASH_DIGITS]);
    }
    name
}
