"""Elo, ratings and best values, from real games."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..measure import BINARIES, Bench, Figure
from .shares import coverage, false_claims, holds_elo

SAMPLES = 100
LIMIT = "--nodes 50"
# The truth is a match or a tournament with this many other games in each pairing.
TRUTH_GAMES = 8000
PLAYERS = "gnu1987 textbook rogers chessmate"
# Light squares are no better than dark ones, so this term's best weight is 0.
NONSENSE = """extends = "gnu1987"
[custom.light]
squares = "own.knights & light"
weight = {}
"""


def nonsense(bench: Bench, weight: float) -> Path:
    path = bench.folder / f"nonsense{weight}.toml"
    path.write_text(NONSENSE.format(weight))
    return path


def repeated(bench: Bench, line: str, samples: int = SAMPLES) -> list[Any]:
    return [bench.tuner(f"{line} --seed {seed}").json() for seed in range(1, samples + 1)]


def equals(bench: Bench) -> list[Path]:
    """Players who play other moves, but differ by too little to measure."""
    return [nonsense(bench, weight) for weight in (1, -1, 2, -2)]


def matches(bench: Bench) -> Iterator[Figure]:
    line = f"match gnu1987 rogers {LIMIT}"
    truth = bench.tuner(f"{line} --games {TRUTH_GAMES} --seed 0").json()["elo"]
    for pairs in (3, 10, 100):
        found = repeated(bench, f"{line} --games {2 * pairs}")
        yield coverage(f"Elo, {pairs} pairs", (holds_elo(it, truth) for it in found))
        a, b, *_ = equals(bench)
        found = repeated(bench, f"match {a} {b} {LIMIT} --games {2 * pairs}")
        yield false_claims("  between equals", (not 0.025 <= it["los"] <= 0.975 for it in found))


def tournaments(bench: Bench) -> Iterator[Figure]:
    line = f"tournament {PLAYERS} {LIMIT}"
    long = bench.tuner(f"{line} --games {TRUTH_GAMES} --seed 0").json()
    truth = {player["name"]: player["elo"] for player in long["players"]}
    for pairs in (3, 25):
        found = [it for it in repeated(bench, f"{line} --games {2 * pairs}") if "lead" in it]
        players = (player for it in found for player in it["players"])
        yield coverage(
            f"ratings, {pairs} pairs", (holds_elo(it, truth[it["name"]]) for it in players)
        )
        names = " ".join(map(str, equals(bench)))
        found = repeated(bench, f"tournament {names} {LIMIT} --games {2 * pairs}")
        leads = (it.get("lead", {"los": 0})["los"] > 0.975 for it in found)
        yield false_claims("  a strongest among equals", leads)


def sweeps(bench: Bench) -> Iterator[Figure]:
    line = f"sweep {nonsense(bench, 60)} custom.light {LIMIT}"
    for pairs in (5, 50):
        found = repeated(bench, f"{line} --values -200,-80,-20,200 --games {2 * pairs}")
        bests = [it["best"] for it in found]
        yield coverage(
            f"best values, {pairs} pairs", (it["low"] <= 0 <= it["high"] for it in bests)
        )
        flat = f"sweep {nonsense(bench, 0)} custom.light {LIMIT} --values -2,-1,1,2"
        sweep: list[str | Path] = [
            BINARIES / "tuner",
            *flat.split(),
            "--games",
            str(2 * pairs),
            "--seed",
        ]
        said = (bench.run(*sweep, str(seed)).output for seed in range(SAMPLES))
        yield false_claims("  on a level curve", ("no value of" not in it for it in said))


def measure(bench: Bench) -> Iterator[Figure]:
    yield from matches(bench)
    yield from tournaments(bench)
    yield from sweeps(bench)
