//! `diff`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use clap::Args;
use counterweight::Set;
use counterweight::chess::{BitBoard, Color, Game, Position, Variant};
use counterweight::eval::{Breakdown, Evaluator, Term};
use counterweight::input::Result;
use counterweight::search::{Limits, Searcher, is_quiet};
use rayon::prelude::*;
use serde::Serialize;

use super::Output;
use crate::arena::Openings;
use crate::arena::PlayerSpec;
use crate::base::input;
use crate::games::formats::epd;
use crate::view::Table;
use crate::view::board;

/// How the keys end that say what a custom term counts.
const RULE_KEYS: [&str; 7] = [".each", ".squares", ".when", ".index", ".value", ".by", ".group"];
/// The quick games that positions come from, unless a file is given.
const GAMES: usize = 100;
const NODES: u64 = 300;
const MOST_PLIES: usize = 160;
/// A side that leads by more has won whatever the sets make of it.
const DECIDED: u16 = 600;

/// Compare two sets: their weights in centipawns, and where they disagree most
#[derive(Args)]
#[command(after_help = "Example:\n  tuner diff chessmate chessmate-printed")]
pub(super) struct Diff {
    /// A built-in name or a .toml file
    a: String,
    /// Another
    b: String,

    /// Look among these positions [default: quiet ones from quick games between the two]
    #[arg(long, value_name = "FILE")]
    positions: Option<PathBuf>,

    /// How many positions to show
    #[arg(long, value_name = "N", default_value_t = 3)]
    top: usize,
}

/// One cell of a term, with its opening and ending worth in each set that has it.
#[derive(Serialize)]
struct Cell {
    name: String,
    #[serde(skip)]
    label: String,
    a: Option<[f64; 2]>,
    b: Option<[f64; 2]>,
}

#[derive(Serialize)]
struct Disagreement {
    fen: String,
    #[serde(skip)]
    position: Position,
    a: i16,
    b: i16,
}

#[derive(Serialize)]
struct Comparison {
    weights: Vec<Cell>,
    /// Those that differ: the name, and its value in each set.
    settings: Vec<[String; 3]>,
    positions: Vec<Disagreement>,
}

impl Diff {
    pub(super) fn run(self, output: Output) -> Result<()> {
        let sets = [input::set(&self.a, output.edition())?, input::set(&self.b, output.edition())?];
        let names = [&self.a, &self.b]
            .map(|reference| format!(">{}", PlayerSpec::short_name_of(reference)));
        let groups = match &self.positions {
            Some(path) => {
                epd::positions(path)?.into_iter().map(|position| vec![position]).collect()
            }
            None => quick_games(&sets),
        };
        let mut positions = disagreements(&sets, groups);
        let do_agree = positions.is_empty();
        positions.truncate(self.top);
        let comparison = Comparison {
            weights: terms(&sets).iter().flat_map(|term| cells(&sets, term)).collect(),
            settings: differing_settings(&sets),
            positions,
        };
        output.show(&comparison, || {
            let shown: String = comparison
                .positions
                .iter()
                .map(|disagreement| describe_disagreement(&sets, &names, disagreement))
                .collect();
            describe_weights(&sets, &names, &comparison.settings)
                + if do_agree {
                    "\nTheir static scores agree on every position that was tried."
                } else {
                    &shown
                }
        });
        Ok(())
    }
}

/// The catalogue, and then the two sets' own terms.
fn terms(sets: &[Set; 2]) -> Vec<Term> {
    let mut terms: Vec<Term> = Term::all().collect();
    for term in sets.iter().flat_map(Set::terms) {
        if terms.iter().all(|known| known.name() != term.name()) {
            terms.push(term);
        }
    }
    terms
}

