"""The speed of the search."""

import tomllib
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from .measure import Bench, Figure

TARGETS = {"modern@1": 1.5, "modern": 1.2, "gnu1987": 1.2, "rogers": 1.5}
# 16 MB, one thread and depth 13.
STOCKFISH_BENCH = ["bench", "16", "1", "13"]


def speed(bench: Bench, name: str) -> float:
    return float(bench.tuner(f"bench {name}").json()["nps"])


def search_speed(bench: Bench) -> Iterator[Figure]:
    def stockfish() -> float:
        run = bench.run(bench.path("stockfish"), *STOCKFISH_BENCH)
        return float(run.output.rsplit("Nodes/second", 1)[1].strip(" :\n"))

    for name, target in TARGETS.items():
        title = f"{name}: nodes a second over Stockfish's"
        yield bench.ratio(title, partial(speed, bench, name), stockfish, target)


FIVE_TERMS = """
extends = "gnu1987"
[custom]
guarded = { squares = "own.knights & own.pawn_attacks & ~enemy.pawn_attacks", weight = 0 }
seventh = { squares = "own.rooks & rank_7", when = "enemy.king & rank_8", weight = 0 }
bad_bishop = { squares = "own.pawns & same_colour(own.bishops)", weight = 0 }
runner = { squares = "own.passed - behind(occupied)", by = "rank", weight = 0 }
pressure = { squares = "own.attacks & enemy.king_zone", by = "count", weight = 0 }
"""


def custom_terms(bench: Bench) -> Iterator[Figure]:
    """With weights of 0, both sides search the same tree.

    The difference is less than a machine's swings, so the turns are short and many.
    """
    five = bench.folder / "five.toml"
    five.write_text(FIVE_TERMS)
    sets = [
        (five, 0.85),
        *((path, 0.8) for name, path in bench.paths.items() if name == "custom-set"),
    ]
    for file, target in sets:
        base = file.parent / tomllib.loads(file.read_text())["extends"]
        names = (file, base if base.suffix else base.name)
        with_terms, without = (partial(speed, bench, f"{name} --depth 11") for name in names)
        title = f"{file.stem}: nodes a second over its base's"
        yield replace(bench, rounds=8 * bench.rounds).ratio(title, with_terms, without, target)
