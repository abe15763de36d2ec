//! JSON Schemas of the files that people type. A set's comes from the catalogue of terms, and an
//! experiment's from the commands, whose flags are its steps' keys.

use std::any::TypeId;

use clap::{Arg, ArgAction, Args, Command, CommandFactory};
use counterweight::Set;
use counterweight::eval::Term;
use serde_json::{Map, Value, json};

use super::Cli;
use super::launch::{Common, Playing};
use crate::experiment::{PlayerSpec, Task};
use crate::stats::Bounds;

const DIALECT: &str = "http://json-schema.org/draft-07/schema#";
type Keys = Map<String, Value>;

pub(super) fn set() -> Value {
    let mut definitions = Keys::new();
    let set = set_table(&mut definitions);
    document("A Counterweight set", set, definitions)
}

pub(super) fn experiment() -> Value {
    let mut definitions = Keys::new();
    let stored = |what: &str| json!({ "description": format!("Written by a run: {what}") });
    let keys = json!({
        "format": typed("integer", "The version of the file's format"),
        "description": typed("string", "The question, as the report's title"),
        "seed": typed("integer", "Decides the openings, and which games are held out"),
        "step": { "type": "array", "items": { "anyOf": Task::KINDS.iter().map(|kind| step(kind)).collect::<Value>() } },
        "sets": { "description": "Sets that steps can name", "type": "object", "additionalProperties": set_table(&mut definitions) },
        "signature": stored("the engine's bench signature"),
        "shard": stored("its share of the games"),
        "inputs": stored("the hash of each input"),
        "programs": stored("the hash of each outside engine"),
    });
    document("A Counterweight experiment", table(keys), definitions)
}

fn document(title: &str, top: Value, definitions: Keys) -> Value {
    let mut document = merged(json!({ "$schema": DIALECT, "title": title }), top);
    document["definitions"] = definitions.into();
    document
}

fn merged(mut first: Value, second: Value) -> Value {
    second.as_object().into_iter().flatten().for_each(|(key, value)| first[key] = value.clone());
    first
}

fn typed(kind: &str, description: &str) -> Value {
    json!({ "type": kind, "description": description })
}

/// One that has no keys but these.
fn table(keys: Value) -> Value {
    json!({ "type": "object", "properties": keys, "additionalProperties": false })
}

fn set_table(definitions: &mut Keys) -> Value {
    let mut keys = json!({
        "format": typed("integer", "The version of the file's format"),
        "extends": merged(
            typed("string", "The set to start from: a built-in name, or a path from this file"),
            json!({ "examples": Set::built_in_names().collect::<Value>() }),
        ),
        "description": typed("string", "What the set is, in a line"),
        "points_per_pawn": typed("number", "The unit of the weights; 100 makes them centipawns"),
        "mating_routine": typed("boolean", "Against a bare king, replace the terms by a drive to the edge"),
        "define": { "description": "Names for use in custom terms", "type": "object", "additionalProperties": { "type": "string" } },
        "custom": { "description": "Terms of your own", "type": "object", "additionalProperties": custom_term() },
        "stage": table(stage_keys()),
        "search": table(search_keys()),
    });
    for term in Term::all() {
        let (group, key) = term.name().split_once('.').expect("every term has a group");
        let cells = term.cells();
        let shape =
            cells.first().zip(cells.last()).map_or("single".into(), |(a, z)| format!("{a}-{z}"));
        definitions.entry(&shape).or_insert_with(|| term_of(&cells));
        if keys[group].is_null() {
            keys[group] = table(json!({}));
        }
        keys[group]["properties"][key] = json!({
            "description": format!("{}. Takes {}", term.description(), term.takes()),
            "allOf": [{ "$ref": format!("#/definitions/{shape}") }],
        });
    }
    table(keys)
}

/// The keys that give any term its weights, each of which is like `weights`.
fn weight_keys(weights: &Value) -> Value {
    let described = |text: &str| merged(json!({ "description": text }), weights.clone());
    json!({
        "weight": described("For the whole game"),
        "opening": described("With all the pieces on the board"),
        "ending": described("With none"),
        "fixed": typed("boolean", "Whether a fit leaves it alone"),
        "cells": { "description": "Give each cell, or each mirrored pair, a weight of its own", "enum": ["each", "mirrored"] },
    })
}

fn off() -> Value {
    json!({ "enum": ["off", false] })
}

