# For benchmarks to source. Sets `checkout`, a scratch folder `work`, and REQWALK unless that names a built command.
checkout=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
if [[ -z ${REQWALK:-} ]]; then
    cargo build --quiet --release --manifest-path "$checkout/Cargo.toml" \
        --no-default-features --features cli
    REQWALK=$(realpath "${CARGO_TARGET_DIR:-$checkout/target}/release/cargo-reqwalk")
fi
