//! Steps that measured the same things, of one run or of several, side by side.

use super::Section;
use super::chart::{Figure, Forest, MOST_SERIES, Mark, Plot, Row, Series};

const MOST_ROWS: usize = 60;

/// Something that a step measured. Those of one title and shape share a chart.
pub(crate) struct Measure {
    pub(crate) title: &'static str,
    pub(crate) unit: &'static str,
    pub(crate) shape: Shape,
}

pub(crate) enum Shape {
    /// The step is a row.
    One(Row),
    /// The step is a colour, in each row that another step has too.
    Rows(Vec<Row>),
    /// The step is a line, against what is named.
    Curve(String, Series),
}

impl Measure {
    pub(crate) fn rows(title: &'static str, unit: &'static str, rows: Vec<Row>) -> Self {
        Self { title, unit, shape: Shape::Rows(rows) }
    }
}

/// The measures of one title, each with its step's label.
#[derive(Default)]
struct Alike {
    title: &'static str,
    unit: &'static str,
    singles: Vec<Row>,
    rows: Vec<(String, Vec<Row>)>,
    curves: Vec<(String, Series)>,
}

/// There is none if no two of the labelled `steps` measured the same.
pub(crate) fn section(steps: Vec<(String, Vec<Measure>)>) -> Option<Section> {
    let mut section = Section::new("Side by side");
    if steps.len() > MOST_SERIES {
        section
            .note(format!("A chart with colours shows the first {MOST_SERIES} steps of its kind."));
    }
    let mut groups: Vec<Alike> = Vec::new();
    for (label, measures) in steps {
        for Measure { title, unit, shape } in measures {
            let at = groups.iter().position(|group| group.title == title).unwrap_or_else(|| {
                groups.push(Alike { title, unit, ..Alike::default() });
                groups.len() - 1
            });
            groups[at].add(label.clone(), shape);
        }
    }
    groups.sort_by_key(|group| (group.singles.is_empty(), group.curves.is_empty()));
    groups.into_iter().filter_map(Alike::figure).for_each(|figure| section.figure(figure));
    section.first_figure().is_some().then_some(section)
}

impl Alike {
    fn add(&mut self, label: String, shape: Shape) {
        match shape {
            Shape::One(row) => {
                self.singles.push(Row { label: format!("{label}: {}", row.label), ..row })
            }
            Shape::Rows(rows) => self.rows.extend((!rows.is_empty()).then_some((label, rows))),
            Shape::Curve(x_title, series) => {
                if self.curves.first().is_none_or(|(first, _)| *first == x_title) {
                    self.curves.push((x_title, Series { name: label, ..series }));
                }
            }
        }
    }

    fn figure(self) -> Option<Figure> {
        if self.singles.len() > 1 {
            return Some(Figure::new(self.title, "", Forest::of(self.unit, self.singles)));
        }
        if let [(x_title, _), _, ..] = &self.curves[..] {
            let plot = Plot {
                x_title: x_title.clone(),
                y_title: self.unit.into(),
                series: self.curves.into_iter().take(MOST_SERIES).map(|it| it.1).collect(),
                guides: vec![0.0],
                ..Plot::default()
            };
            return Some(Figure::new(self.title, "", plot));
        }
        (self.rows.len() > 1).then(|| self.shared_rows())
    }

    /// A row for each thing that at least two steps measured, in the order of the first.
    fn shared_rows(self) -> Figure {
        let (series, measured): (Vec<String>, Vec<Vec<Row>>) =
            self.rows.into_iter().take(MOST_SERIES).unzip();
        let mut rows: Vec<Row> = Vec::new();
        for label in measured.iter().flatten().map(|row| &row.label) {
            let mark_in = |rows: &Vec<Row>| rows.iter().find(|row| row.label == *label)?.marks[0];
            let marks: Vec<Option<Mark>> = measured.iter().map(mark_in).collect();
            if marks.iter().flatten().count() > 1 && rows.iter().all(|row| row.label != *label) {
                rows.push(Row { label: label.clone(), marks, ..Row::default() });
            }
        }
        let caption =
            (rows.len() > MOST_ROWS).then(|| format!("The first {MOST_ROWS} of {}.", rows.len()));
        rows.truncate(MOST_ROWS);
        let forest = Forest { series, ..Forest::of(self.unit, rows) };
        Figure::new(self.title, caption.unwrap_or_default(), forest)
    }
}
