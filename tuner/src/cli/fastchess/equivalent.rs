//! Our own command for the same games.

use std::fmt::Display;
use std::num::NonZeroU16;
use std::path::Path;

use counterweight::input::{Diagnostic, Result};

use super::engines::take_players;
use super::line::{Flag, Line};
use crate::arena::{Limit, MatchRunner, PlayerSpec, SharedSettings, TableFiles};
use crate::base::choice::name_of;
use crate::math::stats::{Bounds, ErrorRate};

pub(super) struct Equivalent {
    /// Those after `tuner`.
    pub(super) words: Vec<String>,
    /// On where it is not quite what was asked for.
    pub(super) notes: Vec<String>,
    pub(super) book: Option<String>,
    runner: MatchRunner,
    players: usize,
}

/// How many games each pairing plays, and whether each opening twice.
struct Length {
    games: u64,
    is_paired: bool,
}

impl Equivalent {
    /// Takes from the `line` all that decides the games.
    pub(super) fn of(line: &mut Line, runner: MatchRunner) -> Result<Self> {
        let players = take_players(line, runner)?;
        let kind = if players.len() == 2 { "match" } else { "tournament" };
        let mut it = Self {
            words: vec![kind.into()],
            notes: Vec::new(),
            book: None,
            runner,
            players: players.len(),
        };
        it.add_players(players);
        let mut book = line.take("-openings");
        let policies = [("default", false), ("encounter", true), ("round", true)];
        let policy = book.as_mut().map(|it| it.take_choice("policy", &policies)).transpose()?;
        let length = it.length(line, policy.flatten() == Some(true))?;
        it.add_pairings(line, &length)?;
        it.add_test(line, &length)?;
        it.add_openings(line, book, &length)?;
        it.add_adjudication(line)?;
        it.add_tablebases(line)?;
        it.add("--referee", name_of(&runner));
        Ok(it)
    }

    /// Adds a flag, if it has a value.
    pub(super) fn add(&mut self, flag: &str, value: Option<impl Display>) {
        self.words.extend(value.into_iter().flat_map(|value| [flag.to_owned(), value.to_string()]));
    }

    fn add_switch(&mut self, flag: &str, is_on: bool) {
        self.words.extend(is_on.then(|| flag.to_owned()));
    }

    /// What they all have is said once.
    fn add_players(&mut self, mut players: Vec<PlayerSpec>) {
        let first = players[0].clone();
        let limit = Some(first.limit).filter(|&limit| players.iter().all(|it| it.limit == limit));
        let margin = first
            .time_margin
            .filter(|_| players.iter().all(|it| it.time_margin == first.time_margin));
        let mut options = first.options;
        options.retain(|option| players.iter().all(|it| it.options.contains(option)));
        for player in &mut players {
            player.limit = limit.map_or(player.limit, |_| Limit::default());
            player.time_margin.take_if(|_| margin.is_some());
            player.options.retain(|option| !options.contains(option));
            self.words.push(player.to_string());
        }
        let shared = Some(PlayerSpec { options, ..PlayerSpec::default() });
        self.add("--for-all", shared.filter(|it| !it.options.is_empty()).map(SharedSettings));
        let Limit { nodes, depth, tc, .. } = limit.unwrap_or_default();
        self.add("--tc", tc);
        self.add("--nodes", nodes);
        self.add("--depth", depth);
        self.add("--time-margin", margin);
    }

