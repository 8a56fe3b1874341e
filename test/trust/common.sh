# shellcheck shell=bash
# What the suites that run these tests share.
# shellcheck source=scripts/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/../../scripts/common.sh"

# sanitized NAME SANITIZERS [COMPILER FLAGS [MESON OPTION...]]: sets up $builds/NAME with Clang. Any report is fatal.
sanitized() {
    local flags="-gline-tables-only -fsanitize=$2 -fno-sanitize-recover=all -Wno-pass-failed ${3:-}"
    # Instrumented kernels take minutes to compile if inlining is forced. Only the constant-time check needs that code.
    [ "$2" = memory ] || flags+=" -Dalways_inline=unused"
    need clang libclang-rt-dev llvm libcmocka-dev
    mkdir -p "$builds"
    CC=clang configure "$1" -Dtests=true -Dpeers=disabled -Db_lundef=false \
        "-Dc_args=$flags" "-Dc_link_args=-fsanitize=$2" "${@:4}"
}

# $builds/asan serves the tests and the fuzzer.
address_sanitized() {
    sanitized asan address,undefined \
        "-fsanitize-coverage=inline-8bit-counters,pc-table -fsanitize-coverage-ignorelist=$root/test/trust/no_coverage.txt"
}

# compile NAME TARGET...: builds only those targets of $builds/NAME.
compile() {
    quietly ninja -C "$builds/$1" "${@:2}"
}
