//! What gets a newcomer started: `new`, `schema` and `completions`.

use std::path::{Path, PathBuf};

use clap::{Args, CommandFactory, ValueEnum};
use counterweight::Edition;
use counterweight::input::{Diagnostic, Result};
use serde_json::{Value, json};

use super::{Cli, Output};
use crate::base::atomic;
use crate::run::schema;

/// Beside a new file, for its editor.
const SCHEMAS: &str = ".schemas";

#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    /// Terms and their weights
    Set,
    /// Steps that play and fit
    Experiment,
}

impl Kind {
    fn name(self) -> &'static str {
        ["set", "experiment"][self as usize]
    }

    fn schema(self) -> Value {
        [schema::of_set, schema::of_experiment][self as usize]()
    }

    fn template(self) -> &'static str {
        [
            include_str!("../../../configs/templates/set.toml"),
            include_str!("../../../configs/templates/experiment.toml"),
        ][self as usize]
    }
}

/// Write a commented set or experiment to start from
#[derive(Args)]
#[command(after_help = "Examples:\n  tuner new set mine.toml\n  tuner new experiment")]
pub(super) struct New {
    kind: Kind,
    /// It must not exist yet [default: my-set.toml or my-experiment.toml]
    file: Option<PathBuf>,
}

impl New {
    pub(super) fn run(self, output: Output) -> Result<()> {
        let name = self.kind.name();
        let mut path = self.file.unwrap_or_else(|| format!("my-{name}").into());
        if !path.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml")) {
            path.add_extension("toml");
        }
        let file = path.display().to_string();
        if path.symlink_metadata().is_ok() {
            return Err(Diagnostic::new(format!("{file} exists already"), "choose another name"));
        }
        let schema = format!("{SCHEMAS}/{name}.json");
        let folder = path.parent().unwrap_or(Path::new(""));
        atomic::write(&folder.join(&schema), &format!("{:#}\n", self.kind.schema()))?;
        let [newest, chosen] =
            [Edition::NEWEST, output.edition()].map(|it| format!("edition = {it}"));
        let template = self.kind.template().replacen(&newest, &chosen, 1);
        atomic::write(&path, &format!("#:schema ./{schema}\n{template}"))?;
        let word = shlex::try_quote(&file).unwrap_or_default();
        let next = match self.kind {
            Kind::Set => format!("tuner match {word} gnu1987 --games 1000 --nodes 1000"),
            Kind::Experiment => format!("tuner run {word}"),
        };
        output.show(&json!({ "file": file }), || {
            format!("Wrote {file}, and {schema} beside it for your editor. Change it, then try\n  {next}")
        });
        Ok(())
    }
}

/// Print the JSON Schema that gives editors completion in a set or an experiment
#[derive(Args)]
#[command(after_help = "Example:\n  tuner schema set > set.json")]
pub(super) struct Schema {
    kind: Kind,
}

impl Schema {
    pub(super) fn run(self, output: Output) -> Result<()> {
        let schema = self.kind.schema();
        output.show(&schema, || format!("{schema:#}"));
        Ok(())
    }
}

/// Print the script that completes these commands in a shell
#[derive(Args)]
#[command(
    after_help = "Example:\n  tuner completions fish > ~/.config/fish/completions/tuner.fish"
)]
pub(super) struct Completions {
    shell: clap_complete::Shell,
}

impl Completions {
    pub(super) fn run(self, output: Output) -> Result<()> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "tuner", &mut script);
        let script = String::from_utf8_lossy(&script);
        output.show(&json!({ "script": script }), || script.to_string());
        Ok(())
    }
}
