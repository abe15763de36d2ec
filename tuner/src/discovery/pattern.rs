//! A subject with up to two qualifiers: which of them are sound, and how each is said.

use arrayvec::ArrayVec;

use super::Idea;
use super::vocabulary::{Kind, MATERIAL, MEASURES, QUALIFIERS, SCALES, SUBJECTS, Subject, Words};
use crate::base::words;

/// Terms of more parts gain no more, and cannot be read.
const MOST_QUALIFIERS: usize = 2;
/// A term keeps this share of its gain for each qualifier, so a qualifier must add more than that.
pub(super) const PART_DISCOUNT: f64 = 0.88;
/// With room for a number that tells it from a name that is taken.
const LONGEST_NAME: usize = 44;

/// A qualifier, by its index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Literal {
    pub(super) qualifier: usize,
    pub(super) is_negated: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Pattern {
    pub(super) subject: usize,
    /// In order.
    pub(super) literals: ArrayVec<Literal, MOST_QUALIFIERS>,
}

impl Literal {
    fn words(self) -> Words {
        QUALIFIERS[self.qualifier].words
    }

    fn pick(self, plain: &'static str, negated: &'static str) -> &'static str {
        if self.is_negated { negated } else { plain }
    }

    /// Whether it makes sense of `subject`, and is not another way to say a different pattern.
    fn suits(self, subject: &Subject) -> bool {
        let expression = QUALIFIERS[self.qualifier].expression;
        let has_opposite =
            ["own.half", "enemy.half", "kingside", "queenside"].contains(&expression);
        match (self.words(), subject.kind) {
            _ if expression == subject.squares || has_opposite && self.is_negated => false,
            (_, kind) if expression == "empty" => matches!(kind, Kind::Attacked(_)),
            // An attack on us is stated as the enemy's threat.
            (Words::TheirAttack(..), Kind::Ours) => self.is_negated,
            _ => true,
        }
    }
}

impl Pattern {
    pub(super) fn subjects() -> impl Iterator<Item = Self> {
        (0..SUBJECTS.len()).map(|subject| Self { subject, literals: ArrayVec::new() })
    }

