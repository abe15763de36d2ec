//! JSON Schemas of the files that people type. An experiment's is derived from the types that read it.

mod set;

use std::borrow::Cow;

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::{Value, json};
pub(super) use set::SetFile;

use super::draft::Header;
use crate::steps::{Entry, KINDS};
use crate::work::SHARED_IN_RELEASE_1;

pub(crate) fn of_set() -> Value {
    document::<SetFile>("A Counterweight set")
}

pub(crate) fn of_experiment() -> Value {
    document::<Header>("A Counterweight experiment")
}

/// The keys of a step are read one struct at a time, so only their written form shows them all.
fn document<T: JsonSchema>(title: &str) -> Value {
    // TOML has no null.
    let without_null_default = RecursiveTransform(|schema: &mut Schema| {
        if schema.get("default").is_some_and(Value::is_null) {
            schema.remove("default");
        }
    });
    let settings = SchemaSettings::draft07().for_serialize().with_transform(without_null_default);
    let mut schema = settings.into_generator().into_root_schema_for::<T>();
    schema.insert("title".into(), title.into());
    schema.remove("description");
    schema.remove("required");
    schema.into()
}

pub(super) struct AnyStep;

impl JsonSchema for AnyStep {
    fn schema_name() -> Cow<'static, str> {
        "step".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({ "anyOf": KINDS.iter().map(|kind| step(kind, generator)).collect::<Vec<_>>() })
    }
}

fn step(kind: &Entry, generator: &mut SchemaGenerator) -> Value {
    let mut step = (kind.schema)(generator).to_value();
    step["properties"]["kind"] =
        json!({ "const": kind.traits.name, "description": step["description"] });
    step["properties"]["name"] =
        json!({ "type": "string", "description": "Its folder, and what later steps call it" });
    step["properties"]["seed"] = json!({
        "type": "integer", "minimum": 0, "description": "In place of the seed that its place gives it"
    });
    step["properties"]["grid"] = json!({
        "type": "object",
        "additionalProperties": { "type": "array", "minItems": 1 },
        "description": "Lists of values by key. The step is run once for each combination"
    });
    step["properties"]["cell"] =
        json!({ "type": "object", "description": "Written by a run: the step's place in a grid" });
    for key in SHARED_IN_RELEASE_1 {
        if step["properties"][key].is_null() {
            step["properties"][key] = json!({ "enum": [false, []], "doNotSuggest": true });
        }
    }
    (step["required"], step["additionalProperties"]) = (json!(["kind"]), false.into());
    step
}
