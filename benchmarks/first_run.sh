#!/usr/bin/env bash
# Times a user's first `cargo test` on 50 new sentences in a debug build, under several profiles.
# Needs cargo-reqwalk on the PATH.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
project=$(mktemp -d)
trap 'rm -rf "$project"' EXIT
cd "$project"
unset CI CARGO_TARGET_DIR

cargo init --quiet --lib --name first_run --vcs none
mkdir requirements
for n in {1..50}; do
    echo "- R-$n: If the pressure in tank $n is above the limit and the relief valve is not open, the controller shall stop the pump and raise an alarm."
done >requirements/plant.md
cargo reqwalk init --path "$checkout" >/dev/null
echo 'undefined = "ignore"' >reqwalk.toml
cp "$checkout/Cargo.lock" .
sed '/^\[profile/,$d' Cargo.toml >manifest

seconds() {
    local start=$SECONDS
    "$@" >log 2>&1 || { cat log >&2 && exit 1; }
    echo $((SECONDS - start))
}

# Each profile rebuilds the same crates: gemm-common and all that depend on it.
measure() {
    cp manifest Cargo.toml
    for setting in "$@"; do
        printf '[profile.dev.package.%s]\nopt-level = %s\n' "${setting%=*}" "${setting#*=}" >>Cargo.toml
    done
    cargo clean --quiet --package gemm-common
    rm -f reqwalk.lock
    local compile read
    compile=$(seconds cargo test --test requirements --no-run)
    read=$(seconds cargo test --test requirements)
    echo "${*:-none}: compile $compile s, read $read s, together $((compile + read)) s"
}

cp manifest Cargo.toml
echo "cold build of everything, with no profile: $(seconds cargo test --no-run) s"
measure
measure gemm-common=3 gemm-f32=3
measure gemm-common=3 gemm-f32=3 candle-core=1
measure gemm-common=3 gemm-f32=3 candle-core=3 candle-nn=3
