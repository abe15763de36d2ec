use std::collections::BTreeSet;

use counterweight::Set;
use counterweight::eval::Term;

use super::Idea;
use super::pattern::{self, Pattern};

fn pairs() -> Vec<Pattern> {
    Pattern::subjects().flat_map(|it| it.children().collect::<Vec<_>>()).collect()
}

#[test]
fn every_idea_is_a_valid_term_with_a_sentence_of_its_own() {
    let triples: Vec<Pattern> = pairs().iter().step_by(97).flat_map(Pattern::children).collect();
    let patterns: BTreeSet<Pattern> = pairs().into_iter().chain(triples).collect();
    let ideas = patterns.iter().map(Pattern::idea).chain(pattern::standing());
    let mut sentences = BTreeSet::new();
    for idea in ideas.chain(Term::all().map(|term| Idea::of_catalogue(&term))) {
        let mut set = Set::default();
        idea.add_to(&mut set).unwrap_or_else(|fault| panic!("{idea:?}: {fault}"));
        assert_eq!(set.terms()[0].description(), idea.description);
        assert!(!idea.description.contains('#'), "{idea:?}");
        assert!(!idea.is_custom() || sentences.insert(idea.description.clone()), "{idea:?}");
    }
}

#[test]
fn a_threat_is_stated_from_the_attackers_side() {
    let ideas: Vec<Idea> = pairs().iter().flat_map(Pattern::children).map(|it| it.idea()).collect();
    let said = |squares: &str| {
        let definition = format!("squares = \"{squares}\"");
        ideas.iter().find(|it| it.definition == definition).map(|it| &it.description[..])
    };
    assert_eq!(
        said("enemy.pieces & own.attacks & ~enemy.pawn_attacks"),
        Some("Each enemy piece that we attack and that no enemy pawn defends")
    );
    assert_eq!(said("own.pieces & ~own.pawn_attacks & enemy.attacks"), None);
}
