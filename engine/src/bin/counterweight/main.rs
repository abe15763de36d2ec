//! The engine as chess programs start it: it speaks UCI or XBoard on standard input and output.

mod console;
mod engine;
mod level;
mod uci;
mod xboard;

use std::process::ExitCode;

use counterweight::bench;
use counterweight::input::{Diagnostic, Result};

use crate::console::say;

const USAGE: &str = "\
Usage: counterweight [SET]         speak UCI or XBoard, playing SET (default gnu1987)
       counterweight bench [SET]   print the nodes of a fixed search, and the speed

SET is a built-in name or the path of a .toml file. NAME@N, such as modern@1, is a built-in
set as edition N had it.";

fn main() -> ExitCode {
    let arguments: Vec<String> =
        std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
    match run(&arguments.iter().map(String::as_str).collect::<Vec<_>>()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(fault) => {
            eprintln!("{}", fault.as_error());
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: &[&str]) -> Result<()> {
    match arguments {
        ["-h" | "--help"] => say!("{USAGE}"),
        ["-V" | "--version"] => say!("{}", engine::NAME),
        ["bench", set @ ..] if set.len() <= 1 => {
            let set = engine::load_set(set.first().unwrap_or(&engine::DEFAULT_SET))?;
            let speed = bench::run(&set, bench::DEPTH);
            say!("{} nodes {} nps", speed.nodes, speed.nps());
        }
        [] => serve(engine::DEFAULT_SET)?,
        [set] if !set.starts_with('-') => serve(set)?,
        _ => return Err(Diagnostic::new("these arguments are not known", USAGE)),
    }
    Ok(())
}

/// The first line that is not blank chooses the protocol.
fn serve(set: &str) -> Result<()> {
    // A bad set is reported at once, not after the first line.
    let engine = engine::Engine::new(set)?;
    let mut lines = console::lines().skip_while(String::is_empty).peekable();
    let is_xboard =
        lines.peek().is_some_and(|first| first == "xboard" || first.starts_with("protover"));
    if is_xboard { xboard::serve(engine, set, lines) } else { uci::serve(engine, set, lines) }
}
