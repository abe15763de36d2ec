#!/usr/bin/env python3
"""Measures Counterweight against its targets, taking turns with each peer in one run.

Build with `cargo build --release` first, and keep the machine quiet. Needs GNU time.
"""

import argparse
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks import engine, fastchess, fits, games, logs, tuning
from benchmarks.calibration import fits as fit_claims
from benchmarks.calibration import games as game_claims
from benchmarks.calibration import ideas, studies, terms
from benchmarks.measure import Bench, Figure

BENCHMARKS: dict[str, Callable[[Bench], Iterator[Figure]]] = {
    "search": engine.search_speed,
    "custom": engine.custom_terms,
    "threads": games.thread_scaling,
    "memory": games.memory,
    "quickstart": games.quick_start,
    "arena": games.against_fastchess,
    "fastchess": fastchess.same_games,
    "import": logs.pgn_import,
    "million": logs.million_games,
    "fit": fits.speed,
    "fit-size": fits.growth,
    "calibration-fits": fit_claims.measure,
    "calibration-games": game_claims.measure,
    "calibration-try": ideas.measure,
    "calibration-discover": terms.measure,
    "calibration-studies": studies.measure,
    "spsa": tuning.against_spsa,
    "discover": terms.strength,
    "shuffled": fit_claims.unseen_games,
    "misprint": ideas.repair,
}
# Programs, the TCEC file of 725,000 labelled positions as text or xz, a set with custom terms, and a
# folder of tablebases.
PEERS = ["stockfish", "fastchess", "pgn-extract", "labelled", "custom-set", "syzygy"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"of {', '.join(BENCHMARKS)} (default: all)")
    parser.add_argument("--rounds", type=int, default=5, help="turns that each side takes")
    for peer in PEERS:
        parser.add_argument(f"--{peer}", dest=peer, type=Path, metavar="PATH")
    arguments = parser.parse_args()
    for name in set(arguments.names) - set(BENCHMARKS):
        parser.error(f"unknown benchmark {name}")

    paths = {peer: path.resolve() for peer in PEERS if (path := getattr(arguments, peer))}
    missed = 0
    for name in arguments.names or BENCHMARKS:
        with tempfile.TemporaryDirectory() as folder:
            for figure in BENCHMARKS[name](Bench(Path(folder), arguments.rounds, paths)):
                print(figure, flush=True)
                missed += not figure.is_met()
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
