//! How long a game takes, from its clock or from a moment's trial.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::Plan;
use crate::arena::{self, Rules, TimeControl};

/// A trial searches no further than this, and its time is scaled up.
const TRIAL_NODES: u64 = 1000;
const TRIAL_DEPTH: u32 = 4;
const GROWTH_BY_PLY: f64 = 1.75;
const SHORTEST_TRIAL: Duration = Duration::from_millis(500);
const LONGEST_TRIAL: Duration = Duration::from_secs(5);
const TRIAL_GAMES_PER_THREAD: u32 = 4;

/// In a typical game.
const MOVES: f64 = 55.0;

pub(super) fn threads() -> f64 {
    rayon::current_num_threads() as f64
}

/// With every thread at work.
pub(super) fn seconds_per_game(plan: &Plan) -> f64 {
    let mut entrants = plan.rules.entrants.clone();
    let clocks: Vec<f64> =
        entrants.iter().filter_map(|it| it.limit.tc).map(thinking_time).collect();
    if !clocks.is_empty() {
        return 2.0 * mean(&clocks) / threads();
    }
    let mut scales = Vec::new();
    for limit in entrants.iter_mut().map(|entrant| &mut entrant.limit) {
        let by_nodes = limit.usual_nodes().map(|nodes| nodes as f64 / TRIAL_NODES as f64);
        let by_depth =
            limit.depth.map(|depth| GROWTH_BY_PLY.powi(depth.saturating_sub(TRIAL_DEPTH) as i32));
        scales.push(by_nodes.into_iter().chain(by_depth).fold(f64::MAX, f64::min).max(1.0));
        *limit = limit.map_nodes(|nodes| nodes.min(TRIAL_NODES));
        limit.depth = limit.depth.map(|depth| depth.min(TRIAL_DEPTH));
    }
    let (started, mut games) = (Instant::now(), 0);
    let enough = TRIAL_GAMES_PER_THREAD * rayon::current_num_threads() as u32;
    arena::play_all(
        &Rules { entrants, ..plan.rules.clone() },
        plan.schedule.fixtures(),
        |record| {
            games += u32::from(record.is_some());
            let goes_on =
                started.elapsed() < if games < enough { LONGEST_TRIAL } else { SHORTEST_TRIAL };
            if goes_on { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        },
    );
    mean(&scales) * started.elapsed().as_secs_f64() / f64::from(games.max(1))
}

fn mean(numbers: &[f64]) -> f64 {
    numbers.iter().sum::<f64>() / numbers.len() as f64
}

/// The seconds that one player spends on a game.
fn thinking_time(control: TimeControl) -> f64 {
    match control {
        TimeControl::PerMove(time) => MOVES * time.as_secs_f64(),
        TimeControl::Periods { moves, time, increment } => {
            let periods = moves.map_or(0.85, |moves| MOVES / f64::from(moves));
            periods * time.as_secs_f64() + MOVES * increment.as_secs_f64()
        }
    }
}
