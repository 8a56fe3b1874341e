# shellcheck shell=bash
# What the suites for other CPUs share. Source common.sh first.
# shellcheck disable=SC2154 # root and builds come from common.sh

# Emulators are slow, so the sweeps become a seeded sample around the batch edges.
export GMACCEL_TEST_SAMPLE=1

# unpack_foreign ARCH: unpacks Debian's OpenSSL and cmocka for that architecture into $builds/root-ARCH. apt gets
# folders of its own, so the system's packages and architectures stay as they are.
unpack_foreign() {
    local dir=$builds/root-$1 deb
    [ ! -f "$dir/.complete" ] || return 0
    command -v apt-get >/dev/null || skip "needs Debian's packages for $1"
    say "unpacking Debian's $1 packages in $dir"
    rm -rf "$dir"
    mkdir -p "$dir/apt/lists/partial" "$dir/apt/cache"
    local apt=(apt-get -o "APT::Architecture=$1" -o "APT::Architectures=$1" -o "Dir::State::Lists=$dir/apt/lists"
        -o "Dir::Cache=$dir/apt/cache" -o Dir::State::status=/dev/null)
    (
        cd "$dir/apt" || exit
        quietly "${apt[@]}" update
        quietly "${apt[@]}" download openssl libssl3 libssl-dev libcmocka0 libcmocka-dev
    )
    for deb in "$dir"/apt/*.deb; do
        dpkg-deb -x "$deb" "$dir"
    done
    rm -rf "$dir/apt"
    touch "$dir/.complete"
}

# cross_build DEBIAN-ARCH GNU-CPU MESON-FAMILY ENDIAN: builds the tests in $builds/DEBIAN-ARCH, and sets `qemu` to the
# command that runs its programs. QEMU_CPU chooses the CPU.
cross_build() {
    local triplet=$2-linux-gnu sysroot=$builds/root-$1
    local libs=$sysroot/usr/lib/$triplet
    need "gcc-$triplet" "libc6-dev-$1-cross" qemu-user
    unpack_foreign "$1"
    qemu=("qemu-$2" -L "/usr/$triplet" -E "LD_LIBRARY_PATH=$libs")
    cat >"$builds/$1.ini" <<EOF
[binaries]
c = '$triplet-gcc'
ar = '$triplet-ar'
pkgconfig = 'pkg-config'
exe_wrapper = [$(printf "'%s', " "${qemu[@]}")]

[built-in options]
c_args = ['-idirafter', '$sysroot/usr/include', '-idirafter', '$sysroot/usr/include/$triplet']
c_link_args = ['-L$libs']

[properties]
pkg_config_libdir = '$libs/pkgconfig'
sys_root = '$sysroot'

[host_machine]
system = 'linux'
cpu_family = '$3'
cpu = '$2'
endian = '$4'
EOF
    build "$1" --cross-file "$builds/$1.ini" -Dtests=true -Dwerror=true -Dpeers=disabled
}

# expect_backend NAME BUILD [MESON TEST OPTION...]: runs the C tests, which assert that a load chooses that back end.
expect_backend() {
    say "expecting the $1 back end${QEMU_CPU:+ on $QEMU_CPU}"
    GMACCEL_TEST_EXPECT=$1 run_tests "$2" --suite core "${@:3}"
}
