//! `sets` and `terms`.

use clap::Args;
use counterweight::Set;
use counterweight::eval::Term;
use counterweight::input::Result;
use serde_json::{Value, json};

use super::Output;
use crate::base::input;
use crate::view::Table;

/// List the built-in sets, or print one set in full
#[derive(Args)]
#[command(after_help = "Examples:\n  tuner sets\n  tuner sets gnu1987 > mine.toml")]
pub(super) struct Sets {
    /// A built-in name or a .toml file
    set: Option<String>,
}

impl Sets {
    pub(super) fn run(self, output: Output) -> Result<()> {
        if let Some(reference) = &self.set {
            let set = input::set(reference, output.edition())?;
            let weights = set.weights().into_iter();
            let weights: Vec<Value> = weights
                .map(|it| json!({ "name": it.name, "value": it.value, "fixed": it.is_fixed }))
                .collect();
            let json =
                json!({ "name": reference, "description": set.description(), "weights": weights });
            output.show(&json, || set.to_toml(&[]));
            return Ok(());
        }
        let (mut table, mut sets) = (Table::new(&["Set", ">Terms", ">Weights", ""]), Vec::new());
        for name in Set::built_in_names() {
            // An older edition may not have it yet.
            let Ok(set) = input::set(name, output.edition()) else { continue };
            let (terms, weights) = (set.terms().len(), set.weights().len());
            table.add([
                name.to_owned(),
                terms.to_string(),
                weights.to_string(),
                set.description().to_owned(),
            ]);
            sets.push(json!({ "name": name, "description": set.description(), "terms": terms, "weights": weights }));
        }
        output.show(&json!({ "sets": sets }), || table.text());
        Ok(())
    }
}

/// List the terms that a set can choose from
#[derive(Args)]
#[command(after_help = "Examples:\n  tuner terms\n  tuner terms gnu1987")]
pub(super) struct Terms {
    /// List only the terms that this set uses
    set: Option<String>,

    /// Print the manual's page
    #[arg(long)]
    markdown: bool,
}

impl Terms {
    pub(super) fn run(self, output: Output) -> Result<()> {
        let terms: Vec<Term> = match &self.set {
            Some(reference) => input::set(reference, output.edition())?.terms(),
            None => Term::all().collect(),
        };
        let to_json = |term: &Term| json!({ "name": term.name(), "takes": term.takes(), "description": term.description() });
        output.show(&json!({ "terms": terms.iter().map(to_json).collect::<Vec<_>>() }), || {
            if self.markdown {
                return manual_page(&terms);
            }
            let describe = |term: &Term| {
                format!(
                    "{} ({})\n    {}\n",
                    console::style(term.name()).bold(),
                    term.takes(),
                    term.description()
                )
            };
            terms.iter().map(describe).collect()
        });
        Ok(())
    }
}

fn manual_page(terms: &[Term]) -> String {
    let row = |term: &Term| {
        format!("| `{}` | {} | {} |\n", term.name(), term.description(), term.takes())
    };
    format!(
        "# Terms\n\n\
         `tuner terms --markdown` writes this page from the catalogue. A term is stated for one side,\n\
         whose ranks count from its own edge. [The built-in sets](built-in-sets.md) defines the words.\n\n\
         | Term | Counts | Takes |\n|---|---|---|\n{}",
        terms.iter().map(row).collect::<String>()
    )
}
