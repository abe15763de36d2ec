"""`discover`, on labels that were drawn from a known evaluation."""

import csv
import math
import random
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ..measure import Bench, Figure

BASE = "gnu1987"
GAMES = 16_000
# Of a game's quiet positions, which leaves about eight.
KEPT_SHARE = 0.12
SCALE = math.log(10) / 400
PLACEBOS = 10
# Each with its weight. The base cannot say any of them, and the catalogue has none.
PLANTED = {
    'squares = "own.knights & own.pawn_attacks"': 50,
    'squares = "own.rooks & rank_7"': 100,
    'squares = "own.bishops & backward(own.pawns)"': -50,
    'squares = "enemy.pieces & own.attacks & ~enemy.pawn_attacks"': 40,
    'squares = "own.passed & own.rook_attacks"': 100,
    'squares = "own.isolated & ~enemy.pawn_files", when = "enemy.rooks"': -50,
    'squares = "own.queen_attacks & enemy.king_zone"': 40,
    'squares = "own.knights & enemy.wide_king_zone"': 80,
    'each = "own.queens", value = "7 - distance(here, enemy.king)"': 25,
    'squares = "own.knights", value = "count(own.pawns) - 5"': 20,
}


@dataclass
class Form:
    """Of the data, and of the search."""

    name: str
    # Whether one draw decides all of a game's labels, which makes them as alike as they can be.
    shares_luck: bool
    has_ids: bool
    least_found: int = 8
    flags: str = BASE


FORMS = [
    Form("games", shares_luck=True, has_ids=True),
    Form("independent positions", shares_luck=False, has_ids=False),
    Form("games without ids", shares_luck=True, has_ids=False, least_found=5),
    Form("against scores", shares_luck=True, has_ids=True, flags="--baseline scores"),
]


@dataclass
class Positions:
    bench: Bench
    fens: list[str]
    games: list[str]

    @classmethod
    def played(cls, bench: Bench) -> "Positions":
        games, table = bench.folder / "games", bench.folder / "games.csv"
        bench.tuner(f"selfplay {BASE} --games {GAMES} --nodes 100 --out {games}")
        bench.tuner(f"export {games} --to {table} --format csv")
        stream = random.Random(0)
        with table.open() as file:
            rows = [row for row in csv.DictReader(file) if stream.random() < KEPT_SHARE]
        return cls(bench, [row["fen"] for row in rows], [row["game"] for row in rows])

    def scores(self, keys: str | None = None, weight: int = 0) -> list[int]:
        """Those of the base, or else of one custom term alone."""
        fens, alone = self.bench.folder / "fens.txt", self.bench.folder / "alone.toml"
        fens.write_text("\n".join(self.fens))
        alone.write_text(f"custom.alone = {{ {keys}, weight = {weight} }}")
        found = self.bench.tuner(f"eval {alone if keys else BASE} --positions {fens}").json()
        return [it["score"] for it in found["positions"]]

    def labelled(self, truth: list[int], shown: list[int], seed: int, form: Form) -> Path:
        stream = random.Random(seed)
        games = self.games if form.shares_luck else [str(row) for row in range(len(self.fens))]
        luck = {game: stream.random() for game in dict.fromkeys(games)}
        has_ids = form.has_ids
        rows = [
            [fen, int(luck[game] < 1 / (1 + math.exp(-SCALE * true))), score, game][: 3 + has_ids]
            for fen, game, true, score in zip(self.fens, games, truth, shown)
        ]
        stream.shuffle(rows)
        path = self.bench.folder / "labelled.csv"
        with path.open("w", newline="") as file:
            csv.writer(file).writerows([["fen", "result", "score", "game"][: 3 + has_ids], *rows])
        return path


def definitions(bench: Bench, data: Path, form: Form, seed: int) -> list[str]:
    found = bench.tuner(f"discover {form.flags} --data {data} --verify-games 0 --seed {seed}")
    return [term["definition"] for term in found.json()["terms"]]


def measure(bench: Bench) -> Iterator[Figure]:
    positions = Positions.played(bench)
    base = positions.scores()
    planted = {keys: positions.scores(keys, weight) for keys, weight in PLANTED.items()}
    for form in FORMS:
        empty = sum(
            not definitions(bench, positions.labelled(base, base, seed, form), form, seed)
            for seed in range(PLACEBOS)
        )
        title = f"{form.name}: searches that find nothing"
        yield Figure(title, empty, f"of {PLACEBOS}", least=0.9 * PLACEBOS)
        missed, others = [], 0
        for seed, (keys, extra) in enumerate(planted.items(), PLACEBOS):
            truth = [score + more for score, more in zip(base, extra)]
            found = definitions(bench, positions.labelled(truth, base, seed, form), form, seed)
            others += len(found) - found.count(keys)
            missed += [] if keys in found else [f"{keys} as {found}"]
        detail = "; ".join([f"of {len(PLANTED)}, and {others} other terms", *missed])
        hits = len(PLANTED) - len(missed)
        yield Figure("  planted terms found word for word", hits, detail, least=form.least_found)


def strength(bench: Bench) -> Iterator[Figure]:
    for seed in range(1, bench.rounds + 1):
        start, folder = "gnu1987-tuned", bench.folder / f"discovered-{seed}"
        run = bench.tuner(f"discover {start} --seed {seed} --out {folder}")
        size = f"{len(run.json()['terms'])} terms, {run.megabytes:.0f} MB"
        yield Figure(f"discover {start}, seed {seed}: seconds", run.seconds, size, most=600)
        clocked = bench.tuner(
            f"match {folder}/weights.toml {start} --tc 0.4+0.004 --games 300"
        ).json()
        for limit, match, least in [
            ("1,000 nodes", run.json()["verify"], 150),
            ("0.4+0.004", clocked, 80),
        ]:
            interval = f"{match['elo_low']:+.0f} to {match['elo_high']:+.0f}"
            yield Figure(f"  Elo at {limit}", match["elo"], interval, least)
