#!/usr/bin/env bash
# usage: meadow.sh MEADOW
# Meadows on loopback join with a code, share what their players make, and outlive their hosts.
set -euo pipefail
meadow=$1
code=7K3QM-X9D2A-RT5WB-0HC8N
folder=$(mktemp -d)
declare -A started
trap 'kill "${started[@]}" 2>/dev/null || true; wait; rm -rf "$folder"' EXIT

mkdir "$folder/brains" "$folder/edited"
cat >"$folder/brains/player.brain" <<'END'
import "meadow.brain"
event hit(attacker: entity)
const pause = 100ms
tree player { perform("lay_trap"); wait(pause); perform("light_fire"); idle }
END
sed s/100ms/200ms/ "$folder/brains/player.brain" >"$folder/edited/player.brain"

# play NAME FLAG...
play() {
    : >"$folder/$1.log"
    "$meadow" --brains "$folder/brains" "${@:2}" >"$folder/$1.log" 2>&1 &
    started[$1]=$!
}

# await NAME PATTERN [COUNT] prints that machine's first lines that match.
await() {
    for _ in {1..400}; do
        if (($(grep -c -E "$2" "$folder/$1.log") >= ${3:-1})); then
            grep -m "${3:-1}" -E "$2" "$folder/$1.log"
            return
        fi
        sleep 0.05
    done
    echo "$1 never printed /$2/" >&2
    tail -n 100 "$folder"/*.log >&2
    return 1
}

# refused CAUSE FLAG...
refused() {
    local status=0
    "$meadow" --seconds 1 "${@:2}" >"$folder/refused.log" 2>&1 || status=$?
    ((status == 1)) && grep "$1" "$folder/refused.log"
}

play first --host "127.0.0.1:0/${code,,}" --seed 7 --scenario warren --seconds 60
[[ $(await first .) =~ ^listening\ on\ (127\.0\.0\.1:[1-9][0-9]*)$ ]]
address=${BASH_REMATCH[1]}
await first "^join code $code\$"
refused 'the port is taken' --host "$address"
refused 'code is wrong or missing' --join "$address"
refused 'code is wrong or missing' --join "$address/${code/7/8}"
refused '20 letters' --join "$address/secret"
refused 'another brain' --join "$address/$code" --brains "$folder/edited"

# Those who come later find what the earlier ones made, under the same ids.
play second --join "$address/$code"
await first '^owner [0-9]+ 1$'
await second '^thing [0-9]+ trap$'
trap=$(await first '^thing [0-9]+ trap$')
fire=$(await first '^thing [0-9]+ fire$')
play third --join "$address/$code"
await third "^$trap\$"
await third "^$fire\$"

# The host is killed. Another takes its creatures, and lets a newcomer in with the same code.
kill -KILL "${started[first]}"
[[ $(await third 'is the host now') == peer* ]] && heir=second other=third || heir=third other=second
[[ $(await "$heir" 'this machine is the host') =~ on\ port\ ([0-9]+)$ ]]
play fourth --join "127.0.0.1:${BASH_REMATCH[1]}/$code"
await "$heir" '^owner [0-9]+ 3$'
await fourth '^thing [0-9]+ trap$' 3

# The next two quit.
kill -TERM "${started[$heir]}" "${started[$other]}"
wait "${started[$heir]}"
wait "${started[$other]}"
await fourth 'this machine is the host'
await fourth '^owner [0-9]+ 3$'

# When the host's time is up, so is that of a guest that has none of its own.
play brief --host 127.0.0.1:0 --scenario empty --seconds 3
address=$(await brief '^listening on')
play follower --join "${address##* }"
play stayer --join "${address##* }" --seconds 60
await follower "^the host's time is up$"
wait "${started[follower]}"
await stayer 'this machine is the host'
