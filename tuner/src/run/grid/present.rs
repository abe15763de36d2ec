//! A grid in one sentence, one table and one chart, however many cells it has.

use super::{Grid, Row, distinct};
use crate::base::count;
use crate::base::words::{self, capitalised, plural};
use crate::run::experiment::{Cell, SEED};
use crate::view::chart::{self, Figure, Forest, Line, MOST_SERIES, Mark, Plot, Series};
use crate::view::{Section, Table};
use crate::work::{Quantity, Summary};

const MOST_ROWS: usize = 30;
const MOST_COLUMNS: usize = 5;

impl Grid {
    /// `steps` include its cells. A grid that only leads up to the answer gets no chart.
    pub(in crate::run) fn section(&self, steps: &[Summary], is_answer: bool) -> Section {
        let keys = Some(words::list(&self.keys(), MOST_COLUMNS)).filter(|it| !it.is_empty());
        let subject = self.subject(steps).map(|it| format!(": {it}")).unwrap_or_default();
        let mut section =
            Section::new(format!("{}{subject}, by {}", self.name, keys.unwrap_or(SEED.into())));
        section.finding = self.sentence(steps);
        let (table, is_whole) = self.table();
        if !self.quantities().is_empty() {
            section.table(table);
        }
        if self.rows.iter().flat_map(|row| &row.figures).any(|it| it.low.or(it.high).is_none()) {
            section.note("A ? stands where some seed gave no value: its curve was flat, or one side scored every point.");
        }
        self.chart().filter(|_| is_answer).into_iter().for_each(|figure| section.figure(figure));
        if !is_whole {
            section.note("This is a part. `tuner table --rows averages` gives all the figures.");
        }
        if self.rows.len() > 1 && !self.quantities().is_empty() {
            section.note("Each interval holds by itself. Of many, expect one in twenty to miss.");
        }
        section.notes(&self.notes);
        section
    }

    pub(in crate::run) fn sentence(&self, steps: &[Summary]) -> String {
        let cells = plural(self.rows.iter().map(|row| row.steps.len() as u64).sum(), "cell");
        let subject = self.subject(steps).map(|it| format!(" ({it})")).unwrap_or_default();
        let averaged = self.seeds().map(|it| format!(", averaged over {it}")).unwrap_or_default();
        let start = format!("In the {cells} of {}{subject}{averaged}", self.name);
        let first = match &self.quantities()[..] {
            [] => return format!("{start}, no figure has an interval."),
            all if all.len() > MOST_COLUMNS => {
                return format!("{start}, there are {} figures.", all.len());
            }
            all => all[0],
        };
        // A score of all or nothing has one bound, and lies beyond every value.
        let size = |it: &Quantity| match (it.low, it.high) {
            (Some(_), None) => it.value.or(Some(f64::INFINITY)),
            (None, Some(_)) => it.value.or(Some(f64::NEG_INFINITY)),
            _ => it.value,
        };
        let mut found: Vec<(&Row, &Quantity)> =
            self.rows.iter().filter_map(|row| Some((row, row.figure(&first.name)?))).collect();
        found.retain(|it| size(it.1).is_some());
        found.sort_by(|a, b| {
            size(a.1).unwrap_or_default().total_cmp(&size(b.1).unwrap_or_default())
        });
        let at =
            |(row, figure): &(&Row, &Quantity)| format!("{} at {}", figure.text(), row.label(None));
        match &found[..] {
            [least, .., most] => {
                format!("{start}, {} runs from {} to {}.", first.title(), at(least), at(most))
            }
            [only] if self.rows.len() > 1 => format!("{start}, {} is {}.", first.title(), at(only)),
            [_] => format!("{start}, {} is {}.", first.title(), first.text()),
            [] => format!("{start}, the games do not determine {}.", first.title()),
        }
    }

    /// What is said of one of its cells as that ends.
    pub(in crate::run) fn line_on(cell: &Summary) -> Section {
        let quantities =
            Some(cell.quantities()).filter(|it| it.len() <= MOST_COLUMNS).unwrap_or_default();
        let found = quantities
            .first()
            .map_or_else(|| cell.headline(), |it| format!("{} {}", it.title(), it.text()));
        Section::saying(format!("{}: {found}", cell.name))
    }

    /// The title that all its cells have, if they have one.
    fn subject(&self, steps: &[Summary]) -> Option<String> {
        let title = |step: &Summary| Some(step.findings.sections(None).ok()?.swap_remove(0).title);
        let mut titles = steps.iter().filter(|step| self.has(&step.name)).map(title);
        let first = titles.next()?;
        titles.all(|title| title == first).then_some(first)?
    }

    fn seeds(&self) -> Option<String> {
        let most = self.rows.iter().map(|row| row.steps.len() as u64).max()?;
        (most > 1).then(|| plural(most, "seed"))
    }

    /// The first figure of each name.
    fn quantities(&self) -> Vec<&Quantity> {
        distinct(self.rows.iter().flat_map(|row| &row.figures), |it| &it.name)
    }

    fn keys(&self) -> Vec<&String> {
        distinct(self.rows.iter().flat_map(|row| row.values.keys()), |it| it)
    }

