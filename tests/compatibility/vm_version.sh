#!/usr/bin/env bash
# Generated C is compiled against the internal headers, so a change to them needs a new version.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

released=$(<tests/compatibility/vm_version.txt)
version=$(sed -n 's/^#define BRM_VM_VERSION //p' include/bramble/internal/vm.h)
now="$version $(cat include/bramble/internal/*.h | sha256sum | cut -d ' ' -f 1)"
if [[ $now != "$released" ]]; then
    echo "The internal headers have changed. Raise BRM_VM_VERSION if its value has been released,"
    echo "and put this in tests/compatibility/vm_version.txt: $now"
    exit 1
fi
