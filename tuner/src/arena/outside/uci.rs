//! Playing with an engine that speaks UCI.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::time::Duration;

use counterweight::Score;
use counterweight::chess::{Color, Position, Variant};
use counterweight::input::{Diagnostic, Result};

use super::options::{OptionType, Options};
use super::{Introduction, Process, Program, lacks_chess960};
use crate::arena::player::{Choice, Forfeit, Player, Request, Start};
use crate::games::scores::mate_in_moves;

const CHESS960: &str = "UCI_Chess960";

pub(super) struct Uci {
    process: Process,
    name: Option<String>,
    variant: Variant,
    ready_time: Duration,
    options: Options,
    /// The value that each option has at the start, by its name in lower case.
    defaults: BTreeMap<String, String>,
    /// The options that it has been given.
    given: Vec<(String, String)>,
    /// The command for the game so far, and the number of moves in it.
    position: String,
    plies: usize,
}

impl Uci {
    pub(super) fn handshake(
        mut process: Process,
        program: &Program,
        variant: Variant,
    ) -> Result<Self> {
        let (mut options, mut defaults) = (Options::default(), BTreeMap::new());
        let (ready_time, mut name) = (program.ready_time(), None);
        process.ask("uci\n", ready_time, |line| {
            defaults.extend(read_option(line, &mut options));
            if let Some(said) = line.strip_prefix("id name") {
                name = Some(said.trim().to_owned());
            }
            (line == "uciok").then_some(())
        })?;
        let mut first = Vec::new();
        if variant == Variant::Chess960 {
            options.has(CHESS960).then_some(()).ok_or_else(lacks_chess960)?;
            first.push((CHESS960.to_owned(), "true".to_owned()));
        }
        let (given, position) = (program.options.clone(), String::new());
        let mut uci = Self {
            process,
            name,
            variant,
            ready_time,
            options,
            defaults,
            given,
            position,
            plies: 0,
        };
        uci.set_options(first.iter().chain(&program.options)).map(|()| uci)
    }

    fn set_options<'a>(
        &mut self,
        options: impl Iterator<Item = &'a (String, String)>,
    ) -> Result<()> {
        let mut commands = String::new();
        for (name, value) in options {
            let is_declined = value.eq_ignore_ascii_case("false");
            let (name, value) = self.options.check(name, value, ["false", "true"])?;
            if value.is_none() && is_declined {
                continue;
            }
            commands += &format!(
                "setoption name {name}{}\n",
                value.map(|it| format!(" value {it}")).unwrap_or_default()
            );
        }
        // UCI has no way to refuse an option, but our own engine says so like this.
        let mut refusal = None;
        self.process.ask(&(commands + "isready\n"), self.ready_time, |line| {
            refusal = refusal.take().or(line.strip_prefix("info string error: ").map(String::from));
            (line == "readyok").then_some(())
        })?;
        refusal.map_or(Ok(()), |it| Err(Diagnostic::new(it, "correct the engine's options")))
    }
}

/// Returns its name in lower case and its default, if it is a number or a switch.
fn read_option(line: &str, options: &mut Options) -> Option<(String, String)> {
    let line = line.replace('\t', " ");
    let (name, rest) =
        line.strip_prefix("option")?.trim_start().strip_prefix("name")?.split_once(" type ")?;
    let number = |key: &str| after(rest, key)?.parse().ok();
    let option_type = match rest.split_whitespace().next()? {
        "spin" => {
            OptionType::Number(number("min").unwrap_or(i64::MIN), number("max").unwrap_or(i64::MAX))
        }
        "check" => OptionType::Switch,
        "combo" => OptionType::Choice(
            rest.split(" var ")
                .skip(1)
                .map(|it| it.split(" default ").next().unwrap_or(it).trim().into())
                .collect(),
        ),
        "button" => OptionType::Nothing,
        _ => OptionType::Text,
    };
    let is_plain = matches!(option_type, OptionType::Number(..) | OptionType::Switch);
    options.add(name, option_type);
    Some((name.trim().to_lowercase(), after(rest, "default").filter(|_| is_plain)?.to_owned()))
}

/// The word after `key`.
fn after<'a>(line: &'a str, key: &str) -> Option<&'a str> {
    line.split_ascii_whitespace().skip_while(|&word| word != key).nth(1)
}

impl Player for Uci {
    fn new_game(&mut self, start: &Start<'_>) -> Result<(), Forfeit> {
        let is_usual = self.variant == Variant::Standard
            && start.position.to_string() == Position::start().to_string();
        self.position = if is_usual {
            "position startpos".into()
        } else {
            format!("position fen {}", start.position)
        };
        self.plies = 0;
        self.process
            .ask("ucinewgame\nisready\n", self.ready_time, |line| (line == "readyok").then_some(()))
    }

