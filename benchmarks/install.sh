#!/usr/bin/env bash
# Installs reqwalk as a new user does, from a git URL and from packaged archives of the last commit,
# and tries ordinary uses of `cargo test` in a new crate and in a member of a workspace.
# Usage: benchmarks/install.sh [git] [archives]. KEEP may name a folder in which the builds stay.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
home="${KEEP:-$work}/new user"
mkdir -p "$home" && cd "$home"
unset CI CARGO_TARGET_DIR
PATH="$home/bin:$PATH"

# expect TEXT COMMAND…: it succeeds, says the text, and warns of nothing.
expect() {
    local start=$SECONDS text=$1
    if ! "${@:2}" > "$work/log" 2>&1 || ! grep -qF -- "$text" "$work/log" || grep -q ^warning "$work/log"; then
        cat "$work/log" && echo "FAILED: ${*:2}" && exit 1
    fi
    echo "ok, $((SECONDS - start)) s: ${*:2}"
}

install() {
    local start=$SECONDS
    cargo install --quiet --force --root "$home" --target-dir "$home/install target" "$@"
    echo "ok, $((SECONDS - start)) s: cargo install"
}

git_source() {
    rm -rf repository && git clone --quiet "$checkout" repository
    local url="file://${PWD// /%20}/repository"
    install --locked --git "$url" reqwalk
    source=(--git "$url")
}

archives_source() {
    rm -rf repository archives && git clone --quiet "$checkout" repository && mkdir archives
    (cd repository && cargo package --quiet --no-verify -p reqwalk -p 'reqwalk-*')
    for archive in repository/target/package/*.crate; do tar -xf "$archive" -C archives; done
    rm -rf repository && cd archives
    install --path reqwalk-0.1.0 \
        --config 'patch.crates-io.reqwalk-models.path="reqwalk-models-0.1.0"' \
        --config 'patch.crates-io.reqwalk-statistics.path="reqwalk-statistics-0.1.0"'
    source=(--path "$PWD")
}

for way in ${@:-git archives}; do
    cd "$home" && unset CARGO_TARGET_DIR
    "${way}_source"
    cd "$home" && rm -rf "my crate" "my workspace"
    export CARGO_TARGET_DIR="$home/shared target"
    cargo new --quiet --lib --name single "my crate"
    mkdir "my workspace" && printf '[workspace]\nresolver = "3"\n' > "my workspace/Cargo.toml"
    cargo new --quiet "my workspace/other" && cargo new --quiet --lib "my workspace/member"
    for place in "single:my crate" "member:my workspace/member"; do
        cd "$home/${place#*:}"
        report=$CARGO_TARGET_DIR/reqwalk/${place%:*}/report.html
        rm -rf "${report%/*}"
        expect "Next:" cargo reqwalk init "${source[@]}"
        expect "1 requirement: 1 verified" cargo test
        expect "3 filtered out" cargo test nothing_has_this_name
        expect "EX-1" cat "$report"
        printf '#[test]\nfn another_target() {}\n' > tests/other.rs
        expect "another_target ... ok" cargo test --all-targets -- another_target EX-1
        cd src
        expect "1 requirement: 1 verified" cargo test
        expect "1 requirement: 1 verified" cargo reqwalk report
    done
    cd "$home/my workspace"
    expect "1 requirement: 1 verified" cargo test --workspace
done
