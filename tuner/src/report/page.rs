//! The page around the sections. Every name passes through maud, which keeps it text.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::Report;
use super::chart;
use super::run::Run;

const STYLE: &str = include_str!("page.css");
/// Even if a name did become markup, it could load nothing and send nothing.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";
const LONGEST_EXPERIMENT_SHOWN: usize = 100_000;

pub(super) fn render(report: &Report) -> Markup {
    let Report { runs, findings, sections } = report;
    let title = match &runs[..] {
        [run] if run.experiment.description.is_empty() => sections[0].title.clone(),
        [run] => run.experiment.description.clone(),
        _ => format!("{} runs compared", runs.len()),
    };
    let said = [std::slice::from_ref(&title), findings].concat();
    let anchor = |at: usize| format!("part-{}", at + 1);
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta name="color-scheme" content="light dark";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                title { (title) }
                style { (PreEscaped(chart::STYLE)) (PreEscaped(STYLE)) }
            }
            body {
                header {
                    p.brand { "Counterweight" }
                    h1 { (title) }
                    @for finding in findings { p.finding { (finding) } }
                    @if sections.len() > 2 {
                        nav {
                            @for (at, section) in sections.iter().enumerate() {
                                a href={ "#" (anchor(at)) } { (section.title) }
                            }
                        }
                    }
                }
                main {
                    @for (at, section) in sections.iter().enumerate() {
                        (section.render(&anchor(at), &said))
                    }
                    section { h2 { "To repeat this" } @for run in runs { (recipe(run)) } }
                }
                footer { "Every interval, bar and band is of 95% confidence." }
            }
        }
    }
}

fn recipe(run: &Run) -> Markup {
    let (experiment, text) = (&run.experiment, run.experiment.to_toml());
    html! {
        p {
            @match &run.name {
                Some(name) => { "In the folder " code { (name) } ":" }
                None => "In the run's folder:",
            }
        }
        pre { "tuner reproduce ." }
        p {
            "The seed is " (experiment.seed)
            @if let Some(signature) = experiment.signature {
                ", and the engine's bench signature " (signature)
            }
            ". "
            @if experiment.is_repeatable() { "It gives the same games and figures on any machine." }
            @else { "Games under a clock or with outside engines need not repeat move for move." }
        }
        @if text.len() <= LONGEST_EXPERIMENT_SHOWN {
            details { summary { "The experiment, for " code { "tuner run" } } pre { (text) } }
        }
    }
}
