//! The sections on `improve` and `spsa`.

use std::path::Path;

use maud::{Render, html};

use super::chart::{Figure, Line, Mark, Plot, Series};
use super::fit;
use super::section::Section;
use crate::store;
use crate::summary::{FitSummary, Improvement, Round, Tuned, TunedParameter};
use crate::ui::{self, count};

const MOST_PATHS: usize = 60;

/// The rounds, and then the fit that made the last champion.
pub(super) fn improvement(found: &Improvement, folder: &Path) -> Vec<Section> {
    let mut section = Section::new(format!("Improving {}", found.set));
    let sum = |games: fn(&Round) -> u64| count(found.rounds.iter().map(games).sum());
    section.facts.push(("Self-play games", sum(|round| round.selfplay_games)));
    section.facts.push(("Test games", sum(|round| round.test_games)));
    let total = |it: &Round| (it.round.into(), Mark::around(it.total_elo, it.total_margin));
    let totals = [(0.0, Mark::exact(0.0))].into_iter().chain(found.rounds.iter().map(total));
    let plot = Plot::of("Round", "Elo over the start", Series::of(Line::Whiskers, totals));
    let caption = "The sum over the challengers that passed. A test stops when luck is on its \
                   side, so this tends to overstate the gain.";
    section.draw(Figure::new("Elo by round", caption, Plot { has_whole_x: true, ..plot }));
    section.add(ui::rounds_table(found).render());

    let last_fit = found.rounds.iter().rfind(|round| round.kept).and_then(|round| {
        let fitted = folder.join(store::part_name(round.round, "fit"));
        let mut section = fit::section(&store::read_summary::<FitSummary>(&fitted).ok()?);
        section.title = format!("The fit of round {}", round.round);
        Some(section)
    });
    [section].into_iter().chain(last_fit).collect()
}

pub(super) fn tuning(tuned: &Tuned) -> Section {
    let mut section = Section::new(format!("{}, tuned by games", tuned.player));
    section.facts.push(("Games", count(tuned.games)));
    section.facts.push(("Iterations", count(tuned.iterations.into())));
    section.notes.clone_from(&tuned.notes);
    if tuned.parameters.len() > MOST_PATHS {
        section.notes.push(format!("The first {MOST_PATHS} are shown; summary.json has all."));
    }
    let path = |parameter: &TunedParameter| {
        let points = tuned.path_games.iter().zip(&parameter.path);
        let points = points.map(|(&games, &value)| (games.into(), Mark::exact(value)));
        let plot = Plot::of("Games", "", Series::of(Line::Band, points));
        Figure::new(&parameter.name, "", Plot { guides: vec![parameter.before], ..plot })
    };
    match &tuned.parameters[..] {
        [only] => section.draw(path(only)),
        all => section.add(html! {
            div.gallery { @for parameter in all.iter().take(MOST_PATHS) { (path(parameter).small()) } }
        }),
    }
    section.add(html! {
        (ui::parameters_table(tuned))
        p.caption {
            "SPSA gives no intervals. The last column, in Elo, shows which parameters the games \
             could feel. A dashed line is a parameter's start, and path.csv has every path in full."
        }
    });
    section
}
