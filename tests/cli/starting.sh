#!/usr/bin/env bash
# usage: starting.sh BRAMBLE COMPILER INCLUDE-FLAG LIBRARY
# What `bramble new` and `bramble leaves` write must build and run.
set -euo pipefail
bramble=$1 compiler=$2 include=$3 library=$4
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'echo "starting.sh: failed at line $LINENO" >&2' ERR
cd "$scratch"

build() {
    "$compiler" -std=c11 -Wall -Wextra -Wpedantic -Werror "$include" "$@" "$library" -lm -o game
}

# refuses STATUS MESSAGE ARGUMENT...
refuses() {
    local status=0
    "$bramble" "${@:3}" >"$scratch/out" 2>"$scratch/err" || status=$?
    [[ $status == "$1" && ! -s $scratch/out ]] && grep -q -- "$2" "$scratch/err"
}

"$bramble" new 'my game' >out
(
    cd 'my game'
    [[ -f .gitignore && -z $("$bramble" check rabbit.brain 2>&1) ]]
    "$bramble" fmt --check rabbit.brain
    "$bramble" test rabbit.brain | grep -q '1 passed'
    build main.c leaves.c
    [[ $(./game | cut -c8- | head -3 | tr '\n' ,) == 'Hazel grazes,Hazel eats a carrot,Hazel runs from a fox,' ]]
)
echo mine >'my game/main.c'
refuses 1 'not empty' new 'my game'
[[ $(<'my game/main.c') == mine ]]
refuses 1 'No such file' new no/such/place
refuses 2 'cannot start with a dash' new --from 'x" PATCH_COMMAND "rm' other
[[ ! -e other ]]
mkdir -p empty/.git checkout/include/bramble
touch checkout/include/bramble/bramble.h
"$bramble" new --from checkout empty >out
grep -qF "add_subdirectory(\"$(realpath checkout)\" bramble)" empty/CMakeLists.txt
refuses 1 'not Bramble' new --from 'my game' other
refuses 1 'No such file' new --from ./nowhere other
[[ ! -e other ]]

echo 'action shout(text: string)' >voice.brain
cat >all.brain <<'END'
import "creatures"
import "voice.brain"
enum mood { calm, angry }
struct stack { kind: string, count: int = 2 }
condition static(range: float)
query feeling: mood
query pack(at: vec3): list<stack, 4>
query top: stack
query café: string
action find(out food: entity, among: list<entity>)
task dig(time: duration, is_deep: bool)
decorator careful
composite each
tree mole {
  check(not static(1) and feeling == calm and len(pack(vec3(0, 0, 0))) == 0)
  check(top.count == 2 and café == "")
  each { careful { find(among: []) }; shout("a") }
  dig(1s, true)
}
END
"$bramble" leaves all.brain >stubs.c
[[ $(grep -c 'brm_bind_' stubs.c) == 10 ]]
cat >run.c <<'END'
#include <bramble/bramble.h>
#include <stdio.h>
bool bind_leaves(brm_world *world);
int main(void)
{
    static char text[4096];
    brm_compile_def def = {.size = sizeof def, .source = {"", text, fread(text, 1, 4095, stdin)}};
    brm_agent_def mole = {.size = sizeof mole};
    brm_program *program;
    brm_world *world;
    brm_agent agent;
    brm_status status;
    return brm_compile(&def, &program) || brm_world_create(NULL, &world) ||
           !bind_leaves(world) || brm_load(world, program, NULL, &mole.tree) ||
           brm_spawn(world, &mole, &agent) || brm_step(world, 0) ||
           brm_get_status(world, agent, 0, &status) || status != BRM_RUNNING;
}
END
build run.c stubs.c
grep -hv ^import voice.brain all.brain | ./game

echo 'tree t { idle }' | "$bramble" leaves - >stubs.c
build run.c stubs.c
printf 'task café\ntask caf_u00e9\n' >clash.brain
refuses 1 'in C, and so would' leaves clash.brain
echo 'tree t { dig }' >broken.brain
refuses 1 'broken.brain:1:10' leaves broken.brain
