#!/usr/bin/env bash
# Stores a tiny run of every kind, which the tests of every later version must open.
# Run it once for a release that changes a format. NAME is a new folder, such as format-2.
set -euo pipefail
cd "$(dirname "$0")/.."
cargo build --release --locked
PATH="$(cd "${CARGO_TARGET_DIR:-target}/release" && pwd):$PATH"
cd tuner/tests/stored
mkdir "${1:?usage: store-fixtures.sh NAME}"
cd "$1"

cat >set.toml <<'END'
extends = "rival"
description = "Every way to give a weight"
points_per_pawn = 200
material = { knight = { opening = 640, ending = 620.5 }, queen = { fixed = true } }
pawn = { isolated = [-20, -24, -28, -32], doubled_file = "off" }
knight.square = { d5 = 40 }
define.safe = "~enemy.pawn_attacks"
custom.runner = { squares = "own.passed & safe", when = "not enemy.queens", by = "rank", weight = 30 }
stage.steps = 12
search = { razoring = false, clock = "chessmate" }
END
cat >experiment.toml <<'END'
description = "Plays, fits and plays again"
seed = 7
step = [
    { kind = "selfplay", players = ["mine"], games = 20, nodes = 40 },
    { kind = "fit", name = "fitted", set = "mine", data = ["selfplay"], only = ["material"] },
    { kind = "match", players = ["fitted", "set.toml,name=start"], games = 4, depth = 1 },
]
sets.mine = { extends = "set.toml", material.rook = 900 }
END
tuner sets set.toml >written-set.toml
tuner sets set.toml --json >set.json

run() { tuner "${@:2}" --out "runs/$1" >/dev/null; }
run steps run experiment.toml
run selfplay selfplay rogers --games 20 --nodes 40 --chess960
tuner export runs/selfplay --to games.pgn
run import import games.pgn
run match match rival rogers --games 8 --nodes 40 --sprt 0,5 --book games.pgn --book-plies 2
run shard match rival rogers --games 8 --nodes 40 --shard 2/2
run tournament tournament rival rogers chessmate --games 4 --nodes 40 --anchor rival=1500
run fit fit rogers --data runs/selfplay --verify --verify-games 4 --verify-nodes 40
for row in $(seq 60); do
    echo "$((row % 3 > 0)) game=$row pawn:$((row % 3 - row % 2)) moves[$((row % 4))]:1"
done >features.txt
run features fit --features features.txt
run improve improve rival --rounds 1 --games 20 --nodes 40 --test-games 4
run spsa spsa rival --tune material.knight --games 8 --pairs 2 --nodes 40 --verify-games 4
run ablate ablate rival --group pawn --selfplay-games 40 --games 4 --nodes 40
run sweep sweep rival material.knight --values 100,500 --games 4 --nodes 40
timeout --signal INT 2 tuner match rival rogers --games 1M --nodes 3000 --threads 1 --out stopped || true
rm games.pgn features.txt
find . \( -name .lock -o -name report.html \) -delete
