"""How time grows with the number of weights or players, and how well `--dry-run` foresees it."""

import math
import random
import statistics
from collections.abc import Iterator
from pathlib import Path

from .measure import Bench, Figure

ROWS = 50_000
GAMES_PER_PLAYER = 20


def features(bench: Bench, weights: int) -> Path:
    """Rows of ten features each, whose results follow from known weights."""
    chance, path = random.Random(1), bench.folder / f"{weights}.txt"
    truth = [chance.gauss(0, 30) for _ in range(weights)]
    with path.open("w") as file:
        for row in range(ROWS):
            counts = {at: chance.choice((-1, 1)) for at in chance.sample(range(weights), 10)}
            score = sum(truth[at] * count for at, count in counts.items())
            result = int(chance.random() < 1 / (1 + math.exp(-score / 150)))
            print(
                result, f"game={row // 5}", *(f"w{at}x:{n}" for at, n in counts.items()), file=file
            )
    return path


def games(bench: Bench, players: int) -> Path:
    chance, path = random.Random(1), bench.folder / f"{players}.pgn"
    with path.open("w") as file:
        for _ in range(GAMES_PER_PLAYER * players):
            white, black = chance.sample(range(players), 2)
            result = chance.choice(["1-0", "0-1", "1/2-1/2"])
            file.write(
                f'[White "p{white}"]\n[Black "p{black}"]\n[Result "{result}"]\n\n{result}\n\n'
            )
    return path


def cpu_seconds(bench: Bench, line: str) -> float:
    return statistics.median(bench.tuner(line).cpu_seconds for _ in range(bench.rounds))


def tenfold(bench: Bench) -> Iterator[Figure]:
    """Ten times the size may take twelve times as long, or two seconds."""
    cases = {
        "4,000 weights": [f"fit --features {features(bench, size)}" for size in (400, 4000)],
        "20,000 weights": [f"fit --features {features(bench, size)}" for size in (2000, 20_000)],
        "30,000 weights": [f"fit --features {features(bench, size)}" for size in (3000, 30_000)],
        "2,000 players": [f"elo {games(bench, size)}" for size in (200, 2000)],
    }
    for name, lines in cases.items():
        small, large = (cpu_seconds(bench, line) for line in lines)
        detail = f"{large / small:.1f} times the {small:.2f} of a tenth"
        yield Figure(f"{name}: CPU seconds", large, detail, most=max(2, 12 * small))


def forecasts(bench: Bench) -> Iterator[Figure]:
    run, labelled = bench.folder / "games", bench.path("labelled")
    bench.tuner(f"selfplay modern --games 3000 --soft-nodes 200 --out {run}")
    fits = {
        f"{size:,} weights": f"--features {features(bench, size)}" for size in (400, 4000, 30_000)
    }
    for name in ("pst", "gnu1987", "modern"):
        fits[f"{name}, labelled positions"] = f"{name} --data {labelled}"
        fits[f"{name}, games"] = f"{name} --data {run}"
    for name, arguments in fits.items():
        line = f"fit {arguments} --threads 1"
        foreseen, taken = (
            bench.tuner(f"{line} --dry-run").json()["seconds"],
            bench.tuner(line).seconds,
        )
        factor, detail = (
            max(foreseen / taken, taken / foreseen),
            f"{foreseen:.1f} s for {taken:.1f} s",
        )
        yield Figure(f"{name}: the forecast's factor", factor, detail, most=3)
