//! The results so far, in the layout of fastchess or cutechess-cli. The intervals and the test are ours.

use std::fmt::Write;

use crate::arena::{Entrant, Limit};
use crate::base::words::printable;
use crate::games::record::Record;
use crate::math::stats::{Estimate, NELO_SCALE, Sprt, Verdict, Z_95};
use crate::work::Plan;
use crate::work::tally::{Pairing, Scoreboard};

const RULE: &str = "--------------------------------------------------\n";
const NARROWEST_NAMES: usize = 25;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    Pentanomial,
    /// fastchess's, without the pentanomial.
    Games,
    Cutechess,
}

pub(super) struct Standing {
    board: Scoreboard,
    form: Form,
    has_pairs: bool,
    sprt: Option<Sprt>,
    /// The limits, threads, hash and book.
    conditions: String,
    planned: u64,
}

impl Standing {
    pub(super) fn new(plan: &Plan, form: Form, book: Option<&str>) -> Self {
        let of_each = |describe: &dyn Fn(&Entrant) -> Option<String>| {
            let texts = plan.rules.entrants.iter().map(|it| describe(it).unwrap_or("NULL".into()));
            let mut texts: Vec<String> = texts.collect();
            texts.dedup();
            texts.join(" - ")
        };
        let conditions = [
            of_each(&|it| describe_limit(it.limit)),
            of_each(&|it| it.introduction().threads.map(|threads| format!("{threads}t"))),
            of_each(&|it| it.introduction().hash()),
        ];
        let has_pairs = plan.schedule.games_per_pair == 2;
        Self {
            board: plan.scoreboard(),
            form: if form == Form::Pentanomial && !has_pairs { Form::Games } else { form },
            has_pairs,
            sprt: plan.sprt,
            conditions: conditions
                .into_iter()
                .chain(book.map(printable))
                .collect::<Vec<_>>()
                .join(", "),
            planned: plan.schedule.numbers().count() as u64,
        }
    }

    pub(super) fn add(&mut self, record: &Record) {
        self.board.count_result(record);
        if !self.has_pairs {
            self.board.end_log();
        }
    }

    pub(super) fn games(&self) -> u64 {
        self.board.games()
    }

    pub(super) fn shows_pairs(&self) -> bool {
        self.form == Form::Pentanomial
    }

    pub(super) fn is_over(&self) -> bool {
        self.board.games() == self.planned || self.accepted().is_some()
    }

    /// Only cutechess-cli has this line.
    pub(super) fn score(&self) -> String {
        let Some([a, b]) = self.duel().filter(|_| self.form == Form::Cutechess) else {
            return String::new();
        };
        let figures = Figures::of(self.board.duel());
        let ([losses, draws, wins], score) =
            (figures.pairing.games, figures.points / figures.games);
        format!(
            "Score of {a} vs {b}: {wins} - {losses} - {draws}  [{score:.3}] {}\n",
            figures.games
        )
    }

    pub(super) fn ratings(&self) -> String {
        let Some([a, b]) = self.duel() else { return self.between_rules(self.ranking()) };
        let it = Figures::of(self.board.duel());
        let (elo, los) =
            (format!("{:.2} +/- {:.2}", it.elo, it.margin), 100.0 * it.estimate.los.unwrap_or(0.5));
        let draws = it.draw_percent(self.shows_pairs());
        if self.form == Form::Cutechess {
            return format!(
                "Elo difference: {elo}, LOS: {los:.2} %, DrawRatio: {draws:.2} %\n{}",
                self.test()
            );
        }
        let ([losses, drawn, wins], pairs) = (it.pairing.games, it.pairing.results.pairs);
        let mut text = format!("Results of {a} vs {b} ({}):\n", self.conditions);
        let _ = writeln!(text, "Elo: {elo}, nElo: {:.2} +/- {:.2}", it.nelo, it.nelo_margin);
        let _ = write!(text, "LOS: {los:.2} %, DrawRatio: {draws:.2} %");
        if self.shows_pairs() {
            let _ = write!(
                text,
                ", PairsRatio: {:.2}",
                ratio(pairs[3] + pairs[4], pairs[0] + pairs[1])
            );
        }
        let _ = writeln!(
            text,
            "\nGames: {}, Wins: {wins}, Losses: {losses}, Draws: {drawn}, Points: {:.1} ({:.2} %)",
            it.games,
            it.points,
            100.0 * it.points / it.games
        );
        if self.shows_pairs() {
            let both_drawn = (drawn.saturating_sub(pairs[1] + pairs[3]) / 2).min(pairs[2]);
            let _ = writeln!(
                text,
                "Ptnml(0-2): {pairs:?}, WL/DD Ratio: {:.2}",
                ratio(pairs[2] - both_drawn, both_drawn)
            );
        }
        self.between_rules(text + &self.test())
    }

    pub(super) fn verdict(&self) -> String {
        let decided = self.sprt.zip(self.accepted()).filter(|_| self.form != Form::Cutechess);
        let line = |(Sprt { bounds: [h0, h1], .. }, verdict)| {
            format!("SPRT ([{h0:.2}, {h1:.2}]) completed - {verdict:?} was accepted\n")
        };
        decided.map(line).unwrap_or_default()
    }

