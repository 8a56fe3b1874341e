#!/usr/bin/env bash
# cli_enc.sh BUILD-FOLDER [LENGTH...]: `openssl enc` round-trips files with every cipher, and equals stock on SM4.
# shellcheck source=test/support/cli.sh
. "$(dirname "$0")/support/cli.sh"

lengths=("${@:2}")
[ ${#lengths[@]} -gt 0 ] || lengths=(0 100003)
plain=$scratch/plain
sealed=$scratch/sealed
ciphers=$(enc_ciphers)

# round_trip CIPHER OPTION...
round_trip() {
    ours enc "-$1" "${@:2}" -in "$plain" -out "$sealed" || fail "encrypting with $1"
    ours enc -d "-$1" "${@:2}" -in "$sealed" | cmp - "$plain" || fail "round trip with $1 $2"
}

for length in "${lengths[@]}"; do
    sample_data "$length" >"$plain"
    for cipher in $ciphers; do
        echo "$cipher, $length bytes"
        key_options "$cipher"
        round_trip "$cipher" "${key_options[@]}" "${only_ours[@]}"
        if [[ $cipher = SM4* ]]; then
            stock enc "-$cipher" "${key_options[@]}" -in "$plain" | cmp - "$sealed" || fail "$cipher is not stock's"
        elif [ "$length" -gt 0 ] && cmp -s -n "$length" "$plain" "$sealed"; then
            fail "$cipher left the file as it was"
        fi
        round_trip "$cipher" -pbkdf2 -iter 100 -k secret
        if [[ $cipher = SM4* ]]; then
            stock enc -d "-$cipher" -pbkdf2 -iter 100 -k secret -in "$sealed" | cmp - "$plain" ||
                fail "stock cannot read $cipher -pbkdf2"
        fi
    done
done
