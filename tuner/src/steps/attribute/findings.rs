//! What each difference between two players is worth, and how it is shown.

use std::path::Path;

use counterweight::input::Result;
use serde::{Deserialize, Serialize};

use crate::base::words::{self, count, plural};
use crate::math::stats::Estimate;
use crate::view::chart::{Figure, Forest, Mark, Row, Style};
use crate::view::comparison::Measure;
use crate::view::{Section, Table, short_elo};
use crate::work::tally::Played;
use crate::work::{self, Claim};

const MOST_NAMES: usize = 3;

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Findings {
    pub(super) player_a: String,
    pub(super) player_b: String,
    pub(crate) games: u64,
    pub(super) limits: Option<String>,
    /// Of A against B, as they are.
    pub(super) total: Played,
    /// Of the differences' worths.
    pub(super) sum: Estimate,
    /// Those that do most for A come first.
    pub(super) differences: Vec<Difference>,
    pub(super) notes: Vec<String>,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub(super) struct Difference {
    name: String,
    pub(super) parts: Vec<String>,
    /// What A's version gains over B's.
    #[serde(flatten)]
    pub(super) estimate: Estimate,
}

impl Difference {
    pub(super) fn new(name: String, parts: Vec<String>) -> Self {
        Self { name, parts, ..Self::default() }
    }

    fn described(&self) -> String {
        let size = Row::of_elo("", &self.estimate).map(|row| row.text).unwrap_or_default();
        format!("{} ({size} Elo)", self.name)
    }
}

impl work::Findings for Findings {
    fn sentence(&self) -> String {
        let Self { player_a: a, player_b: b, total, .. } = self;
        let favouring = |player: &String| -> Vec<String> {
            let judged = self.differences.iter().zip(self.favoured());
            judged.filter(|it| it.1 == Some(player)).map(|it| it.0.described()).collect()
        };
        let (for_a, mut for_b) = (favouring(a), favouring(b));
        for_b.reverse();
        let list = |found: &[String], player: &str| match found {
            [] => format!("none significantly favours {player}"),
            [only] => format!("{only} favours {player}"),
            _ => format!("{} favour {player}", words::list(found, MOST_NAMES)),
        };
        let tried = match self.differences.len() {
            1 => "Of their one difference".to_owned(),
            all => format!("Of their {all} differences, and allowing for that number"),
        };
        format!(
            "{a} scores {} Elo against {b}. {tried}, {}; {}.",
            Row::of_elo("", &total.estimate).map(|row| row.text).unwrap_or_default(),
            list(&for_a, a),
            list(&for_b, b)
        )
    }

    fn claims(&self) -> Vec<Claim> {
        let claim = |it: &Difference| Claim {
            p_value: it.estimate.p_value(),
            text: format!("{} favours {}", it.described(), self.gainer(it)),
        };
        self.differences.iter().map(claim).collect()
    }

    fn sections(&self, _: Option<&Path>) -> Result<Vec<Section>> {
        let Self { player_a: a, player_b: b, total, sum, .. } = self;
        let mut section = Section::new(format!("Where {a} and {b} differ"));
        let caption = format!(
            "What the version of {a} gains over that of {b}, when the other differences are shared \
             out at random."
        );
        let forest = Forest { style: Style::Verdicts, ..Forest::of("Elo", self.rows()) };
        section.figure(Figure::new("Each difference, in games", &caption, forest));
        let mut table = Table::new(&["Difference", ">Elo", "Favours"]);
        for (it, favoured) in self.differences.iter().zip(self.favoured()) {
            table.add([
                it.name.clone(),
                short_elo(&it.estimate),
                favoured.cloned().unwrap_or_default(),
            ]);
        }
        section.table(table);
        section.fact("Elo", caption);
        section.fact("Their sum", short_elo(sum));
        let direct = format!("{} in {}", short_elo(&total.estimate), plural(total.games, "game"));
        section.fact("As they are", direct);
        let limits = self.limits.as_ref().map(|it| format!(" at {it}")).unwrap_or_default();
        section.fact("Games", format!("{} in all{limits}", count(self.games)));
        if self.unexplained().is_some_and(|it| it.low > 0.0 || it.high < 0.0) {
            section.note(
                "The sum differs significantly from the match, so some differences work only \
                 together. Join those with --group.",
            );
        }
        section.notes(&self.notes);
        Ok(vec![section])
    }

    fn measures(&self) -> Vec<Measure> {
        vec![Measure::rows("Differences", "Elo", self.rows())]
    }
}

impl Findings {
    /// The parts in which B's version scored better, significantly or not. The worst for A come first.
    pub(crate) fn better_in_b(&self) -> Vec<String> {
        let is_better = |it: &&Difference| it.estimate.central().is_some_and(|elo| elo < 0.0);
        self.differences.iter().rev().filter(is_better).flat_map(|it| it.parts.clone()).collect()
    }

    fn gainer(&self, difference: &Difference) -> &String {
        if difference.estimate.elo > Some(0.0) { &self.player_a } else { &self.player_b }
    }

    /// For each difference, the player whom it favours, if that is significant among so many.
    fn favoured(&self) -> Vec<Option<&String>> {
        let verdicts = Claim::judge(&work::Findings::claims(self)).into_iter();
        verdicts
            .zip(&self.differences)
            .map(|(stands, it)| stands.then(|| self.gainer(it)))
            .collect()
    }

    fn rows(&self) -> Vec<Row> {
        self.differences.iter().filter_map(|it| Row::of_elo(&it.name, &it.estimate)).collect()
    }

    /// The match less the sum. They come from different games.
    fn unexplained(&self) -> Option<Mark> {
        self.total.estimate.elo?;
        let (total, sum) = (Mark::of_elo(&self.total.estimate)?, Mark::of_elo(&self.sum)?);
        let margin = (total.high - total.low).hypot(sum.high - sum.low) / 2.0;
        Some(Mark::around(total.value - sum.value, margin))
    }
}
