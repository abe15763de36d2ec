//! The section on a log of games: ratings, pairs and endings.

use std::cmp::Reverse;
use std::fmt;
use std::path::Path;

use counterweight::input::Result;

use super::{Duel, GamesSummary, Rating, Test, course, cross_table, sentence};
use crate::base::words::{count, percent};
use crate::games::record::FORFEIT;
use crate::math::stats::{Estimate, Results, Verdict};
use crate::view::chart::{Figure, Forest, Mark, Row, Style};
use crate::view::comparison::{Measure, Shape};
use crate::view::{Section, short_elo};
use crate::work::{Claim, ELO, Findings, Quantity};

const MOST_ENDINGS: usize = 12;

impl Findings for GamesSummary {
    fn sentence(&self) -> String {
        sentence::of_games(self)
    }

    fn claims(&self) -> Vec<Claim> {
        sentence::claim(self).into_iter().collect()
    }

    fn sections(&self, folder: Option<&Path>) -> Result<Vec<Section>> {
        let mut section = Section::new(self.title());
        if let Some(Duel { wins, losses, rating, .. }) = &self.duel {
            let [games, wins, draws, losses] = [self.games, *wins, self.draws, *losses].map(count);
            section.fact("Games", format!("{games}: {wins} won, {draws} drawn, {losses} lost"));
            rating.describe(&mut section);
        } else {
            section.fact("Games", count(self.games));
            section.fact("Plies", count(self.plies));
        }
        self.describe_endings(&mut section);
        if self.course.is_none() {
            section.fact("Digest", self.digest.chars().take(16).collect::<String>());
        }
        section.notes(&self.notes);
        if let Some(duel) = &self.duel {
            let figures = folder.map(|it| course::figures(duel, self, it)).transpose()?;
            figures.into_iter().flatten().for_each(|figure| section.figure(figure));
            section.figure(pentanomial(duel));
        }
        if let Some(it) =
            self.standings.as_ref().filter(|it| it.players.len() > 2 || it.is_anchored)
        {
            cross_table::describe(it, &mut section);
        }
        section.figure(Figure::new(
            "How the games ended",
            "",
            bars("Games", self.endings(), self.games),
        ));
        self.closing_block().into_iter().for_each(|lines| section.verbatim(lines));
        Ok(vec![section])
    }

    fn measures(&self) -> Vec<Measure> {
        let of_duel = |Duel { player_a, player_b, rating, .. }: &Duel| {
            let row = Row::of_elo(format!("{player_a} against {player_b}"), &rating.estimate)?;
            Some(Measure {
                title: "Matches",
                unit: "Elo of the first player",
                shape: Shape::One(row),
            })
        };
        let ratings = || {
            Some(Measure::rows("Ratings", "Elo", cross_table::ratings(self.standings.as_ref()?)))
        };
        self.duel.as_ref().map_or_else(ratings, of_duel).into_iter().collect()
    }

    fn quantities(&self) -> Vec<Quantity> {
        match &self.duel {
            Some(duel) => vec![Quantity::of_elo(ELO, &duel.rating.estimate)],
            None if self.standings.as_ref().is_none_or(|it| it.players.len() == 1) => {
                let singles = [self.black_wins, self.draws, self.white_wins];
                vec![Quantity::of_elo(
                    "White's Elo",
                    &Results { singles, pairs: [0; 5] }.estimate(),
                )]
            }
            None => self.measures().into_iter().flat_map(Quantity::all_in).collect(),
        }
    }
}

impl GamesSummary {
    fn title(&self) -> String {
        match (&self.duel, &self.standings) {
            (Some(duel), _) => format!("{} against {}", duel.player_a, duel.player_b),
            (None, Some(standings)) if standings.players.len() == 1 => "Self-play".into(),
            (None, Some(_)) => "Tournament".into(),
            (None, None) => "Imported games".into(),
        }
    }

    /// The commonest first.
    fn endings(&self) -> Vec<(&str, u64)> {
        let named = self.terminations.iter().filter(|it| !it.0.is_empty());
        let mut endings: Vec<(&str, u64)> =
            named.map(|(name, &games)| (&name[..], games)).collect();
        endings.sort_by_key(|&(_, games)| Reverse(games));
        endings
    }

