#!/usr/bin/env bash
# Stores a tiny run of every kind and some deep ones, which every later version must repeat move
# for move. Run it once for each release. NAME is a new folder, such as edition-2.
set -euo pipefail
cd "$(dirname "$0")/.."
cargo build --release --locked
PATH="$(cd "${CARGO_TARGET_DIR:-target}/release" && pwd):$PATH"
cd tuner/tests/stored
mkdir "${1:?usage: store-fixtures.sh NAME}"
cd "$1"
# An experiment file that names no edition has the first.
experiment() { { tuner sets rival | grep '^edition' && cat; } >"$1"; }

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
experiment experiment.toml <<'END'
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
run try try rogers --base rival --selfplay-games 20 --games 4
run discover discover rival --rounds 1 --games 200 --terms 2 --no-catalogue --test-games 4
run together ablate rival --together --games 6 --nodes 40
run attribute attribute rival rogers --games 6 --nodes 40
run range sweep rival --range material.knight=100..500 --games 6 --nodes 40
run odds match rival rival --give knight --games 4 --nodes 40
run referee match rival rogers --games 4 --nodes 40 --book games.pgn --book-plies 4 --referee fastchess
for games in 8 16; do
    run continued spsa gnu1987 --tune '*.square*, float, 1, 0, 3, 0.2, 0.002' --games "$games" --pairs 2 \
        --soft-nodes 100 --verify-games 2
done
{
    printf '%s\n' 'curve safety -x * max(0, x) / 720' 'weight pawn 100' 'weight checks 40 in safety'
    awk '{ print $1, $2, $3, "checks@black:" NR % 4 + 1 }' features.txt
} >curves.txt
run curves fit --features curves.txt
experiment grid.toml <<'END'
step = [{ kind = "match", players = ["rival", "pst"], games = 2, grid = { nodes = [20, 40], seed = [1, 2] } }]
END
run grid run grid.toml
timeout --signal INT 2 tuner match rival rogers --games 1M --nodes 3000 --threads 1 --out stopped || true

# Searches deep enough to reach every part of the search, and every term and built-in set.
run deep match modern gnu1987-tuned --games 2 --nodes 40k
run soft match modern modern@1 --games 2 --soft-nodes 40k --book theory --random-plies 2
run chess960 match modern gnu1987 --games 4 --nodes 3000 --chess960 --resign off --draw off
run plain match modern,option.plain=true gnu1987,option.plain=true --games 2 --depth 4
run search spsa modern --tune 'search.*' --games 16 --pairs 2 --nodes 2000 --verify-games 2
run built-in tournament modern gnu1987 chessmate chessmate-printed rogers rival textbook pst \
    gnu1987-tuned --gauntlet --games 2 --nodes 1000
{
    echo 'extends = "modern"'
    tuner terms --json | awk -F '"' '$2 == "name" { term = $4 }
        $2 == "takes" && term !~ /^material/ {
            print term " = { opening = 0, ending = 0" ($4 == "one number" ? "" : ", cells = \"each\"") " }" }'
} >zeros.toml
{
    echo 'extends = "zeros.toml"'
    tuner sets zeros.toml --json | awk -F '"' '$2 == "name" && $4 ~ /\./ && $4 !~ /^(material|zeros)/ {
        size = (NR * NR * 31 + NR) % 19 - 9; print $4 " = " (size ? size : 10) }'
} >every-term.toml
run every-term match every-term.toml pst --games 6 --nodes 2000 --resign off
cat >book.bas <<'END'
10 DATA "*rnbqkbnrpppppppp32PPPPPPPPRNBQKBNR*1","C2C4","60","G1F3"
20 DATA "END"
END
run walks match gnu1987 pst --games 12 --nodes 200 --book book.bas

# Stopped in its last step. One copy is resumed now, and the other by each later version.
experiment steps.toml <<'END'
step = [
    { kind = "selfplay", players = ["rival"], games = 60, nodes = 100 },
    { kind = "fit", name = "fitted", set = "rival", data = ["selfplay"] },
    { kind = "match", players = ["fitted", "modern"], games = 24, soft_nodes = 6000, book = "theory" },
]
END
tuner run steps.toml --threads 1 --out stopped-steps >/dev/null &
until [ -f stopped-steps/match/experiment.toml ]; do
    kill -0 $!
    sleep 0.01
done
sleep 0.5
kill -TERM $!
wait $! || true
test -d stopped-steps/match/parts
cp -r stopped-steps runs/resumed
tuner run runs/resumed >/dev/null

rm games.pgn features.txt curves.txt grid.toml zeros.toml every-term.toml book.bas steps.toml
find . \( -name .lock -o -name report.html \) -delete
