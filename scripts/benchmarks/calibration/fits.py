"""Weights and omissions, from the games of players with wrong beliefs."""

import csv
import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..measure import Bench, Figure
from .shares import Z_95, coverage, false_claims, holds_weight

SAMPLES = 40
GAMES = 1000
# The truth is a fit to the results of this many other games.
TRUTH_GAMES = 60_000
NODES = 100
# Of a game's quiet positions, which leaves about twenty.
KEPT_SHARE = 0.2
OMITTED = "--omit material.knight --omit men.exchange --omit pawn.unmoved --holdout 0.5"
PLACEBO = 'extends = "gnu1987"\n[custom.placebo]\nsquares = "own.knights & light"\nweight = {}\n'


def selfplay(bench: Bench, player: str | Path, games: int, seed: int) -> Path:
    folder = bench.folder / f"{Path(player).stem}-{seed}"
    bench.tuner(f"selfplay {player} --games {games} --nodes {NODES} --seed {seed} --out {folder}")
    return folder


def shuffled(bench: Bench, games: Path) -> Path:
    """Some of the positions, without their scores, games or order."""
    table, lines = games.with_suffix(".csv"), games.with_suffix(".txt")
    bench.tuner(f"export {games} --to {table} --format csv")
    stream = random.Random(games.name)
    with table.open() as file:
        rows = [row for row in csv.DictReader(file) if stream.random() < KEPT_SHARE]
    stream.shuffle(rows)
    lines.write_text("".join(f"{row['fen']} [{row['result']}]\n" for row in rows))
    return lines


def fit(bench: Bench, start: str | Path, data: Path, flags: str = "") -> Any:
    return bench.tuner(f"fit {start} --data {data} {flags}").json()


def misprint(bench: Bench) -> Iterator[Figure]:
    player = "chessmate-printed"
    many = selfplay(bench, player, TRUTH_GAMES, 0)
    whole = fit(bench, player, many, "--label result --prior 0 --holdout 0")
    truth = {weight["name"]: weight["value"] for weight in whole["weights"]}
    samples = [selfplay(bench, player, GAMES, seed) for seed in range(1, SAMPLES + 1)]
    for name, files, flags in [
        ("the default fit", samples, ""),
        ("--label result --prior 0", samples, "--label result --prior 0"),
        ("--label result", samples, "--label result"),
        ("--label td", samples, "--label td"),
        ("edition 1", samples, "--edition 1"),
        ("shuffled, no ids", [shuffled(bench, games) for games in samples], ""),
    ]:
        fits = [fit(bench, player, data, flags) for data in files]
        weights = [it for found in fits for it in found["weights"] if it["status"] == "fitted"]
        yield coverage(f"weights, {name}", (holds_weight(it, truth[it["name"]]) for it in weights))
        bishops = (it for it in weights if it["name"] == "material.bishop")
        yield coverage("  the bishop", (holds_weight(it, truth[it["name"]]) for it in bishops))

    rises = fit(bench, player, many, OMITTED)["omissions"]
    found = [fit(bench, player, games, OMITTED)["omissions"] for games in samples]
    yield coverage(
        "omissions",
        (
            abs(own["loss_change"] - true["loss_change"]) <= Z_95 * own["stderr"]
            for omissions in found
            for own, true in zip(omissions, rises)
        ),
    )


def placebo(bench: Bench) -> Iterator[Figure]:
    for guess in (20, -20):
        player = bench.folder / f"guess{guess}.toml"
        player.write_text(PLACEBO.format(guess))
        samples = [selfplay(bench, player, GAMES, seed) for seed in range(SAMPLES)]
        for name, files in [("", samples), (", no ids", [shuffled(bench, it) for it in samples])]:
            fits = [fit(bench, player, it, "--only custom --omit custom") for it in files]
            yield false_claims(
                f"a placebo's weight, guessed at {guess:+}{name}",
                (not holds_weight(found["weights"][0], 0) for found in fits),
            )
            rises = (found["omissions"][0] for found in fits)
            yield false_claims(
                "  its omission", (it["loss_change"] > Z_95 * it["stderr"] for it in rises)
            )


def measure(bench: Bench) -> Iterator[Figure]:
    yield from misprint(bench)
    yield from placebo(bench)


def unseen_games(bench: Bench) -> Iterator[Figure]:
    """Shuffled positions without ids: the default prior against the best single one."""
    data, unseen = shuffled(bench, selfplay(bench, "gnu1987", 4000, 1)), bench.folder / "unseen"
    bench.tuner(f"selfplay gnu1987 --games 6000 --nodes {NODES} --seed 2 --out {unseen}")

    def loss(start: str, flags: str) -> float:
        found = fit(bench, start, data, f"{flags} --out {bench.folder / (start + flags[8:])}")
        still = "--label result --only material.knight --holdout 0 --max-passes 1"
        weights = Path(found["folder"]) / "weights.toml"
        return float(
            fit(bench, weights, unseen, f"{still} --scale {found['scale']}")["loss_before"]
        )

    for start in ("pst", "gnu1987"):
        best = min(loss(start, f"--prior {prior}") for prior in (1, 3, 10, 30, 100, 300, 1000))
        excess = 100 * (loss(start, "") / best - 1)
        yield Figure(f"{start}, no ids: percent above the best ridge fit", excess, most=1)
