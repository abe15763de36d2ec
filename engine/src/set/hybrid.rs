//! Sets that take some parts from one set, and the rest from another.

use super::{Custom, Set, SharedNative};
use crate::catalogue::Term;
use crate::catalogue::custom::{self, MOST_TERMS, Rule};

const PHASE: &str = "stage";
const MATING_ROUTINE: &str = "mating_routine";
const ALL_CUSTOMS: &str = "custom";
/// In centipawns. A change of unit leaves less than this.
const ROUNDING: f64 = 1e-6;

impl Set {
    /// The parts in which this set and `other` differ: terms by their names, settings as
    /// `search.NAME`, `stage` and `mating_routine`. If their own terms cannot stand in one set, as
    /// when `[define]` gives a name two meanings, all those terms are one part, `custom`.
    pub fn differences(&self, other: &Self) -> Vec<String> {
        let mut parts: Vec<String> = Term::all().map(|term| term.name().to_owned()).collect();
        parts.retain(|name| !self.has_same_worth(other, name));
        if self.can_mix_customs(other) {
            let added = other.customs.iter().filter(|it| self.custom(&it.key).is_none());
            let customs = self.customs.iter().chain(added);
            parts.extend(customs.filter(|it| !self.agrees_on(other, it)).map(Custom::name));
        } else {
            parts.push(ALL_CUSTOMS.into());
        }
        parts.extend((self.phase != other.phase).then(|| PHASE.into()));
        parts.extend(
            (self.has_mating_routine != other.has_mating_routine).then(|| MATING_ROUTINE.into()),
        );
        let (mut ours, mut theirs) = (self.search.clone(), other.search.clone());
        let settings = ours.fields().into_iter().zip(theirs.fields());
        let settings = settings.filter(|(ours, theirs)| ours.field != theirs.field);
        parts.into_iter().chain(settings.map(|(it, _)| format!("search.{}", it.name))).collect()
    }

    /// This set, but with these of its [`differences`](Self::differences) as `other` has them.
    #[must_use]
    pub fn with_parts_of(&self, other: &Self, parts: &[&str]) -> Self {
        let (mut set, mut donor) = (self.clone(), other.clone());
        donor.change_unit(self.points_per_pawn).expect("a set's unit is valid");
        for (index, _) in Term::all().enumerate().filter(|it| parts.contains(&it.1.name())) {
            set.choices[index] = donor.choices[index].take();
        }
        for (mut ours, theirs) in set.search.fields().into_iter().zip(donor.search.fields()) {
            if parts.iter().any(|part| part.strip_prefix("search.") == Some(ours.name)) {
                ours.field.copy_from(&theirs.field);
            }
        }
        if parts.contains(&PHASE) {
            set.phase = donor.phase;
        }
        if parts.contains(&MATING_ROUTINE) {
            set.has_mating_routine = donor.has_mating_routine;
        }
        if parts.contains(&ALL_CUSTOMS) {
            (set.customs, set.definitions) = (donor.customs, donor.definitions);
        } else if parts.iter().any(|part| part.starts_with("custom.")) {
            set.take_customs(donor, parts);
        }
        if !set.rules().eq(self.rules()) || set.phase != self.phase || parts.contains(&ALL_CUSTOMS)
        {
            let rules: Vec<&Rule> = set.rules().collect();
            if let Ok(program) = custom::compile(&set.definitions, &rules, set.phase) {
                (set.program, set.native) = (program, SharedNative::default());
            } else {
                // Only parts that `differences` does not list can lead here.
                (set.customs, set.definitions) = (self.customs.clone(), self.definitions.clone());
            }
        }
        set
    }

    /// Keeps their order, so that new weights alone need no new program.
    fn take_customs(&mut self, donor: Self, parts: &[&str]) {
        let is_taken = |custom: &Custom| parts.contains(&&custom.name()[..]);
        self.customs.retain(|it| !is_taken(it) || donor.custom(&it.key).is_some());
        for custom in donor.customs.into_iter().filter(is_taken) {
            match self.customs.iter_mut().find(|it| it.key == custom.key) {
                Some(own) => *own = custom,
                None => self.customs.push(custom),
            }
        }
        self.definitions.extend(donor.definitions);
    }

