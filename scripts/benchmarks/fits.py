"""Fitting `pst` to the TCEC positions, as a whole process."""

import lzma
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from .measure import Bench, Figure

# The least mean squared error that texel-tuner reaches on this file.
LEAST_ERROR = 0.07821515
# These make 50 million positions.
MOST_COPIES = 69


def unpacked(bench: Bench, copies: int) -> Path:
    source, path = bench.path("labelled"), bench.folder / f"{copies}.epd"
    data = lzma.decompress(source.read_bytes()) if source.suffix == ".xz" else source.read_bytes()
    with path.open("wb") as file:
        file.writelines([data] * copies)
    return path


def percent_above_least(error: float) -> float:
    return 100 * (error / LEAST_ERROR - 1)


def speed(bench: Bench) -> Iterator[Figure]:
    data, sources = unpacked(bench, 1), bench.folder / "sources.csv"
    sources.write_text(f"{data},0,0\n")

    def texel_tuner(build: str) -> float:
        run = bench.run(bench.path(build), sources)
        error = float(re.findall(r", error ([0-9.]+)", run.output)[-1])
        if percent_above_least(error) > 0.01:
            raise SystemExit(f"--{build} stopped at an error of {error}: give it more epochs")
        return run.cpu_seconds

    def ours() -> float:
        return bench.tuner(f"fit pst --data {data}").cpu_seconds

    for build, target in [("texel-tuner", 25), ("tuned-texel-tuner", 1)]:
        title = f"CPU seconds for a fit: {build}'s over ours"
        yield bench.ratio(title, partial(texel_tuner, build), ours, target)
    free = bench.tuner(f"fit pst --data {data} --prior 0 --holdout 0 --no-filter")
    loss = free.json()["loss_after"]
    title = "a free fit: percent above the least error"
    yield Figure(title, percent_above_least(loss), f"{loss:.8f}", most=0.01)


def thread_scaling(bench: Bench) -> Iterator[Figure]:
    data = unpacked(bench, 1)

    def seconds(threads: int) -> float:
        return bench.tuner(f"fit pst --data {data} --threads {threads}").seconds

    title = "a fit's speed, two threads over one"
    yield bench.ratio(title, partial(seconds, 1), partial(seconds, 2), 1.7)


def growth(bench: Bench) -> Iterator[Figure]:
    small = bench.tuner(f"fit pst --data {unpacked(bench, 1)}")
    for copies in (10, MOST_COPIES):
        large = bench.tuner(f"fit pst --data {unpacked(bench, copies)}")
        times = large.cpu_seconds / small.cpu_seconds
        yield Figure(f"CPU time for {copies} times the positions", times, most=1.1 * copies)
        further = large.json()["positions"] - small.json()["positions"]
        each = (large.megabytes - small.megabytes) * 2**20 / further
        yield Figure("bytes for each further position", each, f"{further:,} more", most=64)
