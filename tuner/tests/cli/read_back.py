"""Checks our logs and their PGN with python-chess, pyarrow and pgn-extract."""

import subprocess
import sys

import chess.pgn
import chess.polyglot
import pyarrow.parquet


def rows(run):
    return pyarrow.parquet.read_table(f"{run}/games.parquet").to_pylist()


for run in ["frc", "booked", "annotated"]:
    extract = ["pgn-extract", "-s", "--allownullmoves", "-o", "extracted.pgn", f"{run}.pgn"]
    subprocess.run(extract, check=True)
    for name in [f"{run}.pgn", "extracted.pgn"]:
        with open(name, encoding="utf-8") as file:
            for row in rows(run):
                game = chess.pgn.read_game(file)
                assert not game.errors and game.headers["Result"] == row["result"], row
                assert game.board().fen() == row["start_fen"], row
                assert " ".join(move.uci() for move in game.mainline_moves()) == row["moves"], row
                for node, score in zip(game.mainline(), [*row["scores"][1:], None], strict=True):
                    if score is not None and abs(score) < 30_000:
                        assert node.eval().white().score() == score, row

with chess.polyglot.open_reader(sys.argv[1]) as book:
    for row in rows("booked"):
        board = chess.Board()
        for move, score in zip(row["moves"].split(), row["scores"], strict=True):
            known = [entry.move.uci() for entry in book.find_all(board)]
            assert move in known if score is None else not known, (board.fen(), move, known)
            board.push_uci(move)
