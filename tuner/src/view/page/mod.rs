//! Sections as a page that needs no network. Every name passes through maud, which keeps it text.

mod diagram;
mod table;
mod viewer;

use std::time::Duration;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::chart;
use super::section::{Block, Gallery, Panel, Section};

const STYLE: &str = include_str!("style.css");
const SAVING: &str = include_str!("save.js");
/// Even if a name did become markup, it could load nothing and send nothing.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";
/// A longer fact gets a line to itself.
const LONGEST_TILE: usize = 40;
/// A larger gallery of charts starts folded away.
const MOST_UNFOLDED: usize = 16;

#[derive(Default)]
pub(crate) struct Page {
    pub(crate) title: String,
    /// The sentences that it leads with.
    pub(crate) findings: Vec<String>,
    pub(crate) sections: Vec<Section>,
    pub(crate) recipes: Vec<Recipe>,
    /// Whether a browser loads it again and again.
    pub(crate) refreshes: bool,
}

/// How to repeat one run.
pub(crate) struct Recipe {
    /// Its folder's name, if it must be told from other runs.
    pub(crate) folder: Option<String>,
    pub(crate) remark: String,
    /// The text of its experiment, unless that is too long to show.
    pub(crate) experiment: Option<String>,
}

impl Page {
    pub(crate) const REFRESH: Duration = Duration::from_secs(5);

    pub(crate) fn is_ours(html: &str) -> bool {
        html.contains(&brand().into_string())
    }

    pub(crate) fn html(&self) -> String {
        let Self { title, findings, sections, recipes, refreshes } = self;
        let anchor = |at: usize| format!("part-{}", at + 1);
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta name="color-scheme" content="light dark";
                    meta http-equiv="Content-Security-Policy" content=(POLICY);
                    @if *refreshes { meta http-equiv="refresh" content=(Self::REFRESH.as_secs()); }
                    title { (title) }
                    style #chart-style { (PreEscaped(chart::STYLE)) }
                    style { (PreEscaped(STYLE)) }
                }
                body {
                    header {
                        (brand())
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
                    @if sections.iter().any(Section::has_pieces) { (diagram::pieces()) }
                    main {
                        @for (at, section) in sections.iter().enumerate() {
                            section id=(anchor(at)) { (self.section(section)) }
                        }
                        @if !recipes.is_empty() {
                            section { h2 { "To repeat this" } @for it in recipes { (recipe(it)) } }
                        }
                    }
                    footer { "Every interval, bar and band is of 95% confidence." }
                    script { (PreEscaped(SAVING)) }
                }
            }
        };
        page.into_string()
    }

    /// Leaves out what the top of the page has said already.
    fn section(&self, section: &Section) -> Markup {
        let is_said = self.findings.iter().any(|said| said.starts_with(&section.finding));
        let are_facts = |a: &Block, b: &Block| matches!((a, b), (Block::Fact(..), Block::Fact(..)));
        html! {
            @if section.title != self.title { h2 { (section.title) } }
            @if !section.finding.is_empty() && !is_said { p { (section.finding) } }
            @for run in section.blocks.chunk_by(are_facts) {
                @match run {
                    [Block::Fact(..), ..] => dl.facts { @for fact in run { (block(fact)) } },
                    _ => (block(&run[0])),
                }
            }
        }
    }
}

fn brand() -> Markup {
    html! { p.brand { "Counterweight" } }
}

fn block(block: &Block) -> Markup {
    html! {
        @match block {
            Block::Fact(label, text) => div.long[text.chars().count() > LONGEST_TILE] {
                dt { (label) } dd { (text) }
            },
            Block::Note(note) => p.note { (note) },
            Block::Table(it) => (table::markup(it)),
            Block::Verbatim(lines) => pre { (lines) },
            Block::Figure(figure) => (figure),
            Block::Gallery(it) => (gallery(it)),
            Block::Games(games) => (viewer::markup(games)),
        }
    }
}

fn gallery(gallery @ Gallery { title, caption, panels }: &Gallery) -> Markup {
    html! {
        details open[panels.len() <= MOST_UNFOLDED || gallery.has_positions()] {
            summary { (title) }
            p.caption { (caption) }
            div.gallery {
                @for panel in panels {
                    @match panel {
                        Panel::Chart(figure) => (figure.small()),
                        Panel::Position(position) => (diagram::markup(position)),
                    }
                }
            }
        }
    }
}

fn recipe(Recipe { folder, remark, experiment }: &Recipe) -> Markup {
    html! {
        p {
            @match folder {
                Some(name) => { "In the folder " code { (name) } ":" }
                None => "In the run's folder:",
            }
        }
        pre { "tuner reproduce ." }
        p { (remark) }
        @if let Some(text) = experiment {
            details { summary { "The experiment, for " code { "tuner run" } } pre { (text) } }
        }
    }
}
