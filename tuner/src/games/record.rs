//! A finished game, as the log keeps it.

use counterweight::Score;
use counterweight::chess::{Color, Game, Move, Variant};
use counterweight::input::Result;
use jiff::Timestamp;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Outcome {
    WhiteWins,
    Draw,
    BlackWins,
    #[default]
    Unknown,
}

impl Outcome {
    pub(crate) fn won_by(winner: Option<Color>) -> Self {
        match winner {
            Some(Color::White) => Self::WhiteWins,
            Some(Color::Black) => Self::BlackWins,
            None => Self::Draw,
        }
    }

    pub(crate) fn parse(text: &str) -> Option<Self> {
        match text {
            "1-0" => Some(Self::WhiteWins),
            "1/2-1/2" | "1/2" | "½-½" => Some(Self::Draw),
            "0-1" => Some(Self::BlackWins),
            "*" => Some(Self::Unknown),
            _ => None,
        }
    }

    pub(crate) fn text(self) -> &'static str {
        ["1-0", "1/2-1/2", "0-1", "*"][self as usize]
    }

    /// White's half points: 2, 1 or 0.
    pub(crate) fn half_points(self) -> Option<usize> {
        [Some(2), Some(1), Some(0), None][self as usize]
    }
}

/// The longest game that is read. The rules allow none over 17,697 plies.
pub(crate) const MOST_PLIES: usize = 20_000;
/// A null move, as UCI writes it.
const PASS: &str = "0000";
/// The termination of a game that the players' scores decided.
pub(crate) const ADJUDICATION: &str = "adjudication";
/// Those of the other adjudications.
pub(crate) const TABLEBASE: &str = "tablebase";
pub(crate) const MOVE_CAP: &str = "move cap";
/// How the termination begins for a game lost by a fault and not by play.
pub(crate) const FORFEIT: &str = "forfeit: ";
/// What follows that if a flag fell, and if an engine was given up on.
pub(crate) const TIME: &str = "time";
pub(crate) const NO_ANSWER: &str = "no answer";

/// What went into a move, as far as that is known. Nothing went into one of the opening.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Effort {
    pub(crate) depth: Option<i16>,
    pub(crate) seldepth: Option<i16>,
    pub(crate) nodes: Option<i64>,
    pub(crate) milliseconds: Option<i32>,
}

/// How much of each logged game to read. The efforts of its moves are slow to read.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Detail {
    #[default]
    Full,
    /// As [`Record::timeless`] leaves it, which is enough to rate or to fit.
    Timeless,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Record {
    pub(crate) game: u32,
    /// Shared by the two games of one opening and pairing.
    pub(crate) pair: u32,
    pub(crate) white: String,
    pub(crate) black: String,
    pub(crate) start_fen: String,
    pub(crate) variant: Variant,
    /// UCI, separated by spaces.
    pub(crate) moves: String,
    /// The mover's score for each move, for White, as `Score::raw`.
    pub(crate) scores: Vec<Option<i16>>,
    /// For each move, or for none.
    pub(crate) efforts: Vec<Effort>,
    pub(crate) started: Option<Timestamp>,
    /// White's and Black's.
    pub(crate) time_controls: [Option<String>; 2],
    pub(crate) result: Outcome,
    pub(crate) termination: String,
    /// What else is known of it, under PGN's names.
    pub(crate) tags: Vec<(String, String)>,
}

impl Record {
    /// A record of just the moves of `game`.
    pub(crate) fn of(game: &Game, variant: Variant) -> Self {
        let mut moves = String::with_capacity(game.moves().len() * 5);
        for (position, mv) in game.plies() {
            if mv == Game::PASS {
                moves += PASS;
            } else {
                let Move { from, to, promotion } = position.uci(mv, variant);
                moves.extend([
                    char::from(from.file()),
                    from.rank().into(),
                    to.file().into(),
                    to.rank().into(),
                ]);
                moves.extend(promotion.map(char::from));
            }
            moves.push(' ');
        }
        moves.pop();
        Self { start_fen: game.start().to_string(), variant, moves, ..Self::default() }
    }

    pub(crate) fn replay(&self) -> Result<Game> {
        let replay = || -> Result<Game> {
            let mut game = Game::new(self.start_fen.parse()?);
            for text in self.moves.split_ascii_whitespace() {
                if text != PASS || !game.pass() {
                    game.play(game.position().parse_uci(text)?);
                }
            }
            Ok(game)
        };
        replay().map_err(|fault| fault.within(format!("game {}", self.game)))
    }

    /// In any letter case. A tag that names a field, such as `White`, gives that field.
    pub(crate) fn tag(&self, name: &str) -> Option<&str> {
        self.all_tags().find(|tag| tag.0.eq_ignore_ascii_case(name)).map(|tag| tag.1)
    }

    pub(crate) fn tag_names(&self) -> impl Iterator<Item = &str> {
        self.all_tags().map(|tag| tag.0)
    }

    fn all_tags(&self) -> impl Iterator<Item = (&str, &str)> {
        let fields = [
            ("White", &self.white[..]),
            ("Black", &self.black),
            ("Result", self.result.text()),
            ("Termination", &self.termination),
        ];
        fields.into_iter().chain(self.tags.iter().map(|(name, value)| (&name[..], &value[..])))
    }

    /// The score of the move at `ply`, for White.
    pub(crate) fn score(&self, ply: usize) -> Option<Score> {
        self.scores.get(ply).copied().flatten().map(Score::from_raw)
    }

    pub(crate) fn plies(&self) -> usize {
        self.moves.bytes().filter(|&byte| byte == b' ').count()
            + usize::from(!self.moves.is_empty())
    }

    /// Feeds in what happened in the game. Names and timing are no part of that.
    pub(crate) fn add_to_digest(&self, digest: &mut blake3::Hasher) {
        let Self { game, start_fen, moves, result, termination, .. } = self;
        let mut bytes = format!("{game}\n{start_fen}\n{moves}\n{}\n{termination}\n", result.text())
            .into_bytes();
        bytes.extend(self.scores.iter().flat_map(|score| score.unwrap_or(i16::MIN).to_le_bytes()));
        digest.update(&bytes);
    }

    /// Without what may differ when it is played again, or was not kept by release 1.
    pub(crate) fn timeless(&self) -> Self {
        Self { efforts: Vec::new(), started: None, time_controls: [None, None], ..self.clone() }
    }

    pub(crate) fn is_forfeit(&self) -> bool {
        self.forfeit().is_some()
    }

    pub(crate) fn forfeit(&self) -> Option<&str> {
        self.termination.strip_prefix(FORFEIT)
    }

    /// The player whose fault lost the game. A loss on time is part of play.
    pub(crate) fn culprit(&self) -> Option<&str> {
        let loser = match self.result {
            Outcome::WhiteWins => &self.black,
            Outcome::BlackWins => &self.white,
            Outcome::Draw | Outcome::Unknown => return None,
        };
        self.forfeit().is_some_and(|reason| reason != TIME).then_some(loser)
    }

    /// Equal for games with the same start and moves, whoever played them.
    pub(crate) fn fingerprint(&self) -> u64 {
        crate::base::hash::short(&[self.start_fen.as_bytes(), b"\n", self.moves.as_bytes()])
    }
}
