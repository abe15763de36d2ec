//! Steps that measured the same things, of one run or of several, side by side.

use super::chart::{Figure, Forest, Line, MOST_SERIES, Mark, Plot, Row, Series};
use super::run::Step;
use super::section::Section;
use super::{fit, games, studies};
use crate::summary::{Findings, Summary};

const MOST_ROWS: usize = 60;

/// A title, a unit, and what a step measured in it.
type Measure = (&'static str, &'static str, fn(&Findings) -> Option<Vec<Row>>);

const MEASURES: [Measure; 5] = [
    ("Ratings", "Elo", |found| match found {
        Findings::Games(it) if it.duel.is_none() => it.standings.as_ref().map(games::ratings),
        _ => None,
    }),
    ("Piece values", "Pawns", |found| match found {
        Findings::Fit(it) => Some(fit::piece_values(it)),
        _ => None,
    }),
    ("Weights", "Hundredths of a pawn", |found| match found {
        Findings::Fit(it) => Some(fit::weights(it)),
        _ => None,
    }),
    ("Terms, in games", "Elo", |found| match found {
        Findings::Ablation(it) => Some(studies::worth_in_games(it)),
        _ => None,
    }),
    ("Terms, in predictions", "Rise in the loss, %", |found| match found {
        Findings::Ablation(it) => Some(studies::worth_in_loss(it)),
        _ => None,
    }),
];

/// One section, or none if no two steps are alike.
pub(super) fn sections(steps: &[&Step]) -> Vec<Section> {
    let mut section = Section::new("Side by side");
    if steps.len() > MOST_SERIES {
        section
            .notes
            .push(format!("A chart with colours shows the first {MOST_SERIES} steps of its kind."));
    }
    let figures = [matches(steps), sweeps(steps)].into_iter();
    let figures = figures.chain(MEASURES.iter().map(|measure| shared_rows(steps, measure)));
    figures.flatten().for_each(|figure| section.draw(figure));
    if section.first_figure().is_some() { vec![section] } else { Vec::new() }
}

fn matches(steps: &[&Step]) -> Option<Figure> {
    let row = |step: &&Step| {
        let duel = step.summary.verify().unwrap_or(&step.summary).games()?.duel.as_ref()?;
        let label = format!("{}: {} against {}", step.label, duel.player_a, duel.player_b);
        Some(Row::signed(label, Mark::of_elo(&duel.rating.estimate)?, 0))
    };
    let rows: Vec<Row> = steps.iter().filter_map(row).collect();
    (rows.len() > 1)
        .then(|| Figure::new("Matches", "", Forest::of("Elo of the first player", rows)))
}

/// Those that vary what the first one varies.
fn sweeps(steps: &[&Step]) -> Option<Figure> {
    let mut all = steps
        .iter()
        .filter_map(|step| match &step.summary {
            Summary { findings: Findings::Sweep(sweep), .. } => Some((&step.label, sweep)),
            _ => None,
        })
        .peekable();
    let first = all.peek()?.1;
    let alike = all.filter(|(_, it)| (&it.vary, it.scale) == (&first.vary, first.scale));
    let series: Vec<Series> = alike
        .take(MOST_SERIES)
        .map(|(name, it)| Series {
            name: name.clone(),
            ..Series::of(Line::Whiskers, studies::curve(it))
        })
        .collect();
    let plot = Plot {
        series,
        x_title: studies::varied(first),
        y_title: "Elo".into(),
        guides: vec![0.0],
        ..Plot::default()
    };
    (plot.series.len() > 1)
        .then(|| Figure::new("Elo by value", "Each against its player as it is.", plot))
}

/// A row for each thing that at least two steps measured, in the order of the first.
fn shared_rows(steps: &[&Step], &(title, unit, measure): &Measure) -> Option<Figure> {
    let measured = steps.iter().filter_map(|step| {
        Some((step.label.clone(), measure(&step.summary.findings).filter(|it| !it.is_empty())?))
    });
    let (series, measured): (Vec<String>, Vec<Vec<Row>>) = measured.take(MOST_SERIES).unzip();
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
    Some(Figure::new(
        title,
        caption.unwrap_or_default(),
        Forest { series, ..Forest::of(unit, rows) },
    ))
}
