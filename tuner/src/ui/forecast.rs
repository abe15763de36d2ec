//! A dry run, in words.

use std::time::Duration;

use indicatif::HumanDuration;

use super::{Table, count, heading, item, notes};
use crate::run::Forecast;

fn roughly(seconds: f64) -> String {
    const LONGEST: f64 = 1e15;
    HumanDuration(Duration::from_secs_f64(seconds.clamp(1.0, LONGEST))).to_string()
}

pub(crate) fn describe_forecast(forecast: &Forecast) -> String {
    let mut table = Table::new(&["Step", "Kind", ">Games", ">About"]);
    for step in &forecast.steps {
        table.add([step.name.clone(), step.kind.into(), count(step.games), roughly(step.seconds)]);
    }

    heading(&format!("Ready to run, in about {}", roughly(forecast.seconds)))
        + &table.text()
        + &item("Folder", &format!("{}; nothing has been written", forecast.folder))
        + &notes(&forecast.notes)
}
