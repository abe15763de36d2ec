//! The section on a log of games: ratings, pairs and endings.

use std::cmp::Reverse;
use std::path::Path;

use counterweight::input::Result;
use maud::Render;

use super::chart::{Figure, Forest, Mark, Row, Style};
use super::course;
use super::section::Section;
use crate::summary::{Duel, GamesSummary, Standings};
use crate::ui::{self, count, percent};

const MOST_PLAYERS: usize = 60;
const MOST_ENDINGS: usize = 12;

pub(super) fn section(summary: &GamesSummary, kind: &str, folder: &Path) -> Result<Section> {
    let mut section = Section::new(match (&summary.duel, kind) {
        (Some(duel), _) => format!("{} against {}", duel.player_a, duel.player_b),
        (None, "selfplay") => "Self-play".into(),
        (None, "import") => "Imported games".into(),
        (None, _) => "Tournament".into(),
    });
    section.notes.clone_from(&summary.notes);
    section.facts.push(("Games", count(summary.games)));
    if let Some(duel) = &summary.duel {
        add_facts(&mut section, duel, summary.draws);
        course::figures(duel, summary.games, folder)?.into_iter().for_each(|it| section.draw(it));
        section.draw(pentanomial(duel));
    } else {
        section.facts.push(("White won", percent(summary.white_wins, summary.games)));
        section.facts.push(("Drawn", percent(summary.draws, summary.games)));
        section.facts.push(("Mean plies", count(summary.plies / summary.games.max(1))));
    }
    if let Some(standings) = summary.standings.as_ref().filter(|it| it.players.len() > 2) {
        let caption = "Elo, comparable within a group of players that the games connect.";
        let is_whole = standings.players.iter().all(|player| player.group <= Some(1));
        let caption = if is_whole { "Elo, fitted to all the games at once." } else { caption };
        section.draw(Figure::new("Ratings", caption, Forest::of("Elo", ratings(standings))));
        if standings.players.len() <= MOST_PLAYERS {
            section.add(ui::standings_table(standings).render());
        } else {
            section
                .notes
                .push(format!("The first {MOST_PLAYERS} are shown; summary.json has all."));
        }
    }

    section.draw(endings(summary));
    Ok(section)
}

fn add_facts(section: &mut Section, duel: &Duel, draws: u64) {
    let estimate = &duel.rating.estimate;
    section
        .facts
        .push(("Won, drawn, lost", [duel.wins, draws, duel.losses].map(count).join(" / ")));
    section.facts.push(("Elo", ui::short_elo(estimate)));
    section.facts.extend(estimate.nelo.map(|nelo| ("nElo", format!("{nelo:+.1}"))));
    section.facts.extend(estimate.los.map(|los| ("LOS", format!("{:.1}%", 100.0 * los))));
    section.facts.extend(duel.rating.test.as_ref().map(|it| ("LLR", format!("{:.2}", it.llr))));
    section.notes.extend(estimate.note.clone());
}

pub(super) fn ratings(standings: &Standings) -> Vec<Row> {
    let has_groups = standings.players.iter().any(|player| player.group > Some(1));
    let rows = standings.players.iter().take(MOST_PLAYERS).filter_map(|player| {
        let mark = Mark { value: player.elo?, low: player.elo_low?, high: player.elo_high? };
        let group = player.group.filter(|_| has_groups).map(|group| format!("{group}: "));
        Some(Row::signed(group.unwrap_or_default() + &player.name, mark, 0))
    });
    rows.collect()
}

fn pentanomial(duel: &Duel) -> Figure {
    let labels = ["lost both", "lost and drew", "even", "won and drew", "won both"];
    let caption = format!("What {} made of each opening, played with both colours.", duel.player_a);
    let counts = labels.into_iter().zip(duel.rating.pentanomial).collect();
    Figure::new(
        "Pairs of games",
        caption,
        bars("Pairs", counts, duel.rating.pentanomial.iter().sum()),
    )
}

fn endings(summary: &GamesSummary) -> Figure {
    let named = summary.terminations.iter().filter(|it| !it.0.is_empty());
    let mut endings: Vec<(&str, u64)> = named.map(|(name, &games)| (&name[..], games)).collect();
    endings.sort_by_key(|&(_, games)| Reverse(games));
    endings.truncate(MOST_ENDINGS);
    Figure::new("How the games ended", "", bars("Games", endings, summary.games))
}

fn bars(unit: &str, counts: Vec<(&str, u64)>, whole: u64) -> Forest {
    let row = |(label, part): (&str, u64)| Row {
        text: format!("{} ({})", count(part), percent(part, whole)),
        ..Row::new(label, Mark::exact(part as f64), 0)
    };
    let rows = counts.into_iter().filter(|_| whole > 0).map(row).collect();
    Forest { style: Style::Bars, ..Forest::of(unit, rows) }
}
