#!/usr/bin/env bash
# usage: guards_test.sh GUARDS BRAIN. Plays the example with no window, and checks its story.
set -euo pipefail
guards=$1 brain=$2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
    echo "guards: $1" >&2
    exit 1
}

play() {
    "$guards" --headless "$@"
}

# refused STATUS MESSAGE FLAG...
refused() {
    local status=0
    play "${@:3}" >/dev/null 2>errors || status=$?
    if ((status != $1)) || ! grep -qF -- "$2" errors; then
        fail "${*:3} gave $status and: $(cat errors)"
    fi
}

# The shortest time between two blows, in hundredths of a second.
shortest_gap() {
    awk '/strikes/ { if (last && (!gap || $1 - last < gap)) gap = $1 - last; last = $1 }
         END { printf "%.0f", gap * 100 }' "$1"
}

# The position of the first guard in a save.
position() {
    head -n 1 "$1" | cut -d ' ' -f 10,11
}

play --play 40 --save end >story
cat story
[[ $(grep -c 'What was that' story) == 1 ]] || fail "only the nearest guard should hear the stone"
[[ $(grep -c 'Thief!' story) == 3 ]] || fail "the alarm should bring all three"
[[ $(awk '/strikes/ { print $2 }' story | sort -u | wc -l) == 3 ]] || fail "each should get a turn"
(($(shortest_gap story) >= 80)) || fail "two guards struck at once"
[[ $(sed -n '/is caught/,$p' story | grep -c 'Nothing here') == 3 ]] || fail "each should search"
play --load end --play 3 --save later
[[ $(position end) != "$(position later)" ]] || fail "the patrol should go on"

sed 's/while(focus != none)/while(focus != none and sees_focus)/' "$brain" >mute.brain
[[ $(play --brain mute.brain --play 12 | grep -c 'Thief!') == 1 ]] || fail "others came with no alarm"
sed 's/max: 1)/max: 3)/; s/cooldown(3s)/cooldown(0s)/' "$brain" >mob.brain
play --brain mob.brain --play 40 >mob
(($(shortest_gap mob) < 80)) || fail "the blows were apart with no claim"

# In the search, the chase and the fight.
for moment in 2 5 12; do
    play --play "$moment" --save game >parts
    play --load game --play $((40 - moment)) >>parts
    diff story parts || fail "a save at $moment s changed the story"
    play --play "$moment" --reload --play $((40 - moment)) | diff story - ||
        fail "a reload at $moment s changed the story"
done

# The game waits at the pipe while its brain is edited.
cp "$brain" live.brain
mkfifo pause
play --brain live.brain --play 12 --save game --load pause --reload --play 28 >edited &
exec 3>pause
sed 's/Nothing here/All clear/' "$brain" >live.brain
cat game >&3
exec 3>&-
wait $!
sed 's/Nothing here/All clear/' story | diff - edited || fail "an edit should change only its line"

cp game before
# A limit on the size of files stands in for a full disk; the message goes through a pipe.
message=$(trap '' XFSZ && ulimit -f 0 && play --save game 2>&1) && fail "a full disk went unnoticed"
[[ $message == *'cannot write game'* && ! -e game.new ]] || fail "a full disk gave: $message"
cmp game before
head -c -20 game >short
refused 1 'snapshot' --load short
refused 1 'is not a save of this game' --load story
refused 1 'so it is not replaced' --save story
refused 1 'cannot read nowhere' --load nowhere
sed 's/patrol(/petrol(/' "$brain" >broken.brain
refused 1 'did you mean' --brain broken.brain
refused 2 'takes from 0' --play soon
refused 2 'needs a value' --save

play --picture calm.bmp --play 12 --picture fight.bmp >/dev/null
! cmp -s calm.bmp fight.bmp || fail "the picture should change"
[[ $(play --studio --play 0.1) == http://127.0.0.1:* ]] || fail "Studio should be served"
