#!/usr/bin/env bash
# usage: header.sh BRAMBLE
# What `bramble build` writes compiles cleanly, and a game stops compiling when its brain's names or
# types change.
set -euo pipefail
bramble=$1
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

strict=(-I"$root/include" -Wall -Wextra -Wconversion -Wpedantic -Wshadow -Werror)
compilers=(gcc)
! command -v clang >/dev/null || compilers+=(clang)

# is_clean BRAIN
is_clean() {
    local compiler
    "$bramble" build "$1" -o out.c
    if LC_ALL=C grep -n '[^ -~]' out.c out.h; then
        echo "$1: those lines are not plain ASCII"
        exit 1
    fi
    printf '#include <%s.h>\n' assert errno math stdio >user.c
    printf '#include "out.h"\n#include "out.h"\n' >>user.c
    for compiler in "${compilers[@]}"; do
        "$compiler" "${strict[@]}" -std=c11 -O2 -c out.c user.c
        "$compiler" "${strict[@]}" -std=gnu11 -fsyntax-only out.c user.c
        "$compiler" "${strict[@]}" -x c++ -std=c++11 -fsyntax-only user.c
    done
}

mkdir 'a*'
awkward=$'a*/??=\n"é\\*??).brain'
cat >"$awkward" <<'END'
enum class { int, NULL, errno, _Bool, __LINE__, 怒り }
var while_: class
var NULL: int
var linux: string = "*/ ??/ \" \\ \n é %s"
world var stdin: class
group var EOF: vec3
event struct(int: int, errno: float, this: class, data: string, world: entity, 𐐀: bool)
event values
task return(void: string)
tree assert { return("??/") "*/ ??/"; log("\\", linux) }
graph 門 { state default { on(struct, if: struct.int > NULL) -> default } }
END
is_clean "$awkward"
: >empty.brain
is_clean empty.brain
is_clean "$root/tests/build/every_type.brain"
is_clean "$root/examples/guards/guard.brain"
is_clean "$root/examples/meadow/brains/rabbit.brain"

cat >first.brain <<'END'
enum mood { calm, angry }
enum size { small }
var health: int
var other: int
var temper: mood
var spare: mood
event hit(damage: int)
tree wolf { idle }
END
cat >game.c <<'END'
#include "ai.h"
void play(brm_world *world, brm_program *program, brm_agent agent, brm_tree *tree, ai_ids *ids)
{
    ai_hit_data blow;
    blow.int_damage = 1;
    brm_load(world, program, ai_tree_wolf, tree);
    ai_attach(world, ids);
    ai_set_int(world, agent, ids->var_health, 3);
    ai_set_mood(world, agent, ids->var_temper, ai_mood_angry);
    ai_post_hit(world, agent, ids, blow);
}
END

# expect STATUS EDIT. With warnings off, so that only an error counts.
expect() {
    local language status
    sed "$2" first.brain >edited.brain
    "$bramble" build edited.brain -o ai.c
    for language in c c++; do
        status=0
        gcc -I"$root/include" -w -x $language -fsyntax-only game.c 2>said || status=$?
        if ((status != $1)); then
            echo "after '$2', the game in $language gave $status"
            cat said
            exit 1
        fi
    done
}

expect 0 's/other/another/'
for edit in s/health/hp/ 's/health: int/health: float/' 's/var health/world &/' s/angry/cross/ \
    's/temper: mood/temper: size/' s/hit/blow/ s/damage/harm/ 's/damage: int/damage: float/' \
    s/wolf/dog/ 's/wolf/wolf(n: int)/'; do
    expect 1 "$edit"
done
