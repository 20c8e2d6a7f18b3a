#!/usr/bin/env bash
# usage: program_test.sh MEADOW BRAINS-FOLDER
set -euo pipefail
meadow=$1
brains=$2
scratch=$(mktemp -d)
running=
trap '[[ -z $running ]] || kill "$running"; rm -rf "$scratch"' EXIT
trap 'echo "program_test.sh: failed at line $LINENO" >&2' ERR
cd "$scratch"

# refuses STATUS MESSAGE FLAG...
refuses() {
    local status=0
    "$meadow" "${@:3}" >out 2>err || status=$?
    [[ $status == "$1" && ! -s out ]] && grep -q -- "$2" err
}

# await PATTERN FILE
await() {
    for _ in {1..600}; do
        ! grep -q -- "$1" "$2" || return 0
        sleep 0.05
    done
    return 1
}

# Piped, a run is bounded, and depends on its flags alone.
"$meadow" >story 2>err
grep -q 'After 120.0 s' story
grep -q 'the rabbit flees from' story
grep -q 'the rabbit eats a carrot' story
grep -q 'the rabbit goes home' story
grep -q 'real time' err
"$meadow" --threads 2 2>err | cmp - story
[[ $("$meadow" --seed 2 2>err) != "$(<story)" ]]
"$meadow" --rabbits 500 --seconds 1.5 >out 2>err
grep -q 'After 1.5 s' out
grep -q 'of 500$' out
"$meadow" --help >out
grep -q woodcutters out

refuses 2 'one of meadow, warren' --scenario moon
refuses 2 'from 0 to 1000000' --rabbits -1
refuses 2 'from 0 to 1000000' --rabbits 1000001
refuses 2 'seconds' --seconds nan
refuses 2 '64 bits' --seed 18446744073709551616
refuses 2 'from 1 to 256' --threads 0
refuses 2 'unexpected argument' warren
refuses 2 'help' --colour
refuses 1 'No such file' --brains nowhere
refuses 1 'none of the meadow' --brains .

# Brains saved with a BOM and CRLF, under a name in other letter case, tell the same story.
cp -r "$brains" mine
{ printf '\xef\xbb\xbf'; sed 's/$/\r/' mine/rabbit.brain; } >mine/Rabbit.BRAIN
rm mine/rabbit.brain
"$meadow" --brains mine 2>err | cmp - story
sed -i 's/wander(/wonder(/' mine/Rabbit.BRAIN
refuses 1 'rabbit.brain:[0-9]*:5: error.*wonder' --brains mine
rm -r mine

cp "$brains/rabbit.brain" .
refuses 1 'rabbit.brain is not a recording' --seconds 1 --record rabbit.brain
cmp rabbit.brain "$brains/rabbit.brain"

# A saved brain is reloaded, a broken one is not, and a brain's words stay text.
cp -r "$brains" mine
"$meadow" --brains mine --real-time --seconds 100 >out 2>err &
running=$!
await 'The sun is up' out
sed -i 's/wander(/wonder(/' mine/rabbit.brain
await 'the brains are as they were' err
sed -i 's/wonder(radius: 20)/chatty("Hop\\u{1b}hop", least: 0s) { wander }/' mine/rabbit.brain
await 'Reloaded rabbit.brain' out
await 'the rabbit: "Hop hop"' out
kill "$running"
wait "$running"
running=
grep -q '^hash' out

# On a terminal it draws, takes keys, and puts the screen back.
printf 'ftz?\tnyq' | TERM=xterm-256color script -qec "stty rows 40 cols 120; '$meadow' --seconds 20" /dev/null >out
grep -q 'Bramble meadow' out
grep -q 'The player lights a fire' out
grep -q 'After [0-9]\.[0-9] s' out
