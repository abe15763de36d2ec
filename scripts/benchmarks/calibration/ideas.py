"""`try`, and the repair of a misprint by `improve`."""

import itertools
import statistics
from collections.abc import Iterator
from pathlib import Path

from ..measure import Bench, Figure
from .shares import coverage, holds_elo

# Each counts pieces on squares that are no better than the rest.
MEANINGLESS = [
    f"own.{pieces} & ({squares})"
    for pieces in ("knights", "rooks", "queens", "king", "pawns")
    for squares in ("light", "dark")
]
GUESSES = (-100, -20, 20, 100)
# GNU Chess without its knights' table, to which a bonus for a central knight is worth about 30 Elo.
SPOILT = 'extends = "gnu1987"\n[knight]\nsquare = "off"\n'
CENTRAL = "own.knights & wide_centre"


def idea(bench: Bench, base: str | Path, squares: str, guess: int) -> Path:
    path = bench.folder / "idea.toml"
    path.write_text(f'extends = "{base}"\n[custom.idea]\nsquares = "{squares}"\nweight = {guess}\n')
    return path


def placebos(bench: Bench) -> Iterator[Figure]:
    """Shorter than the default, since the chance of a false pass does not depend on the length."""
    flags = "--selfplay-games 2000 --games 3000 --nodes 200"
    found = [
        bench.tuner(f"try {idea(bench, 'gnu1987', squares, guess)} {flags} --seed {seed}").json()
        for seed, (squares, guess) in enumerate(itertools.product(MEANINGLESS, GUESSES))
    ]
    verdicts = [it["verdict"] for it in found]
    detail = f"of {len(found)}; no gain in {verdicts.count('no gain')}"
    yield Figure("try: placebos that pass", verdicts.count("helps"), detail, most=4)
    yield coverage("  their Elo", (holds_elo(it, 0) for it in found))


def good_idea(bench: Bench) -> Iterator[Figure]:
    base = bench.folder / "base.toml"
    base.write_text(SPOILT)
    runs = [
        bench.tuner(f"try {idea(bench, base, CENTRAL, guess)} --seed {seed}")
        for seed, guess in zip(range(1, 11), itertools.cycle(GUESSES))
    ]
    found = [run.json() for run in runs]
    worth = f"of 10; its mean Elo is {statistics.mean(it['elo'] for it in found):.0f}"
    passes = sum(it["verdict"] == "helps" for it in found)
    yield Figure("try: passes of a good idea", passes, worth, least=9)
    yield Figure("  the longest, in seconds", max(run.seconds for run in runs), most=120)


def measure(bench: Bench) -> Iterator[Figure]:
    yield from good_idea(bench)
    yield from placebos(bench)


def repair(bench: Bench) -> Iterator[Figure]:
    for seed in range(1, bench.rounds + 1):
        folder = bench.folder / f"repaired-{seed}"
        bench.tuner(f"improve chessmate-printed --rounds 3 --seed {seed} --out {folder}")
        weights = bench.tuner(f"sets {folder}/weights.toml").json()["weights"]
        value = {weight["name"]: weight["value"] for weight in weights}
        ratio = value["material.rook"] / value["material.bishop"]
        yield Figure(f"the misprint, seed {seed}: rook over bishop", ratio, least=1)
        match = bench.tuner(
            f"match {folder}/weights.toml chessmate --games 2000 --nodes 500"
        ).json()
        interval = f"{match['elo_low']:+.0f} to {match['elo_high']:+.0f}"
        yield Figure("  Elo over chessmate", match["elo"], interval, least=0)
