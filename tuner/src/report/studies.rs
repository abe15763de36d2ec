//! The sections on `ablate` and `sweep`.

use maud::Render;

use super::chart::{Figure, Forest, Line, Mark, Plot, Row, Series, Style};
use super::section::Section;
use crate::stats::Z_95;
use crate::summary::{Ablated, Ablation, Sweep, SweepPoint};
use crate::ui::{self, plural};

pub(super) fn ablation(ablation: &Ablation) -> Section {
    let Ablation { set, limits, ablations, notes, .. } = ablation;
    let mut section = Section::new(format!("What the terms of {set} are worth"));
    section.notes.clone_from(notes);
    let forest = |unit, rows| Forest { style: Style::Verdicts, ..Forest::of(unit, rows) };
    if let Some((limits, first)) = limits.as_ref().zip(ablations.first()) {
        let caption = format!(
            "The set against itself without each, in {} at {limits}. Blue helps and orange hurts.",
            plural(first.played.games, "game")
        );
        let title = format!("The terms of {set}, in games");
        section.draw(Figure::new(title, caption, forest("Elo", worth_in_games(ablation))));
    }
    let caption = "How much worse held-out games are predicted without each, once the rest are \
                   fitted again.";
    let forest = forest("Rise in the loss, %", worth_in_loss(ablation));
    section.draw(Figure::new(format!("The terms of {set}, in predictions"), caption, forest));
    section
}

pub(super) fn worth_in_games(ablation: &Ablation) -> Vec<Row> {
    let row = |it: &Ablated| Some(Row::signed(&it.name, Mark::of_elo(&it.played.estimate)?, 0));
    ablation.ablations.iter().filter_map(row).collect()
}

pub(super) fn worth_in_loss(ablation: &Ablation) -> Vec<Row> {
    let row = |it: &Ablated| {
        let percent = 100.0 / ablation.holdout_loss?;
        let mark = Mark::around(percent * it.loss_change?, percent * Z_95 * it.loss_stderr?);
        Some(Row::signed(&it.name, mark, 2))
    };
    ablation.ablations.iter().filter_map(row).collect()
}

pub(super) fn sweep(sweep: &Sweep) -> Section {
    let mut section = Section::new(format!("{} of {}", sweep.vary, sweep.player));
    section.notes.clone_from(&sweep.notes);
    let plot = Plot {
        guides: vec![0.0],
        shade: Some([sweep.best.low, sweep.best.high]),
        ..Plot::of(&varied(sweep), "Elo", Series::of(Line::Whiskers, curve(sweep)))
    };
    let limits = sweep.limits.as_ref().map(|it| format!(", at {it}")).unwrap_or_default();
    let caption = format!(
        "Against {} as it is{limits}. The shade is the interval of the best value.",
        sweep.player
    );
    section.draw(Figure::new("Elo by value", caption, plot));
    section.add(ui::sweep_table(sweep).render());
    section
}

pub(super) fn curve(sweep: &Sweep) -> impl Iterator<Item = (f64, Mark)> {
    sweep.points.iter().filter_map(|SweepPoint { value, played }| match played.games {
        0 => Some((*value, Mark::exact(0.0))),
        _ => Some((*value, Mark::of_elo(&played.estimate)?)),
    })
}

pub(super) fn varied(sweep: &Sweep) -> String {
    if sweep.scale { format!("Scale of {}", sweep.vary) } else { sweep.vary.clone() }
}
