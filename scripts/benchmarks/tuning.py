"""Two ways to tune by games, on equal games."""

import math
import statistics
from collections.abc import Iterator

from .measure import Bench, Figure

GAMES = 8000
LIMIT = "--nodes 100"
SEEDS = 4
JUDGING_GAMES = 4000
# Each weight of `gnu1987` with its spoiled value, and the range that a sweep is given.
PIECES = {"material.knight": (220, 200, 450), "material.rook": (680, 350, 750)}
MORE = {
    "material.bishop": (400, 200, 450),
    "material.queen": (800, 700, 1300),
    "pawn.doubled": (-45, -60, 20),
    "pawn.backward": (-35, -60, 20),
    "rook.no_own_pawn": (45, -20, 60),
    "rook.no_enemy_pawn": (-15, -20, 60),
    "king.castled": (-20, -30, 70),
    "pawn.centre_blocked": (15, -60, 20),
}


def against_spsa(bench: Bench) -> Iterator[Figure]:
    """The Elo that each wins back from a spoiled set. SPSA has its default steps."""
    for weights in (PIECES, PIECES | MORE):
        spoiled = bench.folder / f"spoiled-{len(weights)}.toml"
        lines = (f"{name} = {value}\n" for name, (value, _, _) in weights.items())
        spoiled.write_text('extends = "gnu1987"\n' + "".join(lines))
        flags = {
            "sweep": [f"--range {name}={low}..{high}" for name, (_, low, high) in weights.items()],
            "spsa": [f"--tune {name}" for name in weights],
        }
        for command, chosen in flags.items():
            line = f"{command} {spoiled} {' '.join(chosen)} --games {GAMES} {LIMIT}"
            runs = [
                bench.tuner(f"{line} --verify-games {JUDGING_GAMES} --seed {seed}").json()["verify"]
                for seed in range(1, SEEDS + 1)
            ]
            gains = [run["elo"] for run in runs]
            margin = math.hypot(*(run["elo_high"] - run["elo"] for run in runs)) / SEEDS
            detail = f"Elo ± {margin:.0f}; seeds gave {min(gains):.0f} to {max(gains):.0f}"
            yield Figure(f"{command}, {len(weights)} weights", statistics.mean(gains), detail)
