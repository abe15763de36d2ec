"""Playing games."""

from collections.abc import Iterator
from functools import partial

from .fastchess import write_books
from .measure import BINARIES, Bench, Figure


def thread_scaling(bench: Bench) -> Iterator[Figure]:
    def speed(threads: int) -> float:
        line = f"selfplay gnu1987 --games 400 --nodes 1000 --threads {threads}"
        return 400 / bench.tuner(line).seconds

    yield bench.ratio(
        "games a second, two threads over one", lambda: speed(2), lambda: speed(1), 1.9
    )


def memory(bench: Bench) -> Iterator[Figure]:
    few, many = (
        bench.tuner(f"selfplay pst --games {games} --nodes 20").megabytes
        for games in ("10k", "100k")
    )
    yield Figure(
        "peak memory, 100,000 games over 10,000", many / few, f"{many:.0f} / {few:.0f} MB", most=1.2
    )


def quick_start(bench: Bench) -> Iterator[Figure]:
    for seed in range(1, 6):
        run = bench.tuner(f"run quickstart --seed {seed} --threads 2")
        match = run.json()["steps"][-1]
        interval = f"{match['elo_low']:+.0f} to {match['elo_high']:+.0f}"
        yield Figure(f"quick start, seed {seed}: Elo", match["elo"], interval, least=45)
        yield Figure(f"quick start, seed {seed}: seconds", run.seconds, most=120)


def against_fastchess(bench: Bench) -> Iterator[Figure]:
    """The same set, openings, adjudication and threads on both sides, and every game saved."""
    games, engine = 400, BINARIES / "counterweight"
    book, _ = write_books(bench, games // 2)

    def ours(player: str) -> float:
        line = f"match {player} {player} --games {games} --nodes 1000 --threads 2"
        return games / bench.tuner(f"{line} --book {book} --book-order sequential").seconds

    def fastchess() -> float:
        line = (
            f"-engine cmd={engine} name=a -engine cmd={engine} name=b -each nodes=1000 "
            f"-rounds {games // 2} -repeat -concurrency 2 -openings file={book} format=epd "
            "-resign movecount=4 score=700 twosided=true -draw movenumber=40 movecount=8 score=10 "
            "-pgnout file=games.pgn"
        )
        return games / bench.run(bench.path("fastchess"), *line.split()).seconds

    for kind, player, target in [("built-in", "gnu1987", 1.7), ("outside", f"uci:{engine}", 1.0)]:
        title = f"{kind} players: games a second over fastchess's"
        yield bench.ratio(title, partial(ours, player), fastchess, target)
