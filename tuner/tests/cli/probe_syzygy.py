"""Prints random endings of up to four pieces, each with the result that python-chess finds."""

import random
import sys

import chess
import chess.syzygy

chance = random.Random(1)
with chess.syzygy.open_tablebase(sys.argv[1]) as tables:
    for _ in range(4000):
        board = chess.Board(None)
        board.turn = chance.random() < 0.5
        pieces = ["K", "k", *chance.choices("QRBNPPPqrbnppp", k=chance.choice([1, 2, 2, 2]))]
        for square, piece in zip(chance.sample(chess.SQUARES, 4), pieces):
            board.set_piece_at(square, chess.Piece.from_symbol(piece))
        if not board.is_valid() or board.is_check():
            continue
        # A last move makes it a position of a game, at times with a capture en passant.
        moves = list(board.legal_moves)
        zeroing = [move for move in moves if board.is_zeroing(move)]
        if moves:
            board.push(chance.choice(zeroing or moves))
        if not board.is_game_over():
            for_white = tables.probe_wdl(board) * (1 if board.turn else -1)
            result = {2: "1-0", -2: "0-1"}.get(for_white, "1/2-1/2")
            print(f'{board.epd(en_passant="legal")} c9 "{result}";')