    /// With whether it holds every figure. Many figures of a few cells go down, and not across.
    fn table(&self) -> (Table, bool) {
        let (keys, quantities) = (self.keys(), self.quantities());
        let text =
            |row: &Row, it: &Quantity| row.figure(&it.name).map(Quantity::text).unwrap_or_default();
        let table = |left: Vec<String>, right: Vec<String>| {
            let titles: Vec<String> =
                left.into_iter().chain(right.iter().map(|it| format!(">{it}"))).collect();
            Table::new(&titles.iter().map(String::as_str).collect::<Vec<_>>())
        };
        if quantities.len() > MOST_COLUMNS && self.rows.len() <= MOST_COLUMNS {
            let mut table =
                table(vec!["Figure".into()], self.rows.iter().map(|it| it.label(None)).collect());
            for it in quantities.iter().take(MOST_ROWS) {
                table
                    .add([it.title()].into_iter().chain(self.rows.iter().map(|row| text(row, it))));
            }
            return (table, quantities.len() <= MOST_ROWS);
        }
        let shown = &quantities[..quantities.len().min(MOST_COLUMNS)];
        let titles = shown.iter().map(|it| it.title()).collect();
        let mut table = table(keys.iter().map(|&key| key.clone()).collect(), titles);
        for row in self.rows.iter().take(MOST_ROWS) {
            let value = |key: &&String| row.values.get(*key).map(|it| Cell::text_of(it, ", "));
            let values = keys.iter().map(|key| value(key).unwrap_or_default());
            table.add(values.chain(shown.iter().map(|it| text(row, it))));
        }
        (table, self.rows.len() <= MOST_ROWS && shown.len() == quantities.len())
    }

    /// Of the figures that share the first one's unit: curves if a key is a number, and else a list.
    fn chart(&self) -> Option<Figure> {
        let mut quantities = self.quantities();
        let unit = &quantities.first()?.unit;
        quantities.retain(|it| it.unit == *unit);
        let marks = || {
            let figures =
                self.rows.iter().flat_map(|row| row.figures.iter().map(move |it| (row, it)));
            figures
                .filter(|it| it.1.unit == *unit)
                .filter_map(|(row, it)| Some((row, it, it.mark()?)))
        };
        let label = |row: &Row, figure: &Quantity, across: Option<&str>| {
            let name = Some(figure.name.clone()).filter(|_| quantities.len() > 1);
            let cell = Some(row.label(across))
                .filter(|_| row.values.len() > usize::from(across.is_some()));
            name.into_iter().chain(cell).collect::<Vec<_>>().join(", ")
        };
        let title = capitalised(if let [only] = &quantities[..] { &only.name } else { unit });
        let caption = self.seeds().map(|it| format!("Averaged over {it}.")).unwrap_or_default();
        if let Some(key) = self.numeric_key() {
            let mut series: Vec<Series> = Vec::new();
            for (row, figure, mark) in marks() {
                let (name, point) = (label(row, figure, Some(key)), (row.number(key)?, mark));
                match series.iter_mut().find(|it| it.name == name) {
                    Some(known) => known.points.push(point),
                    None => series.push(Series { name, line: Line::Whiskers, points: vec![point] }),
                }
            }
            series.iter_mut().for_each(|it| it.points.sort_by(|a, b| a.0.total_cmp(&b.0)));
            if series.len() <= MOST_SERIES && series.iter().any(|it| it.points.len() > 1) {
                let plot =
                    Plot { x_title: key.clone(), y_title: unit.clone(), series, ..Plot::default() };
                return Some(Figure::new(format!("{title} by {key}"), caption, plot));
            }
        }
        let row = |(row, figure, mark): (&Row, &Quantity, Mark)| chart::Row {
            text: figure.text(),
            ..chart::Row::new(label(row, figure, None), mark, 0)
        };
        Some(Figure::new(
            title,
            caption,
            Forest::of(unit, marks().take(MOST_ROWS).map(row).collect()),
        ))
    }

    /// Of the keys that are numbers in every row, the one with the most values.
    fn numeric_key(&self) -> Option<&String> {
        let values = |key: &String| {
            let numbers: Vec<f64> =
                self.rows.iter().map(|row| row.number(key)).collect::<Option<_>>()?;
            Some(distinct(numbers.iter(), |it| it).len())
        };
        self.keys()
            .into_iter()
            .rev()
            .filter(|key| values(key) > Some(1))
            .max_by_key(|key| values(key))
    }
}

impl Row {
    fn figure(&self, name: &str) -> Option<&Quantity> {
        self.figures.iter().find(|it| it.name == name)
    }

    fn number(&self, key: &str) -> Option<f64> {
        let text = Cell::text_of(self.values.get(key)?, " ");
        let number = text.parse().ok().or(count::parse::<u32>(&text).ok().map(f64::from));
        number.filter(|it: &f64| it.is_finite())
    }

    /// Its values, but for that of the key that runs `across` a chart.
    fn label(&self, across: Option<&str>) -> String {
        let values = self.values.iter().filter(|it| Some(&it.0[..]) != across);
        let words = values.map(|(key, value)| format!("{key} = {}", Cell::text_of(value, " and ")));
        words.reduce(|a, b| format!("{a}, {b}")).unwrap_or("Mean".into())
    }
}
