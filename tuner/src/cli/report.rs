//! `report`.

use std::path::{Path, PathBuf};

use clap::Args;
use counterweight::input::{Diagnostic, Result};
use serde::Serialize;

use super::Output;
use crate::base::atomic;
use crate::base::words;
use crate::run::report;
use crate::view::Section;
use crate::work::files;

/// Write a run's report again, or one that compares several runs
#[derive(Args)]
#[command(after_help = "Examples:
  tuner report results/quickstart --charts figures
  tuner report results/before results/after --out comparison.html")]
pub(super) struct Report {
    #[arg(value_name = "DIR", required = true)]
    runs: Vec<PathBuf>,

    /// Where the page goes [default: report.html in the run's folder, or comparison.html here]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,

    /// Also write its first chart, as SVG
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,

    /// Also write every chart into this folder, as numbered SVG files
    #[arg(long, value_name = "DIR", value_parser = super::launch::on_disk())]
    charts: Option<PathBuf>,
}

#[derive(Serialize)]
struct Written<'a> {
    findings: &'a [String],
    report: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    charts: Vec<String>,
}

impl Report {
    pub(super) fn run(self, output: Output) -> Result<()> {
        let report = report::of(&self.runs)?;
        let own = <&[_; 1]>::try_from(&self.runs[..]).ok().map(|[only]| only);
        let page =
            self.out.or(own.map(|run| run.join(files::REPORT))).unwrap_or("comparison.html".into());
        let home = Path::new(".").join(&page).with_file_name("").canonicalize().ok();
        match own.filter(|run| page.ends_with(files::REPORT) && run.canonicalize().ok() == home) {
            Some(run) => report::store(run, &report.html())?,
            None => write(&page, &["html", "htm"], &report.html())?,
        }
        if let Some(path) = &self.chart {
            let none = || Diagnostic::new("this report has no chart", "leave out --chart");
            let figure = report.sections.iter().find_map(Section::first_figure).ok_or_else(none)?;
            write(path, &["svg"], &figure.svg_file())?;
        }
        let mut charts = Vec::new();
        if let Some(folder) = &self.charts {
            for (number, figure) in (1..).zip(report.sections.iter().flat_map(Section::figures)) {
                let path = folder.join(files::part_name(number, figure.title()) + ".svg");
                write(&path, &["svg"], &figure.svg_file())?;
                charts.push(path.display().to_string());
            }
        }
        let written =
            Written { findings: &report.findings, report: page.display().to_string(), charts };
        output.show(&written, || {
            let findings: String =
                report.findings.iter().map(|it| words::printable(it) + "\n").collect();
            let charts = self.charts.as_ref().map(|folder| {
                format!(
                    ", with {} in {}",
                    words::plural(written.charts.len() as u64, "chart"),
                    folder.display()
                )
            });
            format!("{findings}Saved in {}{}", written.report, charts.unwrap_or_default())
        });
        Ok(())
    }
}

/// A slip in the name must not cost a file of another kind, or promise one.
fn write(path: &Path, endings: &[&str], text: &str) -> Result<()> {
    let ending = path.extension().unwrap_or_default();
    let is_plain_name = ending.is_empty() && !path.exists() && path != Path::new("-");
    if !is_plain_name && !endings.iter().any(|it| ending.eq_ignore_ascii_case(it)) {
        let fault = if path.exists() {
            "is in the way".into()
        } else {
            format!("is no name for {}", endings[0].to_uppercase())
        };
        let cure = format!("name a file that ends in .{}", endings[0]);
        return Err(Diagnostic::new(format!("{} {fault}", path.display()), cure));
    }
    files::check_no_run_owns(path)?;
    atomic::write(path, text)
}
