# shellcheck shell=bash
# What these tests share. Each runs in a scratch folder with a space in its name, and stops at the first failure.
# shellcheck source=scripts/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/../../scripts/common.sh"

export here=$root/test/install
unset OPENSSL_CONF OPENSSL_MODULES GMACCEL_BACKEND
export stock_cnf=/etc/ssl/openssl.cnf
[ -r $stock_cnf ] || stock_cnf=$(openssl version -d | cut -d '"' -f 2)/openssl.cnf

# What cannot bear the space goes directly in $temporary.
temporary=$(mktemp -d)
scratch="$temporary/scratch folder"
mkdir "$scratch"
trap 'rm -rf "$temporary"' EXIT
set -E
trap 'say "FAILED: ${BASH_SOURCE[0]}, line $LINENO: $BASH_COMMAND"' ERR
cd "$scratch"

passed() {
    printf 'ok: %s\n' "$*"
}

# expect STATUS PATTERN COMMAND...: the command ends with that status, and a line of its output, which is left in the
# file `output`, matches the extended regular expression.
expect() {
    local status=0
    "${@:3}" >output 2>&1 || status=$?
    if [ "$status" != "$1" ] || ! grep -qE -- "$2" output; then
        cat output >&2
        die "FAILED: expected status $1 and /$2/, got status $status and the above, from: ${*:3}"
    fi
}

# under FILE COMMAND...: runs the command with that OpenSSL configuration.
under() {
    OPENSSL_CONF=$1 "${@:2}"
}

# Clones the project's last commit into ./clone.
clone() {
    need git
    git -C "$root" rev-parse HEAD >/dev/null 2>&1 || skip "this is not a git repository"
    quietly git clone "file://$root" clone
}
