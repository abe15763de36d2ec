//! A step that asks what each of a set's terms is worth: to a fit, and in games.

use counterweight::Set;
use counterweight::input::{Diagnostic, Result};

use super::Means;
use super::parts::{Parts, Rehearsal};
use crate::experiment::{Ablating, AtKey, Fault, Fitting, FittingStudy, Games, PlayerSpec, Task};
use crate::pattern::matching;
use crate::store::part_name;
use crate::summary::{Ablated, Ablation, Findings, Played};
use crate::ui;

const WHOLE: &str = "whole";
const WITHOUT: &str = "without";
const SELFPLAY: &str = "selfplay";
const SELFPLAY_NODES: u64 = 300;

type Settings = FittingStudy<Ablating>;

/// Refuses settings that make no sense for it, and returns what to check like any other step.
pub(super) fn rehearsal(study: &Settings, set: Option<&Set>) -> Result<Rehearsal, Fault> {
    let set = study.one_set(set)?;
    let candidates = candidates(&study.own, set)?;
    let tasks = [
        (1, selfplay(study)),
        (1, fit(study, set, &candidates)),
        (candidates.len() as u32, duel(study)),
    ];
    let tasks: Vec<_> =
        tasks.into_iter().filter_map(|(times, task)| Some((times, task?))).collect();
    if tasks.is_empty() {
        return Err(Fault::new(
            "games",
            "this would measure nothing",
            "give --data, --selfplay-games or --games",
        ));
    }
    Ok(Rehearsal { tasks, set_names: &[WHOLE, WITHOUT] })
}

pub(super) fn ablate(study: &Settings, parts: &mut Parts<'_>, means: &Means) -> Result<Ablation> {
    let reference = study.fitting.set.as_deref().unwrap_or_default();
    let set = &parts.whole.sets[reference];
    let mut ablations = candidates(&study.own, set)?;
    let (mut holdout_loss, mut notes) = (None, Vec::new());
    parts.provide(WHOLE, set.clone());
    selfplay(study).map(|task| parts.perform(SELFPLAY, task)).transpose()?;
    if let Some(task) = fit(study, set, &ablations)
        && let Findings::Fit(fitted) = parts.perform("fit", task)?.findings
    {
        for ablated in &mut ablations {
            let found =
                fitted.fit.omissions.iter().find(|it| it.name == as_pattern(&ablated.terms));
            (ablated.loss_change, ablated.loss_stderr) =
                found.map(|it| (it.loss_change, it.stderr)).unzip();
        }
        (holdout_loss, notes) = (fitted.fit.holdout_after, fitted.notes);
        if ablations.iter().any(|it| it.loss_change.is_none()) {
            notes.push(
                "A fit cannot do without the pawn or a fixed weight, so those have no loss.".into(),
            );
        }
    }
    for (number, ablated) in (1..).zip(&mut ablations) {
        let Some(task) = duel(study) else { break };
        let mut without = set.clone();
        ablated.terms.iter().try_for_each(|term| without.set_option(term, "off"))?;
        parts.provide(WITHOUT, without);
        ablated.played = Played::of(parts.perform(&part_name(number, &ablated.name), task)?);
        means
            .announce
            .inspect(|announce| announce(&ui::describe_played(&ablated.name, &ablated.played)));
    }
    let worth = |it: &Ablated| it.played.estimate.central().or(it.loss_change).unwrap_or(f64::MAX);
    ablations.sort_by(|a, b| worth(b).total_cmp(&worth(a)));
    notes.extend(Played::shared_notes(ablations.iter().map(|it| &it.played)));
    let limits = ablations[0].played.limits.clone();
    Ok(Ablation {
        set: PlayerSpec::short_name_of(reference),
        holdout_loss,
        limits,
        ablations,
        notes,
    })
}

fn candidates(ablating: &Ablating, set: &Set) -> Result<Vec<Ablated>, Fault> {
    let names: Vec<String> = set.terms().iter().map(|term| term.name().to_owned()).collect();
    let matches = |pattern: &str| {
        Ok(matching(pattern, "term", &names)?
            .into_iter()
            .map(|at| names[at].clone())
            .collect::<Vec<_>>())
    };
    let mut alone = ablating
        .each
        .iter()
        .map(|it| matches(it))
        .collect::<Result<Vec<_>>>()
        .at_key("each")?
        .concat();
    if ablating.each.is_empty() && ablating.group.is_empty() {
        alone.extend(names.iter().filter(|name| !name.starts_with("material.")).cloned());
    }
    let groups = ablating.group.iter().map(|pattern| Ok((pattern.clone(), matches(pattern)?)));
    let groups = groups.collect::<Result<Vec<_>>>().at_key("group")?;
    let mut chosen: Vec<Ablated> = Vec::new();
    for (name, terms) in
        groups.into_iter().chain(alone.into_iter().map(|term| (term.clone(), vec![term])))
    {
        if chosen.iter().all(|known| known.terms != terms) {
            chosen.push(Ablated {
                name,
                terms,
                loss_change: None,
                loss_stderr: None,
                played: Played::default(),
            });
        }
    }
    let nothing = Diagnostic::new(
        "the set has no term but material",
        "name what to do without, as in --each 'material.*'",
    );
    Some(chosen).filter(|chosen| !chosen.is_empty()).ok_or(nothing).at_key("each")
}

fn as_pattern(terms: &[String]) -> String {
    if let [term] = terms { term.clone() } else { format!("{{{}}}", terms.join(",")) }
}

fn selfplay(study: &Settings) -> Option<Task> {
    let usual = if study.fitting.data.is_empty() { 3000 } else { 0 };
    let games = Some(study.own.selfplay_games.unwrap_or(usual)).filter(|&games| games > 0)?;
    let (players, chess960) = (vec![PlayerSpec::of(WHOLE)], study.games.chess960);
    Some(Task::Selfplay(Games {
        players,
        games: Some(games),
        nodes: Some(SELFPLAY_NODES),
        chess960,
        ..Games::default()
    }))
}

fn fit(study: &Settings, set: &Set, candidates: &[Ablated]) -> Option<Task> {
    let weights = set.weights();
    let is_held = |term: &String| {
        term == "material.pawn" || weights.iter().any(|it| it.is_fixed && it.term == *term)
    };
    let free = candidates.iter().filter(|candidate| !candidate.terms.iter().any(is_held));
    let mut fitting = Fitting {
        omit: free.map(|it| as_pattern(&it.terms)).collect(),
        ..study.fitting.for_part(WHOLE)
    };
    fitting.data.extend(selfplay(study).map(|_| SELFPLAY.to_owned().into()));
    (!fitting.data.is_empty()).then_some(Task::Fit(fitting))
}

/// There is none unless games or a limit were asked for.
fn duel(study: &Settings) -> Option<Task> {
    let Games { games, nodes, depth, tc, .. } = study.games;
    let players = [WHOLE, WITHOUT].map(PlayerSpec::of).into();
    ((games, nodes, depth, tc) != (None, None, None, None))
        .then(|| Task::Match(Games { players, ..study.games.clone() }))
}
