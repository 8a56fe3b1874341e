#!/usr/bin/env bash
# The module exports its entry point and needs no libcrypto, and the library exports its header's functions.
# shellcheck source=test/support/cli.sh
. "$(dirname "$0")/support/cli.sh"

module=$build/provider/gmaccel.so
library=$build/lib/libgmaccel.so

# Less version names, which are absolute symbols.
exports() {
    nm -D --defined-only "$1" | awk '$2 != "A" { sub(/@.*/, "", $3); print $3 }' | sort
}

same "the module's exports" "$(exports "$module")" OSSL_provider_init
same "the library's exports" "$(exports "$library")" \
    "$(sed -n 's/^[a-z].*[ *]\(gmaccel_[a-z0-9_]*\)(.*/\1/p' "$(dirname "$0")/../lib/gmaccel.h" | sort)"

libcrypto=$(pkg-config --variable=libdir libcrypto)/libcrypto.so
exports "$libcrypto" >"$scratch/libcrypto"
grep -qx EVP_CIPHER_fetch "$scratch/libcrypto" || fail "cannot read the symbols of $libcrypto"
for binary in "$module" "$library"; do
    nm -D --undefined-only "$binary" | awk '{ sub(/@.*/, "", $2); print $2 }' | sort >"$scratch/imports"
    same "what $binary imports from libcrypto" "$(comm -12 "$scratch/imports" "$scratch/libcrypto")" ''
    same "the libraries of ours or OpenSSL's that $binary needs" \
        "$(readelf -d "$binary" | awk '/NEEDED/ && /libcrypto|libssl|libgmaccel/')" ''
done
