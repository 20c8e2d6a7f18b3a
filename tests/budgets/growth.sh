#!/usr/bin/env bash
# growth.sh PROGRAM: a brain of ten times the size takes at most twelve times the instructions.
set -euo pipefail
export LC_ALL=C

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

valgrind --quiet --tool=callgrind --callgrind-out-file="$folder/dump" \
    --zero-before=begin_count --dump-before=end_count "$1" >"$folder/rows"

# Line N of the rows goes with dump N. Each row comes twice, the small brain first.
awk -F'\t' -v dumps="$folder/dump." -v most=12 '
    function instructions(file,    line) {
        while ((getline line <file) > 0 && line !~ /^totals: /) {}
        close(file)
        return line ~ /^totals: / ? substr(line, 9) + 0 : 0
    }
    $1 == "" { next }
    !($0 in small) { small[$0] = instructions(dumps NR); next }
    {
        large = instructions(dumps NR)
        ratio = small[$0] ? large / small[$0] : 0
        verdict = !ratio ? "  NOT COUNTED" : ratio > most ? "  GROWS TOO FAST" : ""
        printf "%-24s %-8s %10.0f %12.0f %6.1fx%s\n", $1, $2, small[$0], large, ratio, verdict
        rows++
        failures += verdict != ""
    }
    END { exit failures || !rows }
' "$folder/rows"
