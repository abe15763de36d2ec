//! Holding back the games that an engine's faults have ended, until it is clear that the run goes on.
//!
//! Faults in game after game are more likely those of the setting, such as too short a timeout. The
//! run then stops without saving them, so that they are played again once that is cured.

use std::collections::BTreeMap;

use counterweight::input::Diagnostic;

use crate::arena::Entrant;
use crate::games::record::Record;

const MOST_FAULTS_IN_A_ROW: usize = 6;

/// Each player's latest games, if its faults have ended them all.
#[derive(Default)]
pub(super) struct Probation(BTreeMap<String, Vec<Record>>);

impl Probation {
    /// Takes in a game, and returns those that can now be saved.
    pub(super) fn pass(&mut self, record: Record) -> Vec<Record> {
        if let Some(culprit) = record.culprit().map(String::from) {
            self.0.entry(culprit).or_default().push(record);
            return Vec::new();
        }
        let mut cleared = Vec::new();
        for player in [&record.white, &record.black] {
            if self.0.get(player).is_some_and(|held| held.len() < MOST_FAULTS_IN_A_ROW) {
                cleared.extend(self.0.remove(player).into_iter().flatten());
            }
        }
        cleared.push(record);
        cleared
    }

    /// Why the run must stop, if it must.
    pub(super) fn failure(&self, entrants: &[Entrant]) -> Option<Diagnostic> {
        let (name, held) = self.0.iter().find(|it| it.1.len() >= MOST_FAULTS_IN_A_ROW)?;
        let details = entrants.iter().find(|it| it.name == *name).and_then(Entrant::last_fault);
        let reason = [held.last()?.termination.clone()].into_iter().chain(details);
        Some(Diagnostic::new(
            format!(
                "stopped, because {name} fails game after game ({})",
                reason.collect::<Vec<_>>().join("; ")
            ),
            "--engine-log FILE shows what it says; if it is only slow, raise --timeout. The same \
             command then plays those games again",
        ))
    }

    /// When there are no more games to come.
    pub(super) fn release(self) -> impl Iterator<Item = Record> {
        self.0.into_values().flatten()
    }
}