    fn subject(&self) -> &'static Subject {
        &SUBJECTS[self.subject]
    }

    pub(super) fn parts(&self) -> usize {
        1 + self.literals.len()
    }

    /// Its negations, and one more if it is about squares and not pieces. Of two patterns that count the
    /// same, the one with less reads better.
    pub(super) fn awkwardness(&self) -> usize {
        let negations = self.literals.iter().filter(|it| it.is_negated).count();
        negations + usize::from(matches!(self.subject().kind, Kind::Attacked(_)))
    }

    /// Whether it is stated from its owner's side: enemy pieces count only as our targets.
    pub(super) fn is_ours(&self) -> bool {
        let is_our_attack =
            |it: &Literal| matches!(it.words(), Words::OurAttack(..)) && !it.is_negated;
        self.subject().kind != Kind::Theirs || self.literals.iter().any(is_our_attack)
    }

    /// Those with one part more.
    pub(super) fn children(&self) -> impl Iterator<Item = Self> {
        let is_new = |&qualifier: &usize| self.literals.iter().all(|it| it.qualifier != qualifier);
        let qualifiers = (0..QUALIFIERS.len()).filter(is_new);
        let literals = qualifiers.flat_map(|qualifier| {
            [false, true].map(|is_negated| Literal { qualifier, is_negated })
        });
        let child = |literal| {
            let mut child = self.clone();
            child.literals.try_push(literal).ok()?;
            child.literals.sort();
            Some(child)
        };
        literals.filter(|it| it.suits(self.subject())).filter_map(child).filter(Self::is_ours)
    }

    /// Those with one part less.
    pub(super) fn parents(&self) -> impl Iterator<Item = Self> {
        let parent = |at: usize| {
            let mut parent = self.clone();
            parent.literals.remove(at);
            parent
        };
        (0..self.literals.len()).map(parent).filter(Self::is_ours)
    }

    /// Those in which one negated qualifier stands plain. Beside its parent, each says the same as this.
    pub(super) fn without_a_negation(&self) -> impl Iterator<Item = Self> {
        let plain = |at: usize| {
            let mut other = self.clone();
            let was_negated = std::mem::take(&mut other.literals[at].is_negated);
            (was_negated && other.literals[at].suits(self.subject())).then_some(other)
        };
        (0..self.literals.len()).filter_map(plain)
    }

    pub(super) fn idea(&self) -> Idea {
        let (mut squares, mut conditions) = (self.subject().squares.to_owned(), Vec::new());
        for &literal in &self.literals {
            let expression = QUALIFIERS[literal.qualifier].expression;
            match literal.words() {
                Words::Condition(..) => {
                    conditions.push(format!("{}{expression}", literal.pick("", "not ")))
                }
                _ => squares += &format!(" & {}{expression}", literal.pick("", "~")),
            }
        }
        let when = conditions.join(" and ");
        let keys = [("squares", if self.is_once() { "" } else { &squares }), ("when", &when)];
        let keys = keys.into_iter().filter(|it| !it.1.is_empty());
        Idea::custom(&self.name(), self.sentence(), &keys.collect::<Vec<_>>())
    }

    /// Whether it is nothing but conditions, for which the one king stands in.
    fn is_once(&self) -> bool {
        let is_condition = |it: &Literal| matches!(it.words(), Words::Condition(..));
        self.subject().slug == "king" && self.parts() > 1 && self.literals.iter().all(is_condition)
    }

    /// A side defends what is its own, and attacks the rest.
    fn verb(&self, literal: Literal) -> &'static str {
        let is_by_us = matches!(literal.words(), Words::OurAttack(..));
        if is_by_us == (self.subject().kind == Kind::Theirs) { "attack" } else { "defend" }
    }

    fn name(&self) -> String {
        let slug = |&it: &Literal| {
            format!(
                "{}{}",
                it.pick("", "not_"),
                QUALIFIERS[it.qualifier].slug.replace('#', self.verb(it))
            )
        };
        let subject = (!self.is_once()).then(|| self.subject().slug.to_owned());
        let mut name =
            subject.into_iter().chain(self.literals.iter().map(slug)).collect::<Vec<_>>().join("_");
        while name.len() > LONGEST_NAME {
            name.truncate(name.rfind('_').unwrap_or(LONGEST_NAME));
        }
        name
    }

    fn sentence(&self) -> String {
        let (mut places, mut clauses, mut conditions) = (Vec::new(), Vec::new(), Vec::new());
        if let Kind::Attacked(attack) = self.subject().kind {
            clauses.push(attack.to_owned());
        }
        for &literal in &self.literals {
            match literal.words() {
                Words::Place(place) if literal.is_negated => {
                    clauses.push(format!("is not {place}"))
                }
                Words::Place(place) => places.push(place),
                Words::Clause(plain, negated) => {
                    clauses.push(literal.pick(plain, negated).to_owned())
                }
                Words::OurAttack(plain, negated) | Words::TheirAttack(plain, negated) => {
                    clauses.push(literal.pick(plain, negated).replace('#', self.verb(literal)));
                }
                Words::Condition(plain, negated) => conditions.push(literal.pick(plain, negated)),
            }
        }
        // Before a clause, a place's own noun would seem to be what the clause is about.
        if !clauses.is_empty() {
            clauses.extend(places.drain(..).map(|place| format!("is {place}")));
        }
        let mut sentence = if self.is_once() { "once" } else { self.subject().noun }.to_owned();
        for (lead, phrases) in [
            (" ", places.join(" and ")),
            (" that ", clauses.join(" and that ")),
            (", when ", conditions.join(" and ")),
        ] {
            if !phrases.is_empty() {
                sentence += &format!("{lead}{phrases}");
            }
        }
        // A set has its material, so this can only add a difference between the phases.
        let is_material = self.parts() == 1 && MATERIAL.contains(&self.subject().slug);
        words::capitalised(&sentence) + if is_material { ", by phase" } else { "" }
    }
}

/// The terms of the language that are no patterns, and are few enough to be always in hand.
pub(super) fn standing() -> impl Iterator<Item = Idea> {
    let scale = |&[when, slug, words]: &[&str; 3]| {
        let sentence = format!("The percent by which our lead grows, when {words}");
        Idea::custom(&format!("lead_{slug}"), sentence, &[("when", when), ("group", "scale")])
    };
    measured().chain(SCALES.iter().map(scale))
}

/// Each subject times each measure that suits it.
fn measured() -> impl Iterator<Item = Idea> {
    let pairs =
        MEASURES.iter().flat_map(|measure| SUBJECTS.iter().map(move |subject| (subject, measure)));
    pairs.filter(|(subject, measure)| measure.subjects.contains(&subject.slug)).map(
        |(subject, measure)| {
            let value = measure.value.replace('#', subject.slug);
            let key = if value.contains("here") { "each" } else { "squares" };
            let sentence =
                words::capitalised(&format!("{}, times {}", subject.noun, measure.words));
            Idea::custom(
                &format!("{}_{}", subject.slug, measure.slug),
                sentence,
                &[(key, subject.squares), ("value", &value)],
            )
        },
    )
}
