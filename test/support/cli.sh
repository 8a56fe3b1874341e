# shellcheck shell=bash
# What the command-line tests share. Each takes a build folder; OPENSSL names the program to run in place of `openssl`.
set -euo pipefail

build=$(cd "${1:?usage: $0 BUILD-FOLDER}" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
unset GMACCEL_BACKEND

fail() {
    printf 'FAILED: %s\n' "$*" >&2
    exit 1
}

# same WHAT GOT EXPECTED
same() {
    [ "$2" = "$3" ] || fail "$1: got '$2', not '$3'"
}

# openssl under the shipped configuration.
ours() {
    OPENSSL_CONF=$build/gmaccel-uninstalled.cnf "${OPENSSL:-openssl}" "$@"
}

# openssl without gmaccel.
stock() {
    OPENSSL_CONF=/dev/null "${OPENSSL:-openssl}" "$@"
}

# With this, an SM4 command fails rather than fall back on the default provider.
# shellcheck disable=SC2034
only_ours=(-propquery provider=gmaccel)

# A name for each cipher that gmaccel lists: the one that says most, where there are aliases.
listed_ciphers() {
    ours list -cipher-algorithms | sed -n 's/ @ gmaccel$//p' | tr -d '{},' |
        awk '{ best = ""; for (i = 1; i <= NF; i++) if ($i !~ /\./ && length($i) > length(best)) best = $i; print best }'
}

# Those that `openssl enc` takes: it refuses AEADs and XTS.
enc_ciphers() {
    listed_ciphers | grep -Ev 'GCM|CCM|XTS|NCA6'
}

# key_options CIPHER: sets key_options to -K and -iv of the right lengths.
key_options() {
    local name value
    key_options=()
    while IFS='= ' read -r name value; do
        case $name in
        key) key_options+=(-K "$value") ;;
        iv) key_options+=(-iv "$value") ;;
        esac
    done < <(ours enc "-$1" -pbkdf2 -iter 1 -nosalt -k "$1" -P)
    [ ${#key_options[@]} -gt 0 ] || fail "no key for $1"
}

# The same LENGTH bytes on every run.
sample_data() {
    head -c "$1" /dev/zero | stock enc -aes-128-ctr -K "$(printf %032d 1)" -iv "$(printf %032d 0)"
}

from_hex() {
    # shellcheck disable=SC2001 # Older versions of bash have no back reference in a substitution.
    printf '%b' "$(sed 's/../\\x&/g' <<<"$1")"
}

to_hex() {
    od -An -v -tx1 | tr -d ' \n'
}

# stanzas FILE FIRST-LINE FIELD...: prints those fields of each known answer that starts so, "-" for an absent one.
stanzas() {
    awk -v first="$2" -v fields="${*:3}" 'BEGIN { RS = ""; FS = "\n"; n = split(fields, wanted, " ") }
        $1 == first {
            for (w = 1; w <= n; w++) {
                value = ""
                for (i = 1; i <= NF; i++)
                    if (index($i, wanted[w] " = ") == 1)
                        value = substr($i, length(wanted[w]) + 4)
                printf "%s%s", value == "" ? "-" : value, w < n ? " " : "\n"
            }
            found = 1
        }
        END { exit !found }' "$(dirname "${BASH_SOURCE[0]}")/../kat/$1"
}
