#!/usr/bin/env bash
# Time and memory of `causal` on 50 variables and 10,000 runs. With CTF naming the `causal-testing`
# command and CASE a folder of dag.dot, data.csv and tests.json, also both tools on that case.
set -euo pipefail
source "$(dirname "$0")/common.sh"
cd "$checkout"

# Each variable is a weighted sum of earlier ones, scaled to keep its spread, and normal noise.
system() {
    awk -v density="$1" -v dag="$work/dag.dot" '
    function draw() { seed = seed * 16807 % 2147483647; return seed / 2147483647 }
    BEGIN {
        seed = 7
        print "digraph {" > dag
        for (to = 0; to < 50; to++) {
            print "v" to > dag
            for (from = 0; from < to; from++) if (draw() < density) {
                cause[to, ++causes[to]] = from
                weight[to, causes[to]] = (0.5 + draw()) * (draw() < 0.5 ? -1 : 1)
                print "v" from " -> v" to > dag
            }
            printf "v%d%s", to, to < 49 ? "," : "\n"
        }
        print "}" > dag
        for (run = 0; run < 10000; run++) for (to = 0; to < 50; to++) {
            value[to] = sqrt(-2 * log(draw())) * cos(6.283185307 * draw())
            for (at = 1; at <= causes[to]; at++)
                value[to] += weight[to, at] * value[cause[to, at]] / sqrt(2 * causes[to])
            printf "%.6f%s", value[to], to < 49 ? "," : "\n"
        }
    }' > "$work/runs.csv"
}

for density in 0.06 0.15 0.3; do
    system "$density"
    /usr/bin/time --quiet --format "edges with a chance of $density: %e s, %U s of CPU, %M kB" \
        "$REQWALK" causal "$work/dag.dot" "$work/runs.csv" | tail -1 || true
done

[[ -n ${CTF:-} ]] || exit 0
TIMEFORMAT="%3U s user, %3S s system"
echo "CTF, 100 resamples"
time "$CTF" test -D "$CASE/dag.dot" -d "$CASE/data.csv" -t "$CASE/tests.json" \
    -o "$work/out.json" -b 100 -s &> /dev/null
for mode in "" --classical; do
    echo "reqwalk $mode, 100 resamples, 10 times"
    time for _ in {1..10}; do
        "$REQWALK" causal "$CASE/dag.dot" "$CASE/data.csv" --tests "$CASE/tests.json" \
            --bootstraps 100 $mode &> /dev/null || (($? == 1))
    done
done
