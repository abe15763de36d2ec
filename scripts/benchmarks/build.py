"""What it costs to build the programs."""

from collections.abc import Iterator

from .measure import ROOT, Bench, Figure


def cold(bench: Bench) -> Iterator[Figure]:
    manifest, target = ROOT / "Cargo.toml", bench.folder / "target"
    options = ["--release", "--locked", f"--manifest-path={manifest}", f"--target-dir={target}"]
    run = bench.run("cargo", "build", *options)
    yield Figure("a cold build: CPU minutes", run.cpu_seconds / 60, most=10)
    yield Figure("tuner: MB", (target / "release" / "tuner").stat().st_size / 1e6, most=40)