fn cells(sets: &[Set; 2], term: &Term) -> Vec<Cell> {
    let [a, b] = sets.each_ref().map(|set| set.centipawns(term.name()));
    let cell = |(at, (label, _)): (usize, &(String, [f64; 2]))| Cell {
        name: format!("{}.{label}", term.name()).trim_end_matches('.').to_owned(),
        label: label.clone(),
        a: a.get(at).map(|it| it.1),
        b: b.get(at).map(|it| it.1),
    };
    if b.len() > a.len() { &b } else { &a }.iter().enumerate().map(cell).collect()
}

fn differing_settings(sets: &[Set; 2]) -> Vec<[String; 3]> {
    let [a, b] = sets.each_ref().map(|set| {
        let file: toml::Table = set.to_toml(&[]).parse().expect("a set is written as TOML");
        let keys = |path: String, table: &toml::Value| {
            let keys = table.as_table().into_iter().flatten();
            keys.map(|(key, value)| (format!("{path}.{key}"), value.to_string()))
                .collect::<Vec<_>>()
        };
        let tables = ["stage", "search", "define"]
            .into_iter()
            .filter_map(|name| Some(keys(name.into(), file.get(name)?)));
        let customs = file.get("custom").and_then(toml::Value::as_table).into_iter().flatten();
        let rules = customs.flat_map(|(name, custom)| keys(format!("custom.{name}"), custom));
        let rules = rules.filter(|(key, _)| RULE_KEYS.iter().any(|end| key.ends_with(end)));
        let routine = ("mating_routine".into(), file["mating_routine"].to_string());
        tables.flatten().chain(rules).chain([routine]).collect::<BTreeMap<_, _>>()
    });
    let value = |of: &BTreeMap<String, String>, key| of.get(key).cloned().unwrap_or("none".into());
    let keys: BTreeSet<&String> =
        a.keys().chain(b.keys()).filter(|&key| a.get(key) != b.get(key)).collect();
    keys.into_iter().map(|key| [key.clone(), value(&a, key), value(&b, key)]).collect()
}

/// The quiet, undecided positions of each game.
fn quick_games(sets: &[Set; 2]) -> Vec<Vec<Position>> {
    let openings = Openings::random(Variant::Standard, 1, "diff");
    let limits = Limits::default().with_nodes(NODES);
    let play = |mut game: Game| {
        let (mut searchers, mut positions) =
            (sets.each_ref().map(|set| Searcher::for_limits(set, &limits)), Vec::new());
        while game.ending().is_none() && game.moves().len() < MOST_PLIES {
            let found = searchers[game.moves().len() % 2].search(&game, &limits);
            let is_hunt = Color::ALL.into_iter().any(|side| game.position().has_bare_king(side));
            let is_open = found.score.raw().unsigned_abs() < DECIDED && !is_hunt;
            positions.extend(
                Some(game.position()).filter(|position| is_open && is_quiet(position)).cloned(),
            );
            game.play(found.line[0]);
        }
        positions
    };
    openings.games().take(GAMES).collect::<Vec<_>>().into_par_iter().map(play).collect()
}

/// The largest disagreement in each group, so that no game is shown twice; the largest first.
fn disagreements(sets: &[Set; 2], groups: Vec<Vec<Position>>) -> Vec<Disagreement> {
    let mut evaluators = sets.each_ref().map(Evaluator::new);
    let mut evaluate = |position: Position| {
        let [a, b] = evaluators.each_mut().map(|evaluator| evaluator.evaluate(&position).raw());
        Disagreement { fen: position.to_string(), position, a, b }
    };
    let gap = |disagreement: &Disagreement| disagreement.a.abs_diff(disagreement.b);
    let worst =
        groups.into_iter().filter_map(|group| group.into_iter().map(&mut evaluate).max_by_key(gap));
    let mut disagreements: Vec<Disagreement> =
        worst.filter(|disagreement| gap(disagreement) > 0).collect();
    disagreements.sort_by_key(|disagreement| std::cmp::Reverse(gap(disagreement)));
    disagreements
}

