//! The schema of a set. Its terms and settings come from the engine's catalogue.

#![allow(dead_code, reason = "these types are here for their schemas")]

use std::borrow::Cow;
use std::collections::BTreeMap;

use counterweight::eval::Term;
use counterweight::{Edition, Set};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::{Value, json};

#[derive(JsonSchema)]
#[schemars(deny_unknown_fields, transform = all_optional)]
struct FixedKeys {
    /// The version of the file's format
    format: u32,
    /// Fixes the defaults of the search, and the built-in set that `extends` names
    #[schemars(range(min = 1, max = Edition::NEWEST.number()))]
    edition: u32,
    /// The set to start from: a built-in name, or a path from this file
    #[schemars(extend("examples" = Set::built_in_names().collect::<Vec<_>>()))]
    extends: String,
    /// What the set is, in a line
    description: String,
    /// The unit of the weights; 100 makes them centipawns
    points_per_pawn: f64,
    /// Against a bare king, replace the terms by a drive to the edge
    mating_routine: bool,
    /// Names for use in custom terms
    define: BTreeMap<String, String>,
    /// Terms of your own
    custom: BTreeMap<String, CustomChoice>,
    /// How the game phase follows from the material
    stage: Phase,
    #[schemars(schema_with = "search")]
    search: (),
}

#[derive(JsonSchema)]
#[schemars(deny_unknown_fields, transform = all_optional)]
struct Phase {
    /// What each knight counts toward the total
    knight: i32,
    /// What each bishop counts
    bishop: i32,
    /// What each rook counts
    rook: i32,
    /// What each queen counts
    queen: i32,
    /// The total from which it is the opening
    opening: i32,
    /// The total up to which it is the ending
    ending: i32,
    /// The phases between them
    steps: i32,
}

/// The keys that give any term its weights.
#[derive(JsonSchema)]
#[schemars(transform = all_optional)]
struct WeightKeys<W> {
    /// For the whole game
    weight: W,
    /// With all the pieces on the board
    opening: W,
    /// With none
    ending: W,
    /// Whether a fit leaves it alone
    fixed: bool,
    /// Give each cell, or each mirrored pair, a weight of its own
    #[schemars(extend("enum" = ["each", "mirrored"]))]
    cells: String,
}

#[derive(JsonSchema)]
#[schemars(untagged)]
enum CustomChoice {
    Defined(Box<Custom>),
    Weight(f64),
    Table(Vec<Value>),
    Off(#[schemars(schema_with = "off")] ()),
}

#[derive(JsonSchema)]
#[schemars(untagged)]
enum Number {
    Expression(String),
    Constant(i32),
}

// Its cells depend on `by`, so any other key may be a number.
#[derive(JsonSchema)]
#[schemars(transform = all_optional, extend("additionalProperties" = { "type": "number" }))]
struct Custom {
    /// Squares to go through one at a time, each called `here`, such as own.knights
    each: String,
    /// What it counts, such as own.knights & centre
    squares: String,
    /// A condition, such as not enemy.queens
    when: String,
    /// A number that picks one weight of a table, such as count(knight_moves(here))
    index: Number,
    /// A number that multiplies the weight, such as 7 - distance(here, enemy.king)
    value: Number,
    /// The catalogue's group that it joins
    #[schemars(extend("enum" = ["", "none", "danger", "scale"]))]
    group: String,
    /// Makes it a table
    #[schemars(extend("enum" = ["", "nothing", "rank", "file", "square", "count"]))]
    by: String,
    /// What it counts, in words
    description: String,
    #[schemars(flatten)]
    weights: WeightKeys<Value>,
}

pub(in crate::run) struct SetFile;

impl JsonSchema for SetFile {
    fn schema_name() -> Cow<'static, str> {
        "set".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let mut set = FixedKeys::json_schema(generator).to_value();
        for term in Term::all() {
            let (group, key) = term.name().split_once('.').expect("every term has a group");
            let cells = term.cells();
            let shape = cells
                .first()
                .zip(cells.last())
                .map_or("single".into(), |(a, z)| format!("{a}-{z}"));
            let definition = choice(&cells, generator);
            generator.definitions_mut().entry(&shape).or_insert(definition);
            let group = &mut set["properties"][group];
            (group["type"], group["additionalProperties"]) = ("object".into(), false.into());
            group["properties"][key] = json!({
                "description": format!("{}. Takes {}", term.description(), term.takes()),
                "$ref": format!("#/definitions/{shape}"),
            });
        }
        set.try_into().expect("it is an object")
    }
}

fn all_optional(schema: &mut Schema) {
    schema.remove("required");
}

fn off(_: &mut SchemaGenerator) -> Schema {
    json_schema!({ "enum": ["off", false] })
}

/// What a term with these `cells` can be set to.
fn choice(cells: &[String], generator: &mut SchemaGenerator) -> Value {
    let (number, mut keys) =
        (json!({ "type": "number" }), WeightKeys::<f64>::json_schema(generator).to_value());
    keys["additionalProperties"] = false.into();
    if cells.is_empty() {
        return json!({ "anyOf": [number, off(generator), keys] });
    }
    let list = json!({ "type": "array", "maxItems": cells.len(), "items": { "type": ["number", "array"] } });
    let named: Value = cells.iter().map(|cell| (cell, number.clone())).collect();
    let named = json!({ "type": "object", "properties": named, "additionalProperties": false });
    for key in ["weight", "opening", "ending"] {
        let description = keys["properties"][key]["description"].take();
        keys["properties"][key] =
            json!({ "description": description, "anyOf": [number, list, named] });
    }
    cells.iter().for_each(|cell| keys["properties"][cell] = number.clone());
    json!({ "anyOf": [number, list, off(generator), keys] })
}

fn search(_: &mut SchemaGenerator) -> Schema {
    let mut keys = json!({ "clock": { "description": "How to spend the clock", "enum": ["even", "chessmate"] } });
    for setting in Set::default().settings() {
        let key = &mut keys[setting.name.trim_start_matches("search.")];
        *key = match setting.range {
            Some(range) => {
                json!({ "type": "integer", "minimum": range.start(), "maximum": range.end(), "default": setting.value })
            }
            None => json!({ "enum": [true, false, 1, 0], "default": setting.value == 1 }),
        };
        key["description"] = setting.description.into();
    }
    json_schema!({ "type": "object", "properties": keys, "additionalProperties": false })
}
