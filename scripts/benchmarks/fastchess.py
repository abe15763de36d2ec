"""Whether a fastchess line gives the same games here as there."""

import re
import shlex
from collections.abc import Iterator
from pathlib import Path

from .measure import BINARIES, Bench, Figure

PAIR = "{a} {b} -each nodes=400 -concurrency 2"
EPD = "-openings file={epd} format=epd"
PGN = "-openings file={pgn} format=pgn"
LINES = {
    "a PGN book": f"{PAIR} -rounds 30 -repeat {PGN} plies=8",
    "a shuffled book": f"{PAIR} -rounds 30 {EPD} order=random start=7 -srand 12345",
    "one-sided resignation": f"{PAIR} -rounds 40 {EPD} -resign movecount=3 score=300",
    "two-sided resignation": f"{PAIR} -rounds 40 {EPD} -resign movecount=2 score=90 twosided=true",
    "draws": f"{PAIR} -rounds 40 {PGN} plies=6 -draw movenumber=20 movecount=3 score=60",
    "a move cap": f"{PAIR} -rounds 20 {PGN} plies=9 -maxmoves 25 -reverse",
    "tablebases": f"{PAIR} -rounds 60 {EPD} -tb {{syzygy}}",
    "tablebase draws": f"{PAIR} -rounds 60 {EPD} -tb {{syzygy}} -tbpieces 4 -tbadjudicate DRAW",
    "single games": f"{PAIR} -rounds 21 -games 1 {EPD} -each restart=on",
    "fixed colours": f"{PAIR} -rounds 20 -games 1 -noswap {EPD}",
    "a round robin": f"{PAIR} {{c}} -rounds 7 {EPD} order=random -srand 3",
    "a gauntlet": f"{PAIR} {{c}} {{d}} -tournament gauntlet -seeds 2 -rounds 6 {PGN} plies=4",
    "a test": f"{PAIR} -concurrency 1 -rounds 200 {EPD} -sprt elo0=0 elo1=60 alpha=0.1 beta=0.02",
}


def write_books(bench: Bench, openings: int) -> tuple[Path, Path]:
    """As EPD and as PGN."""
    run, table, epd, pgn = (bench.folder / it for it in ("run", "fens.csv", "book.epd", "book.pgn"))
    bench.tuner(f"selfplay pst --games {openings} --nodes 10 --out {run}")
    bench.tuner(f"export {run} --to {pgn}")
    # fastchess stops reading a line at a number such as `6...` after a comment.
    pgn.write_text(re.sub(r"\{[^}]*\}\s(\d+\.\.\. )?", "", pgn.read_text()))
    bench.tuner(f"export {run} --to {table} --format csv --no-filter")
    rows = [line.split(",") for line in table.read_text().splitlines()[1:]]
    epd.write_text("".join({row[3]: row[0] + "\n" for row in reversed(rows)}.values()))
    return epd, pgn


def games_in(pgn: Path) -> list[str]:
    """Each game's players, start, moves, scores, depths and result."""
    games = []
    for text in pgn.read_text().split("[Event ")[1:]:
        tags, moves = text.split("\n\n", 1)
        kept = sorted(re.findall(r"\[(?:White|Black|FEN) .*", tags))
        moves = re.sub(r"\d+\.\d+s[^}]*", "", moves).replace("+0.00", "0.00")
        games.append(" ".join(kept + re.sub(r"\d+\.+\s", "", moves).split()))
    return sorted(games)


def outcome(bench: Bench, program: list[str | Path], line: str) -> tuple[list[str], list[str]]:
    """The games, and the last counts that were printed."""
    pgn = bench.folder / "games.pgn"
    printed = bench.run(*program, *shlex.split(f"{line} -pgnout file={pgn} append=false")).output
    counts = ["^Games: .*", r"^Ptnml.*?\]", "^LLR: .*", r"^SPRT \(.*", r"^ +1 \S+ +\S+"]
    return games_in(pgn), [it for c in counts for it in re.findall(c, printed, re.MULTILINE)[-1:]]


def same_games(bench: Bench) -> Iterator[Figure]:
    epd, pgn = write_books(bench, 200)
    sets = dict(zip("abcd", ["gnu1987", "rogers", "pst", "chessmate"]))
    engines = {
        key: f"-engine cmd={BINARIES / 'counterweight'} args={name} name={name}"
        for key, name in sets.items()
    }
    for title, template in LINES.items():
        line = template.format(epd=epd, pgn=pgn, syzygy=bench.path("syzygy"), **engines)
        theirs, their_counts = outcome(bench, [bench.path("fastchess")], line)
        ours, our_counts = outcome(bench, [BINARIES / "tuner", "fastchess"], line)
        differences = len(set(ours) ^ set(theirs)) + (our_counts != their_counts)
        detail = f"{len(ours)} games" + (f"; {our_counts}, {their_counts}" if differences else "")
        yield Figure(f"{title}: differences", differences, detail, most=0)
