"""The speed of the search."""

from collections.abc import Iterator
from functools import partial

from .measure import Bench, Figure

TARGETS = {"gnu1987": 1.5, "rogers": 2.2}
# 16 MB, one thread, depth 13, and `Use NNUE` off.
STOCKFISH_BENCH = ["bench", "16", "1", "13", "default", "depth", "classical"]


def search_speed(bench: Bench) -> Iterator[Figure]:
    def ours(name: str) -> float:
        return float(bench.tuner(f"bench {name}").json()["nps"])

    def stockfish() -> float:
        run = bench.run(bench.path("stockfish"), *STOCKFISH_BENCH)
        return float(run.output.rsplit("Nodes/second", 1)[1].strip(" :\n"))

    for name, target in TARGETS.items():
        title = f"{name}: nodes a second over Stockfish's"
        yield bench.ratio(title, partial(ours, name), stockfish, target)