    /// With `keeps_opening`, cutechess-cli plays all the games of an encounter from one opening.
    fn length(&self, line: &mut Line, keeps_opening: bool) -> Result<Length> {
        let is_repeat_last = line.place_of("-repeat") > line.place_of("-games");
        let repeat = line.take_each("-repeat").pop();
        let repeat =
            repeat.map(|it| if it.words.is_empty() { Ok(2) } else { it.value() }).transpose()?;
        let [games, rounds] = ["-games", "-rounds"].map(|flag| line.take_value::<u32>(flag));
        let (games, rounds) = (games?, rounds?);
        let (games, rounds, each) = match self.runner {
            MatchRunner::Fastchess => {
                let games = repeat.filter(|_| is_repeat_last).or(games).unwrap_or(2);
                let rounds = rounds.unwrap_or(2);
                // It takes many games in a round for a slip.
                (games, rounds, if games > 2 { rounds } else { games })
            }
            MatchRunner::Cutechess => {
                let games = games.unwrap_or(1);
                (
                    games,
                    rounds.unwrap_or(1),
                    repeat.unwrap_or(1).max(if keeps_opening { games } else { 1 }),
                )
            }
        };
        if !(1..=2).contains(&each) {
            let cause = format!("`-games` and `-repeat` would play each opening {each} times");
            return Err(Diagnostic::new(cause, "give -games 2 -repeat, and the number of -rounds"));
        }
        Ok(Length { games: u64::from(games) * u64::from(rounds), is_paired: each == 2 })
    }

    fn add_pairings(&mut self, line: &mut Line, length: &Length) -> Result<()> {
        // A test with no rounds goes on to its verdict.
        if length.games == 0 && line.place_of("-sprt").is_none() {
            return Err(Diagnostic::new("`-rounds 0` would play 0 games", "use 1 or more"));
        }
        self.add("--games", Some(length.games).filter(|&games| games > 0));
        let kinds = [("roundrobin", false), ("round-robin", false), ("gauntlet", true)];
        if line.take_choice("-tournament", &kinds)? == Some(true) {
            let seeds = line.take_value("-seeds")?.unwrap_or(1).clamp(1, self.players - 1);
            self.add_switch("--gauntlet", self.players > 2 && seeds == 1);
            self.add("--challengers", (seeds > 1).then_some(seeds));
        }
        let is_reversed = line.take_switch("-reverse")?;
        if !line.take_switch("-noswap")? {
            self.add_switch("--unpaired", !length.is_paired);
            self.add_switch("--reverse", is_reversed);
        } else if self.players == 2 && !length.is_paired {
            self.add("--odds", Some(if is_reversed { "black" } else { "white" }));
        } else {
            let cause = "`-noswap` is supported only for two engines that play each opening once";
            return Err(Diagnostic::new(cause, "leave it out, or give -games 1"));
        }
        Ok(())
    }

    fn add_test(&mut self, line: &mut Line, length: &Length) -> Result<()> {
        let Some(mut test) = line.take("-sprt") else { return Ok(()) };
        if self.players > 2 || !length.is_paired {
            let cause = "`-sprt` is supported only for two engines that play each opening twice";
            return Err(Diagnostic::new(cause, "give two engines, and -games 2 -repeat"));
        }
        let bounds = Bounds::try_from([test.require("elo0")?, test.require("elo1")?]);
        let Bounds([low, high]) = bounds.map_err(|fault| fault.within("-sprt"))?;
        let usual = if self.runner == MatchRunner::Fastchess { "normalized" } else { "logistic" };
        let model = test.take_choice("model", &["normalized", "logistic"].map(|it| (it, it)))?;
        self.add("--sprt", Some(format!("{low},{high}")));
        self.add("--model", model.or(Some(usual)));
        for key in ["alpha", "beta"] {
            let rate: Option<ErrorRate> = test.take(key)?;
            self.add(&format!("--{key}"), rate.filter(|rate| !rate.is_usual()));
        }
        test.finish()
    }

