#!/usr/bin/env bash
# budgets.sh BENCH [rewrite]: holds each benchmark brain to the instructions that budgets.txt allows
# it, or rewrites that file. Unlike a time, a count does not depend on what else the machine does.
set -euo pipefail
export LC_ALL=C

bench=$1
budgets=$(dirname "${BASH_SOURCE[0]}")/budgets.txt
agents=600
frames=300
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

# Prints "workload engine instructions" for each of the engine's rows. A row's timed frames are
# one dump, and dumps are numbered from 1.
count() {
    local workload number=0
    valgrind --quiet --tool=callgrind --callgrind-out-file="$folder/$1" \
        --zero-before=bench_start --dump-before=bench_stop \
        "$bench" --brains --engine "$1" --agents $agents --frames $frames --repeat 1 --json \
        >"$folder/rows"
    while IFS='"' read -r _ _ _ workload _; do
        number=$((number + 1))
        awk -v row="$workload $1" -v steps=$((agents * frames)) \
            '$1 == "totals:" { print row, $2 / steps }' "$folder/$1.$number"
    done <"$folder/rows"
}

{ count bramble && count compiled; } >"$folder/counts"

if [[ ${2:-} == rewrite ]]; then
    awk '
        BEGIN {
            print "# The most instructions for one agent and one frame: 3% over what was counted."
            print "# To rewrite it: ./dev build rewrite-budgets"
        }
        { printf "%-10s %-10s %7.1f\n", $1, $2, $3 * 1.03 }
    ' "$folder/counts" | tee "$budgets"
    exit
fi

awk '
    /^#/ { next }
    { row = $1 " " $2 }
    FILENAME == ARGV[1] { budget[row] = $3; next }
    {
        verdict = !(row in budget) ? "  HAS NO BUDGET" : $3 > budget[row] ? "  OVER BUDGET" : ""
        printf "%-20s %7.1f of %7.1f%s\n", row, $3, budget[row], verdict
        failures += verdict != ""
        delete budget[row]
    }
    END {
        for (row in budget) {
            print row " has a budget, but was not counted"
            failures++
        }
        if (failures) {
            print "If the change is meant, run: ./dev build rewrite-budgets"
            exit 1
        }
    }
' "$budgets" "$folder/counts"
