"""Drives `counterweight` through python-chess. Usage: client.py ENGINE CHECK"""

import random
import sys

import chess
import chess.engine
from chess.engine import Limit, SimpleEngine

ENGINE = sys.argv[1]
OPENERS = {"uci": SimpleEngine.popen_uci, "xboard": SimpleEngine.popen_xboard}
# Castling mates, and the rook could not get there alone.
CASTLING_MATE = "4rkr1/4p1p1/8/8/8/8/7P/6KR w H - 0 1"


def protocol(name):
    with OPENERS[name](ENGINE) as engine:
        engine.configure({"Heuristics": "chessmate"})
        board = chess.Board("4k3/8/8/8/8/8/P7/R3K3 w - - 0 1")
        # XBoard's analysis runs on past its depth until it is stopped, and would see the pawn promote.
        played = engine.play(board, Limit(depth=3), info=chess.engine.INFO_SCORE)
        score = played.info["score"].white().score()
        assert 620 < score < 700, score
        engine.configure({"Heuristics": "gnu1987"})

        mate = engine.analyse(chess.Board("6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1"), Limit(depth=4))
        assert mate["score"].white().mate() == 1 and mate["pv"][0].uci() == "a1a8", mate
        board = chess.Board(CASTLING_MATE, chess960=True)
        assert board.san(engine.play(board, Limit(depth=3), game=board).move) == "O-O#"

        clock = Limit(white_clock=1, black_clock=1, white_inc=0, black_inc=0, remaining_moves=40)
        limits = [Limit(depth=3), Limit(nodes=2000), Limit(time=0.01), clock]
        choices, castlings = random.Random(1), 0
        for number in range(12):
            board = (
                chess.Board.from_chess960_pos(choices.randrange(960)) if number else chess.Board()
            )
            while not board.is_game_over(claim_draw=True) and board.ply() < 60:
                # Castling whenever it can makes the engine read it as well as write it.
                move = next(board.generate_castling_moves(), None)
                castlings += move is not None
                board.push(move or engine.play(board, limits[number % 4], game=number).move)
        assert castlings >= 8, castlings


def random_ending(men, choices):
    while True:
        board = chess.Board(None)
        for letter, square in zip("Kk" + men, choices.sample(chess.SQUARES, len(men) + 2)):
            board.set_piece_at(square, chess.Piece.from_symbol(letter))
        dark_bishops = (board.bishops & chess.BB_DARK_SQUARES).bit_count()
        # Where the bare king touches no man, none can be lost by force, and the ending is won.
        is_touching = any(
            chess.square_distance(board.king(chess.BLACK), square) < 3
            for square in chess.SquareSet(board.occupied_co[chess.WHITE] & ~board.kings)
        )
        is_one_file = (
            "P" in men and len({square % 8 for square in chess.SquareSet(board.pawns)}) < 2
        )
        is_pair = men != "BB" or dark_bishops == 1
        if board.is_valid() and is_pair and not is_touching and not is_one_file:
            return board if choices.random() < 0.5 else board.mirror()


def endings(games):
    choices = random.Random(1987)
    with SimpleEngine.popen_uci(ENGINE) as ours, SimpleEngine.popen_uci("stockfish") as theirs:
        for men in ["Q", "R", "BB", "BN", "PPP"]:
            lengths = []
            for number in range(games):
                board = random_ending(men, choices)
                hunter = board.turn
                while (
                    not board.is_game_over()
                    and board.halfmove_clock < 100
                    and not board.is_repetition()
                ):
                    engine, nodes = (ours, 300_000) if board.turn == hunter else (theirs, 30_000)
                    board.push(engine.play(board, Limit(nodes=nodes), game=(men, number)).move)
                if board.is_checkmate():
                    lengths.append((len(board.move_stack) + 1) // 2)
                else:
                    print("not won:", board.root().fen())
            print(f"K{men}: {len(lengths)} of {games}, in at most {max(lengths)} moves", flush=True)
            assert len(lengths) >= 0.95 * games


if sys.argv[2] in OPENERS:
    protocol(sys.argv[2])
else:
    endings(int(sys.argv[2]))
