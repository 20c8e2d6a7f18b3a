#!/usr/bin/env bash
# Each folder includes only what it may.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

libc='<(assert|float|inttypes|limits|math|stdalign|stdarg|stdatomic|stdbool|stddef|stdint|stdio|stdlib|string|intrin)\.h>'
public='"bramble/(base|bramble|builder|compiled|inspect|internal/[a-z]+|leaf|observe|program|snapshot|tools|world)\.h"'
declare -A may_use=(
    [base]='util|base'
    [program]='util|base|program'
    [lang]='util|base|program|lang'
    [tools]='util|base|program|lang|tools'
    [plan]='util|base|program|plan'
    [emit]='util|base|program|plan|emit|tick|world'
    [tick]='util|base|program|plan|tick|world'
    [world]='util|base|program|plan|emit|tick|world'
    [inspect]='util|base|program|plan|tick|world'
    [snapshot]='util|base|program|plan|emit|tick|world|snapshot'
)

includes() {
    grep -rnE --include='*.[ch]' --include='*.cpp' '^# *include' "$@"
}

breaches() {
    local folder
    for folder in src/*/; do
        folder=$(basename "$folder")
        includes "src/$folder" | grep -vE '^src/util/.*include "[a-z_0-9]+\.h"' |
            grep -vE '^src/lang/compile\.c:.*"tools/passes\.h"' | # it runs every pass
            grep -vE "include ($libc|$public|\"(${may_use[$folder]:-none})/[a-z_0-9]+\.h\")" || true
    done
    includes include | grep -vE 'include (<std(bool|def|int)\.h>|"[a-z_]+\.h")' |
        grep -vE '^include/bramble/internal/.*include (<string\.h>|"\.\./[a-z]+\.h")' || true
    # Outside the core: none of its folders but util, and no other add-on's but the shared helpers.
    includes addons cli examples bench --exclude-dir=node_modules |
        grep -E 'include ["<](.*src/|(bramble/internal|base|program|lang|tools|plan|emit|tick|world|inspect|snapshot)/)' |
        grep -vE '"(\.\./)+src/util/[a-z_0-9]+\.h"' || true
    includes addons cli | grep -E 'include "\.\./' |
        grep -vE '^cli/[a-z]+/.*include "\.\./[a-z_]+\.h"' | # a subcommand uses what all share
        grep -vE '"(\.\./)+((addons/)?support|src/util)/' || true
    # A shared add-on cannot link to what is private in the core, so util must be all headers.
    find src/util -type f ! -name '*.h'
}

found=$(breaches)
if [[ -n $found ]]; then
    printf 'These includes cross a boundary:\n%s\n' "$found"
    exit 1
fi
