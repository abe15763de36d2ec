"""Many questions from the same games, odds, averages over seeds, and chosen data."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..measure import Bench, Figure
from .fits import selfplay
from .games import LIMIT, equals, nonsense, repeated
from .shares import Z_95, coverage, false_claims, holds_elo, holds_weight

# Each truth that is not known to be 0 comes from this many other games.
TRUTH_GAMES = 50_000
TERMS = "--each '{pawn.passed_free,knight.square,*.mobility,pawn.doubled,material.bishop}'"
KINDS = ["pawns", "knights", "bishops", "rooks", "queens", "king"]
IDLE = 'extends = "gnu1987"\n' + "".join(
    f'custom.{kind} = {{ squares = "own.{kind} & light", weight = {(-1) ** at} }}\n'
    for at, kind in enumerate(KINDS)
)
# Either term keeps the player from giving its queen away.
TWINS = """material.queen = "off"
custom.one = { squares = "own.queens", weight = 700 }
custom.other = { squares = "own.queens", weight = 700 }
"""
SPOILED = 'extends = "gnu1987"\nmaterial = { knight = 220, rook = 680 }\n'
PIECES = "--range material.knight=200..450 --range material.rook=350..750"
POOLED = """edition = 2
[[step]]
kind = "{kind}"
players = {players}
games = 20
nodes = 50
grid = {{ seed = {seeds} }}
"""
FITS = """edition = 2
step = [
    {{ kind = "selfplay", players = ["{set}"], games = 300, nodes = 50, grid.seed = {seeds} }},
    {{ kind = "fit", set = "{set}", data = ["selfplay"], only = ["custom"] }},
]
"""
# Two sets that are made in the same way are equal on average, though no two of them are.
TWO_FITS = """edition = 2
step = [
    {{ kind = "import", files = ["{games}"], grid = {{ seed = {seeds} }} }},
    {{ name = "a", kind = "fit", set = "textbook", data = ["import"], share = 0.03, prior = 1 }},
    {{ name = "b", kind = "fit", set = "textbook", data = ["import"], share = 0.03, prior = 1 }},
    {{ kind = "match", players = ["a", "b"], games = 200, nodes = 50 }},
]
"""


def written(bench: Bench, name: str, text: str) -> Path:
    path = bench.folder / f"{name}.toml"
    path.write_text(text)
    return path


def has_claim(effects: list[Any]) -> bool:
    """Holm's method rejects something exactly when Bonferroni's does."""
    return any(2 * min(it["los"], 1 - it["los"]) * len(effects) < 0.05 for it in effects)


def effects(bench: Bench, name: str, line: str, key: str) -> Iterator[Figure]:
    long = bench.tuner(f"{line} --games {TRUTH_GAMES} --seed 0").json()
    truth = {it["name"]: it["elo"] for it in long[key]}
    for games in (60, 600):
        found = [it for run in repeated(bench, f"{line} --games {games}", 50) for it in run[key]]
        yield coverage(f"{name}, {games} games", (holds_elo(it, truth[it["name"]]) for it in found))


def ablations(bench: Bench) -> Iterator[Figure]:
    together = f"--together {LIMIT}"
    yield from effects(bench, "together", f"ablate gnu1987 {TERMS} {together}", "ablations")
    idle = written(bench, "idle", IDLE)
    found = repeated(bench, f"ablate {idle} --each custom {together} --games 600", 100)
    yield false_claims("  an idle term", (has_claim(it["ablations"]) for it in found))
    yield false_claims("  a pair of idle terms", (bool(it["interactions"]) for it in found))

    twins = written(bench, "twins", IDLE + TWINS)
    line = f"ablate {twins} --each custom {together}"
    [truth] = bench.tuner(f"{line} --games 20000 --seed 0").json()["interactions"]
    pairs = [it["interactions"] for it in repeated(bench, f"{line} --games 2000", 20)]
    named = [it for found in pairs for it in found if it["names"] == truth["names"]]
    yield Figure("a planted pair", len(named), "of 20 named", least=18)
    yield coverage("  its size", (holds_elo(it, truth["elo"]) for it in named))


def attributions(bench: Bench) -> Iterator[Figure]:
    spoiled = written(bench, "blind", SPOILED + 'knight.square = "off"\npawn.doubled = -30\n')
    yield from effects(bench, "attribute", f"attribute gnu1987 {spoiled} {LIMIT}", "differences")
    line = f"attribute gnu1987 {written(bench, 'idle', IDLE)} {LIMIT} --games 300"
    found = repeated(bench, line, 100)
    yield false_claims("  an idle difference", (has_claim(it["differences"]) for it in found))


def sums(bench: Bench) -> Iterator[Figure]:
    """With two differences, their figures add up to the Elo of a plain match."""
    players = f"gnu1987 {written(bench, 'spoiled', SPOILED)} {LIMIT}"
    truth = bench.tuner(f"match {players} --games {TRUTH_GAMES} --seed 0").json()["elo"]
    found = repeated(bench, f"attribute {players} --games 300", 100)
    yield coverage("the sum of differences", (holds_elo(it["sum"], truth) for it in found))


def held_ranges(bench: Bench) -> Iterator[Figure]:
    """Whatever a rook is worth, light squares are no better than dark ones."""
    line = f"sweep {nonsense(bench, 60)} --range custom.light=-150..400"
    line += f" --range material.rook=200..750 {LIMIT} --verify-games 0 --games 1000"
    bests = [it["optimum"][0] for it in repeated(bench, line, 60)]
    yield coverage("with the other held", (it["held_low"] <= 0 <= it["held_high"] for it in bests))


def ranges(bench: Bench) -> Iterator[Figure]:
    sweep = f"{LIMIT} --verify-games 0"
    line = f"sweep {nonsense(bench, 60)} --range custom.light=-150..400 {sweep} --games 1000"
    bests = [it["optimum"][0] for it in repeated(bench, line, 60)]
    yield coverage("a range, best at 0", (it["low"] <= 0 <= it["high"] for it in bests))

    line = f"sweep {written(bench, 'spoiled', SPOILED)} {PIECES} {sweep}"
    long = bench.tuner(f"{line} --games {2 * TRUTH_GAMES} --seed 0").json()
    truth = {it["name"]: it["value"] for it in long["optimum"]}
    bests = [it for run in repeated(bench, f"{line} --games 4000", 30) for it in run["optimum"]]
    yield coverage("two pieces", (it["low"] <= truth[it["name"]] <= it["high"] for it in bests))

    idle = " ".join(f"--range custom.{kind}=-2..2" for kind in KINDS[:3])
    found = repeated(bench, f"sweep {written(bench, 'idle', IDLE)} {idle} {sweep} --games 300", 100)
    peaks = (not all(it["flat"] for it in run["optimum"]) for run in found)
    yield false_claims("  a peak in idle terms", peaks)


def odds(bench: Bench) -> Iterator[Figure]:
    line = f"match gnu1987 gnu1987 --give knight {LIMIT}"
    truth = bench.tuner(f"{line} --games 10000 --seed 0").json()["elo"]
    for games in (10, 100):
        found = repeated(bench, f"{line} --games {games}", 100)
        yield coverage(f"odds, {games} games", (holds_elo(it, truth) for it in found))


def means(bench: Bench, text: str, samples: int, **values: Any) -> Iterator[Any]:
    """The first figure of each sample's last grid, as a mean of three seeds."""
    for sample in range(1, samples + 1):
        seeds = [3 * sample, 3 * sample + 1, 3 * sample + 2]
        grid = written(bench, "grid", text.format(seeds=seeds, **values))
        yield bench.tuner(f"run {grid}").json()["grids"][-1]["rows"][0]["figures"][0]


