"""Reading many games."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from .measure import Bench, Figure


def sample_games(bench: Bench, games: int) -> Path:
    """A PGN file of whole games, with a score, a depth, a time and nodes after each move."""
    run, pgn = bench.folder / "run", bench.folder / "games.pgn"
    bench.tuner(
        f"tournament rogers rival pst chessmate --games {games // 6} --nodes 50 --out {run}"
    )
    bench.tuner(f"export {run} --to {pgn}")
    return pgn


def pgn_import(bench: Bench) -> Iterator[Figure]:
    full, plain = sample_games(bench, 24_000), bench.folder / "plain.pgn"
    plain.write_text(re.sub(r"\{[^[}]*", "{", full.read_text()).replace("{}", ""))

    def ours(pgn: Path, threads: int) -> float:
        return bench.tuner(f"import {pgn} --threads {threads}").seconds

    def pgn_extract(pgn: Path) -> float:
        return bench.run(bench.path("pgn-extract"), "-r", "-s", pgn).seconds

    for kind, pgn in [("scores", plain), ("depths and times too", full)]:
        for threads in (1, 2):
            title = f"{kind}, {threads} of 2 cores: over pgn-extract"
            yield bench.ratio(title, partial(pgn_extract, pgn), partial(ours, pgn, threads), 1.0)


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
