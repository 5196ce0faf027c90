#!/usr/bin/env bash
# CPU time and peak memory of `walk --json`, from reading the file to printing the walks, on
# graphs of 100,000 edges in several shapes and on any model files that are given.
# Usage: benchmarks/walks.sh [FILE…]. Needs GNU time; REQWALK may name a built command.
set -euo pipefail
source "$(dirname "$0")/common.sh"

model() {
    awk -v shape="$1" -v edges="${EDGES:-100000}" '
    function any(below) { seed = seed * 48271 % 2147483647; return seed % below }
    function edge(from, to, more) {
        printf "%s\n{\"id\":\"e%d\",\"name\":\"e_%d\",\"sourceVertexId\":\"v%d\",\"targetVertexId\":\"v%d\"%s}",
            made ? "," : "", made, made, from, to, more
        made++
    }
    BEGIN {
        seed = 1; n = int(shape == "dense" ? edges / 100 : edges / 2); side = int(sqrt(n))
        printf "{\"models\":[{\"startElementId\":\"v0\",\"actions\":[\"n=0\"],\"vertices\":["
        for (v = 0; v < n; v++) printf "%s\n{\"id\":\"v%d\",\"name\":\"v_%d\"}", v ? "," : "", v, v
        printf "],\"edges\":["
        if (shape == "tree") for (v = 1; v < n; v++) edge(any(v), v)
        else for (v = 0; v < n; v++) edge(v, (v + 1) % n)
        while (made < edges) {
            v = any(n)
            if (shape == "ring") edge(v, (v + n - 20 + any(40)) % n)
            else if (shape == "grid") edge(v, (v + n + (any(2) ? side : -side)) % n)
            else if (shape == "tree") edge(any(v + 1), v)
            else if (shape == "guarded" && made % 1000 == 0) edge(v, any(n), ",\"guard\":\"n>2\"")
            else if (shape == "guarded" && made % 1000 == 1) edge(v, any(n), ",\"actions\":[\"n++\"]")
            else edge(v, any(n))
        }
        print "]}]}"
    }' > "$work/$1.json"
    echo "$work/$1.json"
}

files=("$@")
for shape in ${SHAPES-sparse dense ring grid tree guarded}; do files+=("$(model "$shape")"); done
printf '%-24s %8s %8s %8s %10s\n' model 'CPU s' MB walks edges
for file in "${files[@]}"; do
    /usr/bin/time --quiet --format '%U %S %M' --output "$work/time" \
        "$REQWALK" walk "$file" --json > "$work/walks" || true
    read -r user system memory < "$work/time"
    printf '%-24s %8.2f %8d %8d %10d\n' "$(basename "$file")" "$(awk "BEGIN {print $user + $system}")" \
        $((memory / 1024)) "$(grep -o '\[{"model"[^}]*"kind":"[a-z]*"}' "$work/walks" | wc -l)" \
        "$(grep -o '"kind":"edge"}' "$work/walks" | wc -l)"
done