def holds(mean: Any, truth: float) -> bool:
    return holds_elo({"elo_low": mean["low"], "elo_high": mean["high"]}, truth)


def mean_elos(bench: Bench) -> Iterator[Figure]:
    truth = bench.tuner(f"match gnu1987 rogers {LIMIT} --games 8000 --seed 0").json()["elo"]
    found = means(bench, POOLED, 100, kind="match", players=["gnu1987", "rogers"])
    yield coverage("three seeds of a match", (holds(it, truth) for it in found))
    found = means(bench, POOLED, 100, kind="match", players=[str(it) for it in equals(bench)[:2]])
    yield false_claims("  between equals", (not holds(it, 0) for it in found))
    games = selfplay(bench, "textbook", 2000, 0) / "games.parquet"
    found = means(bench, TWO_FITS, 60, games=games)
    yield coverage("three seeds of fitted sets", (holds(it, 0) for it in found))


def other_means(bench: Bench) -> Iterator[Figure]:
    players = ["gnu1987", "textbook", "rogers"]
    long = bench.tuner(f"tournament {' '.join(players)} {LIMIT} --games 8000 --seed 0").json()
    truth = {it["name"]: it["elo"] for it in long["players"]}
    found = means(bench, POOLED, 100, kind="tournament", players=players)
    yield coverage("three seeds of a rating", (holds(it, truth[it["name"]]) for it in found))
    found = means(bench, FITS, 60, set=nonsense(bench, 20))
    yield coverage("three seeds of an idle weight", (holds(it, 0) for it in found))


def chosen_data(bench: Bench) -> Iterator[Figure]:
    player = nonsense(bench, 20)
    fit = f"fit {player} --only material --only custom --where 'ply > 20' --one-per material"
    fit += " --white-advantage --data"
    many = selfplay(bench, player, 30_000, 0)
    whole = bench.tuner(f"{fit} {many} --prior 0 --holdout 0").json()["weights"]
    truth = {it["name"]: it["value"] for it in whole}
    samples = (selfplay(bench, player, 1000, seed) for seed in range(1, 41))
    weights = [it for games in samples for it in bench.tuner(f"{fit} {games}").json()["weights"]]
    for name, prefix in [("pieces, one per balance", "material"), ("White's advantage", "white")]:
        own = (it for it in weights if it["name"].startswith(prefix) and it["status"] == "fitted")
        yield coverage(name, (holds_weight(it, truth[it["name"]]) for it in own))
    idle = (it for it in weights if it["name"] == "custom.light")
    yield false_claims("  an idle term", (abs(it["value"]) > Z_95 * it["stderr"] for it in idle))


def measure(bench: Bench) -> Iterator[Figure]:
    randomised = (ablations, attributions, sums, ranges, held_ranges)
    for claims in (*randomised, odds, mean_elos, other_means, chosen_data):
        yield from claims(bench)
