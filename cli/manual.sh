#!/bin/sh
# usage: manual.sh BRAMBLE OUTPUT
# Makes the man page from the program's own help, so that the two cannot differ.
set -eu
bramble=$1

verbatim() {
    echo .nf
    sed -e 's/\\/\\e/g' -e 's/-/\\-/g' -e 's/^/\\\&/'
    echo .fi
}

{
    echo ".TH BRAMBLE 1 \"\" \"$("$bramble" --version)\""
    printf '%s\n' '.SH NAME' 'bramble \- check, run and debug game brains' '.SH SYNOPSIS'
    "$bramble" --help | verbatim
    echo '.SH COMMANDS'
    "$bramble" --help | awk '/^  [a-z]/ { print $1 }' | while read -r command; do
        echo ".SS $command"
        "$bramble" "$command" --help | verbatim
    done
    printf '%s\n' '.SH ENVIRONMENT' '.TP' '.B NO_COLOR' 'Turns colour off.'
    printf '%s\n' '.SH SEE ALSO' 'The manual, from share/doc/bramble/README.md.'
} >"$2"