    /// Whether all the terms of both sets would make a program, and count there as they do at home.
    fn can_mix_customs(&self, other: &Self) -> bool {
        let mut definitions = self.definitions.clone();
        definitions.extend(other.definitions.clone());
        let added = other.rules().filter(|&rule| self.rules().all(|own| own != rule));
        let rules: Vec<&Rule> = self.rules().chain(added).collect();
        let keeps_meaning = |set: &Self| {
            custom::compile(&definitions, &set.rules().collect::<Vec<_>>(), set.phase)
                .is_ok_and(|program| program == set.program)
                && custom::compile(&definitions, &rules, set.phase).is_ok()
        };
        rules.len() <= MOST_TERMS && keeps_meaning(self) && keeps_meaning(other)
    }

    fn agrees_on(&self, other: &Self, custom: &Custom) -> bool {
        let [ours, theirs] = [self, other].map(|set| set.custom(&custom.key).map(|it| &it.rule));
        ours == theirs && self.has_same_worth(other, &custom.name())
    }

    fn has_same_worth(&self, other: &Self, term: &str) -> bool {
        let [ours, theirs] = [self, other].map(|set| set.centipawns(term));
        let worths = ours.iter().flat_map(|it| it.1).zip(theirs.iter().flat_map(|it| it.1));
        ours.len() == theirs.len() && worths.into_iter().all(|(a, b)| (a - b).abs() < ROUNDING)
    }

    fn custom(&self, key: &str) -> Option<&Custom> {
        self.customs.iter().find(|custom| custom.key == key)
    }

    fn rules(&self) -> impl Iterator<Item = &Rule> {
        self.customs.iter().map(|custom| &custom.rule)
    }
}

impl Custom {
    fn name(&self) -> String {
        format!("custom.{}", self.key)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bench;
    use crate::eval::Evaluator;
    use crate::input::Source;

    fn set(text: &str) -> Set {
        Set::parse(&Source::new("", text), &|_| unreachable!()).unwrap()
    }

    fn scores(set: &Set) -> Vec<i16> {
        let mut evaluator = Evaluator::new(set);
        bench::positions().map(|position| evaluator.evaluate(&position).raw()).collect()
    }

    fn with_term(definition: &str, rest: &str) -> Set {
        set(&format!(
            "extends = 'rogers'\ndefine.zone = '{definition}'\n\
             custom.mine = {{ squares = 'own.pieces & zone', weight = 9 }}\n{rest}"
        ))
    }

    #[test]
    fn taking_every_difference_makes_the_other_set() {
        let mut sets: Vec<Set> =
            Set::built_in_names().map(|it| Set::built_in(it).unwrap()).collect();
        sets.extend([with_term("edge", ""), with_term("light", "")]);
        for (ours, theirs) in sets.iter().flat_map(|a| sets.iter().map(move |b| (a, b))) {
            let parts = ours.differences(theirs);
            let hybrid =
                ours.with_parts_of(theirs, &parts.iter().map(String::as_str).collect::<Vec<_>>());
            assert_eq!(hybrid.differences(theirs), [""; 0]);
            assert_eq!(scores(&hybrid), scores(theirs));
        }
    }

    #[test]
    fn each_part_is_taken_by_itself() {
        let ours = with_term("edge", "");
        let added = "custom.more = { squares = 'own.pawns & dark', weight = 5 }";
        let theirs = with_term("edge", &format!("{added}\nrook.moves = 9\nsearch.null_move = 0"));
        assert_eq!(ours.differences(&theirs), ["rook.moves", "custom.more", "search.null_move"]);
        let hybrid = ours.with_parts_of(&theirs, &["custom.more"]);
        assert_eq!(hybrid.differences(&theirs), ["rook.moves", "search.null_move"]);
        assert_eq!(scores(&hybrid), scores(&with_term("edge", added)));
        assert_eq!(ours.differences(&with_term("light", "")), ["custom"]);
    }
}
