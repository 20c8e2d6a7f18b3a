#!/usr/bin/env bash
# Fills the current folder with new certificates and NATS credentials, and with secure.conf for a
# server that asks for both.
set -euo pipefail

# certificate NAME FLAG...
certificate() {
    openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -days 2 -subj "/CN=$1" \
        -keyout "$1.key" -out "$1.pem" "${@:2}" 2>/dev/null
}

certificate ca
certificate server -CA ca.pem -CAkey ca.key -addext subjectAltName=DNS:localhost
certificate worker -CA ca.pem -CAkey ca.key

# nkey PREFIX: the prefix in hexadecimal, the last 32 bytes of the input, and a CRC, in base 32.
nkey() {
    local hex crc=0 i bit
    hex=$1$(tail -c 32 | basenc --base16 -w 0)
    for ((i = 0; i < ${#hex}; i += 2)); do
        crc=$((crc ^ 16#${hex:i:2} << 8))
        for ((bit = 0; bit < 8; bit++)); do
            crc=$(((crc << 1 ^ (crc >> 15) * 0x1021) & 0xffff))
        done
    done
    printf '%s%02X%02X' "$hex" $((crc & 255)) $((crc >> 8)) |
        basenc -d --base16 | basenc --base32 -w 0 | tr -d =
}

declare -A public
for pair in operator:70 system:00 game:00 user:A0 stranger:A0; do
    name=${pair%:*}
    openssl genpkey -algorithm ed25519 -out "$name.nk"
    public[$name]=$(openssl pkey -in "$name.nk" -pubout -outform DER | nkey "${pair#*:}")
done

base64url() {
    basenc --base64url -w 0 | tr -d =
}

# jwt ISSUER SUBJECT TYPE [FIELDS]
jwt() {
    local claims="{\"iss\":\"${public[$1]}\",\"sub\":\"${public[$2]}\","
    claims+="\"nats\":{${4:-}\"type\":\"$3\",\"version\":2}}"
    printf %s.%s "$(printf '{"typ":"JWT","alg":"ed25519-nkey"}' | base64url)" \
        "$(printf %s "$claims" | base64url)" >signed
    echo "$(<signed).$(openssl pkeyutl -sign -rawin -inkey "$1.nk" -in signed | base64url)"
}

unlimited='"subs":-1,"data":-1,"payload":-1'
# The stranger has the user's token, but not the key that goes with it.
for name in user stranger; do
    cat >"$name.creds" <<END
-----BEGIN NATS USER JWT-----
$(jwt game user user "$unlimited,")
------END NATS USER JWT------
-----BEGIN USER NKEY SEED-----
$(openssl pkey -in "$name.nk" -outform DER | nkey 9500)
------END USER NKEY SEED------
END
done

limits="$unlimited"',"conn":-1,"disk_storage":-1,"streams":-1,"consumer":-1'
cat >secure.conf <<END
tls { cert_file: "server.pem", key_file: "server.key", ca_file: "ca.pem", verify: true }
operator: "$(jwt operator operator operator)"
system_account: "${public[system]}"
resolver: MEMORY
resolver_preload {
  ${public[system]}: "$(jwt operator system account)"
  ${public[game]}: "$(jwt operator game account "\"limits\":{$limits},")"
}
END
