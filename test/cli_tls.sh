#!/usr/bin/env bash
# gmaccel and stock OpenSSL exchange data over the TLS 1.3 suites of RFC 8998, on loopback. OpenSSL has them from 4.0.
# shellcheck source=test/support/cli.sh
. "$(dirname "$0")/support/cli.sh"

if [[ $(stock ciphers -ciphersuites TLS_SM4_GCM_SM3 2>&1) != TLS_SM4_GCM_SM3:* ]]; then
    echo "skipped: $(stock version) has no SM4 suites"
    exit 77
fi

cd "$scratch"
stock req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost -keyout key -out cert 2>/dev/null
sample_data 300000 >data

# A failed activation is silent, and would leave stock OpenSSL talking to itself.
listing=$(ours list -cipher-algorithms -select SM4-GCM)
[[ $listing = *'@ gmaccel'* ]] || fail "gmaccel is not active"

# exchange SUITE SERVER-CONFIGURATION CLIENT-CONFIGURATION: the client asks for a file, and the server sends it.
exchange() {
    local server address=''
    : >log
    OPENSSL_CONF=$2 timeout 60 "${OPENSSL:-openssl}" s_server -accept 127.0.0.1:0 -naccept 1 -WWW -http_server_binmode \
        -cert cert -key key -tls1_3 -ciphersuites "$1" >log 2>&1 &
    server=$!
    while [ -z "$address" ] && kill -0 "$server" 2>/dev/null; do
        sleep 0.05
        address=$(sed -n 's/^ACCEPT //p' log)
    done
    [[ $address = 127.0.0.1:* ]] || fail "no server: $(cat log)"
    if ! printf 'GET /data HTTP/1.0\r\n\r\n' | OPENSSL_CONF=$3 timeout 60 "${OPENSSL:-openssl}" s_client \
        -connect "$address" -CAfile cert -verify_return_error -tls1_3 -ciphersuites "$1" -brief -ign_eof >reply 2>summary; then
        kill "$server" 2>/dev/null || true
        fail "$1: $(cat summary log)"
    fi
    wait "$server" || fail "$1: $(cat log)"
    grep -q "Ciphersuite: $1" summary || fail "another suite than $1: $(cat summary)"
    tail -c 300000 reply | cmp - data || fail "$1 changed the data"
    echo "$1, server under $2, client under $3"
}

for suite in TLS_SM4_GCM_SM3 TLS_SM4_CCM_SM3; do
    exchange "$suite" "$build/gmaccel-uninstalled.cnf" /dev/null
    exchange "$suite" /dev/null "$build/gmaccel-uninstalled.cnf"
done
