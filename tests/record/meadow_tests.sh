#!/usr/bin/env bash
# usage: meadow_tests.sh BRAMBLE MEADOW BRAINS
# What the meadow's creatures were recorded doing becomes tests of their brains, which pass.
set -euo pipefail
bramble=$1
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cp "$3"/*.brain "$folder"
cd "$folder"
"$2" --seconds 40 --record meadow.rec >/dev/null 2>&1

for agent in guard villager ghost hound spider pig player rabbit; do
    for from in 0s 20s; do
        "$bramble" replay meadow.rec --agent $agent --from $from --test $agent.brain >made.brain
        grep -q 'expect running' made.brain
        "$bramble" test made.brain
    done
done
if "$bramble" replay meadow.rec --agent pig --test rabbit.brain 2>refusal; then
    exit 1
fi
grep 'lacks the tree that pig ran' refusal
