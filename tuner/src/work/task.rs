//! The settings of a step of any kind.

use std::any::Any;
use std::fmt::Debug;

use counterweight::Edition;
use counterweight::input::Result;
use serde::{Serialize, Serializer};

use super::{Findings, Job, Kind, Rehearsal, Traits, Uses};
use crate::arena::PlayerSpec;
use crate::base::fault::Fault;
use crate::math::stats::Sprt;

#[derive(Debug)]
pub(crate) struct Task(Box<dyn AnyKind>);

/// What is left of a [`Kind`] once its type is forgotten.
trait AnyKind: Any + Debug + erased_serde::Serialize {
    fn traits(&self) -> Traits;
    fn duplicate(&self) -> Task;
    fn complete(&mut self, edition: Edition);
    fn uses(&mut self) -> Uses<'_>;
    fn makes_set(&self) -> bool;
    fn sprt(&self) -> Option<Sprt>;
    fn continue_from(&mut self, stored: &dyn Any);
    fn predecessor(&self) -> Option<Task>;
    fn rehearse(&self, rehearsal: &mut Rehearsal<'_>) -> Result<(), Fault>;
    fn perform(&self, job: &mut Job<'_>) -> Result<Box<dyn Findings>>;
}

impl<K: Kind> AnyKind for K {
    fn traits(&self) -> Traits {
        K::TRAITS
    }

    fn duplicate(&self) -> Task {
        Task::new(self.clone())
    }

    fn complete(&mut self, edition: Edition) {
        Kind::complete(self, edition);
    }

    fn uses(&mut self) -> Uses<'_> {
        Kind::uses(self)
    }

    fn makes_set(&self) -> bool {
        K::TRAITS.makes_set && Kind::makes_set(self)
    }

    fn sprt(&self) -> Option<Sprt> {
        Kind::sprt(self)
    }

    fn continue_from(&mut self, stored: &dyn Any) {
        stored.downcast_ref().inspect(|stored| Kind::continue_from(self, stored));
    }

    fn predecessor(&self) -> Option<Task> {
        Kind::predecessor(self).map(Task::new)
    }

    fn rehearse(&self, rehearsal: &mut Rehearsal<'_>) -> Result<(), Fault> {
        Kind::rehearse(self, rehearsal)
    }

    fn perform(&self, job: &mut Job<'_>) -> Result<Box<dyn Findings>> {
        Ok(Box::new(Kind::perform(self, job)?))
    }
}

impl Task {
    pub(crate) fn new(settings: impl Kind) -> Self {
        Self(Box::new(settings))
    }

    pub(crate) fn traits(&self) -> Traits {
        self.0.traits()
    }

    pub(crate) fn complete(&mut self, edition: Edition) {
        self.0.complete(edition);
        // A step with no players of its own hands these on to its parts.
        if let Uses { mut players, games: Some(games), .. } = self.uses()
            && !players.is_empty()
        {
            for shared in games.for_all.drain(..).rev() {
                players.iter_mut().for_each(|player| player.inherit(&shared));
            }
        }
    }

    pub(crate) fn sprt(&self) -> Option<Sprt> {
        self.0.sprt()
    }

    pub(crate) fn uses(&mut self) -> Uses<'_> {
        self.0.uses()
    }

    pub(crate) fn continue_from(&mut self, stored: &Self) {
        self.0.continue_from(&*stored.0);
    }

    /// This task, and then each that it goes on from, back to the first.
    pub(crate) fn history(&self) -> impl Iterator<Item = Self> + use<> {
        std::iter::successors(Some(self.clone()), |task| task.0.predecessor())
    }

    pub(crate) fn rehearse(&self, rehearsal: &mut Rehearsal<'_>) -> Result<(), Fault> {
        self.0.rehearse(rehearsal)
    }

    pub(crate) fn perform(&self, job: &mut Job<'_>) -> Result<Box<dyn Findings>> {
        self.0.perform(job)
    }

    pub(crate) fn players(&self) -> Vec<PlayerSpec> {
        self.clone().uses().players.into_iter().map(|player| player.clone()).collect()
    }

    /// The names or paths of the sets that it uses.
    pub(crate) fn sets(&self) -> Vec<String> {
        let start = self.clone().uses().set.map(String::from);
        let base = self.clone().uses().base.and_then(Option::take);
        let players = self.players().into_iter().filter(|player| player.command().is_none());
        start.into_iter().chain(base).chain(players.map(|player| player.set)).collect()
    }

    /// Whether later steps can name it as a set.
    pub(crate) fn makes_set(&self) -> bool {
        self.0.makes_set() && !self.sets().is_empty()
    }

    /// Whether any of its games are played under a clock.
    pub(crate) fn is_clocked(&self) -> bool {
        let mut task = self.clone();
        let Uses { players, games, .. } = task.uses();
        games.is_some_and(|games| {
            players.is_empty() && games.tc.is_some()
                || players.iter().any(|player| games.limit_of(player).tc.is_some())
        })
    }
}

impl Clone for Task {
    fn clone(&self) -> Self {
        self.0.duplicate()
    }
}

/// As its `kind`, and then its keys.
impl Serialize for Task {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Tagged<'a> {
            kind: &'static str,
            #[serde(flatten)]
            settings: &'a dyn erased_serde::Serialize,
        }
        Tagged { kind: self.traits().name, settings: &*self.0 }.serialize(to)
    }
}
