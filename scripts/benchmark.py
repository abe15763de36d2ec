#!/usr/bin/env python3
"""Measures Counterweight against its targets, taking turns with each peer in one run.

Build with `cargo build --release` first, and keep the machine quiet. Needs GNU time.
"""

import argparse
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks import build, engine, fastchess, fits, games, growth, logs, strength, tuning
from benchmarks.calibration import fits as fit_claims
from benchmarks.calibration import games as game_claims
from benchmarks.calibration import ideas, studies, terms
from benchmarks.measure import Bench, Figure

BENCHMARKS: dict[str, Callable[[Bench], Iterator[Figure]]] = {
    "strength": strength.against_stockfish,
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
    "fit-threads": fits.thread_scaling,
    "fit-size": fits.growth,
    "growth": growth.tenfold,
    "dry-run": growth.forecasts,
    "build": build.cold,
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
PEERS = {
    "stockfish": "Stockfish at commit 9587eeeb5, built for this processor",
    "book": "the openings of the games against it",
    "fastchess": "fastchess",
    "pgn-extract": "pgn-extract",
    "texel-tuner": "texel-tuner for `pst`, at its own learning rate (see docs/benchmarks.md)",
    "tuned-texel-tuner": "the same, at the best learning rate and with K given",
    "labelled": "the TCEC file of 725,000 labelled positions, as text or xz",
    "custom-set": "a set with custom terms",
    "syzygy": "a folder of tablebases",
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"of {', '.join(BENCHMARKS)} (default: all)")
    parser.add_argument("--rounds", type=int, default=5, help="turns that each side takes")
    for peer, meaning in PEERS.items():
        parser.add_argument(f"--{peer}", dest=peer, type=Path, metavar="PATH", help=meaning)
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
