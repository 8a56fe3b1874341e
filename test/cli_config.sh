#!/usr/bin/env bash
# Under the shipped configuration gmaccel is active, and serves a program that only calls EVP_sm4_cbc().
# shellcheck source=test/support/cli.sh
. "$(dirname "$0")/support/cli.sh"

shipped=$build/gmaccel-uninstalled.cnf

# served_by PROVIDER CONFIGURATION
served_by() {
    same "EVP_sm4_cbc() under $2" "$(OPENSSL_CONF=$2 "$build/test/legacy_program")" "$1 681edf34d206965e86b3e94f536e4246"
}

served_by default /dev/null
served_by gmaccel "$shipped"

system=$(stock version -d | cut -d '"' -f 2)/openssl.cnf
if [ -r "$system" ]; then
    printf '.include "%s"\n' "$system" "$shipped" >"$scratch/last.cnf"
    served_by gmaccel "$scratch/last.cnf"
fi

sed 's/^# sm4 = off/sm4 = off/' "$shipped" >"$scratch/off.cnf"
served_by default "$scratch/off.cnf"

# A bad setting fails the load, and OpenSSL carries on without us.
GMACCEL_BACKEND=sse9 served_by default "$shipped"

listing=$(GMACCEL_BACKEND=portable ours list -providers -verbose)
[[ $listing = *'build info: sm4=portable zuc=portable ublock=portable (not constant-time: sm4 zuc)'* ]] ||
    fail "no back ends in: $listing"
