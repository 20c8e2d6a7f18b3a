#!/usr/bin/env bash
# usage: program_test.sh COLONY BRAINS-FOLDER
set -euo pipefail
colony=$1 brains=$2
samples=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'echo "program_test.sh: failed at line $LINENO" >&2' ERR
cd "$scratch"

# refuses STATUS MESSAGE FLAG...
refuses() {
    local status=0
    "$colony" "${@:3}" >out 2>err || status=$?
    [[ $status == "$1" && ! -s out ]] && grep -q -- "$2" err
}

"$colony" >story
grep -q 'After 240.0 s' story
grep -q 'Raiders come' story
grep -q 'cooks a meal' story
[[ $("$colony" --seed 2 --seconds 30 | head -9) != "$(head -9 story)" ]]

# Saved in one process, and loaded in another with a brain as Windows saves it.
cp -r "$brains" mine
{ printf '\xef\xbb\xbf'; sed 's/$/\r/' "$brains/jobs.brain"; } >mine/jobs.brain
"$colony" --seconds 65 --save day.save | sed '/^$/,$d' >parts
"$colony" --seconds 175 --load day.save --save day.save --brains mine >>parts
cmp parts story

"$colony" --load "$samples/version1.save" --seconds 60 >out
grep -q 'After 125.0 s' out
[[ $(grep -c 'not kept' out) == 0 ]]

refuses 1 'not replaced' --save mine/jobs.brain
refuses 1 "cannot load story: it is not a colony's save" --load story
refuses 1 'No such file' --load nowhere
refuses 2 'seconds' --seconds soon
sed -i 's/^    stow/    stoww/' mine/jobs.brain
refuses 1 'jobs.brain:[0-9]*:5: error.*stoww' --brains mine

for size in 'rows 34 cols 124' 'rows 8 cols 30'; do
    printf 'r\t+?q' | TERM=xterm-256color script -qec "stty $size; '$colony' --seconds 20" /dev/null >out
    grep -q 'Bramble colony' out
    grep -q 'After 0\.[0-9] s' out
done

# The map stays up when everyone has left.
mkdir gone
{
    sed '/^tree colonist /,$d' "$brains/colonist.brain"
    echo 'tree colonist { move_to(vec3(38.5, 0, 12.5), 1, run: true); leave }'
} >gone/colonist.brain
printf '+++++\t' | TERM=xterm-256color script -qec "'$colony' --brains gone --seconds 20" /dev/null >out
grep -q 'After 20.0 s' out
