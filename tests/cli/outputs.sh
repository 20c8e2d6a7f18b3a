#!/usr/bin/env bash
# usage: outputs.sh BRAMBLE
#
# Aims each option that names an output at each file that it must not replace, by each kind of name.
set -euo pipefail
bramble=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

printf 'import "parts.brain"\nimport "empty.brain"\ntree t { walk }\n' >main.brain
echo 'test "walks" { step; expect running walk }' >>main.brain
printf 'task walk # no <testsuite> or BRMREC\n' >parts.brain
: >empty.brain
echo 'tree other { idle }' >other.brain
echo '{"steps": 2}' >script.json
echo '<root BTCPP_format="4"><include path="part.brain"/></root>' >tree.xml
echo '<root><BehaviorTree ID="Main"><Action ID="Go"/></BehaviorTree></root>' >part.brain
echo 'Buy milk.' >notes.txt
mkdir folder

trace=(trace main.brain --script script.json --record)
junit=(test main.brain --junit)
import=(import tree.xml --output)

fail() {
    echo "outputs: $1" >&2
    exit 1
}

# leaves_alone STATUS ARGUMENT...
leaves_alone() {
    local wanted=$1 before status=0
    shift
    before=$(cksum ./*.*)
    message=$("$bramble" "$@" 2>&1) || status=$?
    ((status == wanted)) || fail "$* gave $status: $message"
    [[ $(cksum ./*.*) == "$before" ]] || fail "$* changed a file"
}

# spares FILE ARGUMENT...
spares() {
    local file=$1 name
    shift
    for name in "$file" "./folder/../$file" "$scratch/$file" folder/soft.{rec,brain} folder/hard.{rec,brain}; do
        [[ $name != folder/soft* ]] || ln -s "../$file" "$name"
        [[ $name != folder/hard* ]] || ln "$file" "$name"
        leaves_alone 2 "$@" "$name"
        [[ $message == *"would replace this file"* ]] || fail "$* $name said: $message"
        rm -f folder/*
    done
}

for file in {main,parts,empty,other}.brain script.json tree.xml notes.txt; do
    spares "$file" "${trace[@]}"
    spares "$file" "${junit[@]}"
done
for file in tree.xml part.brain script.json notes.txt; do
    spares "$file" "${import[@]}"
done
# shellcheck disable=SC2094 # the slip that is being tried
leaves_alone 2 import - --output part.brain <part.brain

# An earlier output is replaced whatever it is called, and a link to it stays one.
for command in "${trace[*]}" "${junit[*]}" "${import[*]}"; do
    read -ra words <<<"$command"
    ln -s out.put link
    "$bramble" "${words[@]}" link >/dev/null
    echo stale >>out.put
    "$bramble" "${words[@]}" link >/dev/null
    [[ -L link && $(tail -c 6 out.put | tr -d '\0') != stale ]] || fail "$command did not replace its output"
    rm link out.put
done

# So is a depfile, for C or C#, with or without files to list. A makefile is not one.
for _ in first second; do
    "$bramble" build main.brain --csharp --output Main.cs --depfile cs.deps
    "$bramble" build - --output other.c --depfile stdin.deps <other.brain
done
printf 'all: game\ngame.c: \\\n game.y\n' >rules.mk
printf 'game.c: \\\n game.y\n\tyacc game.y\n' >recipe.mk
for file in rules.mk recipe.mk; do
    leaves_alone 2 build main.brain --output main.c --depfile "$file"
done
echo 'once tree t { idle }' >once.out
"$bramble" "${import[@]}" once.out

# A run that fails leaves the earlier output whole.
"$bramble" "${trace[@]}" run.rec >/dev/null
echo '{"steps": 9, "vars": {"nope": 1}}' >bad.json
leaves_alone 1 trace main.brain --script bad.json --record run.rec
leaves_alone 1 trace notes.txt --script script.json --record run.rec
leaves_alone 1 import notes.txt --output other.brain
if [[ -w /dev/full ]]; then
    before=$(cksum run.rec)
    if "$bramble" trace other.brain --script script.json --record run.rec >/dev/full 2>&1; then
        fail "a trace that was not written succeeded"
    fi
    [[ $(cksum run.rec) == "$before" ]] || fail "a trace that was not written replaced the recording"
fi
