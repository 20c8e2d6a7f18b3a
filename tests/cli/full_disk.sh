#!/usr/bin/env bash
# usage: full_disk.sh BRAMBLE [MEADOW]
#
# Each command that writes a file is run with no room for it. It must say so and fail, and leave
# the folder as it was. A limit on the size of files stands in for the disk.
set -euo pipefail
bramble=$1 meadow=${2:-}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# Every output is longer than the 1,024 bytes that are let through.
{
    echo 'task walk'
    for i in {1..60}; do
        echo "tree t$i {walk}"
        echo "test \"walks $i\" for t$i {step; expect running walk}"
    done
} >untidy.brain
echo '{"steps": 400, "leaves": {"walk": "S"}}' >script.json
{
    echo '<root BTCPP_format="4"><BehaviorTree ID="Main"><Sequence>'
    printf '<Action ID="Step%d"/>' {1..80}
    echo '</Sequence></BehaviorTree></root>'
} >tree.xml

fail() {
    echo "full_disk: $1" >&2
    exit 1
}

# rewrites FILE COMMAND...
rewrites() {
    local file=$1 before message status=0
    shift
    [[ -e $file ]] || echo '<testsuites/>' >"$file"
    before=$(cksum ./*)
    message=$(trap '' XFSZ && ulimit -f 1 && "$@" 2>&1) || status=$?
    ((status == 1)) || fail "$* gave $status"
    [[ $message == *"cannot write"*"File too large"* ]] || fail "$* said: $message"
    [[ $(cksum ./*) == "$before" ]] || fail "$* changed the folder"

    # With room the file is replaced whole: a reader that has the old one open sees no change.
    before=$(cksum <"$file")
    exec 3<"$file"
    "$@" >/dev/null 2>&1 || fail "$* failed with room to write"
    [[ $(cksum <"$file") != "$before" ]] || fail "$* wrote nothing"
    [[ $(cksum <&3) == "$before" ]] || fail "$* wrote in place"
}

rewrites untidy.brain "$bramble" fmt untidy.brain
rewrites results.xml "$bramble" test untidy.brain --junit results.xml
rewrites run.rec "$bramble" trace untidy.brain --script script.json --record run.rec
rewrites tree.brain "$bramble" import tree.xml -o tree.brain
cp run.rec meadow.rec
[[ -z $meadow ]] || rewrites meadow.rec "$meadow" --seconds 1 --record meadow.rec
