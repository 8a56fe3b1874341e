# shellcheck shell=bash
# What the scripts share. Everything here talks on standard error, so that a script's standard output stays its own.
set -euo pipefail

root=$(cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/.." && pwd)
builds=${GMACCEL_BUILDS:-$root/.build}

say() {
    printf 'gmaccel: %s\n' "$*" >&2
}

die() {
    say "$@"
    exit 1
}

# Runs a command with no input, and shows its output only if it fails.
quietly() {
    local output
    if ! output=$("$@" 2>&1 </dev/null); then
        printf '%s\n' "$output" >&2
        die "failed: $*"
    fi
}

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# Whether what a Debian package provides is here, on any distribution.
provided() {
    if dpkg-query -W -f '${Status}' "$1" 2>/dev/null | grep -q 'ok installed'; then
        return 0
    fi
    case $1 in
    gcc) command -v cc ;;
    libc6-dev) echo '#include <stdlib.h>' | cc -E - ;;
    ninja-build) command -v ninja ;;
    libssl-dev) pkg-config --atleast-version=3 libcrypto ;;
    libcmocka-dev) pkg-config --exists cmocka ;;
    meson | pkg-config | openssl) command -v "$1" ;;
    *) ! command -v dpkg-query && command -v "$1" ;;
    esac >/dev/null 2>&1
}

# need PACKAGE...: installs the missing ones on Debian and Ubuntu, and names them elsewhere.
need() {
    local package missing=()
    for package; do
        provided "$package" || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    command -v apt-get >/dev/null || die "please install your system's equivalent of the Debian packages: ${missing[*]}"
    [ "$(id -u)" = 0 ] || command -v sudo >/dev/null || die "please run as root: apt-get install ${missing[*]}"
    say "installing ${missing[*]}"
    quietly as_root apt-get update
    quietly as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "${missing[@]}"
}

need_toolchain() {
    need gcc libc6-dev meson ninja-build pkg-config libssl-dev openssl
}

# configure NAME [MESON OPTION...]: sets up $builds/NAME, afresh if the options have changed. CC is honoured.
configure() {
    local dir=$builds/$1 wanted="$root ${CC:-} ${*:2}"
    if [ ! -f "$dir/build.ninja" ] || [ "$(cat "$dir/.options" 2>/dev/null)" != "$wanted" ]; then
        need_toolchain
        say "building in $dir"
        rm -rf "$dir"
        quietly meson setup "${@:2}" "$dir" "$root"
        printf '%s\n' "$wanted" >"$dir/.options"
    fi
}

# build NAME [MESON OPTION...]: configures and compiles $builds/NAME. The lock lets both ends of a pipeline call it.
build() {
    mkdir -p "$builds"
    (
        flock 9
        configure "$@"
        quietly ninja -C "$builds/$1"
    ) 9>"$builds/$1.lock"
}

# The default build with the tests, in $builds/test.
build_tests() {
    need libcmocka-dev
    build test -Dtests=true
}

# run_tests NAME [MESON TEST OPTION...]: runs the tests of $builds/NAME.
run_tests() {
    meson test -C "$builds/$1" --print-errorlogs "${@:2}"
}

# host_openssl VERSION: prints the prefix of that OpenSSL from conda-forge, installing it if need be. Fails without
# micromamba.
host_openssl() {
    local prefix=$builds/openssl-$1
    if [ ! -x "$prefix/bin/openssl" ]; then
        command -v micromamba >/dev/null || return 1
        say "installing OpenSSL $1 from conda-forge in $prefix"
        quietly micromamba create -y -p "$prefix" -c conda-forge "openssl=$1"
    fi
    printf '%s\n' "$prefix"
}

# Ends a suite that cannot run here, with the status that means "skipped".
skip() {
    say "SKIPPED: $*"
    exit 77
}