    fn add_openings(&mut self, line: &mut Line, book: Option<Flag>, length: &Length) -> Result<()> {
        let variants = [("standard", false), ("fischerandom", true)];
        let is_chess960 = line.take_choice("-variant", &variants)? == Some(true);
        self.add_switch("--chess960", is_chess960);
        let seed = line.take_value::<u64>("-srand")?;
        if seed.is_some_and(|seed| i64::try_from(seed).is_err()) {
            return Err(Diagnostic::new(
                "`-srand` is too large to be stored",
                "use a seed below 2^63",
            ));
        }
        self.add("--seed", seed);
        let Some(mut book) = book else {
            let has_own_book = line
                .ours
                .iter()
                .any(|word| matches!(word.split('=').next(), Some("--book" | "--book-plies")));
            self.add("--book-plies", (!is_chess960 && !has_own_book).then_some(0));
            return Ok(());
        };
        self.book = Some(book.require("file")?);
        self.add("--book", self.book.clone());
        // The file's contents say which it is.
        book.take_choice("format", &[("epd", ()), ("pgn", ())])?;
        let is_shuffled =
            book.take_choice("order", &[("sequential", false), ("random", true)])? == Some(true);
        self.add("--book-order", (!is_shuffled).then_some("sequential"));
        if is_shuffled && seed.is_none() {
            self.notes
                .push("without -srand, the book is shuffled in the same way each time".into());
        }
        self.add("--book-plies", book.take::<i32>("plies")?.filter(|&plies| plies >= 0));
        self.add("--book-start", book.take::<u32>("start")?.filter(|&start| start != 1));
        // It keeps one opening for each round, though it deals one to each pair.
        let rounds = length.games / if length.is_paired { 2 } else { 1 };
        self.add(
            "--book-lines",
            (self.runner == MatchRunner::Fastchess && self.players > 2).then_some(rounds),
        );
        book.finish()
    }

    fn add_adjudication(&mut self, line: &mut Line) -> Result<()> {
        let (mut resign, mut draw) = (None, None);
        if let Some(mut rule) = line.take("-resign") {
            let (score, moves) = score_and_moves(&mut rule)?;
            resign = Some(format!("{score},{moves}"));
            self.add_switch("--resign-one-sided", rule.take("twosided")? != Some(true));
            rule.finish()?;
        }
        if let Some(mut rule) = line.take("-draw") {
            let (score, moves) = score_and_moves(&mut rule)?;
            let played: u16 = rule.take("movenumber")?.unwrap_or(0);
            let is_off = played == 0 && self.runner == MatchRunner::Cutechess;
            draw = (!is_off).then(|| format!("{score},{moves},{}", played.saturating_add(1)));
            rule.finish()?;
        }
        self.add("--resign", resign.or(Some("off".into())));
        self.add("--draw", draw.or(Some("off".into())));
        self.add("--max-moves", line.take_value::<u16>("-maxmoves")?.filter(|&moves| moves > 0));
        Ok(())
    }

    fn add_tablebases(&mut self, line: &mut Line) -> Result<()> {
        let Some(folders) = line.take_value::<String>("-tb")? else { return Ok(()) };
        let largest =
            TableFiles::find(&folders, Path::new("")).map_err(|it| it.within("-tb"))?.most_pieces();
        let pieces = line.take_value::<u8>("-tbpieces")?.filter(|&pieces| pieces > 0);
        if let Some(pieces) = pieces.filter(|&pieces| pieces > largest) {
            self.notes.push(format!(
                "-tbpieces is {pieces}, but the largest tables there have {largest}"
            ));
        }
        self.add("--syzygy", Some(folders));
        self.add("--syzygy-pieces", pieces.filter(|&pieces| pieces <= largest));
        let results = [("BOTH", None), ("WIN_LOSS", Some("wins")), ("DRAW", Some("draws"))];
        self.add("--syzygy-only", line.take_choice("-tbadjudicate", &results)?.flatten());
        self.add_switch("--syzygy-ignore-50", line.take_switch("-tbignore50")?);
        Ok(())
    }
}

fn score_and_moves(rule: &mut Flag) -> Result<(u16, NonZeroU16)> {
    Ok((rule.take("score")?.unwrap_or(0), rule.take("movecount")?.unwrap_or(NonZeroU16::MIN)))
}