fn worth(worth: Option<[f64; 2]>) -> String {
    let number = |centipawns: f64| ((centipawns * 10.0).round() / 10.0 + 0.0).to_string();
    match worth.map(|worth| worth.map(number)) {
        None => "off".to_owned(),
        Some([opening, ending]) if opening == ending => opening,
        Some([opening, ending]) => format!("{opening} → {ending}"),
    }
}

/// A table that both sets have gets a row for each cell in which they differ; any other gets one.
fn describe_weights(sets: &[Set; 2], names: &[String; 2], settings: &[[String; 3]]) -> String {
    let mut table = Table::new(&["Centipawns, opening → ending", &names[0], &names[1], ""]);
    let mut add = |name: String, a: String, b: String, differs: bool| {
        table.add([name, a, b, if differs { "≠" } else { "" }.into()])
    };
    for term in &terms(sets) {
        let cells = cells(sets, term);
        let is_uniform =
            cells.windows(2).all(|pair| (pair[0].a, pair[0].b) == (pair[1].a, pair[1].b));
        let differing: Vec<&Cell> =
            cells.iter().filter(|cell| worth(cell.a) != worth(cell.b)).collect();
        let Some(first) = cells.first() else { continue };
        if is_uniform {
            add(term.name().into(), worth(first.a), worth(first.b), !differing.is_empty());
            continue;
        }
        let range = |side: fn(&Cell) -> Option<[f64; 2]>| {
            let ends = [f64::min, f64::max]
                .map(|pick| cells.iter().filter_map(side).flatten().reduce(pick).map(|it| [it; 2]));
            if ends[0].is_none() {
                worth(None)
            } else {
                format!("{} to {}", worth(ends[0]), worth(ends[1]))
            }
        };
        add(
            format!("{} ({} cells)", term.name(), cells.len()),
            range(|it| it.a),
            range(|it| it.b),
            !differing.is_empty(),
        );
        // The other half of a mirrored board would only say the same again.
        let mirrors = |cell: &Cell| {
            cells.len() == 64
                && cell.label.as_bytes()[0] > b'd'
                && cells.chunks(8).all(|rank| {
                    (0..4).all(|at| (rank[at].a, rank[at].b) == (rank[7 - at].a, rank[7 - at].b))
                })
        };
        for cell in
            differing.into_iter().filter(|cell| cell.a.and(cell.b).is_some() && !mirrors(cell))
        {
            add(format!("  {}", cell.label), worth(cell.a), worth(cell.b), true);
        }
    }
    settings.iter().cloned().for_each(|[name, a, b]| add(name, a, b, true));
    table.text()
}

fn describe_disagreement(
    sets: &[Set; 2],
    names: &[String; 2],
    disagreement: &Disagreement,
) -> String {
    let breakdowns = sets.each_ref().map(|set| Breakdown::new(set, &disagreement.position));
    let net = |name: &str| {
        breakdowns
            .each_ref()
            .map(|it| it.terms.iter().find(|term| term.name == name).map_or(0.0, |term| term.net()))
    };
    let mut terms: Vec<(&str, [f64; 2])> = breakdowns
        .iter()
        .flat_map(|it| &it.terms)
        .map(|term| (&term.name[..], net(&term.name)))
        .collect();
    let gap = |[a, b]: [f64; 2]| (a - b).abs();
    terms.sort_by(|x, y| gap(y.1).total_cmp(&gap(x.1)).then(x.0.cmp(y.0)));
    terms.dedup();
    let mut table = Table::new(&["For White", &names[0], &names[1]]);
    table.add([
        "score".to_owned(),
        format!("{:+}", disagreement.a),
        format!("{:+}", disagreement.b),
    ]);
    for (name, [a, b]) in terms.into_iter().filter(|term| gap(term.1) >= 0.5).take(7) {
        table.add([name.to_owned(), format!("{a:+.0}"), format!("{b:+.0}")]);
    }
    let board = board::diagram(&(&disagreement.position).into(), BitBoard::EMPTY, Color::White);
    format!("\n{}\n{}", disagreement.fen, board::side_by_side(&board, &table.text()))
}
