#!/usr/bin/env bash
# Time and peak memory of `check` and `generate` on 1,000 and on 10,000 locked requirements.
# Usage: benchmarks/conditionals.sh. Needs GNU time; REQWALK may name a built command.
set -euo pipefail
source "$(dirname "$0")/common.sh"
source "$checkout/benchmarks/projects.sh"
cd "$work"
printf '[package]\nname = "plant"\nversion = "0.1.0"\n[lib]\npath = "lib.rs"\n' > Cargo.toml

printf '%-8s %12s %10s %8s %8s\n' shape requirements scenarios seconds MB
for shape in apart shared chain crowd; do
    for count in 1000 10000; do
        fill conditionals "$count" "$shape"
        # shellcheck disable=SC2016
        /usr/bin/time --format '%e %M' --output "$work/time" \
            sh -c '"$0" check > /dev/null; [ $? -lt 2 ] && "$0" generate' "$REQWALK" > "$work/out"
        read -r seconds memory < "$work/time"
        printf '%-8s %12d %10s %8s %8d\n' "$shape" "$count" \
            "$(tail -1 "$work/out" | cut -d' ' -f1)" "$seconds" $((memory / 1024))
    done
done
