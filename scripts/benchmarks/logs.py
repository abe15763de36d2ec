"""Reading many games."""

from collections.abc import Iterator
from pathlib import Path

from .measure import Bench, Figure


def sample_games(bench: Bench, games: int) -> Path:
    """A PGN file of whole games, with a score after each move."""
    run, pgn = bench.folder / "run", bench.folder / "games.pgn"
    bench.tuner(
        f"tournament rogers rival pst chessmate --games {games // 6} --nodes 50 --out {run}"
    )
    bench.tuner(f"export {run} --to {pgn}")
    return pgn


def pgn_import(bench: Bench) -> Iterator[Figure]:
    pgn = sample_games(bench, 24_000)
    yield bench.ratio(
        "seconds for PGN: pgn-extract's check over our import",
        lambda: bench.run(bench.path("pgn-extract"), "-r", "-s", pgn).seconds,
        lambda: bench.tuner(f"import {pgn} --threads 1").seconds,
        1.0,
    )


def million_games(bench: Bench) -> Iterator[Figure]:
    """The games are copies under other names, since playing them all would take long."""
    text, log = sample_games(bench, 24_000).read_text(), bench.folder / "log.parquet"
    many = bench.folder / "many.pgn"
    with many.open("w") as file:
        for copy in range(42):
            file.write(
                text.replace('"rogers"', f'"rogers {copy}"').replace('"pst"', f'"pst {copy}"')
            )
    bench.tuner(f"export {many} --to {log}")
    run = bench.tuner(f"elo {log}")
    detail = f"{run.json()['games']:,} games"
    yield Figure("rating a million games: seconds", run.seconds, detail, most=20)
    yield Figure("rating a million games: MB", run.megabytes, most=500)