    fn choose(&mut self, request: &Request<'_>) -> Result<Choice, Forfeit> {
        for (position, mv) in request.game.plies().skip(self.plies) {
            let _ = write!(
                self.position,
                "{} {}",
                if self.plies == 0 { " moves" } else { "" },
                position.uci(mv, self.variant)
            );
            self.plies += 1;
        }
        let mut info = Info::default();
        let commands = format!("{}\n{}\n", self.position, go(request));
        let answer = self.process.ask(&commands, request.max_wait, |line| {
            let mut words = line.split_ascii_whitespace();
            match words.next()? {
                "info" => info.take_in(words),
                "bestmove" => return Some(words.next().unwrap_or_default().to_owned()),
                _ => {}
            }
            None
        })?;
        let mv =
            request.game.position().parse_uci(&answer).map_err(|_| Forfeit::IllegalMove(answer))?;
        let Info { exact, bound, nodes, depth, seldepth } = info;
        Ok(Choice { mv, score: exact.or(bound), nodes, depth, seldepth })
    }

    fn introduction(&self) -> Introduction {
        let defaults = Introduction { name: self.name.clone(), ..Introduction::default() };
        defaults.with(self.defaults.iter())
    }

    /// Only numbers and switches are changed in a running engine. None is put back to its default
    /// beside an option of another type, since a file that it loaded may have changed that.
    fn adopt(&mut self, program: &Program) -> bool {
        let (before, now) = (&self.given, &program.options);
        let last_value = |options: &[(String, String)], name: &str| {
            options.iter().rfind(|it| it.0.eq_ignore_ascii_case(name)).map(|it| it.1.clone())
        };
        let is_plain = |name: &str| self.defaults.contains_key(&name.to_lowercase());
        let has_only_plain = now.iter().all(|it| is_plain(&it.0));
        let mut changes = Vec::new();
        for (name, _) in before.iter().chain(now) {
            let default = || self.defaults.get(&name.to_lowercase()).filter(|_| has_only_plain);
            let wanted = last_value(now, name);
            if last_value(before, name) != wanted {
                let Some(value) = wanted.or_else(|| default().cloned()).filter(|_| is_plain(name))
                else {
                    return false;
                };
                changes.push((name.clone(), value));
            }
        }
        changes.sort();
        changes.dedup();
        self.given.clone_from(now);
        self.set_options(changes.iter()).is_ok()
    }
}

/// The latest that a search has said of itself.
#[derive(Default)]
struct Info {
    exact: Option<Score>,
    bound: Option<Score>,
    nodes: Option<u64>,
    depth: Option<u32>,
    seldepth: Option<u32>,
}

impl Info {
    fn take_in<'a>(&mut self, mut words: impl Iterator<Item = &'a str>) {
        let (mut score, mut depth, mut seldepth, mut is_bound) = (None, None, None, false);
        while let Some(word) = words.next() {
            let mut number = || words.next()?.parse::<i64>().ok();
            match word {
                "string" => break,
                "multipv" if number() != Some(1) => return,
                "cp" => {
                    score =
                        number().map(|it| Score::from_centipawns(it.clamp(-99_999, 99_999) as i32))
                }
                "mate" => score = number().map(mate_in_moves),
                "lowerbound" | "upperbound" => is_bound = true,
                "depth" => depth = number().and_then(|it| it.try_into().ok()),
                "seldepth" => seldepth = number().and_then(|it| it.try_into().ok()),
                "nodes" => self.nodes = self.nodes.max(number().map(i64::unsigned_abs)),
                _ => {}
            }
        }
        if score.is_some() && !(is_bound && self.exact.is_some()) {
            *(if is_bound { &mut self.bound } else { &mut self.exact }) = score;
            (self.depth, self.seldepth) = (depth, seldepth);
        }
    }
}

fn go(request: &Request<'_>) -> String {
    let (limits, mut go) = (&request.limits, String::from("go"));
    let mut add =
        |key: &str, value: Option<u128>| value.inspect(|value| _ = write!(go, " {key} {value}"));
    if let Some(own) = limits.clock {
        let mut clocks = [own, request.opponents_clock.unwrap_or(own)];
        if request.game.position().side_to_move() == Color::Black {
            clocks.reverse();
        }
        // To some engines a time of 0 means no limit.
        add("wtime", Some(clocks[0].remaining.as_millis().max(1)));
        add("btime", Some(clocks[1].remaining.as_millis().max(1)));
        add("winc", Some(clocks[0].increment.as_millis()));
        add("binc", Some(clocks[1].increment.as_millis()));
        add("movestogo", own.moves_to_go.map(u128::from));
    }
    add("movetime", limits.move_time.map(|time| time.as_millis()));
    add("nodes", limits.nodes.map(u128::from));
    add("depth", limits.depth.map(u128::from));
    go
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_score_is_the_last_exact_one_of_the_best_line() {
        for (lines, expected) in [
            ("depth 1 score cp 11;depth 2 score cp 900 lowerbound", 11),
            ("score upperbound cp 5;score cp 7 lowerbound", 7),
            ("multipv 1\tscore\tmate -2;score cp 9 multipv 2;depth 3 string score cp 1", -31_996),
        ] {
            let mut info = Info::default();
            lines.split(';').for_each(|line| info.take_in(line.split_ascii_whitespace()));
            assert_eq!(info.exact.or(info.bound).map(Score::raw), Some(expected), "{lines}");
        }
    }
}
