//! Against a real Slurm: run these under `scripts/local-slurm.sh`.

use std::process::Command;

use crate::experiments::{LEARN, with_experiment};
use crate::sandbox::{Sandbox, wait_until};

fn tasks(states: &str) -> Vec<String> {
    let listed = Command::new("squeue")
        .args(["--noheader", "--array", "--format=%i %Z", "--states", states])
        .output()
        .unwrap();
    String::from_utf8(listed.stdout).unwrap().lines().map(String::from).collect()
}

#[test]
#[ignore = "needs Slurm"]
fn a_cluster_plays_the_games_of_one_machine() {
    let sandbox = with_experiment(LEARN);
    let here = sandbox.json("run study/learn.toml --out here");
    assert_eq!(
        sandbox.json("run study/learn.toml --slurm --tasks 3 --out \"it's $(there) %a\"")["steps"],
        here["steps"]
    );

    let (sandbox, play) = (Sandbox::new(), "match gnu1987 rogers --nodes 1000 --games 600");
    let mut run = sandbox.spawn(&format!("{play} --slurm --tasks 2 --out there"));
    wait_until(|| sandbox.path("there/slurm/shard-1-of-2/parts").exists());
    let first = tasks("running")
        .into_iter()
        .find_map(|task| Some(task.split_once("_1 ")?.0.to_owned()))
        .unwrap();
    assert!(
        Command::new("scancel")
            .args(["--batch", "--signal=KILL", &format!("{first}_1")])
            .status()
            .unwrap()
            .success()
    );
    assert!(run.wait().unwrap().success());
    assert!(sandbox.read("stderr").contains("task 1 ended early"));
    sandbox.json(&format!("{play} --out here"));
    assert_eq!(sandbox.read("there/summary.json"), sandbox.read("here/summary.json"));

    let test = "match gnu1987 rogers --nodes 300 --sprt 0,20";
    assert_eq!(
        sandbox.json(&format!("{test} --slurm --tasks 2"))["digest"],
        sandbox.json(&format!("{test} --out test"))["digest"]
    );
    assert_eq!(tasks("pending,running"), [""; 0]);
}

#[test]
#[ignore = "needs root, for a mount namespace"]
fn the_memory_limit_of_a_jobs_own_cgroup_is_heeded() {
    let sandbox = Sandbox::new();
    sandbox.write("membership", "0::/slurm/job_1/step_0\n");
    for (group, limit) in [("slurm/job_1", "200000000"), ("slurm/job_1/step_0", "max")] {
        for (file, text) in [("max", limit), ("current", "1000"), ("stat", "anon 1000")] {
            sandbox.write(&format!("cgroups/{group}/memory.{file}"), text);
        }
    }
    let script = "unshare --mount sh -ec 'mount --bind cgroups /sys/fs/cgroup
        mount --bind membership /proc/$$/cgroup
        exec tuner selfplay pst,option.hash=512 --games 2 --tc 1+0'";
    let output = sandbox.shell(script).output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(2) && message.contains("hash_mb"), "{message}");
}
