#!/usr/bin/env bash
# installed.sh PREFIX: an installed copy is complete, and works with only OPENSSL_CONF set.
# shellcheck source=test/install/common.sh
. "$(dirname "$0")/common.sh"

cnf=$1/share/gmaccel/gmaccel.cnf
expect 0 '^gmaccel is on\. SM4' under "$cnf" "$1/bin/gmaccel-status"
grep -E '^(Back ends|gmaccel is on)' output
expect 0 . "$1/bin/gmaccel-bench" --help
expect 0 'GMACCEL.*STATUS' gzip -cdf "$1"/share/man/man1/gmaccel-status.1*
passed "the programs and the manual page"

# A file of zeros shows the keystream, whose start is ETSI SAGE's test set 3.
zuc=(openssl enc -zuc-128 -K 3d4c4be96a82fdaeb58f641db17b455b -iv 84319aa8de6915ca1f6bda6bfbd8c766)
head -c 100003 /dev/zero >plain
under "$cnf" "${zuc[@]}" -in plain -out sealed
expect 0 '^ 14 f1 c2 72 32 79 c4 19$' od -An -tx1 -N8 sealed
under "$cnf" "${zuc[@]}" -d -in sealed | cmp - plain
passed "openssl enc -zuc-128"

before=$(under /dev/null /usr/bin/python3 "$here/speed.py")
after=$(under "$cnf" /usr/bin/python3 "$here/speed.py")
[ "${before#* }" = "${after#* }" ]
passed "Python's SM4-CTR gives the same bytes"
echo "${before% *} ${after% *}" | awk '{ printf "measured: Python goes from %d to %d MB/s, %.1f times\n", $1, $2, $2 / $1 }'

# The recipes: every "$ " line of the page's console blocks runs in one shell, and prints what the page says.
awk '/^```/ { inside = /console/; next } inside' "$root/docs/recipes.md" >transcript
sed -n 's/^\$ //p' transcript >commands
grep -v '^\$ ' transcript >expected
cp -r "$root/examples" .
PKG_CONFIG_PATH=$(dirname "$(find "$1"/lib* -name gmaccel.pc -print -quit)")
export PKG_CONFIG_PATH
LD_LIBRARY_PATH=${PKG_CONFIG_PATH%/*} under "$cnf" bash -e -o pipefail commands 2>&1 | diff -u expected -
passed "the $(wc -l <commands) commands of docs/recipes.md"
