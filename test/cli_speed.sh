#!/usr/bin/env bash
# `openssl speed` runs every cipher without complaint.
# It counts failed calls as work, so test_contexts replays its calls and checks their results.
# shellcheck source=test/support/cli.sh
. "$(dirname "$0")/support/cli.sh"

# A run takes a second by the clock however busy the machine is, so they all go at once.
runs=()
start() {
    (
        output=$(ours speed -mr -elapsed -seconds 1 -bytes 1024 "$@" 2>&1) || fail "speed $*: $output"
        if ! grep -q '^+F:' <<<"$output" || grep -qv '^+' <<<"$output"; then
            fail "speed $*: $output"
        fi
    ) &
    runs+=($!)
}

ciphers=$(listed_ciphers)
for cipher in $ciphers; do
    start -evp "$cipher"
done
start -decrypt -evp SM4-CBC
start -aead -evp SM4-GCM
start -aead -evp 256-NCA6
start -cmac sm4-cbc

status=0
for run in "${runs[@]}"; do
    wait "$run" || status=1
done
exit "$status"
