//! Talking to Slurm's controller, which is shared, and at times too busy to answer.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use counterweight::input::Diagnostic;

use super::{SCRIPT, Slurm};

/// What Slurm says when the same request may work a little later.
const PASSING_TROUBLES: [&str; 6] = [
    "timed out",
    "unable to contact",
    "temporarily",
    "connection refused",
    "zero bytes",
    "try again",
];

pub(super) struct Refusal {
    pub(super) fault: Diagnostic,
    pub(super) may_pass: bool,
}

impl Refusal {
    /// Once Slurm has taken our jobs, no refusal is likely to last.
    pub(super) fn passing_if(self, has_submitted: bool) -> Self {
        Self { may_pass: self.may_pass || has_submitted, ..self }
    }
}

/// The jobs of one name.
pub(super) struct Jobs<'a> {
    slurm: &'a Slurm,
    name: String,
    /// Those that the jobs are sent to, if not the local one.
    clusters: Option<String>,
}

impl<'a> Jobs<'a> {
    pub(super) fn new(slurm: &'a Slurm, name: String) -> Self {
        let clusters = clusters_in(&slurm.arguments).or(std::env::var("SBATCH_CLUSTERS").ok());
        Self { slurm, name, clusters }
    }

    pub(super) fn submit(&self, folder: &Path, tasks: &[u32]) -> Result<(), Refusal> {
        let range = |run: &[u32]| match run {
            [first, .., last] => format!("{first}-{last}"),
            _ => run[0].to_string(),
        };
        let ranges: Vec<String> = tasks.chunk_by(|a, b| a + 1 == *b).map(range).collect();
        let mut sbatch = Command::new("sbatch");
        sbatch
            .current_dir(folder)
            .args(self.slurm.threads.map(|it| format!("--cpus-per-task={it}")));
        sbatch.args(&self.slurm.arguments).args([
            "--job-name",
            &self.name,
            "--array",
            &ranges.join(","),
        ]);
        ask(sbatch.args(["--output=/dev/null", SCRIPT])).map(drop).map_err(|refusal| {
            match tasks.last().filter(|_| refusal.fault.cause().contains("job array specification"))
            {
                Some(last) => Refusal { fault: too_many(*last), may_pass: false },
                None => refusal,
            }
        })
    }

    /// The tasks that are waiting or running. They may be from an earlier process that was killed.
    pub(super) fn alive(&self) -> Result<BTreeSet<u32>, Refusal> {
        let mut squeue = self.about_ours("squeue", self.clusters.as_deref());
        // Without `--all`, jobs in a hidden partition would seem to have ended.
        let listed = ask(squeue.args(["--all", "--noheader", "--array", "--format=%K"]))?;
        Ok(listed.lines().filter_map(|number| number.trim().parse().ok()).collect())
    }

    pub(super) fn cancel(&self) -> Result<(), Diagnostic> {
        let cancel = |cluster| ask(&mut self.about_ours("scancel", cluster)).map(drop);
        // Unlike the others, `scancel` takes one cluster at a time.
        let outcome = match &self.clusters {
            Some(all) => {
                all.split(',').map(|it| cancel(Some(it))).reduce(Result::and).unwrap_or(Ok(()))
            }
            None => cancel(None),
        };
        let cure = format!("tasks may still run: end them with `scancel --name {}`", self.name);
        outcome.map_err(|refusal| Diagnostic::new(refusal.fault.cause(), cure))
    }

    fn about_ours(&self, program: &str, clusters: Option<&str>) -> Command {
        let mut command = Command::new(program);
        // A user's defaults, such as SQUEUE_STATES, would hide some of them.
        for (key, _) in std::env::vars_os() {
            if ["SQUEUE_", "SCANCEL_"].iter().any(|it| key.to_string_lossy().starts_with(it)) {
                command.env_remove(key);
            }
        }
        command.args(clusters.map(|it| format!("--clusters={it}"))).args(["--name", &self.name]);
        command
    }
}

/// The value of the last `-M` or `--clusters`, in any of the ways that it can be written.
fn clusters_in(arguments: &[String]) -> Option<String> {
    let mut words = arguments.iter().flat_map(|argument| argument.split_whitespace());
    let mut found = None;
    while let Some(word) = words.next() {
        match word.split_once('=').unwrap_or((word, "")) {
            ("-M" | "--cluster" | "--clusters", "") => found = words.next(),
            ("--cluster" | "--clusters", value) => found = Some(value),
            _ => found = word.strip_prefix("-M").or(found),
        }
    }
    found.map(String::from)
}

fn too_many(tasks: u32) -> Diagnostic {
    let settings = ask(Command::new("scontrol").args(["show", "config"])).unwrap_or_default();
    let size = settings.lines().find_map(|line| {
        line.strip_prefix("MaxArraySize")?.rsplit(' ').next()?.parse::<u32>().ok()
    });
    let most = size
        .filter(|&size| size <= tasks)
        .map_or("fewer".into(), |size| format!("at most {}", size.saturating_sub(1)));
    Diagnostic::new(
        format!("a job array of {tasks} tasks is over this cluster's MaxArraySize"),
        format!("give {most} --tasks, and more --threads to each"),
    )
}

fn ask(command: &mut Command) -> Result<String, Refusal> {
    let program = command.get_program().display().to_string();
    let output = command.output().map_err(|error| {
        let cure = "run this where Slurm's commands work, or leave out --slurm";
        Refusal {
            fault: Diagnostic::new(format!("cannot start {program}: {error}"), cure),
            may_pass: false,
        }
    })?;
    if output.status.success() {
        return Ok(String::from_utf8_lossy(&output.stdout).into_owned());
    }
    let said = String::from_utf8_lossy(&output.stderr).trim().replace('\n', "; ");
    Err(Refusal {
        may_pass: PASSING_TROUBLES.iter().any(|it| said.to_lowercase().contains(it)),
        fault: Diagnostic::new(
            format!("{program} failed: {said}"),
            "check the cluster, --tasks and --sbatch",
        ),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cluster_is_found_however_it_is_named() {
        let find = |line: &str| clusters_in(&line.split('|').map(String::from).collect::<Vec<_>>());
        for line in ["-Mb", "-M|b", "-M b", "--clusters=b|-p|x", "-Ma|--cluster|b"] {
            assert_eq!(find(line).as_deref(), Some("b"), "{line}");
        }
        assert_eq!(find("--mem=1G|--cluster-constraint=b"), None);
    }
}
