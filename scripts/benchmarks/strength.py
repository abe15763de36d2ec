"""Games under a clock, against the last Stockfish without a network."""

from collections.abc import Iterator

from .measure import Bench, Figure

OPTIONS = "option.Hash=16,option.Contempt=0,option.Move Overhead=10"


def against_stockfish(bench: Bench) -> Iterator[Figure]:
    def match(clock: str, games: int) -> tuple[dict[str, float], str]:
        players = f"modern 'uci:{bench.path('stockfish')},{OPTIONS}'"
        line = f"match {players} --tc {clock} --games {games} --book {bench.path('book')}"
        found = bench.tuner(line).json()
        counts = "{wins} won, {draws} drawn, {losses} lost, {forfeits} forfeited".format(**found)
        return found, "{elo:+.0f} ({elo_low:+.0f} to {elo_high:+.0f}); ".format(**found) + counts

    found, detail = match("2+0.02", 600)
    yield Figure("2+0.02: the low end of the Elo's interval", found["elo_low"], detail, least=0)
    found, detail = match("8+0.08", 300)
    yield Figure("8+0.08: Elo", found["elo"], detail, least=-80)