    fn describe_endings(&self, section: &mut Section) {
        if let Some(skipped) = self.skipped.filter(|&skipped| skipped > 0) {
            section.fact("Skipped", format!("{} that could not be read", count(skipped)));
        }
        let [white, draws, black] =
            [self.white_wins, self.draws, self.black_wins].map(|it| percent(it, self.games));
        section
            .fact("Colours", format!("White won {white}, Black {black}, and {draws} were drawn"));
        let (forfeits, by_play): (Vec<_>, Vec<_>) =
            self.endings().into_iter().partition(|it| it.0.starts_with(FORFEIT));
        for (label, endings) in [("Ended by", by_play), ("Forfeits", forfeits)] {
            let describe = |&(name, games): &(&str, u64)| {
                format!("{} {}", name.trim_start_matches(FORFEIT), count(games))
            };
            let listed: Vec<String> = endings.iter().take(MOST_ENDINGS).map(describe).collect();
            if !listed.is_empty() {
                section.fact(label, listed.join(", "));
            }
        }
    }

    /// A sequential test in the form that engine authors paste into their commits.
    fn closing_block(&self) -> Option<String> {
        let Duel { wins, losses, rating, .. } = self.duel.as_ref()?;
        let test = rating.test.as_ref()?;
        let conditions = [&self.limits, &self.resources].into_iter().flatten();
        let conditions: String = conditions.map(|it| format!(", {it}")).collect();
        let lines = [
            format!("Elo   | {} (95%)", short_elo(&rating.estimate).replace('±', "+-")),
            format!("SPRT  | {} bounds{conditions}", test.sprt.model.name()),
            format!("LLR   | {test}"),
            format!("Games | N: {} W: {wins} L: {losses} D: {}", self.games, self.draws),
            format!("Penta | {:?}", rating.pentanomial),
        ];
        Some(lines.join("\n"))
    }
}

impl Rating {
    pub(crate) fn describe(&self, section: &mut Section) {
        let Estimate { elo, elo_low, elo_high, nelo, los, note } = &self.estimate;
        let interval = match (elo_low, elo_high) {
            (Some(low), Some(high)) => format!("95% interval {low:+.1} to {high:+.1}"),
            (Some(low), None) => format!("with 95% confidence above {low:+.1}"),
            (None, Some(high)) => format!("with 95% confidence below {high:+.1}"),
            (None, None) => "no interval".to_owned(),
        };

        section.fact("Elo", elo.map_or(interval.clone(), |elo| format!("{elo:+.1} ({interval})")));
        nelo.inspect(|nelo| section.fact("nElo", format!("{nelo:+.1}")));
        los.inspect(|&los| section.fact("LOS", chance(los)));
        if self.pentanomial != [0; 5] {
            section.fact("Pentanomial", format!("{:?}", self.pentanomial));
        }
        if let Some(test) = &self.test {
            let verdict = match test.verdict {
                Verdict::H1 => "H1 accepted: passed",
                Verdict::H0 => "H0 accepted: failed",
                Verdict::Undecided => "undecided",
            };

            section.fact("LLR", format!("{test}: {verdict}"));
            if test.verdict != Verdict::Undecided {
                section.note("An SPRT stops on a run of luck, so its Elo is biased and its interval approximate.");
            }
        }
        section.notes(note.as_slice());
    }
}

/// No number of games makes it certain.
fn chance(probability: f64) -> String {
    match 100.0 * probability {
        ..0.1 => "under 0.1%".into(),
        percent @ ..=99.9 => format!("{percent:.1}%"),
        _ => "over 99.9%".into(),
    }
}

/// As engine authors write it: the ratio, its bounds, and the hypotheses.
impl fmt::Display for Test {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ([h0, h1], [lower, upper]) = (self.sprt.bounds, self.sprt.llr_bounds());
        write!(f, "{:.2} ({lower:.2}, {upper:.2}) [{h0:.2}, {h1:.2}]", self.llr)
    }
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

fn bars(unit: &str, counts: Vec<(&str, u64)>, whole: u64) -> Forest {
    let row = |(label, part): (&str, u64)| Row {
        text: format!("{} ({})", count(part), percent(part, whole)),
        ..Row::new(label, Mark::exact(part as f64), 0)
    };
    let rows = counts.into_iter().filter(|_| whole > 0).take(MOST_ENDINGS).map(row).collect();
    Forest { style: Style::Bars, ..Forest::of(unit, rows) }
}
