#!/usr/bin/env bash
# Fuzzes reqwalk's own parsers for ten minutes each, starting from the inputs in fuzz/inputs/.
# Usage: fuzz/run.sh [PARSER…]. Needs cargo-fuzz. Put what it finds among those inputs: the tests run them.
set -euo pipefail
cd "$(dirname "$0")"
[[ $# -gt 0 ]] || mapfile -t all < <(ls inputs)
for parser in "${@:-${all[@]}}"; do
    mkdir -p "target/corpus/$parser" target/findings
    # cargo-fuzz passes an option that a stable compiler takes only with this variable.
    RUSTC_BOOTSTRAP=1 REQWALK_PARSER=$parser cargo fuzz run --fuzz-dir . --sanitizer none parser \
        "target/corpus/$parser" "inputs/$parser" -- -max_total_time=600 -max_len=4096 -timeout=5 \
        -rss_limit_mb=1024 "-artifact_prefix=target/findings/$parser-"
done
