"""Fitting `pst` to the TCEC positions, as a whole process."""

import lzma
import statistics
from collections.abc import Iterator
from pathlib import Path

from .measure import Bench, Figure

# To come within 0.01% of its optimum on this file, texel-tuner took this many times the CPU time of
# Stockfish 15.1's `go perft 6` on the same machine.
TEXEL_TUNER_IN_PERFTS = 44
LEAST_ERROR = 0.07821515


def unpacked(bench: Bench, copies: int) -> Path:
    source, path = bench.path("labelled"), bench.folder / f"{copies}.epd"
    data = lzma.decompress(source.read_bytes()) if source.suffix == ".xz" else source.read_bytes()
    with path.open("wb") as file:
        file.writelines([data] * copies)
    return path


def speed(bench: Bench) -> Iterator[Figure]:
    data = unpacked(bench, 1)

    def texel_tuner() -> float:
        perft = bench.run(bench.path("stockfish"), typed="go perft 6\nquit\n")
        return TEXEL_TUNER_IN_PERFTS * perft.cpu_seconds

    def ours() -> float:
        return bench.tuner(f"fit pst --data {data}").cpu_seconds

    yield bench.ratio("CPU seconds for a fit: texel-tuner's over ours", texel_tuner, ours, 10)
    loss = bench.tuner(f"fit pst --data {data} --prior 0 --holdout 0 --no-filter").json()[
        "loss_after"
    ]
    yield Figure(
        "a free fit: percent above the least error",
        100 * (loss / LEAST_ERROR - 1),
        f"{loss:.8f}",
        most=0.01,
    )


def growth(bench: Bench) -> Iterator[Figure]:
    files = [unpacked(bench, copies) for copies in (1, 10)]
    rounds = [
        [bench.tuner(f"fit pst --data {file}") for file in files] for _ in range(bench.rounds)
    ]
    times = statistics.median(large.cpu_seconds / small.cpu_seconds for small, large in rounds)
    yield Figure("CPU time for ten times the positions", times, most=11)
    small, large = rounds[0]
    further = large.json()["positions"] - small.json()["positions"]
    yield Figure(
        "bytes for each further position",
        (large.megabytes - small.megabytes) * 2**20 / further,
        most=120,
    )