    fn duel(&self) -> Option<[String; 2]> {
        <&[String; 2]>::try_from(&self.board.players[..])
            .ok()
            .map(|it| it.each_ref().map(|name| printable(name)))
    }

    fn between_rules(&self, text: String) -> String {
        if self.form == Form::Cutechess { text } else { [RULE, &text, RULE].concat() }
    }

    fn accepted(&self) -> Option<Verdict> {
        let verdict = self.sprt.map(|sprt| sprt.verdict_on(self.board.duel().results.pairs));
        verdict.filter(|&verdict| verdict != Verdict::Undecided)
    }

    fn test(&self) -> String {
        let Some(sprt) = self.sprt else { return String::new() };
        let (llr, [lower, upper]) = (sprt.llr(self.board.duel().results.pairs), sprt.llr_bounds());
        let (percent, [h0, h1]) =
            (100.0 * llr / if llr < 0.0 { -lower } else { upper }, sprt.bounds);
        if self.form != Form::Cutechess {
            return format!(
                "LLR: {llr:.2} ({percent:.1}%) ({lower:.2}, {upper:.2}) [{h0:.2}, {h1:.2}]\n"
            );
        }
        let accepted =
            self.accepted().map(|it| format!(" - {it:?} was accepted")).unwrap_or_default();
        format!(
            "SPRT: llr {llr:.2} ({percent:.1}%), lbound {lower:.2}, ubound {upper:.2}{accepted}\n"
        )
    }

    /// Each player against all its opponents together, which is not a rating.
    fn ranking(&self) -> String {
        let names = self.board.players.iter().map(|name| printable(name));
        let mut rows: Vec<_> =
            names.zip(self.board.totals().into_iter().map(Figures::of)).collect();
        rows.retain(|row| row.1.games > 0.0);
        rows.sort_by(|a, b| b.1.elo.total_cmp(&a.1.elo));
        let width = rows.iter().map(|row| row.0.chars().count()).fold(NARROWEST_NAMES, usize::max);
        let line = |rank: &str, name: &str, cells: [String; 7], pairs: &str| {
            let cells = cells.map(|cell| format!(" {cell:>10}")).concat();
            let pairs = if self.shows_pairs() { format!(" {pairs:>20}") } else { String::new() };
            format!("{rank:>4} {name:<width$}{cells}{pairs}\n")
        };
        let titles = ["Elo", "+/-", "nElo", "+/-", "Games", "Score", "Draw"].map(String::from);
        let mut text = line("Rank", "Name", titles, "Ptnml(0-2)");
        for (rank, (name, it)) in (1..).zip(rows) {
            let [elo, margin, nelo, nelo_margin] =
                [it.elo, it.margin, it.nelo, it.nelo_margin].map(|it| format!("{it:.2}"));
            let [score, draws] =
                [100.0 * it.points / it.games, it.draw_percent(self.shows_pairs())]
                    .map(|it| format!("{it:.1}%"));
            let cells = [elo, margin, nelo, nelo_margin, it.games.to_string(), score, draws];
            text +=
                &line(&format!("{rank}"), &name, cells, &format!("{:?}", it.pairing.results.pairs));
        }
        text
    }
}

/// Scripts expect numbers, so what the games leave unbounded is infinite.
struct Figures {
    pairing: Pairing,
    estimate: Estimate,
    games: f64,
    points: f64,
    elo: f64,
    /// Half the width of the 95% interval.
    margin: f64,
    nelo: f64,
    nelo_margin: f64,
}

impl Figures {
    fn of(pairing: Pairing) -> Self {
        let ([losses, draws, wins], estimate) =
            (pairing.games.map(|it| it as f64), pairing.results.estimate());
        let unbounded = if wins == losses { 0.0 } else { f64::INFINITY.copysign(wins - losses) };
        let width = estimate.elo_high.zip(estimate.elo_low).map(|(high, low)| high - low);
        Self {
            pairing,
            games: losses + draws + wins,
            points: wins + draws / 2.0,
            elo: estimate.elo.unwrap_or(unbounded),
            margin: width.map_or(f64::INFINITY, |width| width / 2.0),
            nelo: estimate.nelo.unwrap_or(unbounded),
            nelo_margin: Z_95 * NELO_SCALE / pairing.results.games().sqrt(),
            estimate,
        }
    }

    /// Of level pairs, or of drawn games.
    fn draw_percent(&self, of_pairs: bool) -> f64 {
        let counts = if of_pairs { &self.pairing.results.pairs[..] } else { &self.pairing.games };
        100.0 * ratio(counts[counts.len() / 2], counts.iter().sum())
    }
}

fn ratio(part: u64, other: u64) -> f64 {
    if part == 0 { 0.0 } else { part as f64 / other as f64 }
}

fn describe_limit(Limit { nodes, depth, tc, .. }: Limit) -> Option<String> {
    let clock =
        tc.map(|tc| tc.to_string()).map(|it| it.strip_suffix("+0").unwrap_or(&it).to_owned());
    clock.or(depth.map(|it| format!("{it} plies"))).or(nodes.map(|it| format!("{it} nodes")))
}
