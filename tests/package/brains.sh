#!/usr/bin/env bash
# usage: brains.sh PREFIX CHECKOUT
# Builds tests/build/game with bramble_add_brains(), from an installed copy and from the sources.
set -euo pipefail
prefix=$1 checkout=$2
original=$(cd "$(dirname "${BASH_SOURCE[0]}")/../build/game" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
    cat log
    echo "$route: $1"
    exit 1
}

builds() {
    cmake --build "$folder" --parallel "$(getconf _NPROCESSORS_ONLN)" >log 2>&1
}

runs() {
    env -C 'my game' "$scratch/$folder/guard_game" >log 2>&1
}

# configures ROUTE CMAKE-FLAG...
configures() {
    route=$1 folder="built $1"
    rm -rf 'my game'
    cp -r "$original" 'my game'
    cmake -S 'my game' -B "$folder" "${@:2}" >log 2>&1
}

# follows FILE EDIT: the old game finds that its code no longer fits, and a build mends that.
follows() {
    sed -i "$2" "my game/$1"
    ! runs || fail "the old code fits an edited $1"
    builds || fail "does not build after an edit to $1"
    ! grep -q 'main\.c' log || fail "an edit to $1 that changed no name recompiled the game"
    runs || fail "was not rebuilt after an edit to $1"
}

try() {
    configures "$@" || fail "does not configure"
    builds || fail "does not build"
    runs || fail "does not run"
    builds || fail "does not build twice"
    ! grep -q 'Compiling the brain' log || fail "compiled a brain that had not changed"
    follows guard.brain 's/^    rounds/    cooldown(1s) { rounds }/'
    follows rounds.brain 's/state walking {/& enter { set laps += 1 };/'
    sed -i s/laps/circuits/ 'my game/rounds.brain'
    ! builds || fail "builds after a variable was renamed"
    grep -q 'error.*var_laps' log || fail "does not name the variable that was renamed"
    echo "ok: compiled brains, $route"
}

installed=-DCMAKE_PREFIX_PATH=$prefix
try "installed" -G Ninja "$installed"
try "with Make" -G 'Unix Makefiles' "$installed"
try "as a subproject" -G Ninja -DBRAMBLE_CHECKOUT="$checkout"

# Naming a system is what makes CMake cross-compile. The package's own command must then not be run.
cross=(-G Ninja -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_PREFIX_PATH="$scratch/target")
cp -r "$prefix" target
echo 'for another machine' >target/bin/bramble
try "crossed, with a named command" "${cross[@]}" -DBRAMBLE_COMMAND="$prefix/bin/bramble"
PATH=$prefix/bin:$PATH try "crossed, with one on the PATH" "${cross[@]}"
if ! command -v bramble >/dev/null; then
    ! configures "crossed, with none" "${cross[@]}" || fail "configures"
    grep -q BRAMBLE_COMMAND log || fail "does not say what to set"
fi
