//! What an engine says of itself when it starts.

use std::collections::HashMap;
use std::fmt::Write;
use std::sync::OnceLock;
use std::time::Duration;

use counterweight::input::Diagnostic;

use super::said::Said;
use crate::arena::outside::Process;
use crate::arena::outside::options::{OptionType, Options};
use crate::arena::player::Forfeit;
use crate::base::observer;

/// The features that we understand. Any other is rejected.
const FEATURES: &str = "ping setboard usermove san time memory smp nps option variants myname colors sigint sigterm reuse debug done";
/// The protocol's waits: for an engine that sends no `done`, and after `done=0`.
pub(super) const USUAL_WAIT: Duration = Duration::from_secs(2);
const LONG_WAIT: Duration = Duration::from_secs(3600);
/// GNU Chess 6 starts by waiting for a lock that its own reader frees only between lines. An idle
/// core needs a long burst to wake in time, and a busy one needs many tries. More than 4,096 bytes
/// in all would overflow the engine's buffer.
const NUDGE_LINES: [usize; 9] = [150, 50, 50, 150, 50, 50, 150, 50, 50];

#[derive(Default)]
pub(super) struct Greeting {
    features: HashMap<String, String>,
    pub(super) options: Options,
    lines: usize,
    /// Answers that are still to be sent.
    pub(super) unsent: String,
    /// Whether the engine was made to move, to see that it speaks the protocol at all.
    pub(super) has_moved: bool,
}

impl Greeting {
    /// The first start learns how many `lines` of features there are, so that later ones need not wait.
    pub(super) fn hear(
        process: &mut Process,
        ready_time: Duration,
        lines: &OnceLock<usize>,
    ) -> Result<Self, Forfeit> {
        let mut greeting = Self { unsent: "xboard\nprotover 2\n".into(), ..Self::default() };
        process.nudge_with(NUDGE_LINES.map(|count| "easy\n".repeat(count)).into());
        while greeting.hear_line(process, ready_time, lines.get().copied())? {}
        lines.get_or_init(|| greeting.lines);
        Ok(greeting)
    }

    /// Says whether there may be more.
    fn hear_line(
        &mut self,
        process: &mut Process,
        ready_time: Duration,
        expected: Option<usize>,
    ) -> Result<bool, Forfeit> {
        let done = self.get("done").map(|it| it != "0");
        if done == Some(true) || done.is_none() && expected.is_some_and(|it| it <= self.lines) {
            return Ok(false);
        }
        let unsent = std::mem::take(&mut self.unsent);
        let features = |line: &str| {
            Some(line.split_once("feature ")?.1.to_owned()).filter(|_| !line.starts_with('#'))
        };
        let mut heard = match expected {
            _ if done.is_some() => process.listen(&unsent, ready_time, features)?,
            Some(_) => Some(process.ask(&unsent, ready_time, features)?),
            None => process.listen(&unsent, USUAL_WAIT, features)?,
        };
        if heard.is_none() && done.is_some() {
            if expected.is_none() {
                let cure = "waiting for its `feature done=1`, for up to an hour";
                observer::warn(&Diagnostic::new("an XBoard engine is slow to start", cure));
            }
            heard = Some(process.ask("", LONG_WAIT, features)?);
        } else if heard.is_none() && self.lines == 0 {
            // It speaks version 1, or is slow, or is no XBoard engine.
            self.has_moved = true;
            heard = process.ask("new\nforce\nst 1\nsd 1\ngo\n", ready_time, |line| {
                features(line)
                    .map(Some)
                    .or(matches!(Said::read(line), Some(Said::Move(..))).then_some(None))
            })?;
        }
        Ok(heard.map(|line| self.take_in(&line)).is_some())
    }

    fn take_in(&mut self, line: &str) {
        self.lines += 1;
        for (name, value) in read_features(line) {
            let verdict =
                if FEATURES.split(' ').any(|it| it == name) { "accepted" } else { "rejected" };
            let _ = writeln!(self.unsent, "{verdict} {name}");
            if name == "option" {
                read_option(value, &mut self.options);
            }
            self.features.insert(name.to_owned(), value.to_owned());
        }
    }

    pub(super) fn is_first_version(&self) -> bool {
        self.lines == 0
    }

    pub(super) fn get(&self, feature: &str) -> Option<&str> {
        self.features.get(feature).map(String::as_str)
    }

    pub(super) fn has(&self, feature: &str) -> bool {
        self.get(feature) == Some("1")
    }

    /// For a feature that is on unless the engine says otherwise.
    pub(super) fn declines(&self, feature: &str) -> bool {
        self.get(feature) == Some("0")
    }
}

/// The `name=value` pairs of a `feature` line.
fn read_features(mut rest: &str) -> impl Iterator<Item = (&str, &str)> {
    std::iter::from_fn(move || {
        let (name, after) = rest.split_once('=')?;
        let value;
        (value, rest) = match after.strip_prefix('"') {
            Some(quoted) => quoted.split_once('"')?,
            None => after.split_once(char::is_whitespace).unwrap_or((after, "")),
        };
        Some((name.trim(), value))
    })
}

fn read_option(text: &str, options: &mut Options) -> Option<()> {
    let (name, rest) = text.split_once(" -")?;
    let (kind, rest) = rest.split_once(' ').unwrap_or((rest, ""));
    let number = |at: usize| rest.split_whitespace().nth(at)?.parse().ok();
    let option_type = match kind {
        "spin" | "slider" => OptionType::Number(number(1)?, number(2)?),
        "check" => OptionType::Switch,
        "combo" => OptionType::Choice(
            rest.split("///").map(|it| it.trim().trim_start_matches('*').to_owned()).collect(),
        ),
        "button" | "save" | "reset" => OptionType::Nothing,
        _ => OptionType::Text,
    };
    options.add(name, option_type);
    Some(())
}
