//! `suite`.

use std::path::PathBuf;

use clap::Args;
use counterweight::input::{Diagnostic, Result};
use serde::Serialize;

use super::Output;
use crate::arena::Entrant;
use crate::arena::Limit;
use crate::arena::PlayerSpec;
use crate::base::words;
use crate::cli::lone_player;
use crate::games::formats::suite::{self, Problem};
use crate::view::Table;

const DEFAULT_NODES: u64 = 100_000;
const MOST_MISSES_SHOWN: usize = 20;

/// Solve the positions of an EPD test suite: best moves, mates, or STS points
#[derive(Args)]
#[command(
    after_help = "Without a limit, each search has 100k nodes.\n\nExample:\n  tuner suite gnu1987 wac.epd --nodes 1M"
)]
pub(super) struct Suite {
    /// A set, or any other player
    player: PlayerSpec,
    file: PathBuf,

    #[command(flatten)]
    limit: Limit,
}

#[derive(Serialize)]
struct Answer {
    id: String,
    fen: String,
    expected: String,
    #[serde(rename = "move")]
    played: String,
    /// For White.
    score: Option<i16>,
    solved: bool,
    points: u32,
}

#[derive(Serialize)]
struct Totals {
    positions: usize,
    /// Bad lines.
    skipped: u64,
    solved: usize,
    points: u32,
    max_points: u32,
    results: Vec<Answer>,
}

impl Suite {
    pub(super) fn run(self, output: Output) -> Result<()> {
        let (entrant, (problems, skipped)) = (
            lone_player::entrant(
                &self.player,
                self.limit.or_nodes(DEFAULT_NODES),
                output.edition(),
            )?,
            suite::read(&self.file)?,
        );
        if entrant.limit.soft_nodes.is_some() {
            let cause = "soft nodes are evened out over a game, and a suite has none";
            return Err(Diagnostic::new(cause, "use --nodes"));
        }
        let results = solve(&entrant, &problems)?;
        let totals = Totals {
            positions: problems.len(),
            skipped,
            solved: results.iter().filter(|answer| answer.solved).count(),
            points: results.iter().map(|answer| answer.points).sum(),
            max_points: problems.iter().map(Problem::most_points).sum(),
            results,
        };
        output.show(&totals, || describe(&entrant, &totals));
        Ok(())
    }
}

fn solve(entrant: &Entrant, problems: &[Problem]) -> Result<Vec<Answer>> {
    let positions: Vec<_> = problems.iter().map(|problem| &problem.position).collect();
    let choices = entrant.analyse_each(&positions, "solving")?;
    let answers = problems.iter().zip(choices).map(|(problem, choice)| {
        let position = &problem.position;
        let best = problem.best.iter().map(|&mv| position.san(mv));
        let avoid = problem.avoid.iter().map(|&mv| format!("not {}", position.san(mv)));
        let expected = best.chain(avoid).chain(problem.mate.map(|moves| format!("#{moves}")));
        Answer {
            id: problem.id.clone(),
            fen: position.to_string(),
            expected: expected.collect::<Vec<_>>().join(" "),
            played: position.san(choice.mv),
            score: choice.score.map(|score| score.relative_to(position.side_to_move()).raw()),
            solved: problem.is_solved_by(choice.mv, choice.score),
            points: problem.points_for(choice.mv),
        }
    });
    Ok(answers.collect())
}

fn describe(entrant: &Entrant, totals: &Totals) -> String {
    let Totals { positions, solved, points, max_points, results, .. } = totals;
    let mut table = Table::new(&["Missed", "Expected", "Played", ">Score"]);
    for answer in results.iter().filter(|answer| !answer.solved).take(MOST_MISSES_SHOWN) {
        let score = answer
            .score
            .map(|raw| counterweight::Score::from_raw(raw).to_string())
            .unwrap_or_default();
        table.add([answer.id.clone(), answer.expected.clone(), answer.played.clone(), score]);
    }
    let misses = match positions - solved {
        0 => String::new(),
        1..=MOST_MISSES_SHOWN => table.text() + "\n",
        all => format!(
            "{}  and {} more, which --json lists\n\n",
            table.text(),
            all - MOST_MISSES_SHOWN
        ),
    };
    let points = if *max_points > 0 {
        format!(", and scored {points} of {max_points} points")
    } else {
        String::new()
    };
    format!(
        "{misses}{} solved {solved} of {positions} at {}{points}",
        words::printable(&entrant.name),
        entrant.limit
    )
}
