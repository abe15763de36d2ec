//! What outside engines do that makes their games mislead, short of forfeiting them.

use counterweight::input::Diagnostic;

use super::Entrant;
use crate::base::observer;
use crate::base::words::sentence;
use crate::games::record::Record;
use crate::games::scores::{Aspect, ScoreAudit};

pub(crate) struct Conduct<'a> {
    engines: Vec<&'a Entrant>,
    scores: ScoreAudit,
    warned_of: Vec<Diagnostic>,
}

impl<'a> Conduct<'a> {
    pub(crate) fn of(entrants: &'a [Entrant]) -> Self {
        let engines = entrants.iter().filter(|entrant| entrant.set().is_none()).collect();
        Self { engines, scores: ScoreAudit::default(), warned_of: Vec::new() }
    }

    pub(crate) fn observe(&mut self, record: &Record) {
        if !self.engines.is_empty() {
            self.scores.sample_game(record);
        }
    }

    /// Of whatever is new.
    pub(crate) fn warn(&mut self) {
        for warning in self.findings() {
            if !self.warned_of.contains(&warning) {
                observer::warn(&warning);
                self.warned_of.push(warning);
            }
        }
    }

    pub(crate) fn notes(&self) -> impl Iterator<Item = String> {
        self.findings().into_iter().map(|it| sentence(it.cause()))
    }

    fn findings(&self) -> Vec<Diagnostic> {
        let careless = self.engines.iter().filter(|it| it.ignores_limit()).map(|entrant| {
            let cause =
                format!("the engine {} ignores its limit of {}", entrant.name, entrant.limit);
            Diagnostic::new(cause, "its results mean little; give it only a clock, with --tc")
        });
        let is_engine = |name: &str| self.engines.iter().any(|it| it.name == name);
        let mismatches = self.scores.mismatches_of(is_engine).into_iter().map(|mismatch| {
            let cure = match mismatch.aspect {
                Aspect::View(_) => {
                    "if it reports them for White, add ,scores=white to that player, or give \
                     --scores-for white to a fit of these games"
                }
                _ => "they mislead adjudication and fits: give --resign off --draw off, and fit with --label result",
            };
            Diagnostic::new(mismatch.cause("in these games"), cure)
        });
        careless.chain(mismatches).collect()
    }
}
