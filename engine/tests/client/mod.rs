//! Talks to a running `counterweight`.

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

pub(crate) struct Client {
    process: Child,
    output: Lines<BufReader<ChildStdout>>,
}

impl Client {
    pub(crate) fn start() -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_counterweight"));
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(process.stdout.take().unwrap()).lines();
        Self { process, output }
    }

    pub(crate) fn send(&mut self, commands: &str) {
        writeln!(self.process.stdin.as_ref().unwrap(), "{commands}").unwrap();
    }

    /// What it says, up to and including the first line that starts with `until`.
    pub(crate) fn ask(&mut self, commands: &str, until: &str) -> Vec<String> {
        self.send(commands);
        let mut said: Vec<String> = Vec::new();
        while !said.last().is_some_and(|line| line.starts_with(until)) {
            said.push(self.output.next().expect("the engine is alive").unwrap());
        }
        said
    }

    pub(crate) fn last(&mut self, commands: &str, until: &str) -> String {
        self.ask(commands, until).pop().unwrap()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}
