#!/usr/bin/env bash
# usage: circles.sh OBJECT...
# No circle of calls spans more than three files. The objects must be compiled with
# -O0 -g1 -ffunction-sections -fdata-sections, so that each call is a relocation.
set -euo pipefail
export LC_ALL=C
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)

# The language is recursive, and so are its parser and checker.
exempt='^src/(lang/.*|tools/check_test[.]c)$'

{
    nm --print-file-name --line-numbers --defined-only "$@"
    objdump --syms --reloc "$@"
} | awk -v root="${here%/tests/layers}/" -f "$here/calls.awk" | sort -u |
    awk -v most=3 -v exempt="$exempt" -f "$here/circles.awk"
