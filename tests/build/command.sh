#!/usr/bin/env bash
# shellcheck disable=SC2016 # the messages hold backticks
# usage: command.sh BRAMBLE
# What `bramble build` writes, what it leaves alone, and what it refuses.
set -euo pipefail
bramble=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
    echo "command.sh:${BASH_LINENO[-2]}: $1" >&2
    exit 1
}

# refuses STATUS PATTERN ARGUMENT...: and changes no file.
refuses() {
    local before message status=0
    before=$(find . -type f -exec cksum {} + | sort)
    message=$("$bramble" build "${@:3}" 2>&1) || status=$?
    # shellcheck disable=SC2053 # it is a pattern
    [[ $status == "$1" && $message == *$2* ]] || fail "gave $status: $message"
    [[ $(find . -type f -exec cksum {} + | sort) == "$before" ]] || fail "changed a file"
}

mkdir -p 'my parts' out
printf 'import "creatures"\nimport "my parts/#$.brain"\ntree main { walk; check(x > 1) }\n' >a.brain
printf 'import "../b.brain"\ntask walk\n' >'my parts/#$.brain'
echo 'var x: int' >b.brain

said=$("$bramble" build a.brain -o out/my-brains.c --depfile out/deps 2>&1)
[[ -z $said ]] || fail "said: $said"
grep -q 'my_brains_compiled' out/my-brains.c
grep -q 'my_brains_attach' out/my-brains.h
diff - out/deps <<'END'
out/my-brains.c: \
 a.brain \
 my\ parts/\#$$.brain \
 my\ parts/../b.brain
a.brain:
my\ parts/\#$$.brain:
my\ parts/../b.brain:
END

# The outputs do not depend on where the files are.
mkdir elsewhere
cp -r ./*.brain 'my parts' elsewhere
"$bramble" build "$scratch/elsewhere/a.brain" -o elsewhere/other.c --prefix my_brains
cmp out/my-brains.c elsewhere/other.c
cmp out/my-brains.h elsewhere/other.h
"$bramble" build - -o piped.c <a.brain
grep -q var_x piped.h

# The header is written only when its text changes; the C always, or Make would try for ever.
touch -t 200001010000 out/*
touch -t 200101010000 later
sed -i 's/x > 1/x < 1/' a.brain
"$bramble" build a.brain -o out/my-brains.c --depfile out/deps
[[ out/my-brains.c -nt later && out/my-brains.h -ot later ]] || fail "touched the wrong files"
echo 'var y: int' >>b.brain
"$bramble" build a.brain -o out/my-brains.c
grep -q var_y out/my-brains.h

refuses 2 '--output is required' a.brain
refuses 2 'ends in `.c`' a.brain -o out.h
refuses 2 'ends in `.c`' a.brain -o -
refuses 2 'must start with an ASCII letter*--prefix' a.brain -o 3d.c
refuses 2 'must start with an ASCII letter' a.brain -o x.c --prefix ''
refuses 2 'may hold only' a.brain -o x.c --prefix 'a b'
refuses 2 "Bramble's own names" a.brain -o brm.c
refuses 2 'a name of its own' a.brain -o x.c --depfile ./x.h

echo 'int main(void) {}' | tee main.c >game.h
refuses 2 'main.c: error: the output would replace' a.brain -o main.c
refuses 2 'game.h: error: the output would replace' a.brain -o game.c
refuses 2 'not a depfile' a.brain -o x.c --depfile main.c
refuses 2 'one of the inputs' a.brain -o x.c --depfile b.brain

refuses 1 'cannot read' missing.brain -o x.c
refuses 1 'cannot write' a.brain -o missing/x.c
cp b.brain $'line\nbreak.brain'
refuses 1 'a depfile cannot hold' $'line\nbreak.brain' -o x.c --depfile x.d
printf 'task walk\ntree main { wlak }\n' >bad.brain
refuses 1 'bad.brain:2:13: error*did you mean' bad.brain -o out/my-brains.c

# clashes PATTERN LINE...
clashes() {
    printf '%s\n' "${@:2}" >bad.brain
    refuses 1 "$1" bad.brain -o x.c
}
clashes 'bad.brain:2:*`x_post_all_hit` in C*help: rename*bad.brain:1:' 'event hit' 'event all_hit'
clashes 'bad.brain:2:*var_caf_u00e9' 'var café: int' 'var caf_u00e9: float'
clashes 'bad.brain:1:*int_caf_u00e9' 'event e(café: int, caf_u00e9: int)'
clashes '`a_b.c` would be `x_a_b_c` in C, and so would `a.b_c`' \
    'enum a { b_c }' 'enum a_b { c }' 'task t(p: a, q: a_b)'
clashes 'x_tree_main' 'enum tree { main }' 'var v: tree' 'tree main { idle }'
clashes 'bad.brain:2:*every header' 'enum ids { a }' 'var v: ids'
clashes 'x_group_int_var' 'enum group_int { a }' 'var v: group_int' 'group var w: int'
