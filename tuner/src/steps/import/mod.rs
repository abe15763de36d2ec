//! `import`: games from files, into a log.

use counterweight::Edition;
use counterweight::input::{Diagnostic, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::fault::Fault;
use crate::base::input::unpacked_bytes;
use crate::base::observer::{self, Progress};
use crate::base::words::sentence;
use crate::games::formats::games::Reader;
use crate::games::scores::{ScoreAudit, ScoreOptions};
use crate::work::tally::{GamesSummary, Scoreboard};
use crate::work::{Job, Keys, Kind, Rehearsal, Traits, Uses};

const BYTES_PER_SECOND: f64 = 30e6;

/// Read games from PGN, viriformat and magazine files into a run folder
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema, clap::Args)]
#[command(after_help = "Example:\n  tuner import games.pgn more.pgn.gz --out results/imported")]
pub(super) struct Settings {
    /// PGN, viriformat or .chx files, compressed or not
    #[arg(value_name = "FILE", required = true)]
    files: Vec<String>,

    #[command(flatten)]
    #[serde(flatten, skip_deserializing)]
    scores: ScoreOptions,
}

impl Kind for Settings {
    const TRAITS: Traits = Traits {
        makes_log: true,
        is_preparation: true,
        idle_flags: &["seed"],
        ..Traits::named("import")
    };

    type Findings = GamesSummary;

    fn read(keys: &mut Keys<'_, '_>) -> Result<Self> {
        Ok(Self { scores: keys.take()?, ..keys.take()? })
    }

    fn complete(&mut self, _: Edition) {}

    fn uses(&mut self) -> Uses<'_> {
        Uses {
            files: self.files.iter_mut().map(|file| ("files", file)).collect(),
            ..Uses::default()
        }
    }

    fn rehearse(&self, rehearsal: &mut Rehearsal<'_>) -> Result<(), Fault> {
        let bytes: f64 = rehearsal.setup.inputs.values().map(|it| unpacked_bytes(&it.path)).sum();
        rehearsal.spend(bytes / BYTES_PER_SECOND);
        rehearsal.import();
        Ok(())
    }

    fn perform(&self, job: &mut Job<'_>) -> Result<GamesSummary> {
        let (mut reader, mut board, mut audit) = <(Reader, Scoreboard, ScoreAudit)>::default();
        let (inputs, progress) = (&job.setup.inputs, Progress::spinner("importing"));
        job.keep_games(&mut |keep| {
            (reader, (board, audit)) = (Reader::with(self.scores.named()), Default::default());
            for key in &self.files {
                reader.read(&inputs[key].path, |record| {
                    board.add(&record);
                    audit.sample_game(&record);
                    if record.game % 1000 == 0 {
                        progress.say(format!("importing: {} games", record.game));
                    }
                    keep(record)
                })?;
            }
            match board.games() {
                0 => Err(Diagnostic::new(
                    "no game could be read",
                    "give PGN, viriformat or .chx files",
                )),
                _ => Ok(()),
            }
        })?;
        let mut summary = GamesSummary::of_imports(board, reader.skipped);
        summary.unscored_comments = Some(reader.unscored.count);
        summary.notes.extend(reader.unscored.describe().map(|it| format!("The files have {it}.")));
        for mismatch in audit.mismatches() {
            let cause = mismatch.cause("in these games");
            summary.notes.push(sentence(&cause));
            observer::warn(&Diagnostic::new(cause, mismatch.cure()));
        }
        Ok(summary)
    }
}
