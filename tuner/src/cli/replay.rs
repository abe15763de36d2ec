//! `replay`.

use std::path::{Path, PathBuf};

use clap::Args;
use counterweight::Set;
use counterweight::input::Result;
use serde_json::{Value, json};

use super::Output;
use super::keyboard::Viewer;
use crate::arena::PlayerSpec;
use crate::base::observer;
use crate::base::{count, input};
use crate::games::playback::Playback;
use crate::run::identities::identities_in;

/// Step forward and back through a game of a run, a PGN file or a magazine file
#[derive(Args)]
#[command(
    after_help = "Examples:\n  tuner replay results/match --game 12\n  tuner replay game.chx"
)]
pub(super) struct Replay {
    #[arg(value_name = "INPUT")]
    input: PathBuf,

    /// Which game: a run's count from 0, and a file's from 1 [default: the first]
    #[arg(long, value_name = "N", value_parser = count::parse::<u32>)]
    game: Option<u32>,

    /// Begin after this many plies
    #[arg(long, value_name = "N")]
    ply: Option<usize>,

    /// Whose evaluation to show. May be repeated [default: the players' own sets, or gnu1987]
    #[arg(long)]
    set: Vec<String>,
}

impl Replay {
    pub(super) fn run(self, output: Output) -> Result<()> {
        let playback = Playback::read(&self.input, self.game)?;
        let mut sets = players_sets(&self.input, &playback.players)
            .filter(|_| self.set.is_empty())
            .unwrap_or_default();
        let fallback = (sets.is_empty() && self.set.is_empty()).then_some("gnu1987");
        for reference in self.set.iter().map(String::as_str).chain(fallback) {
            sets.push((
                PlayerSpec::short_name_of(reference),
                input::set(reference, output.edition())?,
            ));
        }
        playback.fault.iter().for_each(observer::warn);
        if output.is_json {
            output.show(&to_json(&playback), String::new);
        } else {
            Viewer { playback, sets }.browse(self.ply);
        }
        Ok(())
    }
}

/// The sets of those of the `players` who have one in the run that `input` belongs to.
fn players_sets(input: &Path, players: &[String; 2]) -> Option<Vec<(String, Set)>> {
    let own = identities_in(input)?.into_iter().filter(|it| players.contains(&it.name));
    Some(own.filter_map(|it| Some((it.name, it.set?))).collect())
}

fn to_json(playback: &Playback) -> Value {
    let frames = playback.frames.iter().map(|frame| {
        json!({
            "move": frame.mv.map(|_| &frame.label),
            "board": frame.board.to_string(),
            "score": frame.score.map(|score| score.raw()),
            "comments": frame.comments,
            "illegal": frame.fault.as_ref().map(ToString::to_string),
        })
    });
    json!({
        "title": playback.title,
        "white": playback.players[0],
        "black": playback.players[1],
        "result": playback.result.text(),
        "plies": playback.frames.len() - 1,
        "illegal_moves": playback.frames.iter().filter(|frame| frame.fault.is_some()).count(),
        "board": playback.frames.last().map(|frame| frame.board.to_string()),
        "stopped": playback.fault.as_ref().map(ToString::to_string),
        "frames": frames.collect::<Vec<_>>(),
    })
}