fn term_of(cells: &[String]) -> Value {
    let number = json!({ "type": "number" });
    if cells.is_empty() {
        return json!({ "anyOf": [number, off(), table(weight_keys(&number))] });
    }
    let list = json!({ "type": "array", "maxItems": cells.len(), "items": { "type": ["number", "array"] } });
    let cells: Value = cells.iter().map(|cell| (cell, number.clone())).collect();
    let weights = json!({ "anyOf": [number, list, table(cells.clone())] });
    json!({ "anyOf": [number, list, off(), table(merged(weight_keys(&weights), cells))] })
}

/// Its cells depend on `by`, so any other key may be a number.
fn custom_term() -> Value {
    let rule = json!({
        "squares": typed("string", "What it counts, such as own.knights & centre"),
        "when": typed("string", "A condition, such as not enemy.queens"),
        "by": { "description": "Makes it a table", "enum": ["nothing", "rank", "file", "square", "count"] },
        "description": typed("string", "What it counts, in words"),
    });
    let keys = merged(rule, weight_keys(&json!({ "type": ["number", "array", "object"] })));
    let keys = json!({ "type": "object", "properties": keys, "additionalProperties": { "type": "number" } });
    json!({ "anyOf": [keys, { "type": ["number", "array"] }, off()] })
}

fn stage_keys() -> Value {
    let pieces = ["knight", "bishop", "rook", "queen"]
        .map(|piece| (piece, "What each counts toward the total"));
    let others = [
        ("opening", "The total from which it is the opening"),
        ("ending", "The total up to which it is the ending"),
        ("steps", "The stages between them"),
    ];
    pieces.into_iter().chain(others).map(|(key, text)| (key, typed("integer", text))).collect()
}

fn search_keys() -> Value {
    let mut keys = json!({ "clock": { "description": "How to spend the clock", "enum": ["even", "chessmate"] } });
    for setting in Set::default().settings() {
        let takes = match setting.range {
            Some(range) => {
                json!({ "type": "integer", "minimum": range.start(), "maximum": range.end(), "default": setting.value })
            }
            None => json!({ "enum": [true, false, 1, 0], "default": setting.value == 1 }),
        };
        keys[setting.name.trim_start_matches("search.")] =
            merged(json!({ "description": setting.description }), takes);
    }
    keys
}

fn step(kind: &str) -> Value {
    let (tuner, of_run) =
        (Cli::command(), Playing::augment_args(Common::augment_args(Command::new("run"))));
    let command = tuner.find_subcommand(kind).expect("every kind of step is a command");
    let mut keys = json!({
        "kind": { "const": kind, "description": command.get_about().map(ToString::to_string) },
        "name": typed("string", "Its folder, and what later steps call it"),
    });
    let is_of_step = |flag: &&Arg| of_run.get_arguments().all(|it| it.get_id() != flag.get_id());
    for flag in command.get_arguments().filter(is_of_step) {
        if !takes::<PlayerSpec>(flag) {
            keys[flag.get_id().as_str()] = key_of(flag);
        }
    }
    if !keys["nodes"].is_null() {
        let description = "Sets, earlier steps, uci:COMMAND or xboard:COMMAND, each with any of ,name=X ,nodes=N and so on";
        keys["players"] =
            json!({ "description": description, "type": "array", "items": { "type": "string" } });
    }
    merged(table(keys), json!({ "required": ["kind"] }))
}

fn takes<T: 'static>(flag: &Arg) -> bool {
    flag.get_value_parser().type_id() == TypeId::of::<T>()
}

fn key_of(flag: &Arg) -> Value {
    let choices: Vec<String> =
        flag.get_possible_values().iter().map(|it| it.get_name().to_owned()).collect();
    let is_count = ["games", "nodes"].iter().any(|end| flag.get_id().as_str().ends_with(end));
    let one = match flag.get_action() {
        ArgAction::SetTrue => json!({ "type": "boolean" }),
        _ if !choices.is_empty() => json!({ "enum": choices }),
        _ if is_count => {
            json!({ "type": ["integer", "string"], "pattern": "^[0-9][0-9_.]*[kKmM]?$" })
        }
        _ if [takes::<u16>, takes::<u32>, takes::<u64>, takes::<usize>]
            .iter()
            .any(|takes| takes(flag)) =>
        {
            json!({ "type": "integer", "minimum": 0 })
        }
        _ if takes::<f64>(flag) => json!({ "type": "number" }),
        _ if takes::<Bounds>(flag) => {
            json!({ "type": "array", "items": { "type": "number" }, "minItems": 2, "maxItems": 2 })
        }
        _ => json!({ "type": "string" }),
    };
    let key = match flag.get_action() {
        ArgAction::Append => json!({ "type": "array", "items": one }),
        _ => one,
    };
    merged(
        json!({ "description": flag.get_help().map(ToString::to_string).unwrap_or_default() }),
        key,
    )
}
