#!/usr/bin/env bash
# Runs the published experiments, or those that are named, and keeps what each found in
# results/published. The whole runs stay in results/, so a second call goes on where this stopped.
set -euo pipefail
cd "$(dirname "$0")/.."
cargo build --release --locked
tuner=${CARGO_TARGET_DIR:-target}/release/tuner

if [ $# = 0 ]; then
    set -- league gnu1987-terms piece-values misprint depths centre from-material
fi
for name in "$@"; do
    run=results/$name
    kept=results/published/$name
    "$tuner" run "configs/experiments/$name.toml" --out "$run"
    rm -rf "$kept"
    mkdir -p "$kept"
    cp "$run/experiment.toml" "$run/summary.json" "$kept"
    "$tuner" report "$run" --chart "$kept/chart.svg"
    for weights in "$run"/*/weights.toml; do
        if [ -f "$weights" ]; then
            cp "$weights" "$kept/$(basename "$(dirname "$weights")")-weights.toml"
        fi
    done
done
