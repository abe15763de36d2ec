"""Playing games."""

from collections.abc import Iterator

from .measure import Bench, Figure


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
        detail = f"Elo {match['elo']:+.0f}"
        yield Figure(
            f"quick start, seed {seed}: low end of the interval", match["elo_low"], detail, least=0
        )
        yield Figure(f"quick start, seed {seed}: seconds", run.seconds, most=120)
