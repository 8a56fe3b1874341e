#!/usr/bin/env bash
# programs.sh BUILD: unmodified programs hand their SM4 to gmaccel, and stock OpenSSL reads what they write.
# shellcheck source=test/install/common.sh
. "$(dirname "$0")/common.sh"

key=000102030405060708090a0b0c0d0e0f iv=f0f1f2f3f4f5f6f7f8f9fafbfcfdfeff
export COUNTING_MODULE=$1/provider/gmaccel.so COUNTING_LOG=$scratch/log COUNTING_CIPHER
absent=()

# The shipped configuration, but for the module's path. Without its property the default provider serves.
{
    cat "$stock_cnf"
    sed "s|^module = .*|module = \"$1/test/install/counting.so\"|" "$1/gmaccel-uninstalled.cnf"
} >on.cnf
sed '/^default_properties/d' on.cnf >off.cnf

# counted CONFIG COMMAND...: runs the command from `plain` into `result`, and sets `bytes` to gmaccel's share.
counted() {
    : >log
    under "$scratch/$1" "${@:2}" <plain >result
    bytes=$(awk '{ sum += $1 } END { print sum + 0 }' log)
}

# served CIPHER LEAST COMMAND...: gmaccel gets at least that many bytes, and none when it is not preferred.
served() {
    COUNTING_CIPHER=${1^^}
    counted off.cnf "${@:3}"
    [ "$bytes" = 0 ] || die "FAILED: gmaccel was not preferred, yet got $bytes bytes from: ${*:3}"
    counted on.cnf "${@:3}"
    [ "$bytes" -ge "$2" ] || die "FAILED: gmaccel got $bytes bytes, not $2, from: ${*:3}"
}

stock() {
    under /dev/null openssl "$@"
}

# language INTERPRETER SCRIPT PROBE...: the probe's arguments make the interpreter fail if it lacks its OpenSSL binding.
language() {
    if ! "$1" "${@:3}" >/dev/null 2>&1; then
        absent+=("$1")
        return
    fi
    for cipher in sm4-cbc sm4-ctr; do
        served $cipher "$size" "$1" "$here/$2" $cipher $key $iv
        stock enc -d -$cipher -K $key -iv $iv -in result | cmp - plain
        passed "$1, $cipher: $bytes bytes"
    done
}

size=100003
stock rand $size >plain
language /usr/bin/python3 sm4.py -c 'import cryptography'
language "${NODE:-/usr/bin/node}" sm4.js -e 'require("crypto")'
language /usr/bin/php sm4.php -r 'openssl_get_cipher_methods();'
language /usr/bin/ruby sm4.rb -e 'require "openssl"'

stock req -config "$stock_cnf" -x509 -newkey rsa:2048 -noenc -subj /CN=test -keyout key.pem -out cert.pem 2>/dev/null
key_size=$(stock pkcs8 -topk8 -nocrypt -in key.pem -outform DER | wc -c)

served sm4-cbc $size openssl cms -encrypt -binary -sm4-cbc cert.pem
stock cms -decrypt -binary -inkey key.pem -in result | cmp - plain
passed "openssl cms: $bytes bytes"

served sm4-cbc "$key_size" openssl pkcs8 -topk8 -v2 sm4-cbc -in key.pem -passout pass:secret
stock pkey -in result -passin pass:secret | cmp - key.pem
passed "openssl pkcs8: $bytes bytes"

served sm4-cbc "$key_size" openssl pkcs12 -export -keypbe sm4-cbc -certpbe sm4-cbc -inkey key.pem -in cert.pem \
    -passout pass:secret
stock pkcs12 -in result -passin pass:secret -noenc -out unpacked.pem
stock pkey -in unpacked.pem | cmp - key.pem
stock x509 -in unpacked.pem | cmp - cert.pem
passed "openssl pkcs12: $bytes bytes"

cmac=(mac -cipher SM4-CBC -macopt "hexkey:$key" CMAC)
served sm4-cbc $size openssl "${cmac[@]}"
stock "${cmac[@]}" <plain | cmp - result
passed "openssl mac CMAC: $bytes bytes"

[ ${#absent[@]} = 0 ] || skip "absent, or without an OpenSSL binding: ${absent[*]}"
