#!/usr/bin/env bash
# Published answers from `openssl mac` and `openssl enc`, and the errors that a user sees.
# shellcheck source=test/support/cli.sh
. "$(dirname "$0")/support/cli.sh"

# check_mac NAME INPUT OUTPUT OPTION...
check_mac() {
    local option options=()
    for option in "${@:4}"; do
        [[ $option = *:- ]] || options+=(-macopt "$option")
    done
    same "$1 ${*:4}" "$(from_hex "${2#-}" | ours mac "${options[@]}" -binary "$1" | to_hex)" "$3"
}

stanzas zuc128.txt 'MAC = 128-EIA3' Key IV Count Bearer Direction Bits Input Output |
    while read -r key iv count bearer direction bits input output; do
        check_mac 128-EIA3 "$input" "$output" "hexkey:$key" "hexiv:$iv" "bits:$bits"
        check_mac EIA3 "$input" "$output" "count:0x$count" "bearer:$bearer" "direction:$direction" "bits:$bits" "hexkey:$key"
    done
stanzas zuc256-3gpp.txt 'MAC = 256-NIA6' Key Count Bearer Direction ExtraIV Bits Input Output |
    while read -r key count bearer direction extra bits input output; do
        check_mac 256-NIA6 "$input" "$output" "hexkey:$key" "count:0x$count" "bearer:$bearer" "direction:$direction" \
            "hexextra-iv:$extra" "bits:$bits" "size:$((${#output} / 2))"
    done
stanzas zuc256.txt 'MAC = ZUC-256-MAC' Key IV Input Output | while read -r key iv input output; do
    check_mac ZUC-256-MAC "$input" "$output" "hexkey:$key" "hexiv:$iv" "size:$((${#output} / 2))"
done

# Tongsuo's example, in whole bytes.
zeros=$(printf %032d 0)
check_mac EIA3 00 390a91b7 "hexkey:$zeros" hexiv:0000000000

# check_enc NAME INPUT OUTPUT OPTION...
check_enc() {
    same "$1" "$(from_hex "$2" | ours enc "-$1" -nopad "${@:4}" | to_hex)" "$3"
}

stanzas zuc128.txt 'Cipher = 128-EEA3' Key IV Bits Plaintext Ciphertext | while read -r key iv bits input output; do
    digits=$((2 * (bits / 8)))
    check_enc 128-EEA3 "${input:0:digits}" "${output:0:digits}" -K "$key" -iv "${iv:0:10}"
done
stanzas zuc256.txt 'Cipher = ZUC-256' Key IV Plaintext Ciphertext | while read -r key iv input output; do
    [ ${#iv} != 46 ] || check_enc ZUC-256-IVTAIL "$input" "$output" -K "$key${iv:32}" -iv "${iv:0:32}"
done
for variant in 128-128 128-256 256-256; do
    stanzas ublock.txt "Cipher = uBlock-$variant-ECB" Key Plaintext Ciphertext | while read -r key input output; do
        check_enc "uBlock-$variant-ECB" "$input" "$output" -K "$key"
    done
done

# The host's MACs over our ciphers. With no data, the GMAC of a 12-byte IV is the encryption of that IV and a 1.
sample_data 5000 >"$scratch/data"
cmac=(mac -cipher SM4-CBC -macopt "hexkey:$zeros" -in "$scratch/data")
same CMAC "$(ours "${cmac[@]}" -macopt properties:provider=gmaccel CMAC)" "$(stock "${cmac[@]}" CMAC)"
gmac=(mac -cipher SM4-GCM -macopt "hexkey:$zeros" -macopt "hexiv:${zeros:8}" -binary)
same 'empty GMAC' "$(ours "${gmac[@]}" -macopt properties:provider=gmaccel -in /dev/null GMAC | to_hex)" \
    "$(from_hex "${zeros:1}1" | stock enc -sm4-ecb -nopad -K "$zeros" | to_hex)"
# This value is that of OpenSSL 3.6's own SM4-GCM.
same GMAC "$(ours "${gmac[@]}" -macopt properties:provider=gmaccel -in "$scratch/data" GMAC | to_hex)" 63ba9e7fd9174c22312addaf47a39f0b

# refused TEXT COMMAND...
refused() {
    local output
    if output=$(ours "${@:2}" 2>&1 >/dev/null <"$scratch/data"); then
        fail "succeeded: ${*:2}"
    fi
    [[ $output = *"$1"* ]] || fail "no '$1' from ${*:2}: $output"
}

refused 'got 1' mac -macopt hexkey:00 128-EIA3
refused IV mac -macopt "hexkey:$zeros" 128-EIA3
refused bearer mac -macopt "hexkey:$zeros" -macopt count:1 -macopt bearer:32 128-EIA3
refused 'wrong final block length' enc -d -uBlock -K "$zeros" -iv "$zeros"
GMACCEL_BACKEND=sse9 refused portable list -provider-path "$build/provider" -provider gmaccel -providers
