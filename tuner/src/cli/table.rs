//! `table`.

use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use counterweight::input::Result;
use serde_json::json;

use super::Output;
use crate::base::atomic;
use crate::base::input::failed_to;
use crate::base::words::{self, plural};
use crate::run::table::{self, STEPS, Tidy};
use crate::view::sheet::Format;
use crate::work::files;

/// Write runs as a table, with a row for each step: its settings and its figures
#[derive(Args)]
#[command(after_help = "Examples:
  tuner table results/depths results/league --to all.csv
  tuner table results/grid --rows averages --columns nodes,value,low,high --to paper.tex")]
pub(super) struct Table {
    #[arg(value_name = "DIR", required = true)]
    runs: Vec<PathBuf>,

    /// A file that ends in .csv, .md, .tex or .parquet [default: the terminal]
    #[arg(long, value_name = "FILE", value_parser = super::launch::on_disk())]
    to: Option<PathBuf>,

    /// What gets a row: steps, the averages of grids, or a list in the summaries, such as ablations,
    /// weights or players
    #[arg(long, value_name = "LIST", default_value = STEPS)]
    rows: String,

    /// These columns, by name or pattern; '*' is all [default: all in CSV and Parquet, and else the
    /// main ones]
    #[arg(long, value_name = "A,B,…", value_delimiter = ',')]
    columns: Vec<String>,
}

impl Table {
    pub(super) fn run(self, output: Output) -> Result<()> {
        let format = self.to.as_deref().map(Format::of).transpose()?;
        let Tidy { sheet, essential, lists } = table::of(&self.runs, &self.rows)?;
        let sheet = match &self.columns[..] {
            [] if format.map_or(!output.is_json, |it| it.is_page) => sheet.select(&essential)?,
            [] => sheet,
            chosen => sheet.select(chosen)?,
        };
        if let Some((path, format)) = self.to.as_ref().zip(format) {
            files::check_no_run_owns(path)?;
            let bytes = (format.write)(&sheet);
            atomic::create(path, |file| file.write_all(&bytes).map_err(failed_to("write", path)))?;
        }
        let (rows, file) = (sheet.objects(), self.to.map(|it| it.display().to_string()));
        output.show(&json!({ "file": file, "columns": sheet.columns(), "rows": rows }), || {
            let [rows, columns] = [(rows.len(), "row"), (sheet.columns().len(), "column")]
                .map(|(count, thing)| plural(count as u64, thing));
            let lists: Vec<&String> = lists.iter().filter(|_| self.rows == STEPS).collect();
            let hint =
                lists.first().map(|_| format!("--rows can also be {}.", words::list(&lists, 9)));
            let saved = file.as_ref().map(|it| format!("Saved {rows} and {columns} in {it}"));
            [saved.unwrap_or_else(|| sheet.table().text())]
                .into_iter()
                .chain(hint)
                .collect::<Vec<_>>()
                .join("\n")
        });
        Ok(())
    }
}
