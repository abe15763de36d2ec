//! The lines that fastchess prints as games finish, for the scripts that read them.

use std::cell::RefCell;

use counterweight::chess::{Color, side_name};
use counterweight::input::Result;

use super::line::Line;
use super::standing::{Form, Standing};
use crate::arena::MatchRunner;
use crate::base::words::printable;
use crate::cli::screen;
use crate::games::record::{MOVE_CAP, NO_ANSWER, Outcome, Record, TABLEBASE, TIME};
use crate::work::{Plan, Spectator};

pub(super) struct Commentary {
    pub(super) form: Form,
    /// In pairs if the pentanomial is shown, and else in games. With 0 there is just the last report.
    rating_interval: u64,
    score_interval: u64,
    /// Its file's name.
    book: Option<String>,
    standing: RefCell<Option<Standing>>,
}

impl Commentary {
    pub(super) fn take_from(
        line: &mut Line,
        runner: MatchRunner,
        book: Option<String>,
    ) -> Result<Self> {
        let is_fastchess = runner == MatchRunner::Fastchess;
        let mut form = if is_fastchess { Form::Pentanomial } else { Form::Cutechess };
        if let Some(mut output) = line.take("-output") {
            let forms = [("fastchess", Form::Pentanomial), ("cutechess", Form::Cutechess)];
            form = output.take_choice("format", &forms)?.unwrap_or(form);
            output.finish()?;
        }
        if let Some(mut report) = line.take("-report") {
            if report.take("penta")? == Some(false) && form == Form::Pentanomial {
                form = Form::Games;
            }
            report.finish()?;
        }
        Ok(Self {
            form,
            rating_interval: line.take_value("-ratinginterval")?.unwrap_or(if is_fastchess {
                10
            } else {
                0
            }),
            score_interval: line.take_value("-scoreinterval")?.unwrap_or(1),
            book,
            standing: RefCell::default(),
        })
    }

    /// Once the run has ended or been stopped.
    pub(super) fn last_report(&self) -> String {
        let report = |it: &Standing| [it.score(), it.ratings(), it.verdict()].concat();
        self.standing.borrow().as_ref().filter(|it| it.games() > 0).map(report).unwrap_or_default()
    }
}

impl Spectator for Commentary {
    fn begin(&self, plan: &Plan) -> Result<()> {
        self.standing.replace(Some(Standing::new(plan, self.form, self.book.as_deref())));
        Ok(())
    }

    fn see(&self, record: &Record, is_new: bool) -> Result<()> {
        let Some(standing) = &mut *self.standing.borrow_mut() else { return Ok(()) };
        standing.add(record);
        if !is_new {
            return Ok(());
        }
        let Record { game, white, black, result, .. } = record;
        let players = printable(&format!("{white} vs {black}"));
        let mut text = format!(
            "Finished game {} ({players}): {} {{{}}}\n",
            game + 1,
            result.text(),
            ending(record)
        );
        let is_due =
            |interval: u64| standing.games().is_multiple_of(interval) && !standing.is_over();
        if is_due(self.score_interval) {
            text += &standing.score();
        }
        if is_due(self.rating_interval.saturating_mul(if standing.shows_pairs() { 2 } else { 1 })) {
            text += &standing.ratings();
        }
        screen::print(&text);
        Ok(())
    }
}

/// How a game ended, in those programs' words.
pub(super) fn ending(record: &Record) -> String {
    let winner = match record.result {
        Outcome::WhiteWins => Color::White,
        Outcome::BlackWins => Color::Black,
        Outcome::Draw | Outcome::Unknown => {
            let reason = match &record.termination[..] {
                _ if record.is_forfeit() => "timeout",
                "repetition" => "3-fold repetition",
                "fifty moves" => "fifty moves rule",
                "insufficient material" => "insufficient mating material",
                TABLEBASE => "adjudication: SyzygyTB",
                MOVE_CAP => "adjudication",
                other => other,
            };
            return format!("Draw by {reason}");
        }
    };
    let has_clock = record.time_controls[!winner as usize].is_some();
    let [winner, loser] = [winner, !winner].map(side_name);
    match record.forfeit().unwrap_or(&record.termination) {
        "checkmate" => format!("{winner} mates"),
        "resignation" => format!("{loser} resigns"),
        TABLEBASE => format!("{winner} wins by adjudication: SyzygyTB"),
        TIME | NO_ANSWER if has_clock => format!("{loser} loses on time"),
        NO_ANSWER => format!("{loser}'s connection stalls"),
        reason if reason.starts_with("illegal move") => format!("{loser} makes an illegal move"),
        "false claim" => format!("{winner} wins by adjudication: Invalid result claim"),
        _ if record.is_forfeit() => format!("{loser} disconnects"),
        _ => format!("{winner} wins by adjudication"),
    }
}
