#!/usr/bin/env bash
# usage: circles_test.sh CC FLAG...
# circles.sh finds the circles that are too wide, and no others.
set -euo pipefail
circles=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)/circles.sh
compiler=("$@")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# expect STATUS WHAT TEXT-OF-C.C [WORD...]: a() calls b() by way of a static function, and b() calls c().
expect() {
    local status=0 word
    echo "void a(void), d(void); $3" >c.c
    "${compiler[@]}" -c ./*.c
    "$circles" ./*.o >report || status=$?
    for word in "${@:4}"; do
        grep -q -- "$word" report || status="no '$word'"
    done
    if [[ $status != "$1" ]]; then
        echo "$2: wanted $1, got $status"
        cat report
        exit 1
    fi
}

echo 'void b(void); static void hop(void) { b(); } void a(void) { hop(); }' >a.c
echo 'void c(void); void b(void) { c(); }' >b.c
echo 'void a(void); void d(void) { a(); }' >d.c
echo 'static inline void relay(void) { a(); }' >e.h

expect 0 "three files" 'void c(void) { a(); }'
expect 0 "files that call one another, with no circle of functions" \
    'void c(void) {} void other(void) { d(); }'
expect 0 "two static functions of one name" 'static void hop(void) {} void c(void) { hop(); a(); }'
expect 1 "four files" 'void c(void) { d(); }' 'spans 4 files' '/a\.c$' '/d\.c$' 'a -> hop' 'd -> a'
expect 1 "a table" 'static void (*table[])(void) = {d}; void c(void) { table[0](); }' 'd -> a'
expect 1 "an inline function" $'\n#include "e.h"\nvoid c(void) { relay(); }' '/e\.h$' 'relay -> a'
compiler+=(-g0)
expect 1 "objects that name no files" 'void c(void) { d(); }' 'Found no calls'
