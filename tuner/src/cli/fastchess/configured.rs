//! The engines that Cute Chess has in `engines.json`, for `conf=`.

use std::path::{Path, PathBuf};

use counterweight::input::{Diagnostic, Result};
use serde::Deserialize;
use serde_json::Value;

use crate::base::input;

const FILE: &str = "engines.json";

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Engine {
    name: String,
    command: String,
    working_directory: String,
    protocol: String,
    restart: String,
    stderr_file: String,
    init_strings: Vec<String>,
    whitepov: bool,
    ponder: bool,
    debug: bool,
    validate_claims: Option<bool>,
    timeout_scale_factor: Option<f64>,
    options: Vec<Setting>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Setting {
    name: String,
    value: Value,
    default: Value,
}

/// As they would be written after `-engine`, so that they are taken or refused in the same way.
pub(super) fn settings_of(name: &str) -> Result<Vec<String>> {
    let usual = std::env::home_dir().map(|home| home.join(".config/cutechess").join(FILE));
    let path =
        usual.filter(|it| it.exists() && !Path::new(FILE).exists()).unwrap_or(PathBuf::from(FILE));
    let engines: Vec<Engine> =
        serde_json::from_str(input::source(&path)?.text()).map_err(|error| {
            Diagnostic::new(
                format!("{} is no list of engines: {error}", path.display()),
                "correct it",
            )
        })?;
    let engine = engines.iter().find(|engine| engine.name == name).ok_or_else(|| {
        Diagnostic::unknown("engine", name, engines.iter().map(|it| &it.name))
            .within(path.display())
    })?;
    Ok(engine.words())
}

impl Engine {
    fn words(&self) -> Vec<String> {
        let scale = self.timeout_scale_factor.filter(|&it| it != 1.0);
        let values = [
            ("name", &self.name),
            ("cmd", &self.command),
            ("dir", &self.working_directory),
            ("proto", &self.protocol),
            ("restart", &self.restart),
            ("stderr", &self.stderr_file),
            ("initstr", &self.init_strings.join("\\n")),
            ("tscale", &scale.map(|it| it.to_string()).unwrap_or_default()),
        ];
        let values = values.into_iter().filter(|it| !it.1.is_empty());
        let switches = [
            ("whitepov", self.whitepov),
            ("ponder", self.ponder),
            ("debug", self.debug),
            ("trust", self.validate_claims == Some(false)),
        ];
        let changed =
            self.options.iter().filter(|it| it.value != it.default && !it.value.is_null());
        let option = |Setting { name, value, .. }: &Setting| {
            format!("option.{name}={}", value.as_str().map_or(value.to_string(), String::from))
        };
        values
            .map(|(key, value)| format!("{key}={value}"))
            .chain(switches.into_iter().filter(|it| it.1).map(|it| it.0.into()))
            .chain(changed.map(option))
            .collect()
    }
}
