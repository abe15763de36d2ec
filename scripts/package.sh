#!/usr/bin/env bash
# Builds a release archive for this system in target/dist, and prints its path.
set -euo pipefail
cd "$(dirname "$0")/.."
cargo build --release --locked

built=${CARGO_TARGET_DIR:-target}
system=$(rustc --print host-tuple)
name="counterweight-$("$built/release/tuner" --version | cut -d ' ' -f 2)-$system"
stage="$built/dist/$name"
rm -rf "$stage"
mkdir -p "$stage"/{bin,completions,schemas}

case $system in *windows*) suffix=.exe ;; *) suffix= ;; esac
cp "$built/release/tuner$suffix" "$built/release/counterweight$suffix" "$stage/bin"
cp -R README.md LICENSE configs docs examples "$stage"
mkdir "$stage/results"
cp -R results/README.md results/published "$stage/results"
for pair in bash:tuner.bash zsh:_tuner fish:tuner.fish powershell:tuner.ps1; do
    "$stage/bin/tuner" completions "${pair%:*}" >"$stage/completions/${pair#*:}"
done
for kind in set experiment; do
    "$stage/bin/tuner" schema "$kind" >"$stage/schemas/$kind.json"
done

tar -czf "$stage.tar.gz" -C "$built/dist" "$name"
rm -rf "$stage"
echo "$stage.tar.gz"
